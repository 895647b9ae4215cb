import pytest
from pytest import approx
from support.films import RATE, chapters, heard, level, onsets, tone

from cueline.errors import RenderFailed


@pytest.mark.parametrize("suffix", ["wav", "mp3", "m4a"])
def test_a_table_read_has_the_films_timing_and_needs_no_pictures(studio, suffix):
    for heading in ("INT. HALL", "EXT. YARD"):
        studio.line(studio.shot(studio.scene(heading), frame=None), voice=tone(1, level=0.05))
    read = studio.export(f"read.{suffix}")
    sound = heard(read)
    assert onsets(sound) == approx([0, 34 / 24], abs=0.005)
    assert len(sound) / RATE == approx(68 / 24, abs=0.03)
    assert level(sound, 1000, 0.4) == approx(-16, abs=0.6)
    if suffix != "wav":
        assert [title for title, _ in chapters(read)] == ["INT. HALL", "EXT. YARD"]


def test_a_table_read_needs_its_voices(studio):
    studio.line(studio.shot(studio.scene()))
    with pytest.raises(RenderFailed, match="voice"):
        studio.export("read.wav")
