"""Gives each shot of a scene a size and a subject.

A place is established, and then a talk tightens from a two shot to close-ups. It starts afresh
after each paragraph of action, so that a change to a script changes only the shots near it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cueline.apps.storyboard.breakdown.directions import Directed
from cueline.apps.storyboard.breakdown.presence import Company
from cueline.cast.words import word_set

WIDE, TWO_SHOT, MEDIUM = "Wide shot", "Two shot", "Medium shot"
OVER_THE_SHOULDER, MEDIUM_CLOSE, CLOSE = "Over the shoulder", "Medium close-up", "Close-up"
INSERT, LOW_WIDE, POINT_OF_VIEW = "Insert", "Low angle wide shot", "Point of view"

_TIGHTENING = (OVER_THE_SHOULDER, OVER_THE_SHOULDER, MEDIUM_CLOSE, MEDIUM_CLOSE, CLOSE)
_FACE = re.compile(
    r"\b(?:eyes?|tears?|smiles?|grins?|frowns?|face(?! of)|lips|jaw|blinks?|winces?|stares?|nods?|"
    r"swallows|blushes|sighs?|realizes|realises|reacts)\b",
    re.I,
)
_TRAVEL = re.compile(
    r"\b(?:walks?|runs?|crosses|climbs?|races?|chases?|swims?|rides?|dances?|sprints?|crowd)\b",
    re.I,
)
_TOWERING = re.compile(r"\b(?:towers? (?:over|above)|towering|looms?|looming)\b", re.I)
_SMALL_THINGS = word_set(
    """glass cup mug bottle plate bowl spoon fork knife kettle candle match cigarette ashtray key
    keys lock handle doorknob knob latch switch button bell phone telephone cellphone screen laptop
    monitor radio clock watch timer letter note envelope card ticket photo photograph picture map
    book diary page newspaper headline sign label pen pencil ring necklace locket coin coins money
    wallet purse bag box suitcase briefcase gun pistol revolver bullet blade needle syringe pill
    pills lamp lantern flashlight torch compass dial gauge toy doll flower rose shoe glove hand"""
)
_NOUN_PHRASE = re.compile(r"(?:(?:an?|the|his|her|their|its|\w+['’]s) )?(?:[\w-]+ ){0,3}$", re.I)
_WORDS_TO_A_THING = 5


@dataclass(frozen=True, slots=True)
class CoverageShot:
    """A shot is of its `subjects`, or else of a `thing`, or else of the place.

    `in_frame` are all who can be seen.
    """

    framing: str
    subjects: tuple[str, ...] = ()
    thing: str = ""
    in_frame: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ShotFacts:
    """`framing`, `subjects` and `thing` are what is set already."""

    action: Directed
    speakers: tuple[str, ...]
    company: Company
    framing: str = ""
    subjects: tuple[str, ...] = ()
    thing: str = ""


def cover(shots: Sequence[ShotFacts]) -> Iterator[CoverageShot]:
    talked = 0
    for index, shot in enumerate(shots):
        talked = 0 if shot.action.shown or not index else talked + 1
        after_opening = index == 1 and not shots[0].speakers
        framing = shot.framing or shot.action.framing
        framing = framing or _size(shot, talked, opens=not index, after_opening=after_opening)
        yield _setup(shot, framing)


def is_wide(framing: str) -> bool:
    return bool(
        re.search(r"wide|long|full|establish|master|overhead|aerial|\be?[wl]s\b", framing, re.I)
    )


def small_thing(action: str) -> str:
    """What a paragraph opens on, if that would fit in a hand: `An empty glass`."""
    for word in list(re.finditer(r"[\w'’-]+", action[:80]))[:_WORDS_TO_A_THING]:
        if word[0].lower() in _SMALL_THINGS and (
            lead := _NOUN_PHRASE.search(action[: word.start()])
        ):
            return action[lead.start() : word.end()].lower()
    return ""


def _size(shot: ShotFacts, talked: int, *, opens: bool, after_opening: bool) -> str:
    action, company = shot.action.shown, shot.company
    pointed = shot.action.framing is not None
    people = shot.subjects or tuple(dict.fromkeys(company.acting + _seen(shot)))
    if _TOWERING.search(action):
        return LOW_WIDE
    if opens and not pointed:
        return WIDE
    if not action and len(people) == 1:
        if not company.partner or shot.subjects:
            return MEDIUM_CLOSE
        if after_opening:
            return TWO_SHOT
        return _TIGHTENING[min(max(talked, 1), len(_TIGHTENING)) - 1]
    if not people or (action and not company.acting and not shot.subjects):
        return INSERT if shot.thing or (small_thing(action) and not people) else WIDE
    if len(people) > 2 or (not pointed and (company.moves or _TRAVEL.search(action))):
        return WIDE
    if len(people) == 2:
        return TWO_SHOT
    return CLOSE if _FACE.search(action) and len(action) < 80 else MEDIUM


def _is_someone(target: str, company: Company) -> bool:
    """`THE TIN` is a thing, whoever then opens it. `HER FACE` and `THE NURSE` are people."""
    words = set(re.findall(r"\w+", target.upper()))
    named = any(words & {*name.upper().split()} - {"THE"} for name in company.present)
    is_a_noun = bool(re.match(r"(?:the|an?) ", target, re.I))
    return bool(company.acting) and (named or not is_a_noun)


def _seen(shot: ShotFacts) -> tuple[str, ...]:
    return tuple(name for name in shot.speakers if name in shot.company.present)


def _setup(shot: ShotFacts, framing: str) -> CoverageShot:
    company, size = shot.company, framing.lower()
    subjects = shot.subjects or tuple(dict.fromkeys(company.acting + _seen(shot)))
    thing, action = shot.thing, shot.action
    if not (thing or shot.subjects):
        if "insert" in size:
            thing = action.target.lower() or small_thing(action.shown) or action.shown[:60]
        elif "close" in size and (action.target or not subjects):
            thing = small_thing(action.target or action.shown)
            thing = thing or ("" if _is_someone(action.target, company) else action.target.lower())
    if thing:
        return CoverageShot(framing, thing=thing)
    partner = (company.partner,) if company.partner and len(subjects) == 1 else ()
    if "two" in size:
        subjects = tuple(dict.fromkeys(subjects + partner))
    if is_wide(framing) or not subjects:
        return CoverageShot(framing, subjects, "", tuple(dict.fromkeys(subjects + company.present)))
    near = partner if "shoulder" in size else ()
    return CoverageShot(framing, subjects, "", tuple(dict.fromkeys(subjects + near)))
