"""Documents and items as `cueline show` prints them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import orjson

from cueline.cli.reports import described_counts, item_counts, summary
from cueline.core.documents.document import Document
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import Item
from cueline.core.renders.status import SlotState, SlotStatus, slot_status
from cueline.core.renders.takes import Take
from cueline.plugins import application_parts
from cueline.workspace import Workspace

SHORT_HASH = 10


def overview(document: Document) -> dict[str, Any]:
    states = Counter(each.state.value for item in document.root.walk() for each in _in_use(item))
    return {
        "name": document.name,
        "kind": document.kind.name,
        "title": document.root.values.get("title"),
        "items": dict(item_counts(document)),
        "slots": dict(states),
    }


def tree(document: Document) -> Iterator[str]:
    yield f"{document.name}: a {document.kind.name} with {described_counts(document)}"
    yield from _fields(document.root, "  ")
    for item in document.root.walk():
        if item.id != ROOT:
            indent = "  " * (len(item.lineage()) - 2)
            voice = f"({item.values['voice']})" if item.values.get("voice") else ""
            slots = [f"[{each.address.slot}: {_state(each)}]" for each in _in_use(item)]
            yield indent + "  ".join(filter(None, (item.id, summary(item), voice, *slots)))


def details(workspace: Workspace, item: Item) -> Iterator[str]:
    yield f"{item.id}: a {item.kind} at position {item.position}, version {item.version}"
    yield from _fields(item, "  ")
    for describe in application_parts("details"):
        yield from (f"  {label}: {text}" for label, text in describe(item))
    for slot in item.spec.slots:
        status = slot_status(item, slot)
        yield f"  {slot}: {_state(status)}"
        for number, take in enumerate(item.takes(slot), 1):
            mark = "*" if status.take and take.sha256 == status.take.sha256 else " "
            yield f"   {mark} {number}  {take.sha256[:SHORT_HASH]}  {_take(workspace, take)}"


def _in_use(item: Item) -> list[SlotStatus]:
    """Without the slots that are empty because nothing is wanted of them."""
    wanted = item.wanted_slots()
    used = [slot for slot in item.spec.slots if slot in wanted or item.takes(slot)]
    statuses = (slot_status(item, slot) for slot in used)
    return [each for each in statuses if each.state is not SlotState.EMPTY or each.wants_render]


def _fields(item: Item, indent: str) -> Iterator[str]:
    """As `cueline set` takes them."""
    for name, value in item.fields.items():
        if value in (None, "", {}, []) or name.endswith("_options"):
            continue
        if isinstance(value, dict):
            yield from (f"{indent}{name}.{key} = {_typed(each)}" for key, each in value.items())
        else:
            yield f"{indent}{name} = {_typed(value)}"


def _typed(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return ",".join(value)
    return value if isinstance(value, str) else orjson.dumps(value).decode()


def _state(status: SlotStatus) -> str:
    drawn = status.take and status.take.placeholder
    notes = ("pinned" * status.pinned, "placeholder" if drawn else "", status.reason)
    return ", ".join(filter(None, (status.state.value, *notes)))


def _take(workspace: Workspace, take: Take) -> str:
    if take.text is not None:
        return take.text
    extent = f"{take.seconds:.1f} s" if take.seconds else f"{take.width}x{take.height}"
    return (
        f"{take.media_type}, {extent}{'' if take.recipe else ', uploaded'}  {workspace.path(take)}"
    )
