"""Opens a sound or video file to be decoded."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av

from cueline.errors import InvalidInput
from cueline.media.probe import SAFE_DEMUXERS

# A station's music is never uploaded, so it may be in formats that no take is. Like the others,
# these cannot refer to another file or address.
_MUSIC_DEMUXERS = "asf,ape,wv,tta,mpc,mpc8,dsf,caf,w64,ac3"
_DEMUXERS = SAFE_DEMUXERS | {
    "format_whitelist": f"{SAFE_DEMUXERS['format_whitelist']},{_MUSIC_DEMUXERS}"
}


@contextmanager
def open_media(path: Path) -> Iterator[av.container.InputContainer]:
    """A decoding error inside the block is raised as `InvalidInput`."""
    try:
        with av.open(
            str(path.absolute()), "r", container_options=_DEMUXERS, metadata_errors="replace"
        ) as container:
            yield container
    except av.FFmpegError as error:
        raise InvalidInput(f"Cannot decode {path.name}: {error.strerror}.") from error
