"""One bad recipe, engine or commit holds up nothing else."""

import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.eventually import eventually
from support.notes import NOTES, add_notes
from support.studio import picture_of

from cueline import DocumentKind, Field, ItemKind, Offer, Recipe, Slot
from cueline.engines.faults import Rejected, Unavailable
from cueline.errors import StoreUnavailable
from cueline.testing import ScriptedEngine, Stepper


def run_for(stepper, clock, seconds):
    for _ in range(seconds):
        stepper.drain()
        clock.advance(1)


def test_a_claim_whose_commit_was_never_answered_runs(workspace, stepper, clock, monkeypatch):
    stepper.start()
    (slot,) = add_notes(workspace, "a", model="scripted")
    write = workspace.store.database.write

    @contextmanager
    def unanswered(*arguments, **options):
        monkeypatch.undo()
        with write() as transaction:
            yield transaction
        raise StoreUnavailable("server closed the connection unexpectedly")

    monkeypatch.setattr(workspace.store.database, "write", unanswered)
    run_for(stepper, clock, 2)
    assert (workspace.status(slot).state, workspace.status(slot).attempts) == ("ready", 0)


def test_a_model_that_never_loads_holds_up_no_other(workspace, stepper, engine, clock):
    def load(job):
        if job.recipe.model == "corrupt" and not mended:
            raise ValueError("not a checkpoint")

    mended = False
    engine.offered, engine.load = Offer(["corrupt", "good"]), load
    held = add_notes(workspace, *"abcdefgh", model="corrupt", urgency="soon")
    good = add_notes(workspace, "x", "y", model="good")
    run_for(stepper, clock, 5)
    assert len(workspace.wait_all(good, timeout=0)) == 2
    mended = True
    run_for(stepper, clock, 5)
    assert len(workspace.wait_all(held, timeout=0)) == 8
    assert sum(render.attempts for render in workspace.renders()) == 0


def test_a_render_that_is_always_turned_away_holds_up_no_other(workspace, stepper, engine, clock):
    def render(job):
        if job.params["text"] == "long":
            raise Unavailable("504 from the proxy")
        return "fine"

    engine.otherwise = render
    long, *others = add_notes(workspace, "long", "a", "b")
    run_for(stepper, clock, 4)
    assert len(workspace.wait_all(others, timeout=0)) == 2
    assert (workspace.status(long).state, workspace.status(long).attempts) == ("waiting", 0)


def test_a_recipe_that_is_not_json_fails_only_its_own_render(workspace, stepper):
    slots = {
        "first": Slot(lambda _item: Recipe("text", model="scripted")),
        "second": Slot(lambda item: Recipe("text", {"in": Path(item.need("first").text)})),
    }
    with workspace.edit("doc", DocumentKind("paths", [ItemKind("item", slots=slots)])) as editor:
        editor.change("", {"text_model": "scripted"})
        slot = editor.render(editor.add("item").id, "second")
    assert stepper.drain() == 1
    assert workspace.status(slot).state == "failed"
    assert "JSON" in workspace.status(slot).reason


class Moderated(Rejected):
    def __init__(self, *, word):
        super().__init__(f"{word} is not allowed")


@pytest.mark.parametrize(
    ("fault", "reason"),
    [(Rejected(KeyError("voice")), "'voice'"), (Moderated(word="that"), "that is not allowed")],
)
def test_a_fault_of_any_make_ends_its_run(workspace, stepper, engine, fault, reason):
    engine.then(fault)
    (slot,) = add_notes(workspace, "a")
    stepper.drain()
    assert (workspace.status(slot).state, workspace.status(slot).reason) == ("failed", reason)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (True, "not an Offer"),
        (Offer(["x"], options={"file": Path("x")}), "JSON"),
        (Offer([]), "pen: it offers no model"),
    ],
)
def test_a_bad_answer_to_a_probe_takes_out_only_its_engine(
    workspace, stepper, engine, answer, reason
):
    engine.probe = lambda: answer
    (unnamed,), (named,) = add_notes(workspace, "a"), add_notes(workspace, "b", model="other")
    stepper.drain()
    assert reason in workspace.status(unnamed).reason
    assert reason in workspace.status(named).reason


def test_an_engine_starts_its_next_run_while_a_result_is_stored(open_workspace, clock, voice):
    workspace = open_workspace(engines={"pen": ScriptedEngine(), "voice": voice}, clock=clock)
    files, stored = workspace.store.files, threading.Event()
    put, speak = files.put, voice.otherwise
    files.put = lambda data: stored.wait() and put(data)
    # Long enough for the worker to have nothing else to wake for.
    voice.otherwise = lambda job: job.sleep(0.1) or speak(job)
    slots = add_notes(workspace, "a", "b", ask="reading")
    with workspace.worker():
        try:
            eventually(lambda: len(voice.rendered) == 2, timeout=10)
        finally:
            stored.set()
        assert len(workspace.wait_all(slots, timeout=60)) == 2


def test_one_urgent_render_preempts_one_worker(open_workspace, database, clock):
    engines = [ScriptedEngine() for _ in range(3)]
    hosts = [open_workspace(database=database, clock=clock, engines={"pen": e}) for e in engines]
    steppers = [Stepper(each) for each in hosts]
    add_notes(hosts[0], *"abc")
    assert [stepper.start() for stepper in steppers] == [1, 1, 1]
    add_notes(hosts[0], "urgent", urgency="now")
    for act in (Stepper.start, Stepper.drain):
        for stepper in steppers:
            act(stepper)
    assert sum(len(render.history) for render in hosts[0].renders()) == 1
    assert engines[0].rendered[0].params["text"] == "urgent"


def test_a_render_says_that_no_worker_knows_its_kind(open_workspace, engine):
    program = open_workspace()
    (slot,) = add_notes(program, "a")
    Stepper(open_workspace(kinds=[], engines={"pen": engine})).drain()
    assert "a worker that knows 'notes' documents" in program.status(slot).reason
    Stepper(open_workspace(kinds=[NOTES], engines={"pen": engine})).drain()
    assert program.status(slot).state == "ready"


def test_an_input_that_failed_on_a_worker_without_the_kind_stays_failed(open_workspace, engine):
    program = open_workspace()
    (slot,) = add_notes(program, "a", ask="reading", model="scripted")
    Stepper(open_workspace(kinds=[], engines={"pen": engine.then(Rejected("400"))})).drain()
    assert "a worker that knows" in program.status(slot).reason
    Stepper(program).drain()
    assert program.status(slot).reason == "its input doc/a/words failed: 400"


def test_a_failure_ends_a_chain_of_inputs_and_stays_in_sight(workspace, stepper, engine):
    def link(item):
        before = item.sibling(-1)
        return Recipe("text", {"after": before and before.need("words").text}, model="scripted")

    chain = DocumentKind("chain", [ItemKind("link", slots={"words": Slot(link)})])
    with workspace.edit("doc", chain) as editor:
        editor.render([editor.add("link").id for _ in range(4)][-1], "words")
    engine.then(Rejected("400"))
    assert stepper.drain() == 1
    assert [render.state for render in workspace.renders()] == ["failed"] * 4
    assert len(workspace.retry()) == stepper.drain() == 4


@pytest.fixture
def retouching(open_workspace, clock, tmp_path):
    """A render that waits, whose input is a file in a shared folder."""

    def retouch(item):
        return Recipe("image", inputs={"image": item.need("photo").sha256})

    slots = {"photo": Slot(holds="image"), "print": Slot(retouch)}
    engine = ScriptedEngine("image", otherwise=lambda job: job.inputs["image"].read_bytes())
    workspace = open_workspace(engines={"brush": engine}, clock=clock, media="mount")
    with workspace.edit("doc", DocumentKind("album", [ItemKind("leaf", slots=slots)])) as editor:
        editor.upload(editor.add("leaf", id="a").id, "photo", workspace.keep(picture_of("a")))
        return workspace, editor.render("a", "print")


def test_a_shared_folder_that_is_unmounted_is_an_outage(retouching, clock, tmp_path):
    (workspace, slot), mount = retouching, tmp_path / "mount"
    away = mount.rename(tmp_path / "away")
    mount.mkdir()
    stepper = Stepper(workspace)
    run_for(stepper, clock, 5)
    with pytest.raises(StoreUnavailable, match="mounted"):
        workspace.keep(picture_of("b"))
    away.rename(mount)
    run_for(stepper, clock, 2)
    assert (workspace.status(slot).state, workspace.status(slot).attempts) == ("ready", 0)


def test_an_input_whose_media_is_lost_says_so(retouching):
    workspace, slot = retouching
    workspace.path(workspace.document("doc").item("a").take("photo")).unlink()
    assert Stepper(workspace).drain() == 1
    assert workspace.status(slot).state == "failed"
    assert "cueline check" in workspace.status(slot).reason


def test_a_render_of_a_slot_that_is_no_longer_declared_blocks_no_edit(open_workspace):
    add_notes(open_workspace(), "a")
    renamed = DocumentKind("notes", [ItemKind("note", {"text": Field(str)})])
    workspace = open_workspace(kinds=[renamed])
    with workspace.edit("doc") as editor:
        editor.change("a", {"text": "b"})
    assert "no slot 'words'" in workspace.renders()[0].reason
    assert workspace.retry() == []


def test_a_worker_with_an_older_kind_leaves_its_newer_items_to_another(open_workspace, engine):
    program, older = open_workspace(), DocumentKind("notes", [ItemKind("section")])
    (slot,) = add_notes(program, "a", ask="reading", model="scripted")
    assert Stepper(open_workspace(kinds=[older], engines={"pen": engine})).drain() == 1
    assert "a worker that knows" in program.status(slot).reason
    Stepper(open_workspace(engines={"voice": ScriptedEngine("speech")})).drain()
    assert program.status(slot).state == "ready"
