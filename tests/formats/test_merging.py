import random

import pytest

from cueline.errors import Conflict
from cueline.formats.drafts import Draft
from cueline.formats.importing import import_draft

DAWN = ["The ferry waits at the pier.", "Gulls circle overhead.", "Yes."]
NOON = ["A clerk counts the tickets twice.", "Nobody buys one.", "Yes."]
DUSK = ["Lanterns are lit along the rail.", "The engine coughs and starts."]
SCRIPT = [("PIER", DAWN), ("PIER", NOON), ("PIER", DUSK)]


def draft_of(script):
    sections = [
        Draft("section", {"title": title}, [Draft("note", {"text": text}) for text in texts])
        for title, texts in script
    ]
    return Draft(children=sections)


def load(workspace, script, path="a.txt", **options):
    with workspace.write() as write:
        return import_draft(write, "doc", "notes", draft_of(script), path=path, **options)


def read(workspace):
    sections = workspace.document("doc").children()
    return [(each["title"], [note["text"] for note in each.children()]) for each in sections]


def ids(workspace):
    return [item.id for item in workspace.document("doc").root.walk()]


def section_ids(workspace):
    return [item.id for item in workspace.document("doc").children()]


@pytest.fixture
def workspace(workspace):
    load(workspace, SCRIPT)
    return workspace


def test_a_first_import_stamps_by_position_at_clock_zero(workspace):
    assert ids(workspace)[1:4] == ["section-01", "section-01.note-01", "section-01.note-02"]
    assert not any(item.clocks for item in workspace.document("doc").everything())
    assert load(workspace, SCRIPT).unchanged
    assert load(workspace, SCRIPT, path="moved.txt").unchanged


def test_an_inserted_section_is_new_among_its_namesakes(workspace, stepper):
    workspace.render("doc")
    stepper.drain()
    report = load(workspace, [SCRIPT[0], ("PIER", ["Rain."]), *SCRIPT[1:]])
    assert section_ids(workspace) == ["section-01", report.added[0], "section-02", "section-03"]
    assert (report.changed, report.moved, report.removed) == ([], [], [])
    assert [slot.item for slot in workspace.render("doc")] == report.added[1:]


def test_reordered_and_reworded_sections_keep_their_ids(workspace):
    reworded = ("QUAY", ["Lanterns are lit along the wet rail.", "The engine coughs and dies."])
    report = load(workspace, [reworded, SCRIPT[0]])
    assert section_ids(workspace) == ["section-03", "section-01"]
    assert (report.added, report.removed) == ([], ["section-02"])


def test_a_note_moved_to_another_section_keeps_its_id(workspace):
    report = load(workspace, [("PIER", DAWN[1:]), ("PIER", NOON), ("PIER", [*DUSK, DAWN[0]])])
    assert (report.moved, report.added) == (["section-01.note-01"], [])


def test_hand_edits_stand_where_the_file_is_unchanged(workspace):
    with workspace.edit("doc") as editor:
        editor.change("section 1 note 1", {"text": "Mine."})
        editor.move("section 3", before="section 1")
        editor.delete("section-02.note-02")
        editor.add("note", {"text": "Added."}, parent="section-03")
    report = load(workspace, [("PIER", [*DAWN, "More."]), *SCRIPT[1:]])
    assert report.conflicts == []
    assert [texts for _, texts in read(workspace)] == [
        [*DUSK, "Added."],
        ["Mine.", *DAWN[1:], "More."],
        [NOON[0], NOON[2]],
    ]


def test_the_file_wins_and_what_lost_can_be_restored(workspace):
    with workspace.edit("doc") as editor:
        editor.change("section 1 note 1", {"text": "Mine."})
        editor.change("section 3 note 1", {"text": "Also mine."})
    report = load(workspace, [("PIER", ["The ferry waits at the quay.", *DAWN[1:]]), SCRIPT[1]])
    assert read(workspace)[0][1][0] == "The ferry waits at the quay."
    assert report.conflicts == workspace.conflicts("doc")
    for loss in report.conflicts:
        workspace.decide_conflict(loss.id, restore=True)
    assert [texts[0] for _, texts in read(workspace)] == ["Mine.", NOON[0], "Also mine."]
    assert workspace.conflicts() == []


def test_a_half_saved_file_does_no_lasting_harm(open_workspace, tmp_path):
    workspace = open_workspace(tmp_path / "cut")
    load(workspace, SCRIPT)
    with workspace.edit("doc") as editor:
        editor.change("section 2 note 1", {"text": "Mine."})
        editor.delete("section 2 note 2")
        editor.move("section 3 note 2", before="section 3 note 1")
    before = ids(workspace), read(workspace)
    whole = "\n\n".join("\n".join([title, *texts]) for title, texts in SCRIPT)
    for cut in range(1, len(whole), 3):
        parts = [part.splitlines() for part in whole[:cut].strip().split("\n\n")]
        load(workspace, [(title, texts) for title, *texts in parts])
        load(workspace, SCRIPT)
        assert (ids(workspace), read(workspace), workspace.conflicts()) == (*before, []), cut


def test_an_unrelated_file_needs_a_name(workspace):
    other = [("MOON", ["Dust settles slowly."]), ("SHIP", ["An alarm sounds."])]
    with pytest.raises(Conflict, match="--name"):
        load(workspace, other, path="elsewhere.txt")
    assert read(workspace) == SCRIPT
    load(workspace, other, path="elsewhere.txt", insist=True)
    assert read(workspace) == other


def test_without_hand_edits_the_document_always_reads_as_the_file(open_workspace, tmp_path):
    peers = [open_workspace(tmp_path / name) for name in "ab"]
    chance = random.Random(1)
    lines = [*DAWN, *NOON, *DUSK]
    for _ in range(150):
        script = [
            (chance.choice("AB"), chance.choices(lines, k=chance.randrange(4)))
            for _ in range(chance.randrange(5))
        ]
        for peer in peers:
            assert load(peer, script).conflicts == []
            assert read(peer) == script
        assert ids(peers[0]) == ids(peers[1])
