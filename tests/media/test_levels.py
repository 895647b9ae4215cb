"""What is read to level a recording."""

import numpy as np
from pytest import approx
from support.films import RATE, sine

from cueline.media import mixdown
from cueline.media.loudness import measure


def test_a_sound_shorter_than_the_standards_window_is_measured():
    click, long = (measure([np.float32([sine(seconds)])], 1) for seconds in (0.05, 2))
    assert (click.lufs, click.seconds) == approx((long.lufs, 0.05), abs=0.2)


def test_hours_of_music_that_never_play_are_not_read(monkeypatch, tmp_path):
    second, read = np.float32([sine(1)]), []

    def three_hours(path, channels):
        for number in range(3 * 3600):
            read.append(number)
            yield second

    monkeypatch.setattr(mixdown, "decode_sound", three_hours)
    layer = mixdown.Layer(tmp_path / "music", 0, 24 * RATE, decibels=-4, loop=3 * 3600 * RATE)
    assert measure(mixdown.mix([layer], layer.count, 1), 1).lufs == approx(-23, abs=0.1)
    assert max(read) < 300
