"""One result that cannot be stored holds up no other."""

import secrets

import pytest
from support.notes import add_notes

from cueline import ROOT, DocumentKind, Field, ItemKind, Recipe, Slot
from cueline.core.queue import results
from cueline.errors import InvalidInput, TooLarge
from cueline.store.facts import set_fact

# Random, since PostgreSQL compresses what it indexes.
LONG = secrets.token_hex(2000)


def test_a_model_name_too_long_to_queue_is_refused_when_asked_for(workspace):
    with pytest.raises(TooLarge, match="2,000 bytes"):
        add_notes(workspace, "rain", model=LONG)


def test_one_that_a_worker_finds_fails_only_its_own_render(workspace, stepper):
    (bad,) = add_notes(workspace, "rain", name="bad", ask="reading")
    with workspace.edit("bad") as editor:
        editor.change(ROOT, {"speech_model": LONG})
    (good,) = add_notes(workspace, "wind", ask="reading")
    stepper.drain()
    assert [workspace.status(slot).state for slot in (bad, good)] == ["failed", "ready"]
    assert "2,000 bytes" in workspace.status(bad).reason


def test_a_recipe_may_look_for_an_id_of_any_length(workspace, stepper):
    def words(card):
        return Recipe("text", {"found": bool(card.find(card["see"]))})

    kind = DocumentKind("cards", [ItemKind("card", {"see": Field(str)}, {"words": Slot(words)})])
    with workspace.edit("cards", kind) as editor:
        slot = editor.render(editor.add("card", {"see": LONG}).id, "words")
    stepper.drain()
    assert workspace.status(slot).state == "ready"


def test_a_result_that_cannot_be_stored_fails_alone(workspace, stepper, monkeypatch):
    def take(write, media, run, usual=results._take):
        if run.spec["params"]["text"] == "rain":
            raise ValueError("no room for rain")
        return usual(write, media, run)

    monkeypatch.setattr(results, "_take", take)
    bad, good = add_notes(workspace, "rain", "wind")
    stepper.drain()
    assert [workspace.status(slot).state for slot in (bad, good)] == ["failed", "ready"]
    assert "no room for rain" in workspace.status(bad).reason


def test_a_value_past_a_limit_of_postgresql_is_no_outage(open_workspace, postgres):
    workspace = open_workspace(database=postgres.new_database())
    with pytest.raises(InvalidInput, match="cannot hold"), workspace.write() as write:
        set_fact(write.transaction, LONG, 1)
