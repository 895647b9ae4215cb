"""One Piper voice in memory. Only the engine's own process imports this."""

import threading
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from huggingface_hub import constants

from cueline.core.renders.recipes import digest
from cueline.engines import onnx_sessions
from cueline.engines.faults import NeedsOperator, Rejected
from cueline.engines.onnx_sessions import session
from cueline.engines.voice_names import VoiceName
from cueline.errors import suggest
from cueline.media.voice_effects import Samples

# For a voice's `phoneme_type`: the extra of Piper's that reads it, and a module which that brings.
_EXTRAS = {
    "pinyin": ("zh", "unicode_rbnf"),
    "japanese": ("ja", "pyopenjtalk"),
    "thai": ("th", "tltk"),
}
# Opening a voice takes several times the memory of holding it.
_opening = threading.Lock()


class Model:
    def __init__(self, config_path: Path, path: Path, threads: int) -> None:
        # After `onnx_sessions`, which must be the first to import the runtime.
        from piper import PiperConfig, PiperVoice

        try:
            config = PiperConfig.from_dict(orjson.loads(config_path.read_bytes()))
            _require_extra(path.stem, config.phoneme_type.value)
            with _opening:
                self._voice = PiperVoice(_open_session(path, threads), config)
        except NeedsOperator:
            raise
        except Exception as error:
            raise Rejected(f"{path} is not a Piper voice: {error}") from None
        self.sample_rate = config.sample_rate
        self.language = config.espeak_voice.partition("-")[0]

    def say(self, sentence: str, voice: VoiceName, speed: float) -> list[Samples]:
        from piper import SynthesisConfig

        settings = SynthesisConfig(self._speaker_id(voice), self._voice.config.length_scale / speed)
        # Piper takes what is between double brackets for phonemes.
        chunks = self._voice.synthesize(sentence.replace("[", " "), settings)
        return [each.audio_float_array for each in chunks]

    def _speaker_id(self, voice: VoiceName) -> int | None:
        speakers = self._voice.config.speaker_id_map
        if voice.speaker is not None and voice.speaker not in speakers:
            hint = suggest(voice.speaker, list(speakers)[:20])
            raise Rejected(f"the voice {voice.model} has no speaker {voice.speaker!r}. {hint}")
        return None if voice.speaker is None else speakers[voice.speaker]


def _require_extra(voice: str, phoneme_type: str) -> None:
    extra, module = _EXTRAS.get(phoneme_type, (None, None))
    if module and not find_spec(module):
        raise NeedsOperator(f"the voice {voice} needs `pip install 'piper-tts[{extra}]'`")


def _open_session(path: Path, threads: int) -> Any:
    """Optimising a voice takes several times as long as loading it, so the result is kept."""
    tuned = _tuned_path(path)
    if tuned.is_file():
        return session(tuned, threads, optimise=False)

    from cueline.engines.piper_graph import rewritten
    from cueline.store.files import replacing

    graph = rewritten(path)
    # With no room or no right to keep it, the voice still speaks.
    with suppress(Exception):
        tuned.parent.mkdir(parents=True, exist_ok=True)
        with replacing(tuned) as partial:
            session(graph, threads, save_as=partial)
        # A session that is made from bytes holds on to them.
        return session(tuned, threads, optimise=False)
    return session(graph, threads)


def _tuned_path(path: Path) -> Path:
    """What is kept suits one release of the runtime on one kind of processor."""
    processor = np.show_config(mode="dicts")["SIMD Extensions"]
    about = [str(path.resolve()), path.stat().st_mtime_ns, onnx_sessions.VERSION, processor]
    return Path(constants.HF_ASSETS_CACHE, "cueline", f"{path.stem}-{digest(about)[:12]}.onnx")
