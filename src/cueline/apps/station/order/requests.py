"""What people ask of a station, from any process: to say, to play and to skip."""

from collections.abc import Sequence
from dataclasses import dataclass

from cueline.apps.station.kind import BREAK, SHELF, TRACK, TRAY, AirOutcome, RequestUrgency
from cueline.apps.station.lease import ask_rescan
from cueline.apps.station.library.catalog import Catalog
from cueline.apps.station.order.history import Ending, cooling_until, provide_holders, retire
from cueline.apps.station.order.lineup import entry_of
from cueline.apps.station.song import Song
from cueline.core.documents.document import Target
from cueline.core.documents.editor import Editor, Placed
from cueline.core.documents.items import Item
from cueline.core.renders.records import Urgency
from cueline.core.renders.status import SlotState, slot_status
from cueline.core.view import View
from cueline.core.write import Write
from cueline.errors import Conflict, InvalidInput, NotFound
from cueline.speech.prepare import spoken

MAX_REQUESTS = 100
USUAL_PATIENCE = {"interrupt": 120.0, "next": 1800.0, "soon": 3600.0}
# A request's render outlives it by this, so that what it was waiting for can still be told.
_AFTERLIFE_SECONDS = 30.0


class CoolingDown(Conflict):
    code = "cooling_down"


@dataclass(frozen=True, slots=True)
class Request:
    """`within` is its deadline, in seconds from now.

    While one with the same `key` waits, it stands for this one. Once that has aired, the key is
    refused for `cooldown` seconds.
    """

    text: str
    urgency: RequestUrgency = "next"
    within: float | None = None
    key: str = ""
    cooldown: float = 0
    type: str = "message"


def request_break(editor: Editor, request: Request) -> Item:
    """Put a break in the tray. It is given a place, or spoken, once its audio exists."""
    now, name = editor.write.now, editor.document.name
    fields = {
        "type": request.type,
        "text": request.text,
        "urgency": request.urgency,
        "deadline": now + (request.within or USUAL_PATIENCE.get(request.urgency, 0)),
        "key": request.key,
        "cooldown": request.cooldown,
        "at": now,
    }
    BREAK.checked(fields)
    if not spoken(request.text):
        raise InvalidInput("There is nothing to say in that text.")
    if request.cooldown and not request.key:
        raise InvalidInput("A cooldown needs a key, which says what must not be repeated.")
    with editor.derived():
        provide_holders(editor)
    waiting = _requests(editor)
    for same in (item for item in waiting if request.key and item["key"] == request.key):
        if not _has_failed(same):
            return same
        with editor.derived():
            entry = entry_of(same)
            retire(editor, Ending(entry, AirOutcome.FAILED, now, entry.hitch or ""))
    if (left := cooling_until(editor.write.transaction, name, request.key) - now) > 0:
        raise CoolingDown(f"{request.key!r} aired lately. Ask again in {left:.0f} s.")
    if len(waiting) >= MAX_REQUESTS and sum(not _has_failed(i) for i in waiting) >= MAX_REQUESTS:
        raise Conflict(f"{MAX_REQUESTS} requests are waiting already. Let some air first.")
    item = editor.item(editor.add(BREAK.name, fields, parent=TRAY).id)
    ask_for_audio(editor, item)
    return item


def ask_for_audio(editor: Editor, item: Item) -> None:
    urgency = Urgency.NOW if item["urgency"] in ("interrupt", "next") else Urgency.SOON
    deadline = item["deadline"] and item["deadline"] + _AFTERLIFE_SECONDS
    editor.render(item, "audio", urgency=urgency, deadline=deadline)


def retry(editor: Editor, target: Target) -> Placed:
    """Give a break whose audio has failed fresh attempts."""
    item = editor.item(target)
    if item.kind != BREAK.name:
        raise InvalidInput("Only a break can be retried.")
    if item.parent_id == SHELF:
        raise Conflict("That is over already.")
    if _has_failed(item):
        ask_for_audio(editor, item)
    return editor.change(item, {})


def add_track(editor: Editor, song_id: str, before: Target | None = None) -> Placed:
    file = Catalog(editor.write.transaction, editor.document.name).files([song_id]).get(song_id)
    if file is None:
        raise NotFound(f"The library has no song {song_id!r}.")
    if file.problem:
        raise InvalidInput(f"{file.song.label} cannot be played: {file.problem}.")
    return add_song(editor, file.song, before)


def add_song(editor: Editor, song: Song, before: Target | None = None) -> Placed:
    names = {"song": song.id, "title": song.title, "artist": song.artist, "album": song.album}
    fields = {**names, "seconds": song.seconds, "at": editor.write.now}
    return editor.add(TRACK.name, fields, before=before)


def skip(editor: Editor, target: Target) -> Placed:
    """By id, so that two people who skip one track at once do not lose the next one too."""
    item = editor.item(target)
    if item.kind not in (TRACK.name, BREAK.name):
        raise InvalidInput("Only a track or a break can be skipped.")
    if item.parent_id == SHELF:
        raise Conflict("That is over already.")
    return editor.change(item, {"skip": True})


def _has_failed(item: Item) -> bool:
    return slot_status(item, "audio").state is SlotState.FAILED


def _requests(editor: Editor) -> Sequence[Item]:
    items = [*editor.item(TRAY).children(), *editor.document.children()]
    return [item for item in items if item.values.get("urgency")]


def find_songs(view: View, station: str, words: str, most: int, offset: int) -> list[Song]:
    return Catalog(view.transaction, station).search(words, most, offset)


def rescan(write: Write, station: str) -> None:
    ask_rescan(write.transaction, station)
