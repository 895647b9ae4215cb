"""An AAC track made of passages that are encoded apart, and joined in the silence between them.

Each passage is placed by its own position on the whole track, to the nearest packet (within
11 ms), so no error builds up, and moving a passage does not change its packets.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat

from cueline.media.mixdown import Layer, mix
from cueline.media.pieces import Pieces
from cueline.media.sound import SoundEncoder, silence

PACKET_SAMPLES = 1024
# Room for a passage's last packets, the next one's first, and the rounding of both.
SEAM = 5 * PACKET_SAMPLES
_BATCH = 1024


@dataclass(frozen=True, slots=True)
class Passage:
    """Layers with no `SEAM` of silence between them. The first starts at 0."""

    layers: tuple[Layer, ...]
    channels: int

    def encode(self) -> Iterator[bytes]:
        encoder = SoundEncoder("aac", self.channels)
        for block in mix(self.layers, max(layer.stop for layer in self.layers), self.channels):
            yield from encoder.encode(block)
        yield from encoder.flush()


def passages_of(layers: Iterable[Layer], channels: int) -> list[tuple[int, Passage]]:
    """Each passage, with the sample that it starts on."""
    groups: list[list[Layer]] = []
    sounds_until = -SEAM
    for layer in sorted(layers, key=lambda layer: layer.start):
        if layer.start >= sounds_until + SEAM:
            groups.append([])
        groups[-1].append(layer)
        sounds_until = max(sounds_until, layer.stop)
    return [
        (group[0].start, Passage(tuple(each.moved(-group[0].start) for each in group), channels))
        for group in groups
    ]


def aac_track(
    passages: Sequence[tuple[int, Passage]], count: int, channels: int, pieces: Pieces
) -> Iterator[bytes]:
    """The packets of `count` samples, after the one that only primes the decoder."""
    encoder = SoundEncoder("aac", channels)
    quiet = encoder.encode(silence(SEAM, channels))[-1]
    packets = chain(chain.from_iterable(_placed(passages, quiet, pieces)), repeat(quiet))
    return islice(packets, 1 + -(-count // PACKET_SAMPLES))


def _placed(
    passages: Sequence[tuple[int, Passage]], quiet: bytes, pieces: Pieces
) -> Iterator[Iterable[bytes]]:
    written = 0
    for start, passage in passages:
        lead = max(round(start / PACKET_SAMPLES) - written, 0)
        written += lead
        yield repeat(quiet, lead)
        packets = pieces.packets(passage)
        while batch := list(islice(packets, _BATCH)):
            written += len(batch)
            yield batch
