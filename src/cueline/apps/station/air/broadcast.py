"""One stream, for any number of readers. The writer never waits for one."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice

from cueline.media.sound import RATE

# Eight MP3 frames.
BLOCK_SAMPLES = 8 * 1152
BLOCK_SECONDS = BLOCK_SAMPLES / RATE
# A new listener is sent this much at once, so that its player starts without waiting.
BURST_BLOCKS = 12
# A reader that falls this far behind is dropped.
BACKLOG_BLOCKS = 100


@dataclass(frozen=True, slots=True)
class Block:
    audio: bytes
    title: str


class Broadcast:
    def __init__(self) -> None:
        self.listeners = 0
        self.published = 0
        self.closed = False
        # Set when a listener comes, for the writer to clear.
        self.joined = threading.Event()
        self._blocks = deque[Block](maxlen=BACKLOG_BLOCKS)
        self._lock = threading.Lock()
        # One for each event loop, not for each listener: waking a loop is a system call.
        self._bells: dict[asyncio.AbstractEventLoop, asyncio.Event] = {}

    def publish(self, block: Block) -> None:
        with self._lock:
            self._blocks.append(block)
            self.published += 1
        self._ring()

    def close(self) -> None:
        self.closed = True
        self._ring()

    def since(self, index: int) -> list[Block] | None:
        """The blocks from that number on, or None if it is no longer kept."""
        with self._lock:
            behind = self.published - index
            if behind > len(self._blocks):
                return None
            return list(islice(reversed(self._blocks), behind))[::-1]

    @contextmanager
    def listening(self) -> Iterator[None]:
        with self._lock:
            self.listeners += 1
        self.joined.set()
        try:
            yield
        finally:
            with self._lock:
                self.listeners -= 1

    async def follow(self) -> AsyncIterator[list[Block]]:
        """Ends when the broadcast does, or when the reader has fallen too far behind."""
        index, loop = max(self.published - BURST_BLOCKS, 0), asyncio.get_running_loop()
        while True:
            with self._lock:
                bell = self._bells.get(loop) or self._bells.setdefault(loop, asyncio.Event())
            if self.closed or (blocks := self.since(index)) is None:
                return
            if blocks:
                index += len(blocks)
                yield blocks
            await bell.wait()

    def _ring(self) -> None:
        with self._lock:
            bells, self._bells = self._bells, {}
        for loop, bell in bells.items():
            # Its server may have stopped.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(bell.set)
