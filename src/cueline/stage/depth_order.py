"""The order in which to paint things, so that the nearer cover the farther."""

import heapq

import numpy as np

from cueline.stage.geometry import Points
from cueline.stage.picture import Point

_TOUCHING = 0.012


def far_to_near(bounds: Points, boxes: Points, eye: Point) -> list[int]:
    """`bounds` are each thing's low and high corners in space, and `boxes` the same on screen.

    Distance alone would paint a long table over someone who stands at its near end. So where a
    plane parts two things, the one on the eye's side of it goes on top.
    """
    low, high = bounds[:, 0], bounds[:, 1]
    parted = high[:, None] <= low[None] + _TOUCHING
    says_under = (parted & (np.array(eye) > high)[:, None]).any(axis=2)
    says_under |= (parted & (np.array(eye) < low)[None]).any(axis=2).T
    meet = (boxes[:, None, 0] < boxes[None, :, 1]).all(axis=2)
    under = says_under & ~says_under.T & meet & meet.T

    distances = np.linalg.norm(bounds.mean(axis=1) - eye, axis=1).tolist()
    waiting = under.sum(axis=0).tolist()
    covers: list[list[int]] = [[] for _ in waiting]
    for below, above in np.argwhere(under).tolist():
        covers[below].append(above)
    # Those that still wait for something come last, which also breaks any circle.
    heap = [(bool(count), -distances[index], index) for index, count in enumerate(waiting)]
    heapq.heapify(heap)
    order: dict[int, None] = {}
    while heap:
        if (index := heapq.heappop(heap)[2]) not in order:
            order[index] = None
            for above in covers[index]:
                waiting[above] -= 1
                if not waiting[above]:
                    heapq.heappush(heap, (False, -distances[above], above))
    return list(order)
