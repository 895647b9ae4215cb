"""A film exported from cold, beside the ffmpeg command and MoviePy.

The peers are handed the stills and the finished mix. CUELINE_BENCH_MINUTES sets the length.
"""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from PIL import Image

from benchmarks.figures import Figure, seconds
from benchmarks.film import plain_ffmpeg
from benchmarks.film.material import MINUTES, NAME, cueline, finished_board
from cueline import Workspace
from cueline.apps.storyboard.timeline import timeline_of

HERE = Path(__file__).parent
MOVIEPY_PYTHON = HERE.parent / "build/moviepy/bin/python"


def run():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        finished_board(folder, MINUTES)
        stills, sound = _handed_over(folder)
        ours, ffmpeg, moviepy = (folder / f"{name}.mp4" for name in ("ours", "ffmpeg", "moviepy"))

        yield Figure("film", sum(length for _, length in stills) / 60, "min")
        ours_took = seconds(lambda: cueline(folder, "export", NAME, "-o", ours))
        yield Figure("export from cold", ours_took, "s")
        peers = [
            ("ffmpeg", ffmpeg, 3, lambda: plain_ffmpeg.join(folder, stills, sound, ffmpeg)),
            ("MoviePy", moviepy, 10, lambda: _moviepy(stills, sound, moviepy)),
        ]
        quality = _psnr(ours, stills)
        yield Figure("PSNR", quality, "dB")
        yield Figure("size", ours.stat().st_size / 1e6, "MB")
        for name, film, target, make in peers:
            took = seconds(make)
            yield Figure(name, took, "s")
            yield Figure(f"speed beside {name}", took / ours_took, "×", at_least=target)
            yield Figure(f"PSNR above {name}", quality - _psnr(film, stills), "dB", at_least=0)
            size = ours.stat().st_size / film.stat().st_size
            yield Figure(f"size beside {name}", size, "×", at_most=2)


def _handed_over(folder):
    with Workspace(folder) as workspace:
        workspace.export(NAME, folder / "sound.wav")
        timeline, stills = timeline_of(workspace.document(NAME)), []
        for number, shot in enumerate(timeline.shots):
            (path := folder / f"{number}.png").symlink_to(workspace.path(shot.frame))
            stills.append((str(path), timeline.screen.seconds(shot.frames)))
    return stills, str(folder / "sound.wav")


def _moviepy(stills, sound, output):
    subprocess.run(
        [MOVIEPY_PYTHON, HERE / "film/plain_moviepy.py"],
        input=json.dumps([stills, sound, str(output)]).encode(),
        cwd=output.parent,
        check=True,
    )


def _psnr(film, stills):
    """In RGB, against the pictures themselves, at the middle of every fifth shot."""
    errors, starts = [], np.cumsum([0, *(length for _, length in stills)])
    with av.open(film) as file:
        for start, (path, length) in list(zip(starts, stills, strict=False))[::5]:
            middle = start + length / 2
            file.seek(int(middle * av.time_base))
            shown = next(frame for frame in file.decode(video=0) if frame.time >= middle)
            difference = shown.to_ndarray(format="rgb24") - np.asarray(Image.open(path), float)
            errors.append(np.mean(difference**2))
    return float(10 * np.log10(255**2 / np.mean(errors)))
