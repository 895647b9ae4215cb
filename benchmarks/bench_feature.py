"""A feature's timeline, and its export after one line has changed.

A few pictures and recordings go round, so that it is quick to set up. The file is full length.
"""

import io
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageFilter

from benchmarks.figures import Figure, seconds
from benchmarks.film.material import NAME, cueline, murmur, painting, screenplay
from cueline import Workspace
from cueline.apps.storyboard.playlist import playlist_of
from cueline.apps.storyboard.timeline import timeline_of

MINUTES = 70


def run():
    chance = np.random.default_rng(7)
    with TemporaryDirectory() as scratch, Workspace(scratch) as workspace:
        (script := Path(scratch, f"{NAME}.fountain")).write_text(screenplay(MINUTES))
        workspace.import_file(script)

        def timeline():
            board = workspace.document(NAME)
            playlist = playlist_of(timeline_of(board, None, workspace.store.cache), board.revision)
            playlist.model_dump_json()
            return playlist

        yield Figure("timeline, with nothing rendered", seconds(timeline), "s", at_most=1)
        fill(workspace, chance)
        export = ("export", NAME, "-o", Path(scratch, "film.mp4"))
        cueline(scratch, *export)
        yield Figure("film", timeline().seconds / 60, "min")
        yield Figure("shots", len(timeline().shots), "")
        yield Figure("size", export[-1].stat().st_size / 1e6, "MB")
        workspace.upload(NAME, timeline().speeches[1].item, "voice", murmur(chance, 5))
        took = seconds(lambda: cueline(scratch, *export))
        yield Figure("export after one line has changed", took, "s", at_most=2)


def fill(workspace, chance):
    voices = cycle([workspace.keep(murmur(chance, chance.uniform(3, 7))) for _ in range(11)])
    frames = cycle([workspace.keep(_drawing(chance)) for _ in range(7)])
    takes = {"frame": frames, "narration": voices, "voice": voices}
    with workspace.edit(NAME) as editor:
        for item in list(editor.document.load_all().root.walk()):
            for slot in takes.keys() & item.spec.slots.keys():
                if slot != "narration" or item["description"]:
                    editor.upload(item, slot, next(takes[slot]))


def _drawing(chance):
    """Without the grain, it is about as large in the film as a drawing of the stage."""
    content = io.BytesIO()
    Image.open(io.BytesIO(painting(chance))).filter(ImageFilter.BoxBlur(2)).save(content, "PNG")
    return content.getvalue()
