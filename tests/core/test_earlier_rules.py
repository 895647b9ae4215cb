"""A better rule leaves the takes of an earlier one fresh, until their content is edited."""

from dataclasses import replace

import pytest

from cueline import Address, DocumentKind, Field, ItemKind, Recipe, Slot
from cueline.testing import ScriptedEngine, Stepper

WORDS = Address("doc", "note", "words")


def old(note):
    return Recipe("text", {"text": note["text"]})


def new(note):
    return Recipe("text", {"text": note["text"].upper()})


def old_card(note):
    return Recipe("image", {"caption": note["text"]}, model="m", placeholder=True)


def new_card(note):
    return Recipe("image", {"caption": note["text"].upper()}, model="m")


@pytest.fixture
def release(open_workspace, database):
    """Opens the one workspace as a release with this slot."""

    def open_(slot, capability="text"):
        note = ItemKind("note", {"text": Field(str)}, {"words": slot})
        engines = {"pen": ScriptedEngine(capability, models=["m"])}
        kinds = [DocumentKind("notes", [note])]
        workspace = open_workspace(kinds=kinds, database=database, engines=engines)
        if not workspace.names():
            with workspace.edit("doc", kinds[0]) as editor:
                editor.add("note", {"text": "tide"}, id="note")
        return workspace

    return open_


def render(workspace):
    workspace.render("doc")
    stepper = Stepper(workspace)
    try:
        return stepper.drain()
    finally:
        stepper.close()


def write(workspace, text):
    with workspace.edit("doc") as editor:
        editor.change("note", {"text": text})


def test_a_take_is_fresh_until_its_content_is_edited(release):
    render(release(Slot(old)))
    assert release(Slot(new)).status(WORDS).state == "stale"

    upgraded = release(Slot(new, earlier=[old]))
    assert upgraded.status(WORDS).state == "ready"
    assert render(upgraded) == 0
    write(upgraded, "ebb")
    assert upgraded.status(WORDS).state == "stale"
    assert render(upgraded) == 1
    assert "EBB" in upgraded.status(WORDS).take.text
    write(upgraded, "tide")
    assert "tide" in upgraded.status(WORDS).take.text
    assert upgraded.status(WORDS).state == "ready"


def test_a_take_that_was_stale_stays_stale(release):
    render(before := release(Slot(old)))
    write(before, "ebb")
    assert release(Slot(new, earlier=[old])).status(WORDS).state == "stale"


def test_a_new_take_follows_the_new_rule(release):
    render(release(Slot(old)))
    upgraded = release(Slot(new, earlier=[old]))
    with upgraded.edit("doc") as editor:
        editor.new_take("note", "words")
    render(upgraded)
    assert "TIDE" in upgraded.status(WORDS).take.text


def test_a_pin_holds_until_its_content_is_edited(release):
    render(before := release(Slot(old)))
    with before.edit("doc") as editor:
        editor.pick("note", "words", before.status(WORDS).take.sha256)
    upgraded = release(Slot(new, earlier=[old]))
    assert upgraded.status(WORDS).state == "ready"
    write(upgraded, "ebb")
    assert upgraded.status(WORDS).state == "stale"


def test_a_render_from_before_the_upgrade_finishes(release):
    before = release(Slot(old))
    with before.edit("doc") as editor:
        editor.change(editor.document.root, {"text_model": "m"})
    before.render("doc")
    upgraded = release(Slot(new, earlier=[old]))
    assert upgraded.check() == []
    assert Stepper(upgraded).drain() == 1
    assert upgraded.status(WORDS).state == "ready"


def test_an_earlier_placeholder_is_fresh_only_while_placeholders_are_wanted(release):
    render(
        release(Slot(old, placeholder=lambda n: replace(old_card(n), placeholder=False)), "image")
    )
    slot = Slot(new, placeholder=new_card, earlier=[old, old_card])
    assert release(slot, "image").status(WORDS).state == "ready"
    assert release(slot, "text").status(WORDS).state == "stale"
