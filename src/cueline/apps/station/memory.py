"""The state that the playing process saves: for the process that takes over, and for consoles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cueline.apps.station.break_placement import Tally


@dataclass
class Memory:
    """`shape` is a hash of the settings that the breaks were planted by.

    `templates` are those last used, oldest first. `resume` is the track that was playing: its
    item, how far in, and when it began. `last_in_order` is the id and position of the song that
    was planned last, while the station is not `shuffled`.
    """

    source: str = ""
    shape: str = ""
    tally: Tally = field(default_factory=dict)
    templates: Sequence[str] = ()
    resume: tuple[str, float, float] | None = None
    shuffled: bool = True
    last_in_order: tuple[str, int] | None = None


@dataclass
class Report:
    """`cued` has the `id`, `starts_in` and `ends_in` of what is with the mixer, as of `at`.

    `listeners` is None if they cannot be counted. `relay` is how the feed to Icecast stands.
    `last_scan` has when it ended, and how many songs it `added`, `changed` and `removed`.
    """

    at: float = 0
    host: str = ""
    on_air: bool = False
    listeners: int | None = 0
    cued: Sequence[dict[str, Any]] = ()
    scanning: bool = False
    files: int = 0
    notes: Sequence[str] = ()
    more_notes: int = 0
    companions: Mapping[str, int] = field(default_factory=dict)
    last_scan: Mapping[str, float] | None = None
    library_trouble: str | None = None
    relay: str | None = None
