"""The files that an editor's timeline refers to, each as the animatic shows or plays it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from cueline.apps.storyboard.media_names import file_name
from cueline.core.documents.document import Document
from cueline.core.documents.items import Item
from cueline.media.footage import Still
from cueline.media.mixdown import Layer, mix
from cueline.media.parallel import Batch
from cueline.media.pieces import Pieces, fingerprint
from cueline.media.sound import write_sound
from cueline.media.stretches import Stretch
from cueline.media.video import write_silent_mp4
from cueline.store.files import make_folder, replacing
from cueline.store.scratch import sweep_partials


class Assets:
    """Collects the files for one folder, and then writes those that it lacks."""

    def __init__(self, board: Document, folder: Path, pieces: Pieces) -> None:
        self._board = board
        self._folder = folder
        self._pieces = pieces
        self._batch = Batch()
        self._writers: dict[Path, Callable[[Path], None]] = {}

    def picture(self, item: Item, stretch: Stretch) -> Path:
        if isinstance(still := stretch.piece, Still):
            return self._add(item, still, ".png", partial(_write_still, still))
        return self._add(item, stretch, ".mp4", partial(self._write_clip, stretch))

    def sound(self, item: Item, layer: Layer, count: int, channels: int) -> Path:
        """A layer alone, at its level in the film, filled out with silence to `count` samples."""
        layers = [replace(layer, start=0)]

        def write(path: Path) -> None:
            write_sound(path, self._batch.until_stopped(mix(layers, count, channels)), channels)

        return self._add(item, (layers, count, channels), ".wav", write)

    def write(self, progress: Callable[[float], None]) -> None:
        make_folder(self._folder)
        sweep_partials(self._folder)
        self._batch.run(
            self._write, [path for path in self._writers if not path.exists()], progress
        )

    def _add(self, item: Item, source: object, suffix: str, write: Callable[[Path], None]) -> Path:
        path = self._folder / file_name(self._board, item, fingerprint(source), suffix)
        self._writers[path] = write
        return path

    def _write(self, path: Path) -> None:
        with replacing(path) as unfinished:
            self._writers[path](unfinished)

    def _write_clip(self, stretch: Stretch, path: Path) -> None:
        packets = self._batch.until_stopped(stretch.packets(self._pieces))
        with path.open("wb") as file:
            write_silent_mp4(file, packets, stretch.source.screen)


def _write_still(still: Still, path: Path) -> None:
    still.picture().save(path, "PNG", compress_level=1)
