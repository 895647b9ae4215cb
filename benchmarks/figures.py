"""What a benchmark reports."""

import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

CUELINE = Path(sys.executable).with_name("cueline")


@dataclass(frozen=True)
class Figure:
    """Give `at_least` or `at_most` where there is a target."""

    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self):
        places = 0 if isinstance(self.value, int) or abs(self.value) >= 100 else 2
        line = f"{self.name}: {self.value:,.{places}f} {self.unit}".rstrip()
        if self.at_least is not None:
            return f"{line} ({_verdict(self.value >= self.at_least)} {self.at_least:g} or more)"
        if self.at_most is not None:
            return f"{line} ({_verdict(self.value <= self.at_most)} {self.at_most:g} or less)"
        return line


def _verdict(met):
    return "meets" if met else "MISSES"


def seconds(call):
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


_WEIGH = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds_and_megabytes(*command):
    """Through a small process, since a child's peak starts at its parent's."""
    printed = subprocess.check_output([sys.executable, "-c", _WEIGH, *command])
    took, peak = map(float, printed.split())
    return took, peak / (1e6 if sys.platform == "darwin" else 1e3)
