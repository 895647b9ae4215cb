"""Mixes and encodes once, at playing speed."""

import time
from collections.abc import Callable

from cueline.apps.station.air.broadcast import (
    BLOCK_SAMPLES,
    BLOCK_SECONDS,
    BURST_BLOCKS,
    Block,
    Broadcast,
)
from cueline.apps.station.air.mixer import Mixer
from cueline.apps.station.air.timeline import AirTimeline
from cueline.media.sound import SoundEncoder

# After a longer stall, such as the machine's sleep, the lost time is not made up.
_CATCH_UP_SECONDS = 10.0


def mp3_encoder(kilobits: int) -> SoundEncoder:
    return SoundEncoder("libmp3lame", bit_rate=kilobits * 1000)


def play_out(
    timeline: AirTimeline, broadcast: Broadcast, kilobits: int, is_wanted: Callable[[], bool]
) -> None:
    """Runs until the broadcast is closed. Off air, the timeline is paused."""
    mixer, encoder = Mixer(timeline), mp3_encoder(kilobits)
    title, due = "", None
    while not broadcast.closed:
        now = time.monotonic()
        if not is_wanted():
            due = None
            broadcast.joined.wait(BLOCK_SECONDS / 4)
            broadcast.joined.clear()
            continue
        if due is None or now > due + _CATCH_UP_SECONDS:
            due = now - max(BURST_BLOCKS - broadcast.published, 0) * BLOCK_SECONDS
        time.sleep(max(due - now, 0))
        audio = b"".join(encoder.encode(mixer.mix(BLOCK_SAMPLES)))
        songs = [clip.entry.song for clip in mixer.sounding if clip.entry.song]
        title = songs[-1].label if songs else title
        broadcast.publish(Block(audio, title))
        due += BLOCK_SECONDS
