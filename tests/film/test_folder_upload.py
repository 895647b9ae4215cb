import pytest
from support.command import Command
from support.films import BLUE, GREEN, RED, png, tone

from cueline.errors import InvalidInput, NotFound
from cueline.services.file_match import FilePlace, match_files
from cueline.web.server import serving

SHOTS = [FilePlace(name, tuple(name.split("."))) for name in ("1.1", "1.2", "2a.1", "3.1")]
LINES = [FilePlace(name, tuple(name.split("."))) for name in ("1.1.1", "1.2.1", "1.2.2", "2.1.1")]
NUMBERED = [FilePlace(f"s{n}", ("1", n), n) for n in ("10", "20", "30")]


@pytest.mark.parametrize(
    ("places", "names", "items", "rule"),
    [
        (SHOTS, "sc03_sh01.png, 1-2.jpg, Scene 2A shot 1.png", "3.1 1.2 2a.1", "number"),
        (SHOTS, "scene 1/02.png, scene 3/1.png", "1.2 3.1", "number"),
        (SHOTS, "004.png, 2.png, cover.png", "3.1 1.2 -", "number"),
        (SHOTS, "0.png, 1.png, 3.png", "1.1 1.2 3.1", "number"),
        (SHOTS, "1_2_v3.png, 1_2 (1).png, 3-1 take 2.png", "1.2 1.2 3.1", "number"),
        (SHOTS, "ep4_s3_1.png, ep4_s1_2.png", "3.1 1.2", "number"),
        (SHOTS, "1-1.png, 1-9.png", "1.1 -", "number"),
        (SHOTS, "IMG_410.jpg, IMG_99.jpg, IMG_1000.jpg", "1.2 1.1 2a.1", "order"),
        (SHOTS, "2026-01-02.png, 2026-03-01.png", "1.1 1.2", "order"),
        (SHOTS, "e.png, d.png, c.png, B.png, a.png", "- 3.1 2a.1 1.2 1.1", "order"),
        (LINES, "1-2-2.wav, 1-2.wav, 4.wav", "1.2.2 1.2.1 2.1.1", "number"),
        (NUMBERED, "030.png, 010.png, 2.png", "s30 s10 -", "number"),
        (NUMBERED, "S20.png", "s20", "id"),
    ],
)
def test_files_are_matched_by_their_names(places, names, items, rule):
    names = names.split(", ")
    found = match_files(names, places)
    assert [found[name][0].item if name in found else "-" for name in names] == items.split()
    assert {how for _, how in found.values()} == {rule}


@pytest.fixture
def board(studio):
    for _ in range(2):
        scene = studio.scene()
        for _ in range(2):
            shot = studio.shot(scene, frame=None)
            studio.line(shot, "...")
            studio.line(shot, "Hello.")
            studio.line(shot, "Goodbye.", character="BEN")
    return studio


def folder_of(studio, files):
    for name, content in files.items():
        (path := studio.folder / "in" / name).parent.mkdir(exist_ok=True, parents=True)
        path.write_bytes(content)
    return studio.folder / "in"


def held(studio, slot):
    items = studio.workspace.document("film").root.walk()
    takes = [item.take(slot) for item in items if slot in item.spec.slots]
    return [take and studio.workspace.path(take).read_bytes() for take in takes]


def test_every_file_is_accounted_for_and_a_broken_one_shifts_no_other(board):
    files = {"a.png": png(RED), "b.png": b"broken", "c.PNG": png(BLUE), "d.png": png(GREEN)}
    files |= {
        "e.png": png(RED),
        "notes.txt": b"",
        ".x.png": b"",
        ".DS_Store": b"",
        "v.wav": tone(1),
    }
    folder, workspace = folder_of(board, files), board.workspace
    matches = workspace.match_uploads("film", folder)
    assert held(board, "frame") == [None] * 4
    done = workspace.upload_matched("film", folder, matches)
    assert {each.file: each.number for each in done if not each.problem} == {
        "a.png": "1.1", "c.PNG": "2.1", "d.png": "2.2", "v.wav": "1.1.2"
    }  # fmt: skip
    assert [each.file for each in done if each.problem] == [".x.png", "b.png", "e.png", "notes.txt"]
    assert held(board, "frame") == [png(RED), None, png(BLUE), png(GREEN)]
    workspace.history("film").undo()
    assert held(board, "frame") == [None] * 4 and not any(held(board, "voice"))


def test_an_actors_recordings_go_to_their_lines(board):
    folder = folder_of(board, {"1.wav": tone(1), "2.wav": tone(2)})
    matches = board.workspace.match_uploads("film", folder, character="ben", only="2")
    assert [each.number for each in matches] == ["2.1.3", "2.2.3"]
    board.workspace.upload_matched("film", folder, matches, keep_silence=True)
    line = board.workspace.document("film").item("scene 2 shot 1 line 3")
    assert (line.take("voice").seconds, line["voice_mix"]["trim_end"]) == (1, 0)
    (match, _) = board.workspace.match_uploads("film", folder, slot="music")
    assert (match.number, match.slot) == ("1", "music")
    with pytest.raises(NotFound, match="BEN"):
        board.workspace.match_uploads("film", folder, character="BENN")
    with pytest.raises(InvalidInput, match="no pictures"):
        board.workspace.match_uploads("film", ["a.txt"])


def test_the_command_shows_the_match_and_waits_for_a_yes(board):
    folder = folder_of(board, {"2-1.png": png(BLUE), "2-1 v2.png": png(GREEN), "9-9.png": b""})
    shown = Command(board.folder)("upload", "film", folder, status=1)
    assert "--yes" in shown.stderr
    assert shown.stdout.splitlines() == [
        "2-1.png     2.1 frame, by number, as a spare take  ADA: ...",
        "2-1 v2.png  2.1 frame, by number  ADA: ...",
        "9-9.png     not used. Its name matches no number.",
    ]
    assert held(board, "frame") == [None] * 4
    assert "Uploaded 2 of 3 files" in Command(board.folder)("upload", "film", folder, "-y").stdout
    assert held(board, "frame") == [None, None, png(GREEN), None]


@pytest.fixture
def url(board):
    with serving(board.workspace) as listening:
        yield listening.url


def test_over_http_names_are_matched_before_any_file_is_sent(board, api):
    at, names = "/documents/film/uploads", ["art/1-2.png", "art/2-2.png", "art/2-1.png"]
    matches = api.post(f"{at}/match", json={"files": names}).json()
    to = {each["file"]: f"{each['item']}/{each['slot']}" for each in matches}
    with board.workspace.edit("film") as editor:
        editor.delete("scene 2 shot 2")
    files = [
        ("file", (name, data))
        for name, data in zip(names, [png(BLUE), png(RED), tone(1)], strict=True)
    ]
    done = api.post(at, files=files, data={"to": [to[name] for name in names]}).json()
    assert [each["file"] for each in done] == names
    assert not done[0]["problem"]
    assert "deleted" in done[1]["problem"] and "holds image" in done[2]["problem"]
    assert held(board, "frame") == [None, png(BLUE), None]
    assert api.post(at, files=files, data={"to": ["x/frame"]}).status_code == 422
