"""Turns a timeline into samples, for the stream and for a file alike."""

import numpy as np

from cueline.apps.station.air.timeline import AirTimeline, Clip, Role
from cueline.apps.station.library.sounds import Unplayable
from cueline.media.dynamics import Limiter, ducking, ramp
from cueline.media.sound import RATE, Samples, silence

# The shortest fade, which keeps a trimmed edge from clicking.
_EDGE = RATE // 200
# A file may run this much short of its measured length before it counts as broken off.
_SLACK_SECONDS = 0.5


class Mixer:
    def __init__(self, timeline: AirTimeline) -> None:
        self._timeline = timeline
        self._limiter = Limiter()
        # The clips that were heard in the last block.
        self.sounding: list[Clip] = []

    def mix(self, count: int) -> Samples:
        position, clips = self._timeline.advance(count / RATE)
        block = range(first := round(position * RATE), first + count)
        music, voices = silence(count), silence(count)
        self.sounding = [c for c in clips if _span(c).start < block.stop and _span(c).stop > first]
        for clip in self.sounding:
            self._add(clip, block, music if clip.role is Role.MUSIC else voices)
        if speeches := [_span(clip) for clip in clips if clip.role is not Role.MUSIC]:
            music *= ducking(block, speeches)
        return self._limiter.limit(music + voices)

    def _add(self, clip: Clip, block: range, bus: Samples) -> None:
        span = _span(clip)
        wanted = range(max(span.start, block.start), min(span.stop, block.stop))
        try:
            samples, fault = clip.sound.tape.read(len(wanted)), "its file ended early"
        except Unplayable as error:
            samples, fault = silence(0), str(error)
        part = wanted[: samples.shape[1]]
        at = part.start - block.start
        bus[:, at : at + len(part)] += samples * _gain(clip, span, part)
        if len(part) < len(wanted) and span.stop - part.stop > _SLACK_SECONDS * RATE:
            self._timeline.cut(clip, fault, fade=0)


def _span(clip: Clip) -> range:
    return range(round(clip.start * RATE), round(clip.end * RATE))


def _gain(clip: Clip, span: range, part: range) -> Samples | np.float32:
    full_from = span.start + max(round(clip.fade_in * RATE), _EDGE)
    full_until = span.stop - max(round(clip.fade_out * RATE), _EDGE)
    gain = np.float32(clip.sound.gain)
    if full_from <= part.start and part.stop <= full_until:
        return gain
    level = np.minimum(ramp(part, span.start, full_from), ramp(part, span.stop, full_until))
    # Two unrelated tracks add by power, so a straight line would dip in the middle.
    return np.asarray(gain * np.sin(level * (np.pi / 2)), np.float32)
