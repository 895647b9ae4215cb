"""What each release stored opens whole. These fixtures are never rewritten."""

import json
import shutil

import pytest
from support.release import RELEASES, contents, open_studio

from cueline import Address, Workspace
from cueline.testing import Stepper


@pytest.fixture(params=["0.1.0"])
def released(request, tmp_path):
    shutil.unpack_archive(RELEASES / f"{request.param}.zip", tmp_path / "released")
    with open_studio(tmp_path / "released") as workspace:
        yield workspace


def kept(new, old):
    """`new`, without the keys that later releases have added."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: kept(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(kept, new, old))
    return new


def test_it_holds_what_it_held_and_nothing_has_gone_stale(released):
    held = json.loads((released.folder / "contents.json").read_text())
    assert held["conflicts"] and held["log"] and len(held["documents"]) == 4
    assert kept(contents(released), held) == held
    assert released.check(deep=True) == []


def test_work_goes_on_from_where_it_was(released):
    assert Stepper(released).drain() == 1
    assert len(released.document("board").item("scene-02.shot-01").takes("frame")) == 2

    with released.edit("board") as board:
        board.restore("scene-03")
    assert released.status(Address("board", "scene-03.shot-01", "frame")).state == "ready"

    before = contents(released)["documents"]
    released.import_file(released.folder / "comic.txt")
    assert contents(released)["documents"] == before


def test_its_archive_imports_with_its_takes(released, tmp_path):
    with open_studio(tmp_path / "other") as other:
        other.import_file(released.folder / "board.cueline")
        ours, theirs = (each.document("board").everything() for each in (other, released))
        assert takes(each for each in ours if each.kind != "location") == takes(theirs)
        assert other.check(deep=True) == []


@pytest.fixture
def respelt(tmp_path):
    """Made by 0.1.0, with a take in each kind of slot, from text that is now prepared otherwise."""
    shutil.unpack_archive(RELEASES / "0.1.0-rules.zip", tmp_path / "released")
    with Workspace(tmp_path / "released") as workspace:
        yield workspace


def states(workspace, name):
    return {
        f"{item.id}/{slot}": workspace.status(Address(name, item.id, slot)).state
        for item in workspace.document(name).root.walk()
        for slot in item.spec.slots
        if item.takes(slot)
    }


def test_takes_of_earlier_rules_are_as_fresh_as_they_were(respelt, tmp_path):
    held = json.loads((respelt.folder / "states.json").read_text())
    assert list(held["board"].values()).count("stale") == 1
    assert {name: states(respelt, name) for name in held} == held
    with Workspace(tmp_path / "other") as other:
        other.import_file(respelt.folder / "board.cueline")
        assert states(other, "board") == held["board"]
    respelt.export("board", tmp_path / "board.wav", only="1")
    assert respelt.check(deep=True) == []


@pytest.mark.parametrize(
    ("item", "fields", "slot"),
    [
        ("scene-01.shot-01", {"description": "JOSÉ walks in."}, "narration"),
        ("scene-01.shot-01.line-01", {"text": "The DA called MIT."}, "voice"),
        ("character-nora", {"voice": "low"}, "preview"),
    ],
)
def test_a_take_of_earlier_rules_goes_stale_with_its_content(respelt, item, fields, slot):
    assert states(respelt, "board")[f"{item}/{slot}"] == "ready"
    with respelt.edit("board") as board:
        board.change(item, fields)
    assert states(respelt, "board")[f"{item}/{slot}"] == "stale"


def takes(items):
    return {item.id: [item.takes(slot) for slot in item.spec.slots] for item in items}
