"""A small workspace with some of everything that a release stores.

At each release, keep one: `cd tests && python -m support.release`
"""

import io
import json
import shutil
import tempfile
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from PIL import Image
from support.radio import NAME, Radio, songs

from cueline import Workspace
from cueline.apps.comic.kind import VOLUME
from cueline.apps.comic.volumes import collect
from cueline.apps.station.order.history import whole_log
from cueline.core.renders.status import item_json
from cueline.engines.faults import Rejected
from cueline.testing import ManualClock, ScriptedEngine, Stepper

RELEASES = Path(__file__).parents[1] / "fixtures/releases"

SCREENPLAY = """Title: Low Water

EXT. SLIPWAY - DAWN

A boat lies on the mud.

PILOT
Six hours, then.

INT. CAFÉ - DAY

Rain on the window.

COOK
Tea?

EXT. SLIPWAY - DUSK

The boat floats.
"""
COMIC = """Title: High Water

COVER: A boat.

PAGE ONE

Panel 1. The tide comes in.
PILOT: At last.
"""


def open_studio(folder, clock=None):
    engines = {
        "voice": ScriptedEngine("speech", voices=["low", "high"]),
        "brush": ScriptedEngine("image", features=["image-to-image"]),
    }
    return Workspace(folder, engines=engines, clock=clock)


def contents(workspace):
    """As JSON, and without the reasons for waits, which are derived and may be reworded."""
    with workspace.read() as view:
        log = list(map(asdict, whole_log(view.transaction, NAME)))
    found = {
        "documents": {name: item_json(workspace.document(name).root) for name in workspace.names()},
        "renders": [(each.owner, each.state, each.attempts) for each in workspace.renders()],
        "conflicts": list(map(asdict, workspace.conflicts())),
        "log": log,
    }

    def without_reasons(node):
        return {key: value for key, value in node.items() if key != "reason" or "state" not in node}

    return json.loads(json.dumps(found), object_hook=without_reasons)


def fill(workspace, clock):
    radio = Radio(workspace, clock, songs(4, lambda: 900), mode="always")
    radio.run(2000, stride=300)
    radio.director.stop()
    radio.stepper.close()

    def import_text(name, text):
        (workspace.folder / name).write_text(text)
        workspace.import_file(workspace.folder / name, uploaded=True)

    import_text("board.fountain", SCREENPLAY)
    import_text("comic.txt", COMIC)
    with workspace.edit("volume", VOLUME) as volume:
        collect(volume, ["comic"], {"title": "Tides"})
    with workspace.edit("board") as board:
        board.change("scene 1 shot 1 line 1", {"text": "Five hours."})
        board.move("scene 2", before="scene 1")
    import_text("board.fountain", SCREENPLAY.replace("Six", "Seven"))
    for name in ("board", "comic"):
        workspace.render(name)
    stepper = Stepper(workspace)
    stepper.drain()

    Image.new("RGB", (32, 18), "teal").save(picture := io.BytesIO(), "PNG")
    upload = workspace.keep(picture.getvalue())
    workspace.roster()["voice"].engine.then(Rejected("not that"))
    with workspace.edit("board") as board:
        board.upload("scene-01.shot-01", "frame", upload)
        board.new_take("scene-02.shot-01", "narration")
        board.delete("scene-03")
    stepper.drain()
    stepper.close()
    with workspace.edit("board") as board:
        board.new_take("scene-02.shot-01", "frame")
    workspace.export("board", workspace.folder / "board.cueline")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        clock = ManualClock(1_700_000_000)
        with open_studio(folder, clock) as workspace:
            fill(workspace, clock)
            Path(folder, "contents.json").write_text(json.dumps(contents(workspace), indent=1))
        print(shutil.make_archive(str(RELEASES / version("cueline")), "zip", folder))
