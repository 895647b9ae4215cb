"""The real engine, with real voices."""

import io
import json
import wave
from pathlib import Path

import numpy as np
import pytest

from cueline import Job, Recipe
from cueline.engines import piper
from cueline.engines.faults import NeedsOperator, Rejected, Stopped
from cueline.engines.piper import Piper
from cueline.engines.piper_voices import model_file

JOHN = "en_US-john-medium"
SENTENCE = "The lamp by the harbour wall was burning all night long."


def job(text, voice=JOHN, report=lambda _: None, **params):
    return Job(Recipe("speech", {"text": text, **params}, voice=voice), report=report)


def say(*arguments, engine=None, **options):
    with wave.open(io.BytesIO((engine or Piper()).render(job(*arguments, **options)))) as sound:
        assert sound.getframerate() == 22050
        return np.frombuffer(sound.readframes(-1), "<i2") / 32768


def pitch(samples):
    """The median frequency of the loud stretches, by autocorrelation."""
    windows = samples[: len(samples) // 1024 * 1024].reshape(-1, 1024)
    loud = windows[windows.std(axis=1) > 0.08]
    echoes = np.fft.irfft(np.abs(np.fft.rfft(loud, 2048)) ** 2)[:, 80:400]
    return 22050 / (80 + np.median(echoes.argmax(axis=1)))


def test_voices_are_lowered_raised_and_hurried():
    low, high = (say(f"{SENTENCE} " * 3, f"{JOHN}:{shift}") for shift in ("low", "high"))
    assert pitch(high) > 1.1 * pitch(low)
    assert len(high) == pytest.approx(len(low), rel=0.2)
    assert len(say(f"{SENTENCE} " * 3, speed=2)) < 0.85 * len(low)


def test_the_tuned_voice_makes_the_same_sound_as_the_published_one():
    say("Load it.")
    from piper import PiperVoice, SynthesisConfig

    from cueline.engines.piper_model import Model

    path = model_file(JOHN, job(""))
    steady = SynthesisConfig(noise_scale=0, noise_w_scale=0)
    ours, theirs = (
        next(
            iter(voice.synthesize(SENTENCE.replace(".", ", and so was ours by the door."), steady))
        ).audio_float_array
        for voice in (Model(Path(f"{path}.json"), path, 1)._voice, PiperVoice.load(path))
    )
    # It is long enough to be made in several stretches.
    assert len(ours) > 256 * 256
    assert np.abs(ours - theirs).max() < 1e-3


def test_a_long_speech_says_every_sentence_once_in_order(monkeypatch):
    say("Load it.")
    each = [f"This is sentence number {n} of a very long speech." for n in range(130)]
    # Each sentence sounds as one click, at the place of its number.
    clicks = np.eye(len(each), dtype=np.float32)
    monkeypatch.setattr(piper._models[JOHN], "say", lambda text, *_: [clicks[each.index(text)]])
    assert np.array_equal(say(" ".join(each)) > 0, clicks.ravel() > 0)


def test_it_stops_between_sentences():
    heard = []

    def report(progress):
        heard.append(progress.fraction)
        if progress.fraction:
            stopping.stop()

    say("Load it.")
    stopping = job("One. Two. Three. Four.", report=report)
    with pytest.raises(Stopped):
        Piper().render(stopping)
    assert heard == [0, 0.25]


@pytest.mark.parametrize(
    ("text", "voice", "cause"),
    [
        ("He said 你好.", JOHN, "cannot read '你好'"),
        ("Hello.", "af_bella", "no voice 'af_bella'"),
        ("Hello.", "../voice", "no voice"),
        ("Hello.", f"{JOHN}#7", "no speaker '7'"),
    ],
)
def test_what_can_never_be_said_is_rejected(text, voice, cause):
    with pytest.raises(Rejected, match=cause):
        say(text, voice)


def test_voices_come_from_a_folder_too(tmp_path):
    published = model_file(JOHN, job(""))
    for name, model in (("own", published), ("broken", Path(__file__))):
        (tmp_path / f"{name}.onnx").symlink_to(model)
        (tmp_path / f"{name}.onnx.json").symlink_to(f"{published}.json")
    engine = Piper(folder=tmp_path)
    assert len(say("Two times π.", "own", engine=engine)) > 11025
    with pytest.raises(Rejected, match="not a Piper voice"):
        say("Hello.", "broken", engine=engine)


def test_a_voice_that_needs_an_extra_waits_and_names_it(tmp_path):
    published = model_file(JOHN, job(""))
    config = json.loads(Path(f"{published}.json").read_text()) | {"phoneme_type": "japanese"}
    (tmp_path / "tokyo.onnx").symlink_to(published)
    (tmp_path / "tokyo.onnx.json").write_text(json.dumps(config))
    with pytest.raises(NeedsOperator, match=r"piper-tts\[ja\]"):
        say("Hello.", "tokyo", engine=Piper(folder=tmp_path))
