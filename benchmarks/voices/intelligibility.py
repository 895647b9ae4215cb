"""What each treatment of a voice costs in words that a speech recogniser gets wrong.

    python -m benchmarks.voices.intelligibility SCRIPT.fountain RECOGNISER [FIRST COUNT [NAME...]]

It needs `faster-whisper` and `jiwer`. RECOGNISER holds Whisper, converted for CTranslate2.
It takes several minutes, and so is not among the benchmarks that `make bench` runs.
"""

import io
import random
import re
import sys
import time
import wave
from functools import partial
from pathlib import Path

import jiwer
import numpy as np
from faster_whisper import WhisperModel

from cueline import Job, Recipe
from cueline.engines.piper import DEFAULT_VOICES, Piper
from cueline.engines.voice_names import PITCHES, TIMBRES
from cueline.media.voice_effects import EFFECTS, at_peak, coloured, with_effects

RATE, HEARD_RATE = 22050, 16000
# Whisper spends as long on two seconds as on thirty, so it is given several lines at a time.
AT_ONCE = 5
TREATMENTS = {
    "plain": lambda samples, _: samples,
    **{name: partial(coloured, pitch=pitch) for name, pitch in PITCHES.items()},
    **{name: partial(coloured, timbre=timbre) for name, timbre in TIMBRES.items()},
    **{name: partial(with_effects, names=[name]) for name in EFFECTS},
}


def short_lines(script):
    """Spoken sentences of five to nine words with no names or figures, in a fixed random order."""
    speeches = re.findall(r"(?<=\n\n)[A-Z][A-Z .'()]+\n((?:.+\n)+)", script)
    said = (part for each in speeches for part in re.split(r"(?<=[.?!])\s+|\n", each))
    plain = re.compile(r"[A-Z][a-z']*(?:,? (?:[a-z']+|I(?:'\w+)?)){4,8}[.?!]")
    lines = sorted({line for line in said if plain.fullmatch(line)})
    random.Random(0).shuffle(lines)
    return lines


def spoken(text, voice):
    sound = Piper(concurrency=64).render(Job(Recipe("speech", {"text": text}, voice=voice)))
    with wave.open(io.BytesIO(sound)) as file:
        return (np.frombuffer(file.readframes(-1), "<i2") / 32768).astype(np.float32)


def heard(recogniser, sounds):
    joined = np.concatenate([np.pad(at_peak(each), (0, RATE // 2)) for each in sounds])
    samples = at_peak(coloured(joined, RATE, RATE / HEARD_RATE))
    options = {"beam_size": 1, "temperature": 0, "without_timestamps": True, "max_new_tokens": 90}
    segments, _ = recogniser.transcribe(samples, "en", **options)
    return " ".join(segment.text for segment in segments)


def words(text):
    return " ".join(re.findall(r"[a-z0-9']+", text.lower()))


def main(script, folder, first=0, count=200, *names):
    lines = short_lines(Path(script).read_text())[int(first) :][: int(count)]
    groups = [lines[at : at + AT_ONCE] for at in range(0, len(lines), AT_ONCE)]
    sounds = [[spoken(line, DEFAULT_VOICES[n % 2]) for line in g] for n, g in enumerate(groups)]
    recogniser = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=1)
    written = [words(" ".join(group)) for group in groups]
    print(f"{len(lines)} lines, {sum(len(each.split()) for each in written)} words")
    for name in names or TREATMENTS:
        treated = ([TREATMENTS[name](each, RATE) for each in group] for group in sounds)
        rate = jiwer.wer(written, [words(heard(recogniser, group)) for group in treated])
        print(f"{name:10} {rate:.1%}  ({time.process_time():.0f} s of CPU so far)", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
