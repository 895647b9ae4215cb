"""Turns a story into a screenplay's elements. What has no certain speaker stays narration."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cueline.apps.storyboard.importers.elements import (
    Action,
    Element,
    Heading,
    Parenthetical,
    Speech,
)
from cueline.apps.storyboard.prose.quotations import Quotation, StoryParagraph
from cueline.apps.storyboard.prose.speakers import NARRATOR
from cueline.apps.storyboard.prose.story import Story
from cueline.apps.storyboard.prose.tags import MANNERS, Tag
from cueline.cast.names import SENTENCE_END

# About fifteen seconds on one picture.
_WORDS_IN_A_SHOT = 45
_WORDS_IN_A_PARENTHETICAL = 8
_SENTENCE_END = re.compile(rf"{SENTENCE_END.pattern}(?![a-z])|(?<=[.!?][\"”’]) (?![a-z])")
_MANNER = re.compile(r"(?:\w+ly|\w+ing|very|rather|with|in|to|at|after|again|aloud|as)\b")
_MARKS = " ,;:—–-"


@dataclass(frozen=True, slots=True)
class UnsureSpeech(Speech):
    """It has no cue. `said_by` is its tag's subject, such as `she`, if it has a tag."""

    said_by: str = ""


def story_elements(story: Story) -> Iterator[Element]:
    for section in story.sections:
        yield Heading(section.title)
        for paragraph in section.paragraphs:
            for part in parts_of(paragraph):
                # With no name, a line has the voice that reads the rest of the story.
                if isinstance(part, Speech) and part.cue.partition(" (")[0] == NARRATOR:
                    part = replace(part, cue="")
                yield part


def parts_of(paragraph: StoryParagraph, *, unsure_too: bool = False) -> list[Action | Speech]:
    """A speech with no certain speaker is part of the narration, unless it is asked for."""
    spoken = [each for each in paragraph.quotations if each.speaker or unsure_too]
    between = replace(paragraph, quotations=spoken).narration
    parts: list[Action | Speech] = []
    text, held = between[0], ""
    for index, quotation in enumerate(spoken):
        _narrate(parts, _without_lead(text, quotation.before))
        following, ahead = between[index + 1], spoken[index + 1 : index + 2]
        manners, text = _without_tag(following, quotation.after)
        # A tag in the middle of a sentence waits for the end of the speech.
        cuts_in = bool(quotation.after) and following.rstrip().endswith((",", ";", ":"))
        goes_on = cuts_in and any(not q.tag and q.speaker == quotation.speaker for q in ahead)
        _speak(parts, quotation, manners, stops=bool(quotation.after) and not goes_on)
        if goes_on:
            text, held = "", text
        else:
            _narrate(parts, held)
            held = ""
    _narrate(parts, text)
    return parts


def _in_shots(narration: str) -> Iterator[str]:
    """A long paragraph is cut between sentences."""
    shot: list[str] = []
    words = 0
    for sentence in _SENTENCE_END.split(narration):
        count = len(sentence.split())
        if shot and words + count > _WORDS_IN_A_SHOT:
            yield " ".join(shot)
            shot, words = [], 0
        shot.append(sentence)
        words += count
    yield " ".join(shot)


def _narrate(parts: list[Action | Speech], text: str) -> None:
    if any(map(str.isalnum, text)):
        text = text.strip(_MARKS).lstrip(". ")
        parts += map(Action, _in_shots(text[0].upper() + text[1:] + "." * text[-1].isalnum()))


def _speak(
    parts: list[Action | Speech], quotation: Quotation, manners: list[str], *, stops: bool
) -> None:
    tag, words = quotation.tag, quotation.words
    if stops and words.endswith(","):
        words = f"{words[:-1]}."
    cue = quotation.speaker or ""
    cue += " (V.O.)" if cue and tag and tag.verb == "thought" else ""
    how = ", ".join(filter(None, [MANNERS.get(tag.verb), tag.how, *manners] if tag else []))
    asides = (Parenthetical(how),) if how else ()
    last = parts[-1] if parts else None
    # The second half of a speech that a tag has cut.
    if isinstance(last, Speech) and not tag and last.cue.removesuffix(" (V.O.)") == cue:
        parts[-1] = replace(last, text=f"{last.text} {words}")
    elif cue:
        parts.append(Speech(cue, words, asides))
    else:
        parts.append(UnsureSpeech(cue, words, asides, said_by=tag.who if tag else ""))


def _without_lead(text: str, tag: Tag | None) -> str:
    """`Ada said,` goes, where it is a sentence by itself."""
    lead = SENTENCE_END.split(text)[-1]
    bare = tag and " ".join(filter(None, (tag.who, tag.how, tag.verb)))
    return text.removesuffix(lead) if lead.strip(_MARKS) == bare else text


def _without_tag(text: str, tag: Tag | None) -> tuple[list[str], str]:
    """A few words after a tag say how the speech is made. More than that is narration."""
    if not tag:
        return [], text
    clause, *later = _SENTENCE_END.split(text[tag.end :], maxsplit=1)
    manner = clause.strip(f"{_MARKS}.")
    is_short = len(manner.split()) <= _WORDS_IN_A_PARENTHETICAL and not re.search('[()"“]', manner)
    if not manner or (is_short and _MANNER.match(manner)):
        return [manner], "".join(later)
    return [], f"{tag.who} {tag.verb}{text[tag.end :]}"
