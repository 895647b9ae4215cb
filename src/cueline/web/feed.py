"""Turns the event log, and engines' progress, into server-sent events for one reader."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from typing import Any

import orjson

from cueline.core.events import Event
from cueline.errors import StoreUnavailable
from cueline.services.events import EventLog, Signal

# A signal may be dropped, and proxies close a connection that stays silent.
_POLL_SECONDS = 0.5
_KEEP_ALIVE_SECONDS = 15
_EVENTS_AT_ONCE = 1000
_PROGRESS_KEPT = 16


class Feed:
    """With no `after`, it starts from now. With `document`, it leaves out other documents."""

    def __init__(self, log: EventLog, after: int | None, document: str | None) -> None:
        self._log = log
        self._after = after
        self._document = document
        self._opened = False
        self._progress = deque[Signal](maxlen=_PROGRESS_KEPT)
        self._woken = asyncio.Event()

    async def messages(self, should_end: Callable[[], bool]) -> AsyncIterator[bytes]:
        loop = asyncio.get_running_loop()

        def hear(signal: Signal) -> None:
            loop.call_soon_threadsafe(self._hear, signal)

        spoke_at = loop.time()
        yield b"retry: 1000\n\n"
        # The reader reconnects by itself, so an outage of the store just ends the stream.
        with self._log.listening(hear), suppress(StoreUnavailable):
            while not should_end():
                self._woken.clear()
                chunk, more = await asyncio.to_thread(self._read)
                chunk += self._drain_progress()
                if chunk or loop.time() > spoke_at + _KEEP_ALIVE_SECONDS:
                    spoke_at = loop.time()
                    yield chunk or b":\n\n"
                if not more:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._woken.wait(), _POLL_SECONDS)

    def _hear(self, signal: Signal) -> None:
        if signal["type"] == "progress":
            self._progress.append(signal)
        self._woken.set()

    def _read(self) -> tuple[bytes, bool]:
        """The next messages, and whether there may be more at once."""
        opened, self._opened = self._opened, True
        after = self._log.newest() if self._after is None else self._after
        if (events := self._log.after(after, _EVENTS_AT_ONCE)) is None:
            self._after = self._log.newest()
            return _message({"type": "reset"}, self._after), False
        self._after = events[-1].id if events else after
        # Its id lets a reader that has seen nothing yet resume without a gap.
        greeting = b"" if opened else _message({"type": "open"}, after)
        wanted = (event for event in events if self._wants(event.document))
        return greeting + b"".join(map(_event_message, wanted)), len(events) == _EVENTS_AT_ONCE

    def _drain_progress(self) -> bytes:
        signals = [each for each in self._progress if any(self._wants(s[0]) for s in each["slots"])]
        self._progress.clear()
        return b"".join(map(_message, signals))

    def _wants(self, document: str | None) -> bool:
        return self._document is None or document in (None, self._document)


def _event_message(event: Event) -> bytes:
    head = {"type": event.type, "id": event.id, "at": event.at, "document": event.document}
    return _message({**event.data, **head}, event.id)


def _message(data: Mapping[str, Any], event_id: int | None = None) -> bytes:
    head = b"" if event_id is None else b"id: %d\n" % event_id
    return head + b"data: " + orjson.dumps(data) + b"\n\n"
