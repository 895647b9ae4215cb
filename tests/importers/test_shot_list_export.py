import csv
import io
import re

import openpyxl
import pytest
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st
from support.imports import of_kind, png, put, tree

from cueline.apps.storyboard.importers.dialogue_cells import read_lines, write_lines
from cueline.errors import TooLarge
from cueline.formats.spreadsheet_writer import guarded, unguarded

SCRIPT = """\
Title: The Pier
Author: Ada

INT. HALL - DAY #1#

= She waits.

Rain on the roof.

ADA (V.O.)
(softly)
Come in.
BEN: is not here.

BEN ^
No.

A door opens.

INT. HALL - DAY

Nobody.
"""
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@A1", "a;=1+1", "a\n=1+1", "'=1+1", "＝1", "_x0041_\x07"]


@pytest.fixture
def pilot(imported):
    return imported("pilot.fountain", SCRIPT)


def rewrite(path, change):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    rows = change(rows) or rows
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_export_imports_again_to_the_same_board(pilot, studio, files, suffix):
    with studio.edit("pilot") as editor:
        editor.change("", {"aspect": "2.39:1", "narration": False})
        empty = editor.add("scene", {"heading": "EXT. VOID", "extra": {"page": 3}})
        editor.add("shot", parent=editor.add("scene", before=empty.id).id)
        extra = {"Lens": "35mm", "Location": "Roof", "takes": [1, 2], "Ref": "a.png"}
        editor.change("scene 1 shot 1", {"seconds": 1 / 8, "number": "007", "extra": extra})
        editor.change("scene 1 shot 2", {"description": "Total"})
        editor.add("line", {"text": "NOTE: nobody says this"}, parent="scene 1 shot 1")
        for text in FORMULAS:
            shot = editor.add("shot", {"description": text, "notes": text}, parent="scene 2")
            editor.add("line", {"character": text, "text": text}, parent=shot.id)
    board = studio.document("pilot")
    studio.export("pilot", path := files / f"pilot.{suffix}")

    studio.import_file(path, name="copy")
    copy = studio.document("copy")
    assert tree(copy.root) == tree(board.root)
    assert [s.id for s in of_kind(copy, "shot")] == [s.id for s in of_kind(board, "shot")]
    assert studio.import_file(path)[0].unchanged
    assert studio.document("pilot").revision == board.revision


def test_no_cell_can_run_as_a_formula(studio, files):
    with studio.edit("traps", "storyboard") as editor:
        for text in [*FORMULAS, "\t=1", " =1", "\r=1", 'a;"=1']:
            scene = editor.add("scene", {"heading": text, "number": text, "synopsis": text})
            fields = {"description": text, "extra": {text: text, "Lens": text}}
            shot = editor.add("shot", fields, parent=scene.id)
            editor.add("line", {"character": text, "text": text}, parent=shot.id)
    studio.export("traps", files / "traps.csv")
    studio.export("traps", files / "traps.xlsx")

    text = (files / "traps.csv").read_text(encoding="utf-8-sig")
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if re.match(r"\s*[-=+@＝]", cell)] == []
    sheet = openpyxl.load_workbook(files / "traps.xlsx").active
    assert sheet["D2"].value == "=1+1"
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}


def test_edits_in_the_list_come_back_and_outlast_the_script(pilot, imported, studio, files):
    with studio.edit("pilot") as editor:
        editor.upload("scene 1 shot 1", "frame", picture := studio.keep(png("red")))
        editor.change("scene 1 shot 1", {"camera": "Pan"})
    studio.export("pilot", path := files / "pilot.csv")

    def edit(rows):
        rows[0]["Seconds"] = "0:07"
        rows[0]["Dialogue"] = rows[0]["Dialogue"].replace("No.", "Never.")
        del rows[1]
        rows.append(dict.fromkeys(rows[0], "") | {"Description": "A window breaks."})

    rewrite(path, edit)
    [report] = studio.import_file(path)
    assert (len(report.added), report.removed) == (1, ["scene-01.shot-02"])

    board = imported("pilot.fountain", SCRIPT.replace("Nobody.", "Somebody."))
    first, second, third = of_kind(board, "shot")
    assert (first["seconds"], first["camera"]) == (7, "Pan")
    assert first.take("frame").sha256 == picture.sha256
    assert board.item("scene-01.shot-01.line-02")["text"] == "Never."
    assert (second["description"], third["description"]) == ("Somebody.", "A window breaks.")


def test_what_was_typed_since_the_export_stays_or_can_be_restored(pilot, studio, files):
    with studio.edit("pilot") as editor:
        editor.change("scene 1 shot 1", {"camera": "Pan", "prompt": "Wet slates"})
    studio.export("pilot", path := files / "pilot.csv")
    with studio.edit("pilot") as editor:
        editor.change("scene 1 shot 1", {"description": "Hail.", "notes": "Loud", "camera": "Tilt"})
        editor.change("scene 1 shot 1 line 1", {"text": "Come in, both of you."})
    rewrite(path, lambda rows: rows[0].update(Notes="Quiet", Prompt=""))
    [report] = studio.import_file(path)
    shot = studio.document("pilot").item("scene 1 shot 1")
    fields = [shot.values.get(name) for name in ("description", "camera", "notes", "prompt")]
    assert fields == ["Hail.", "Tilt", "Quiet", None]
    assert shot.children()[0]["text"] == "Come in, both of you."
    assert "Loud" in [loss.lost for loss in report.conflicts]


def test_a_cell_can_be_changed_and_then_changed_back(pilot, studio, files):
    studio.export("pilot", path := files / "pilot.csv")
    for text in ("Hail on the roof.", "Rain on the roof."):
        rewrite(path, lambda rows, text=text: rows[0].update(Description=text))
        studio.import_file(path)
        assert studio.document("pilot").item("scene 1 shot 1")["description"] == text


def test_scenes_and_columns_that_the_list_lacks_are_left_alone(pilot, studio, files):
    studio.export("pilot", path := files / "pilot.csv", only="1")
    dropped = ("Dialogue", "Framing", "Synopsis")
    rewrite(path, lambda rows: [{k: v for k, v in r.items() if k not in dropped} for r in rows])
    [report] = studio.import_file(path)
    assert tree(studio.document("pilot").root) == tree(pilot.root)
    assert "left as they are: 1" in report.notes[0]


def test_a_cell_that_excel_would_cut_is_refused(pilot, studio, files):
    with studio.edit("pilot") as editor:
        editor.change("scene 1 shot 1", {"description": "a" * 40_000})
    earlier = put(files / "pilot.xlsx", "an earlier export")
    with pytest.raises(TooLarge, match="D2"):
        studio.export("pilot", earlier, force=True)
    assert earlier.read_text() == "an earlier export"


AWKWARD = st.text("Aa :()[]^\n\"'=;{.", max_size=8)
LINES = st.fixed_dictionaries(
    dict.fromkeys(("character", "text", "direction", "extension"), AWKWARD)
    | {"dual": st.booleans()}
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@for_all(st.lists(LINES, max_size=3))
def test_any_lines_survive_their_cell(lines):
    cell = unguarded(guarded(write_lines(lines))).strip()
    assert read_lines(cell) == [{k: v for k, v in line.items() if v} for line in lines]


def test_what_was_added_since_the_export_stays_and_deleted_rows_go(pilot, studio, files):
    with studio.edit("pilot") as editor:
        before = editor.add("shot", {"description": "Thunder."}, parent="scene 1")
    studio.export("pilot", path := files / "pilot.csv")
    with studio.edit("pilot") as editor:
        editor.add("shot", {"description": "Hail."}, parent="scene 2")
        line = editor.add("line", {"text": "Who is there?"}, parent="scene 1 shot 1")

    def edit(rows):
        kept = [row for row in rows if row["Description"] != "Thunder."]
        return [*kept, dict.fromkeys(rows[0], "") | {"Description": "A window breaks."}]

    rewrite(path, edit)
    [report] = studio.import_file(path)
    assert report.removed == [before.id]
    assert "were kept: 2" in report.notes[0]
    board = studio.document("pilot")
    described = {shot["description"] for shot in board.item("scene 2").children()}
    assert described == {"Nobody.", "Hail.", "A window breaks."}
    assert board.item(line.id).alive
    assert studio.import_file(path)[0].unchanged


def test_a_shot_that_was_restored_since_the_export_stays(pilot, studio, files):
    with studio.edit("pilot") as editor:
        editor.delete("scene-01.shot-02")
    studio.export("pilot", path := files / "pilot.xlsx")
    with studio.edit("pilot") as editor:
        editor.restore("scene-01.shot-02")
    assert studio.import_file(path)[0].removed == []
