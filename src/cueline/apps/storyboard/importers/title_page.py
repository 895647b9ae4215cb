"""Reads a title page that was laid out by hand: a title, then a credit and the author."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import Any

_CREDIT = re.compile(
    r"(?:(?:an? (?:original )?)?(?:written|screenplay|teleplay|script|story|created) )?by\b[: ]*"
    r"|(?:escrito|[ée]crit|scritto|geschrieben|(?:un|ein|una|um) \w+|gui[oó]n|sc[ée]nario"
    r"|drehbuch|sceneggiatura|roteiro) (?:por|de|par|von|di|da)\b[: ]*"
    r"|(?:por|de|par|von|di)[: ]*$",
    re.I,
)


def is_credit(line: str) -> bool:
    """`by the river` is a line of action."""
    return bool((found := _CREDIT.match(line)) and not line[found.end() :][:1].islower())


def title_and_author(centred: Iterable[str]) -> dict[str, Any]:
    lines = [" ".join(line.split()) for line in centred if line.strip()]
    title = list(takewhile(lambda line: not is_credit(line), lines[1:]))
    credit = [_CREDIT.sub("", line, count=1) for line in lines[1 + len(title) :][:1]]
    author = next(filter(None, [*credit, *lines[2 + len(title) :]]), None)
    return {"title": " ".join(lines[:1]), "author": author}
