"""Follows who is in a scene, through its names, pronouns, entrances and exits."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from cueline.apps.storyboard.breakdown.phrases import (
    CALL,
    ELSEWHERE_AFTER,
    ELSEWHERE_BEFORE,
    ENTRANCE,
    EXIT,
    PICTURE,
    REVEALS,
)
from cueline.apps.storyboard.script_terms import is_off_screen
from cueline.cast.names import SENTENCE_END, WORD, Mention, Names, is_role, is_voice, words_of
from cueline.cast.words import BODY_PARTS, GENDERED_NOUNS, PERSON_NOUNS, Gender

_JOINED = re.compile(r"(?: \([^()]*\))?(?:,|,? and|,? &|,? followed by|,? with) (?:[a-z]+ ){0,2}")
_PRONOUNS: dict[str, Gender] = {"he": "man", "him": "man", "his": "man"}
_PRONOUNS |= {"she": "woman", "her": "woman"}
_ALL = {"they", "them", "their", "both", "everyone", "everybody"}
_AS_SUBJECT = {"he", "she", "they", "both", "everyone", "everybody"}
_VERB_FIRST = re.compile(r"(?:Then |And )?(?!His|This|As)[A-Za-z]+s\b")
_CLAUSE = re.compile(r"(?:\b(?:but|as|while|when|then|until)|[,;]) $", re.I)
_ARTICLES = {"the", "a", "an"}
_QUOTED = re.compile(r'["“][^"“”]*["”]')
_LOOK_BACK = 40
# In one sentence. Each reads the whole of it.
_MOST_MOVES = 8


@dataclass(frozen=True, slots=True)
class Moment:
    """A shot, or a paragraph of one. `speakers` are on screen, and `voices` just outside.

    `present` and `subjects` are what has been set, if anything.
    """

    action: str = ""
    speakers: tuple[str, ...] = ()
    voices: tuple[str, ...] = ()
    present: tuple[str, ...] | None = None
    subjects: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Company:
    """`present` are all who are there, `acting` those whom the action is about.

    `partner` is whom the speaker talks to. `moves` says that somebody comes or goes.
    """

    present: tuple[str, ...] = ()
    acting: tuple[str, ...] = ()
    partner: str | None = None
    moves: bool = False


@dataclass(frozen=True)
class Cast:
    names: Names
    genders: Mapping[str, Gender | None]


@dataclass(slots=True)
class _Events:
    acting: list[str] = field(default_factory=list)
    entering: set[str] = field(default_factory=set)
    leaving: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class _Reference:
    who: Sequence[str]
    start: int
    end: int
    can_act: bool


def is_just_outside(extension: str) -> bool:
    """Off screen, and not a voice-over, whose speaker may well be in the picture."""
    return is_off_screen(extension) and not re.search(r"V\.? ?O|LAP", extension, re.I)


def follow(
    moments: Sequence[Moment], cast: Cast, earlier: Callable[[], Sequence[str]] = tuple
) -> list[Company]:
    """`earlier` gives those in the scene before, for a pronoun that fits nobody in this one."""
    named = _mentions(moments, cast.names)
    moments = _without_callers(moments, named)
    reader = _Reader(moments, named, cast, earlier)
    events = [reader.read(moment) for moment in moments]
    here = dict.fromkeys(_there_from_the_start(moments, events))
    found = []
    for index, (moment, event) in enumerate(zip(moments, events, strict=True)):
        here |= dict.fromkeys([*event.acting, *moment.speakers, *moment.subjects])
        if moment.present is not None:
            here = dict.fromkeys(moment.present)
        acting = tuple(name for name in dict.fromkeys(event.acting) if name in here)
        partner = _partner(moments, index, here)
        found.append(Company(tuple(here), acting, partner, bool(event.entering or event.leaving)))
        for name in event.leaving:
            here.pop(name, None)
    return found


def _there_from_the_start(moments: Sequence[Moment], events: Sequence[_Events]) -> Iterator[str]:
    """All who are first seen without coming in, unless they were heard from outside."""
    met: set[str] = set()
    for index, (moment, event) in enumerate(zip(moments, events, strict=True)):
        # People often call out just before they come in.
        coming = {name for each in events[index : index + 2] for name in each.entering}
        for name in (*event.acting, *moment.speakers):
            if name not in met and name not in coming:
                yield name
            met.add(name)
        met.update(moment.voices)


def _mentions(moments: Sequence[Moment], names: Names) -> dict[str, list[Mention]]:
    """By action. Somebody who is named after a photograph is taken to be in that."""
    named: dict[str, list[Mention]] = {}
    real = {name for each in moments for name in each.speakers}
    for action in dict.fromkeys(each.action for each in moments):
        found = list(_seen(action, names))
        picture = PICTURE.search(action) if found else None
        sure = [
            e
            for e in found
            if not picture or e.start < picture.start() or action.startswith(" (", e.end)
        ]
        real.update(each.name for each in sure)
        # One who starts a sentence is in the room, if anything else says so too.
        starts = {each.end() for each in SENTENCE_END.finditer(action)} if picture else ()
        named[action] = sorted(
            {*sure, *(e for e in found if e.start in starts)}, key=lambda e: e.start
        )
    return {action: [e for e in found if e.name in real] for action, found in named.items()}


def _seen(action: str, names: Names) -> Iterator[Mention]:
    for each in names.mentions(_QUOTED.sub(lambda found: " " * len(found[0]), action)):
        before = action[max(each.start - _LOOK_BACK, 0) : each.start]
        if ELSEWHERE_BEFORE.search(before) or ELSEWHERE_AFTER.match(action, each.end):
            continue
        owned = WORD.findall(action[each.end : each.end + _LOOK_BACK].lower())[:2]
        if not is_voice(each.name) and (not each.possessive or _is_of_a_person(owned)):
            yield each


def _without_callers(
    moments: Sequence[Moment], named: Mapping[str, Sequence[Mention]]
) -> list[Moment]:
    """Scripts often leave `V.O.` off the far end of a call, whom the action never shows."""
    known = {each.name for found in named.values() for each in found}
    calling, kept = False, []
    for moment in moments:
        calling = calling or bool(known and CALL.search(moment.action))
        speakers = tuple(name for name in moment.speakers if name in known or not calling)
        known.update(speakers)
        kept.append(moment if speakers == moment.speakers else replace(moment, speakers=speakers))
    return kept


def _partner(moments: Sequence[Moment], index: int, here: Mapping[str, None]) -> str | None:
    """The last other speaker, or else the next, or else anybody."""
    if not (speakers := moments[index].speakers):
        return None
    near = [*reversed(moments[max(index - 4, 0) : index]), *moments[index + 1 : index + 5]]
    others = (*speakers[1:], *(name for each in near for name in each.speakers), *here)
    return next((name for name in others if name != speakers[0] and name in here), None)


class _Reader:
    def __init__(
        self,
        moments: Sequence[Moment],
        named: Mapping[str, Sequence[Mention]],
        cast: Cast,
        earlier: Callable[[], Sequence[str]],
    ) -> None:
        self._cast = cast
        self._earlier = earlier
        self._named = named
        self._in_scene = dict.fromkeys(
            name
            for each in moments
            for name in (*(one.name for one in self._named[each.action]), *each.speakers)
        )
        self._roles = {words_of(name)[-1]: name for name in self._in_scene if is_role(name)}
        # Those who are here, with the one whom a pronoun most likely means last.
        self._recent: dict[str, None] = {}
        self._gone: set[str] = set()

    def read(self, moment: Moment) -> _Events:
        events, action, start = _Events(), moment.action, 0
        named = list(reversed(self._named[action]))
        for end in (*(each.end() for each in SENTENCE_END.finditer(action)), len(action)):
            mentions = {}
            while named and named[-1].start < end:
                mentions[named[-1].start] = named[-1]
                named.pop()
            self._sentence(action, start, end, mentions, events)
            start = end
        for name in moment.speakers:
            self._bring_forward(name)
        self._gone = (self._gone - {*events.acting, *moment.speakers}) | events.leaving
        return events

    def _sentence(
        self, text: str, start: int, end: int, mentions: Mapping[int, Mention], events: _Events
    ) -> None:
        references = list(self._references(text, start, end, mentions))
        events.acting += [name for each in references for name in each.who]
        actors = [each for each in references if each.can_act]
        for verb in islice(ENTRANCE.finditer(text, start, end), _MOST_MOVES):
            events.entering.update(_subjects(text, actors, verb.start()))
        if reveal := REVEALS.search(text, start, end):
            events.entering.update(n for e in actors if e.start >= reveal.end() for n in e.who)
        for each in reversed(references):
            for name in each.who:
                self._bring_forward(name)
        for verb in islice(EXIT.finditer(text, start, end), _MOST_MOVES):
            # A script may leave out the subject: `Grabs her coat and leaves.`
            unsaid = not actors and _VERB_FIRST.match(text, start)
            leaving = list(self._recent)[-1:] if unsaid else _subjects(text, actors, verb.start())
            events.leaving.update(leaving)

    def _references(
        self, text: str, start: int, end: int, mentions: Mapping[int, Mention]
    ) -> Iterator[_Reference]:
        reached, previous = start, ["", ""]
        said: dict[str, None] = {}
        for token in WORD.finditer(text, start, end):
            word = re.split("['’]", token[0].lower())[0]
            who: Sequence[str] = ()
            if mention := mentions.get(token.start()):
                reached, said[mention.name] = mention.end, None
                yield _Reference([mention.name], mention.start, reached, not mention.possessive)
            elif token.start() < reached:
                continue
            elif word in _PRONOUNS:
                is_object = word == "him" or (word == "her" and not _owns(text, token.end()))
                who = self._meant(_PRONOUNS[word], said, is_object=is_object)
            elif word in _ALL and (word in _AS_SUBJECT or token.start() == start):
                who = list(said) if len(said) > 1 else self._group()
            elif (
                word in self._roles
                and word == token[0].lower()
                and _ARTICLES.intersection(previous)
            ):
                who = self._called(word)
            elif previous[1] in ("his", "her") and word in GENDERED_NOUNS and word == token[0]:
                is_named = token.end() + 1 in mentions or token.end() + 2 in mentions
                who = () if is_named else self._relative(word, said)
            if who:
                said |= dict.fromkeys(who)
                can_act = word in _AS_SUBJECT or word in PERSON_NOUNS
                yield _Reference(who, token.start(), token.end(), can_act)
            previous = [previous[1], word]
        # A name with no spaces around it starts no word.
        for each in mentions.values():
            if each.name not in said:
                yield _Reference([each.name], each.start, each.end, can_act=True)

    def _meant(self, gender: Gender, said: Mapping[str, None], *, is_object: bool) -> list[str]:
        """`him` is somebody other than the sentence's subject."""
        subject = next(iter(said), None) if is_object else None
        here = [*said, *self._here()]
        groups: list[Callable[[], Sequence[str]]] = [lambda: here, self._still_to_come]
        for group in groups if here else [*groups, self._earlier]:
            for wanted in (gender, None):
                for name in group():
                    if name != subject and self._cast.genders.get(name) == wanted:
                        return [name]
        return []

    def _group(self) -> Sequence[str]:
        """With one person here, `they` are more likely things or a crowd."""
        if len(here := self._here()) > 1:
            return here
        return () if self._recent else list(self._in_scene) or self._earlier()

    def _called(self, noun: str) -> list[str]:
        """`the boy` is the BORED BOY, if he is in this scene."""
        return [self._roles[noun]] if noun in self._roles else []

    def _relative(self, noun: str, said: Mapping[str, None]) -> list[str]:
        """`his mother` is the one woman here, if there is only one."""
        others = (name for name in self._here() if name not in said)
        fitting = [name for name in others if self._cast.genders.get(name) == GENDERED_NOUNS[noun]]
        return self._called(noun) or (fitting if len(fitting) == 1 else [])

    def _here(self) -> list[str]:
        return [name for name in reversed(self._recent) if name not in self._gone]

    def _still_to_come(self) -> list[str]:
        return [name for name in self._in_scene if name not in self._recent]

    def _bring_forward(self, name: str) -> None:
        self._recent.pop(name, None)
        self._recent[name] = None


def _is_of_a_person(words: Sequence[str]) -> bool:
    """`Ann's eyes` and `Ann's sitting` show Ann, and `Ann's car` does not."""
    return any(word in BODY_PARTS for word in words) or "".join(words[:1]).endswith("ing")


def _owns(text: str, end: int) -> bool:
    """Whether `her` is as in `her coat`."""
    small = r"an?|the|and|as|at|in|on|to|up|out|off|with|from|into|for|back|down|away"
    return bool(re.match(rf" (?!(?:{small})\b)[a-z]", text[end : end + 10]))


def _subjects(text: str, actors: Sequence[_Reference], verb: int) -> list[str]:
    """Who does what the verb says: the nearest before it, or the first after `and` or a comma."""
    before = [each for each in actors if each.end <= verb]
    if not before:
        return []
    between = text[before[-1].end : verb]
    if re.search(r"\b(?:the|an?|his|her) [\w-]+ $", between) and "," not in between:
        return []
    chained = re.search(r"(?:\band|\bthen|,) (?:\w+ly )?$", between) and between.count(",") != 2
    clauses = [
        n
        for n, each in enumerate(before)
        if _CLAUSE.search(text, max(each.start - 8, 0), each.start)
    ]
    index = max(clauses, default=0) if chained else len(before) - 1
    step = 1 if chained else -1
    found = list(before[index].who)
    while 0 <= index + step < len(before):
        left, right = before[min(index, index + step)], before[max(index, index + step)]
        if not _JOINED.fullmatch(text, left.end, right.start):
            break
        index += step
        found += before[index].who
    return found
