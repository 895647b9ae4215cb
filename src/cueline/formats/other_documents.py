"""Decides whether a file is a new draft of a document, or another one with the same name."""

from pathlib import Path

from cueline.errors import Conflict
from cueline.formats.matcher import Matches

# A draft shares this much of the shorter of the two, and keeps this much of the document.
_SHARED, _KEPT = 0.3, 0.1


class AnotherDocument(Conflict):
    """The file would replace a document that it may have nothing to do with."""

    choices = ("name", "replace")


def is_related(matches: Matches) -> bool:
    return matches.shared >= _SHARED and matches.kept >= _KEPT


def require_same_file(name: str, path: str | None, last_path: str | None) -> None:
    """A file that has moved is the same file. One beside the first is another."""
    if path and last_path and path != last_path and _exists(last_path):
        raise AnotherDocument(
            f"There is already a document {name!r}, from {last_path}. Give this file another "
            f"--name, or --name {name} if it is a new draft of that one."
        )


def require_related(name: str, matches: Matches) -> None:
    if not is_related(matches):
        raise AnotherDocument(
            f"There is already a document {name!r}, and this file has little in common with it. "
            "Give it another --name, or replace its text with `cueline import --replace`."
        )


def _exists(path: str) -> bool:
    try:
        return Path(path).exists()
    except OSError:
        return False
