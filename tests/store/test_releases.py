"""What each release stored opens whole. These fixtures are never rewritten."""

import json
import shutil

import pytest
from support.release import RELEASES, contents, open_studio

from cueline import Address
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
        assert takes(ours) == takes(theirs)
        assert other.check(deep=True) == []


def takes(items):
    return {item.id: [item.takes(slot) for slot in item.spec.slots] for item in items}
