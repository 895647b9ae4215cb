"""Checks and stores media, whether an engine made it or a person uploaded it."""

from dataclasses import asdict
from pathlib import Path

from cueline.errors import InvalidInput, TooLarge
from cueline.store.files import Files, Media

MAX_MEDIA_BYTES = 1024**3
MAX_TEXT_CHARACTERS = 1_000_000


def keep(files: Files, content: bytes | str, expect: str | None = None) -> Media:
    """Decode content and store it durably. `expect` is `audio`, `image`, `video` or `text`."""
    if isinstance(content, str):
        if len(content) > MAX_TEXT_CHARACTERS:
            raise TooLarge(f"A text is limited to {MAX_TEXT_CHARACTERS:,} characters.")
        media = Media.of_text(content)
        _check_type(media.media_type, expect)
        return media

    # The codecs are slow to import, and text needs none.
    from cueline.media.probe import decode

    _check_size(len(content))
    decoded = decode(content)
    _check_type(decoded.media_type, expect)
    return Media(files.put(content), size=len(content), **asdict(decoded))


def keep_file(files: Files, path: Path, expect: str | None = None) -> Media:
    try:
        with path.open("rb") as file:
            _check_size(size := path.stat().st_size)
            return keep(files, file.read(size), expect)
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None
    except InvalidInput as error:
        raise type(error)(f"{path.name}: {error}") from None


def _check_size(size: int) -> None:
    if size > MAX_MEDIA_BYTES:
        raise TooLarge(f"Media is limited to {MAX_MEDIA_BYTES // 1024**2} MB.")


def _check_type(media_type: str, expect: str | None) -> None:
    if expect and not media_type.startswith(f"{expect}/"):
        raise InvalidInput(f"Expected {expect}, but this is {media_type}.")
