"""Writes each break's text, rewrites it when its neighbours change, and asks for its audio."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from random import Random

from cueline.apps.station.break_words import BreakText, Facts, draft, prompt_for, untrue
from cueline.apps.station.kind import AirOutcome, is_typed, say_text, station_title, zone_of
from cueline.apps.station.memory import Memory
from cueline.apps.station.order.history import Ending, retire
from cueline.apps.station.order.lineup import LineupEntry, boundaries
from cueline.apps.station.order.model_words import unfaithful
from cueline.apps.station.order.requests import Request, ask_for_audio, request_break
from cueline.apps.station.song import Song
from cueline.cast.characters import narrator_voice
from cueline.core.documents.editor import Editor
from cueline.core.documents.items import Item
from cueline.core.renders.slots import contents
from cueline.core.renders.status import SlotState, slot_status
from cueline.errors import Conflict, InvalidInput
from cueline.speech.prepare import language_of, spoken

# What the voice is left, to say the template, when the model is given up on.
MODEL_CUTOFF_SECONDS = 45.0
WELCOME_PATIENCE_SECONDS = 600.0
# Estimates drift, so the time is put into words only this long ahead.
_TIME_AHEAD_SECONDS = 900.0
# Less than is allowed on air, so that a time check is rewritten and not dropped.
_DRIFT_SECONDS = 45.0
_TEMPLATES_REMEMBERED = 200

Schedule = Sequence[tuple[LineupEntry, Facts]]


class Presenter:
    """For one write."""

    def __init__(self, editor: Editor, memory: Memory, random: Random) -> None:
        self._editor = editor
        self._memory = memory
        self._random = random
        self._root = editor.document.root
        self._now = editor.write.now

    def welcome(self) -> None:
        if words := self._draft("welcome", Facts()):
            cooldown = self._root["welcome_cooldown_seconds"]
            within = WELCOME_PATIENCE_SECONDS
            request = Request(words.text, "interrupt", within, "welcome", cooldown, "welcome")
            with suppress(Conflict, InvalidInput):
                request_break(self._editor, request)

    def write(self, schedule: Schedule, *, on_air: bool) -> None:
        """Give words to the planted breaks that have none, or whose words are no longer true."""
        for entry, facts in schedule:
            if entry.song or entry.urgency or is_typed(item := self._editor.item(entry.id)):
                continue
            ahead = (facts.time or 0) - self._now
            if not on_air or ahead > _TIME_AHEAD_SECONDS:
                facts = Facts(facts.previous, facts.next)
            if not entry.words or untrue(entry.states, facts, _DRIFT_SECONDS):
                self._rewrite(item, facts, has_time=ahead > MODEL_CUTOFF_SECONDS)

    def ask(self, schedule: Schedule, *, on_air: bool) -> None:
        """Off air, it asks only for the audio of breaks that a person requested."""
        songs = [entry.song for entry, _ in schedule if entry.song]
        for entry, facts in schedule:
            if entry.song:
                continue
            item = self._editor.item(entry.id)
            if not (on_air or (item["prompt"] and _was_asked_for(item))):
                continue
            if item["prompt"] and (note := self._why_no_model(item, facts, songs)):
                self._editor.change(item, {"note": note})
                say_text(self._editor, item)
                ask_for_audio(self._editor, item)
            elif on_air:
                self._ask_once(item)

    def tend_request(
        self, entry: LineupEntry, schedule: Callable[[], Schedule], held_up: str
    ) -> None:
        """`held_up` is why it has not aired, supposing that its audio is ready."""
        item = self._editor.item(entry.id)
        has_failed = slot_status(item, "audio").state is SlotState.FAILED
        # A person's message can be retried for as long as it would have waited.
        if has_failed and (self._is_late(entry) or entry.type != "message"):
            retire(self._editor, Ending(entry, AirOutcome.FAILED, self._now, entry.hitch or ""))
        elif self._is_late(entry):
            reason = f"its deadline passed: {entry.hitch or held_up}"
            retire(self._editor, Ending(entry, AirOutcome.EXPIRED, self._now, reason))
        elif not entry.audio:
            self._ask_once(item)
        elif entry.urgency != "interrupt" and item.parent is not self._root:
            place = place_for(entry, schedule())
            self._editor.move(item, before=place, parent=None if place else self._root)

    def _is_late(self, entry: LineupEntry) -> bool:
        return entry.deadline is not None and self._now >= entry.deadline

    def _ask_once(self, item: Item) -> None:
        """A render that has failed has had its attempts. One that was cancelled is still needed."""
        status = slot_status(item, "audio")
        if status.wants_render and status.state in (SlotState.EMPTY, SlotState.STALE):
            ask_for_audio(self._editor, item)

    def _rewrite(self, item: Item, facts: Facts, *, has_time: bool) -> None:
        editor = self._editor
        if (words := self._draft(item["type"], facts)) is None:
            editor.change(item, {"text": None, "prompt": None, "states": None})
            editor.unpin(item, "words")
            return
        editor.change(item, {"text": words.text, "states": words.states.to_json(), "note": None})
        if self._root["persona"] and has_time and words.states.time is None:
            editor.change(item, {"prompt": prompt_for(words.text), "by_dictionary": True})
            editor.unpin(item, "words")
        else:
            say_text(editor, item)

    def _draft(self, kind: str, facts: Facts) -> BreakText | None:
        root, used = self._root, self._memory.templates
        templates = root["templates"].get(kind, ())
        title, said = station_title(root), partial(spoken, pronunciations=root["pronunciations"])
        words = draft(templates, facts, title, zone_of(root), used, self._random, said)
        if words:
            others = [each for each in used if each != words.template]
            self._memory.templates = [*others, words.template][-_TEMPLATES_REMEMBERED:]
        return words

    def _why_no_model(self, item: Item, facts: Facts, songs: Sequence[Song]) -> str | None:
        if contents(item, "words").fresh:
            return model_fault(item, songs)
        if not item.document.view.serves("text"):
            return "there is no text engine"
        status = slot_status(item, "words")
        if status.state is SlotState.FAILED:
            return f"the model failed: {status.reason}"
        is_late = (facts.time or 0) - self._now < MODEL_CUTOFF_SECONDS
        return "the model was late" if is_late else None


def model_fault(item: Item, songs: Sequence[Song]) -> str | None:
    """What is wrong with a break's words, if a model has written them."""
    held = contents(item, "words")
    if not (item["prompt"] and held.fresh and held.take):
        return None
    states = Facts.from_json(item["states"])
    own_names = f"{station_title(item.root)}\n{item.root['persona']}"
    words, language = held.take.text or "", language_of(item, narrator_voice(item))
    english = bool(item["by_dictionary"]) and language.lower().startswith("en")
    return unfaithful(words, item["text"], states, songs, own_names, english=english)


def _was_asked_for(item: Item) -> bool:
    return slot_status(item, "words").state not in (SlotState.EMPTY, SlotState.STALE)


def place_for(request: LineupEntry, schedule: Schedule) -> str | None:
    """The item that a ready request goes before.

    `next` takes the first boundary. `soon` takes a later one that has no other break, if there
    is one among the first few that comes before its deadline.
    """
    gaps = list(boundaries(schedule))
    deadline = request.deadline or float("inf")
    quiet = [gap for at, gap in gaps[1:3] if len(gap) == 1 and at + _DRIFT_SECONDS < deadline]
    gap = quiet[0] if quiet and request.urgency != "next" else gaps[0][1] if gaps else []
    return next((entry.id for entry in gap if not entry.urgency), None)
