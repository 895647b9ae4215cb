"""Real files: finding them, reading their tags, and getting past those that will not play."""

import os
import threading
import unicodedata
from pathlib import Path
from urllib.parse import quote

import pytest
from support.music import CODECS, tone, write_track
from support.radio import NAME

from cueline.apps.station.library.catalog import Catalog
from cueline.apps.station.library.librarian import Librarian
from cueline.apps.station.library.scanner import Scan
from cueline.apps.station.library.sounds import Sounds
from cueline.apps.station.library.tags import song_from_name
from cueline.errors import InvalidInput, NotFound
from cueline.media.sound import silence

NFC, NFD = (unicodedata.normalize(form, "Génève.wav") for form in ("NFC", "NFD"))


@pytest.fixture
def music(tmp_path):
    return tmp_path / "music"


def scan(workspace, source):
    done = Scan(workspace.store, NAME, source)
    list(done.steps())
    return done


def labels(workspace, search=""):
    with workspace.read() as view:
        return sorted(song.label for song in Catalog(view.transaction, NAME).search(search, 99))


def test_every_format_gives_its_tags_and_is_left_untouched(workspace, music):
    for suffix in CODECS:
        write_track(music / "deep" / f"a{suffix.upper()}", title=f"Зима{suffix}", artist="Кино")
    (music / "cover.jpg").write_bytes(b"picture")
    (music / "._a.mp3").write_bytes(b"a resource fork")
    (music / "loop").symlink_to(music)
    os.mkfifo(music / "pipe.mp3")
    before = {path: path.read_bytes() for path in (music / "deep").iterdir()}
    assert scan(workspace, music).found == len(CODECS)
    assert labels(workspace) == sorted(f"Кино - Зима{suffix}" for suffix in CODECS)
    assert labels(workspace, "FLAC зима") == ["Кино - Зима.flac"]
    assert labels(workspace, "%") == []
    assert before == {path: path.read_bytes() for path in before}
    assert list(workspace.store.files.listing()) == []


def test_a_rescan_reads_only_what_changed(studio, music):
    for name in "abc":
        write_track(music / f"{name}.wav")
    scan(studio, music)
    assert scan(studio, music).read == 0
    write_track(music / "a.wav", title="Retagged")
    write_track(music / "d.wav")
    (music / "b.wav").unlink()
    assert scan(studio, music).read == 2
    assert labels(studio) == ["Retagged", "c", "d"]


def test_a_folder_that_is_empty_or_gone_is_an_error_and_forgets_nothing(studio, music):
    write_track(music / "a.wav")
    scan(studio, music)
    (music / "a.wav").unlink()
    with pytest.raises(InvalidInput, match="no music to play"):
        scan(studio, music)
    music.rmdir()
    with pytest.raises(NotFound):
        scan(studio, music)
    assert labels(studio) == ["a"]


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("03 - Marram - Blue Dusk", "Marram - Blue Dusk"),
        ("07_blue_dusk", "blue dusk"),
        ("99 Luftballons", "99 Luftballons"),
        ("01", "01"),
        (os.fsdecode(b"G\xe9n\xe8ve"), "Génève"),
    ],
    ids=ascii,
)
def test_an_untagged_file_is_known_by_its_name(name, label):
    assert song_from_name("", Path(f"{name}.mp3")).label == label


@pytest.mark.parametrize("on_disk", [NFC, NFD, os.fsdecode(NFC.encode("cp1252"))], ids=ascii)
def test_a_playlist_matches_however_it_spells_a_name(studio, music, on_disk):
    (write_track(music / "a.wav")).rename(write_track(music / "Été" / "b.wav").with_name(on_disk))
    lines = [
        f"Été/{NFC}".encode("cp1252"),
        unicodedata.normalize("NFD", f"Été/{NFC}").encode(),
        f"\ufeffÉté\\{NFC.upper()}".encode("utf-16-le"),
        quote(f"./Été/{NFC}").encode(),
        quote(f"Été/{NFC}".encode("cp1252")).encode(),
        (music / "Été" / NFD).as_uri().encode(),
        f"D:\\My Music\\Été\\{NFC}".encode(),
    ]
    for line in lines:
        (music / "list.m3u").write_bytes(line)
        assert scan(studio, music / "list.m3u").left_out.notes == []
        assert labels(studio) == ["Génève"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "list.m3u8",
            "#EXTM3U\r\n#EXTINF:1,A\r\n50%.wav\r\n\r\ngone.mp3\r\nhttp://127.0.0.1/live\r\n",
        ),
        (
            "list.PLS",
            "[playlist]\nFile1=50%.wav\nTitle1=A\nfile2=gone.mp3\nFile3=http://127.0.0.1/live",
        ),
    ],
    ids=["m3u8", "pls"],
)
def test_unmatched_lines_are_listed(studio, music, name, text):
    write_track(music / "50%.wav")
    (music / name).write_text(text)
    done = scan(studio, music / name)
    assert labels(studio) == ["50%"]
    assert [note.rpartition(": ")[0] for note in done.left_out.notes] == [
        "gone.mp3",
        "http://127.0.0.1/live",
    ]


def test_a_playlist_line_that_no_file_could_have_is_only_unmatched(studio, music):
    write_track(music / "a.wav")
    (music / "list.m3u").write_text("\n".join(["a.wav", "a%00b", "x" * 5000, "a.wav/b", "/", ".."]))
    assert len(scan(studio, music / "list.m3u").left_out.notes) == 5


SPOILERS = {
    "No such file": Path.unlink,
    "silent": lambda path: write_track(path, silence(48000 * 8)),
    "cannot be read": lambda path: path.write_bytes(b"not sound" * 999),
    "replaced": lambda path: write_track(path, title="Another song"),
}


@pytest.fixture
def playing(studio, music, tune_in):
    for name in "abcde":
        write_track(music / f"{name}.wav", tone(440, 8))
    scan(studio, music)
    radio = tune_in([], sounds=Sounds(studio.store.files), breaks=[])
    # As during a first scan, which keeps the order short.
    radio.lease.report.scanning = True
    radio.run(1)
    return radio


@pytest.mark.parametrize("reason", SPOILERS)
def test_the_next_file_is_skipped_with_a_reason_and_sound_continues(playing, music, reason):
    spoilt = playing.upcoming()[0]
    SPOILERS[reason](music / f"{spoilt['title']}.wav")
    playing.run(20)
    line = playing.fate(spoilt["id"])
    assert line.outcome == "skipped" and reason in line.reason
    first, second, *_ = (heard.clip for heard in playing.heard)
    assert second.start < first.end
    assert spoilt["title"] not in [heard.entry.song.title for heard in playing.heard]


def test_the_librarian_finds_a_bad_file_before_its_turn(playing, music):
    spoilt = playing.upcoming()[1]
    write_track(music / f"{spoilt['title']}.wav", silence(48000))
    librarian = Librarian(playing.lease, music, threading.Event())
    while librarian.step():
        pass
    playing.lease.report.scanning = True
    playing.step()
    assert playing.fate(spoilt["id"]).reason == "it is silent"
    assert playing.status()["library"]["problems"] == [
        f"{music.name}/{spoilt['title']}.wav: it is silent"
    ]


def test_an_unplugged_disk_is_reported_and_plays_again_when_it_is_back(playing, music):
    librarian = Librarian(playing.lease, music, threading.Event())
    away = music.rename(music.with_name("away"))
    librarian.step()
    playing.run(30)
    assert "There is no folder" in playing.status()["quiet"]
    assert len(playing.log()) <= 4
    away.rename(music)
    while librarian.step():
        pass
    playing.lease.report.scanning = True
    playing.run(1)
    assert playing.status()["playing"]


def test_cyrillic_tracks_stay_distinct_in_titles_and_history(studio, music, tune_in):
    titles = ["Зима", "Весна", "Лето", "Осень", "Ночь"]
    for number, title in enumerate(titles):
        write_track(music / f"{number}.flac", title=title, artist="Кино")
    scan(studio, music)
    radio = tune_in([], breaks=[])
    radio.lease.report.scanning = True
    radio.run_until(lambda: len(radio.log()) >= 5)
    assert {line.title for line in radio.log()} == set(titles)
