"""The worker's end of an isolated engine's process."""

import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

import cloudpickle

from cueline.engines.base import Engine
from cueline.engines.faults import EngineFault, Lost, Unavailable
from cueline.engines.job import Job


class Child:
    def __init__(self, engine: Engine) -> None:
        pickled = cloudpickle.dumps(engine)
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                # -P, or a script called `random.py` in the workspace would shadow the module.
                [sys.executable, "-P", "-m", "cueline.worker.child", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # Ctrl-C is for the worker, which then hands its runs back with nothing counted.
                start_new_session=True,
            )
        self._connection = Connection(ours.detach())
        self._lock = threading.Lock()
        self._numbers = count()
        self._calls: dict[int, tuple[Job, SimpleQueue[tuple[str, Any]]]] = {}
        self._killed = False
        self.end: EngineFault | None = None
        self._send((sys.path, pickled))
        threading.Thread(target=self._receive, name="cueline-child", daemon=True).start()

    def call(self, method: str, job: Job) -> Any:
        number, answer = next(self._numbers), SimpleQueue[tuple[str, Any]]()
        self._calls[number] = job, answer
        try:
            if self.end:
                raise Unavailable("its process is being restarted")
            with job.on_stop(lambda: self._send((number, "stop", None, None))):
                self._send((number, method, job.recipe, job.inputs))
                if job.stopped:
                    self._send((number, "stop", None, None))
                what, value = answer.get()
        finally:
            del self._calls[number]
        if what == "raised":
            raise value
        return value

    def kill(self) -> None:
        """Returns once its memory is free."""
        self._killed = True
        self._end_group()

    def _end_group(self) -> None:
        if self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _send(self, message: object) -> None:
        # If it has died, the receiver tells every caller.
        with self._lock, suppress(OSError):
            self._connection.send(message)

    def _receive(self) -> None:
        try:
            while True:
                number, what, value = self._connection.recv()
                if not (call := self._calls.get(number)):
                    continue
                if what == "progress":
                    call[0].report(value)
                else:
                    call[1].put((what, value))
        except Exception:
            self._end_group()
        code = self._process.returncode
        how = f"by {signal.Signals(-code).name}" if code < 0 else f"with status {code}"
        restarted = Unavailable("its process was restarted")
        self.end = restarted if self._killed else Lost(f"its process ended {how}")
        with self._lock:
            self._connection.close()
        for _, answer in list(self._calls.values()):
            answer.put(("raised", self.end))


class Children:
    """As `Child`, but a call that finds every process busy starts another."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._all = [Child(engine)]
        self._idle = list(self._all)
        self._lock = threading.Lock()

    @property
    def end(self) -> EngineFault | None:
        return next((child.end for child in self._all if child.end), None)

    def call(self, method: str, job: Job) -> Any:
        with self._lock:
            if self.end:
                raise Unavailable("its process is being restarted")
            if is_new := not self._idle:
                self._all.append(Child(self._engine))
            child = self._all[-1] if is_new else self._idle.pop()
        if is_new:
            child.call("load", job)
        try:
            return child.call(method, job)
        finally:
            self._idle.append(child)

    def kill(self) -> None:
        with self._lock:
            for child in self._all:
                child.kill()
