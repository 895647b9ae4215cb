"""Waits for renders to end, from sync or async code."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterable
from itertools import islice

import sqlalchemy as sa

from cueline.core.renders.records import UNFINISHED, Address
from cueline.core.renders.status import SlotState, SlotStatus, slot_status
from cueline.core.renders.takes import Take
from cueline.core.store import Store
from cueline.core.view import View
from cueline.errors import RenderFailed, StoreRefused, StoreUnavailable, WaitTimeout
from cueline.store.keys import in_keys
from cueline.store.schema import renders
from cueline.store.statements import Prepared

# A signal may be dropped.
POLL_SECONDS = 0.25

_UNFINISHED_OWNERS = Prepared(
    sa.select(renders.c.owner).where(in_keys(renders.c.owner), UNFINISHED)
)

log = logging.getLogger(__name__)


class Wait:
    def __init__(self, store: Store, addresses: Iterable[Address], timeout: float | None) -> None:
        self._store = store
        self._addresses = list(addresses)
        self._pending = {address.owner: address for address in self._addresses}
        self._narrowed = self._warned = False
        self._give_up = time.monotonic() + (float("inf") if timeout is None else timeout)

    def blocking(self) -> list[Take]:
        woken = threading.Event()
        with self._store.signals.listening(lambda _: woken.set()):
            while (takes := self.look()) is None:
                woken.wait(self._pause())
                woken.clear()
        return takes

    async def awaited(self) -> list[Take]:
        woken, loop = asyncio.Event(), asyncio.get_running_loop()

        def wake(_signal: object) -> None:
            loop.call_soon_threadsafe(woken.set)

        with self._store.signals.listening(wake):
            while (takes := await asyncio.to_thread(self.look)) is None:
                timer = loop.call_later(self._pause(), woken.set)
                await woken.wait()
                timer.cancel()
                woken.clear()
        return takes

    def _pause(self) -> float:
        return max(min(POLL_SECONDS, self._give_up - time.monotonic()), 0)

    def look(self) -> list[Take] | None:
        """None while any render is unfinished, or the database is out and there is time left."""
        try:
            return self._read()
        except StoreUnavailable as error:
            if isinstance(error, StoreRefused) or time.monotonic() >= self._give_up:
                raise
            if not self._warned:
                log.warning("%s The wait goes on.", error)
            self._warned = True
            return None

    def _read(self) -> list[Take] | None:
        with self._store.read() as view:
            if not (unfinished := self._one_unfinished(view)):
                return [_take_of(status) for status in statuses(view, self._addresses)]
            if time.monotonic() < self._give_up:
                return None
            (status,) = statuses(view, [unfinished])
            raise WaitTimeout(f"{unfinished.owner} is not ready: {status.reason or status.state}.")

    def _one_unfinished(self, view: View) -> Address | None:
        # The last that was asked for tends to end last, so most looks read one row.
        last = list(islice(reversed(self._pending), 1))
        if view.transaction.among(_UNFINISHED_OWNERS, last):
            return self._pending[last[0]]
        self._pending = _unfinished(view, self._pending)
        if not self._pending and self._narrowed:
            # One that had ended may have been asked for again meanwhile.
            self._pending = _unfinished(view, {each.owner: each for each in self._addresses})
        self._narrowed = True
        return next(iter(self._pending.values()), None)


def _unfinished(view: View, by_owner: dict[str, Address]) -> dict[str, Address]:
    found = {row.owner for row in view.transaction.among(_UNFINISHED_OWNERS, by_owner)}
    return {owner: address for owner, address in by_owner.items() if owner in found}


def statuses(view: View, addresses: Iterable[Address]) -> list[SlotStatus]:
    listed = list(addresses)
    for name in {address.document for address in listed}:
        document = view.document(name)
        for load in (document.load_items, document.load_takes, document.load_renders):
            load([address.item for address in listed if address.document == name])
    return [slot_status(view.document(name).item(item), slot) for name, item, slot in listed]


def _take_of(status: SlotStatus) -> Take:
    if status.take and (status.state is SlotState.READY or status.pinned):
        return status.take
    cause = status.reason or "its render was cancelled, or not asked for since its last edit"
    raise RenderFailed(f"{status.address.owner} has no take: {cause}.")
