"""Items as a flat list, so that a page can read the part of a document that it shows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from pydantic import BaseModel, Field

from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.core.renders.status import SlotState, slot_status
from cueline.services.drawings import drawing_of
from cueline.web.reasons import page_reason, successor
from cueline.web.shapes import Fields, SlotInfo


class NodeSlot(SlotInfo):
    takes: int = Field(description="How many takes the slot has, placeholders aside.")
    wants_render: bool = Field(description="False if it is ready, pinned or has nothing to render.")
    uploaded: bool = Field(description="Whether the take in use is a person's own file.")
    explanation: str | None = Field(description="The reason, in words for a page.")
    switch: str | None = Field(description="The capability to switch, if that ends its wait.")
    drawn: bool = Field(description="Whether the stage fills it, for want of an image engine.")
    drawing_due: bool = Field(description="Whether `POST …/drawings` would draw it anew.")


class ItemNode(BaseModel):
    id: str
    kind: str
    version: int
    parent: str | None
    rank: str = Field(description="Siblings sort by this. It changes only when the item moves.")
    deleted: bool
    fields: Fields
    slots: dict[str, NodeSlot]
    children: dict[str, list[str]] = Field(description="The ids in each group, in order.")


class Nodes(BaseModel):
    event: int = Field(description="The last event that this answer includes.")
    items: list[ItemNode]


def read_nodes(document: Document, ids: Sequence[str], below: int) -> list[dict[str, Any]]:
    """The items with these ids, and the first `below` of their descendants in reading order."""
    document.load_items(ids)
    named = {item.id: item for item in map(document.lookup, ids) if item}
    lower = (each for item in named.values() for each in _descendants(item, below))
    items = named | {item.id: item for item in islice(lower, below)}
    document.load_takes(items)
    document.load_renders(items)
    return [_node(item) for item in items.values()]


def first_items(item: Item, most: int) -> Iterable[Item]:
    return islice(_descendants(item, most), most)


def _descendants(item: Item, most: int) -> Iterator[Item]:
    """Unlike `Item.walk`, this does not load all of a long list in order to start on it."""
    for ids in _children(item).values():
        item.document.load_items(ids[:most])
        for child in map(item.document.stored, ids[:most]):
            yield child
            yield from _descendants(child, most)


def _children(item: Item) -> dict[str, list[str]]:
    document = item.document
    return {
        group: [child for _, child in document.order(item.id, group)]
        for group in document.kind.groups_in(item.kind)
    }


def _node(item: Item) -> dict[str, Any]:
    alive = item.alive
    return {
        "id": item.id,
        "kind": item.kind,
        "version": item.version,
        "parent": item.parent_id,
        "rank": item.rank,
        "deleted": not alive,
        "fields": item.fields,
        "slots": {slot: node_slot(item, slot) for slot in item.spec.slots if alive},
        "children": _children(item),
    }


def node_slot(item: Item, slot: str) -> dict[str, Any]:
    status = slot_status(item, slot)
    takes = len({take.sha256 for take in item.takes(slot) if not take.placeholder})
    explanation = page_reason(item.document, status.reason)
    if engine := successor(item, slot) if status.unfinished else None:
        explanation = f"the model that this document uses is gone. {engine.name} has another"
    drawn, due = (False, False) if status.state is SlotState.FAILED else drawing_of(item, slot)
    return status.to_json() | {
        "drawn": drawn,
        "drawing_due": due,
        "takes": takes,
        "wants_render": status.wants_render,
        "uploaded": bool(status.take and status.take.recipe is None),
        "explanation": explanation,
        "switch": engine and engine.capability,
    }
