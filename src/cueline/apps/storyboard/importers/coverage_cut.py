"""Cuts a screenplay into the shots that a director would ask for, and obeys its directions."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cueline.apps.storyboard.breakdown.coverage import CLOSE, ShotFacts, cover, small_thing
from cueline.apps.storyboard.breakdown.directions import (
    camera_framing,
    directed,
    pause_in,
    title_in,
    unquoted,
)
from cueline.apps.storyboard.breakdown.presence import (
    Cast,
    Company,
    Moment,
    follow,
    is_just_outside,
)
from cueline.apps.storyboard.importers.elements import (
    Action,
    Centred,
    Element,
    Heading,
    Note,
    Shot,
    Speech,
    Synopsis,
    Transition,
    read_cue,
)
from cueline.apps.storyboard.importers.speech_parts import Part, parts_of, whole_speech
from cueline.apps.storyboard.script_terms import Change, change_of, is_off_screen
from cueline.cast.introductions import read_cast
from cueline.cast.names import Names, is_voice, speakers_in
from cueline.formats.drafts import Draft, given

_FRAGMENT_WORDS = 3
# A scene with more paragraphs is followed in parts, so that its cost stays linear.
_READ_TOGETHER = 400
_FRAGMENT = re.compile(
    r".*(?:\.\.\.|…|--|[–—:])|[A-Z ,.-]+!+|(?i:(?:and |but |still )?(?:then|suddenly|finally|again|"
    r"nothing|no (?:answer|response|reply|luck)|not yet|too late|at last|quiet|stillness)[.!]?)"
)
_THE_END = re.compile(r"(?:THE END|FIN|FINE|FIM|ENDE)\.?")
_OMITTED = re.compile(r"\W*(?:SCENES? )?OMIT(?:TED)?\W*", re.I)
_RUNS_ON = re.compile(r"(?:[a-z,]|\.\.\.|…|--|[–—:])$")


def cut_with_coverage(script: Sequence[Element], whole: Collection[str] = ()) -> list[Draft]:
    """Paragraphs and speeches in `whole` are neither joined to others nor parted."""
    elements = [each for element in script for each in _obeyed(element, whole)]
    actions = (directed(each.text).shown for each in elements if isinstance(each, Action | Shot))
    speeches = ((read_cue(e.cue)[0], e.direction) for e in elements if isinstance(e, Speech))
    people = read_cast(actions, speeches)
    names = Names({each.name: each.aliases for each in people})
    cutter = _Cutter(Cast(names, {each.name: each.gender for each in people}), whole)
    for heading, body in _scenes(elements):
        cutter.scene(heading, body)
    return cutter.finish()


def _obeyed(element: Element, whole: Collection[str]) -> Iterator[Element]:
    """Titles and transitions that a reader took for action, or for a speech."""
    if isinstance(element, Speech) and element.cue.upper() in ("SUPER", "TITLE CARD", "CHYRON"):
        yield Centred(element.text)
    elif isinstance(element, Speech | Heading):
        yield element
    elif not element.text.strip():
        return
    elif (
        isinstance(element, Action)
        and _THE_END.fullmatch(element.text)
        and element.text not in whole
    ):
        yield Centred(element.text)
    elif isinstance(element, Centred) and element.text in whole:
        yield Action(element.text)
    elif not isinstance(element, Action | Shot | Transition) or element.text in whole:
        yield element
    elif (title := title_in(element.text)) is not None:
        yield Centred(title)
    elif change_of(element.text):
        yield Transition(element.text)
    elif isinstance(element, Action) and element.text.isupper() and "\n" not in element.text:
        yield element if camera_framing(element.text) is None else Shot(element.text)
    else:
        yield element


def _scenes(elements: Sequence[Element]) -> Iterator[tuple[Heading | None, list[Element]]]:
    heading, body = None, list[Element]()
    for element in elements:
        if isinstance(element, Heading):
            yield heading, body
            heading, body = element, []
        else:
            body.append(element)
    yield heading, body


@dataclass(eq=False, slots=True)
class _Cut:
    """A shot while it is being cut. It is on the `speakers`, unless it is on a `listener`."""

    company: Company
    action: str = ""
    speakers: tuple[str, ...] = ()
    listener: str | None = None
    lines: list[Draft] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    transition: Change | None = None


class _Cutter:
    def __init__(self, cast: Cast, whole: Collection[str]) -> None:
        self._cast = cast
        self._whole = whole
        self._scenes: list[Draft] = []
        self._shots: list[_Cut] = []
        self._last_seen: Sequence[str] = ()
        # These wait for the next shot.
        self._coming = _Cut(Company())
        self._awaits_title = self._awaits_action = False
        self._synopses: list[str] = []

    def scene(self, heading: Heading | None, body: Sequence[Element]) -> None:
        moments = {n: moment for n, each in enumerate(body) if (moment := self._moment(each))}
        listed = list(moments.values())
        parts = (listed[n : n + _READ_TOGETHER] for n in range(0, len(listed), _READ_TOGETHER))
        found = [e for part in parts for e in follow(part, self._cast, lambda: self._last_seen)]
        companies = dict(zip(moments, found, strict=True))
        self._shots, self._awaits_action = [], False
        for index, element in enumerate(body):
            self._element(element, moments.get(index, Moment()), companies.get(index, Company()))
        self._last_seen = (found[-1].acting or found[-1].present) if found else ()
        self._close(heading)

    def finish(self) -> list[Draft]:
        shots = [shot for scene in self._scenes for shot in scene.children]
        if shots and self._coming.transition is Change.FADE:
            shots[-1].labels["fade_out"] = True
        return self._scenes

    def _moment(self, element: Element) -> Moment | None:
        if isinstance(element, Speech):
            name, extension = read_cue(element.cue)
            names = tuple(self._cast.names.owner(each) or each for each in speakers_in(name))
            if is_off_screen(extension) or is_voice(name):
                return Moment(voices=names if is_just_outside(extension) else ())
            return Moment(speakers=names)
        return Moment(directed(element.text).shown) if isinstance(element, Action | Shot) else None

    def _element(self, element: Element, moment: Moment, company: Company) -> None:
        awaits_title, self._awaits_title = self._awaits_title, False
        match element:
            case Speech():
                seen = tuple(name for name in moment.speakers if name in company.present)
                self._speak(element, seen, company)
            case Centred(text):
                self._coming.titles += [unquoted(text)] if text else []
                self._awaits_title = not text
            case Action(text) if awaits_title and (text.isupper() or unquoted(text) != text):
                self._coming.titles.append(unquoted(text))
            case Action(text):
                self._act(text, company)
            case Shot(text):
                self._open(company, text)
                self._awaits_action = True
            case Transition(text):
                if self._coming.titles:
                    self._place_titles()
                self._coming.transition = element.change
                self._note(text)
            case Note(text):
                self._note(text)
            case Synopsis(text):
                self._synopses.append(text)

    def _note(self, text: str) -> None:
        (self._shots[-1] if self._shots else self._coming).notes.append(text)

    def _open(self, company: Company, action: str = "") -> _Cut:
        self._shots.append(replace(self._coming, company=company, action=action))
        self._coming, self._awaits_action = _Cut(Company()), False
        return self._shots[-1]

    def _last(self) -> _Cut | None:
        """The shot that more may be added to."""
        waiting = self._coming.transition or self._coming.titles
        return self._shots[-1] if self._shots and not waiting else None

    def _act(self, text: str, company: Company) -> None:
        last = self._last()
        if text not in self._whole and (pause := pause_in(text)):
            beat = Draft("line", {"direction": text}, labels={"pause": pause})
            (last or self._coming).lines.append(beat)
        elif last and (self._awaits_action or self._joins(last, text, company)):
            ending = f"{last.action.rstrip('.:- ')}." if self._awaits_action else last.action
            acting = tuple(dict.fromkeys(last.company.acting + company.acting))
            last.action, last.company = f"{ending}\n{text}", replace(company, acting=acting)
            self._awaits_action = False
        else:
            # A beat that came first stays first. It is in the description, and is not read out.
            beats, self._coming.lines = [e.fields["direction"] for e in self._coming.lines], []
            self._open(company, "\n".join([*beats, text]))

    def _joins(self, last: _Cut, text: str, company: Company) -> bool:
        """A fragment joins the action beside it, and so does the rest of a broken sentence."""
        if last.lines or not last.action or text in self._whole or last.action in self._whole:
            return False
        if camera_framing(text) is not None or last.action.count("\n") > _FRAGMENT_WORDS:
            return False
        before = last.action.rpartition("\n")[2]
        broken = _RUNS_ON.search(before) and (text.isupper() or not text[0].isupper())
        leads_in = _is_fragment(last.action, last.company) and len(self._shots) > 1
        return bool(broken) or leads_in or _is_fragment(text, company)

    def _speak(self, speech: Speech, speakers: tuple[str, ...], company: Company) -> None:
        name, extension = read_cue(speech.cue)
        last = self._last()
        dual = speech.dual and bool(last and last.lines)
        shot = last if last and (dual or _can_hold(last, speakers, self._shots)) else None
        shot = shot or self._open(company)
        if not shot.speakers and speakers:
            shot.speakers = speakers
            shot.company = replace(company, acting=shot.company.acting, moves=shot.company.moves)
        kept_whole = speech.text in self._whole
        cues = (name,) if kept_whole else speakers_in(name)
        listened_to = bool(speakers and company.partner)
        alone = len(cues) == 1 and not (dual or kept_whole)
        parts = parts_of(speech, listened_to=listened_to) if alone else [whole_speech(speech)]
        for index, part in enumerate(parts):
            if part.reaction != bool(shot.listener):
                shot = self._open(company)
                shot.speakers, shot.listener = speakers, company.partner if part.reaction else None
            for n, cue in enumerate(cues):
                cued = {"character": cue, "extension": extension, "dual": dual or n > 0 or None}
                shot.lines.append(_line(part, cued, continued=bool(index or n)))
        self._awaits_action = False

    def _place_titles(self) -> None:
        """With no shot to come, they go over the last one, or else have one of their own."""
        if self._shots and not (self._coming.transition or self._shots[-1].titles):
            self._shots[-1].titles, self._coming.titles = self._coming.titles, []
        else:
            self._open(Company())

    def _close(self, heading: Heading | None) -> None:
        if self._coming.titles:
            self._place_titles()
        # An omitted scene only keeps its number, so it gets no shot.
        is_filmed = heading and not _OMITTED.fullmatch(heading.text)
        if self._coming.lines or (is_filmed and not self._shots):
            self._open(Company())
        if not (self._shots or heading):
            return
        fields = given({"heading": heading and heading.text, "synopsis": "\n".join(self._synopses)})
        labels = given({"number": heading and heading.number})
        shots = list(_drafts(self._shots))
        self._scenes.append(Draft("scene", fields, shots, heading.id if heading else None, labels))
        self._synopses = []


def _is_fragment(text: str, company: Company) -> bool:
    """Such as `Suddenly...` or `BANG!`, which give nothing to draw."""
    is_short = len(text.split(maxsplit=_FRAGMENT_WORDS)) <= _FRAGMENT_WORDS
    if not (is_short and _FRAGMENT.fullmatch(text)):
        return False
    return not (company.acting or small_thing(text)) and camera_framing(text) is None


def _can_hold(shot: _Cut, speakers: tuple[str, ...], shots: Sequence[_Cut]) -> bool:
    """The camera cuts to whoever speaks, unless they are off screen or it is on nobody else."""
    if not speakers or (shot.speakers == speakers and not shot.listener):
        return True
    if shot.speakers or _points_at_a_thing(shot):
        return False
    establishes = shot is shots[0] and camera_framing(shot.action) is None
    return establishes or not shot.company.acting or speakers[0] in shot.company.acting


def _points_at_a_thing(shot: _Cut) -> bool:
    if camera_framing(shot.action) is None:
        return False
    [covered] = cover([ShotFacts(directed(shot.action), (), shot.company)])
    return bool(covered.thing)


def _line(part: Part, cued: dict[str, Any], *, continued: bool) -> Draft:
    fields = given(cued | {"text": part.text, "direction": part.direction})
    pause = None if cued["dual"] else part.pause
    return Draft("line", fields, labels=given({"pause": pause, "continued": continued or None}))


def _drafts(shots: Sequence[_Cut]) -> Iterator[Draft]:
    facts = [
        ShotFacts(directed(each.action), each.speakers, each.company, CLOSE * bool(each.listener))
        for each in shots
    ]
    for shot, each, setup in zip(shots, facts, cover(facts), strict=True):
        words = {"description": shot.action, "notes": "\n".join(shot.notes), "titles": shot.titles}
        transition = shot.transition and shot.transition.value
        labels = {"framing": setup.framing, "subject": shot.listener, "transition": transition}
        by_rule = ("subject",) if each.action.framing else ("subject", "framing")
        yield Draft("shot", given(words), shot.lines, labels=given(labels), suggested=by_rule)
