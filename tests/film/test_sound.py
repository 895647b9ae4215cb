import gc

import numpy as np
import pytest
from av.filter import Graph
from pytest import approx
from support.films import RATE, sine, tone

from cueline.errors import InvalidInput
from cueline.media.dynamics import CEILING, Limiter
from cueline.media.loudness import from_db, measure
from cueline.media.sound import decode_sound, silence, write_sound


def stereo(samples):
    return np.array([samples, samples], np.float32)


def decoded(path, **options):
    return np.concatenate(list(decode_sound(path, **options)), axis=1)


@pytest.mark.parametrize(
    ("parts", "lufs"),
    [
        ([(-23, 20)], -23),
        ([(-33, 20)], -33),
        ([(-72, 10), (-36, 10), (-23, 60), (-36, 10), (-72, 10)], -23),
        ([(-26, 20), (-20, 20.1), (-26, 20)], -23),
    ],
)
def test_loudness_of_tones_at_several_levels(parts, lufs):
    blocks = (stereo(sine(seconds, 1000, from_db(level))) for level, seconds in parts)
    assert measure(blocks).lufs == approx(lufs, abs=0.1)


def test_treble_counts_for_more_than_bass():
    bass, middle, treble = (measure([stereo(sine(1, pitch))]).lufs for pitch in (30, 1000, 8000))
    assert (bass - middle, treble - middle) == approx((-9, 3.3), abs=0.3)


def test_where_sound_starts_and_ends():
    found = measure([silence(RATE), stereo(sine(2)), silence(RATE // 2)])
    assert (found.audible_from, found.audible_until, found.seconds) == approx((1, 3, 3.5))


@pytest.mark.parametrize("blocks", [[], [silence(RATE)]])
def test_silence_is_not_raised(blocks):
    assert (measure(blocks).lufs, measure(blocks).gain()) == (None, 1)


def test_the_limiter_holds_a_peak_down_and_lets_go():
    limiter, quiet = Limiter(), stereo(sine(0.5))
    assert np.abs(limiter.limit(quiet * 8)).max() == approx(CEILING, abs=1e-4)
    after = limiter.limit(quiet)
    assert np.abs(after[:, :100]).max() < 0.15
    assert np.array_equal(after[:, -100:], quiet[:, -100:])


@pytest.mark.parametrize("suffix", ["wav", "mp3", "m4a"])
def test_decoding_can_start_midway(tmp_path, suffix):
    path = tmp_path / f"song.{suffix}"
    write_sound(path, [stereo(sine(3, 331))])
    whole, rest = decoded(path), decoded(path, start=1.7)
    assert rest[:, :RATE] == approx(whole[:, round(1.7 * RATE) :][:, :RATE], abs=0.005)


def test_damage_is_an_error_unless_it_is_to_be_skipped(tmp_path):
    path = tmp_path / "song.m4a"
    write_sound(path, [stereo(sine(4))])
    content = bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 2000] = b"\x21\xff" * 1000
    path.write_bytes(content)
    with pytest.raises(InvalidInput, match=r"song\.m4a"):
        decoded(path)
    assert decoded(path, lenient=True).shape[1] / RATE == approx(4, abs=0.3)


def test_a_playlist_that_is_named_as_sound_is_not_followed(tmp_path):
    (tmp_path / "real.wav").write_bytes(tone(1))
    (tmp_path / "list.mp3").write_text("ffconcat version 1.0\nfile real.wav\n")
    with pytest.raises(InvalidInput):
        decoded(tmp_path / "list.mp3")


def test_decoding_leaves_no_buffers_for_the_collector(tmp_path):
    write_sound(path := tmp_path / "quiet.wav", [silence(3 * RATE)])
    gc.collect()
    gc.disable()
    try:
        decoded(path)
        next(decode_sound(path))
        assert not [each for each in gc.get_objects() if isinstance(each, Graph)]
    finally:
        gc.enable()
