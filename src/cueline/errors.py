"""Every error that Cueline raises on purpose. `code` is stable; the message is for people."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import ClassVar


class CuelineError(Exception):
    code: ClassVar[str] = "error"


class NotFound(CuelineError):
    """The document, item, position, slot or take never existed."""

    code = "not_found"


class StaleTarget(CuelineError):
    """The target existed, and has been deleted."""

    code = "stale_target"


class Conflict(CuelineError):
    """Someone else got there first: the item has changed, or the name is taken."""

    code = "conflict"


class NeedsConfirmation(Conflict):
    """It would start many runs on engines with an API key. Nothing was written."""

    code = "needs_confirmation"


class InvalidInput(CuelineError):
    """A value or a file cannot be used as it is."""

    code = "invalid_input"


class TooLarge(InvalidInput):
    code = "too_large"


class RecipeCycle(InvalidInput):
    code = "recipe_cycle"


class ConfigError(CuelineError):
    code = "bad_config"


class RenderFailed(CuelineError):
    """A take that was waited for, or that an export needs, is not coming."""

    code = "render_failed"


class WaitTimeout(CuelineError, TimeoutError):
    code = "wait_timeout"


class StoreUnavailable(CuelineError):
    """The database or the media store cannot be used just now."""

    code = "store_unavailable"


class DiskFull(StoreUnavailable):
    code = "disk_full"


class StoreRefused(StoreUnavailable):
    """It answered, and will not serve these settings. Waiting alone will not help."""

    code = "store_refused"


class NewerFormat(CuelineError):
    """The data was written by a later release."""

    code = "newer_format"


def suggest(name: str, known: Iterable[str]) -> str:
    """The sentence that follows "there is no such name"."""
    names = sorted(known)
    if close := get_close_matches(name, names, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."


def first_problem(error: Exception) -> str:
    """One line for a Pydantic error, or any other."""
    if not hasattr(error, "errors"):
        return str(error)
    problem = error.errors()[0]
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    return ": ".join([*map(str, problem["loc"]), message[:1].lower() + message[1:]])
