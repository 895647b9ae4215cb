"""Joins shots, a soundtrack, subtitles and chapters into an MP4, encoding only what is new."""

import io
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
from av.subtitles.codeccontext import SubtitleCodecContext

from cueline.media.captions import Cue, inert
from cueline.media.mixdown import Layer
from cueline.media.mp4_tables import BulkTrack, fill_mp4
from cueline.media.passages import PACKET_SAMPLES, aac_track, passages_of
from cueline.media.pieces import Pieces
from cueline.media.screen import Screen
from cueline.media.sound import LAYOUTS, RATE, Chapter, set_chapters
from cueline.media.stretches import Stretch
from cueline.media.video import KEYFRAME_INTERVAL, add_video_stream, as_packet

_ENCODING_SHARE = 0.85
_CHUNK_SECONDS = 1
_MILLISECOND = Fraction(1, 1000)
# White text at the bottom centre, as the ASS header from which the codec takes its style.
_SUBTITLE_STYLE = (
    b"[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n"
    b"Format: Name, Fontname, Fontsize, PrimaryColour, BackColour, Alignment\n"
    b"Style: Default,Arial,16,&Hffffff,&H0,2\n"
)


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
    keyframe, primer = next(pictures), next(sound)
    outline, frame_ticks = _outline(film, keyframe, primer)
    keyframes = sum(each.frames // KEYFRAME_INTERVAL + 2 for each in film.stretches)
    whole, rest = divmod(film.samples - 1, PACKET_SAMPLES)
    tracks = [
        BulkTrack(chain([keyframe], pictures), film.frames, frame_ticks, frame_ticks, keyframes),
        BulkTrack(chain([primer], sound), whole + 2, PACKET_SAMPLES, rest + 1),
    ]
    rounds = math.ceil(film.screen.seconds(film.frames) / _CHUNK_SECONDS)
    with path.open("wb") as file:
        fill_mp4(
            file,
            outline,
            tracks,
            rounds,
            lambda done: progress(_ENCODING_SHARE + (1 - _ENCODING_SHARE) * done),
        )
    progress(1)


def _outline(film: Film, keyframe: bytes, primer: bytes) -> tuple[bytes, int]:
    """The film with only the ends of its picture and sound, and the ticks that a frame lasts."""
    content = io.BytesIO()
    with av.open(content, "w", "mp4", container_options={"write_btrt": "0"}) as file:
        file.metadata["title"] = film.title
        set_chapters(file, film.chapters)
        video, tick = add_video_stream(file, film.screen), 1 / film.screen.fps
        audio = file.add_stream("aac", RATE, layout=LAYOUTS[film.channels])
        last = (film.samples - 1) // PACKET_SAMPLES * PACKET_SAMPLES
        packets = [as_packet(keyframe, video, at, 1, tick) for at in sorted({0, film.frames - 1})]
        packets += (
            as_packet(primer, audio, at, min(PACKET_SAMPLES, film.samples - at), Fraction(1, RATE))
            for at in (-PACKET_SAMPLES, last)
        )
        if film.subtitles:
            packets += _subtitles(file, film)
        file.mux(sorted(packets, key=lambda packet: (packet.pts or 0) * packet.time_base))
        assert video.time_base
        frame_ticks = round(tick / video.time_base)
    return content.getvalue(), frame_ticks


def _subtitles(
    file: av.container.OutputContainer, film: Film
) -> Iterator["av.Packet[av.stream.Stream]"]:
    stream = file.add_stream("mov_text", time_base=_MILLISECOND)
    assert isinstance(stream.codec_context, SubtitleCodecContext)
    stream.codec_context.subtitle_header = _SUBTITLE_STYLE

    for cue in film.subtitles:
        text = inert(cue.text).encode()
        data = len(text).to_bytes(2) + text
        yield as_packet(data, stream, cue.start, cue.end - cue.start, _MILLISECOND)
