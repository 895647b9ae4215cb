import io
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from cueline.stage.camerawork import camera_for
from cueline.stage.draw.frame import svg
from cueline.stage.draw.guides import GUIDES
from cueline.stage.draw.raster import png
from cueline.stage.figure_view import Sighting
from cueline.stage.own_sets import check_own_sets
from cueline.stage.picture import Figure, Look, Picture, Scenery, Setup, Viewpoint
from cueline.stage.records import choices, read_notes, read_picture, to_json
from cueline.stage.report import report
from cueline.stage.tables import table

RED = "#cf5a4b"
ADA = Figure("ADA", Look(RED, "woman", hair="bob"), (0, 0.3), 20)
SMALL = Picture(Scenery("kitchen"), (ADA,), Setup("medium wide", ("ADA",)), 320, 180)


def pixels(drawing):
    return np.array(Image.open(io.BytesIO(png(drawing))).convert("RGB")).astype(int)


def at_head(picture, drawing):
    left, top, wide, high = report(picture)["figures"][0]["head"]
    return pixels(drawing)[int((top + high * 0.7) * 180), int((left + wide / 2) * 320)]


def test_every_set_differs_and_shows_its_people():
    drawn = [pixels(svg(replace(SMALL, scenery=Scenery(name)))) for name in table("sets")]
    assert len({each.tobytes() for each in drawn}) == len(drawn)
    assert min((each == (0xCF, 0x5A, 0x4B)).all(axis=2).sum() for each in drawn) > 300


def test_every_prop_and_thing_is_drawn():
    empty = Scenery("dock")
    for name in table("props"):
        assert svg(Picture(replace(empty, added=(name,)), (), Setup(thing=name))) != svg(
            Picture(empty)
        )
    inserts = {svg(Picture(empty, (), Setup("insert", thing=name))) for name in table("things")}
    assert len(inserts) == len(table("things"))
    assert not any("<text" in each for each in inserts)


@pytest.mark.parametrize("field", ["stance", "gesture", "expression"])
def test_every_pose_and_face_differs(field):
    words = choices()[field]
    drawn = {svg(replace(SMALL, figures=(replace(ADA, **{field: word}),))) for word in words}
    assert len(drawn) >= len(words) - (field == "gesture")


@pytest.mark.parametrize("field", ["hair", "hat", "beard", "glasses", "clothes", "build"])
def test_every_look_differs_from_the_front_and_is_drawn_from_behind(field):
    def drawn(word, turn):
        figure = replace(ADA, look=replace(ADA.look, **{field: word}), turn=turn)
        setup = Setup(viewpoint=Viewpoint((0, 1.3, 3), (0, 1, 0)))
        return svg(replace(SMALL, figures=(figure,), setup=setup))

    words = choices()[field]
    assert len({drawn(word, 20) for word in words}) == len(words)
    assert all(RED in drawn(word, 160) for word in words)


def test_night_is_darker_than_day():
    day, night = (
        pixels(svg(Picture(Scenery("street", hour=hour), width=320, height=180)))
        for hour in ("day", "night")
    )
    assert night.mean() < day.mean() * 0.75


def test_a_name_is_text_and_needs_no_system_font():
    name = '<script>&"\x00 ORRERY'
    plain = replace(SMALL, scenery=Scenery("bare-room"))
    labelled = svg(replace(plain, scenery=Scenery("bare-room", label=name)))
    [text] = ElementTree.fromstring(labelled).iter("{http://www.w3.org/2000/svg}text")
    assert text.text == '<SCRIPT>&" ORRERY'
    assert (pixels(labelled) != pixels(labelled.replace("ORRERY", "ZZZZZZ"))).any()


def test_a_picture_survives_its_recipe():
    assert svg(read_picture(to_json(SMALL))) == svg(SMALL)


def test_the_guides_agree_with_the_frame():
    sketch = pixels(GUIDES["sketch"](SMALL))
    assert np.ptp(sketch, axis=2).max() < 12
    assert np.median(sketch) == 255
    assert sketch.min() < 80

    depth = GUIDES["depth"](SMALL)
    assert at_head(SMALL, depth)[0] > pixels(depth)[5, 5, 0] + 40

    seen = Sighting(ADA, camera_for(SMALL))
    x, y = seen.flat[[3, 7], :2].mean(axis=0)
    assert tuple(pixels(GUIDES["pose"](SMALL))[int(y), int(x)]) == (255, 85, 0)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({"size": "closeup"}, "no size 'closeup'"),
        ({"lens": 1}, "a lens must be"),
        ({"people": [{"name": "ADA", "at": [1e30, 0]}]}, "out of range"),
        ({"viewpoint": {"at": [0, 1, 0], "target": [0, 1, 0]}}, "on its target"),
        ({"zoom": 2}, "zoom"),
    ],
)
def test_bad_notes_are_refused(value, cause):
    with pytest.raises(ValueError, match=cause):
        read_notes(value)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({"sets": {"lair": {"props": "throne 0 0"}}}, "no prop 'throne'"),
        ({"sets": {"lair": {"props": "door back 0"}}}, "cannot be read"),
        ({"props": {"orb": {"parts": "limb pink 0 1 0 .5"}}}, "cannot be read"),
        ({"props": {"orb": {"parts": "box mid 0 0 0 1 1 1 *99999 1 0 0 mx"}}}, "limited"),
        ({"sets": {"lair": {"room": [1, 1]}}}, "room"),
    ],
)
def test_a_bad_set_is_refused(value, cause):
    with pytest.raises(ValueError, match=cause):
        check_own_sets(value)
