"""Reads a comic script in plain text or Markdown."""

import re
from collections import defaultdict

from cueline.apps.comic.importers import front_matter
from cueline.apps.comic.importers.habits import Habits, has_numbered_panels
from cueline.apps.comic.importers.lines import (
    BalloonCue,
    ComicHeading,
    balloon_type,
    headings,
    numbered,
    unmarked,
)
from cueline.apps.comic.kind import COVER_IDS
from cueline.errors import InvalidInput, TooLarge
from cueline.formats.drafts import MAX_ITEMS, Draft
from cueline.formats.importing import DraftImporter
from cueline.formats.source import Source
from cueline.speech.markup import plain_text

MAX_PANELS = 36
MAX_BALLOONS = 40

# A line this long may have been wrapped, so the next one carries on from it.
_WRAPPED = 60
_SENTENCE_ENDS = tuple(".!?…\"”'’*)-–—。！？؟")
_NOTHING = re.compile(
    r"\(?(?:none|n/a|no (?:dialogue|copy|text|words)|silent|[-–—])[.)]{0,2}", re.I
)
_THE_END = re.compile(r"(?:the )?end(?: of (?:issue|chapter|part)\b.{0,12})?\.?", re.I)
_FIELD_LABEL = re.compile(r"(?:description|dialog(?:ue)?)(?: ?: ?|$)", re.I)
_COVER_TEXT = re.compile(r"(?:text|blurb|tagline|caption) ?: ?", re.I)
_CONTINUED = re.compile(r"cont(?:['’.]?d|inued|\.)?", re.I)
_PANEL_COUNT = re.compile(r"[\w-]+ panels?\.?", re.I)
_ROWS = re.compile(r"[1-9](?:-[1-9]){1,11}")
_SIZES = {"wide": "wide", "large": "large", "big": "large", "splash": "large"}
_QUOTED = re.compile(r"[\"“「]([^\"“”「」]*)[\"”」]")
_LEADING_ASIDE = re.compile(r"\(([^()]{1,40})\) ?")


def recognises(source: Source) -> bool:
    return is_a_comic(source.text)


def read(source: Source) -> Draft:
    return read_text(source.text, source)


def is_a_comic(text: str) -> bool:
    lines = text.split("\n")
    seen: set[str] = set()
    for line in lines:
        seen.update(each.kind for each in headings(unmarked(line)))
        if {"page", "panel"} <= seen:
            return True
    return "page" in seen and has_numbered_panels(lines)


def read_text(text: str, source: Source) -> Draft:
    lines = text.split("\n")
    reader = _ComicReader(source.notes, Habits.of(lines))
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        try:
            reader.take(line, following)
        except InvalidInput as error:
            raise type(error)(f"{source.path.name}, line {number}: {error}") from None
    if not reader.pages:
        raise InvalidInput(f"{source.path.name} has no page heading, such as PAGE ONE or Page 1.")
    return reader.finish()


IMPORTER = DraftImporter("comic", read, recognises)


class _ComicReader:
    def __init__(self, notes: list[str], habits: Habits) -> None:
        self.pages: list[Draft] = []
        self._notes, self._habits = notes, habits
        self._covers = {
            side: Draft("cover", {"side": side}, id=cover_id)
            for side, cover_id in COVER_IDS.items()
        }
        self._preface: list[str] = []
        self._cast: list[str] = []
        self._texts = defaultdict[tuple[Draft, str], list[str]](list)
        # Where plain lines go: a list for the front matter and covers, or else the page or panel.
        self._holder: Draft | list[str] = self._preface
        self._cover: Draft | None = None
        # The balloon that the next line may carry on, and whether it does so whatever its look.
        self._balloon: Draft | None = None
        self._runs_on = self._in_block = self._numbers_balloons = False
        self._items = 0

    def take(self, raw: str, following: str) -> None:
        line = unmarked(raw)
        if found := list(headings(line)) or self._numbered_panel(raw):
            for each in found:
                self._open(each)
        elif line:
            indented = raw[:1].isspace()
            self._content(line, indented=indented, is_followed=bool(following.strip()))
            self._runs_on = len(line) >= _WRAPPED or not line.endswith(_SENTENCE_ENDS)
        elif self._balloon and self._texts[self._balloon, "text"]:
            self._balloon = None

    def finish(self) -> Draft:
        for (draft, name), lines in self._texts.items():
            text = " ".join(lines)
            draft.fields[name] = (text if draft.kind == "balloon" else plain_text(text)) or None
        for panel in (panel for page in self.pages for panel in page.children):
            panel.children = [each for each in panel.children if _tidied(each)]
        items = [self._covers["front"], *self.pages, self._covers["back"]]
        fields = front_matter.book_fields(self._preface)
        return Draft(fields=fields, children=[*items, *front_matter.cast(self._cast)])

    def _numbered_panel(self, line: str) -> list[ComicHeading]:
        """`2. MARA: Who?` is a panel only where it is due, and balloons have no numbers."""
        if not (self._habits.numbers_panels and self.pages and (found := numbered(line))):
            return []
        number, rest = found
        if (said := self._habits.cue(rest)) and said.has_colon:
            self._numbers_balloons |= number != len(self.pages[-1].children) + 1
            if self._numbers_balloons:
                return []
        return list(headings(f"Panel {number}: {rest}"))

    def _open(self, found: ComicHeading) -> None:
        self._balloon = self._cover = None
        if found.kind == "cast":
            self._holder = self._cast
        elif found.kind == "page":
            self._open_page(found)
        elif found.kind == "panel":
            self._open_panel(found.aside)
        else:
            self._cover = self._covers[found.kind]
            self._holder = self._texts[self._cover, "description"]
        if found.rest and not _PANEL_COUNT.fullmatch(found.rest):
            self._content(found.rest, indented=False, is_followed=False)

    def _open_page(self, found: ComicHeading) -> None:
        if self.pages and self.pages[-1].labels["number"].lower() == found.number.lower():
            if _CONTINUED.fullmatch(found.aside) or found.names_a_panel:
                self._holder = (self.pages[-1].children or self.pages)[-1]
                return
        self._holder = self._counted(Draft("page", labels={"number": found.number}))
        self.pages.append(self._holder)
        if _ROWS.fullmatch(found.aside):
            self._holder.fields["rows"] = found.aside
        elif found.aside and not _PANEL_COUNT.fullmatch(found.aside):
            self._texts[self._holder, "description"].append(f"({found.aside})")
        if found.spread:
            self._notes.append(f"Pages {found.number} are set as one page, not as a spread.")

    def _open_panel(self, aside: str = "") -> Draft:
        if not self.pages:
            raise InvalidInput("this panel is on no page. Put PAGE ONE above it.")
        panels = self.pages[-1].children
        if panels and _CONTINUED.fullmatch(aside):
            self._holder = panels[-1]
            return panels[-1]
        if len(panels) == MAX_PANELS:
            raise TooLarge(f"a page is limited to {MAX_PANELS} panels. Is a page heading missing?")
        self._holder = panel = self._counted(Draft("panel"))
        panels.append(panel)
        if size := _SIZES.get(aside.lower().removesuffix(" panel")):
            panel.fields["size"] = size
        elif aside:
            self._texts[panel, "description"].append(f"({aside})")
        return panel

    def _content(self, line: str, *, indented: bool, is_followed: bool) -> None:
        if self._cover and (label := _COVER_TEXT.match(line)):
            self._holder, line = self._texts[self._cover, "text"], line[label.end() :]
        if isinstance(self._holder, list):
            self._holder.append(line)
            return
        if label := _FIELD_LABEL.match(line):
            self._balloon, line = None, line[label.end() :]
        if not line or _NOTHING.fullmatch(line):
            return
        said = self._habits.cue(line)
        awaited = self._balloon and not self._texts[self._balloon, "text"]
        if said and (said.has_colon or (is_followed and not self._balloon)):
            self._open_balloon(self._holder, said)
        elif self._balloon and (awaited or self._carries_on(self._balloon, line, indented)):
            self._texts[self._balloon, "text"].append(line)
        else:
            self._balloon = None
            if not _THE_END.fullmatch(line):
                self._texts[self._holder, "description"].append(line)

    def _carries_on(self, balloon: Draft, line: str, indented: bool) -> bool:
        is_sound = balloon.fields["type"] == "sfx"
        return self._in_block or indented or (not is_sound and (self._runs_on or line[0].islower()))

    def _open_balloon(self, holder: Draft, said: BalloonCue) -> None:
        if holder.kind == "page":
            # A page that speaks before any panel is itself a panel.
            page, holder = holder, self._open_panel()
            self._texts[holder, "description"] = self._texts.pop((page, "description"), [])
        if len(holder.children) == MAX_BALLOONS:
            raise TooLarge(f"a panel is limited to {MAX_BALLOONS} balloons.")
        self._balloon, self._in_block = self._counted(Draft("balloon", said.fields)), not said.text
        holder.children.append(self._balloon)
        self._texts[self._balloon, "text"] += [said.text] if said.text else []

    def _counted(self, draft: Draft) -> Draft:
        self._items += 1
        if self._items > MAX_ITEMS:
            raise TooLarge(f"a file is limited to {MAX_ITEMS:,} items.")
        return draft


def _tidied(balloon: Draft) -> bool:
    """Takes a leading `(whisper)` and enclosing quotes from its words. False if none are left."""
    fields = balloon.fields
    text = fields["text"] or ""
    if fields.get("character"):
        aside = _LEADING_ASIDE.match(text)
        if aside and text[aside.end() :] and not fields["direction"]:
            fields |= {"direction": aside[1], "type": balloon_type(aside[1])}
            text = text[aside.end() :]
        if fields["type"] != "caption" and (quoted := _QUOTED.fullmatch(text)):
            text = quoted[1]
    fields["text"] = text
    return bool(text) and not (text.startswith("(") and _NOTHING.fullmatch(text))
