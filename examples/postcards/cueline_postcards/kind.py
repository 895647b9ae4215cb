"""A document of postcards. With no page of its own, it gets one drawn from its fields."""

from cueline import DocumentKind, Field, ItemKind, Slot

POSTCARD = ItemKind(
    "postcard",
    {"to": Field(str, ""), "message": Field(str, "")},
    {"picture": Slot(holds="image", required=False)},
)
POSTCARDS = DocumentKind("postcards", [POSTCARD])
