"""Pictures as H.264. All encodes share one set of headers, so their packets can be joined."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import cycle, islice, pairwise
from typing import BinaryIO

import av
import numpy as np

from cueline.media.mp4_tables import is_keyframe
from cueline.media.planes import Planes, as_video
from cueline.media.screen import Screen

KEYFRAME_INTERVAL = 240

# With no B-frames, packets are in the order shown. `stitchable` keeps content out of the headers.
_X264 = {
    "preset": "veryfast",
    "qp": "27",
    "x264-params": "stitchable=1:bframes=0:ref=1:weightp=0:scenecut=0:psy=0:"
    # Keyframes are held, so they are finer. A move is all one motion, which needs little search.
    "ipratio=2.83:me=dia:subme=1:partitions=none:chroma-me=0:"
    "colorprim=bt709:transfer=bt709:colormatrix=bt709:fullrange=off",
}
# Under those settings the frame counter in a packet's header wraps at this.
_FRAME_NUMBERS = 16


def encode_pictures(pictures: Iterable[Planes], screen: Screen) -> Iterator[bytes]:
    """A packet for each picture. A keyframe comes first, and after each `KEYFRAME_INTERVAL`."""
    return _encoded(map(as_video, pictures), screen)


def held(keyframe: bytes, frames: int, screen: Screen) -> Iterator[bytes]:
    """The packets that show one encoded picture for that many frames, at no cost in encoding."""
    # None falls on the last frame, since H.264 does not allow two such keyframes in a row.
    keyframes = range(0, max(frames - 1, 1), KEYFRAME_INTERVAL)
    for start, end in pairwise([*keyframes, frames]):
        yield keyframe
        yield from islice(cycle(_unchanged(screen)), end - start - 1)


def add_video_stream(file: av.container.OutputContainer, screen: Screen) -> av.stream.Stream:
    return file.add_mux_stream(
        "h264", screen.fps, width=screen.width, height=screen.height, time_base=1 / screen.fps
    )


def as_packet(
    data: bytes, stream: av.stream.Stream, start: int, duration: int, time_base: Fraction
) -> "av.Packet[av.stream.Stream]":
    packet: av.Packet[av.stream.Stream] = av.Packet(data)
    packet.stream, packet.time_base = stream, time_base
    packet.pts = packet.dts = start
    packet.duration = duration
    packet.is_keyframe = stream.type != "video" or is_keyframe(data)
    return packet


def write_silent_mp4(content: BinaryIO, packets: Iterable[bytes], screen: Screen) -> None:
    tick = 1 / screen.fps
    with av.open(content, "w", "mp4") as file:
        stream = add_video_stream(file, screen)
        for index, data in enumerate(packets):
            file.mux_one(as_packet(data, stream, index, 1, tick))


@cache
def _unchanged(screen: Screen) -> list[bytes]:
    """Packets that say "as before", which is the same whatever the picture was.

    Mid-grey is what a decoder predicts from nothing, so its later frames hold no corrections.
    """
    planes = np.full((screen.height * 3 // 2, screen.width), 128, np.uint8)
    greys = (av.VideoFrame.from_ndarray(planes, "yuv420p") for _ in range(_FRAME_NUMBERS + 1))
    return list(_encoded(greys, screen))[1:]


def _encoded(frames: Iterable[av.VideoFrame], screen: Screen) -> Iterator[bytes]:
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height, encoder.pix_fmt = screen.width, screen.height, "yuv420p"
    encoder.framerate, encoder.time_base = screen.fps, 1 / screen.fps
    encoder.gop_size, encoder.thread_count = KEYFRAME_INTERVAL, 1
    encoder.options = dict(_X264)
    for index, frame in enumerate(frames):
        frame.pts = index
        yield from map(bytes, encoder.encode(frame))
    yield from map(bytes, encoder.encode(None))
