"""What an engine is. It only renders: queueing, retries and lifecycle are its worker's job."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, get_origin, get_type_hints

from cueline.config import checked_settings
from cueline.core.renders.recipes import Offer
from cueline.engines.faults import NeedsOperator
from cueline.engines.job import Job
from cueline.errors import ConfigError

_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
_POSITIVE = ("concurrency", "silence_seconds", "load_seconds", "idle_seconds")


@dataclass(frozen=True, slots=True)
class Sample:
    """A small request that a healthy engine always renders."""

    params: Mapping[str, Any]
    inputs: Mapping[str, bytes] = field(default_factory=dict)


class Engine:
    """Set `capability` and write `render`. Each annotated attribute is a setting.

    Any method may raise one of `cueline.engines.faults`. Each is called on a thread of its own,
    and `render` up to `concurrency` times at once.
    """

    capability: str
    # An engine that holds a model loads and renders in a child process, which can be killed.
    isolated: ClassVar[bool] = False
    # For an isolated engine that holds Python's lock: renders at once get a process each.
    process_each: ClassVar[bool] = False
    # False for placeholders, which never become a document's model.
    sets_defaults: ClassVar[bool] = True

    enabled: bool = True
    model: str | None = None
    concurrency: int = 1
    device: str | None = None
    api_key_env: str | None = None
    silence_seconds: float = 600
    load_seconds: float = 1800
    idle_seconds: float = 300

    def __init__(self, **settings: Any) -> None:
        hints = get_type_hints(type(self), include_extras=True) if settings else {}
        types = {
            name: hint
            for name, hint in hints.items()
            if get_origin(hint) is not ClassVar and not name.startswith("_")
        }
        vars(self).update(checked_settings(settings, types, "This engine"))
        for name in _POSITIVE:
            if not getattr(self, name) > 0:
                raise ConfigError(f"This engine: {name} must be more than 0.")

    def render(self, job: Job) -> bytes | str:
        """Return a whole picture, sound or video file, or text."""
        raise NotImplementedError

    def offer(self) -> Offer:
        """What it can do, as far as its settings tell."""
        return Offer([self.model or "default"])

    def probe(self) -> Offer | None:
        """Quickly check that it is up, and say what it can do. None means "cannot tell"."""
        return self.offer()

    def load(self, job: Job) -> None:
        """Get ready for the model and voice of `job.recipe`. It has `load_seconds` for this."""

    def unload(self) -> None:
        """Free the model. An isolated engine's process is ended instead."""

    def sample(self) -> Sample | None:
        """With None, the last recipe that it rendered serves as the sample."""
        return None

    def on_demand(self, wanted: bool) -> None:
        """Told when demand has stood down, and when it is back."""

    def close(self) -> None:
        """Let go of connections. It is probed afresh before any further use."""

    @property
    def paid(self) -> bool:
        """Whether a render may cost money."""
        return bool(self.api_key_env)

    @property
    def api_key(self) -> str | None:
        if self.api_key_env and not os.environ.get(self.api_key_env, "").strip():
            raise NeedsOperator("the environment variable that api_key_env names is not set")
        return os.environ[self.api_key_env].strip() if self.api_key_env else None

    def redacted(self, text: str) -> str:
        key = os.environ.get(self.api_key_env or "", "").strip()
        return _URL_CREDENTIALS.sub("***@", text.replace(key, "***") if key else text)
