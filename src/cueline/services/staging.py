"""Seeing and directing a shot or a panel that the stage draws."""

import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import orjson

from cueline.cast.appearance import actor
from cueline.cast.characters import CAST
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import Item
from cueline.core.store import Store
from cueline.errors import InvalidInput
from cueline.stage.camerawork import camera_for
from cueline.stage.direction import Instruction, directed
from cueline.stage.drags import Drag
from cueline.stage.draw.frame import svg
from cueline.stage.draw.plan import Area, area_of, plan_svg
from cueline.stage.geometry import Camera
from cueline.stage.offer import drawn_slots
from cueline.stage.other_angles import other_angles
from cueline.stage.records import read_notes, to_json
from cueline.stage.report import report

_FIELD = "staging"


class StageDirector:
    """One shot or panel, to look at and to direct. Each call reads it as it stands."""

    def __init__(self, store: Store, name: str, item: str) -> None:
        self._store, self._name, self._item = store, name, item

    def view(self) -> "StageView":
        with self._store.read() as view:
            return StageView(view.document(self._name).item(self._item))

    def direct(
        self,
        typed: str = "",
        *,
        camera: Mapping[str, Any] | None = None,
        people: Mapping[str, Mapping[str, Any] | None] | None = None,
        drag: Drag | None = None,
        reset: bool = False,
        preview: bool = False,
    ) -> "StageView":
        """Make one change, which is one undo. A `preview` shows it and stores nothing."""
        change = Instruction(typed, camera or {}, people or {}, drag, reset)
        if change == Instruction():
            return self.view()
        if preview:
            with self._store.read() as view:
                item = view.document(self._name).item(self._item)
                # This view's items are its own copies, so nobody else sees the change.
                item.values = item.values | {_FIELD: _directed(item, change)}
                item.document.remembered.clear()
                return StageView(item)
        with self._store.write() as write:
            editor = write.editor(self._name)
            item = editor.item(self._item)
            editor.change(item, {_FIELD: _directed(item, change) or None})
            return StageView(item)


class StageView:
    """A shot as it was staged when it was read."""

    def __init__(self, item: Item) -> None:
        if not (slots := drawn_slots(item)):
            raise InvalidInput(f"The stage draws shots and panels, and this is a {item.kind}.")
        self.slot, drawn = next(iter(slots.items()))
        self.item = item.id
        self.notes: dict[str, Any] = item.values.get(_FIELD) or {}
        self.blocking, self.picture = drawn.blocking(item), drawn.picture(item)
        self._place = _position(item)
        self._neighbours = {"previous": _neighbour(item, -1), "next": _neighbour(item, 1)}

    @cached_property
    def camera(self) -> Camera:
        return camera_for(self.picture)

    def frame(self) -> str:
        """As SVG."""
        return svg(self.picture)

    def area(self, last: Area | None = None) -> Area:
        return area_of(self.blocking, self.camera, last)

    def plan(self, area: Area | None = None) -> str:
        """As SVG."""
        shown = [each.name for each in self.picture.figures]
        return plan_svg(self.blocking, self.camera, area or self.area(), shown)

    def report(self) -> dict[str, Any]:
        """`figures` are those in frame, and `present` all who are there."""
        now, picture = self.blocking, self.picture
        present = [to_json(each) for each in now.figures]
        unframed = [present, now.scenery, now.setup.thing, picture.width, picture.height]
        return report(picture) | {
            "item": self.item,
            "slot": self.slot,
            "position": self._place,
            **self._neighbours,
            "width": picture.width,
            "height": picture.height,
            "subjects": list(now.setup.subjects),
            "over": now.setup.over,
            "present": present,
            "notes": self.notes,
            "angles": other_angles(now),
            "blocking": f"{zlib.crc32(orjson.dumps(unframed)):08x}",
        }


def _directed(item: Item, change: Instruction) -> dict[str, Any]:
    now = StageView(item)
    item.spec.field(_FIELD)
    cast = [actor(each) for each in item.root.children(CAST) if each["name"]]
    return directed(read_notes(now.notes), change, now.blocking, now.camera, cast)


def _position(item: Item) -> str:
    """As the command takes it: `scene 3 shot 2`."""
    if item.id == ROOT:
        return ""
    alike = item.position
    if not item.parent_id:
        # Covers stand among a comic's pages.
        earlier = item.parent.children(item.spec.group)[:alike]
        alike = sum(each.kind == item.kind for each in earlier)
    return f"{_position(item.parent)} {item.kind} {alike}".strip()


def _neighbour(item: Item, step: int) -> str | None:
    """The next of its kind that way, in its own scene or page or in another."""
    found, holder = item.sibling(step), item.parent
    while not found and holder.id != ROOT and (beside := holder.sibling(step)):
        holder = beside
        found = next(iter(holder.children(item.spec.group)[::step]), None)
    return found.id if found and found.kind == item.kind else None
