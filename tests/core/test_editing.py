import asyncio
import runpy
from datetime import UTC, datetime
from pathlib import Path

import pytest
import sqlalchemy as sa
from support.notes import NOTES, add_notes

from cueline import ROOT, Address, DocumentKind, Editor, ItemKind, Recipe, Slot
from cueline.core.renders.status import item_json
from cueline.core.renders.wait import Wait
from cueline.errors import (
    Conflict,
    InvalidInput,
    NotFound,
    RecipeCycle,
    RenderFailed,
    StaleTarget,
    WaitTimeout,
)
from cueline.testing import ScriptedEngine, Stepper


def order(workspace):
    return [item.id for item in workspace.document("doc").children()]


def test_takes_land_on_their_own_items_after_a_swap(workspace, stepper):
    first, second = add_notes(workspace, "first", "second")
    stepper.start()
    with workspace.edit("doc") as editor:
        assert editor.move("note 2", before="note 1").position == 1
    stepper.drain()
    assert order(workspace) == ["second", "first"]
    assert "first" in workspace.wait(first).text
    assert "second" in workspace.wait(second).text


@pytest.mark.parametrize(
    ("target", "error"), [("a", StaleTarget), ("z", NotFound), ("note 2", NotFound)]
)
def test_a_missing_target_leaves_no_render(workspace, target, error):
    add_notes(workspace, "a", "b", ask=None)
    with workspace.edit("doc") as editor:
        editor.delete("a")
    with pytest.raises(error), workspace.edit("doc") as editor:
        editor.render(target, "words")
    assert workspace.renders() == []


def test_a_rejected_write_calls_no_engine(workspace, stepper, engine):
    add_notes(workspace, "a", ask=None)
    with pytest.raises(InvalidInput, match="stars"), workspace.edit("doc") as editor:
        editor.render("a", "words")
        editor.change("a", {"stars": "many"})
    assert stepper.drain() == 0
    assert engine.rendered == []


def test_two_renders_and_an_edit_all_stand(workspace, stepper, engine):
    engine.concurrency = 2
    slots = add_notes(workspace, "a", "b")
    add_notes(workspace, "c", ask=None)
    assert stepper.start() == 2
    with workspace.edit("doc") as editor:
        editor.change("c", {"text": "edited"})
    stepper.drain()
    assert len(workspace.wait_all(slots)) == 2
    assert workspace.document("doc").item("c")["text"] == "edited"


@pytest.mark.parametrize("edit", [("a", {"text": "new"}), (ROOT, {"tone": "new"})])
def test_an_unfinished_render_follows_an_edit(workspace, stepper, edit):
    (slot,) = add_notes(workspace, "a")
    stepper.start()
    with workspace.edit("doc") as editor:
        editor.change(*edit)
    stepper.drain()
    assert "new" in workspace.wait(slot).text
    assert [render.state for render in workspace.renders()] == ["done", "cancelled"]
    assert len(workspace.document("doc").item("a").takes("words")) == 1


def test_an_edit_alone_starts_nothing_and_undoing_it_needs_nothing(workspace, stepper):
    (slot,) = add_notes(workspace, "a")
    stepper.drain()
    for text, state in (("b", "stale"), ("a", "ready")):
        with workspace.edit("doc") as editor:
            editor.change("a", {"text": text})
        assert workspace.status(slot).state == state
        assert stepper.drain() == 0


def test_a_delete_cancels_all_below_and_a_restore_resumes_it(workspace, stepper):
    with workspace.edit("doc", NOTES) as editor:
        editor.add("section", id="s")
        for text in "ab":
            editor.add("note", {"text": text}, parent="s", id=text)
        done, waiting = editor.render_all()
    stepper.step()
    with workspace.edit("doc") as editor:
        editor.delete("s")
    assert workspace.renders(unfinished=True) == []
    stepper.drain()
    with workspace.edit("doc") as editor:
        editor.restore("s")
    assert [workspace.status(slot).state for slot in (done, waiting)] == ["ready", "waiting"]


def test_new_takes_differ_and_are_kept(workspace, stepper):
    (slot,) = add_notes(workspace, "a")
    for _ in range(2):
        stepper.drain()
        with workspace.edit("doc") as editor:
            editor.new_take("a", "words")
    stepper.drain()
    takes = workspace.document("doc").item("a").takes("words")
    assert len({take.sha256 for take in takes}) == 3
    assert workspace.wait(slot) == takes[-1]


def test_equal_recipes_share_a_run_until_the_last_is_cancelled(workspace, stepper, engine):
    slots = [add_notes(workspace, "same", name=name)[0] for name in ("one", "two", "three")]
    stepper.start()
    workspace.cancel("one")
    stepper.drain()
    assert [workspace.status(slot).state for slot in slots] == ["empty", "ready", "ready"]
    workspace.render("one")
    assert workspace.status(slots[0]).state == "ready"
    assert len(engine.rendered) == 1


def test_a_pin_is_skipped_and_goes_stale_only_after_a_change(workspace, stepper):
    (slot,) = add_notes(workspace, "a")
    with workspace.edit("doc") as editor:
        editor.upload("a", "words", workspace.keep("mine"))
    assert stepper.drain() == 0
    assert workspace.wait(slot).text == "mine"
    with workspace.edit("doc") as editor:
        editor.change("a", {"text": "b"})
    assert workspace.render("doc") == []
    assert workspace.status(slot).state == "stale"


def test_a_version_refuses_a_conflicting_edit(workspace):
    add_notes(workspace, "a", ask=None)
    with workspace.edit("doc") as editor:
        assert editor.change("a", {"text": "b"}, version=1).version == 2
    with pytest.raises(Conflict), workspace.edit("doc") as editor:
        editor.change("a", {"text": "c"}, version=1)


def test_inputs_are_asked_for_with_the_same_urgency(workspace, stepper, voice):
    (slot,) = add_notes(workspace, "a", ask="reading", urgency="soon")
    assert {render.urgency.name for render in workspace.renders()} == {"SOON"}
    assert workspace.status(slot).reason == "needs doc/a/words"
    assert stepper.drain() == 2
    assert voice.rendered[0].params["text"] == workspace.wait(Address("doc", "a", "words")).text


def test_a_cancel_reaches_both_inputs_and_dependants(workspace):
    add_notes(workspace, "a", "b", ask="reading")
    workspace.cancel("doc/a/words")
    workspace.cancel("doc/b/reading")
    assert workspace.renders(unfinished=True) == []


def test_a_cancel_takes_back_the_first_ask_for_an_optional_slot(workspace):
    add_notes(workspace, "kept", "withdrawn", ask="reading")
    workspace.cancel("doc/withdrawn")
    for edit in (Editor.delete, Editor.restore):
        with workspace.edit("doc") as editor:
            edit(editor, "kept")
    assert [each.item for each in workspace.render("doc") if each.slot == "reading"] == ["kept"]


def test_a_cycle_is_refused(workspace):
    def needing(other):
        return Slot(lambda item: Recipe("text", {"of": item.need(other).text}))

    kind = DocumentKind("loop", [ItemKind("x", slots={"a": needing("b"), "b": needing("a")})])
    with pytest.raises(RecipeCycle), workspace.edit("loop", kind) as editor:
        editor.render(editor.add("x").id, "a")
    assert workspace.names() == []


def test_a_recipe_that_raises_fails_only_its_own_render(workspace, stepper):
    slots = {
        "a": Slot(lambda item: Recipe("text", {"n": 1})),
        "b": Slot(lambda item: Recipe("text", {"n": int(item.need("a").text)})),
    }
    with workspace.edit("buggy", DocumentKind("buggy", [ItemKind("x", slots=slots)])) as editor:
        editor.add("x")
        good, bad = editor.render_all()
    stepper.drain()
    assert workspace.status(good).state == "ready"
    with pytest.raises(RenderFailed, match="its recipe raised ValueError"):
        workspace.wait(bad)


def test_a_placeholder_gives_way_and_never_replaces_a_picture(open_workspace, database):
    cards = ScriptedEngine("image", models=["cards"])
    cards.sets_defaults = False
    plain = open_workspace(database=database, engines={"cards": cards})
    (slot,) = add_notes(plain, "a", ask="picture")
    Stepper(plain).drain()
    assert plain.wait(slot).placeholder

    painting = open_workspace(database=database, engines={"sd": ScriptedEngine("image")})
    assert slot in painting.render("doc")
    stepper = Stepper(painting)
    stepper.drain()
    stepper.close()
    assert slot not in plain.render("doc")
    assert not plain.wait(slot).placeholder


def test_only_people_move_the_edit_clock(workspace, stepper, clock):
    add_notes(workspace, "a")
    before = workspace.document("doc")
    clock.advance(60)
    stepper.drain()
    after = workspace.document("doc")
    assert after["text_model"] == "scripted"
    assert after.edited_at == before.edited_at
    assert [each.clocks for each in after.root.walk()] == [
        each.clocks for each in before.root.walk()
    ]


@pytest.mark.parametrize("commit", [True, False])
def test_an_edit_can_be_part_of_the_callers_transaction(workspace, commit):
    with workspace.sql.begin() as connection:
        connection.execute(sa.text("CREATE TABLE orders (id integer)"))
    with workspace.sql.connect() as connection:
        connection.execute(sa.text("INSERT INTO orders VALUES (1)"))
        with workspace.edit("doc", NOTES, connection=connection) as editor:
            editor.render(editor.add("note", {"text": "a"}).id, "words")
        connection.commit() if commit else connection.rollback()
        assert connection.scalar(sa.text("SELECT count(*) FROM orders")) == commit
    assert len(workspace.renders()) == commit


def test_an_editor_refuses_what_it_could_no_longer_save(workspace):
    with workspace.edit("doc", NOTES) as editor:
        note = editor.add("note", {"text": "a"})
    with pytest.raises(InvalidInput, match="has ended"):
        editor.change(note.id, {"text": "b"})
    with pytest.raises(InvalidInput, match="has ended"):
        editor.render(note.id, "words")


@pytest.mark.parametrize("deadline", [datetime(2030, 1, 1, tzinfo=UTC), "soon", float("nan")])
def test_a_deadline_is_a_unix_time(open_workspace, deadline):
    with pytest.raises(InvalidInput, match="Unix time"):
        add_notes(open_workspace(), "a", deadline=deadline)


def test_a_wait_follows_a_slot_that_is_asked_for_again(workspace, stepper):
    a, b, c = add_notes(workspace, *"abc")
    stepper.step()
    stepper.step()
    wait = Wait(workspace.store, [c, a, b], None)
    assert wait.look() is None
    with workspace.edit("doc") as editor:
        editor.new_take("a", "words")
    stepper.step()
    assert wait.look() is None
    stepper.step()
    assert len(wait.look()) == 3


def test_a_wait_that_times_out_says_why(workspace):
    (slot,) = add_notes(workspace, "a")
    with pytest.raises(WaitTimeout, match="no worker is running"):
        workspace.wait(slot, timeout=0)


def test_async_code_waits_for_a_take(open_workspace, database, engine):
    workspace = open_workspace(database=database, engines={"pen": engine})
    (slot,) = add_notes(workspace, "a")
    with workspace.worker():
        assert "'a'" in asyncio.run(workspace.wait_async(slot, timeout=60)).text


def test_a_worker_without_the_kind_leaves_planning_to_one_with_it(open_workspace, engine, voice):
    ours = open_workspace(engines={"voice": voice})
    (slot,) = add_notes(ours, "a", ask="reading", model="scripted")
    foreign = open_workspace(kinds=[], engines={"pen": engine})
    assert Stepper(foreign).drain() == 1
    assert item_json(foreign.document("doc").root)["items"][0]["fields"]["text"] == "a"
    with pytest.raises(InvalidInput, match="knows no 'notes'"):
        foreign.render("doc")
    Stepper(ours).drain()
    assert ours.wait(slot).media_type == "audio/wav"


def test_a_dry_run_counts_and_writes_nothing(workspace):
    add_notes(workspace, "a", "b", ask=None)
    (cost,) = workspace.dry_run("doc")
    assert (cost.engine, cost.runs) == ("pen", 2)
    assert workspace.renders() == []


def test_the_example_runs(tmp_path, capsys):
    runpy.run_path(Path(__file__).parents[2] / "examples/greeting_cards.py")["main"](tmp_path)
    assert "for the baker" in capsys.readouterr().out
