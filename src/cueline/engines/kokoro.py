"""Kokoro, the built-in speech engine with better voices. It fetches nothing until it is used."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cueline.core.renders.recipes import Offer
from cueline.engines.faults import NeedsOperator, Rejected
from cueline.engines.hub import hub_file
from cueline.engines.job import Job
from cueline.engines.kokoro_voices import ENGLISH_VOICES, MODEL, REPOSITORY, locale_of
from cueline.engines.local_speech import LocalSpeech
from cueline.engines.voice_names import VoiceName, blend_of

if TYPE_CHECKING:
    from cueline.engines.kokoro_model import KokoroVoice, Network

# The first is the one to download, at a quarter of the size and no slower.
_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx")

# These live in the engine's own process.
_networks: dict[Path | None, "Network"] = {}
_loading = threading.Lock()


class Kokoro(LocalSpeech):
    """`folder` holds any of the model's files, as in its repository or side by side."""

    model: str | None = MODEL
    voices: Sequence[str] = ENGLISH_VOICES

    def offer(self) -> Offer:
        return Offer([self.model or MODEL], list(self.voices or ENGLISH_VOICES))

    def loaded_voice(self, job: Job) -> tuple[VoiceName, "KokoroVoice"]:
        name = job.recipe.voice or (self.voices or ENGLISH_VOICES)[0]
        voice = VoiceName.read(name)
        shares = blend_of(voice.base) if voice else {}
        if not (voice and shares and (locale := locale_of(next(iter(shares))))):
            raise _unknown(name)
        from cueline.engines.kokoro_model import KokoroVoice, Network

        with _loading:
            styles = [(self._style(each, job), share) for each, share in shares.items()]
            if self.folder not in _networks:
                files = (self._part(each, job) for each in (["tokenizer.json"], _NETWORKS))
                _networks[self.folder] = Network(next(files), next(files), self.threads)
        return voice, KokoroVoice(_networks[self.folder], styles, locale)

    def _style(self, voice: str, job: Job) -> Path:
        if not (path := self._file([f"voices/{voice}.bin"], f"the voice {voice}", job)):
            raise _unknown(voice)
        return path

    def _part(self, choices: Sequence[str], job: Job) -> Path:
        if not (path := self._file(choices, "Kokoro", job)):
            raise NeedsOperator(
                f"{REPOSITORY} has no {choices[0]}; put it in the engine's `folder`"
            )
        return path

    def _file(self, choices: Sequence[str], name: str, job: Job) -> Path | None:
        places = [place for each in choices for place in (each, Path(each).name)]
        own = [self.folder / place for place in places] if self.folder else []
        return next(filter(Path.is_file, own), None) or hub_file(REPOSITORY, choices[0], name, job)


class KokoroOnRequest(Kokoro):
    """Kokoro where it is not configured: a document has it only by being moved to it."""

    sets_defaults = False


def _unknown(name: str) -> Rejected:
    return Rejected(
        f"Kokoro has no voice {name!r}; name one such as af_heart, or a blend such as "
        "af_heart+af_bella"
    )
