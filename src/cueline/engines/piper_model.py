"""One Piper voice in memory. Only the engine's own process imports this."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import orjson
from huggingface_hub import constants
from numpy.typing import NDArray
from piper import PiperConfig, PiperVoice, SynthesisConfig

from cueline.core.renders.recipes import digest
from cueline.engines.faults import Rejected
from cueline.engines.piper_voices import VoiceName
from cueline.errors import suggest

Samples = NDArray[np.float32]

_PEAK = 0.9 * 32767
_FATAL_ONLY = 4


class Model:
    def __init__(self, path: Path, threads: int) -> None:
        try:
            config = PiperConfig.from_dict(orjson.loads(Path(f"{path}.json").read_bytes()))
            session = _open_session(path, threads)
        except Exception as error:
            raise Rejected(f"{path} is not a Piper voice: {error}") from None
        self._voice = PiperVoice(session, config)
        self.sample_rate = config.sample_rate
        self.language = config.espeak_voice.partition("-")[0]

    def say(self, sentence: str, voice: VoiceName, speed: float) -> list[bytes]:
        # A higher voice is spoken slowly and played fast, which leaves its pace as it was.
        length = self._voice.config.length_scale * voice.pitch / speed
        settings = SynthesisConfig(self._speaker_id(voice), length)
        # Piper takes what is between double brackets for phonemes.
        chunks = self._voice.synthesize(sentence.replace("[", " "), settings)
        return [_pcm(_played_at(each.audio_float_array, voice.pitch)) for each in chunks]

    def _speaker_id(self, voice: VoiceName) -> int | None:
        speakers = self._voice.config.speaker_id_map
        if voice.speaker is not None and voice.speaker not in speakers:
            hint = suggest(voice.speaker, list(speakers)[:20])
            raise Rejected(f"the voice {voice.model} has no speaker {voice.speaker!r}. {hint}")
        return None if voice.speaker is None else speakers[voice.speaker]


def _open_session(path: Path, threads: int) -> Any:
    """Optimising a voice takes several times as long as loading it, so the result is kept."""
    tuned = _tuned_path(path)
    if tuned.is_file():
        return _session(tuned, threads, optimise=False)

    from cueline.engines.piper_graph import rewritten
    from cueline.store.files import replacing

    graph = rewritten(path)
    # With no room or no right to keep it, the voice still speaks.
    with suppress(Exception):
        tuned.parent.mkdir(parents=True, exist_ok=True)
        with replacing(tuned) as partial:
            return _session(graph, threads, save_as=partial)
    return _session(graph, threads)


def _tuned_path(path: Path) -> Path:
    """What is kept suits one release of the runtime on one kind of processor."""
    processor = np.show_config(mode="dicts")["SIMD Extensions"]
    about = [str(path.resolve()), path.stat().st_mtime_ns, onnxruntime.__version__, processor]
    return Path(constants.HF_ASSETS_CACHE, "cueline", f"{path.stem}-{digest(about)[:12]}.onnx")


def _session(
    graph: Path | bytes, threads: int, *, optimise: bool = True, save_as: Path | None = None
) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _FATAL_ONLY
    # No two sentences have one length, so a plan of their memory is never used twice.
    options.enable_mem_pattern = False
    options.optimized_model_filepath = str(save_as or "")
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _played_at(samples: Samples, rate: float) -> Samples:
    if rate == 1:
        return samples
    # Lengths with small factors keep the transforms quick.
    padded = -(-len(samples) // 10240) * 10240
    resampled = np.fft.irfft(np.fft.rfft(samples, padded), round(padded / rate))
    return resampled[: round(len(samples) / rate)].astype(np.float32)


def _pcm(samples: Samples) -> bytes:
    return (samples * (_PEAK / max(float(np.abs(samples).max()), 1e-4))).astype("<i2").tobytes()
