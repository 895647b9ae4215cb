"""ICY titles: a block of text after every so many bytes of audio."""

from cueline.apps.station.song import one_line

INTERVAL = 8192
_UNIT = 16
_MOST_TITLE_BYTES = 1000


def shown(title: str) -> str:
    """The format has no escapes, and players end a title at the first `';`."""
    return one_line(title).replace("';", "’;")


def title_block(title: str) -> bytes:
    fitting = shown(title).encode()[:_MOST_TITLE_BYTES].decode(errors="ignore")
    text = f"StreamTitle='{fitting}';".encode()
    units = -(-len(text) // _UNIT)
    return bytes([units]) + text.ljust(units * _UNIT, b"\0")


def header_value(text: str) -> bytes:
    return one_line(text).encode()


class Titler:
    """For one listener. A title is sent when it changes."""

    def __init__(self) -> None:
        self._left = INTERVAL
        self._sent: str | None = None

    def titled(self, audio: bytes, title: str) -> bytes:
        parts = []
        while len(audio) >= self._left:
            parts += [audio[: self._left], b"\0" if title == self._sent else title_block(title)]
            audio, self._left, self._sent = audio[self._left :], INTERVAL, title
        self._left -= len(audio)
        return b"".join([*parts, audio])
