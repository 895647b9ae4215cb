"""Joins shots, a soundtrack, subtitles and chapters into an MP4, encoding only what is new."""

import hashlib
import heapq
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
from av.subtitles.codeccontext import SubtitleCodecContext

from cueline.media.captions import Cue, inert
from cueline.media.mixdown import Layer
from cueline.media.passages import PACKET_SAMPLES, aac_track, passages_of
from cueline.media.pieces import Pieces, fingerprint
from cueline.media.screen import Screen
from cueline.media.sound import LAYOUTS, RATE, Chapter, set_chapters
from cueline.media.stretches import Stretch
from cueline.media.video import add_video_stream, as_packet

_ENCODING_SHARE = 0.85
_MILLISECOND = Fraction(1, 1000)
# White text at the bottom centre, as the ASS header from which the codec takes its style.
_SUBTITLE_STYLE = (
    b"[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n"
    b"Format: Name, Fontname, Fontsize, PrimaryColour, BackColour, Alignment\n"
    b"Style: Default,Arial,16,&Hffffff,&H0,2\n"
)

# A packet, after the second at which it is due.
Timed = tuple[float, "av.Packet[av.stream.Stream]"]


@dataclass(frozen=True, slots=True)
class Film:
    title: str
    screen: Screen
    stretches: Sequence[Stretch]
    layers: Sequence[Layer]
    channels: int
    subtitles: Sequence[Cue]
    chapters: Sequence[Chapter]

    @property
    def frames(self) -> int:
        return sum(stretch.frames for stretch in self.stretches)

    @property
    def samples(self) -> int:
        return round(self.frames * RATE / self.screen.fps)


def write_film(film: Film, path: Path, cache: Path, progress: Callable[[float], None]) -> None:
    pieces = Pieces(cache)
    passages = passages_of(film.layers, film.channels)
    pieces.prepare(
        [*(passage for _, passage in passages), *(each.piece for each in film.stretches)],
        lambda done: progress(done * _ENCODING_SHARE),
    )
    pictures = chain.from_iterable(each.packets(pieces) for each in film.stretches)
    sound = aac_track(passages, film.samples, film.channels, pieces)
    length = film.screen.seconds(film.frames)
    # With its index first, a film can start to play while it is still downloading.
    options = {"movflags": "+faststart"}
    with av.open(str(path.absolute()), "w", "mp4", container_options=options) as file:
        file.metadata["title"] = film.title
        set_chapters(file, film.chapters)
        tracks = [_video(file, film, pictures), _audio(file, film, sound)]
        if film.subtitles:
            tracks.append(_subtitles(file, film))
        for count, (due, packet) in enumerate(heapq.merge(*tracks, key=lambda timed: timed[0])):
            file.mux_one(packet)
            if count % 4096 == 0:
                progress(_ENCODING_SHARE + (1 - _ENCODING_SHARE) * max(due, 0) / length)
    progress(1)


def update_film(
    film: Film, path: Path, previous: Path, cache: Path, progress: Callable[[float], None]
) -> None:
    """As `write_film`, but if the file `previous` is this very film, it is only copied."""
    made_from = fingerprint(film)

    def receipt(file: Path) -> Path:
        with file.open("rb") as content:
            return cache / fingerprint((made_from, hashlib.file_digest(content, "sha256").digest()))

    if previous.is_file() and receipt(previous).exists():
        shutil.copyfile(previous, path)
        # Another export may have replaced it meanwhile.
        if receipt(path).exists():
            return
    write_film(film, path, cache, progress)
    # `cueline gc` may have removed the cache meanwhile.
    with suppress(FileNotFoundError):
        receipt(path).touch()


def _video(
    file: av.container.OutputContainer, film: Film, packets: Iterator[bytes]
) -> Iterator[Timed]:
    stream, tick = add_video_stream(file, film.screen), 1 / film.screen.fps
    seconds = float(tick)
    return (
        (index * seconds, as_packet(data, stream, index, 1, tick))
        for index, data in enumerate(packets)
    )


def _audio(
    file: av.container.OutputContainer, film: Film, packets: Iterator[bytes]
) -> Iterator[Timed]:
    stream = file.add_stream("aac", RATE, layout=LAYOUTS[film.channels])
    tick, end = Fraction(1, RATE), film.samples
    return (
        (start / RATE, as_packet(data, stream, start, min(PACKET_SAMPLES, end - start), tick))
        for start, data in zip(range(-PACKET_SAMPLES, end, PACKET_SAMPLES), packets, strict=True)
    )


def _subtitles(file: av.container.OutputContainer, film: Film) -> Iterator[Timed]:
    stream = file.add_stream("mov_text", time_base=_MILLISECOND)
    assert isinstance(stream.codec_context, SubtitleCodecContext)
    stream.codec_context.subtitle_header = _SUBTITLE_STYLE

    def timed(cue: Cue) -> Timed:
        text = inert(cue.text).encode()
        data = len(text).to_bytes(2) + text
        return cue.start / 1000, as_packet(
            data, stream, cue.start, cue.end - cue.start, _MILLISECOND
        )

    return map(timed, film.subtitles)
