import io
from datetime import time

import openpyxl
import pytest
from support.imports import colour_of, given, of_kind, png, put, tree, wav

from cueline.apps.storyboard.importers.columns import AmbiguousColumn
from cueline.apps.storyboard.importers.dialogue_cells import read_lines
from cueline.apps.storyboard.importers.durations import parse_seconds
from cueline.errors import InvalidInput

CLEAN = """\
Scene,Shot,Description,Duration,Dialogue
1,1A,A café at dawn,4,
1,1B,"She turns, slowly",2.5,ADA: Come in.
2,2A,The pier,65,
"""
BOARD = (
    {},
    [
        (
            {"number": "1"},
            [
                ({"description": "A café at dawn", "number": "1A", "seconds": 4}, []),
                (
                    {"description": "She turns, slowly", "number": "1B", "seconds": 2.5},
                    [({"character": "ADA", "text": "Come in."}, [])],
                ),
            ],
        ),
        ({"number": "2"}, [({"description": "The pier", "number": "2A", "seconds": 65}, [])]),
    ],
)
HEADER, *BODY = CLEAN.splitlines(keepends=True)
SEMICOLONS = """\
Szene;Einstellung;Beschreibung;Dauer (s);Dialog
1;1A;A café at dawn;4,0;
;1B;She turns, slowly;2,5;ADA: Come in.
2;2A;The pier;65;
"""
SAVED = {
    "clean": CLEAN,
    "excel": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows-1252": CLEAN.encode("cp1252"),
    "unicode text": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "semicolons and decimal commas": SEMICOLONS,
    "a separator line": "sep=;\n" + SEMICOLONS,
    "a title": "The Pier: shot list,,,,\nScene,all,Date,Monday,\n\n" + CLEAN,
    "blank rows": HEADER + "\n,,,,\n".join(BODY) + "\n\n",
    "a repeated header": HEADER + HEADER.join(BODY),
    "a row of units": HEADER + "-,-,-,(s),-\n" + "".join(BODY),
    "dashes for blanks": CLEAN.replace(",\n", ",-\n").replace("A café", "A\xa0café"),
    "numbers as floats": CLEAN.replace("\n1,", "\n1.0,").replace("\n2,", "\n2.0,"),
    "a total": CLEAN + ",,Total,71.5,\n",
    "a footer": CLEAN + "Printed on Monday by the office,,,,\n",
    "an empty first column": "".join(f",{line}" for line in [HEADER, *BODY]),
    "other names and order": (
        "LENGTH, Speaker, Action, shot_no, Line, Sc #\n"
        '0:04, , A café at dawn, 1A, , 1\n2.5s, ADA, "She turns, slowly", 1B, Come in., 1\n'
        "1:05, , The pier, 2A, , 2\n"
    ),
    "scene banners": (
        "Shot,Description,Time,Dialogue\nScene 1,,,\n1A,A café at dawn,0:04,\n"
        '1B,"She turns, slowly",0:02.5,\n,,,ADA: Come in.\nSCENE 2,,,\n2A,The pier,1:05,\n'
    ),
    "milliseconds": CLEAN.replace("Duration", "duration_ms")
    .replace(",4,", ",4000,")
    .replace("2.5", '"2,500"')
    .replace("65", "65000"),
}


def workbook(sheets, formats=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cell, number_format in (formats or {}).items():
        sheet[cell].number_format = number_format
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("how", SAVED)
def test_a_list_reads_the_same_however_it_was_saved(imported, how):
    assert tree(imported("shots.csv", SAVED[how]).root) == BOARD


def test_a_workbook_reads_as_excel_shows_it(imported):
    shots = [
        ["The Pier"],
        [],
        ["Scene", "Shot", "Description", "Duration", "Dialogue"],
        [1, "1A", "A café at dawn", time(0, 4)],
        [None, "1B", "She turns, slowly", 2.5, "ADA: Come in."],
        [2.0, "2A", "The pier", time(0, 1, 5)],
    ]
    data = workbook({"Crew": [["Name", "Notes"]], "Shots": shots}, {"D4": "h:mm", "D6": "mm:ss"})
    assert tree(imported("shots.xlsx", data).root) == BOARD


def test_another_sheet_of_shots_is_named_and_can_be_chosen(studio, files):
    days = {day: [["Shot", "Description"], [1, day]] for day in ("Monday", "Friday")}
    path = put(files / "days.xlsx", workbook(days))
    assert '--option "sheet=Friday"' in studio.import_file(path)[0].notes[0]
    studio.import_file(path, name="friday", options={"sheet": "Friday"})
    assert of_kind(studio.document("friday"), "shot")[0]["description"] == "Friday"


@pytest.mark.parametrize(
    ("typed", "seconds"),
    {
        **{
            "4": 4,
            "4.5E+00": 4.5,
            "４": 4,
            "4,5": 4.5,
            ".5": 0.5,
            "4 sec.": 4,
            '4"': 4,
            "~3s": 3,
            "500ms": 0.5,
        },
        **{"0:04": 4, ":04": 4, "1:02:03": 3723, "0:04,5": 4.5, "00:00:04:12": 4.5},
        **{"1m30": 90, "1 min 30 s": 90, "96f": 4, "2s 12f": 2.5, "TBD": None, "-": None},
    }.items(),
)
def test_lengths(typed, seconds):
    assert parse_seconds(typed) == seconds


@pytest.mark.parametrize("typed", ["3-4", "long", "-2", "4 5", "1.2.3", "nan", "1e9", "4 days"])
def test_what_is_not_a_length(typed):
    with pytest.raises(ValueError):
        parse_seconds(typed)


@pytest.mark.parametrize(
    ("cell", "lines"),
    [
        ("Meet me at 9:30", [{"text": "Meet me at 9:30"}]),
        ("Listen to me: run", [{"text": "Listen to me: run"}]),
        ("Dr. Vale (softly): Go", [{"character": "Dr. Vale", "direction": "softly", "text": "Go"}]),
        ("美玲：六点。", [{"character": "美玲", "text": "六点。"}]),
        (
            "ADA (V.O.): One\nand two\nBEN:\nThree",
            [
                {"character": "ADA", "extension": "V.O.", "text": "One\nand two"},
                {"character": "BEN", "text": "Three"},
            ],
        ),
    ],
)
def test_dialogue_cells(cell, lines):
    assert read_lines(cell) == lines


def test_a_production_list_keeps_every_column(imported):
    board = imported(
        "shots.csv",
        "shot_id,INT/EXT,Location,D/N,Subject,Description,Size,Angle,Movement,Lens,Est. Time\n"
        "hall-wide,INT,HALL,DAY,Ada,Total darkness,WS,Low,Pan,35mm,20 min\n",
    )
    [scene] = board.children()
    assert scene["heading"] == "INT. HALL - DAY"
    assert given(board.item("hall-wide")) == {
        "description": "Total darkness",
        "number": "hall-wide",
        "framing": "WS",
        "camera": "Low, Pan",
        "extra": {"Subject": "Ada", "Lens": "35mm", "Est. Time": "20 min"},
    }


@pytest.mark.parametrize(
    ("cells", "field"), [(("1", "2"), "number"), (("CU", "Wide shot"), "framing")]
)
def test_what_a_shot_column_holds_shows_in_its_cells(imported, cells, field):
    board = imported("shots.csv", "Shot,Description\n" + "".join(f"{c},Rain\n" for c in cells))
    assert tuple(shot[field] for shot in of_kind(board, "shot")) == cells


@pytest.mark.parametrize(
    ("text", "column", "holds", "value"),
    [
        ("Description,Time\nA,0:00\nB,0:04\nC,0:09\n", "Time", "seconds", 9),
        ("Description,Duration,Seconds\nA,1,2\n", "Seconds", "seconds", 2),
        (
            "Shot,Beat,Lens\n1,She runs for the boat,35\n",
            "Beat",
            "description",
            "She runs for the boat",
        ),
        ("Description,Description\nA,B\n", "Description (2)", "description", "B"),
    ],
)
def test_an_ambiguous_column_is_named_and_the_offered_mapping_works(
    imported, studio, text, column, holds, value
):
    with pytest.raises(AmbiguousColumn, match=r"shots\.csv, line 1") as refusal:
        imported("shots.csv", text)
    assert f'--option "column.{column}={holds}"' in str(refusal.value)
    assert studio.names() == []
    board = imported("shots.csv", text, {f"column.{column}": holds})
    assert of_kind(board, "shot")[-1][holds] == value


def test_a_header_in_any_language_can_be_mapped(imported):
    options = {"column.Кадр": "description", "column.сек": "seconds"}
    board = imported("shots.csv", "Кадр;Сек\nДождь;3\n", options)
    assert given(of_kind(board, "shot")[0]) == {"description": "Дождь", "seconds": 3}


def test_pictures_and_sounds_are_found_beside_the_list(imported, studio, files):
    put(files / "art/one.PNG", png("red"))
    put(files / "rain.wav", wav(1))
    board = imported(
        "shots.csv", "Description,Board art,Audio\nRain,art\\one.PNG,rain.wav\nSun,,\n"
    )
    rain, sun = of_kind(board, "shot")
    assert colour_of(studio, rain.take("frame")) == (255, 0, 0)
    assert rain.take("sound").seconds == 1
    assert sun.take("frame") is None


@pytest.mark.parametrize("name", ["../secret.png", "{outside}", "link.png"])
def test_a_list_reads_nothing_outside_its_folder(imported, studio, files, tmp_path, name):
    outside = put(tmp_path / "secret.png", png("red"))
    files.mkdir()
    (files / "link.png").symlink_to(outside)
    with pytest.raises(InvalidInput, match=r"line 2: .* is outside the folder"):
        imported("shots.csv", f"Description,Picture\nRain,{name.format(outside=outside)}\n")
    assert list(studio.store.files.listing()) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "2,2B,Gulls,a while,\n", "line 5: 'a while' under 'Duration' is not a length"),
        (CLEAN + "2,2B,Gulls,99999,\n", "line 5: seconds: it must be from"),
        (CLEAN + '2,2B,"Gulls,3,\n2,2C,Sea,3,\n', "line 5: a quotation mark is unclosed"),
        (CLEAN + "2,2B,Gulls, crying,3,ADA: Hush\n", "line 5: there are more cells"),
        ("Description,Picture\nRain,gone.png\n", "line 2: There is no file 'gone.png'"),
        ("1,Rain,4\n2,Sun,3\n", "has no header"),
        (HEADER, "no shots follow"),
        (" \n", "is empty"),
        (b"PK\x03\x04 cut short", "not an Excel workbook"),
    ],
)
def test_a_bad_list_is_named_by_its_line_and_changes_nothing(imported, studio, text, message):
    revision = imported("shots.csv", CLEAN).revision
    with pytest.raises(InvalidInput, match=message):
        imported("shots.csv", text)
    assert studio.document("shots").revision == revision


@pytest.mark.parametrize(
    ("words", "encoding"),
    [("Девушка ждёт", "cp1251"), ("Θάλασσα", "cp1253"), ("雨の駅で、", "cp932")],
)
def test_another_alphabet_in_an_older_encoding_is_refused_not_garbled(imported, words, encoding):
    with pytest.raises(InvalidInput, match="in UTF-8"):
        imported("shots.csv", f"Shot,Description\n1,{words}\n".encode(encoding))


def test_a_bad_workbook_is_named_by_its_row(imported):
    data = workbook({"Shots": [["Description", "Duration"], [], ["Rain", "soon"]]})
    with pytest.raises(InvalidInput, match="sheet 'Shots', row 3"):
        imported("shots.xlsx", data)


def test_renumbered_shots_keep_their_ids(imported):
    before = imported("shots.csv", "ID,Description\n1,Rain on the roof\n2,Sun\n")
    after = imported("shots.csv", "ID,Description\n1,Fog\n2,Rain on the roof\n3,Sun\n")
    assert [s.id for s in of_kind(after, "shot")][1:] == [s.id for s in of_kind(before, "shot")]


def test_a_section_s_row_may_have_a_tick_box(imported):
    board = imported("a.csv", "Group,Done,Shot,Description\nYard,FALSE\n,TRUE,1,A gate\n,FALSE\n")
    [scene] = board.children()
    assert (scene["heading"], len(scene.children())) == ("Yard", 1)


@pytest.mark.parametrize("first", ["Done", "Notes"])
def test_a_row_of_one_cell_heads_the_scene_below_it(studio, files, first):
    rows = "10 Doors\nno,10,A,A door\nRemember the key\nno,10,B,A key\n20 Yard\nno,20,A,A gate\nno"
    [report] = studio.import_file(put(files / "a.csv", f"{first},Scene,Shot,Description\n{rows}"))
    assert [
        (scene["number"], scene["heading"], [shot["description"] for shot in scene.children()])
        for scene in studio.document("a").children()
    ] == [("10", "Doors", ["A door", "A key"]), ("20", "Yard", ["A gate"])]
    assert [note.partition(" is not a shot: ")[2] for note in report.notes] == [
        "Remember the key",
        "no",
    ]
