"""Fills an MP4 with packets in bulk.

A feature has half a million, and a muxer takes seconds to be handed them one by one. So the muxer
writes an outline, with every header and only each track's first and last packets. Here the
outline is given the rest, and sample tables (ISO 14496-12) that list them.
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from struct import pack
from typing import BinaryIO

import numpy as np

_HOLDERS = {b"moov", b"trak", b"mdia", b"minf", b"stbl"}
_START_CODE = b"\0\0\1"
_LONG_HEADER = 16

Boxes = list[tuple[bytes, bytes]]


@dataclass
class BulkTrack:
    """Each packet lasts `step` of the track's ticks, except the `last`.

    H.264 has `most_keyframes`. Any packet of another track can start a decoder.
    """

    packets: Iterator[bytes]
    count: int
    step: int
    last: int
    most_keyframes: int = 0
    sizes: "array[int]" = field(default_factory=lambda: array("I"))
    keyframes: list[int] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)

    def chunks(self, rounds: int) -> list[int]:
        """How many packets it writes in each round, so that the tracks keep abreast."""
        edges = (self.count * each // rounds for each in range(rounds + 1))
        return [end - start for start, end in pairwise(edges)]

    def write(self, file: BinaryIO, count: int) -> None:
        packets = list(islice(self.packets, count))
        if self.most_keyframes:
            numbered = enumerate(packets, len(self.sizes) + 1)
            self.keyframes += [number for number, data in numbered if is_keyframe(data)]
            packets = list(map(_with_lengths, packets))
        self.offsets.append(file.tell())
        self.sizes.extend(map(len, packets))
        file.write(b"".join(packets))

    def tables(self, rounds: int, *, as_room: bool = False) -> Boxes:
        """`as_room` gives empty ones that are at least as large, before any packet is written."""
        chunks = [count for count in self.chunks(rounds) if count]
        sizes, offsets, keyframes = self.sizes, self.offsets, self.keyframes
        if as_room:
            sizes = array("I", bytes(4 * self.count))
            offsets, keyframes = [0] * len(chunks), [0] * self.most_keyframes
        runs = [(self.count - 1, self.step), (1, self.last)]
        changes = enumerate(pairwise([0, *chunks]), 1)
        tables = [
            (b"stts", _table([run for run in runs if run[0]])),
            (b"stsc", _table([(number, now, 1) for number, (was, now) in changes if now != was])),
            (b"stsz", bytes(4) + _table(sizes)),
            (b"co64", _table(offsets, ">u8")),
        ]
        return [*tables, (b"stss", _table(keyframes))] if self.most_keyframes else tables


def is_keyframe(data: bytes) -> bool:
    """Only a keyframe opens with a sequence header."""
    return data[4] & 0x1F == 7


def fill_mp4(
    file: BinaryIO,
    outline: bytes,
    tracks: Sequence[BulkTrack],
    rounds: int,
    progress: Callable[[float], None],
) -> None:
    """`tracks` are the outline's first ones. The index comes first, for playing while loading."""
    top = dict(_boxes(outline))
    head, kept = _joined([(b"ftyp", top[b"ftyp"])]), top[b"mdat"]
    # An outline ends with its index.
    kept_from = len(outline) - len(top[b"moov"]) - 8 - len(kept)
    room = len(_index(top[b"moov"], [each.tables(rounds, as_room=True) for each in tracks], 0)) + 8
    data_from = len(head) + room + _LONG_HEADER
    file.write(head + bytes(room + _LONG_HEADER) + kept)
    for done, counts in enumerate(zip(*(each.chunks(rounds) for each in tracks), strict=True)):
        for track, count in zip(tracks, counts, strict=True):
            if count:
                track.write(file, count)
        if done % 64 == 0:
            progress(done / rounds)
    size = file.tell() - data_from + _LONG_HEADER
    index = _index(top[b"moov"], [each.tables(rounds) for each in tracks], data_from - kept_from)
    file.seek(len(head))
    file.write(index + _joined([(b"free", bytes(room - len(index) - 8))]))
    file.write(pack(">I4sQ", 1, b"mdat", size))


def _index(moov: bytes, tables: Sequence[Boxes], shift: int) -> bytes:
    """The outline's, with these tables in its first tracks, and the others' packets moved."""
    waiting = iter(tables)

    def rewritten(name: bytes, content: bytes) -> tuple[bytes, bytes]:
        if name == b"stco":
            return name, _table(np.frombuffer(content, ">u4")[2:] + shift)
        if name not in _HOLDERS:
            return name, content
        inner = _boxes(content)
        if name == b"stbl" and (own := next(waiting, None)):
            return name, _joined(_replaced(dict(inner), dict(own)))
        return name, _joined([rewritten(*box) for box in inner])

    return _joined([rewritten(b"moov", moov)])


def _replaced(was: dict[bytes, bytes], tables: dict[bytes, bytes]) -> Boxes:
    boxes = [(b"stsd", was[b"stsd"]), *tables.items()]
    if b"sbgp" in was:
        # This puts every packet of AAC in the group that needs the one before it decoded.
        count = tables[b"stsz"][8:12]
        boxes += [(b"sgpd", was[b"sgpd"]), (b"sbgp", was[b"sbgp"][:8] + pack(">I4sI", 1, count, 1))]
    return boxes


def _boxes(content: bytes) -> Boxes:
    found, start = [], 0
    while start < len(content):
        end = start + int.from_bytes(content[start : start + 4])
        found.append((content[start + 4 : start + 8], content[start + 8 : end]))
        start = end
    return found


def _joined(boxes: Boxes) -> bytes:
    return b"".join(pack(">I4s", len(content) + 8, name) + content for name, content in boxes)


def _table(rows: "Sequence[object] | np.ndarray", form: str = ">u4") -> bytes:
    return pack(">II", 0, len(rows)) + np.asarray(rows).astype(form).tobytes()


def _with_lengths(data: bytes) -> bytes:
    """An encoder starts each unit with a code, and MP4 with its length. Most packets are one."""
    if not is_keyframe(data):
        return (len(data) - 4).to_bytes(4) + data[4:]
    units = (unit.rstrip(b"\0") for unit in data.split(_START_CODE)[1:])
    return b"".join(len(unit).to_bytes(4) + unit for unit in units)
