"""Who or what is making the writes of this thread or task, for their entries to say."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace

from cueline.core.documents.ids import check_name
from cueline.core.history.entries import HistoryAction


@dataclass(frozen=True, slots=True)
class Origin:
    """`source` names the file of an import, or the peer of a sync."""

    action: HistoryAction = HistoryAction.EDIT
    source: str = ""
    author: str = ""


_origin = ContextVar("origin", default=Origin())  # noqa: B039 (it is frozen)
current_origin = _origin.get


@contextmanager
def author(name: str) -> Iterator[None]:
    """Edits made inside are this author's, and an undo inside takes back only theirs."""
    if name:
        check_name(name, "an author")
    with _set(replace(current_origin(), author=name)):
        yield


@contextmanager
def coming_from(action: HistoryAction, source: str) -> Iterator[None]:
    # A file's name need not be valid text.
    readable = source.encode(errors="replace").decode()
    with _set(replace(current_origin(), action=action, source=readable)):
        yield


@contextmanager
def _set(origin: Origin) -> Iterator[None]:
    token = _origin.set(origin)
    try:
        yield
    finally:
        _origin.reset(token)
