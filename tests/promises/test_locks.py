"""What PostgreSQL's locks must keep apart, and what they must not hold up."""

import os
import random
import secrets
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from promises.races import held_open, overlapping, waiting_writers
from support.eventually import eventually
from support.notes import NOTES, add_notes

from cueline.core.events import event_bounds, events_after
from cueline.core.gc import discard_unused
from cueline.errors import Conflict
from cueline.services.repeats import once
from cueline.testing import ScriptedEngine

EDITS = int(os.environ.get("PROMISE_EDITS", 60))


@pytest.fixture
def database(postgres):
    return postgres.new_database()


@pytest.fixture
def live(open_workspace, database, engine):
    """With the real clock, for real workers."""
    opened = open_workspace(database=database, engines={"pen": engine})
    yield opened
    assert opened.check() == []


def ask(text):
    def action(editor):
        editor.render(editor.add("note", {"text": text, "model": "scripted"}, id=text).id, "words")

    return action


def add(workspace, text, name):
    return add_notes(workspace, text, name=name, model="scripted")[0]


def state(workspace, owner):
    return workspace.renders(owner)[0].state


def test_an_open_write_holds_up_only_its_own_document(live, database):
    ours = add(live, "rain", "held")
    with ExitStack() as working, held_open(live, "held", ask("hail")):
        working.enter_context(live.worker())
        # Its render is claimed and run, and its result waits for the document.
        eventually(lambda: waiting_writers(database))
        for text in ("wind", "snow"):
            assert live.wait(add(live, text, "other"), 60).text
        live.rename("other", "renamed")
        live.history("renamed").undo()
        live.cancel("renamed")
        seen_at = live.workers()[0].seen_at
        eventually(lambda: live.workers()[0].seen_at > seen_at)
        assert state(live, ours.owner) == "running"


def test_a_result_lands_once_its_document_is_free(live, database, engine):
    slot = add(live, "rain", "held")
    with ExitStack() as working:
        with held_open(live, "held"):
            working.enter_context(live.worker())
            eventually(lambda: waiting_writers(database))
        assert live.wait(slot, 60).text
    assert len(engine.rendered) == 1


def test_events_are_numbered_in_the_order_of_their_commits(live):
    for name in ("slow", "quick"):
        add_notes(live, name=name)
    with live.sql.begin() as connection:
        with live.edit("slow", connection=connection) as editor:
            editor.add("note")
        add_notes(live, "rain", name="quick", ask=None)
        with live.read() as view:
            _, seen = event_bounds(view.transaction)
    with live.read() as view:
        assert [event.document for event in events_after(view.transaction, seen)] == ["slow"]
        assert not view.transaction.connection.exec_driver_sql("TABLE cueline_outbox").all()


def test_a_transaction_of_the_users_can_wait_for_a_second_document(live, database):
    for name in "ab":
        add_notes(live, name=name)

    def both():
        with live.sql.begin() as connection:
            for name in "ab":
                with live.edit(name, connection=connection) as editor:
                    editor.add("note")

    overlapping(live, database, "b", ask("rain"), both)
    assert [len(live.document(name).children()) for name in "ab"] == [1, 2]


def test_a_recipe_that_lands_while_it_is_asked_for_is_not_run_again(
    workspace, stepper, engine, monkeypatch
):
    add(workspace, "rain", "first")
    stepper.start()
    with workspace.edit("second", NOTES) as editor, ThreadPoolExecutor(1) as thread:
        save = editor.write.renders.save

        def after_looking_for_a_take(changes):
            thread.submit(stepper.finish).result()
            save(changes)

        monkeypatch.setattr(editor.write.renders, "save", after_looking_for_a_take)
        ask("rain")(editor)
        editor.write.flush()
        monkeypatch.undo()
    assert state(workspace, "second") == "waiting"
    stepper.drain()
    assert (state(workspace, "second"), len(engine.rendered)) == ("done", 1)


def test_a_run_that_one_document_drops_stays_for_another_that_is_asking(
    workspace, database, stepper
):
    add(workspace, "rain", "first")
    add_notes(workspace, name="second")
    overlapping(workspace, database, "second", ask("rain"), lambda: workspace.cancel("first"))
    stepper.drain()
    assert (state(workspace, "first"), state(workspace, "second")) == ("cancelled", "done")


def test_gc_spares_a_file_that_an_open_write_is_giving_to_a_slot(workspace, database, stepper):
    (slot,) = add_notes(workspace, "rain", name="first", ask="reading", model="scripted")
    stepper.drain()
    take = workspace.status(slot).take
    with workspace.edit("first") as editor:
        editor.new_take("rain", "reading")
    stepper.drain()
    add_notes(workspace, name="second")
    with workspace.edit("second") as editor:
        editor.change("", {"speech_model": workspace.document("first")["speech_model"]})

    def reuse(editor):
        ask("rain")(editor)
        editor.render("rain", "reading")

    with ThreadPoolExecutor(1) as thread:
        with held_open(workspace, "second", reuse):
            with workspace.write() as write:
                write.transaction.connection.exec_driver_sql(
                    "DELETE FROM takes WHERE document = 'first' AND sha256 = %s", (take.sha256,)
                )
            discarding = thread.submit(discard_unused, workspace.store, [take.sha256], 0)
            with suppress(TimeoutError):
                discarding.result(timeout=0.5)
        assert discarding.result() == []
    assert workspace.document("second").item("rain").take("reading").sha256 == take.sha256


def test_two_who_create_one_name_get_one_document(workspace, database):
    def create():
        with workspace.write() as write:
            write.create("new", "notes")

    add_notes(workspace)
    with pytest.raises(Conflict):
        overlapping(workspace, database, "doc", lambda e: e.write.create("new", "notes"), create)


def test_a_repeated_request_waits_for_the_first(workspace, database):
    def again():
        with workspace.write() as write:
            return once(write, "key", "request", lambda: "second")

    add_notes(workspace)
    first = lambda editor: once(editor.write, "key", "request", lambda: "first")  # noqa: E731
    assert overlapping(workspace, database, "doc", first, again) == "first"


def test_a_write_of_the_whole_database_waits_for_every_other(workspace, database):
    def count():
        with workspace.store.database.write() as transaction:
            return transaction.connection.exec_driver_sql("SELECT count(*) FROM renders").scalar()

    add_notes(workspace)
    assert overlapping(workspace, database, "doc", ask("rain"), count) == 1


def test_writes_that_overlap_keep_the_folders_name_in_edit_clocks(workspace):
    for name in "ab":
        add_notes(workspace, name=name)
    with held_open(workspace, "a", ask("rain")):
        add(workspace, "wind", "b")
    for name in "ab":
        add(workspace, "snow", name)
    items = [item for name in "ab" for item in workspace.document(name).children()]
    assert {peer for item in items for peer in item.clocks["text"]} == {workspace.store.peer}


def test_many_writers_and_workers_keep_every_promise(open_workspace, database):
    """Six writers edit three documents that share their recipes, beside three workers."""
    # Each run answers differently, so a second result of one recipe would show.
    engine = ScriptedEngine("text", otherwise=lambda _job: secrets.token_hex(), concurrency=2)
    workspace = open_workspace(database=database, engines={"pen": engine})
    names, notes, done, seen = "abc", ["one", "two", "three"], threading.Event(), [0]
    for name in names:
        add_notes(workspace, *notes, name=name, model="scripted")

    def write(seed):
        chance, added = random.Random(seed), Counter()
        for number in range(EDITS):
            name, note = chance.choice(names), chance.choice(notes)
            with workspace.edit(name) as editor:
                # The text moves on, so that there is always something to run.
                editor.change(note, {"text": f"{chance.randrange(2)} {number // 2}"})
                editor.change(note, {"stars": editor.item(note)["stars"] + 1})
                editor.render(note, "words", urgency=chance.choice(["soon", "normal"]))
            added[name] += 1
            if chance.random() < 0.1:
                workspace.cancel(f"{name}/{note}")
        return added

    def follow():
        while True:
            last = done.is_set()
            with workspace.read() as view:
                seen.extend(event.id for event in events_after(view.transaction, seen[-1], 10**6))
            if last:
                return
            done.wait(0.002)

    with ThreadPoolExecutor(7) as threads:
        following = threads.submit(follow)
        try:
            with workspace.worker(), workspace.worker(), workspace.worker():
                added = sum(threads.map(write, range(6)), Counter())
                assert workspace.check() == []
                eventually(lambda: not workspace.renders(unfinished=True), 30)
        finally:
            done.set()
        following.result()
    assert workspace.check() == []
    for name in names:
        assert sum(note["stars"] for note in workspace.document(name).children()) == added[name]
    with workspace.read() as view:
        assert seen[1:] == [event.id for event in events_after(view.transaction, 0, 10**6)]
    results = {}
    for note in (note for name in names for note in workspace.document(name).children()):
        for take in note.takes("words"):
            assert results.setdefault(take.recipe, take.sha256) == take.sha256
