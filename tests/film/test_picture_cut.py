"""Transitions, moves, titles and burnt-in words, read back from the film's frames."""

import numpy as np
import pypdfium2
import pytest
from pytest import approx
from support.films import (
    BLUE,
    GREEN,
    RED,
    centre,
    clip,
    looks,
    pictures,
    png,
    spot,
    subtitles,
    tone,
)

from cueline.apps.storyboard.timeline import timeline_of
from cueline.apps.storyboard.transitions import shared
from cueline.errors import InvalidInput
from cueline.media.moves import AT_REST, move_for, move_named
from cueline.media.overlays import timecode
from cueline.media.screen import Screen, frame_rate

BLACK = (0, 0, 0)


def where(frame):
    light = frame[..., 1] * (frame[..., 1] > 40)
    return [
        np.average((np.arange(side) + 0.5) / side, weights=light.sum(axis=axis))
        for axis, side in enumerate(light.shape[::-1])
    ]


def between(first, second, share):
    return np.add(np.multiply(first, 1 - share), np.multiply(second, share))


def test_a_dissolve_lies_across_its_cut_and_changes_no_length(studio):
    scene = studio.scene()
    studio.shot(scene, seconds=1)
    studio.shot(scene, seconds=1, frame=png(BLUE), transition="dissolve", transition_seconds=0.5)
    shares = [0] * 18 + [(k + 0.5) / 12 for k in range(12)] + [1] * 18
    for frame, share in zip(pictures(studio.export()), shares, strict=True):
        assert looks(frame, between(RED, BLUE, share))
    assert studio.notes == []


def test_fades_go_through_black_and_open_and_close_the_film(studio):
    scene, half = studio.scene(), {"seconds": 1, "transition": "fade", "transition_seconds": 0.5}
    studio.shot(scene, **half)
    studio.shot(scene, frame=png(BLUE), fade_out=True, **half)
    red = [k / 12 for k in range(12)] + [1] * 6 + [1 - (k + 1) / 6 for k in range(6)]
    blue = [k / 6 for k in range(6)] + [1] * 6 + [1 - (k + 1) / 12 for k in range(12)]
    expected = [between(BLACK, RED, each) for each in red]
    expected += [between(BLACK, BLUE, each) for each in blue]
    frames = pictures(studio.export())
    assert all(looks(*pair) for pair in zip(frames, expected, strict=True))


def test_a_clip_plays_on_under_a_dissolve_and_its_trim_moves_its_picture(studio):
    scene, greys = studio.scene(), [(n * 5,) * 3 for n in range(48)]
    studio.shot(scene, seconds=1, clip=clip(greys, 24), clip_mix={"trim_start": 0.5})
    studio.shot(scene, seconds=1, frame=png(BLACK), transition="dissolve", transition_seconds=0.5)
    frames = pictures(studio.export())
    assert looks(frames[0], greys[12])
    assert looks(frames[25], between(greys[37], BLACK, 7.5 / 12))


def test_a_clip_holds_its_first_picture_until_its_shot_starts(studio):
    scene = studio.scene()
    studio.shot(scene, seconds=1)
    studio.shot(scene, seconds=1, clip=clip([GREEN] * 2 + [BLUE] * 22, 24), transition="dissolve")
    frames = pictures(studio.export())
    assert looks(frames[22], between(RED, GREEN, 10.5 / 24))
    assert looks(frames[27], between(RED, BLUE, 15.5 / 24))


def test_a_transition_that_cannot_fit_is_shortened_and_says_so(studio):
    scene = studio.scene()
    studio.shot(scene, seconds=0.25)
    short = studio.shot(scene, seconds=0.5, frame=png(BLUE), transition="dissolve")
    last = studio.shot(scene, seconds=2, frame=png(GREEN), transition="dissolve")
    assert len(pictures(studio.export())) == 66
    assert studio.notes == [
        f"{short}: Its dissolve is shortened from 1 s to 0.5 s, to fit.",
        f"{last}: Its dissolve is shortened from 1 s to 0.75 s, to fit.",
    ]


@pytest.mark.parametrize(
    ("frames", "wanted", "given"),
    [(48, (12, 12), (12, 12)), (10, (12, 0), (10, 0)), (10, (12, 12), (5, 5)),
     (10, (2, 12), (2, 8)), (10, (12, 2), (8, 2)), (1, (6, 6), (0, 1))],
)  # fmt: skip
def test_two_transitions_share_a_shot(frames, wanted, given):
    assert shared(frames, *wanted) == given


def test_a_camera_note_moves_for_the_whole_shot_with_no_further_step(studio):
    shot = studio.shot(studio.scene(), frame=spot(), camera="Slow pan left")
    studio.line(shot, voice=tone(5))
    across = np.array([where(frame)[0] for frame in pictures(studio.export())])
    assert len(across) == 130
    assert (np.diff(across[::16]) > 0.002).all()
    assert across[-1] - across[0] == approx(0.13 / 0.87, abs=0.01)


def test_each_frame_of_a_move_is_where_the_timeline_says(studio):
    studio.set(resolution=180)
    end = {"x": 0.4, "y": 0.1, "size": 0.5}
    studio.shot(studio.scene(), frame=spot(), seconds=1, move_end=end)
    for k, frame in enumerate(pictures(studio.export())):
        eased = (k / 23) ** 2 * (3 - 2 * k / 23)
        size = 1 - 0.5 * eased
        seen = [(0.6 - 0.4 * eased) / size, (0.4 - 0.1 * eased) / size]
        assert where(frame) == approx(seen, abs=0.003)


@pytest.mark.parametrize(
    ("note", "same_as"),
    [("Left", "left"), ("slowly in", "in"), ("Zoom", "in"), ("whip pan", "right"),
     ("handheld", None), ("looking down", None), ("Ada on the left", None), ("35mm, in car", None),
     ("pull focus to Ben", None), ("dutch tilt", None), ("panic", None), ("", None)],
)  # fmt: skip
def test_only_a_note_that_names_a_move_makes_one(note, same_as):
    assert move_named(note) == (move_for(same_as) if same_as else AT_REST)


@pytest.mark.parametrize(
    ("field", "value", "fault"),
    [
        ("move_end", {"x": 0.6, "y": 0, "size": 0.5}, "within the picture"),
        ("move_end", {"x": 0, "y": 0}, "needs x, y and size"),
        ("move_end", {"x": 0, "y": 0, "size": 0}, "size must be"),
        ("sound_mix", {"gian": 3}, "gain"),
        ("sound_mix", {"trim_start": -1}, "trim_start must be"),
        ("sound_mix", {"offset": "soon"}, "offset must be"),
        ("transition", "wipe", "dissolve"),
    ],
)
def test_a_value_that_can_never_fit_is_refused(studio, field, value, fault):
    with pytest.raises(InvalidInput, match=fault):
        studio.shot(studio.scene(), **{field: value})


def test_titles_stay_put_over_a_move_and_are_only_text(studio):
    studio.set(resolution=180)
    scene, titles = studio.scene(), ["#panic() $x$", "Три года спустя"]
    studio.shot(scene, seconds=0.5, titles=titles)
    studio.shot(scene, seconds=0.5, titles=titles, camera="pan left")
    studio.shot(scene, seconds=0.5)
    frames = [frame[..., 1].astype(int) for frame in pictures(studio.export())]
    assert frames[0].max() > 200 > 40 > frames[-1].max()
    assert max(np.abs(frames[0] - frame).mean() for frame in frames[12:24]) < 1


def test_shots_timecode_and_subtitles_are_burnt_in_when_asked(studio):
    studio.set(resolution=180)
    scene = studio.scene()
    studio.line(studio.shot(scene, seconds=2), voice=tone(1))
    studio.shot(scene, seconds=1, transition="dissolve", transition_seconds=0.25)
    film = studio.export(options={"burn": "shot, timecode,Subtitles"})
    frames = np.array(pictures(film), int)[..., 1]
    label, clock, words = frames[:, :30, :60], frames[:, :30, 200:], frames[:, 140:]

    def changes(part):
        return list(np.flatnonzero(np.abs(np.diff(part, axis=0)).max(axis=(1, 2)) > 45) + 1)

    assert (changes(label), changes(words)) == ([48], [34])
    assert changes(clock) == list(range(1, 72))
    with pytest.raises(IndexError):
        subtitles(film)
    assert np.ptp(np.array(pictures(studio.export()))[..., 1]) < 8
    with pytest.raises(InvalidInput, match="shot, timecode, subtitles"):
        studio.export(options={"burn": "shots"})


@pytest.mark.parametrize(
    ("frame", "fps", "text"),
    [(0, 24, "00:00:00:00"), (24 * 3661 + 5, 24, "01:01:01:05"), (30, 29.97, "00:00:01:00")],
)
def test_timecode(frame, fps, text):
    assert timecode(frame, Screen(2, 2, frame_rate(fps))) == text


def test_a_scenes_clip_replaces_a_move(studio):
    studio.shot(studio.scene(clip=clip([GREEN] * 24, 24)), seconds=1, camera="pan left")
    (shot,) = timeline_of(studio.workspace.document("film")).shots
    assert shot.move is None
    assert list(centre(pictures(studio.export())[5])) == approx(GREEN, abs=6)


def test_the_pdf_draws_a_moves_last_frame_where_it_is(studio):
    end = {"x": 0.5, "y": 0.25, "size": 0.5}
    studio.shot(studio.scene(), frame=png(GREEN), move_end=end, titles=["Later"])
    page = pypdfium2.PdfDocument(studio.export("film.pdf", options={"panels": "1"}))[0]
    assert {"START", "END", "“Later”"} <= set(page.get_textpage().get_text_range().split())
    seen = np.asarray(page.render().to_pil().convert("RGB"), int)
    across = np.flatnonzero((np.abs(seen - GREEN).max(axis=2) < 9).any(axis=0))
    (upright, *_) = np.flatnonzero((seen[..., 0] > seen[..., 1]).sum(axis=0) > 100)
    assert (upright - across[0]) / len(across) == approx(0.5, abs=0.01)
