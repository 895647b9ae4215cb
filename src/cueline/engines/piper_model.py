"""One Piper voice in memory. Only the engine's own process imports this."""

from pathlib import Path

import numpy as np
import onnxruntime
import orjson
from numpy.typing import NDArray
from piper import PiperConfig, PiperVoice, SynthesisConfig

from cueline.engines.faults import Rejected
from cueline.engines.piper_voices import VoiceName
from cueline.errors import suggest

Samples = NDArray[np.float32]

_PEAK = 0.9 * 32767


class Model:
    def __init__(self, path: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        try:
            config = PiperConfig.from_dict(orjson.loads(Path(f"{path}.json").read_bytes()))
            session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:
            raise Rejected(f"{path} is not a Piper voice: {error}") from None
        self._voice = PiperVoice(session, config)
        self.sample_rate = config.sample_rate
        self.language = config.espeak_voice.partition("-")[0]

    def say(self, sentence: str, voice: VoiceName, speed: float) -> list[NDArray[np.int16]]:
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


def _played_at(samples: Samples, rate: float) -> Samples:
    if rate == 1:
        return samples
    # Lengths with small factors keep the transforms quick.
    padded = -(-len(samples) // 10240) * 10240
    resampled = np.fft.irfft(np.fft.rfft(samples, padded), round(padded / rate))
    return resampled[: round(len(samples) / rate)].astype(np.float32)


def _pcm(samples: Samples) -> NDArray[np.int16]:
    return (samples * (_PEAK / max(float(np.abs(samples).max()), 1e-4))).astype("<i2")
