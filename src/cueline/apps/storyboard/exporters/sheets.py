"""A storyboard as a PDF: each shot's frame, with what happens and what is said."""

from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from cueline.apps.storyboard.timeline import TimedShot, timeline_of
from cueline.core.documents.items import Item
from cueline.core.renders.slots import contents
from cueline.errors import InvalidInput
from cueline.formats.exporting import Export
from cueline.media.papers import PAPERS
from cueline.media.parallel import in_parallel
from cueline.media.pdf_merge import Binder, in_parts
from cueline.media.prints import jpeg, printables
from cueline.media.screen import Screen
from cueline.media.stills import fitted, open_still
from cueline.speech.markup import plain_text

_TEMPLATE = Path(__file__).with_name("sheets.typ")
# Columns, rows, and whether the paper lies on its side.
_GRIDS = {
    "1": (1, 1, True),
    "2": (1, 2, False),
    "3": (1, 3, False),
    "4": (2, 2, True),
    "6": (3, 2, True),
    "8": (2, 4, False),
    "9": (3, 3, True),
    "12": (4, 3, True),
}
_MARGIN, _HEAD, _GAP = 30.0, 48.0, 14.0
# 180 to the inch.
_PIXELS_A_POINT = 2.5
_PANELS_A_PART = 36


@dataclass(frozen=True)
class _Grid:
    """In points. The words go under the frame, or `beside` it if that leaves the frame larger."""

    paper: tuple[float, float]
    columns: int
    rows: int
    cell: tuple[float, float]
    frame: tuple[float, float]
    beside: bool

    @classmethod
    def of(cls, panels: str, paper: str, aspect: float) -> "_Grid":
        columns, rows, on_its_side = _chosen("panels", panels, _GRIDS)
        width, height = sorted(_chosen("paper", paper, PAPERS), reverse=on_its_side)
        wide = (width - 2 * _MARGIN - _GAP * (columns - 1)) / columns
        tall = (height - _MARGIN - _HEAD - _GAP * (rows - 1)) / rows - 0.1
        above = min(wide, tall * (0.76 if rows == 1 else 0.56) * aspect)
        beside = min(wide * 0.58, tall * aspect)
        across = max(above, beside)
        return cls(
            (width, height), columns, rows, (wide, tall), (across, across / aspect), beside > above
        )


def export(export: Export) -> None:
    timeline = timeline_of(export.document, export.selection, export.cache)
    screen, shots, options = timeline.screen, timeline.shots, export.options
    aspect = screen.width / screen.height
    grid = _Grid.of(options.get("panels", "6"), options.get("paper", "a4"), aspect)
    if not shots:
        raise InvalidInput(f"{export.document.name} has no shots.")
    gaps = {gap.address.item for gap in export.require((shot.item, "frame") for shot in shots)}
    size = _pixels(grid.frame, screen)

    def shrunk(sha256: str) -> bytes:
        still = open_still(export.files.path(sha256))
        factor = max(1, min(still.width // size[0], still.height // size[1]))
        return jpeg(fitted(still.reduce(factor), size), quality=80)

    def panel(shot: TimedShot, names: dict[str, str]) -> dict[str, Any]:
        picture = shot.frame and names[shot.frame.sha256]
        return _words(shot, screen) | {"picture": picture, "gap": shot.item.id in gaps}

    title = export.document["title"] or export.document.name
    board = {
        "title": title,
        "grid": {**vars(grid), "margin": _MARGIN, "head": _HEAD, "gap": _GAP},
    }
    length = _PANELS_A_PART - _PANELS_A_PART % (grid.columns * grid.rows)
    parts = list(in_parts(shots, length))
    frames = [{shot.frame.sha256 for shot in part if shot.frame} for part in parts]
    book = Binder(_TEMPLATE, title, export.document["author"])
    with closing(in_parallel(shrunk, list(chain(*frames)), export.progress)) as jpegs:
        for part, its_frames in zip(parts, frames, strict=True):
            with printables(islice(jpegs, len(its_frames))) as pictures:
                names = dict(zip(its_frames, pictures, strict=True))
                own = {"shots": [panel(shot, names) for shot in part], "after": book.pages}
                book.add(board | own, pictures)
    book.write(export.partial)


def _words(shot: TimedShot, screen: Screen) -> dict[str, Any]:
    item, scene = shot.item, shot.item.parent
    seconds = float(screen.seconds(shot.frames)) if _is_timed(item) else item["seconds"]
    length = seconds and f"{seconds:.1f} s"
    into = f"{shot.into.kind.capitalize()} in" if shot.into.after else None
    out = "Fade out" if item["fade_out"] else None
    return {
        "number": shot.label,
        "move": shot.move and [list(shot.move.start), list(shot.move.end)],
        "titles": shot.titles,
        "heading": plain_text(scene["heading"]),
        "opens": item.position == 1,
        "facts": "  ·  ".join(filter(None, [item["framing"], item["camera"], length, into, out])),
        "action": plain_text(item["description"]),
        "lines": [_line(line) for line in item.children()],
        "notes": item["notes"],
    }


def _line(line: Item) -> dict[str, str]:
    asides = [f"({aside})" for name in ("extension", "direction") if (aside := line[name])]
    return {"who": " ".join([line["character"], *asides]), "text": plain_text(line["text"])}


def _is_timed(shot: Item) -> bool:
    """Until its speech is rendered, a shot's length is only a guess."""
    spoken = [(shot, "narration"), *((line, "voice") for line in shot.children())]
    return not any(contents(*each).wants_render for each in spoken)


def _pixels(frame: tuple[float, float], screen: Screen) -> tuple[int, int]:
    """A whole fraction of the frame's own size, which is the quickest to shrink to."""
    factor = max(1, round(screen.width / (frame[0] * _PIXELS_A_POINT)))
    return screen.width // factor, screen.height // factor


def _chosen(option: str, value: str, choices: dict[str, Any]) -> Any:
    if value.lower() not in choices:
        raise InvalidInput(f"The option {option} is one of {', '.join(choices)}, not {value!r}.")
    return choices[value.lower()]
