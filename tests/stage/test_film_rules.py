import itertools

import pytest
import shapely
from support.scenes import made_up

from cueline.stage.block import block
from cueline.stage.camerawork import camera_for
from cueline.stage.draw.parts import silhouette
from cueline.stage.figure_view import Sighting
from cueline.stage.layout import layout
from cueline.stage.report import report
from cueline.stage.skeleton import HEAD, skeleton
from cueline.stage.visible import visible

FRAMES = {"16:9": (1280, 720), "2.39:1": (1720, 720), "9:16": (720, 1280)}
# The last three have a seat by a wall, and people who both sit and lie.
SEEDS = [*range(78), 5012, 5082, 5152]
at_each_shape = pytest.mark.parametrize("size", FRAMES.values(), ids=FRAMES)


def pictures(size, people=None):
    for seed in SEEDS:
        scene = made_up(seed, people)
        for index, (beat, blocking) in enumerate(zip(scene.beats, block(scene), strict=True)):
            yield (seed, index), beat, blocking.picture(*size)


def cover(seen, camera):
    if not isinstance(seen, Sighting):
        return silhouette(seen, camera)
    trunk = shapely.multipoints(seen.flat[[0, 1, 3, 7], :2]).convex_hull.buffer(seen.metre * 0.05)
    x, y, radius = seen.head_circle
    return trunk | shapely.Point(x, y).buffer(radius)


@at_each_shape
def test_speakers_are_seen_and_no_head_is_cut(size):
    faults = []
    for where, beat, picture in pictures(size):
        heads = {each["character"]: each["head"] for each in report(picture)["figures"]}
        faults += [(where, name, "out of frame") for name in beat.speakers if name not in heads]
        for name, (left, top, wide, high) in heads.items():
            if min(left, top) < 0 or max(left + wide, top + high) > 1:
                faults.append((where, name, "cut"))

        camera = camera_for(picture)
        painted = visible(picture, camera)
        for index, seen in enumerate(painted):
            if isinstance(seen, Sighting) and seen.figure.speaks:
                x, y, radius = seen.head_circle
                face = shapely.Point(x, y).buffer(radius * 0.8)
                later = [
                    each
                    for each in painted[index + 1 :]
                    if isinstance(each, Sighting) or each.part.shape != "glow"
                ]
                if any((face & cover(each, camera)).area > face.area * 0.1 for each in later):
                    faults.append((where, seen.figure.name, "hidden"))
    assert faults == []


def test_no_head_is_in_a_wall():
    faults = []
    for where, _, picture in pictures(FRAMES["16:9"]):
        if room := layout(picture.scenery).room:
            for figure in picture.figures:
                bones = skeleton(figure)
                x, y, z = abs(bones.joints[HEAD]) + bones.head
                if x > room[0] / 2 or y > room[2] or z > room[1] / 2:
                    faults.append((where, figure.name))
    assert faults == []


@at_each_shape
def test_two_people_keep_their_sides_and_look_at_each_other(size):
    faults = []
    for seed, shots in itertools.groupby(pictures(size, people=2), lambda each: each[0][0]):
        on_the_left = set()
        for where, _, picture in shots:
            camera = camera_for(picture)
            seen = sorted(
                (Sighting(each, camera) for each in picture.figures),
                key=lambda each: each.head_circle,
            )
            looks_right = [
                each.yaw > 0 for each in seen if each.figure.stance not in ("lie", "fall")
            ]
            if len(seen) == 2:
                on_the_left.add(seen[0].figure.name)
                if len(looks_right) == 2 and looks_right != [True, False]:
                    faults.append((where, "look away"))
            elif looks_right:
                other = {"ADA": "BRUNO", "BRUNO": "ADA"}[seen[0].figure.name]
                on_the_left.add(seen[0].figure.name if looks_right[0] else other)
        if len(on_the_left) > 1:
            faults.append((seed, "change sides"))
    assert faults == []
