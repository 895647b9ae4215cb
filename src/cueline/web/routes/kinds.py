"""What a kind of document is made of, so that a client can edit one that it does not know."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field, PydanticUserError, TypeAdapter

from cueline.core.documents import kinds
from cueline.errors import NotFound, suggest
from cueline.formats.registry import export_suffixes
from cueline.plugins import plugin_names
from cueline.web.context import ThisWorkspace

router = APIRouter(prefix="/api/kinds", tags=["kinds"])


class SlotSpec(BaseModel):
    holds: str | None
    required: bool
    rendered: bool = Field(description="False if it takes only uploads.")


class ItemSpec(BaseModel):
    fields: dict[str, dict[str, Any]] = Field(description="A JSON Schema for each.")
    slots: dict[str, SlotSpec]
    parents: list[str]
    group: str


class KindSpec(BaseModel):
    name: str
    items: dict[str, ItemSpec] = Field(description="`document` has the document's own fields.")
    exports: list[str]


@router.get("/{kind}")
def read_kind(workspace: ThisWorkspace, kind: str) -> KindSpec:
    declared = workspace.kind(kind)
    if isinstance(declared, kinds.UnknownKind):
        raise NotFound(f"There is no kind {kind!r} here. {suggest(kind, plugin_names('kinds'))}")
    items = [declared.item_kind(kinds.ROOT_KIND), *declared.items]
    specs = {item.name: _item_spec(item) for item in items}
    # An archive holds what sync sends.
    exports = [each for each in export_suffixes(kind) if declared.syncs or each != "cueline"]
    return KindSpec(name=kind, items=specs, exports=exports)


def _item_spec(item: kinds.ItemKind) -> ItemSpec:
    return ItemSpec(
        fields={name: _schema(field) for name, field in item.fields.items()},
        slots={
            name: SlotSpec(holds=slot.holds, required=slot.required, rendered=bool(slot.recipe))
            for name, slot in item.slots.items()
        },
        parents=list(item.parents),
        group=item.group,
    )


def _schema(field: kinds.Field) -> dict[str, Any]:
    try:
        return TypeAdapter(field.type).json_schema()
    except PydanticUserError:
        # A type with a validator of its own may have no schema, and then anything may be tried.
        return {}
