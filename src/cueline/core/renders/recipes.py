"""A recipe is everything that decides a slot's content. Its hash is its identity."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import orjson

from cueline.errors import TooLarge

# A lane is indexed, and an entry in a PostgreSQL index holds about 2,700 bytes.
MAX_LANE_BYTES = 2000
# With a language's name, a feature that no engine offers: the recipe's voice does not speak it.
LANGUAGE_FEATURE = "language:"


def digest(value: Any) -> str:
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()


@dataclass(frozen=True, slots=True)
class Lane:
    """What an engine must have to do a recipe. Runs queue by lane, so a claim skips the rest."""

    capability: str
    model: str
    voice: str | None = None
    features: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return orjson.dumps([self.capability, self.model, self.voice, self.features]).decode()

    def check(self) -> None:
        if len(self.key.encode()) > MAX_LANE_BYTES:
            raise TooLarge(
                f"The names of a {self.capability} model and its voice are limited to "
                f"{MAX_LANE_BYTES:,} bytes together. Shorten the one that is too long."
            )

    @staticmethod
    @lru_cache(maxsize=1024)
    def from_key(key: str) -> "Lane":
        capability, model, voice, features = orjson.loads(key)
        return Lane(capability, model, voice, tuple(features))


@dataclass(frozen=True, slots=True)
class Offer:
    """What an engine can do. Its first model, its voices and its options go to new documents.

    `voices` is None when any voice may be tried.
    """

    models: Sequence[str]
    voices: Sequence[str] | None = None
    features: Sequence[str] = ()
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Recipe:
    """What a slot asks of an engine.

    Leave `model` out to use the document's own model and options for this capability. The seed
    is the slot's. `inputs` names other takes' files by hash, and `features` is what an engine
    must be able to do, such as `image-to-image`.
    """

    capability: str
    params: Mapping[str, Any] = field(default_factory=dict)
    inputs: Mapping[str, str] = field(default_factory=dict)
    model: str | None = None
    voice: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    features: tuple[str, ...] = ()
    seed: int = 0
    placeholder: bool = False

    @cached_property
    def hash(self) -> str:
        return digest(self.to_json())

    @property
    def subject(self) -> str:
        """A hash of what is asked for, whichever model or voice does it."""
        return digest([self.capability, self.params, self.inputs])

    @property
    def lane(self) -> Lane:
        return Lane(self.capability, self.model or "", self.voice, tuple(sorted(self.features)))

    def to_json(self) -> dict[str, Any]:
        # Empty parts are left out, so that adding a part later changes no stored hash.
        return {name: value for name, value in vars(self).items() if value and name != "hash"}

    @classmethod
    def from_json(cls, spec: Mapping[str, Any]) -> "Recipe":
        return cls(**{**spec, "features": tuple(spec.get("features", ()))})
