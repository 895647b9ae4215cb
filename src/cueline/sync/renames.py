"""Peers tell each other of renames when they meet, so that a document has one name on both."""

from collections.abc import Callable, Sequence
from dataclasses import astuple

from cueline.core.documents.names import Renamed, rename, renamed_documents
from cueline.core.store import Store
from cueline.core.view import View
from cueline.errors import Conflict
from cueline.sync.messages import Listing, Rename

IsShared = Callable[[str], bool]


def renames_among(view: View, shared: IsShared) -> list[Rename]:
    """Those of documents that are shared now, or were under an earlier name."""
    return [
        Rename(*astuple(each))
        for each in renamed_documents(view)
        if any(map(shared, [each.name, *each.formerly]))
    ]


def follow(store: Store, theirs: Sequence[Rename], shared: IsShared) -> None:
    """Rename here what the peer has renamed, where both names are shared with it."""
    if not theirs:
        return
    with store.read() as view:
        mine = renamed_documents(view)
        if not any(_name_here(view, mine, each, shared) for each in theirs):
            return
    with store.write() as write:
        for each in theirs:
            if old := _name_here(write, renamed_documents(write), each, shared):
                rename(write, old, each.name, at=each.at)


def require_one_name(store: Store, name: str, mine: Sequence[Rename], listing: Listing) -> None:
    """After a rename that the other side could not follow, a sync would make a second copy."""
    there = {each.name: each.identity for each in listing.documents}
    if not any(name in each.formerly for each in (*mine, *listing.renames)):
        return
    with store.read() as view:
        held = view.find(name)
        for each in listing.renames if held and name not in there else ():
            if held and _was(each, name, held.identity) and not view.find(each.name):
                raise _stranded(name, each.name, "The peer has")
        for each in mine if not held and name in there else ():
            if _was(each, name, there[name]) and each.name not in there:
                raise _stranded(name, each.name, "This workspace has")


def _was(renamed: Rename, name: str, identity: str) -> bool:
    return name in renamed.formerly and renamed.identity == identity


def _stranded(old: str, new: str, who: str) -> Conflict:
    return Conflict(
        f"{who} renamed {old!r} to {new!r}. Share both names on both sides until the next sync, "
        f"or run `cueline rename` on the side that still has {old!r}."
    )


def _name_here(view: View, mine: Sequence[Renamed], theirs: Rename, shared: IsShared) -> str | None:
    """What the peer's document is still called here. Of two renames, the later stands."""
    holder = view.find(theirs.name)
    is_taken = holder and (holder.root.alive or holder.identity == theirs.identity)
    if is_taken or not shared(theirs.name):
        return None
    also_renamed = [each.name for each in mine if set(each.formerly) & set(theirs.formerly)]
    times = {each.name: each.at for each in mine}
    for name in filter(shared, [*reversed(theirs.formerly), *also_renamed]):
        document = view.find(name)
        if document and document.identity == theirs.identity and document.kind.syncs:
            is_later = name not in times or (theirs.at, theirs.name) > (times[name], name)
            return name if is_later else None
    return None
