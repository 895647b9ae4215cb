"""Whether a station is on air, and whom it should welcome. Pure."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Audience:
    """`listeners` is None while they cannot be counted, which is not the same as 0.

    `arrived` says that they have just ended an empty spell.
    """

    listeners: int | None = 0
    heard_at: float = float("-inf")
    was_empty: bool = True
    arrived: bool = False

    def counted(self, listeners: int | None, now: float) -> "Audience":
        was_heard = listeners != 0 or self.listeners != 0
        return Audience(
            listeners,
            now if was_heard else self.heard_at,
            self.was_empty if listeners is None else not listeners,
            self.was_empty and bool(listeners),
        )

    def keeps_on_air(self, mode: str, linger_seconds: float, now: float) -> bool:
        return mode == "always" or self.listeners != 0 or now < self.heard_at + linger_seconds
