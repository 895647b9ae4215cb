import io
import wave

import pytest
from support.eventually import eventually
from support.servers.base import Reply
from support.servers.harness import ask
from support.servers.outputs import speech

from cueline import Recipe
from cueline.engines.faults import Failed
from cueline.engines.speech_check import check_speech, length_problem

WORDS = "Is anyone at home tonight?"


def wav(seconds, sample=b"\x00\x10"):
    with wave.open(output := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(sample * round(seconds * 8000))
    return output.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: wav(2, b"\0\0"), "silent"),
        (lambda: wav(1 / 8000), "too short"),
        (lambda: wav(0.4), "too short"),
        (lambda: wav(600), "too long"),
        (lambda: wav(2)[:-8000], "cut off"),
    ],
)
def test_a_sound_that_is_not_the_speech_fails(make, cause):
    with pytest.raises(Failed, match=cause):
        check_speech(make(), WORDS, Recipe("speech"))


@pytest.mark.parametrize(
    ("seconds", "text", "speed"),
    [
        (0.2, "I.", 1),
        (0.4, "N" + "o" * 30, 1),
        (1.1, WORDS, 1),
        (0.6, WORDS, 2),
        (12, WORDS, 0.25),
        (9, "1,234,567", 1),
    ],
)
def test_any_real_pace_passes(seconds, text, speed):
    assert length_problem(seconds, text, speed) is None


def test_silence_spends_an_attempt_and_is_no_take(serve, working):
    kokoro = serve("kokoro")
    kokoro.server.faults.append(Reply(200, wav(1, b"\0\0")))
    workspace = working(voice=kokoro.table())
    ask(workspace, "speech", "hello")
    history = eventually(lambda: (renders := workspace.renders()) and renders[0].history)
    assert (history[0]["cause"], history[0]["attempts"]) == ("its speech is silent", 1)


def test_a_chunk_that_kokoro_drops_from_a_long_speech_is_noticed(serve):
    kokoro = serve("kokoro")
    kokoro.server.faults.extend([None, None, Reply(200, speech("."))])
    with pytest.raises(Failed, match="too short"):
        kokoro.render(" ".join([WORDS] * 60))
