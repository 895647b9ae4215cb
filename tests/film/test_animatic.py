import io
import random
import struct
from fractions import Fraction
from itertools import accumulate
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image
from pytest import approx
from support.films import (
    BLUE,
    GREEN,
    RATE,
    RED,
    chapters,
    clip,
    cuts,
    heard,
    level,
    looks,
    onsets,
    pictures,
    png,
    subtitles,
    tone,
    wav,
)

from cueline.errors import DiskFull, InvalidInput, RenderFailed, TooLarge
from cueline.media.footage import Still
from cueline.media.passages import Passage
from cueline.media.stretches import Stretch
from cueline.testing import Stepper


def three_scenes(studio):
    lines = []
    for number, colour in enumerate((RED, GREEN, BLUE), 1):
        shot = studio.shot(studio.scene(f"INT. ROOM {number}"), frame=png(colour))
        lines.append(studio.line(shot, f"Line {number}.", voice=tone(1, 400 * number)))
    return lines


@pytest.fixture
def encoded(monkeypatch):
    """The kind of each piece that is encoded."""
    kinds = []
    for piece in (Still, Stretch, Passage):

        def encode(self, real=piece.encode):
            kinds.append(type(self))
            return real(self)

        monkeypatch.setattr(piece, "encode", encode)
    return kinds


def test_a_film_has_pictures_sound_subtitles_and_chapters_in_step(studio):
    three_scenes(studio)
    film = studio.export()
    starts = [0, 34 / 24, 68 / 24]
    frames = pictures(film)
    assert (cuts(frames), len(frames)) == ([34, 68], 102)
    assert looks(frames[0], RED) and looks(frames[34], GREEN) and looks(frames[-1], BLUE)
    assert onsets(heard(film)) == approx(starts, abs=0.012)
    assert subtitles(film) == [
        (approx(t, abs=0.001), f"ADA: Line {n}.") for n, t in enumerate(starts, 1)
    ]
    assert chapters(film) == [
        (f"INT. ROOM {n}", approx(t, abs=0.001)) for n, t in enumerate(starts, 1)
    ]


def test_a_film_is_in_the_form_that_players_expect(studio):
    three_scenes(studio)
    film = studio.export()
    with av.open(film) as file:
        video, audio = file.streams.video[0], file.streams.audio[0]
        assert (video.name, video.pix_fmt, video.average_rate) == ("h264", "yuv420p", 24)
        assert (video.color_range, video.colorspace) == (1, 1)
        assert (audio.name, audio.profile, audio.rate) == ("aac", "LC", RATE)
        assert [n for n, each in enumerate(file.demux(video)) if each.is_keyframe] == [0, 34, 68]
    content = film.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")


@pytest.mark.parametrize(("fps", "exact"), [(24, 24), (29.97, Fraction(30000, 1001))])
def test_two_hundred_odd_shots_do_not_drift(studio, fps, exact):
    chance = random.Random(1)
    lengths = [round(chance.uniform(0.2, 0.6), 3) for _ in range(200)]
    scene, beep = studio.scene(), tone(0.08)
    studio.set(fps=fps)
    for number, seconds in enumerate(lengths):
        studio.shot(scene, seconds=seconds, sound=beep, frame=png((RED, BLUE)[number % 2]))
    film = studio.export()
    *starts, end = [0, *accumulate(lengths)]
    frames, sound, frame = pictures(film), heard(film), 1 / float(exact)
    assert [0, *(cut * frame for cut in cuts(frames))] == approx(starts, abs=frame / 2 + 1e-6)
    assert onsets(sound) == approx(starts, abs=frame)
    assert [len(frames) * frame, len(sound) / RATE] == approx([end, end], abs=frame)


@pytest.mark.parametrize("text", ["", "...", "🎉🎉"])
def test_a_line_with_nothing_to_say_is_a_pause(studio, text):
    shot = studio.shot(studio.scene())
    studio.line(shot, voice=tone(1))
    studio.line(shot, text)
    studio.line(shot, voice=tone(1))
    studio.workspace.render("film")
    assert Stepper(studio.workspace).drain() == 0
    assert onsets(heard(studio.export())) == approx([0, 1 + 0.25 + 20 / 24 + 0.25], abs=0.012)


def test_a_wav_header_that_claims_a_day_does_not_set_the_length(studio):
    sound = bytearray(tone(1, rate=16_000))
    day = 24 * 3600 * 16_000 * 2
    sound[4:8], sound[40:44] = struct.pack("<I", day + 36), struct.pack("<I", day)
    studio.line(studio.shot(studio.scene()), voice=bytes(sound))
    assert len(pictures(studio.export())) == 34


def test_a_long_still_never_changes_and_can_be_sought(studio):
    noise = np.random.default_rng(0).integers(0, 255, (72, 128, 3), np.uint8)
    content = io.BytesIO()
    Image.fromarray(noise).save(content, "PNG")
    studio.shot(studio.scene(), seconds=25, frame=content.getvalue())
    film = studio.export()
    frames = pictures(film)
    assert len(frames) == 600
    assert all(np.array_equal(frame, frames[0]) for frame in frames)
    with av.open(film) as file:
        file.seek(22 * av.time_base)
        assert next(file.decode(video=0)).time == 20


def test_the_shape_and_rate_are_the_documents(studio):
    studio.set(aspect="9:16", fps=12)
    studio.shot(studio.scene(), seconds=1)
    frames = pictures(studio.export())
    assert (len(frames), frames[0].shape) == (12, (128, 72, 3))
    assert looks(frames[0], RED) and frames[0][:30].max() < 8


def test_quiet_and_loud_voices_come_out_alike(studio):
    shot = studio.shot(studio.scene())
    studio.line(shot, voice=tone(1, level=0.02))
    studio.line(shot, voice=tone(1, level=0.95))
    sound = heard(studio.export())
    # The same 1 kHz tone on two speakers is as many LUFS as its peak is dB.
    assert [level(sound, 1000, 0.4), level(sound, 1000, 1.6)] == approx([-16, -16], abs=0.3)


def test_music_loops_ducks_under_speech_and_ends_with_its_scene(studio):
    scene = studio.scene(music=tone(1, 300))
    studio.shot(scene, seconds=2)
    studio.line(studio.shot(scene, seconds=5), voice=tone(1))
    studio.shot(studio.scene(), seconds=1)
    sound = heard(studio.export())
    alone = level(sound, 300, 1.2)
    assert level(sound, 300, 2.4) == approx(alone - 12, abs=0.5)
    assert level(sound, 1000, 2.4) == approx(-16, abs=0.3)
    assert level(sound, 300, 4.4) == approx(alone, abs=0.5)
    assert level(sound, 300, 7) < -80


def test_the_same_music_plays_on_through_the_next_scene(studio):
    for _ in range(2):
        studio.shot(studio.scene(music=tone(9, 300)), seconds=3)
    sound = heard(studio.export())
    assert level(sound, 300, 2.9) == approx(level(sound, 300, 1), abs=0.3)


def test_an_effect_rings_over_a_cut_but_not_into_the_next_scene(studio):
    scene = studio.scene()
    studio.shot(scene, seconds=1, sound=tone(5, 500))
    studio.shot(scene, seconds=1)
    studio.shot(studio.scene(), seconds=1)
    sound = heard(studio.export())
    assert level(sound, 500, 1.4) > -20 and level(sound, 500, 2.1) < -80


def test_a_clip_is_conformed_to_the_film_and_its_last_picture_holds(studio):
    scene = studio.scene()
    studio.shot(scene, seconds=3, clip=clip([GREEN] * 10 + [BLUE] * 5, fps=10))
    studio.shot(scene, seconds=1, clip=clip([RED] * 30 + [GREEN] * 30 + [BLUE] * 60, fps=60))
    studio.shot(scene, seconds=1)
    frames = pictures(studio.export())
    assert (cuts(frames), len(frames)) == ([24, 72, 84, 96], 120)
    assert looks(frames[0], GREEN) and looks(frames[71], BLUE)


def test_a_scenes_clip_runs_across_its_shots_until_it_ends(studio):
    scene = studio.scene(clip=clip([GREEN] * 40 + [BLUE] * 20, fps=24))
    for _ in range(4):
        studio.shot(scene, seconds=1)
    frames = pictures(studio.export())
    assert (cuts(frames), len(frames)) == ([40, 72], 96)


def test_a_phones_clip_stands_upright(studio):
    studio.shot(studio.scene(), clip=clip([GREEN] * 3, fps=24, rotation=90))
    frames = pictures(studio.export())
    assert len(frames) == 3 and looks(frames[0], GREEN) and frames[0][:, :35].max() < 8


def test_a_range_of_scenes_starts_at_zero_and_needs_no_other_takes(studio):
    three_scenes(studio)
    studio.line(studio.shot(studio.scene()), "Not rendered.")
    film = studio.export(only="2-3")
    assert [title for title, _ in chapters(film)] == ["INT. ROOM 2", "INT. ROOM 3"]
    assert looks(pictures(film)[0], GREEN) and level(heard(film), 800, 0.3) > -20


def test_a_missing_take_stops_the_film_and_a_draft_marks_it(studio):
    scene = studio.scene()
    studio.shot(scene, seconds=1, frame=png(BLUE))
    before = studio.export().read_bytes()
    line = studio.line(studio.shot(scene, frame=png(BLUE)), "Nobody has said this yet.")
    studio.shot(scene, seconds=1, frame=None)
    with pytest.raises(RenderFailed, match=f"{line}/voice"):
        studio.export()
    assert (studio.folder / "film.mp4").read_bytes() == before

    film = studio.export(draft=True)
    frames = pictures(film)
    bannered = [frames[n][4, 4, 0] > 150 for n in (0, 24, -1)]
    assert bannered == [False, True, True]
    assert f"{line}/voice" in studio.notes[-1]
    assert subtitles(film) == [(1, "ADA: Nobody has said this yet.")]


def test_an_edit_encodes_only_what_it_touched(studio, encoded):
    lines = three_scenes(studio)
    scene = studio.scene(music=tone(1, 300))
    moving = studio.shot(scene, seconds=1.01, clip=clip([GREEN] * 3, fps=24))
    studio.export()
    encoded.clear()
    studio.set(lines[0], voice=tone(1.7))
    edited = studio.export().read_bytes()
    assert encoded == [Passage]

    studio.set(moving, clip=clip([BLUE] * 3, fps=24))
    studio.export()
    assert encoded == [Passage, Stretch]

    studio.set(moving, clip=clip([GREEN] * 3, fps=24))
    studio.workspace.gc()
    assert studio.export("afresh.mp4").read_bytes() == edited


def test_an_edit_among_moves_and_dissolves_encodes_only_its_own(studio, encoded):
    scene = studio.scene()
    still = studio.shot(scene, seconds=1)
    studio.shot(scene, seconds=1, frame=png(BLUE), transition="dissolve")
    moving = studio.shot(scene, seconds=1, frame=png(GREEN), camera="pan left")
    studio.export()
    encoded.clear()
    studio.set(still, seconds=3)
    studio.export()
    assert encoded == []
    studio.set(moving, camera="tilt up")
    assert len(pictures(studio.export())) == 120
    assert encoded == [Stretch]


def test_a_long_film_can_be_sought_and_has_its_index_first(studio):
    studio.set(fps=29.97)
    scene = studio.scene()
    for colour in (RED, GREEN, BLUE):
        studio.line(studio.shot(scene, seconds=20, frame=png(colour)), voice=tone(1))
    film = studio.export()
    assert film.read_bytes().index(b"moov") < film.read_bytes().index(b"mdat")
    with av.open(film) as file:
        assert file.streams.video[0].frames == 1798
        for second, colour in [(55, BLUE), (21, GREEN), (19, RED)]:
            file.seek(second * av.time_base)
            frame = next(file.decode(video=0))
            assert second - 8.1 < frame.time <= second
            assert looks(frame.to_ndarray(format="rgb24"), colour)
    assert onsets(heard(film)) == approx([0, 20, 40], abs=0.03)


def test_an_output_that_was_changed_is_written_again(studio):
    three_scenes(studio)
    whole = studio.export().read_bytes()
    assert studio.export().read_bytes() == whole
    (studio.folder / "film.mp4").write_bytes(whole[:-9] + bytes(9))
    assert studio.export(force=True).read_bytes() == whole


@pytest.mark.parametrize("stop_after", [0, 0.85])
def test_a_stopped_export_leaves_the_old_film_and_no_litter(studio, stop_after):
    lines = three_scenes(studio)
    before = studio.export().read_bytes()
    studio.set(lines[0], voice=tone(2))

    def interrupt(done):
        if done >= stop_after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        studio.export(progress=interrupt)
    assert (studio.folder / "film.mp4").read_bytes() == before
    assert list(studio.folder.rglob(".partial-*")) == []


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("name", ["film.mp4", "film.wav", "film.mp3", "film.srt", "film.otio"])
def test_a_full_disk_is_named(studio, monkeypatch, name):
    three_scenes(studio)
    studio.export(name)
    (studio.folder / name).unlink()
    monkeypatch.setattr("secrets.token_hex", lambda _: "full")
    (studio.folder / f".partial-full{Path(name).suffix}").symlink_to("/dev/full")
    with pytest.raises(DiskFull):
        studio.export(name)
    assert not (studio.folder / name).exists()


def test_a_board_with_no_shots_or_too_many_hours_is_refused(studio):
    scene = studio.scene()
    with pytest.raises(InvalidInput, match="no shots"):
        studio.export()
    for _ in range(7):
        studio.shot(scene, seconds=3600)
    with pytest.raises(TooLarge, match="6 hours"):
        studio.export()


def test_music_of_one_sample_does_not_loop_without_end(studio):
    studio.shot(studio.scene(music=wav([0.5], 96_000)), seconds=30)
    assert len(heard(studio.export())) / RATE == approx(30, abs=0.03)


@pytest.mark.parametrize(("target", "slot"), [("shot 1", "frame"), ("shot 1 line 1", "voice")])
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("rot")])
def test_a_damaged_take_is_an_error_that_names_its_slot(studio, target, slot, damage):
    three_scenes(studio)
    take = studio.workspace.document("film").item(f"scene 1 {target}").take(slot)
    damage(studio.workspace.path(take))
    with pytest.raises(RenderFailed, match=f"/{slot}: .*missing or damaged"):
        studio.export()
