import csv
import io
from pprint import pformat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from screenplain.parsers import fountain as screenplain
from screenplain.types import Dialog, DualDialog, Slug
from support.imports import of_kind, put, tree

from cueline.apps.storyboard.exporters.fountain import fountain_text
from cueline.apps.storyboard.importers import fountain
from cueline.apps.storyboard.importers.elements import Action, Heading, Speech, unguarded
from cueline.errors import Conflict

SCRIPT = """Title: The Night Bus
Author: A. Writer
Style: Ink and wash

FADE IN:

EXT. BUS STOP - NIGHT #1#

= Nora waits.

Rain. NORA (30s, tall) holds a letter. A PORTER sweeps.

NORA
(to herself)
Late again.
(long pause)
Always late.

[[Keep this wide.]]

MR. PELL (O.S.)
It is Sunday.

A beat.

CLOSE ON THE LETTER

The ink has run.

DISSOLVE TO:

INT. BUS - LATER #2A#

> TWO HOURS ON <

NORA
One, please.

DRIVER ^
No change.

NORA & DRIVER
Sorry.

FADE OUT.
"""
AWKWARD = [
    *("INT. NOT A SCENE", "CUT TO:", "BANG\nIt falls.", "> quoted <", "# one", "= two", "==="),
    *("a *b* _c_ \\*", "[[not a note]]", "/* not cut */", "<b>tag</b> & co", "~la", "@home"),
    *("(not an aside)", "Yes. (beat) No.", "!Bang", ".dot", "Title: none", "[a](http://b)"),
]
FORMATS = pytest.mark.parametrize("suffix", [".fountain", ".fdx"])


@pytest.fixture
def studio(open_workspace, tmp_path):
    workspace = open_workspace()
    workspace.import_file(put(tmp_path / "bus.fountain", SCRIPT))
    return workspace


def edit_by_hand(studio):
    with studio.edit("bus") as editor:
        editor.change("scene 1 shot 1", {"description": "Snow. NORA holds a letter."})
        shot = editor.add("shot", {"description": "A fox crosses the road."}, parent="scene 2")
        editor.add("line", {"character": "NORA", "text": "Look at that."}, parent=shot.id)
        scene = editor.add("scene", {"heading": "THE DEPOT"}, before="scene 2")
        editor.add("shot", {"description": "Buses sleep in their rows."}, parent=scene.id)


def words(board):
    lines = [(e["character"], e["text"]) for e in of_kind(board, "line")]
    return lines, [text for shot in of_kind(board, "shot") if (text := shot["description"])]


def test_fountain_makes_the_same_board_elsewhere(studio, tmp_path):
    studio.export("bus", tmp_path / "copy.fountain")
    studio.import_file(tmp_path / "copy.fountain")
    assert tree(studio.document("copy").root) == tree(studio.document("bus").root)


def test_final_draft_has_the_same_words(studio, tmp_path):
    studio.export("bus", tmp_path / "copy.fdx")
    studio.import_file(tmp_path / "copy.fdx")
    copy = studio.document("copy")
    assert words(copy) == words(studio.document("bus"))
    assert (copy.root["title"], copy.root["author"]) == ("The Night Bus", "A. Writer")
    assert [(e["number"], e["synopsis"]) for e in copy.children()] == [
        ("1", "Nora waits."),
        ("2A", ""),
    ]
    assert [line["dual"] for line in of_kind(copy, "line")][-4:] == [False, True, False, True]


def test_another_parser_reads_the_same_scenes_and_speeches(studio, tmp_path):
    edit_by_hand(studio)
    studio.export("bus", tmp_path / "out.fountain")
    script = screenplain.parse(io.StringIO((tmp_path / "out.fountain").read_text()))
    slugs = [str(each.line) for each in script if isinstance(each, Slug)]
    assert slugs == ["EXT. BUS STOP - NIGHT", "THE DEPOT", "INT. BUS - LATER"]
    pairs = ([e.left, e.right] if isinstance(e, DualDialog) else [e] for e in script)
    assert [
        (str(each.character), [str(text) for is_aside, text in each.blocks if not is_aside])
        for pair in pairs
        for each in pair
        if isinstance(each, Dialog)
    ] == [
        ("NORA", ["Late again.", "Always late."]),
        ("MR. PELL (O.S.)", ["It is Sunday."]),
        ("NORA", ["One, please."]),
        ("DRIVER", ["No change."]),
        ("NORA & DRIVER", ["Sorry."]),
        ("NORA", ["Look at that."]),
    ]


@FORMATS
def test_importing_it_changes_only_what_was_changed_in_it(studio, tmp_path, suffix):
    edit_by_hand(studio)
    before, file = tree(studio.document("bus").root), tmp_path / "out" / f"bus{suffix}"
    studio.export("bus", file)
    assert studio.import_file(file)[0].unchanged
    assert tree(studio.document("bus").root) == before

    file.write_text(file.read_text().replace("It is Sunday.", "It is Monday."))
    (report,) = studio.import_file(file)
    assert not (report.added or report.removed or report.conflicts)
    assert pformat(tree(studio.document("bus").root)) == pformat(before).replace("Sunday", "Monday")


@FORMATS
def test_some_scenes_do_not_replace_them_all(studio, tmp_path, suffix):
    studio.export("bus", tmp_path / f"part{suffix}", only="1")
    with pytest.raises(Conflict, match="only some scenes"):
        studio.import_file(tmp_path / f"part{suffix}", name="bus")


def written_and_read(texts):
    script = [
        each
        for text in texts
        for each in (Action(text), Heading(text.replace("\n", " ")), Speech("McCoy", text))
    ]
    lines = fountain._lines(fountain_text({}, script))
    assert not fountain._title_page(lines)
    return script, list(map(unguarded, fountain._elements(lines)))


def test_text_stays_text():
    script, read = written_and_read(AWKWARD)
    assert read == script


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*"*_\\[]/<>()#=!@~^.:aB1", " x ", "INT. a", "b\nC"]), min_size=1))
def test_any_marks_stay_text(marks):
    script, read = written_and_read(["".join(marks).replace("  ", " ").strip()])
    assert read == script


def test_a_breakdown_sheet_lists_who_and_what(studio, tmp_path):
    studio.export("bus", tmp_path / "scenes.csv", options={"sheet": "breakdown"})
    first, second = csv.DictReader(io.StringIO((tmp_path / "scenes.csv").read_text("utf-8-sig")))
    assert first | {"Shots": ""} == {
        **{"Scene": "1", "Heading": "EXT. BUS STOP - NIGHT", "Setting": "exterior"},
        **{"Location": "BUS STOP", "Time": "night", "Weather": "rain", "Speaking": "NORA"},
        **{"Silent": "PORTER", "Voice only": "MR. PELL", "Props": "letter", "Sounds": ""},
        **{"Shots": "", "Synopsis": "Nora waits."},
    }
    assert (second["Scene"], second["Time"], second["Speaking"]) == ("2A", "night", "NORA, DRIVER")
