import io
from datetime import UTC, datetime

import av
import pytest
from support.imports import colour_of, given, of_kind, png, put, tree, wav
from support.postgres import free_port

from cueline.apps.portos.ids import stamped_ids
from cueline.errors import CuelineError, InvalidInput

BOARD, COMIC, VOLUME = "tides-1-pier", "tides-1-pier-comic", "tides-volume-1"
RED, BLUE = (255, 0, 0), (0, 0, 255)


def entries(*ids):
    return [{} if each is None else {"id": each} for each in ids]


STAMPS = [
    (entries(None, None), ["scene-01", "scene-02"]),
    (entries(None, None, "scene-02"), ["scene-01", "scene-02-2", "scene-02"]),
    (entries(None, "scene-01", "scene-01-2"), ["scene-01-3", "scene-01", "scene-01-2"]),
    (entries("x", "x", "x"), ["x", "scene-02", "scene-03"]),
    (entries("scene-02", "scene-02"), ["scene-02", "scene-02-2"]),
    (entries(7, " ", "a"), ["scene-01", "scene-02", "a"]),
    ([None, {}], [None, "scene-02"]),
]


def mp4():
    data = io.BytesIO()
    with av.open(data, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate=4, width=16, height=16)
        for _ in range(4):
            container.mux(stream.encode(av.VideoFrame(16, 16, "yuv420p")))
        container.mux(stream.encode())
    return data.getvalue()


def notes(reports):
    return "\n".join(note for report in reports for note in report.notes)


@pytest.mark.parametrize(("scenes", "ids"), STAMPS)
def test_old_scenes_are_stamped_and_keep_their_time(portos, studio, scenes, ids):
    assert stamped_ids(scenes, "scene") == ids
    portos.issue(scenes=scenes, updatedAt="2026-03-01T10:00:00.000Z")
    portos.run()
    board = studio.document(BOARD)
    assert [scene.id for scene in board.children()] == list(filter(None, ids))
    assert board["extra"]["updatedAt"] == "2026-03-01T10:00:00.000Z"
    assert board.edited_at == datetime(2026, 3, 1, 10, tzinfo=UTC).timestamp()
    assert not any(item.clocks for item in board.root.walk())

    # PortOS's own migration then changes nothing.
    stamped = [each and {"id": each} for each in ids]
    portos.issue(scenes=stamped, updatedAt="2026-03-01T10:00:00.000Z")
    assert portos.run()[0].unchanged


def test_shots_are_stamped_within_their_scene(portos, studio):
    portos.issue(scenes=[{"shots": entries(None, "shot-01")}, {"shots": [7, {}, {"id": "a"}]}])
    portos.run()
    assert [shot.id for shot in of_kind(studio.document(BOARD), "shot")] == [
        *("scene-01.shot-01-2", "scene-01.shot-01", "scene-02.shot-02", "scene-02.a")
    ]


def test_a_storyboard_comes_with_its_media_and_unknown_fields(portos, studio):
    put(portos.folder / "videos/film.mp4", mp4())
    portos.picture("still.png", "blue")
    shots = [
        {
            "description": "Rain.",
            "shotType": "close",
            "startFrameFilename": portos.picture("a.png"),
        },
        {"durationSeconds": 7, "screenDirection": "left"},
    ]
    hall = {"heading": "Arrival", "slugline": "INT. HALL - DAY", "shots": shots, "mood": {"a": 1}}
    hall |= {"dialogue": [{"character": "ADA (V.O.)", "line": "Come in."}], "imageJobId": "still"}
    pier = {"heading": "Pier", "description": "Gulls.", "imageJobId": "still"}
    portos.issue(scenes=[hall, pier | {"sceneVideoJobId": "film"}])
    assert notes(portos.run()) == ""

    board = studio.document(BOARD)
    assert (board["title"], board["author"], board["style"]) == ("Pier", "Ada Vale", "Ink")
    hall, pier = board.children()
    rain, turn, gulls = of_kind(board, "shot")
    assert hall["heading"] == "INT. HALL - DAY"
    assert hall["extra"] == {"heading": "Arrival", "mood": {"a": 1}, "imageJobId": "still"}
    assert (rain["description"], rain["framing"], rain["seconds"]) == ("Rain.", "Close-up", 4)
    assert given(rain.children()[0]) == {
        "character": "ADA",
        "text": "Come in.",
        "extension": "V.O.",
    }
    assert given(turn) == {"seconds": 7, "extra": {"screenDirection": "left"}}
    assert colour_of(studio, rain.take("frame")) == RED
    assert [colour_of(studio, take) for take in rain.takes("frame")] == [RED, BLUE]
    assert (gulls["description"], colour_of(studio, gulls.take("frame"))) == ("Gulls.", BLUE)
    assert pier.take("clip").media_type == "video/mp4"


def test_comics_come_with_their_covers_and_volume(portos, studio):
    red, blue = portos.picture("red.png"), portos.picture("blue.png", "blue")
    panel = {"description": "Rain.", "caption": "Later.", "sfx": "BOOM", "imageJobId": "blue"}
    panel["dialogue"] = [{"character": "ADA (WHISPER)", "line": "Hush."}]
    pages = [
        {"panels": [panel]},
        {"rawText": "A splash.", "proofImage": {"filename": red}, "finalImage": {"filename": blue}},
    ]
    cover = {"script": "A pier.", "filename": red}
    portos.issue("a", number=2, seasonId="sea", comic={"cover": cover})
    portos.issue("b", seasonId="sea", comic={"pages": pages, "backCover": cover})
    season = {
        "id": "sea",
        "number": 1,
        "title": "Low water",
        "cover": {"finalImage": {"jobId": "blue"}},
    }
    portos.series(seasons=[season, {"id": "unused"}])
    assert [report.name for report in portos.run()] == [COMIC, "tides-2-pier-comic", VOLUME]

    comic = studio.document(COMIC)
    front, panelled, splash, back = comic.children()
    assert (comic["series"], comic["number"]) == ("Tides", "1")
    assert [given(balloon) for balloon in of_kind(comic, "balloon")] == [
        {"type": "caption", "text": "Later."},
        {"type": "whisper", "character": "ADA", "direction": "WHISPER", "text": "Hush."},
        {"type": "sfx", "text": "BOOM"},
    ]
    assert colour_of(studio, panelled.children()[0].take("proof")) == BLUE
    assert [colour_of(studio, splash.take(slot)) for slot in ("proof", "final")] == [RED, BLUE]
    assert (back["description"], colour_of(studio, back.take("proof"))) == ("A pier.", RED)
    assert [each["lettering"] for each in (front, panelled, splash, back)] == [
        True,
        True,
        False,
        False,
    ]

    volume = studio.document(VOLUME)
    assert [issue["comic"] for issue in of_kind(volume, "issue")] == [COMIC, "tides-2-pier-comic"]
    assert colour_of(studio, volume.children()[0].take("final")) == BLUE


def test_a_second_import_changes_nothing_and_the_source_is_only_read(portos, studio):
    portos.picture("still.png")
    shots = [{"startFrameJobId": "j", "startFrameFilename": portos.picture("old.png", "blue")}]
    portos.issue(scenes=[{"shots": shots, "imageJobId": "still"}], comic={"pages": [{}, {}]})
    portos.job("j", "pipeline:iss:storyboards:scene0:shot0", "queued")

    def source():
        paths = (path for path in portos.folder.rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}

    def state():
        documents = [studio.document(name) for name in studio.names()]
        takes = of_kind(documents[0], "shot")[0].takes("frame")
        return [(each.revision, tree(each.root)) for each in documents], takes, studio.renders()

    before = source()
    portos.run()
    assert len(studio.cancel()) == 1
    first = state()
    assert all(report.unchanged for report in portos.run())
    assert (state(), source()) == (first, before)


def test_a_retitled_issue_updates_its_document_and_hand_edits_stand(portos, studio):
    portos.issue(scenes=[{"id": "a", "heading": "One"}])
    portos.run()
    with studio.edit(BOARD) as editor:
        editor.change("a", {"heading": "Mine"})
    portos.issue(scenes=[{"id": "b"}, {"id": "a", "heading": "One"}], title="Jetty", number=5)
    portos.run()
    assert studio.names() == [BOARD]
    assert [(s.id, s["heading"]) for s in studio.document(BOARD).children()] == [
        ("b", ""),
        ("a", "Mine"),
    ]


def test_namesakes_are_never_blended(portos, studio):
    with studio.edit(BOARD, "storyboard") as editor:
        editor.add("scene", {"heading": "Mine"})
    for key in "ab":
        portos.issue(key, scenes=[{"heading": key}])
    portos.run()
    portos.run()
    assert [studio.document(n).children()[0]["heading"] for n in studio.names()] == [
        "Mine",
        "a",
        "b",
    ]


def test_what_cannot_be_read_is_listed_and_the_rest_is_imported(portos, studio, tmp_path):
    put(tmp_path / "secret.png", png("red"))
    put(portos.folder / "images/broken.png", "not a picture")
    names = ["gone.png", "broken.png", "../../secret.png"]
    portos.issue(scenes=["text", {"shots": [{"startFrameFilename": name} for name in names]}])
    portos.issue("deleted", scenes=[{}], deleted=True, title="Deleted")
    portos.issue("huge", scenes=[{"heading": "x" * 2**21}], title="Huge")
    portos.store("pipeline-issues", "list", [])
    put(portos.folder / "media-jobs.json", "{")
    listed = notes(portos.run())
    for part in ("issue list", "issue huge", "Entry 1 of scenes", "queue", *names):
        assert part in listed
    assert studio.names() == [BOARD]
    assert list(studio.store.files.listing()) == []


@pytest.mark.parametrize("portos", ["postgresql"], indirect=True)
def test_a_database_alone_gives_the_words_and_never_removes_pictures(portos, studio):
    portos.issue(scenes=[{"shots": [{"startFrameFilename": portos.picture("a.png")}]}])
    portos.issue("deleted", scenes=[{}], title="Deleted")
    portos.sql("UPDATE pipeline_issues SET deleted = true WHERE id = 'deleted'")
    assert "--option data=FOLDER" in notes(studio.import_file(portos.url))
    assert studio.names() == [BOARD]
    portos.run()
    with pytest.raises(InvalidInput, match="would lose its pictures"):
        studio.import_file(portos.url)
    assert colour_of(studio, of_kind(studio.document(BOARD), "shot")[0].take("frame")) == RED


def test_a_wrong_database_is_named_without_its_password(studio, postgres):
    for url, message in {
        postgres.url("postgres"): "not PortOS's database",
        f"postgresql://ada:hunter2@127.0.0.1:{free_port()}/portos": "Cannot read",
        "postgresql://ada:hunter2%zz@127.0.0.1/portos": "Write the address as",
    }.items():
        with pytest.raises(CuelineError, match=message) as refusal:
            studio.import_file(url)
        assert "hunter2" not in str(refusal.value)


def test_a_folder_whose_records_have_moved_points_to_the_database(studio, tmp_path):
    put(tmp_path / "portos/data/pipeline-issues.imported/iss/index.json", "{}")
    with pytest.raises(InvalidInput, match="postgresql://"):
        studio.import_file(tmp_path / "portos")


def test_recordings_music_and_aspect_come_along(portos, studio):
    for name, seconds in {"audio/a.wav": 1, "audio/b.wav": 2, "music/m.wav": 3}.items():
        put(portos.folder / name, wav(seconds))
    said = [("ADA (V.O.)", "Go."), ("BEN", "Go."), ("ADA (V.O.)", "Go."), ("ADA", "Reworded.")]
    files = [None, "a.wav", "b.wav", "c.wav"]
    audio = {
        "lines": [
            {"characterName": name, "text": words, "audioFilename": file}
            for (name, words), file in zip(said, files, strict=True)
        ],
        "music": {"trackFilename": "m.wav"},
        "cues": [{"trackFilename": "cue.wav"}],
    }
    scenes = [{"dialogue": [{"character": name, "line": words} for name, words in said[:3]]}]
    portos.issue(scenes=scenes, more={"audio": audio, "episodeVideo": {"aspectRatio": "9:16"}})
    told = notes(portos.run())

    board = studio.document(BOARD)
    takes = [line.take("voice") for line in of_kind(board, "line")]
    assert [take and take.seconds for take in takes] == [None, 1, 2]
    assert (board["aspect"], board.children()[0].take("music").seconds) == ("9:16", 3)
    assert "audio/c.wav was skipped" in told and "cue.wav was skipped" in told
    assert portos.run()[0].unchanged


@pytest.mark.parametrize(
    ("mode", "style"),
    [
        (None, "Noir. woodcut, fog. Ink"),
        ("append", "woodcut, fog. Noir. Ink"),
        ("override", "Noir. Ink"),
    ],
)
def test_the_style_is_the_series_and_its_universe_s(portos, studio, mode, style):
    influences = {"embrace": ["woodcut", "fog"], "avoid": ["neon"]}
    portos.store("universes", "sea", {"id": "sea", "influences": influences})
    portos.series(universeId="sea", stylePromptOverride="Noir.", stylePromptOverrideMode=mode)
    portos.issue(scenes=[{}], comic={"pages": [{}]})
    portos.run()
    for document in map(studio.document, (BOARD, COMIC)):
        assert (document["style"], document["negative"]) == (style, "neon")
