"""The built-in kinds, whose `fill` writes on both sides."""

from pathlib import Path

import pytest
from support.peers import lost, state, synced

from cueline.core.renders.slots import contents
from cueline.testing import ScriptedEngine

EXAMPLES = Path(__file__).parents[2] / "examples"
SCRIPT = "INT. HALL - DAY\n\nAda waits.\n\nADA\nHello.\n\nBEN\nGoodbye.\n"
PAGE = "PAGE ONE\n\nPanel 1\nA harbour.\n\nPanel 2\nA boat.\n"


@pytest.fixture
def pair(new_peer):
    return [new_peer(n, voices=["x", "y", "z"], art=ScriptedEngine("image")) for n in range(2)]


def write(peer, name, text):
    (path := peer.folder / name).write_text(text)
    return peer.import_file(path)


@pytest.mark.parametrize("example", ["last-ferry.fountain", "night-post.md"])
def test_separate_imports_of_one_script_meet_with_no_conflict_or_duplicate(pair, example):
    [[report], _] = [peer.import_file(EXAMPLES / example) for peer in pair]
    before = state(pair[0], report.name)
    synced(*pair)
    assert state(pair[0], report.name) == state(pair[1], report.name) == before


def test_speakers_that_each_side_adds_join_one_cast(pair):
    for peer, speakers in zip(pair, (["CAL", "DOT"], ["DOT", "EVE"]), strict=True):
        write(peer, "doc.fountain", SCRIPT)
        peer.render("doc")
        peer.stepper.drain()
        with peer.edit("doc") as editor:
            for speaker in speakers:
                editor.add("line", {"character": speaker, "text": "Hi."}, parent="scene 1 shot 1")
    synced(*pair)
    cast = pair[0].document("doc").children("cast")
    assert sorted(each["name"] for each in cast) == ["ADA", "BEN", "CAL", "DOT", "EVE"]
    assert state(pair[0]) == state(pair[1])
    assert lost(pair[0]) == []


@pytest.mark.parametrize("panels", range(1, 6))
def test_art_made_after_a_layout_changed_is_not_stale_on_the_peer(pair, panels):
    a, b = pair
    write(a, "doc.md", PAGE)
    synced(a, b)
    with a.edit("doc") as editor:
        for number in range(panels):
            editor.add("panel", {"description": f"Gull {number}."}, parent="page 1")
        editor.add("page")
    a.render("doc")
    assert a.stepper.drain()
    synced(b, a)
    assert state(a) == state(b)
    for peer in pair:
        art = [
            contents(item, "proof")
            for item in peer.document("doc").root.walk()
            if item.kind == "panel"
        ]
        assert [held.fresh for held in art] == [True] * (2 + panels)


def test_a_volumes_archive_brings_its_comics(pair, tmp_path):
    a, b = pair
    write(a, "first.md", PAGE)
    a.render("first")
    a.stepper.drain()
    with a.edit("collected", "volume") as editor:
        editor.add("issue", {"comic": "first"})
    a.export("collected", archive := tmp_path / "collected.cueline")
    b.import_file(archive)
    assert [state(b, name) for name in b.names()] == [state(a, "collected"), state(a, "first")]
