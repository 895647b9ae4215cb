"""What a camera sees of a picture, in the order of painting, less what would hide a subject."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cueline.stage.camerawork import overlap
from cueline.stage.depth_order import far_to_near
from cueline.stage.figure_view import Sighting
from cueline.stage.geometry import NEAR, Camera, Points
from cueline.stage.layout import Layout, layout
from cueline.stage.picture import Picture
from cueline.stage.props import PropPart
from cueline.stage.skeleton import HEAD, NECK, PELVIS


@dataclass(frozen=True, slots=True)
class SeenPart:
    """`flat` is its points' pixels and depths."""

    part: PropPart
    flat: Points
    depth: float


@dataclass(frozen=True, slots=True)
class _Built:
    parts: list[PropPart]
    owners: list[int]
    points: Points
    radii: Points
    starts: list[int]
    bounds: Points


def visible(picture: Picture, camera: Camera) -> list[SeenPart | Sighting]:
    laid = layout(picture.scenery)
    people = [each for figure in picture.figures if (each := Sighting(figure, camera)).in_frame]
    if not laid.placements:
        return [*sorted(people, key=lambda each: -each.depth)]
    built = _built(laid)
    relative = camera.relative(built.points)
    flat = camera.flatten(relative)
    reach = (built.radii * camera.focal / flat[:, 2])[:, None]
    lows = np.minimum.reduceat(flat[:, :2] - reach, built.starts[:-1])
    highs = np.maximum.reduceat(flat[:, :2] + reach, built.starts[:-1])
    nearest = np.minimum.reduceat(relative[:, 2], built.starts[:-1])
    farthest = np.maximum.reduceat(relative[:, 2], built.starts[:-1])
    is_box = np.array([part.shape == "box" for part in built.parts])
    shown = (highs > 0).all(axis=1) & (lows < (camera.width, camera.height)).all(axis=1)
    shown &= np.where(is_box, farthest, nearest) > NEAR * 3
    kept = np.flatnonzero(shown).tolist()
    if not kept and not people:
        return []

    bounds = np.array([*built.bounds[kept], *map(_column, people)])
    boxes = [*np.stack([lows, highs], axis=1)[kept], *map(_outline, people)]
    order = far_to_near(bounds, np.array(boxes), camera.at)

    struck = {
        index for index, each in enumerate(laid.placements) if _is_behind(each.wall, laid, camera)
    }
    faces: list[Sighting] = []
    subject = laid.find(picture.setup.thing)
    closest = min(
        (each.depth for each in people),
        default=np.linalg.norm(np.subtract(camera.at, camera.target)),
    )
    for index in order:
        if index >= len(kept):
            faces.append(people[index - len(kept)])
        elif (
            built.parts[at := kept[index]].shape != "glow"
            and laid.placements[built.owners[at]] is not subject
        ):
            box = (*lows[at], *highs[at])
            hides = any(overlap(_bust(each), box) > 0.03 for each in faces)
            looms = farthest[at] < closest * 0.62 and lows[at, 1] < camera.height * 0.72
            if hides or (looms and not laid.entry.get("driving")):
                struck.add(built.owners[at])

    seen: list[SeenPart | Sighting] = []
    for index in order:
        if index >= len(kept):
            seen.append(people[index - len(kept)])
        elif built.owners[at := kept[index]] not in struck:
            points = flat[built.starts[at] : built.starts[at + 1]]
            seen.append(SeenPart(built.parts[at], points, max(nearest[at] + farthest[at], 0) / 2))
    return seen


@lru_cache(maxsize=16)
def _built(laid: Layout) -> _Built:
    owned = [
        (index, part.placed(*each.at, each.turn, each.scale))
        for index, each in enumerate(laid.placements)
        for part in each.parts
    ]
    parts = [part for _, part in owned]
    return _Built(
        parts,
        [index for index, _ in owned],
        np.vstack([part.points for part in parts]),
        np.concatenate([part.radii for part in parts]),
        np.cumsum([0, *(len(part.points) for part in parts)]).tolist(),
        np.array([part.bounds for part in parts]),
    )


def _is_behind(wall: str, laid: Layout, camera: Camera) -> bool:
    if not (wall and laid.room):
        return False
    x, _, z = camera.at
    inside = {
        "left": x + laid.room[0] / 2,
        "right": laid.room[0] / 2 - x,
        "back": z + laid.room[1] / 2,
    }
    return inside[wall] < 0.3


def _column(seen: Sighting) -> Points:
    """The space that a figure counts as filling: a thin one, so that it fits in a chair."""
    spine = seen.bones.joints[[PELVIS, NECK, HEAD]]
    low, high = spine.min(axis=0), spine.max(axis=0)
    if seen.figure.stance not in ("sit", "lie"):
        low[1] = 0.01
    low[1] = max(low[1], seen.figure.lift + 0.1 * bool(seen.figure.lift))
    return np.array([low, high])


def _outline(seen: Sighting) -> Points:
    reach = seen.metre * 0.25
    return np.array([seen.flat[:, :2].min(axis=0) - reach, seen.flat[:, :2].max(axis=0) + reach])


def _bust(seen: Sighting) -> tuple[float, float, float, float]:
    x, y, radius = seen.head_circle
    return (
        x - radius,
        y - radius,
        x + radius,
        y + radius * (1 if seen.figure.stance == "lie" else 1.35),
    )
