"""What a draft cuts is remembered for a while, and its work for as long as that is unplaced."""

from support.imports import of_kind, png, put

from cueline.formats import old_cuts
from cueline.formats.baseline import load_baseline

OPENING = "INT. HALL - DAY\n\nMara waits by the cold stove.\n\n"


def scene(number):
    words = " ".join(f"{letter}{number}" for letter in "abcdefgh")
    return f"EXT. FIELD {number} - DAY\n\n{words}.\n\n"


def test_old_cuts_are_forgotten_but_their_work_and_words_can_come_back(
    open_workspace, tmp_path, monkeypatch
):
    monkeypatch.setattr(old_cuts, "RECENT_ITEMS", 2)
    monkeypatch.setattr(old_cuts, "RECENT_REMOVALS", 1)
    studio, path = open_workspace(tmp_path / "workspace"), tmp_path / "pilot.fountain"
    studio.import_file(put(path, OPENING + scene(0)))
    with studio.edit("pilot") as editor:
        editor.upload("scene 2 shot 1", "frame", picture := studio.keep(png("red")))
    for number in range(1, 9):
        studio.import_file(put(path, OPENING))
        studio.import_file(put(path, OPENING + scene(number)))
    with studio.store.read() as view:
        baseline = load_baseline(view.document("pilot"))
    remembered = {entry.fields["heading"] for entry in baseline.values() if entry.kind == "scene"}
    assert remembered == {"INT. HALL - DAY", *(f"EXT. FIELD {n} - DAY" for n in (0, 6, 7, 8))}

    studio.import_file(put(path, OPENING + scene(0) + scene(1) + scene(7)))
    _, drawn, forgotten, recent = of_kind(studio.document("pilot"), "shot")
    assert drawn.take("frame").sha256 == picture.sha256
    assert (forgotten["description"][:2], recent["description"][:2]) == ("a1", "a7")
    assert studio.check() == []
