"""How the built-in engines' voices are written, such as `en_US-john-medium:low:slow`."""

import re
from dataclasses import dataclass
from functools import lru_cache

PITCHES = {"deep": 16 / 19, "low": 8 / 9, "high": 10 / 9, "light": 15 / 13}
TIMBRES = {"dark": -1, "bright": 1}
PACES = {"slow": 0.9, "quick": 1.1}

_NAME = re.compile(r"(\w[\w.+()-]*)(?:#([^:]+))?((?::[a-z]+)*)")
_SHARE = re.compile(r"([a-z][fm]_\w+)(?:\((\d{1,3}(?:\.\d+)?)\))?")


@dataclass(frozen=True, slots=True)
class VoiceName:
    """`MODEL`, then an optional `#SPEAKER`, then at most one pitch, one timbre and one pace."""

    model: str
    speaker: str | None = None
    treatments: tuple[str, ...] = ()

    @classmethod
    def read(cls, name: str) -> "VoiceName | None":
        if not (found := _NAME.fullmatch(name)):
            return None
        words = tuple(found[3].split(":")[1:])
        kinds = sum(not table.keys().isdisjoint(words) for table in (PITCHES, TIMBRES, PACES))
        return cls(found[1], found[2], words) if kinds == len(words) else None

    @property
    def base(self) -> str:
        return f"{self.model}#{self.speaker}" if self.speaker else self.model

    @property
    def pitch(self) -> float:
        return next((PITCHES[word] for word in self.treatments if word in PITCHES), 1)

    @property
    def timbre(self) -> int:
        return next((TIMBRES[word] for word in self.treatments if word in TIMBRES), 0)

    @property
    def pace(self) -> float:
        return next((PACES[word] for word in self.treatments if word in PACES), 1)


@lru_cache(maxsize=4096)
def parts_of(name: str) -> VoiceName:
    """Another engine's voice, which may be called anything, is all `model`."""
    return VoiceName.read(name) or VoiceName(name)


def blend_of(name: str) -> dict[str, float]:
    """Each Kokoro voice's share of `af_heart(3)+af_bella`, or nothing if it is no such name."""
    weights: dict[str, float] = {}
    for part in name.split("+"):
        if not (found := _SHARE.fullmatch(part)):
            return {}
        weights[found[1]] = weights.get(found[1], 0) + float(found[2] or 1)
    total = sum(weights.values())
    return {voice: weight / total for voice, weight in weights.items() if weight}
