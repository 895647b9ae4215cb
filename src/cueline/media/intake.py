"""The one way in for engines' output and people's uploads."""

from dataclasses import asdict

from cueline.errors import InvalidInput, TooLarge
from cueline.store.files import Files, Media

MAX_TEXT_CHARACTERS = 1_000_000


def keep(files: Files, content: bytes | str, expect: str | None = None) -> Media:
    """Decode content and store it durably. `expect` is `audio`, `image`, `video` or `text`."""
    if isinstance(content, str):
        if len(content) > MAX_TEXT_CHARACTERS:
            raise TooLarge(f"A text is limited to {MAX_TEXT_CHARACTERS:,} characters.")
        media = Media.of_text(content)
        check_type(media.media_type, expect)
        return media

    # The codecs are slow to import, and text needs none.
    from cueline.media.probe import decode

    decoded = decode(content)
    check_type(decoded.media_type, expect)
    return Media(files.put(content), size=len(content), **asdict(decoded))


def check_type(media_type: str, expect: str | None) -> None:
    if expect and not media_type.startswith(f"{expect}/"):
        raise InvalidInput(f"Expected {expect}, but this is {media_type}.")
