"""Chooses the art of a page or a cover, for the screen and for print alike."""

from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image, ImageOps

from cueline.apps.comic.layout import Box
from cueline.apps.comic.parts import (
    FINAL,
    PROOF,
    is_one_picture,
    is_uploaded,
    panels_with_boxes,
    slot_for,
)
from cueline.apps.comic.paste_up import paste_up
from cueline.apps.comic.recipes import MOST_SCALE, paste_up_params, shown_take
from cueline.core.documents.items import Item
from cueline.core.renders.recipes import Recipe
from cueline.core.renders.slots import contents
from cueline.core.renders.takes import Take
from cueline.media import prints
from cueline.media.papers import PAPERS
from cueline.media.stills import fitted, is_shaped_like, open_still
from cueline.store.files import Files

BEST = "best"


@dataclass
class Art:
    """`slots` says which take of the sheet, or of each of its panels, is printed."""

    sheet: Item
    slots: dict[Item, str]
    gaps: list[Box] = field(default_factory=list)

    @classmethod
    def of(cls, sheet: Item, quality: str) -> "Art":
        """With the `quality` best, a final is printed wherever one was asked for."""
        held = is_one_picture(sheet) or _is_picked(sheet, quality)
        parts = [sheet] if held else sheet.children()
        return cls(sheet, {part: _slot_of(part, quality) for part in parts})

    def box_of(self, part: Item) -> Box:
        whole = Box(0, 0, *PAPERS[self.sheet.root["paper"]])
        return whole if part is self.sheet else panels_with_boxes(self.sheet)[part]

    def shown_slot(self, part: Item) -> str:
        """A proof stands in until its final has come."""
        take, proof = shown_take(part, self.slots[part]), part.take(PROOF)
        is_proof = take is None or (proof is not None and proof.sha256 == take.sha256)
        return PROOF if is_proof and not is_uploaded(part, FINAL) else FINAL

    @property
    def is_trimmed(self) -> bool:
        """Art is trimmed to fill its place, unless that would cut words which are drawn in it."""
        take = self._takes().get(self.sheet)
        if self.sheet["lettering"] or not (take and take.width and take.height):
            return True
        return is_shaped_like((take.width, take.height), PAPERS[self.sheet.root["paper"]])

    def mark_missing(self, part: Item) -> None:
        self.gaps.append(self.box_of(part))

    def _pasted(self, files: Files) -> Path | None:
        """The JPEG of these very panels, if one has been rendered."""
        # An upload may have been pasted up by a release that ignored its colour profile.
        if self.sheet in self.slots or any(not take.recipe for take in self._takes().values()):
            return None
        inputs = {str(panel.position): take.sha256 for panel, take in self._takes().items()}
        for held in (contents(self.sheet, slot) for slot in (PROOF, FINAL)):
            if held.fresh and held.take and isinstance(held.plan, Recipe):
                if held.plan.inputs == inputs:
                    return files.path(held.take.sha256)
        return None

    def jpeg(self, files: Files) -> bytes:
        pasted = self._pasted(files)
        return pasted.read_bytes() if pasted else prints.jpeg(self.picture(files))

    def picture(self, files: Files) -> Image.Image:
        """In the shape of the paper."""
        if pasted := self._pasted(files):
            return open_still(pasted)
        takes = self._takes()
        if self.sheet in takes:
            return self._on_paper(open_still(files.path(takes[self.sheet].sha256)))
        if self.sheet in self.slots:
            return self._on_paper(Image.new("RGB", (8, 8), "white"))
        paths = {str(panel.position): files.path(take.sha256) for panel, take in takes.items()}
        return paste_up(paste_up_params(self.sheet, takes), paths)

    def _takes(self) -> dict[Item, Take]:
        return {part: take for part, slot in self.slots.items() if (take := shown_take(part, slot))}

    def _on_paper(self, picture: Image.Image) -> Image.Image:
        width, height = PAPERS[self.sheet.root["paper"]]
        trimmed = self.is_trimmed
        scale = (min if trimmed else max)(picture.width / width, picture.height / height)
        across, down = (max(1, round(side * min(scale, MOST_SCALE))) for side in (width, height))
        size = across, down
        return ImageOps.fit(picture, size) if trimmed else fitted(picture, size, "white")


def _is_picked(page: Item, quality: str) -> bool:
    """A picked proof of a whole page gives way to finals, and to finished art for a panel."""
    if (final := contents(page, FINAL)).pinned and final.take:
        return True
    has_finals = any(_slot_of(panel, quality) == FINAL for panel in page.children())
    return contents(page, PROOF).pinned and not has_finals


def _slot_of(part: Item, quality: str) -> str:
    best = FINAL if FINAL in part.wanted_slots() else PROOF
    return slot_for(part, best if quality == BEST else quality)
