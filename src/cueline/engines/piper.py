"""Piper, the default speech engine. It runs on the CPU, and fetches each voice on first use."""

import os
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cueline.core.renders.recipes import Offer
from cueline.engines.job import Job
from cueline.engines.local_speech import LocalSpeech
from cueline.engines.piper_voices import parse_voice, voice_files
from cueline.engines.voice_names import VoiceName

if TYPE_CHECKING:
    from cueline.engines.piper_model import Model

MODEL = "piper"
# The first narrates. The last is several times slower than the rest, so it is cast only by hand.
DEFAULT_VOICES = (
    "en_US-ljspeech-medium",
    "en_US-john-medium",
    "en_US-ljspeech-medium:high",
    "en_US-john-medium:low",
    "en_US-ljspeech-medium:low",
    "en_US-john-medium:high",
    "en_GB-cori-high",
)
_MOST_AT_ONCE = 8

# These live in the engine's own process.
_models: dict[str, "Model"] = {}
_loading: dict[str, threading.Lock] = {}


class Piper(LocalSpeech):
    """`folder` holds voices of your own, as `NAME.onnx` beside `NAME.onnx.json`."""

    model: str | None = MODEL
    # A line on each core is quicker than all cores on one line.
    concurrency: int = min(os.cpu_count() or 1, _MOST_AT_ONCE)
    voices: Sequence[str] = DEFAULT_VOICES

    def offer(self) -> Offer:
        return Offer([self.model or MODEL], list(self.voices or DEFAULT_VOICES))

    def loaded_voice(self, job: Job) -> tuple[VoiceName, "Model"]:
        from cueline.engines.piper_model import Model

        voice = parse_voice(job.recipe.voice or (self.voices or DEFAULT_VOICES)[0])
        with _loading.setdefault(voice.model, threading.Lock()):
            if voice.model not in _models:
                _models[voice.model] = Model(*voice_files(voice, self.folder, job), self.threads)
        return voice, _models[voice.model]
