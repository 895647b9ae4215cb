"""Threads for engines' calls. One that hangs holds up neither another call nor the exit."""

import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue

Call = Callable[[], object]
Spawn = Callable[[Call], None]

_IDLE_SECONDS = 30


class Threads:
    def __init__(self) -> None:
        self._calls = SimpleQueue[Call]()
        self._idle = 0
        self._lock = threading.Lock()

    def spawn(self, call: Call) -> None:
        with self._lock:
            if self._idle:
                self._idle -= 1
                self._calls.put(call)
                return
        threading.Thread(target=self._serve, args=(call,), name="cueline-call", daemon=True).start()

    def _serve(self, call: Call | None) -> None:
        while call:
            call()
            with self._lock:
                self._idle += 1
            call = self._next()

    def _next(self) -> Call | None:
        while True:
            try:
                return self._calls.get(timeout=_IDLE_SECONDS)
            except Empty:
                with self._lock:
                    if self._idle:
                        self._idle -= 1
                        return None
