"""The process in which an isolated engine holds its model. It dies when its worker does."""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from cueline.engines.base import Engine
from cueline.engines.job import Job
from cueline.worker.causes import plain_fault
from cueline.worker.threads import Threads


class _Server:
    def __init__(self, worker: Connection) -> None:
        self._worker = worker
        self._sending = threading.Lock()
        self._jobs: dict[int, Job] = {}
        self._threads = Threads()
        self._unpickling = threading.Lock()
        sys.path[:], self._pickled = worker.recv()
        self._unpickled: Engine | None = None

    def serve(self) -> None:
        while True:
            number, method, recipe, inputs = self._worker.recv()
            if method != "stop":
                job = Job(recipe, inputs, partial(self._send, number, "progress"))
                self._jobs[number] = job
                self._threads.spawn(partial(self._call, number, method, job))
            elif running := self._jobs.get(number):
                self._threads.spawn(running.stop)

    def _call(self, number: int, method: str, job: Job) -> None:
        try:
            self._send(number, "returned", getattr(self._engine(), method)(job))
        except BaseException as error:
            self._send(number, "raised", plain_fault(error))
        finally:
            del self._jobs[number]

    def _engine(self) -> Engine:
        with self._unpickling:
            if self._unpickled is None:
                self._unpickled = pickle.loads(self._pickled)
            return self._unpickled

    def _send(self, number: int, what: str, value: Any) -> None:
        # If the worker has died, `serve` is about to end this process.
        with self._sending, suppress(OSError):
            self._worker.send((number, what, value))


if __name__ == "__main__":
    try:
        _Server(Connection(int(sys.argv[1]))).serve()
    finally:
        # The whole group, so that no process that the engine started keeps a GPU.
        os.killpg(0, signal.SIGKILL)
