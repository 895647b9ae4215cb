"""Runs encodes on every core. The codecs let go of the interpreter, so threads are enough."""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

# Each thread holds an encoder and a picture or two, so this bounds memory.
_THREADS = min(os.cpu_count() or 1, 8)
_PROGRESS_SECONDS = 0.2

T = TypeVar("T")
Made = TypeVar("Made")


def in_parallel(
    make: Callable[[T], Made], subjects: Sequence[T], progress: Callable[[float], None]
) -> Generator[Made]:
    """The results of short tasks, in order. The tasks run ahead of whoever reads them."""
    pool = ThreadPoolExecutor(_THREADS)
    try:
        for done, made in enumerate(pool.map(make, subjects), 1):
            progress(done / len(subjects))
            yield made
    finally:
        pool.shutdown(cancel_futures=True)


class Batch:
    """Tasks that stop together, when one of them fails or `progress` raises."""

    def __init__(self) -> None:
        self._stopping = threading.Event()

    def run(
        self, task: Callable[[T], object], subjects: Iterable[T], progress: Callable[[float], None]
    ) -> None:
        with ThreadPoolExecutor(_THREADS) as pool:
            try:
                futures = [pool.submit(task, subject) for subject in subjects]
                for done, future in enumerate(futures):
                    progress(done / len(futures))
                    while not wait([future], _PROGRESS_SECONDS).done:
                        progress(done / len(futures))
                    future.result()
            finally:
                self._stopping.set()
                pool.shutdown(cancel_futures=True)

    def until_stopped(self, steps: Iterable[T]) -> Iterator[T]:
        """For a long task to loop over, so that it ends soon after the batch does."""
        for step in steps:
            if self._stopping.is_set():
                raise CancelledError
            yield step
