"""Decodes bytes before they may become a take."""

import io
from dataclasses import dataclass

import av
from PIL import Image, UnidentifiedImageError

from cueline.errors import InvalidInput, TooLarge
from cueline.media.picture_types import MEDIA_TYPES, open_picture
from cueline.media.stills import upright_size

MAX_PIXELS = 100_000_000

# Each demuxer's type as sound and as video. None of them can refer to another file or address.
_CONTAINER_TYPES = {
    "wav": ("audio/wav", None),
    "aiff": ("audio/aiff", None),
    "mp3": ("audio/mpeg", None),
    "aac": ("audio/aac", None),
    "flac": ("audio/flac", None),
    "ogg": ("audio/ogg", "video/ogg"),
    "mov": ("audio/mp4", "video/mp4"),
    "matroska": ("audio/webm", "video/webm"),
}
# Searching a WAV's samples for a hidden codec takes longer than decoding them.
SAFE_DEMUXERS = {"format_whitelist": ",".join(_CONTAINER_TYPES), "max_probe_packets": "1"}


@dataclass(frozen=True, slots=True)
class Decoded:
    media_type: str
    seconds: float | None = None
    width: int | None = None
    height: int | None = None


def decode(data: bytes) -> Decoded:
    """Read a picture, sound or video to its end. Lengths come from samples, not from headers."""
    try:
        return _picture(data) or _sound_or_video(data)
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except (av.FFmpegError, OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InvalidInput(
            "This is not a picture, sound or video that can be decoded. Use PNG, JPEG, WebP, "
            "GIF, HEIC, WAV, MP3, FLAC, Ogg, M4A, MP4 or WebM."
        ) from error


def _picture(data: bytes) -> Decoded | None:
    try:
        picture = open_picture(io.BytesIO(data))
    except UnidentifiedImageError:
        return None
    if picture.width * picture.height > MAX_PIXELS:
        raise _too_many_pixels()
    picture.load()
    return Decoded(MEDIA_TYPES[str(picture.format)], None, *upright_size(picture))


def _sound_or_video(data: bytes) -> Decoded:
    with av.open(
        io.BytesIO(data), "r", container_options=SAFE_DEMUXERS, metadata_errors="replace"
    ) as container:
        sound_type, video_type = _CONTAINER_TYPES[container.format.name.partition(",")[0]]
        cover_art = av.stream.Disposition.attached_pic
        moving = [each for each in container.streams.video if not each.disposition & cover_art]
        if moving and video_type:
            video = moving[0]
            if video.width * video.height > MAX_PIXELS:
                raise _too_many_pixels()
            times = [frame.time for frame in container.decode(video)]
            if times:
                seconds = max(times) - min(times) + 1 / float(video.guessed_rate or 25)
                return Decoded(video_type, seconds, video.width, video.height)
        elif container.streams.audio:
            seconds = sum(frame.samples / frame.sample_rate for frame in container.decode(audio=0))
            if seconds:
                return Decoded(sound_type, round(seconds, 6))
    raise InvalidInput("This file holds no sound and no pictures.")


def _too_many_pixels() -> TooLarge:
    return TooLarge(f"A picture is limited to {MAX_PIXELS // 10**6} million pixels.")
