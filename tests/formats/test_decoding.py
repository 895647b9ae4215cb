import pytest

from cueline.errors import InvalidInput
from cueline.formats.source import decoded


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["€20", "That will be €20, please.", "é", "“Não” — ½", "a"])
def test_text_is_read_as_it_was_written(text, encoding):
    assert decoded(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize("text", ["", "Ã©", "東", "привет", "🎉"])
def test_valid_utf_8_is_never_doubted(text):
    assert decoded(text.encode(), "a.txt") == text


@pytest.mark.parametrize(
    "data", ["привет".encode("cp1251"), "café ".encode() + b"caf\xe9", b"a\0b\0", b"\x81\x8d\xff"]
)
def test_what_would_be_garbled_is_refused(data):
    with pytest.raises(InvalidInput, match="in UTF-8"):
        decoded(data, "a.txt")
