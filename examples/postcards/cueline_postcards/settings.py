"""The `[postcards]` table of `cueline.toml`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    sender: str = "A friend"
