"""Gathers what a write asks for and touches, and then brings renders and runs into line."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from cueline.core.documents.document import READERS
from cueline.core.events import EventBuffer
from cueline.core.queue.runs import align_runs
from cueline.core.renders.reconcile import RenderRequest, reconcile
from cueline.core.renders.records import Address, Render, RenderState
from cueline.core.renders.slots import slot_key
from cueline.core.renders.updates import RenderUpdates
from cueline.core.view import View
from cueline.errors import InvalidInput


class Planner:
    def __init__(self, view: View, updates: RenderUpdates, events: EventBuffer) -> None:
        self._view = view
        self._updates = updates
        self._events = events
        self._requests: defaultdict[str, dict[Address, RenderRequest]] = defaultdict(dict)
        # A worker's write must go through, so a recipe that raises fails only its own render.
        self.forgiving = False
        self.closed = False

    def touch(self, document: str, keys: Iterable[str]) -> None:
        """Have the unfinished renders that read these keys planned again."""
        self._require_open()
        self._updates.touched[document].update(keys)

    def request(self, address: Address, request: RenderRequest) -> None:
        self._require_open()
        requests = self._requests[address.document]
        requests[address] = request.joined(requests[address]) if address in requests else request

    def run(self) -> None:
        updates = self._updates
        while self._requests or updates.touched or updates.released:
            if name := next(iter(self._requests or updates.touched), None):
                self._plan(name, updates.touched.pop(name, set()), self._requests.pop(name, {}))
            else:
                # Last, since an input that one render has let go of may be wanted by its successor.
                self._cancel_released()
        if updates.wanted or updates.formerly_wanted:
            transaction = self._view.transaction
            changed = align_runs(transaction, updates.wanted, updates.formerly_wanted)
            self._events.queue_changed |= changed
            updates.wanted, updates.formerly_wanted = {}, set()

    def _plan(self, name: str, touched: set[str], asked: dict[Address, RenderRequest]) -> None:
        if not (asked or name in self._view.opened or self._may_be_read(name, touched)):
            return
        document = self._view.document(name, deleted=True)
        follow_up = reconcile(document, self._updates, touched, asked, forgiving=self.forgiving)
        for address, request in follow_up.inputs:
            self.request(address, request)
        self._events.queue_changed |= follow_up.awaits_model

    def _may_be_read(self, name: str, keys: Collection[str]) -> bool:
        """Most takes are no other render's input, and land without their document being opened."""
        of_items = any("/" not in key for key in keys)
        return of_items or bool(self._view.transaction.among(READERS, keys, name=name))

    def _cancel_released(self) -> None:
        released, self._updates.released = self._updates.released, set()
        unneeded = [render for address in released if (render := self._if_unneeded(address))]
        self._updates.end(unneeded, RenderState.CANCELLED, "nothing needs it any more")

    def _if_unneeded(self, address: Address) -> Render | None:
        document = self._view.document(address.document, deleted=True)
        render = document.render_of(address.item, address.slot)
        if not (render and render.unfinished and render.implied):
            return None
        readers = document.readers([slot_key(address.item, address.slot)])
        return None if any(address[1:] in reader.needs for reader in readers) else render

    def _require_open(self) -> None:
        if self.closed:
            raise InvalidInput("This edit has ended, and would save nothing more. Open another.")
