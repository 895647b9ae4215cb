"""When each sound starts and ends, in seconds of the broadcast. It touches no samples."""

import threading
from dataclasses import dataclass
from enum import Enum, auto

from cueline.apps.station.library.sounds import DecodedSound
from cueline.apps.station.order.lineup import LineupEntry, overlap

# How long the music takes to get out of a voice's way, or to go when it is skipped.
CLEARING_SECONDS = 0.3
_BREATH_SECONDS = 0.3
# The next track starts under the last words of a break.
_TALK_UP_SECONDS = 1.5


class Role(Enum):
    MUSIC = auto()
    # A voice that the next track waits for, and one that is only laid over what plays.
    BREAK = auto()
    OVER = auto()


@dataclass(eq=False, slots=True)
class Clip:
    """`offset` is how much of it had played before. `cut` says why it ended early."""

    entry: LineupEntry
    role: Role
    sound: DecodedSound
    seconds: float
    offset: float = 0
    start: float = 0
    fade_in: float = 0
    fade_out: float = 0
    cut: str = ""

    @property
    def end(self) -> float:
        return self.start + self.seconds

    @property
    def yields_at(self) -> float:
        """The time at which the next clip may start."""
        return self.end - self.fade_out

    def is_over(self, position: float) -> bool:
        return bool(self.cut) or position >= self.yields_at


class AirTimeline:
    """One thread may add and cut while another advances."""

    def __init__(self, crossfade: float) -> None:
        self.crossfade = crossfade
        self.position = 0.0
        self.clips: tuple[Clip, ...] = ()
        self._lock = threading.Lock()

    def advance(self, seconds: float) -> tuple[float, tuple[Clip, ...]]:
        """Where the next stretch starts, and the clips that bear on it."""
        with self._lock:
            start, self.position = self.position, self.position + seconds
            # Music is still coming back up for a moment after a voice.
            self.clips = tuple(clip for clip in self.clips if clip.end + 1 > start)
            return start, self.clips

    def next_start(self, role: Role) -> float:
        music = [clip for clip in self.clips if clip.role is Role.MUSIC]
        voices = [clip for clip in self.clips if clip.role is not Role.MUSIC]
        if role is Role.MUSIC:
            waits = [clip.yields_at for clip in music]
            waits += [_talk_up_at(clip) for clip in voices if clip.role is Role.BREAK]
        else:
            waits = [self.position + CLEARING_SECONDS]
            waits += [clip.end + _BREATH_SECONDS for clip in voices]
            waits += [clip.end - clip.fade_out / 2 for clip in music if role is Role.BREAK]
        return max([self.position, *waits])

    def add(self, entry: LineupEntry, role: Role, sound: DecodedSound, offset: float = 0) -> Clip:
        """After what is there. A voice laid over the music goes ahead of what has not begun."""
        clip = Clip(entry, role, sound, sound.seconds, offset)
        if role is Role.MUSIC:
            clip.fade_out = overlap(clip.seconds, self.crossfade)
        with self._lock:
            waiting = self._lift_waiting() if role is Role.OVER else []
            for each in (clip, *waiting):
                self._lay(each)
        return clip

    def cut(self, clip: Clip, reason: str, fade: float = CLEARING_SECONDS) -> None:
        """Fade a clip that has begun, and bring forward those that were waiting for it."""
        with self._lock:
            clip.cut = reason
            if self.position < clip.yields_at:
                clip.seconds, clip.fade_out = self.position + fade - clip.start, fade
            for each in self._lift_waiting():
                self._lay(each)

    def _lift_waiting(self) -> list[Clip]:
        waiting = [clip for clip in self.clips if clip.start > self.position]
        self.clips = tuple(clip for clip in self.clips if clip not in waiting)
        return waiting

    def _lay(self, clip: Clip) -> None:
        clip.start = self.next_start(clip.role)
        if clip.role is Role.MUSIC:
            under = [each.end - clip.start for each in self.clips if each.role is Role.MUSIC]
            softly = max([CLEARING_SECONDS if clip.offset else 0, *under]) / 2
            clip.fade_in = overlap(clip.seconds, softly)
        self.clips += (clip,)


def _talk_up_at(clip: Clip) -> float:
    return clip.end - min(_TALK_UP_SECONDS, clip.seconds / 2)
