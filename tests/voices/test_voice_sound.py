"""Real voices, measured."""

import math
from itertools import combinations

import numpy as np
import pytest
from support.voices import kokoro_folder, periodicity, pitch, samples_of, share_of

from cueline import Job, Recipe
from cueline.cast.voice_choice import SpeakingPart, choose_voices, variations
from cueline.engines import hub
from cueline.engines.faults import NeedsOperator, Rejected
from cueline.engines.kokoro import Kokoro
from cueline.engines.kokoro_voices import VOICES
from cueline.engines.piper import DEFAULT_VOICES, Piper
from cueline.media.voice_effects import EFFECTS, treated

LINE = "The lamp by the harbour wall was burning all night long."


def say(engine, text, voice):
    return engine.render(Job(Recipe("speech", {"text": text}, voice=voice)))


@pytest.fixture(scope="module")
def kokoro():
    return Kokoro(folder=kokoro_folder(), concurrency=64)


@pytest.fixture(scope="module")
def plain():
    return say(Piper(), LINE, "en_US-john-medium")


def test_the_largest_parts_differ_in_the_audio():
    choices = variations(DEFAULT_VOICES, "piper")
    sexes = ["man", "man", "woman", "man", "woman"]
    parts = {
        str(n): SpeakingPart(90 - n, frozenset("a"), None, choices, s) for n, s in enumerate(sexes)
    }
    heard = [samples_of(say(Piper(), f"{LINE} " * 2, v)) for v in choose_voices(parts).values()]
    semitones = [12 * math.log2(pitch(*each)) for each in heard]
    brightness = [share_of(*each, 2000, 8000) for each in heard]
    for one, other in combinations(range(len(heard)), 2):
        apart = abs(semitones[one] - semitones[other]), abs(brightness[one] - brightness[other])
        assert apart[0] > 2 or apart[1] > 3
    men, women = (semitones[n] for n in (0, 1, 3)), (semitones[n] for n in (2, 4))
    assert max(men) < min(women)


def test_a_whisper_is_quiet_and_breathy_and_a_shout_is_dense(plain):
    heard = [
        samples_of(each) for each in (plain, *(treated(plain, [e]) for e in ("whisper", "shout")))
    ]
    normal, whisper, shout = (samples.std() for samples, _ in heard)
    assert 2 * whisper < normal < shout / 1.3
    assert np.median(periodicity(*heard[1])[1]) < 0.7 * np.median(periodicity(*heard[0])[1])


@pytest.mark.parametrize("effect", ["telephone", "radio", "pa"])
def test_a_device_has_no_bass(plain, effect):
    bass = [share_of(*samples_of(each), 0, 160) for each in (plain, treated(plain, [effect]))]
    assert bass[1] < bass[0] - 12


@pytest.mark.parametrize("effect", EFFECTS)
def test_an_effect_takes_the_shortest_sound_and_leaves_rubbish_to_be_refused(plain, effect):
    assert len(samples_of(treated(plain[:46], [effect]))[0]) >= 1
    assert treated(b"not a sound", [effect]) == b"not a sound"


def test_kokoro_speaks_and_a_blend_lies_between_its_voices(kokoro):
    assert {each.stem for each in kokoro.folder.glob("voices/*.bin")} == set(VOICES)
    voices = ("am_onyx", "am_onyx+af_heart", "af_heart")
    low, blend, high = (pitch(*samples_of(say(kokoro, "Are we all in?", each))) for each in voices)
    assert low * 1.15 < blend < high / 1.15


@pytest.mark.parametrize(
    ("text", "voice"),
    [("Buenas noches.", "ef_dora"), ("Ça va bien.", "ff_siwis"), ("Good night.", "bm_george:low")],
)
def test_kokoro_speaks_other_languages(kokoro, text, voice):
    samples, rate = samples_of(say(kokoro, text, voice))
    assert 0.5 < len(samples) / rate < 2


@pytest.mark.parametrize(
    ("text", "voice", "fault", "cause"),
    [
        ("Hello.", "en_US-john-medium", Rejected, "no voice"),
        ("Hello.", "af_heart+../x", Rejected, "no voice"),
        ("He said 你好.", "af_heart", Rejected, "cannot read"),
        ("...", "af_heart", Rejected, "nothing to say"),
        ("こんにちは", "jf_alpha", NeedsOperator, r"misaki\[ja\]"),
    ],
)
def test_what_kokoro_cannot_say_has_a_cause(kokoro, text, voice, fault, cause):
    with pytest.raises(fault, match=cause):
        say(kokoro, text, voice)


def test_kokoro_is_at_hand_but_fetches_nothing_and_is_no_default(open_workspace, monkeypatch):
    monkeypatch.setattr(hub, "_cached", None)
    engines = {each.name: each for each in open_workspace(builtins=True).engines()}
    assert engines["kokoro"].state.in_service
    assert (engines["kokoro"].default, engines["piper"].default) == (False, True)
