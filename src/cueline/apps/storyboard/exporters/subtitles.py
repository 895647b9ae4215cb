"""Subtitles as SRT or WebVTT, timed as the animatic is."""

from bisect import bisect_left, bisect_right

from cueline.apps.storyboard.exporters.preflight import HEARD, stage
from cueline.apps.storyboard.shot_length import AFTER_SPEECH
from cueline.apps.storyboard.timeline import Timeline
from cueline.formats.exporting import Export
from cueline.media.captions import Cue, as_srt, as_vtt, cues_for, one_at_a_time


def export(export: Export) -> None:
    written = as_vtt if export.output.suffix.lower() == ".vtt" else as_srt
    export.partial.write_bytes(written(subtitles_of(stage(export, HEARD).timeline)).encode())


def subtitles_of(timeline: Timeline) -> list[Cue]:
    """Each speech stays up a moment after it is said, but not over the next speech or a cut."""
    screen, cues = timeline.screen, []
    linger = screen.frames(AFTER_SPEECH)
    speeches = timeline.speeches
    starts = [*(speech.start for speech in speeches), timeline.frames]
    cuts = [shot.end for shot in timeline.shots]
    for speech in speeches:
        following = starts[bisect_right(starts, speech.start, hi=len(speeches))]
        # A length that is part of a frame may be rounded down under its last word.
        cut = cuts[min(bisect_left(cuts, speech.end - 1), len(cuts) - 1)]
        end = min(max(speech.end, min(speech.end + linger, following)), cut)
        span = (round(screen.seconds(frame) * 1000) for frame in (speech.start, end))
        cues += cues_for(speech.text, speech.speaker, *span)
    return one_at_a_time(cues)
