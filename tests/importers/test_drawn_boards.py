"""Storyboarder projects, and folders of pictures."""

import json

import pytest
from support.imports import colour_of, given, of_kind, png, put, tree, wav

from cueline.errors import InvalidInput


def scene(*boards, **settings):
    return json.dumps({"fps": "30", "defaultBoardTiming": 2000, **settings, "boards": boards})


def layers(**urls):
    return {"layers": {name: {"url": url} for name, url in urls.items()}}


def test_a_scene_brings_its_pictures_sound_and_timing(imported, studio, files):
    put(files / "images/reference.png", png("black"))
    put(files / "images/ink.png", png((255, 0, 0, 0), mode="RGBA"))
    put(files / "images/old.png", png("blue"))
    put(files / "images/rain.wav", wav(0.5))
    first = {"uid": "AAAAA", "shot": "1A", "action": "Rain.", "notes": "Slow", "duration": "3500"}
    first |= {"dialogue": "ADA: Come in.", "audio": {"filename": "rain.wav"}, "url": "never.png"}
    first |= layers(ink="ink.png", reference="reference.png")
    second = {"uid": "BBBBB", "url": "old.png", "duration": None}
    board = imported("a.storyboarder", scene(first, second, {}, aspectRatio="2.39"))

    assert given(board.root) == {"aspect": "2.39:1", "fps": 30, "narration": False}
    rain, old, blank = of_kind(board, "shot")
    assert (rain.id, old.id) == ("AAAAA", "BBBBB")
    assert tree(rain) == (
        {"description": "Rain.", "number": "1A", "seconds": 3.5, "notes": "Slow"},
        [({"character": "ADA", "text": "Come in."}, [])],
    )
    # Black at three quarters, over white paper, under clear ink.
    assert colour_of(studio, rain.take("frame")) == (64, 64, 64)
    assert rain.take("sound").seconds == 0.5
    assert (colour_of(studio, old.take("frame")), old["seconds"]) == ((0, 0, 255), 2)
    assert blank.take("frame") is None
    assert studio.import_file(files / "a.storyboarder")[0].unchanged


def test_a_project_folder_has_its_scenes_in_order(studio, files):
    for name in ("Scene-10-EXT-PIER-10-BBBBB", "Scene-2-INT-HALL-2-AAAAA"):
        put(files / f"storyboards/{name}/{name}.storyboarder", scene({"action": name}))
    put(files / "storyboards/Scene-2-backup/old.storyboarder", scene({}))
    studio.import_file(files)
    assert [given(each) for each in studio.document("files").children()] == [
        {"heading": "INT HALL", "number": "2"},
        {"heading": "EXT PIER", "number": "10"},
    ]


@pytest.fixture
def project(files):
    for name in ("Scene-1-INT-HALL-1-AAAAA", "Scene-2-CUT-2-BBBBB", "Scene-3-EXT-PIER-3-CCCCC"):
        put(files / f"storyboards/{name}/{name}.storyboarder", scene({"action": name}))
    put(files / "storyboards/storyboard.settings", "{}")
    return files


REORDERED = {
    "a.fountain": "EXT. PIER #3-CCCCC#\n\nINT. UNDRAWN #4-DDDDD#\n\nINT. HALL #1-AAAAA#\n",
    "a.fdx": "<FinalDraft><Content>"
    + "".join(
        f'<Paragraph Type="Scene Heading" Number="{each}"><Text>INT. A</Text></Paragraph>'
        for each in ("CCCCC", "DDDDD", "AAAAA")
    )
    + "</Content></FinalDraft>",
}


@pytest.mark.parametrize("folder", ["", "storyboards"])
@pytest.mark.parametrize("script", REORDERED)
def test_a_project_follows_its_script(studio, project, script, folder):
    put(project / script, REORDERED[script])
    [report] = studio.import_file(project / folder)
    scenes = studio.document(report.name).children()
    assert [(each.id, each["number"]) for each in scenes] == [("CCCCC", "1"), ("AAAAA", "3")]
    assert report.notes == [f"Scene-2-CUT-2-BBBBB was left out: {script} no longer has it."]


def test_scripts_that_disagree_need_a_choice(studio, project):
    put(project / "a.fountain", REORDERED["a.fountain"])
    put(project / "old.fountain", "INT. HALL #1-AAAAA#\n")
    with pytest.raises(InvalidInput, match="--option script="):
        studio.import_file(project)
    studio.import_file(project, options={"script": "old.fountain"})
    assert [each.id for each in studio.document("files").children()] == ["AAAAA"]


def test_a_missing_layer_is_listed(studio, files):
    path = put(files / "a.storyboarder", scene({}, layers(ink="gone.png")))
    assert studio.import_file(path)[0].notes == [
        "a.storyboarder, board 2: images/gone.png is missing."
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"boards": [\n}', "line 3: damaged JSON"),
        ("[]", "has no boards"),
        (scene({}, {"duration": "soon"}), "board 2: duration"),
        (scene(layers(ink="../a.storyboarder")), "not a picture"),
        (scene(layers(ink="../../secret.png")), "outside the folder"),
        (scene({"audio": {"filename": "../../secret.png"}}), "outside the folder"),
    ],
)
def test_a_bad_scene_is_named_and_changes_nothing(imported, studio, tmp_path, text, message):
    put(tmp_path / "secret.png", png("red"))
    with pytest.raises(InvalidInput, match=message):
        imported("a.storyboarder", text)
    assert studio.names() == []


def test_pictures_are_shots_in_natural_order_and_folders_are_scenes(studio, files):
    names = ["2.png", "2-b.PNG", "10.png", "Act 2/1.png", "Act 10/1.png"]
    for shade, name in enumerate(names):
        put(files / name, png((shade, 0, 0)))
    for clutter in ("._2.png", "Thumbs.db", "scan.tiff", "Act 2/old/1.png"):
        put(files / clutter, "clutter")
    [report] = studio.import_file(files)
    board = studio.document("files")
    assert [each["heading"] for each in board.children()] == ["", "Act 2", "Act 10"]
    assert [colour_of(studio, s.take("frame"))[0] for s in of_kind(board, "shot")] == [
        0,
        1,
        2,
        3,
        4,
    ]
    assert [note.split(" was")[0] for note in report.notes] == ["scan.tiff", "Act 2/old"]


def test_words_stay_with_a_picture_that_is_renamed_or_redrawn(studio, files):
    put(files / "1.png", png("red"))
    put(files / "2.png", png("blue"))
    studio.import_file(files)
    with studio.edit("files") as editor:
        editor.change("scene 1 shot 1", {"description": "Red"})
        editor.change("scene 1 shot 2", {"description": "Blue"})
    (files / "1.png").rename(files / "3.png")
    studio.import_file(files)
    put(files / "2.png", png("navy"))
    studio.import_file(files)
    shots = of_kind(studio.document("files"), "shot")
    assert [(s["description"], colour_of(studio, s.take("frame"))) for s in shots] == [
        ("Blue", (0, 0, 128)),
        ("Red", (255, 0, 0)),
    ]


def test_a_bad_folder_is_named_and_changes_nothing(studio, files, tmp_path):
    files.mkdir()
    with pytest.raises(InvalidInput, match="has no PNG"):
        studio.import_file(files)
    put(files / "1.png", png("red")[:50])
    with pytest.raises(InvalidInput, match=r"1\.png"):
        studio.import_file(files)
    (files / "1.png").unlink()
    (files / "1.png").symlink_to(put(tmp_path / "secret.png", png("red")))
    with pytest.raises(InvalidInput, match="outside the folder"):
        studio.import_file(files)
    assert studio.names() == []
