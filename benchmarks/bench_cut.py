"""Two minutes of film exported from cold, as stills and then directed, beside the ffmpeg command.

Directed, a third of the shots move and a tenth dissolve. ffmpeg is handed the finished mix.
Processor time is given too, since it holds on a busy machine.
"""

import os
import shutil
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import av

from benchmarks.figures import Figure, seconds
from benchmarks.film import plain_ffmpeg
from benchmarks.film.material import NAME, cueline, finished_board
from cueline import Workspace
from cueline.apps.storyboard.timeline import timeline_of

MINUTES = 2


def run():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        finished_board(folder, MINUTES)
        sound, peer = folder / "sound.wav", folder / "ffmpeg.mp4"
        cueline(folder, "export", NAME, "-o", sound)

        stills = [(path, frames / 24) for path, frames, *_ in _shots(folder)]
        yield from _beside(
            "stills, beside a variable frame rate",
            folder,
            lambda: plain_ffmpeg.join(folder, stills, sound, peer, variable_rate=True),
        )
        _direct(folder)
        shots = _shots(folder)
        yield from _beside(
            "directed", folder, lambda: plain_ffmpeg.direct(folder, shots, sound, peer), target=2
        )
        assert abs(_frames(peer) - _frames(folder / "ours.mp4")) <= 1


def _beside(name, folder, peer, target=None):
    shutil.rmtree(folder / ".cueline/cache", ignore_errors=True)
    ours = _timed(lambda: cueline(folder, "export", NAME, "-o", folder / "ours.mp4", "--force"))
    theirs = _timed(peer)
    sizes = [(folder / file).stat().st_size for file in ("ours.mp4", "ffmpeg.mp4")]
    yield Figure(f"{name}: Cueline", ours[0], "s")
    yield Figure(f"{name}: ffmpeg", theirs[0], "s")
    yield Figure(f"{name}: speed", theirs[0] / ours[0], "×", at_least=target)
    yield Figure(f"{name}: speed by processor time", theirs[1] / ours[1], "×")
    yield Figure(f"{name}: size", sizes[0] / sizes[1], "×")


def _timed(call):
    before = sum(os.times()[2:4])
    return seconds(call), sum(os.times()[2:4]) - before


def _direct(folder):
    notes = cycle(["pan left", "push in", "tilt down", "pull out"])
    with Workspace(folder) as workspace, workspace.edit(NAME) as editor:
        shots = [shot for scene in editor.document.children() for shot in scene.children()]
        for shot in shots[::3]:
            editor.change(shot, {"camera": next(notes)})
        for shot in shots[5::10]:
            editor.change(shot, {"transition": "dissolve"})


def _shots(folder):
    with Workspace(folder) as workspace:
        shots = timeline_of(workspace.document(NAME)).shots
        for shot in shots:
            shutil.copy(workspace.path(shot.frame), folder / f"{shot.item.id}.png")
    return [(folder / f"{s.item.id}.png", s.frames, s.move, s.into.before) for s in shots]


def _frames(film):
    with av.open(film) as file:
        return file.streams.video[0].frames
