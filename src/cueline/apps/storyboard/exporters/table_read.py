"""The table read: the animatic's sound alone, as WAV, MP3 or M4A."""

from collections.abc import Iterator

from cueline.apps.storyboard.exporters.preflight import HEARD, stage
from cueline.apps.storyboard.exporters.soundtrack import Soundtrack
from cueline.formats.exporting import Export
from cueline.media.mixdown import mix
from cueline.media.sound import Samples, write_sound


def export(export: Export) -> None:
    staged = stage(export, HEARD)
    sound = Soundtrack(staged.timeline, staged.tracks, export.files)

    def blocks() -> Iterator[Samples]:
        done = 0
        for block in mix(sound.layers, sound.samples, sound.channels):
            yield block
            done += block.shape[1]
            export.progress(done / sound.samples)

    write_sound(export.partial, blocks(), sound.channels, {"title": staged.title}, sound.chapters)
