"""Gives each quotation its speaker, where the text leaves only one."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import pairwise

from cueline.apps.storyboard.prose.quotations import Quotation, StoryParagraph
from cueline.apps.storyboard.prose.tags import NAME, ROLE, cue_of, tells_of_speech
from cueline.cast.gender import of_person
from cueline.cast.names import words_of
from cueline.cast.words import TITLES, Gender

# Whoever tells the story as `I`.
NARRATOR = "NARRATOR"

_GENDERS: dict[str | None, Gender] = {"he": "man", "she": "woman"}
_MENTION = re.compile(rf"\b(?:{ROLE}|(?P<name>{NAME})(?P<acts>(?= (?:[a-z]+ed|was|had)\b))?)")
_SUBJECT = re.compile(rf"\s*(?:[Tt]he )?({NAME}) (?:[a-z]+ly )?[a-z]+\b[^.!?]*[.!?]\s*")
_LISTENS = re.compile(r"\b(?:heard|listened|silent|nothing|not|never|voice|read)\b|n['’]t\b")
_NEW_CLAUSE = re.compile(r"\b(?:who|but|when|and [A-Z]\w*|and the)\b|[.!?] \w")
_OPENS_WITH_A_NAME = re.compile(rf"\s*((?:The )?{NAME}) [a-z]")
_LONGEST_TAG = 120
_RECENT_PARAGRAPHS = 4
_RECENT_SPEECHES = 8


class People:
    """Those whom the story's tags name. `Holmes` is `Sherlock Holmes`, if there is no other."""

    def __init__(self, paragraphs: Sequence[StoryParagraph]) -> None:
        tags = [each.tag for paragraph in paragraphs for each in paragraph.quotations if each.tag]
        named = [tag.who for tag in tags if not tag.who.split()[-1].islower() and tag.who != "I"]
        uses = Counter(filter(None, map(cue_of, named)))
        longer = defaultdict[str, set[str]](set)
        for cue in uses:
            first, *others = cue.split()
            for word in {first, *others[-1:]} if others else ():
                longer[word].add(cue)
        self._cues = {cue: cue for cue in uses}
        for word in uses.keys() & longer.keys():
            # `Mrs. Reed` is not the `Reed` who is her husband.
            (whole, *rivals) = longer[word]
            if not rivals and uses[whole] < uses[word] and words_of(whole)[0] not in TITLES:
                self._cues[whole] = word
        self._votes = Counter[str]()
        for paragraph in paragraphs:
            self._learn_gender(paragraph)

    def cue(self, who: str) -> str | None:
        cue = NARRATOR if who == "I" else cue_of(who)
        return cue and self._cues.get(cue, cue)

    def gender(self, cue: str) -> Gender | None:
        return of_person([cue], "", self._votes[cue])

    def named_in(self, narration: str) -> list[str]:
        found = ((self.cue(each[0]), each) for each in _MENTION.finditer(narration))
        return [
            cue
            for cue, each in found
            if cue and (not each["name"] or each["acts"] is not None or self.knows(cue))
        ]

    def knows(self, cue: str) -> bool:
        return cue in self._cues or self.gender(cue) is not None

    def _learn_gender(self, paragraph: StoryParagraph) -> None:
        """From `said Reed, lighting his pipe`."""
        for quotation, text in zip(paragraph.quotations, paragraph.narration[1:], strict=True):
            if (tag := quotation.after) and (cue := self.cue(tag.who)):
                own = re.match(r"[^.!?A-Z]*?\b(?:(his|himself|he)|herself|she)\b", text[tag.end :])
                self._votes[cue] += 0 if not own else -1 if own[1] else 1


def attribute(paragraphs: Iterable[StoryParagraph], people: People) -> None:
    """For the paragraphs of one scene."""
    talk = _Conversation(people)
    for paragraph in paragraphs:
        talk.follow(paragraph)


class _Conversation:
    def __init__(self, people: People) -> None:
        self._people = people
        self._about = deque[set[str]](maxlen=_RECENT_PARAGRAPHS)
        self._speakers = deque[str | None](maxlen=_RECENT_SPEECHES)
        self._turns = deque[str | None]([None, None], maxlen=2)
        self._unclosed: Quotation | None = None

    def follow(self, paragraph: StoryParagraph) -> None:
        quotations, narration = paragraph.quotations, paragraph.narration
        named = [self._people.named_in(text) for text in narration]
        self._about.append(about := set())
        for quotation, text, before in zip(quotations, narration, named, strict=False):
            about.update(before)
            quotation.speaker = self._by_tag(quotation, text, before)
            about.update(filter(None, [quotation.speaker]))
        about.update(named[-1])
        if quotations and not any(each.tag for each in quotations):
            quotations[0].speaker = self._untagged(paragraph, {n for each in named for n in each})
        _share(paragraph, named)
        speakers = {each.speaker for each in quotations}
        about.update(filter(None, speakers))
        self._speakers.extend(speakers)
        self._turns.append(quotations[0].speaker if len(speakers) == 1 else None)
        self._unclosed = quotations[-1] if quotations and not quotations[-1].closed else None

    def _by_tag(self, quotation: Quotation, before: str, named: Sequence[str]) -> str | None:
        if not (tag := quotation.tag):
            return None
        if not tag.pronoun:
            return self._people.cue(tag.who)
        if not (gender := _GENDERS.get(tag.pronoun)):
            return None
        subject = _OPENS_WITH_A_NAME.match(before)
        if subject and named and self._people.gender(named[0]) == gender:
            about = set(self._about[-1])
        else:
            about = {cue for each in self._about for cue in each}
        about -= {NARRATOR}
        possible = [cue for cue in about if self._people.gender(cue) in (gender, None)]
        is_certain = len(possible) == 1 and self._people.gender(possible[0]) == gender
        # In `He looked at Reed.` the one who speaks next is not Reed.
        is_another = not subject and f"{tag.pronoun.title()} " in before
        if not is_certain or (is_another and possible[0] in named):
            return None
        return None if _addresses(quotation, possible[0]) else possible[0]

    def _untagged(self, paragraph: StoryParagraph, named: set[str]) -> str | None:
        first, narration = paragraph.quotations[0], paragraph.narration
        if self._unclosed and not first.start:
            return self._unclosed.speaker
        if any(map(str.strip, narration)):
            speaker = self._by_deed(narration[0]) if len(named) == 1 else None
        else:
            # Two people take turns, and nobody else has spoken for a while.
            is_dialogue = all(self._turns) and len(set(self._turns)) == 2
            speaker = self._turns[0] if is_dialogue and len(set(self._speakers)) == 2 else None
        return None if speaker and _addresses(first, speaker) else speaker

    def _by_deed(self, narration: str) -> str | None:
        """`Ada put down her cup. "No."`"""
        found = len(narration) < 200 and _SUBJECT.fullmatch(narration)
        cue = self._people.cue(found[1]) if found and not _LISTENS.search(narration) else None
        return cue if cue and self._people.knows(cue) else None


def _share(paragraph: StoryParagraph, named: Sequence[Sequence[str]]) -> None:
    """A paragraph has one speaker, unless it tags another or brings one in between speeches."""
    pairs = zip(pairwise(paragraph.quotations), paragraph.narration[1:], named[1:], strict=False)
    for (last, this), between, people in pairs:
        rest = between[last.after.end :] if last.after else between
        is_the_tag = last.after and len(rest) < _LONGEST_TAG and not _NEW_CLAUSE.search(rest)
        if not (this.tag or tells_of_speech(rest)) and (
            is_the_tag or set(people) <= {last.speaker}
        ):
            this.speaker = last.speaker


def _addresses(quotation: Quotation, cue: str) -> bool:
    """People seldom say their own name."""
    return bool(re.search(rf"\b{re.escape(cue.split()[-1].title())}\b", quotation.words))
