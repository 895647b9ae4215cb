"""Each file of a library is played under its right names, or listed with the reason."""

import os
import threading
from random import Random

import numpy as np
import pytest
from support.music import level_of, tone, write_track
from support.radio import NAME

from cueline.apps.station.library.catalog import Catalog
from cueline.apps.station.library.cue_sheets import cue_tracks
from cueline.apps.station.library.librarian import Librarian
from cueline.apps.station.library.scanner import Scan
from cueline.apps.station.library.sounds import Sounds
from cueline.apps.station.library.tags import read_song
from cueline.apps.station.tables import songs
from cueline.errors import InvalidInput
from cueline.media.sound import RATE

SHEET = """REM GENRE Folk
PERFORMER "Marram"
TITLE "Été"
FILE "Live at the Quay.wav" WAVE
  TRACK 01 AUDIO
    TITLE "Ebb"
    INDEX 01 00:00:00
  TRACK 02 AUDIO
    TITLE "Slack Water"
    PERFORMER "Nettle"
    INDEX 00 00:01:00
    INDEX 01 00:02:00
  TRACK 03 AUDIO
    INDEX 01 00:04:00
"""


@pytest.fixture
def music(tmp_path):
    (tmp_path / "music").mkdir()
    return tmp_path / "music"


def scan(workspace, source):
    done = Scan(workspace.store, NAME, source)
    list(done.steps())
    return done


def files(workspace):
    with workspace.read() as view:
        return Catalog(view.transaction, NAME).after(-1, 999)


def tidy(radio, source):
    librarian = Librarian(radio.lease, source, threading.Event())
    while librarian.step():
        pass


def test_every_file_is_played_listed_or_counted(studio, music, tune_in, caplog):
    for name in ("...And Then/1.mp3", ".5 Hours.wav", "#recycle/old.wav"):
        write_track(music / name)
    for name in ("cover.JPG", "back.png", "._1.mp3", "tune.mid", "no suffix", "noise.mp3"):
        (music / name).write_bytes(Random(1).randbytes(9000))
    (music / "gone.flac").symlink_to("nowhere")
    os.mkfifo(music / "pipe.mp3")
    radio = tune_in([])
    tidy(radio, music)
    radio.step()
    library = radio.status()["library"]
    assert sorted(f.song.title for f in files(studio) if not f.problem) == [".5 Hours", "1"]
    left_out = ["#recycle", "gone.flac", "no suffix", "pipe.mp3", "tune.mid", "music/noise.mp3"]
    assert [line.partition(": ")[0] for line in library["problems"]] == left_out
    assert caplog.messages == [f"Left out {line}" for line in library["problems"]]
    assert library["companions"] == {"picture": 2, "system file": 1}


@pytest.mark.parametrize("suffix", [".aiff", ".wma", ".aac", ".wv", ".mka", ".caf"])
def test_other_formats_play(studio, music, suffix):
    write_track(music / f"Marram - Ebb{suffix}", tone(500, 2))
    scan(studio, music)
    (file,) = files(studio)
    assert (file.song.label, file.problem) == ("Marram - Ebb", None)
    assert level_of(Sounds(studio.store.files).song(file).tape.read(RATE), 500) > 0.1


@pytest.mark.parametrize("size", [100, 5000, 100_000, 3_000_000])
def test_random_bytes_are_no_song(music, size):
    for seed in range(8):
        (music / "a.mp3").write_bytes(Random(seed).randbytes(size))
        with pytest.raises(InvalidInput):
            read_song("", music / "a.mp3")


def test_an_mp3_that_starts_in_the_middle_of_a_frame_is_a_song(music):
    path = write_track(music / "a.mp3", tone(440, 5))
    path.write_bytes(path.read_bytes()[3001:])
    assert read_song("", path).seconds > 4


def id3v1(title, artist):
    return b"TAG" + title.ljust(30, b"\0") + artist.ljust(30, b"\0") + bytes(64) + b"\xff"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_id3v1_is_read_behind_an_id3v2_with_no_names(music, encoding):
    path = write_track(music / "a.mp3", comment="No names here.")
    path.write_bytes(path.read_bytes() + id3v1("Café Días".encode(encoding), b"Marram"))
    assert read_song("", path).label == "Marram - Café Días"


@pytest.mark.parametrize(
    ("name", "tag", "artist"),
    [
        ("a.mp3", "Marram|Nettle", "Marram & Nettle"),
        ("a.flac", "Marram; Nettle;Vetch", "Marram, Nettle & Vetch"),
        ("a.mp3", "AC/DC", "AC/DC"),
        ("a.wv", "Éa;Nettle", "Éa & Nettle"),
        ("a.wma", "Éa", "Éa"),
    ],
)
def test_every_artist_is_kept(music, name, tag, artist):
    path = write_track(music / name, title="Ebb", artist=tag)
    path.write_bytes(path.read_bytes().replace(b"Marram|", b"Marram\0"))
    assert read_song("", path).artist == artist


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_cue_sheets_tracks_are_tracks(studio, music, encoding):
    pitches = (300, 500, 700)
    write_track(music / "Live at the Quay.flac", np.hstack([tone(each, 2) for each in pitches]))
    for name in ("album.cue", "album (copy).cue"):
        (music / name).write_bytes(SHEET.replace("\n", "\r\n").encode(encoding))
    assert scan(studio, music).left_out.notes == []
    found = files(studio)
    labels = ["Marram - Ebb", "Nettle - Slack Water", "Marram - Track 3"]
    assert [(f.song.label, f.song.album, f.song.seconds) for f in found] == [
        (label, "Été", 2) for label in labels
    ]
    for file, own in zip(found, pitches, strict=True):
        heard = Sounds(studio.store.files).song(file).tape.read(9 * RATE)
        assert heard.shape[1] == 2 * RATE
        assert [each for each in pitches if level_of(heard, each) > 0.01] == [own]
    (music / "album (copy).cue").unlink()
    (music / "album.cue").write_text(SHEET.replace("Ebb", "Flood"))
    assert scan(studio, music / "album.cue").read == 1


@pytest.mark.parametrize(
    ("sheet", "reason"),
    [
        ("Hello.", "no tracks"),
        (SHEET.replace("01 00:04", "01 00:01"), "track 3 does not start after"),
        (SHEET.replace("INDEX 01 00:04:00", ""), "where track 3 starts"),
        (SHEET.replace("Quay", "Pier"), "there is no file"),
    ],
    ids=["empty", "backwards", "no start", "no file"],
)
def test_a_bad_cue_sheet_is_listed_and_its_recording_plays_whole(studio, music, sheet, reason):
    write_track(music / "Live at the Quay.wav")
    (music / "album.cue").write_text(sheet)
    (note,) = scan(studio, music).left_out.notes
    assert note.startswith("album.cue: ") and reason in note
    assert [file.song.title for file in files(studio)] == ["Live at the Quay"]


def test_a_gap_may_lie_in_the_file_before_its_track():
    lines = ["FILE a.wav WAVE", "TRACK 1 AUDIO", "INDEX 01 0:00:00", "TRACK 2 AUDIO"]
    lines += ["INDEX 00 3:00:00", "FILE b.wav WAVE", "INDEX 01 0:00:00"]
    found = cue_tracks("\n".join(lines))
    assert {name: [(t.number, t.start, t.end) for t in found[name]] for name in found} == {
        "a.wav": [(1, 0, None)],
        "b.wav": [(2, 0, None)],
    }


def titles(radio, count):
    radio.run_until(lambda: len(radio.heard) >= count)
    return "".join(heard.entry.song.title for heard in radio.heard[:count])


@pytest.fixture
def playlist(music):
    for name in "abcd":
        write_track(music / f"{name}.wav")
    (music / "x.wav").write_bytes(b"broken")
    (music / "list.m3u").write_text("c.wav\na.wav\nx.wav\nd.wav\na.wav\nb.wav")
    return music / "list.m3u"


def lengthen(workspace):
    with workspace.write() as write:
        write.transaction.execute(songs.update().values(seconds=1500))


def test_a_playlist_plays_in_order_round_and_round(workspace, playlist, tune_in):
    scan(workspace, playlist)
    lengthen(workspace)
    radio = tune_in([], workspace, shuffle=False, breaks=[])
    assert titles(radio, 3) == "cad"
    radio.director.stop()
    radio.start()
    radio.heard.clear()
    radio.run(3000, stride=1500)
    assert titles(radio, 5) == "dabca"
    with workspace.read() as view:
        assert [each.title for each in Catalog(view.transaction, NAME).search("", 9)] == [*"abcd"]


def test_turning_shuffle_off_plans_again_from_the_top(studio, playlist, tune_in):
    scan(studio, playlist)
    lengthen(studio)
    radio = tune_in([], breaks=[])
    radio.run(1)
    radio.set(shuffle=False)
    radio.step()
    assert [each["title"] for each in radio.upcoming()] == [*"cad"]


def test_a_folders_order_is_that_of_its_numbers(studio, music):
    for name in ("B/1.wav", "a/10.wav", "a/2.wav"):
        write_track(music / name)
    scan(studio, music)
    write_track(music / "a/3.wav")
    done = scan(studio, music)
    assert (done.read, done.added, done.removed) == (1, 1, 0)
    assert [file.song.title for file in files(studio)] == ["2", "3", "10", "1"]


def test_search_ignores_accents_and_goes_on_past_a_page(workspace, music):
    for number, title in enumerate(["Déjà Vu", "Deja Vu", "Smørrebrød"]):
        write_track(music / f"{number}.wav", title=title)
    scan(workspace, music)
    with workspace.read() as view:
        search = Catalog(view.transaction, NAME).search
        pages = [song.title for offset in range(3) for song in search("deja vu", 1, offset)]
        assert sorted(pages) == ["Deja Vu", "Déjà Vu"]
        assert len(search("DÉJÀ", 9)) == 2 and len(search("smorrebrod", 9)) == 1


def test_a_planned_track_takes_the_names_of_its_retagged_file(studio, music, tune_in):
    write_track(music / "a.wav", title="Before")
    scan(studio, music)
    radio = tune_in([], breaks=[])
    radio.lease.report.scanning = True
    radio.step()
    write_track(music / "a.wav", title="After")
    scan(studio, music)
    radio.step()
    assert {each["title"] for each in radio.upcoming()} == {"After"}
