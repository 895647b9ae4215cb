"""Reads from a shot's action who does what: each verb goes to the subject of its clause."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache

from cueline.stage.script import Actor
from cueline.stage.tables import vocabulary

_CLAUSE = re.compile(
    r"[.!?;:\n]+|--|—|\b(?:as|while|when|but|until|who|which)\b"
    # In `Rosa watches Leo sit`, it is Leo who sits.
    r"|\b(?:watches|sees|hears|helps|lets|makes)(?= (?-i:[A-Z])\w+ (?!and\b))",
    re.I,
)
_STANDS_FOR = {
    "woman": ("she", "a woman", "the woman", "a girl", "the girl"),
    "man": ("he", "a man", "the man", "a boy", "the boy"),
}
_STAND_INS = ("they", *_STANDS_FOR["woman"], *_STANDS_FOR["man"])
_TOGETHER = re.compile(r"\s*(?:,|,? ?and|&)\s*(?:the |an? )?", re.I)
# `a walk`, `the cross` and `doesn't sit` are nobody's action.
_NOT_DONE = re.compile(r"(?:\b(?:the|a|an|its|no|not|never|cannot|to|of)|n['’]t) $", re.I)
_BESIDE = re.compile(r"\b(?:by|at|beside|near|to|opens|spins|turns) the ([\w-]+(?: [\w-]+)?)", re.I)
_FIGURATIVE = re.compile(
    r"\b(?:run(?:s|ning)?(?= (?:an?|his|her|their) (?:hand|finger)| late\b| out of (?:time|words))"
    r"|(?:lies|lying)(?= to\b| about\b))",
    re.I,
)
# With more words, it may be `falls silent` or `falls behind`.
_ONLY_FALLS = re.compile(r"\W*falls?\W*", re.I)
_MOST_LEAD_IN = 5


@dataclass(slots=True)
class Doing:
    stance: str = ""
    gesture: str = ""
    expression: str = ""
    holds: str = ""
    move: str = ""
    near: str = ""

    def update(self, later: "Doing") -> None:
        for each in fields(self):
            setattr(self, each.name, getattr(later, each.name) or getattr(self, each.name))


def doings(text: str, actors: Sequence[Actor], last: str = "") -> dict[str, Doing]:
    """Everyone whom the text mentions, in order. `last` is whom a first pronoun would mean."""
    found: dict[str, Doing] = {}
    recent = sorted(actors, key=lambda actor: actor.name != last)
    # The stop in `Mr. Smith` ends no clause.
    text = _names(frozenset(actors))[0].sub(_without_inner_stops, text)
    for clause in _CLAUSE.split(text):
        mentions = list(_mentions(clause, recent))
        for names, _ in mentions:
            found.update({name: found.get(name, Doing()) for name in names})
        subjects, end = _subjects(clause, mentions)
        for name in subjects:
            found[name].update(doing_in(clause[end:]))
        recent.sort(key=lambda actor: actor.name not in subjects)
    return found


def doing_in(words: str) -> Doing:
    """What a predicate or a parenthetical says. Of two stances the later stands."""

    def verbs(table: str, section: str = "") -> list[str]:
        found = vocabulary(table, section).matches(words)
        return [
            name
            for name, at in found
            if not _NOT_DONE.search(words[max(at.start() - 8, 0) : at.start()])
        ]

    if not words:
        return Doing()
    if _ONLY_FALLS.fullmatch(words):
        return Doing("fall")
    words = _FIGURATIVE.sub("", words)
    stances, gestures, moves = (verbs("poses", each) for each in ("stances", "gestures", "moves"))
    doing = Doing("".join(stances[-1:]), "".join(gestures[:1]), move="".join(moves[:1]))
    doing.expression = "".join(vocabulary("faces").all(words)[-1:])
    if doing.move and not doing.stance:
        doing.stance = "walk"
    if doing.gesture in ("hold", "carry"):
        verb = next(at for _, at in vocabulary("poses", "gestures").matches(words))
        held = vocabulary("things").first(" ".join(words[verb.end() :].split()[:_MOST_LEAD_IN]))
        doing.holds = held if held and held not in ("ghost", "robot") else ""
    if beside := _BESIDE.search(words):
        doing.near = vocabulary("props").first(beside[1]) or ""
    return doing


def _without_inner_stops(name: re.Match[str]) -> str:
    return name[0][:-1].replace(".", "") + name[0][-1]


def _mentions(clause: str, actors: Sequence[Actor]) -> Iterator[tuple[list[str], re.Match[str]]]:
    pattern, owners = _names(frozenset(actors))
    for found in pattern.finditer(clause):
        word = found[0].lower()
        if found.lastindex:
            # Will is named by `WILL` and `Will`, but not by `will`.
            before = clause[max(found.start() - 4, 0) : found.start()].lower().split()[-1:]
            is_called = before == ["the"] or (before == ["a"] and f"a {word}" in _STAND_INS)
            if is_called or not found[0].islower():
                yield [owners[found.lastindex - 1]], found
        elif word == "they":
            yield [actor.name for actor in actors[:2]], found
        else:
            fitting = [
                each.name for each in actors if word in _STANDS_FOR.get(each.look.gender, ())
            ]
            unknown = [each.name for each in actors if not each.look.gender]
            yield (fitting or unknown)[:1], found


def _subjects(
    clause: str, mentions: list[tuple[list[str], re.Match[str]]]
) -> tuple[list[str], int]:
    """Those who open the clause, and where their names end."""
    subjects: list[str] = []
    end = 0
    for names, found in mentions:
        between = clause[end : found.start()]
        opens = (
            _TOGETHER.fullmatch(between)
            if subjects
            else len(between.rpartition(",")[2].split()) <= _MOST_LEAD_IN
        )
        if not opens or clause[found.end() : found.end() + 1] in ("'", "’"):
            break
        subjects, end = [*subjects, *names], found.end()
    return subjects, end


@lru_cache(maxsize=256)
def _names(actors: frozenset[Actor]) -> tuple[re.Pattern[str], list[str]]:
    """Each name is a group of the pattern, and the list says whose. A pronoun is in no group."""
    holders = defaultdict[str, set[str]](set)
    for each in actors:
        words = each.name.split()
        nouns = [word for word in words[-1:] if word.lower() in ("man", "boy")]
        for form in (*each.aliases, *nouns, *(word for word in words if len(word) > 3)):
            holders[form.upper()].add(each.name)
    forms = {form: min(names) for form, names in holders.items() if len(names) == 1}
    forms |= {each.name.upper(): each.name for each in actors}
    longest_first = sorted(filter(None, forms), key=len, reverse=True)
    named = ["({})".format(re.escape(form).replace(r"\.", r"\.?")) for form in longest_first]
    # `the woman` is the WOMAN, if there is one.
    free = [each for each in _STAND_INS if each.split()[-1].upper() not in forms]
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join([*named, *free])})(?!\w)", re.I)
    return pattern, [forms[form] for form in longest_first]
