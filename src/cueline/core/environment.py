"""What one transaction knows apart from documents: the files, the kinds and the workers."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from cueline.core.documents.kinds import DocumentKind
from cueline.core.queue.fleet import EngineStatus, WorkerStatus, live_workers
from cueline.store.database import Transaction
from cueline.store.facts import facts_under
from cueline.store.files import Files

Kinds = Callable[[str], DocumentKind]
# Whether this process is set up with a default engine for a capability, running or not.
Configured = Callable[[str], bool]

# Marks a document that was touched by a process that lacks its kind, for one that has it.
UNPLANNED = "unplanned/"


class Environment:
    def __init__(
        self, transaction: Transaction, files: Files, kinds: Kinds, configured: Configured
    ) -> None:
        self.transaction = transaction
        self.files = files
        self.kinds = kinds
        self._configured = configured
        self._served: dict[str, bool] = {}

    @property
    def now(self) -> float:
        return self.transaction.now

    @cached_property
    def workers(self) -> Sequence[WorkerStatus]:
        return live_workers(self.transaction)

    @cached_property
    def engines(self) -> Sequence[EngineStatus]:
        return [engine for worker in self.workers for engine in worker.engines]

    @cached_property
    def unplanned(self) -> Mapping[str, str]:
        """The kind of each document that waits for a worker which knows it."""
        return facts_under(self.transaction, UNPLANNED)

    def serves(self, capability: str) -> bool:
        """Whether placeholders must give way: some engine, up or down, can give a model."""
        if capability not in self._served:
            self._served[capability] = self._configured(capability) or any(
                engine.default and engine.capability == capability for engine in self.engines
            )
        return self._served[capability]
