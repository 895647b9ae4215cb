"""A film's size and frame rate."""

import math
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, slots=True)
class Screen:
    width: int
    height: int
    fps: Fraction

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def seconds(self, frames: int) -> float:
        return frames * self.fps.denominator / self.fps.numerator

    def frames(self, seconds: float) -> int:
        """The fewest frames, one at least, that last this long. Takes are timed to 1 µs."""
        return max(math.ceil((seconds - 1e-6) * self.fps.numerator / self.fps.denominator), 1)


def frame_rate(fps: float) -> Fraction:
    """The exact rate that people mean: 23.976 is 24000/1001."""
    ntsc = Fraction(round(fps * 1.001) * 1000, 1001)
    if fps != round(fps) and abs(fps - ntsc) < 0.005:
        return ntsc
    return Fraction(fps).limit_denominator(1000)
