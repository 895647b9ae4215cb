"""Music files for tests: a tone of its own for each, so that a mix can be taken apart."""

import io
import wave

import av
import numpy as np

from cueline.media.sound import RATE

VOICE_HERTZ = 3000
CODECS = {
    ".mp3": "libmp3lame",
    ".flac": "flac",
    ".ogg": "libopus",
    ".opus": "libopus",
    ".m4a": "aac",
    ".wav": "pcm_s16le",
}
OTHER_CODECS = {
    ".aiff": "pcm_s16be",
    ".wma": "wmav2",
    ".aac": "aac",
    ".wv": "wavpack",
    ".mka": "flac",
    ".caf": "pcm_s16le",
}


def tone(hertz, seconds, level=0.2):
    line = level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)
    return np.stack([line, line]).astype(np.float32)


def write_track(path, samples=None, **tags):
    path.parent.mkdir(parents=True, exist_ok=True)
    frame = av.AudioFrame.from_ndarray(
        np.ascontiguousarray(tone(440, 1) if samples is None else samples), "fltp", "stereo"
    )
    frame.sample_rate, frame.pts = RATE, 0
    with av.open(str(path), "w") as file:
        file.metadata.update(tags)
        codec = (CODECS | OTHER_CODECS)[path.suffix.lower()]
        stream = file.add_stream(codec, RATE, layout="stereo")
        if codec == "wmav2":
            stream.bit_rate = 128_000
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def level_of(samples, hertz, start=0, seconds=None):
    """The amplitude of one tone over a stretch of a mix."""
    part = samples[0, round(start * RATE) :][: seconds and round(seconds * RATE)]
    window = np.hanning(len(part))
    turning = np.exp(-2j * np.pi * hertz * np.arange(len(part)) / RATE)
    return 2 * abs(np.sum(part * window * turning)) / window.sum()


def humming(_job):
    """A step for a scripted voice."""
    with wave.open(output := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes((tone(VOICE_HERTZ, 3)[0] * 32767).astype("<i2").tobytes())
    return output.getvalue()
