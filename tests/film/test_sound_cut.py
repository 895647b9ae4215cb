"""Trims, offsets, gains, effects and narration, read back from the film's samples."""

import io

import av
import numpy as np
import pytest
from pytest import approx
from support.films import GREEN, RATE, clip, heard, level, onsets, pictures, sine, tone, wav

from cueline.media.measurements import silent_ends
from cueline.testing import Stepper


def padded(before, seconds, after, room=0.002):
    samples = np.concatenate([np.zeros(before * RATE), sine(seconds), np.zeros(after * RATE)])
    return wav(samples + np.random.default_rng(1).normal(0, room, len(samples)))


def notes(*pitches):
    return wav(np.concatenate([sine(1, pitch) for pitch in pitches]))


def talkie(pitch):
    content = io.BytesIO()
    with av.open(content, "w", "mp4") as file:
        video = file.add_stream("libx264", 24, width=128, height=72)
        audio = file.add_stream("aac", RATE, layout="mono")
        for _ in range(48):
            file.mux(video.encode(av.VideoFrame(128, 72, "yuv420p")))
        frame = av.AudioFrame.from_ndarray(sine(2, pitch)[None].astype("f4"), "fltp", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        file.mux([*audio.encode(frame), *audio.encode(None), *video.encode(None)])
    return content.getvalue()


def sound_of(studio):
    return heard(studio.export("film.wav"))


def test_silence_at_a_recordings_ends_is_trimmed_unless_asked(studio):
    line = studio.line(studio.shot(studio.scene()), voice=padded(2, 1, 3))
    sound = sound_of(studio)
    assert onsets(sound) == approx([0.1], abs=0.01)
    assert len(sound) / RATE == approx(1.7, abs=0.05)
    studio.set(line, voice_mix={"trim_start": 0, "trim_end": 0})
    sound = sound_of(studio)
    assert onsets(sound) == approx([2], abs=0.01)
    assert len(sound) / RATE == approx(6.4, abs=0.05)


@pytest.mark.parametrize(
    ("levels", "ends"),
    [
        ([-90] * 50 + [-20] * 50 + [-90] * 100, (0.9, 1.84)),
        ([-48] * 50 + [-20] * 50 + [-48] * 100, (0.9, 1.84)),
        ([-90] * 50 + [-50] * 10 + [-15] * 50, (0.9, 0)),
        ([-30] * 50 + [-20] * 50, (0, 0)),
        ([-120] * 50, (0, 0)),
    ],
    ids=["studio", "a noisy room", "a soft start", "a loud street", "nothing"],
)
def test_what_counts_as_silence(levels, ends):
    assert silent_ends(levels) == approx(ends)


def test_a_trim_and_a_gain(studio):
    shot = studio.shot(studio.scene())
    mix = {"trim_start": 1, "trim_end": 1, "gain": -6}
    studio.line(shot, voice=notes(900, 1000, 1100), voice_mix=mix)
    studio.line(shot, voice=tone(1))
    sound = sound_of(studio)
    assert onsets(sound) == approx([0, 1.25], abs=0.01)
    for moment in (0.05, 0.75):
        assert level(sound, 1000, moment) == approx(level(sound, 1000, 1.5) - 6, abs=0.5)


@pytest.mark.parametrize(
    ("mix", "fault"),
    [
        ({"trim_start": 0.6, "trim_end": 0.6}, "leaves nothing"),
        ({"trim_end": 0.5, "take": "0" * 64}, "another take"),
    ],
)
def test_a_trim_that_does_not_fit_is_not_used(studio, mix, fault):
    line = studio.line(studio.shot(studio.scene()), voice=tone(1), voice_mix=mix)
    assert level(sound_of(studio), 1000, 0.75) > -30
    assert [line in note and fault in note for note in studio.notes] == [True]


def test_an_offset_moves_one_line_and_nothing_else(studio):
    scene = studio.scene()
    first = studio.shot(scene)
    studio.line(first, voice=tone(1, 600), voice_mix={"offset": -3})
    studio.line(first, voice=tone(1, 900), voice_mix={"offset": -0.75})
    studio.line(first, voice=tone(1, 1200), voice_mix={"offset": 1})
    studio.shot(scene, seconds=2)
    film = studio.export()
    sound = heard(film)
    assert len(pictures(film)) == 94 + 48
    assert min(level(sound, 600, 0.6), level(sound, 900, 0.6), level(sound, 1200, 4.2)) > -25
    assert onsets(sound) == approx([0, 3.5], abs=0.02)
    assert "would start before the film" in studio.notes[-1]
    assert "00:00:03,500 --> 00:00:04,917" in studio.export("film.srt").read_text()


def test_speech_runs_over_a_cut_and_the_next_waits(studio):
    scene = studio.scene()
    studio.line(studio.shot(scene, seconds=1, runs_over=True), voice=tone(2))
    studio.shot(scene, seconds=0.5)
    last = studio.shot(scene, seconds=1, runs_over=True)
    studio.line(last, voice=tone(1))
    sound = sound_of(studio)
    assert onsets(sound) == approx([0, 2.25], abs=0.01)
    assert len(sound) / RATE == approx(3.25)
    assert studio.notes == [f"{last}: It is held for 1.8 s, until the last word."]


def test_pauses(studio):
    scene = studio.scene()
    shot = studio.shot(scene, pause=1)
    studio.line(shot, voice=tone(0.5), pause=1)
    studio.line(shot, text="", pause=2)
    studio.line(shot, voice=tone(0.5))
    sound = sound_of(studio)
    assert onsets(sound) == approx([1, 4], abs=0.01)
    assert len(sound) / RATE == approx(5.9, abs=0.03)


def test_a_shot_has_several_effects_and_undo_takes_one_back(studio):
    shot = studio.shot(studio.scene(), seconds=3, sound=tone(0.3, 500))
    studio.effect(shot, sound=padded(1, 0.3, 1), sound_mix={"offset": 1})
    lost = studio.effect(shot, sound=tone(0.3), sound_mix={"offset": 3})
    studio.effect(shot, sound=tone(0.3, 1500), sound_mix={"offset": 2})
    assert onsets(sound_of(studio)) == approx([0, 1.1, 2], abs=0.01)
    assert [lost in note and "not heard" in note for note in studio.notes] == [True]
    studio.workspace.history("film").undo()
    assert onsets(sound_of(studio)) == approx([0, 1.1], abs=0.01)


def test_music_loops_its_trimmed_part_from_its_offset(studio):
    mix = {"trim_start": 1, "trim_end": 1, "offset": 1}
    studio.shot(studio.scene(music=notes(200, 300, 400, 500), music_mix=mix), seconds=6)
    sound = sound_of(studio)
    loudest = [
        max((200, 300, 400, 500), key=lambda p: level(sound, p, at + 0.4)) for at in range(1, 5)
    ]
    assert loudest == [300, 400, 300, 400]
    assert not sound[:RATE].any()


def test_a_clip_keeps_its_own_sound_when_asked_and_while_it_is_shown(studio):
    scene = studio.scene()
    shot = studio.shot(scene, seconds=1, clip=talkie(700))
    mute = studio.shot(scene, seconds=1, clip=clip([GREEN] * 3, 24), clip_sound=True)
    assert not sound_of(studio).any()
    assert studio.notes == [f"{mute}: Its clip has no sound of its own."]
    studio.set(shot, clip_sound=True)
    sound = sound_of(studio)
    assert level(sound, 700, 0.5) > -25 and not sound[RATE:].any()


def test_narration_is_on_or_off_for_a_scene_and_for_a_shot(studio):
    on, off = studio.scene(narrated=True), studio.scene(narrated=False)
    told = [
        studio.shot(on, description="A door."),
        studio.shot(off, description="A key.", narrated=True),
    ]
    studio.shot(on, description="A bell.", narrated=False)
    studio.shot(off, description="A cat.", narration=tone(1))
    studio.shot(studio.scene(), description="A dog.")
    assert [address.item for address in studio.workspace.render("film")] == told
    Stepper(studio.workspace).drain()
    text = studio.export("film.srt").read_text()
    assert [word for word in ("door", "key", "bell", "cat", "dog") if word in text] == [
        "door",
        "key",
    ]
