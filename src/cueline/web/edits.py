"""The edits that a request can ask for. A route makes one; a batch makes several at once."""

from typing import Annotated, Literal

from pydantic import Field

from cueline.core.documents.editor import Editor, Placed
from cueline.core.documents.ids import ROOT
from cueline.core.documents.items import Item
from cueline.core.renders.records import UrgencyName
from cueline.errors import Conflict
from cueline.web.shapes import Body, Fields


class NewItem(Body):
    kind: str
    fields: Fields = Field(default_factory=dict)
    parent: str | None = None
    before: str | None = Field(default=None, description="Null puts it at the end of its parent.")
    id: str | None = Field(
        default=None, description="Lets a later edit in one batch refer to the item."
    )

    def add(self, editor: Editor) -> Placed:
        return editor.add(
            self.kind, self.fields, parent=self.parent, before=self.before, id=self.id
        )


class NewFields(Body):
    fields: Fields = Field(description="Null resets a field.")
    version: int | None = Field(default=None, description="Refuse if the item has changed since.")
    expected: Fields = Field(
        default_factory=dict, description="Refuse if any of these fields now holds another value."
    )

    def change(self, editor: Editor, target: str) -> Placed:
        item = editor.item(target)
        for name, value in self.expected.items():
            if item[name] not in (value, self.fields.get(name, value)):
                raise Conflict(f"Someone else has changed the {name} of this {item.kind}.")
        return editor.change(item, self.fields, version=self.version)


class NewPlace(Body):
    before: str | None = Field(default=None, description="Null moves it to the end of its parent.")
    parent: str | None = None

    def move(self, editor: Editor, target: str) -> Placed:
        return editor.move(target, before=self.before, parent=self.parent)


class Ask(Body):
    urgency: UrgencyName = "normal"
    new_take: bool = Field(default=False, description="Render it again, with another seed.")

    def render(self, editor: Editor, target: str, slot: str) -> None:
        ask = editor.new_take if self.new_take else editor.render
        ask(target, slot, urgency=self.urgency)


class OnItem(Body):
    item: str = Field(
        default=ROOT, description="An id or a position. Left out, the document itself."
    )


class Add(NewItem):
    op: Literal["add"]


class ChangeItem(NewFields, OnItem):
    op: Literal["change"]


class MoveItem(NewPlace, OnItem):
    op: Literal["move"]


class Delete(Body):
    op: Literal["delete", "restore"]
    item: str


class RenderSlot(Ask, OnItem):
    op: Literal["render"]
    slot: str


class Pin(OnItem):
    op: Literal["pin"]
    slot: str
    sha256: str | None = Field(description="One of the slot's takes, or null to lift the pin.")


class LeaveEmpty(OnItem):
    op: Literal["leave_empty"]
    slot: str


Edit = Annotated[
    Add | ChangeItem | MoveItem | Delete | RenderSlot | Pin | LeaveEmpty, Field(discriminator="op")
]


def apply(editor: Editor, edit: Edit) -> Placed:
    match edit:
        case Add():
            return edit.add(editor)
        case ChangeItem():
            return edit.change(editor, edit.item)
        case MoveItem():
            return edit.move(editor, edit.item)
        case Delete():
            return editor.delete(edit.item) if edit.op == "delete" else editor.restore(edit.item)
        case RenderSlot():
            edit.render(editor, edit.item, edit.slot)
        case Pin(sha256=str(sha256)):
            editor.pick(edit.item, edit.slot, sha256)
        case LeaveEmpty():
            editor.leave_empty(edit.item, edit.slot)
        case Pin():
            editor.unpin(edit.item, edit.slot)
    return placed(editor.item(edit.item))


def placed(item: Item) -> Placed:
    return Placed(item.id, item.parent_id, item.position, item.version)
