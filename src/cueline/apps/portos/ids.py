"""PortOS's own rule for giving ids to scenes and shots that lack them. Pure."""

from typing import Any

from cueline.core.documents.ids import ROOT, first_free, positional_id


def stamped_ids(entries: list[Any], kind: str) -> list[str | None]:
    """An id for each entry. One that is not an object holds its position, and gets none."""
    own = [_own_id(entry) for entry in entries]
    reserved = {each for each in own if each}
    held: set[str] = set()
    ids: list[str | None] = []
    for position, (entry, entry_id) in enumerate(zip(entries, own, strict=True), 1):
        if isinstance(entry, dict):
            if entry_id is None or entry_id in held:
                entry_id = first_free(positional_id(kind, position, ROOT), reserved)
                reserved.add(entry_id)
            held.add(entry_id)
        ids.append(entry_id)
    return ids


def _own_id(entry: Any) -> str | None:
    found = entry.get("id") if isinstance(entry, dict) else None
    return found if isinstance(found, str) and found.strip() else None
