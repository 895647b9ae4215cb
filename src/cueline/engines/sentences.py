"""Cuts a speech into pieces that an engine can take, losing and repeating no word."""

import re
from collections.abc import Iterator

_SENTENCE_END = re.compile(r"""[.!?…]["'”’)]* (?=[^a-z])|[。！？।]["'”’」』)]*(?![。！？]) ?""")
_NO_ENDING = re.compile(r"(?<![\w'’])(?:[A-HJ-Z]|Mrs?|Ms|Dr|St|Mt|Prof|Capt|Lt|Sgt)\. $")
# Where an overlong sentence is cut, best first.
_PAUSES = ("; ", ": ", "；", ", ", "，", "、", " ")


def sentences(text: str, limit: int) -> list[str]:
    """Each sentence, or parts of one that has over `limit` characters."""
    return [part for sentence in _whole_sentences(text) for part in _parts(sentence, limit)]


def chunks(text: str, limit: int) -> list[str]:
    """As few pieces of at most `limit` characters as whole sentences allow."""
    pieces: list[str] = []
    for sentence in sentences(text, limit):
        if pieces and len(pieces[-1]) + len(sentence) < limit:
            pieces[-1] += f" {sentence}"
        else:
            pieces.append(sentence)
    return pieces


def _whole_sentences(text: str) -> Iterator[str]:
    text, start = " ".join(text.split()), 0
    for found in _SENTENCE_END.finditer(text):
        if not _NO_ENDING.search(text, max(found.end() - 8, 0), found.end()):
            yield text[start : found.end()].strip()
            start = found.end()
    if text[start:]:
        yield text[start:]


def _parts(sentence: str, limit: int) -> Iterator[str]:
    start = 0
    while len(sentence) - start > limit:
        cuts = (sentence.rfind(pause, start + limit // 3, start + limit) + 1 for pause in _PAUSES)
        end = next(filter(None, cuts), sentence.rfind(" ", start + 1, start + limit + 1) + 1)
        end = end or start + limit
        yield sentence[start:end].strip()
        start = end + sentence.startswith(" ", end)
    yield sentence[start:]
