"""Limits on a field's values, to put in its `Annotated` type."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Passes:
    """A check for Pydantic that does not import it, since most commands check nothing."""

    check: Callable[[Any], object]

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import AfterValidator

        return AfterValidator(self._checked).__get_pydantic_core_schema__(source, handler)

    def _checked(self, value: Any) -> Any:
        self.check(value)
        return value


def between(least: float, most: float) -> Passes:
    def check(value: float) -> None:
        if not least <= value <= most:
            raise ValueError(f"it must be from {least:g} to {most:g}")

    return Passes(check)
