"""A small storyboard, and a picture, for the tests of the API and the pages."""

import io

from PIL import Image

SCRIPT = """\
Title: Pilot

INT. HALL - DAY

A door opens. Dust hangs in the light.

A clock strikes.

ADA
Is anyone home?

EXT. YARD - NIGHT

Rain on the roof.

A gate swings.
"""
DOOR, CLOCK = "scene-01.shot-01", "scene-01.shot-02"
RAIN, GATE = "scene-02.shot-01", "scene-02.shot-02"
LINE = f"{CLOCK}.line-01"


def import_script(workspace, script=SCRIPT, name="pilot"):
    path = workspace.folder / "script.fountain"
    path.write_text(script)
    return workspace.import_file(path, name=name)[0]


def picture(colour="red", size=(64, 36)):
    output = io.BytesIO()
    Image.new("RGB", size, colour).save(output, "PNG")
    return output.getvalue()


def order(workspace, name="pilot"):
    return [[shot.id for shot in scene.children()] for scene in workspace.document(name).children()]
