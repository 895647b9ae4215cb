"""What a comic script says before its first page: its title, its makers and its cast."""

import re
from collections.abc import Sequence
from typing import Any

from cueline.cast.characters import character_id
from cueline.formats.drafts import Draft
from cueline.speech.markup import plain_text

_SETTINGS = ("title", "series", "number", "author", "language", "style", "negative", "font")
_KEYS = {name: name for name in (*_SETTINGS, "paper", "direction", "art")} | {
    "issue": "number",
    **dict.fromkeys(("by", "writer", "written by", "script", "story", "authors"), "author"),
}
# A script's `Art: A. Name` is a credit, so these count only with a value that they can take.
_CHOICES = {"art": ("panels", "page"), "direction": ("left-to-right", "right-to-left")}
_SETTING = re.compile(r"(?P<key>[^\W\d][\w ]{0,20}?) ?[:：] ?(?P<value>.+)")
_BYLINE = re.compile(r"(?:(?:written|script|story) )?by (?P<value>.+)", re.I)
_ISSUE = re.compile(
    r"(?:(?P<series>.{1,200}?),? )?(?:issue #?|#|no\. ?)(?P<number>\d{1,5}(?:\.\d)?)"
    r"(?: ?[:–—-] ?(?P<title>.+))?",
    re.I,
)
_MEMBER = re.compile(r"(?P<name>[^:：]{1,40}?)(?: ?[:：]| [–—-]+ |, ) ?(?P<description>.+)")


def book_fields(lines: Sequence[str]) -> dict[str, Any]:
    """The first line that is nothing else is the title. Any others are kept as a preface."""
    fields: dict[str, Any] = {}
    loose = []
    for line in lines:
        if (told := _told(line)) and not told.keys() <= fields.keys():
            fields = told | fields
        else:
            loose.append(line)
    if "title" not in fields and loose:
        fields["title"] = plain_text(loose.pop(0))
    return fields | ({"extra": {"preface": "\n".join(loose)}} if loose else {})


def cast(lines: Sequence[str]) -> list[Draft]:
    """`NAME: how they look`, which may run on over lines."""
    members: dict[str, tuple[str, list[str]]] = {}
    looks: list[str] = []
    for line in map(plain_text, lines):
        found = _MEMBER.fullmatch(line)
        if found and not found["name"][0].islower() and len(found["name"].split()) <= 4:
            _, looks = members.setdefault(character_id(found["name"]), (found["name"], []))
            line = found["description"]
        looks.append(line)
    return [
        Draft("character", {"name": name, "description": " ".join(looks)}, id=member_id)
        for member_id, (name, looks) in members.items()
    ]


def _told(line: str) -> dict[str, str]:
    if (found := _SETTING.fullmatch(line)) and (key := _KEYS.get(found["key"].lower())):
        value = found["value"].lstrip("#") if key == "number" else found["value"]
        if key == "paper" or key in _CHOICES:
            value = value.lower().replace(" ", "-")
        return {key: plain_text(value)} if value in _CHOICES.get(key, [value]) else {}
    if found := _BYLINE.fullmatch(line):
        return {"author": found["value"]}
    if found := _ISSUE.fullmatch(line):
        told = {key: value.strip('"“”') for key, value in found.groupdict().items() if value}
        return {"title": told["series"], **told} if "series" in told else told
    return {}
