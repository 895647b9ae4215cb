"""Kokoro in memory. Only the engine's own process imports this."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import orjson

from cueline.engines.faults import NeedsOperator, Rejected
from cueline.engines.onnx_sessions import session
from cueline.engines.voice_names import VoiceName
from cueline.media.voice_effects import Samples

SAMPLE_RATE = 24_000

# A voice has one row for each length of sentence.
_MOST_PHONEMES, _STYLE_WIDTH = 510, 256
# It leaves up to half a second of silence at each end.
_SILENT, _LEAD, _TAIL = 0.005, SAMPLE_RATE // 30, SAMPLE_RATE // 6
# espeak's names, where they differ from the locale's.
_ESPEAK = {"en-GB": "en-gb-x-rp", "fr-FR": "fr"}
# These it learnt from its makers' own reader, and espeak's phonemes would be gibberish to it.
_MISAKI = {"ja": "misaki.ja:JAG2P", "zh": "misaki.zh:ZHG2P"}
# It knows one letter for each of these pairs of espeak's.
_AFFRICATES = {"dʒ": "ʤ", "tʃ": "ʧ"}
_DIPHTHONGS = {"aɪ": "I", "aʊ": "W", "eɪ": "A", "oʊ": "O", "əʊ": "Q", "ɔɪ": "Y"}
_ENGLISH = {"r": "ɹ", "x": "k", "ɬ": "l", "ʲ": "j"}

# espeak has one current language for the whole process.
_reading = threading.Lock()


class Network:
    def __init__(self, tokenizer: Path, path: Path, threads: int) -> None:
        try:
            self.ids: dict[str, int] = orjson.loads(tokenizer.read_bytes())["model"]["vocab"]
            self.session = session(path, threads)
        except Exception as error:
            raise NeedsOperator(f"{path} and {tokenizer} are not Kokoro's: {error}") from None


class KokoroVoice:
    """`styles` are the files of the voices to blend, each with its share."""

    sample_rate = SAMPLE_RATE

    def __init__(self, network: Network, styles: Sequence[tuple[Path, float]], locale: str) -> None:
        self._network = network
        self._style = np.sum([_style(path) * share for path, share in styles], axis=0)
        with _reading:
            self._read = _reader(locale)
        self.language = locale.partition("-")[0]

    def say(self, sentence: str, voice: VoiceName, speed: float) -> list[Samples]:
        with _reading:
            phonemes = self._read(sentence)
        known = self._network.ids
        pieces = ([known[each] for each in piece if each in known] for piece in _pieces(phonemes))
        return [self._sound(ids, speed) for ids in pieces if ids]

    def _sound(self, ids: list[int], speed: float) -> Samples:
        inputs = {
            "input_ids": np.array([[0, *ids, 0]], np.int64),
            "style": self._style[len(ids) - 1][None],
            "speed": np.array([speed], np.float32),
        }
        samples: Samples = self._network.session.run(None, inputs)[0].ravel()
        heard = np.flatnonzero(np.abs(samples) > _SILENT)
        return samples[max(heard[0] - _LEAD, 0) : heard[-1] + _TAIL] if heard.size else samples


def _style(path: Path) -> Samples:
    numbers = np.fromfile(path, "<f4")
    if numbers.size < _MOST_PHONEMES * _STYLE_WIDTH or numbers.size % _STYLE_WIDTH:
        raise Rejected(f"{path} is not a Kokoro voice")
    return numbers.reshape(-1, _STYLE_WIDTH)[:_MOST_PHONEMES]


def _pieces(phonemes: str) -> Iterator[str]:
    """A short sentence of long numbers may still be more than it can take."""
    most = _MOST_PHONEMES - 1
    pieces = re.findall(rf"\S.{{0,{most}}}(?= |$)|\S{{1,{most}}}", phonemes)
    return (piece for piece in pieces if any(map(str.isalpha, piece)))


@cache
def _reader(locale: str) -> Callable[[str], str]:
    if locale not in _MISAKI:
        return partial(_by_espeak, locale)
    try:
        read = resolve_name(_MISAKI[locale])()
    except ImportError:
        raise NeedsOperator(f"this voice needs `pip install 'misaki[{locale}]'`") from None
    return lambda text: str(read(text)[0])


def _by_espeak(locale: str, text: str) -> str:
    sentences = _espeak().phonemize(_ESPEAK.get(locale, locale.lower()), text)
    # Piper parts each accent from its letter.
    phonemes = " ".join(map("".join, sentences)).replace("c\u0327", "ç")
    for pair, letter in (_AFFRICATES | _DIPHTHONGS | (_ENGLISH if "en-" in locale else {})).items():
        phonemes = phonemes.replace(pair, letter)
    return phonemes


@cache
def _espeak() -> Any:
    from piper.phonemize_espeak import EspeakPhonemizer

    return EspeakPhonemizer()
