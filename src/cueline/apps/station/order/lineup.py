"""The order as plain values, and when each part of it should air."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from cueline.apps.station.break_words import Facts, still_stated, untrue
from cueline.apps.station.kind import BREAK, is_typed
from cueline.apps.station.song import Song
from cueline.core.documents.items import Item
from cueline.core.renders.slots import contents
from cueline.core.renders.status import SlotState, SlotStatus, slot_status
from cueline.core.renders.takes import Take

_USUAL_BREAK_SECONDS = 5.0


@dataclass(frozen=True, slots=True)
class LineupEntry:
    """A track has a `song`. A break has `audio` once it is ready, and until then a `hitch`."""

    id: str
    type: str
    seconds: float
    song: Song | None = None
    words: str = ""
    states: Facts = field(default_factory=Facts)
    audio: Take | None = None
    hitch: str | None = None
    urgency: str | None = None
    deadline: float | None = None


def song_of(track: Item) -> Song:
    return Song(*(track[name] for name in ("song", "title", "artist", "album", "seconds")))


def entries_of(items: Sequence[Item]) -> list[LineupEntry]:
    if breaks := [item for item in items if item.kind == BREAK.name]:
        breaks[0].document.load_takes(item.id for item in breaks)
        breaks[0].document.load_renders(item.id for item in breaks)
    return [entry_of(item) for item in items]


def entry_of(item: Item) -> LineupEntry:
    if item.kind != BREAK.name:
        return LineupEntry(item.id, item.kind, item["seconds"], song_of(item))
    written, status = contents(item, "words"), slot_status(item, "audio")
    words = (written.take.text or "") if written.take and written.fresh else item["text"]
    states = Facts.from_json(item["states"])
    audio = status.take if status.state is SlotState.READY else None
    unasked = "nothing had asked for its audio" if words else "it has no words"
    return LineupEntry(
        item.id,
        item["type"],
        (audio and audio.seconds) or _USUAL_BREAK_SECONDS,
        words=words,
        states=still_stated(states, words) if is_typed(item) else states,
        audio=audio,
        hitch=None if audio else why_no_audio(item, status) or unasked,
        urgency=item["urgency"],
        deadline=item["deadline"],
    )


def outline_of(item: Item) -> LineupEntry:
    """Enough to write its words, without the cost of looking at its takes."""
    if item.kind != BREAK.name:
        return entry_of(item)
    said = {"words": item["text"], "states": Facts.from_json(item["states"])}
    return LineupEntry(item.id, item["type"], _USUAL_BREAK_SECONDS, urgency=item["urgency"], **said)


def why_no_audio(item: Item, audio: SlotStatus) -> str | None:
    render = item.document.render_of(item.id, "audio")
    if audio.unfinished and render and render.needs:
        return "the text engine has not written its words yet"
    return audio.reason


def surroundings(
    entries: Sequence[LineupEntry], previous: Song | None, start: float, crossfade: float
) -> Iterator[tuple[LineupEntry, Facts]]:
    """Each entry with the songs on either side of it and the time at which it should begin."""
    following: list[Song | None] = [None]
    for entry in reversed(entries[1:]):
        following.append(entry.song or following[-1])
    for entry, after in zip(entries, reversed(following), strict=False):
        yield entry, Facts(previous, after, start)
        start += entry.seconds - (overlap(entry.seconds, crossfade) if entry.song else 0)
        previous = entry.song or previous


def why_unfit(entry: LineupEntry, facts: Facts, before: Sequence[LineupEntry]) -> str | None:
    """Why a planted break cannot air here, ready or not. `before` airs in the same gap."""
    if entry.type != "message" and any(other.type == entry.type for other in before):
        return f"it would follow another {entry.type}"
    return untrue(entry.states, facts)


def overlap(seconds: float, crossfade: float) -> float:
    """How much of a track's end lies under whatever follows."""
    return min(crossfade, seconds / 4)


def boundaries(
    schedule: Iterable[tuple[LineupEntry, Facts]],
) -> Iterator[tuple[float, list[LineupEntry]]]:
    """When each gap between tracks opens, with the breaks in it and the track that closes it."""
    opens_at, gathered = None, list[LineupEntry]()
    for entry, facts in schedule:
        opens_at = opens_at if gathered else facts.time
        gathered.append(entry)
        if entry.song:
            yield opens_at or 0, gathered
            gathered = []
