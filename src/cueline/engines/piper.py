"""Piper, the built-in speech engine. It runs on the CPU, and fetches each voice on first use."""

import io
import os
import threading
import wave
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cueline.core.renders.recipes import Offer
from cueline.engines.capabilities import SpeechEngine
from cueline.engines.faults import Rejected
from cueline.engines.job import Job
from cueline.engines.piper_voices import VoiceName, model_file, require_readable
from cueline.engines.sentences import sentences

if TYPE_CHECKING:
    from cueline.engines.piper_model import Model

# The first narrates. Lowered and raised voices tell a cast apart with no more to download. The
# last is several times slower than the rest, so it is left for small parts.
DEFAULT_VOICES = (
    "en_US-ljspeech-medium",
    "en_US-john-medium",
    "en_US-ljspeech-medium:high",
    "en_US-john-medium:low",
    "en_US-ljspeech-medium:low",
    "en_US-john-medium:high",
    "en_GB-cori-high",
)
# Memory grows with the square of a sentence's length, and long ones lose their melody.
_LONGEST_SENTENCE = 300
_MOST_AT_ONCE = 8

# These live in the engine's own process.
_models: dict[str, "Model"] = {}
_loading: dict[str, threading.Lock] = {}


class Piper(SpeechEngine):
    """`folder` holds voices of your own, as `NAME.onnx` beside `NAME.onnx.json`."""

    isolated = True

    model: str | None = "piper"
    # A line on each core is quicker than all cores on one line.
    concurrency: int = min(os.cpu_count() or 1, _MOST_AT_ONCE)
    voices: Sequence[str] = DEFAULT_VOICES
    folder: Path | None = None

    def offer(self) -> Offer:
        return Offer([self.model or "piper"], list(self.voices or DEFAULT_VOICES))

    def load(self, job: Job) -> None:
        self._model(self._voice(job), job)

    def render(self, job: Job) -> bytes:
        voice, text = self._voice(job), job.params["text"]
        model = self._model(voice, job)
        require_readable(text, voice, model.language)
        parts, sound = sentences(text, _LONGEST_SENTENCE), []
        for done, sentence in enumerate(parts):
            job.progress(done / len(parts))
            sound += model.say(sentence, voice, job.params.get("speed", 1))
        if not sound:
            raise Rejected(f"the voice {voice.model} finds nothing to say in {text[:40]!r}")
        return _wav(sound, model.sample_rate)

    def _voice(self, job: Job) -> VoiceName:
        return VoiceName.parse(job.recipe.voice or (self.voices or DEFAULT_VOICES)[0])

    def _model(self, voice: VoiceName, job: Job) -> "Model":
        # ONNX Runtime reports to its makers unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        from cueline.engines.piper_model import Model

        with _loading.setdefault(voice.model, threading.Lock()):
            if voice.model not in _models:
                threads = max((os.cpu_count() or 1) // self.concurrency, 1)
                _models[voice.model] = Model(model_file(voice, self.folder, job), threads)
        return _models[voice.model]


def _wav(sound: Sequence[bytes], sample_rate: int) -> bytes:
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((1, 2, sample_rate, 0, "NONE", ""))
        file.writeframes(b"".join(sound))
    return output.getvalue()
