"""Finds the parts of a comic from one another."""

from cueline.apps.comic.layout import Box, panel_boxes
from cueline.core.documents.items import Item
from cueline.core.renders.slots import pin_field

PROOF, FINAL = "proof", "final"
_UNSEEN = ("caption", "sfx")


def is_sheet(item: Item) -> bool:
    return item.kind in ("page", "cover") and item.document.kind.name in ("comic", "volume")


def is_right_to_left(item: Item) -> bool:
    return bool(item.root["direction"] == "right-to-left")


def panels_with_boxes(page: Item) -> dict[Item, Box]:
    panels = page.children()
    sizes = tuple(panel["size"] for panel in panels)
    boxes = panel_boxes(
        sizes, page.root["paper"], page["rows"], right_to_left=is_right_to_left(page)
    )
    return dict(zip(panels, boxes, strict=True))


def seen_balloons(panel: Item) -> list[Item]:
    """Those whose speaker is in the picture."""
    spoken = (each for each in panel.children() if each["type"] not in _UNSEEN)
    return [each for each in spoken if not each["off_panel"]]


def speakers_in(panel: Item) -> list[str]:
    """Those who are seen to speak, in the order that they first do."""
    names = (each["character"].strip() for each in seen_balloons(panel))
    return list(dict.fromkeys(filter(None, names)))


def is_uploaded(item: Item, slot: str) -> bool:
    pin = item.values.get(pin_field(slot))
    return bool(pin) and any(
        take.recipe is None and take.sha256 == item.values[pin_field(slot)]["take"]
        for take in item.takes(slot)
    )


def slot_for(item: Item, wanted: str) -> str:
    """Finished art is used whichever is wanted, and a proof wherever the final was removed."""
    if is_uploaded(item, FINAL):
        return FINAL
    pin = item.values.get(pin_field(FINAL))
    return PROOF if pin and pin["take"] is None else wanted


def is_one_picture(sheet: Item) -> bool:
    """Whether a page or cover is drawn whole, and not pasted up from panels."""
    return (
        sheet.kind != "page"
        or (sheet["art"] or sheet.root["art"]) == "page"
        or not sheet.children()
        or is_uploaded(sheet, PROOF)
        or is_uploaded(sheet, FINAL)
    )


def page_number(page: Item) -> int:
    """Its place among the pages, which the front cover has no part in."""
    first = page.sibling(1 - page.position)
    return page.position - (first is not None and first.kind != page.kind)


def part_name(item: Item) -> str:
    """As the page shows it, such as `page 2, panel 1`."""
    if item.kind == "panel":
        return f"{sheet_name(item.parent)}, panel {item.position}"
    return sheet_name(item)


def sheet_name(sheet: Item) -> str:
    return f"page {page_number(sheet)}" if sheet.kind == "page" else f"the {sheet['side']} cover"
