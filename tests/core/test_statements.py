"""What a render and an edit cost the database. The benchmarks time them."""

from contextlib import suppress

from support.notes import add_notes
from support.statements import recorded_statements

from cueline.testing import Stepper


def test_a_render_takes_few_statements(open_workspace, engine, clock):
    workspace = open_workspace(engines={"pen": engine}, clock=clock)
    stepper = Stepper(workspace)
    add_notes(workspace, "hail", model="scripted")
    stepper.drain()
    add_notes(workspace, "rain", "wind", model="scripted")
    stepper.start()
    with recorded_statements(workspace) as asking:
        add_notes(workspace, "snow", model="scripted")
    stepper.start()
    with recorded_statements(workspace) as running:
        # Not `finish`, which would add a heartbeat.
        stepper._renders.popleft()()
        stepper.worker.tick()
    assert workspace.renders("doc/rain")[0].state == "done" and stepper.held == 1
    # One of these is the check of the note's own id.
    assert len(asking) <= 10
    assert len(running) <= 9


def test_an_edit_sees_siblings_that_another_process_has_moved(open_workspace, database):
    ours, theirs = open_workspace(database=database), open_workspace(database=database)
    add_notes(ours, "rain", "wind", "snow", ask=None)
    with theirs.edit("doc") as editor:
        editor.move("snow", before="rain")
    with ours.edit("doc") as editor:
        assert editor.change("snow", {"stars": 1}).position == 1


def test_an_abandoned_edit_leaves_no_sibling_behind(workspace):
    add_notes(workspace, "rain", ask=None)
    with suppress(KeyError), workspace.edit("doc") as editor:
        editor.add("note", before="rain")
        raise KeyError
    with workspace.edit("doc") as editor:
        assert editor.add("note").position == 2
