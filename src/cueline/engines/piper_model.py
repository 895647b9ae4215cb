"""One Piper voice in memory. Only the engine's own process imports this."""

import subprocess
import sys
import threading
from collections.abc import Mapping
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
# The vocoder's memory grows with the frames that it is given, each about 12 ms of sound. A frame's
# sound depends on under `_REACH` others on each side, so the stretches join exactly.
_MOST_FRAMES, _REACH = 128, 16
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


class _InStretches:
    """Stands in for Piper's session, and runs the vocoder on a stretch of a sentence at a time."""

    def __init__(self, front: Any, vocoder: Any) -> None:
        self._front, self._vocoder = front, vocoder
        self._joints = [each.name for each in vocoder.get_inputs()]

    def run(self, _outputs: None, inputs: Mapping[str, Any]) -> list[Samples]:
        frames, *speaker = self._front.run(self._joints, inputs)
        count, sound = frames.shape[2], []
        for stretch in np.array_split(np.arange(count), -(-count // _MOST_FRAMES)):
            first, end = max(stretch[0] - _REACH, 0), stretch[-1] + 1 + _REACH
            around = np.ascontiguousarray(frames[:, :, first:end])
            [samples] = self._vocoder.run(
                None, dict(zip(self._joints, [around, *speaker], strict=True))
            )
            sound.append(samples.reshape(around.shape[2], -1)[stretch - first].ravel())
        return [np.concatenate(sound)]


def _open_session(path: Path, threads: int) -> Any:
    """Optimising a voice takes several times as long as loading it, so the result is kept."""
    tuned = [_tuned_path(path, part) for part in ("front", "vocoder")]
    if not all(map(Path.is_file, tuned)):
        # In a process of its own, since this takes memory that would not be given back.
        command = [sys.executable, "-P", "-m", "cueline.engines.piper_graph"]
        subprocess.run([*command, path, *tuned], capture_output=True, check=False)
    if all(map(Path.is_file, tuned)):
        return _InStretches(*(session(each, threads, optimise=False) for each in tuned))
    # If it is of another design, or there is no room or no right to keep it, it still speaks.
    return session(path, threads)


def _tuned_path(path: Path, part: str) -> Path:
    """What is kept suits one release of the runtime on one kind of processor."""
    processor = np.show_config(mode="dicts")["SIMD Extensions"]
    about = [str(path.resolve()), path.stat().st_mtime_ns, onnx_sessions.VERSION, processor]
    return Path(
        constants.HF_ASSETS_CACHE, "cueline", f"{path.stem}-{digest(about)[:12]}.{part}.onnx"
    )
