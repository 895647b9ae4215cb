"""The files that an editor's timeline refers to, each as the animatic shows or plays it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cueline.core.items import Item
from cueline.media.footage import Excerpt, Footage, Still
from cueline.media.mixing import Layer, mix
from cueline.media.pieces import Pieces, fingerprint
from cueline.media.sound import write_sound
from cueline.media.video import write_silent_mp4
from cueline.store.files import replacing

_UNSAFE = re.compile(r"[^A-Za-z0-9]+")


@dataclass(frozen=True, slots=True)
class Asset:
    """Its name holds a hash of what it is made from, so a file that is there is never changed."""

    path: Path
    write: Callable[[Path], object]

    def ensure(self) -> None:
        if not self.path.exists():
            with replacing(self.path) as unfinished:
                self.write(unfinished)


def picture_asset(folder: Path, item: Item, footage: Footage, pieces: Pieces) -> Asset:
    if isinstance(footage, Still):
        return Asset(_named(folder, item, footage, ".png"), partial(_write_still, footage))
    return Asset(_named(folder, item, footage, ".mp4"), partial(_write_clip, footage, pieces))


def sound_asset(folder: Path, item: Item, layer: Layer, count: int, channels: int) -> Asset:
    """A layer alone, at its level in the film, and filled out with silence to `count` samples."""
    layers = [replace(layer, start=0)]
    return Asset(
        _named(folder, item, (layers, count, channels), ".wav"),
        lambda path: write_sound(path, mix(layers, count, channels), channels),
    )


def _write_still(still: Still, path: Path) -> None:
    still.picture().save(path, "PNG", compress_level=1)


def _write_clip(excerpt: Excerpt, pieces: Pieces, path: Path) -> None:
    with path.open("wb") as file:
        write_silent_mp4(file, pieces.packets(excerpt), excerpt.screen)


def _named(folder: Path, item: Item, made_from: object, suffix: str) -> Path:
    # It ends in a letter, since editors take numbered pictures for the frames of one clip.
    label = _UNSAFE.sub("-", item.id).strip("-")[:80]
    return folder / f"{label}-{fingerprint(made_from)[:12]}-{item.kind}{suffix}"
