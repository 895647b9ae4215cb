"""Synthesises a few short tracks, to try a station on: `python examples/make_music.py music`."""

import sys
from pathlib import Path

import numpy as np

from cueline.media.sound import RATE, write_sound

# Artist, title, key note in hertz, and beats a minute.
TRACKS = [
    ("The Sine Qua Non", "Harbour Lights", 220.0, 96),
    ("The Sine Qua Non", "Slack Water", 196.0, 84),
    ("Overtone Orchard", "Windfall", 261.6, 120),
    ("Overtone Orchard", "First Frost", 233.1, 104),
    ("Decay Parade", "Night Bus", 174.6, 132),
    ("Little Fourier", "Paper Moons", 293.7, 112),
]
SCALE = [0, 2, 4, 7, 9, 12, 14, 16]
CHORD_ROOTS = [0, -3, -7, -5]
BARS = 16


def pluck(hertz: float, seconds: float) -> np.ndarray:
    time = np.arange(round(seconds * RATE)) / RATE
    partials = (np.sin(2 * np.pi * hertz * n * time) * np.exp(-2 * n * time) / n for n in (1, 2, 3))
    return sum(partials) * np.minimum(1, np.minimum(time, seconds - time) * 100)


def tune(key: float, tempo: int) -> np.ndarray:
    """A wandering pentatonic line over four chords."""
    beat, random = 60 / tempo, np.random.default_rng(tempo)
    sound = np.zeros((2, round((4 * BARS + 4) * beat * RATE)), np.float32)

    def play(at_beat: float, semitones: int, beats: float, pan: float) -> None:
        note, start = pluck(key * 2 ** (semitones / 12), beats * beat), round(at_beat * beat * RATE)
        sound[:, start : start + len(note)] += 0.15 * np.outer([1 - pan, pan], note)

    step = 3
    for half_beat in range(8 * BARS):
        if half_beat % 4 == 0:
            root = CHORD_ROOTS[half_beat // 8 % len(CHORD_ROOTS)]
            for interval in (-12, 0, 7):
                play(half_beat / 2, root + interval, 3, 0.4)
        if random.random() < 0.8:
            step = int(np.clip(step + random.integers(-2, 3), 0, len(SCALE) - 1))
            play(half_beat / 2, 12 + SCALE[step], 1.5, 0.65)
    return sound


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for artist, title, key, tempo in TRACKS:
        tags = {"artist": artist, "title": title, "album": "Test Card"}
        write_sound(folder / f"{title}.mp3", [tune(key, tempo)], tags=tags)
    print(f"Wrote {len(TRACKS)} tracks to {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "music"))
