"""What a benchmark reports."""

import time
from dataclasses import dataclass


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
