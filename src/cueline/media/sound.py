"""Sound as blocks of samples, from files and to files. Nothing here holds a whole recording."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path

import av
import numpy as np
from av.filter import Graph
from numpy.typing import NDArray

from cueline.errors import InvalidInput
from cueline.media.decode import open_media

RATE = 48_000
# One row for each channel, from -1 to 1.
Samples = NDArray[np.float32]
# A title, and the seconds at which it starts and ends.
Chapter = tuple[str, float, float]

LAYOUTS = {1: "mono", 2: "stereo"}
_OPTIONS = {
    # The default coder is several times slower, and no better at these bit rates.
    "aac": {"aac_coder": "fast", "aac_pns": "0", "aac_is": "0"},
    # Each packet stands alone, so a listener can join a stream at any of them.
    "libmp3lame": {"reservoir": "0"},
}
_RUN_UP_SECONDS = 0.25
_BITS_PER_CHANNEL = 64_000
_CODECS = {".wav": "pcm_s16le", ".mp3": "libmp3lame", ".m4a": "aac"}
_MUXER_OPTIONS = {".wav": {"rf64": "auto"}, ".m4a": {"movflags": "+faststart"}}


def silence(count: int, channels: int = 2) -> Samples:
    return np.zeros((channels, count), np.float32)


def decode_sound(
    path: Path, channels: int = 2, start: float = 0, *, lenient: bool = False
) -> Iterator[Samples]:
    """A file's sound at `RATE` from the second `start`, up to a second at a time.

    A broken file raises `InvalidInput`. `lenient` skips damaged packets, as players do.
    """
    with open_media(path) as container:
        if not container.streams.audio:
            raise InvalidInput(f"{path.name} holds no sound.")
        stream = container.streams.audio[0]
        frames = _decoded(container.demux(stream), lenient=lenient)
        early = 0
        if start:
            wanted = start + (container.start_time or 0) / av.time_base
            # A lossy codec needs a run-up before it decodes rightly.
            container.seek(int(max(wanted - _RUN_UP_SECONDS, 0) * av.time_base))
            if (first := next(frames, None)) is None:
                return
            frames = chain([first], frames)
            early = max(round((wanted - (first.time or 0)) * RATE), 0)
        for frame in _resampled(frames, channels):
            samples = frame.to_ndarray().astype(np.float32, copy=False)[:, early:]
            early = max(early - frame.samples, 0)
            if samples.size:
                # A float file can hold values that would poison a whole mix.
                yield np.where(np.isfinite(samples), samples, 0)


def _decoded(
    packets: Iterable["av.Packet[av.AudioStream]"], *, lenient: bool
) -> Iterator[av.AudioFrame]:
    for packet in packets:
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            if not lenient:
                raise


def _resampled(frames: Iterable[av.AudioFrame], channels: int) -> Iterator[av.AudioFrame]:
    # Files that were joined end to end can change their rate midway.
    for _, alike in groupby(frames, attrgetter("format.name", "layout.name", "sample_rate")):
        resampler = av.AudioResampler("fltp", LAYOUTS[channels], RATE, frame_size=RATE, threads=1)
        try:
            for frame in alike:
                frame.pts = None
                yield from resampler.resample(frame)
            yield from resampler.resample(None)
        finally:
            for held in gc.get_referents(resampler):
                if isinstance(held, Graph):
                    release(held)


def release(graph: Graph) -> None:
    """It and its filters hold each other, and megabytes that the collector does not count."""
    for held in gc.get_referents(graph):
        if isinstance(held, dict | list):
            held.clear()


class Tape:
    """Reads blocks of any sizes back in the sizes that are asked for."""

    def __init__(self, blocks: Iterable[Samples], channels: int = 2) -> None:
        self._blocks = iter(blocks)
        self._held = silence(0, channels)

    def read(self, count: int) -> Samples:
        """The next `count` samples. There are fewer only at the end."""
        parts, held = [self._held], self._held.shape[1]
        while held < count and (block := next(self._blocks, None)) is not None:
            parts.append(block)
            held += block.shape[1]
        joined = np.concatenate(parts, axis=1) if len(parts) > 1 else self._held
        self._held = joined[:, count:]
        return joined[:, :count]

    def skip(self, count: int) -> None:
        for done in range(0, count, RATE):
            self.read(min(RATE, count - done))


class SoundEncoder:
    """Turns samples into the packets of `aac` or `libmp3lame`. Joined MP3 packets are a stream."""

    def __init__(self, codec: str, channels: int = 2, bit_rate: int | None = None) -> None:
        context = av.CodecContext.create(codec, "w")
        assert isinstance(context, av.AudioCodecContext)
        context.sample_rate, context.layout, context.format = RATE, LAYOUTS[channels], "fltp"
        context.bit_rate = bit_rate or _BITS_PER_CHANNEL * channels
        context.options = dict(_OPTIONS.get(codec, {}))
        self._context = context

    def encode(self, samples: Samples) -> list[bytes]:
        return [bytes(packet) for packet in self._context.encode(as_frame(samples))]

    def flush(self) -> list[bytes]:
        return [bytes(packet) for packet in self._context.encode(None)]


def write_sound(
    path: Path,
    blocks: Iterable[Samples],
    channels: int = 2,
    tags: Mapping[str, str] | None = None,
    chapters: Iterable[Chapter] = (),
) -> None:
    """Write a `.wav`, `.mp3` or `.m4a`, as the suffix says."""
    suffix = path.suffix.lower()
    codec = _CODECS[suffix]
    with av.open(str(path.absolute()), "w", container_options=_MUXER_OPTIONS.get(suffix)) as file:
        file.metadata.update(tags or {})
        set_chapters(file, chapters)
        stream = file.add_stream(
            codec, RATE, dict(_OPTIONS.get(codec, {})), layout=LAYOUTS[channels]
        )
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = _BITS_PER_CHANNEL * channels
        written = 0
        for samples in blocks:
            frame = as_frame(samples)
            frame.pts = written
            written += frame.samples
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))


def set_chapters(file: av.container.OutputContainer, chapters: Iterable[Chapter]) -> None:
    file.set_chapters(
        [
            {
                "id": number,
                "start": round(start * 1000),
                "end": round(end * 1000),
                "time_base": Fraction(1, 1000),
                "metadata": {"title": title},
            }
            for number, (title, start, end) in enumerate(chapters)
        ]
    )


def as_frame(samples: Samples) -> av.AudioFrame:
    planes = np.ascontiguousarray(samples, np.float32)
    frame = av.AudioFrame.from_ndarray(planes, "fltp", LAYOUTS[len(samples)])
    frame.sample_rate = RATE
    return frame
