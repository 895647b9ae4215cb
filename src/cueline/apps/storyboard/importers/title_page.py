"""Reads a title page that was laid out by hand: a title, then a credit and the author."""

import re
from collections.abc import Iterable, Sequence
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


def title_page(lines: Sequence[str], centred: Sequence[str] = ()) -> dict[str, Any]:
    """For a page that is only taken to be one, so whatever else it says is kept."""
    # A letter by itself is a logo, or the start of a title in a larger type.
    fields = title_and_author(line for line in centred or lines if line[1:])
    rest = [" ".join(line.split()) for line in lines]
    kept = [line for line in rest if _CREDIT.sub("", line, count=1) not in ("", *fields.values())]
    return fields | {"extra": {"title page": "\n".join(kept)} if kept else None}
