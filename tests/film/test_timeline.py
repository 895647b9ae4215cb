from fractions import Fraction

import pytest
from support.films import GREEN, clip, tone

from cueline.apps.storyboard.timeline import timeline_of
from cueline.media.screen import frame_rate


def laid_out(studio):
    """Each shot's length, and the start and length of its speeches."""
    return [
        (shot.frames, [(each.start - shot.start, each.frames) for each in shot.speeches])
        for shot in timeline_of(studio.workspace.document("film")).shots
    ]


@pytest.mark.parametrize(
    ("seconds", "expected", "note"),
    [
        (None, (112, [(0, 72), (78, 24)]), None),
        (10, (240, [(0, 72), (78, 24)]), None),
        (4.25, (102, [(0, 72), (78, 24)]), None),
        (3, (72, [(0, 42), (48, 24)]), "narration is cut short"),
        (1.5, (36, [(0, 24)]), "narration is cut short"),
        (0.5, (34, [(0, 24)]), "held for 1.4 s"),
    ],
)
def test_a_set_length_cuts_narration_and_never_dialogue(studio, seconds, expected, note):
    shot = studio.shot(studio.scene(), seconds=seconds, narration=tone(3))
    studio.line(shot, voice=tone(1))
    assert laid_out(studio) == [expected]
    studio.export("film.srt")
    assert [note in each and shot in each for each in studio.notes] == ([True] if note else [])


def test_dual_lines_start_together_and_the_next_waits_for_both(studio):
    shot = studio.shot(studio.scene())
    studio.line(shot, voice=tone(2), dual=True)
    studio.line(shot, voice=tone(1), dual=True)
    studio.line(shot, voice=tone(1))
    assert laid_out(studio) == [(88, [(0, 48), (0, 24), (54, 24)])]


@pytest.mark.parametrize(
    ("values", "frames"),
    [
        ({}, 48),
        ({"description": "x" * 85}, 120),
        ({"description": "x" * 9000}, 240),
        ({"sound": tone(3)}, 72),
        ({"clip": clip([GREEN] * 15, fps=10)}, 36),
        ({"seconds": 0.01}, 1),
    ],
    ids=["bare", "read", "endless", "sound", "clip", "a blink"],
)
def test_the_length_of_a_shot_with_no_speech(studio, values, frames):
    studio.shot(studio.scene(), **values)
    assert laid_out(studio) == [(frames, [])]


def test_a_scene_with_no_shots_takes_no_time_and_one_with_no_heading_is_numbered(studio):
    studio.scene()
    studio.shot(studio.scene(""))
    (scene,) = timeline_of(studio.workspace.document("film")).scenes
    assert (scene.title, scene.start) == ("Scene 2", 0)


@pytest.mark.parametrize(
    ("typed", "exact"),
    [(24, "24"), (1, "1"), (23.976, "24000/1001"), (23.98, "24000/1001"), (12.5, "25/2")],
)
def test_frame_rates_are_exact(typed, exact):
    assert frame_rate(typed) == Fraction(exact)
