"""A player written from docs/cut.md, which has only the routes, against the export."""

import base64
import io
import wave

import numpy as np
import pytest
from PIL import Image
from pytest import approx
from support.films import BLUE, RATE, Studio, heard, pictures, png, sine, tone, wav

from cueline.testing import ScriptedEngine, Stepper
from cueline.web.server import serving

FILM = "/documents/film"


@pytest.fixture
def voice():
    return ScriptedEngine("speech")


@pytest.fixture
def studio(open_workspace, voice):
    return Studio(open_workspace(engines={"voice": voice}))


@pytest.fixture
def url(studio):
    with serving(studio.workspace) as listening:
        yield listening.url


def gradient():
    content = io.BytesIO()
    turns = (Image.linear_gradient("L").rotate(turn) for turn in (0, 90, 180))
    Image.merge("RGB", list(turns)).resize((128, 72)).save(content, "PNG")
    return content.getvalue()


def shown(api, timeline, shot, k):
    picture = Image.open(io.BytesIO(api.get(f"/media/{shot['media']}").content))
    if move := shot["move"]:
        t = min(max(k / (round(shot["seconds"] * timeline["fps"]) - 1), 0), 1)
        x, y, size = (
            move["start"][key] + (move["end"][key] - move["start"][key]) * t * t * (3 - 2 * t)
            for key in ("x", "y", "size")
        )
        picture = picture.transform(
            picture.size,
            Image.EXTENT,
            np.multiply([x, y, x + size, y + size], [128, 72] * 2).tolist(),
        )
    if shot["titles"]:
        titles = Image.open(io.BytesIO(api.get(f"{FILM}/items/{shot['item']}/titles").content))
        picture.paste(titles, mask=titles)
    return np.asarray(picture, float)


def test_a_player_shows_the_exports_frames(studio, api):
    scene = studio.scene()
    studio.shot(scene, seconds=1, frame=gradient(), camera="pan left", titles=["Later"])
    end = {"x": 0.5, "y": 0.5, "size": 0.5}
    studio.shot(scene, seconds=1, frame=gradient(), move_end=end, transition="dissolve")
    studio.shot(scene, seconds=1, frame=png(BLUE), fade_out=True)
    timeline, frames = api.get(f"{FILM}/timeline").json(), pictures(studio.export())
    first, second, third = timeline["shots"]
    assert second["transition"] == {"kind": "dissolve", "before": 0.5, "after": 0.5}
    assert timeline["ending"] == {"kind": "fade", "before": 1, "after": 0}
    for k in range(0, 48, 5):
        share = min(max((k - 12 + 0.5) / 24, 0), 1)
        expected = shown(api, timeline, first, k) * (1 - share)
        expected += shown(api, timeline, second, k - 24) * share
        assert np.abs(frames[k] - expected).mean() < 3
    assert np.abs(frames[53] - shown(api, timeline, third, 5) * (1 - 6 / 24)).mean() < 3
    assert api.get(f"{FILM}/items/{second['item']}/titles").status_code == 404


def played(api, timeline, cue):
    with wave.open(io.BytesIO(api.get(f"/media/{cue['media']}").content)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768
    samples = samples[round(cue["skip"] * RATE) :]
    if "loop" in cue:
        samples = np.tile(samples[: round(cue["loop"] * RATE)], 20)
    samples = samples[: round(cue["plays"] * RATE)] * cue["gain"] * cue["levelling"]
    into, mix = np.arange(len(samples)) / RATE, timeline["mix"]
    samples *= np.clip(into / cue["fade_in"], 0, 1) if cue["fade_in"] else 1
    samples *= np.clip((cue["plays"] - into) / cue["fade_out"], 0, 1) if cue["fade_out"] else 1
    gains = [
        np.interp(
            into + cue["start"],
            [start - mix["duck_attack"], start, end, end + mix["duck_release"]],
            [1, mix["duck_gain"], mix["duck_gain"], 1],
        )
        for start, end in cue.get("ducks", ())
    ]
    return samples * np.min(gains, axis=0) if gains else samples


@pytest.mark.parametrize("with_music", [False, True])
def test_a_player_sounds_the_exports_samples(studio, api, with_music):
    scene = studio.scene()
    shot = studio.shot(scene, seconds=6)
    quiet = wav(np.concatenate([np.zeros(RATE), sine(1, 700, 0.02)]))
    studio.line(shot, voice=quiet, voice_mix={"offset": 1.5})
    studio.line(shot, voice=tone(1, rate=RATE), voice_mix={"gain": -5, "trim_end": 0.3})
    if with_music:
        studio.set(scene, music=tone(2, 300, rate=RATE), music_mix={"trim_start": 0.51})
        studio.effect(shot, sound=tone(3, 500, rate=RATE), sound_mix={"offset": 4, "gain": -3})
    timeline, sound = api.get(f"{FILM}/timeline").json(), heard(studio.export("film.wav"))
    mixed = np.zeros(round(timeline["seconds"] * RATE))
    for cue in timeline["speeches"] + timeline["effects"] + timeline["music"]:
        samples = played(api, timeline, cue)
        mixed[round(cue["start"] * RATE) :][: len(samples)] += samples
    assert np.abs(sound).max() > 0.1
    assert np.abs(mixed - sound).max() < 0.002


def test_a_waveform_has_the_peaks_and_the_levelling_of_a_far_take(studio, api):
    scene = studio.scene()
    studio.shot(scene, seconds=100)
    frame = studio.workspace.document("film").item("scene 1 shot 1").take("frame")
    studio.shot(scene, sound=wav(np.concatenate([sine(1, level=0.5), np.zeros(RATE)])))
    (far,) = api.get(f"{FILM}/timeline").json()["effects"]
    assert far["levelling"] is None
    waveform = api.get(f"/media/{far['media']}/waveform").json()
    assert list(base64.b64decode(waveform["peaks"])) == approx([128] * 50 + [0] * 50, abs=1)
    assert api.get(f"{FILM}/timeline").json()["effects"][0]["levelling"] == waveform["levelling"]
    assert api.get(f"/media/{frame.sha256}/waveform").status_code == 404


def unrendered(studio, count):
    shots = [studio.shot(studio.scene(), seconds=5) for _ in range(count)]
    return shots, [studio.line(shot, f"Line {n}.") for n, shot in enumerate(shots)]


def test_a_board_plays_before_it_is_rendered_and_what_is_ahead_comes_first(studio, api):
    shots, lines = unrendered(studio, 6)
    studio.set(shots[0], seconds=0.1)
    timeline = api.get(f"{FILM}/timeline").json()
    assert {(each["media"], each["pending"]) for each in timeline["speeches"]} == {(None, True)}
    assert [(each["item"], each["code"]) for each in timeline["notices"]] == [
        (shots[0], "shot_held")
    ]
    ahead = {"shot": shots[2], "seconds": 12}
    asked = api.post(f"{FILM}/ahead", json=ahead).json()["asked"]
    assert asked == [f"film/{line}/voice" for line in lines[2:5]]
    urgency = {each.item: each.urgency.name for each in studio.workspace.renders()}
    assert [urgency[line] for line in lines[2:5]] == ["NOW", "NOW", "SOON"]
    Stepper(studio.workspace).drain()
    assert api.post(f"{FILM}/ahead", json=ahead).json()["asked"] == []
    assert api.post(f"{FILM}/ahead", json={"shot": lines[0]}).status_code == 422


def test_playing_cannot_spend_a_window_at_a_time(studio, api, voice, monkeypatch):
    monkeypatch.setenv("VOICE_KEY", "secret")
    voice.api_key_env = "VOICE_KEY"
    shots, _ = unrendered(studio, 21)
    ahead = {"shot": shots[0], "seconds": 5}
    assert api.post(f"{FILM}/ahead", json=ahead).json()["code"] == "needs_confirmation"
    assert studio.workspace.renders() == []
    assert len(api.post(f"{FILM}/ahead", json=ahead | {"confirm": True}).json()["asked"]) == 1
    assert len(api.post(f"{FILM}/ahead", json=ahead | {"shot": shots[5]}).json()["asked"]) == 1
