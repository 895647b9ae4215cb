"""Speech from `/audio/speech`: OpenAI, Kokoro-FastAPI and the like."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from cueline.core.renders.recipes import Offer
from cueline.engines.capabilities import SpeechEngine
from cueline.engines.faults import NeedsOperator
from cueline.engines.job import Job
from cueline.engines.openai_api import OpenAIApi
from cueline.engines.sentences import chunks
from cueline.engines.speech_check import check_speech

MAX_CHARACTERS = 4096
# Those that every OpenAI model has.
OPENAI_VOICES = ("alloy", "ash", "coral", "echo", "fable", "nova", "onyx", "sage", "shimmer")

_OPENAI_MODEL = re.compile("(openai/)?(tts-1|gpt-)")
# The first letter of a Kokoro voice is its language.
_KOKORO_ENGLISH = re.compile("[ab][fm]_")
# Kokoro skips a chunk that fails. A piece this short is one chunk, so the gap shows.
_KOKORO_CHARACTERS = 200


class OpenAISpeech(OpenAIApi, SpeechEngine):
    """`voices` are those to cast from; by default, those that the server lists."""

    voices: list[str] | None = None
    _listed: Sequence[str] = ()

    def offer(self) -> Offer:
        return replace(super().offer(), voices=self.voices)

    def inspect(self) -> Offer:
        reply = self.get("/audio/voices", expect=(400, 401, 403, 404, 405, 501))
        listed = reply.json().get("voices", ()) if reply.is_success else ()
        self._listed = [each if isinstance(each, str) else each["id"] for each in listed]
        if not (self._listed or super().inspect()):
            # With nothing to say it is refused, and costs nothing, wherever speech is served.
            self.post("/audio/speech", json={}, expect=(400, 422, 500))
        return replace(self.offer(), voices=self._cast)

    @property
    def _cast(self) -> Sequence[str]:
        if cast := self.voices or list(filter(_KOKORO_ENGLISH.match, self._listed)) or self._listed:
            return cast
        if _OPENAI_MODEL.match(str(self.model)) and not self.is_localai:
            return OPENAI_VOICES
        # It may say any name that it does not know in its one default voice.
        raise NeedsOperator("it lists no voices; name those that it has in voices")

    def produce(self, job: Job) -> bytes:
        is_kokoro = any(map(_KOKORO_ENGLISH.match, self._listed))
        text, limit = job.params["text"], _KOKORO_CHARACTERS if is_kokoro else MAX_CHARACTERS
        if len(text) <= limit:
            return self._say(job, text)
        pieces, sounds = chunks(text, limit), []
        for piece in pieces:
            sounds.append(self._say(job, piece))
            check_speech(sounds[-1], piece, job.recipe)
            job.progress(len(sounds) / len(pieces))
        return _joined(sounds)

    def _say(self, job: Job, text: str) -> bytes:
        speed = job.params.get("speed")
        told = [job.recipe.options.get("instructions"), job.params.get("instructions")]
        request = {
            "response_format": "wav",
            # Kokoro-FastAPI streams unless told not to, and a stream that fails still ends as 200.
            **({"stream": False} if self._listed else {}),
            **({"speed": speed} if speed else {}),
            **job.recipe.options,
            **({"instructions": "\n".join(filter(None, told))} if any(told) else {}),
            "model": job.recipe.model,
            "voice": job.recipe.voice or self._cast[0],
            "input": text,
        }
        return self.post("/audio/speech", job, json=request).content


def _joined(sounds: Sequence[bytes]) -> bytes:
    # The codecs are slow to import, and few speeches are this long.
    from cueline.media.sound import decode_sound, write_sound

    with tempfile.TemporaryDirectory() as folder:
        parts = [Path(folder, str(number)) for number in range(len(sounds))]
        for part, sound in zip(parts, sounds, strict=True):
            part.write_bytes(sound)
        whole = Path(folder, "whole.wav")
        write_sound(whole, chain.from_iterable(decode_sound(part, 1) for part in parts), 1)
        return whole.read_bytes()
