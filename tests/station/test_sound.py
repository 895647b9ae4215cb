"""What comes out of the mixer, and out of the exporters."""

import csv

import av
import numpy as np
import pytest
from support.music import VOICE_HERTZ, humming, level_of, tone, write_track
from support.radio import NAME

from cueline.apps.station.air.mixer import Mixer
from cueline.apps.station.air.timeline import AirTimeline, Role
from cueline.apps.station.library.catalog import SongFile, signature_of
from cueline.apps.station.library.scanner import Scan
from cueline.apps.station.library.sounds import MUSIC_LUFS, DecodedSound, Sounds
from cueline.apps.station.order.lineup import LineupEntry
from cueline.apps.station.song import Song
from cueline.errors import InvalidInput
from cueline.media.dynamics import CEILING
from cueline.media.loudness import measure
from cueline.media.sound import RATE, Tape, decode_sound, silence

ENTRY = LineupEntry("item", "track", 0)
HERTZ = {"Low": 300, "=Middle": 700, "Высокий": 1500}


def held(hertz, seconds, level=0.2):
    return DecodedSound(Tape([tone(hertz, seconds, level)]), seconds)


def mixed(mixer, seconds):
    return np.concatenate([mixer.mix(RATE // 4) for _ in range(round(seconds * 4))], axis=1)


def opened(path, seconds=0, offset=0):
    file = SongFile(Song("", path.stem, seconds=seconds), path, signature_of(path.stat()))
    return Sounds(None).song(file, offset)


def test_tracks_are_levelled_trimmed_and_crossfaded(tmp_path):
    quiet = np.concatenate([silence(2 * RATE), tone(300, 8, 0.02), silence(3 * RATE)], axis=1)
    timeline = AirTimeline(crossfade=2)
    for name, samples in (("quiet", quiet), ("loud", tone(700, 8, 0.9))):
        timeline.add(ENTRY, Role.MUSIC, opened(write_track(tmp_path / f"{name}.flac", samples)))
    mix = mixed(Mixer(timeline), 14)
    for start in (0, 8):
        alone = mix[:, start * RATE : (start + 4) * RATE]
        assert measure([alone]).lufs == pytest.approx(MUSIC_LUFS, abs=0.5)
    assert min(level_of(mix, hertz, 6.9, 0.2) for hertz in (300, 700)) > 0.05
    assert min(measure([mix[:, n * RATE : (n + 1) * RATE]]).lufs for n in range(12)) > -19


def test_a_voice_ducks_the_music_and_it_comes_back():
    timeline = AirTimeline(crossfade=0)
    timeline.add(ENTRY, Role.MUSIC, held(300, 10))
    before = mixed(mixer := Mixer(timeline), 1)
    timeline.add(ENTRY, Role.OVER, held(VOICE_HERTZ, 2))
    under, after = mixed(mixer, 3.5), mixed(mixer, 1)
    assert level_of(under, VOICE_HERTZ, 0.5, 1) == pytest.approx(0.2, rel=0.02)
    assert level_of(under, 300, 0.5, 1) < level_of(before, 300) / 3
    assert level_of(after, 300) == pytest.approx(level_of(before, 300), rel=0.02)


def test_the_limiter_holds_a_loud_mix():
    timeline = AirTimeline(crossfade=0)
    timeline.add(ENTRY, Role.MUSIC, held(300, 3, 1))
    timeline.add(ENTRY, Role.OVER, held(700, 2, 1))
    assert np.abs(mixed(Mixer(timeline), 3)).max() <= CEILING + 1e-6


def test_a_skip_does_not_click():
    timeline = AirTimeline(crossfade=3)
    clip = timeline.add(ENTRY, Role.MUSIC, held(100, 20))
    before = mixed(mixer := Mixer(timeline), 1)
    timeline.cut(clip, "skipped")
    mix = np.concatenate([before, mixed(mixer, 1)], axis=1)
    assert np.abs(np.diff(mix)).max() < 0.005 and not mix[:, -RATE // 2 :].any()


def test_a_file_that_ends_early_lets_the_next_one_in():
    timeline = AirTimeline(crossfade=0)
    short = timeline.add(ENTRY, Role.MUSIC, DecodedSound(Tape([tone(300, 1)]), 100))
    timeline.add(ENTRY, Role.MUSIC, held(700, 5))
    assert level_of(mixed(Mixer(timeline), 3), 700, 1.5, 1) == pytest.approx(0.2, rel=0.02)
    assert short.cut == "its file ended early"


def test_a_track_resumes_at_its_offset_and_outlives_its_file(tmp_path):
    path = write_track(tmp_path / "a.mp3", np.concatenate([tone(300, 4), tone(700, 4)], axis=1))
    sound = opened(path, offset=4.2)
    path.unlink()
    rest = sound.tape.read(10 * RATE)
    assert sound.seconds == pytest.approx(3.8, abs=0.1) and level_of(rest, 700, 0, 3.5) > 0.18


def test_a_long_track_that_is_wanted_at_once_is_judged_by_its_opening(tmp_path):
    assert opened(write_track(tmp_path / "a.wav", tone(300, 2)), seconds=7200).seconds == 7200


@pytest.fixture
def radio(studio, tmp_path, tune_in, voice):
    voice.otherwise = humming
    for number, (title, hertz) in enumerate(HERTZ.items()):
        write_track(tmp_path / "music" / f"{number}.flac", tone(hertz, 30), title=title)
    list(Scan(studio.store, NAME, tmp_path / "music").steps())
    radio = tune_in([], templates={"link": ["That was {previous_title}."]})
    radio.step()
    return radio


def test_a_show_has_its_tracks_its_break_and_chapters(studio, radio, tmp_path):
    assert studio.export(NAME, tmp_path / "show.mp3", only="1-3") == []
    with av.open(str(tmp_path / "show.mp3")) as show:
        chapters = [(c["metadata"]["title"], c["start"] * c["time_base"]) for c in show.chapters()]
    tracks = [item["title"] for item in studio.document(NAME).children() if item.kind == "track"]
    assert [title for title, _ in chapters] == tracks[:3]
    mix = np.concatenate(list(decode_sound(tmp_path / "show.mp3")), axis=1)
    for title, start in chapters:
        assert level_of(mix, HERTZ[title], float(start) + 5, 1) > 0.1
    assert level_of(mix, VOICE_HERTZ, float(chapters[2][1]) - 1, 1) > 0.1
    assert mix.shape[1] / RATE == pytest.approx(float(chapters[2][1]) + 30, abs=0.1)


def test_a_show_leaves_out_a_link_to_a_track_that_is_not_in_it(studio, radio, tmp_path):
    (note,) = studio.export(NAME, tmp_path / "show.mp3", only="3")
    assert "no longer plays before it" in note


def test_a_show_says_how_to_get_a_break_that_has_no_audio(studio, radio, tmp_path):
    with radio.edit() as editor:
        editor.change(radio.upcoming("link")[0]["id"], {"text": "Good evening."})
    left_out, advice = studio.export(NAME, tmp_path / "show.mp3", only="3")
    assert "“Good evening.”" in left_out and f"`cueline render {NAME}`" in advice


def test_a_show_leaves_out_a_models_false_words(studio, radio, engine, tmp_path):
    engine.otherwise = "That was Purple Harbour."
    radio.set(mode="audience", linger_seconds=0, persona="Be warm.")
    radio.step()
    studio.render(NAME)
    radio.stepper.drain()
    (note,) = studio.export(NAME, tmp_path / "show.mp3", only="3-4")
    assert "Purple Harbour" in note and "the model left out" in note


def test_a_show_of_nothing_is_an_error(studio, tune_in, tmp_path):
    tune_in([])
    with pytest.raises(InvalidInput, match="no track"):
        studio.export(NAME, tmp_path / "show.mp3")
    assert not (tmp_path / "show.mp3").exists()


def test_the_log_as_csv(studio, radio, tmp_path):
    radio.run(95)
    radio.set(timezone="Asia/Kathmandu")
    studio.export(NAME, tmp_path / "aired.csv")
    with (tmp_path / "aired.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["type"] for row in rows] == ["track", "track", "link", "track"]
    assert {row["title"] for row in rows} == {"Low", "'=Middle", "Высокий", ""}
    assert (rows[0]["time"], rows[0]["seconds"]) == ("2027-01-15T13:45:00+05:45", "30.0")
