"""Where people stand, sit and lie. They keep their order from left to right through a scene."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from cueline.stage.geometry import clamped
from cueline.stage.layout import Layout, Seat
from cueline.stage.picture import Spot

# Standing places in the order that people come: a pair, then an arc that opens to the front.
_ARC = [
    (-0.6, 0),
    (0.6, 0),
    (1.45, 0.3),
    (-1.45, 0.3),
    (0, -0.7),
    (2.15, 0.1),
    (-2.15, 0.1),
    (1.05, -0.8),
]
_NEARBY = sorted(
    ((x * 0.3, z * 0.3) for x in range(-9, 10) for z in range(-4, 6)),
    key=lambda step: math.hypot(step[0], step[1] * 1.3),
)
_ELBOW_ROOM = 0.62
_LYING_REACH = 1.1
_OUT_OF_IT = 2.3


@dataclass(frozen=True, slots=True)
class Mark:
    """`seat` is set when they are on one. A `fixed` mark is where a director put them."""

    at: Spot
    seat: Seat | None = None
    fixed: bool = False


class Marks:
    """`order` is everyone in the scene as they first appear, and `sitters` those who ever sit."""

    def __init__(
        self, laid: Layout, order: Sequence[str], sitters: Collection[str], sleeper: str
    ) -> None:
        self._laid = laid
        self._home = {name: _ARC[index % len(_ARC)] for index, name in enumerate(order)}
        self._rank = {name: (self._home[name][0], index) for index, name in enumerate(order)}
        self._seats = {sleeper: laid.beds[0]} if sleeper and laid.beds else {}
        seated = [name for name in order if name in sitters and name not in self._seats]
        free = [
            seat
            for seat in laid.seats
            if all(math.dist(seat.at, bed.at) > 0.8 for bed in self._seats.values())
        ]
        chosen = sorted(free[: len(seated)])
        if len(seated) == 1 < len(free) and not self._seats and self._home[seated[0]][0] > 0:
            chosen = [max(free[:2])]
        if self._seats:
            self._rank[sleeper] = (-9, 0)
        elif len(chosen) == 1 and chosen[0].at[0] * self._home[seated[0]][0] < -_ELBOW_ROOM:
            # The only seat is far on their other side, so the whole scene is turned round.
            self._home = {name: (-x, z) for name, (x, z) in self._home.items()}
            self._rank = {name: (-x, index) for name, (x, index) in self._rank.items()}
        self._seats |= zip(
            sorted(seated[: len(chosen)], key=self._rank.__getitem__), chosen, strict=True
        )
        self._marks: dict[str, Mark] = {}
        self._sent = ""

    def put_at_wheel(self, driver: str) -> None:
        """Whoever had that seat takes the driver's."""
        if not (self._laid.seats and (wheel := self._laid.find("steering-wheel"))):
            return
        wanted = min(self._laid.seats, key=lambda seat: math.dist(seat.at, wheel.at))
        left = self._seats.get(driver)
        swapped = {name: left if seat == wanted else seat for name, seat in self._seats.items()}
        self._seats = {name: seat for name, seat in swapped.items() if seat} | {driver: wanted}

    def send(self, name: str, beside: Spot) -> None:
        """To a prop, on the side of it that is toward the middle of the set."""
        last = self._marks.get(name)
        if not (last and last.fixed) and math.hypot(*beside) < _OUT_OF_IT * 2:
            self._marks[name] = Mark((beside[0] - math.copysign(0.7, beside[0]), beside[1] + 0.35))
            self._sent = name

    def fix(self, name: str, at: Spot) -> None:
        if room := self._laid.room:
            x, z = (clamped(at[n], 0.25 - room[n] / 2, room[n] / 2 - 0.25) for n in (0, 1))
            at = x, z
        seat = next((each for each in self._laid.seats if math.dist(each.at, at) < 0.35), None)
        self._marks[name] = Mark(at, seat, fixed=True)

    def settle(self, stances: Mapping[str, str]) -> dict[str, Mark]:
        """The marks of all who are present. Nobody moves unless they have to."""
        marks: dict[str, Mark] = {}
        for name, stance in stances.items():
            last, seat = self._marks.get(name), self._seats.get(name)
            if last and last.fixed:
                marks[name] = (
                    Mark(last.seat.at, last.seat, True)
                    if last.seat and stance == "sit"
                    else Mark(last.at, fixed=True)
                )
            elif seat and (stance == "sit" or (stance == "lie" and seat.lift)):
                marks[name] = Mark(seat.at, seat)
        if self._sent in stances and not marks:
            marks[self._sent] = Mark(self._near(self._marks[self._sent].at, self._sent, {}))
        anchors = [mark.at for mark in marks.values()]
        focus = [sum(each) / len(anchors) for each in zip(*anchors, strict=True)] or [0, 0]
        newcomers_last = sorted(stances, key=lambda name: name not in self._marks)
        for name in [each for each in newcomers_last if each not in marks]:
            last, (x, z) = self._marks.get(name), self._home[name]
            stays = last and not last.seat and math.dist(last.at, focus) < _OUT_OF_IT
            wanted = (
                last.at
                if last and stays
                else (focus[0] + x * (1.9 if anchors else 1), max(focus[1], -0.6) * 0.6 + z + 0.2)
            )
            x, z = self._near(wanted, name, marks)
            if self._laid.room and stances[name] in ("lie", "fall"):
                reach = max(self._laid.room[0] / 2 - _LYING_REACH, 0)
                x = clamped(x, -reach, reach)
            marks[name] = Mark((x, z))
        self._marks |= marks
        return marks

    def _near(self, wanted: Spot, name: str, others: Mapping[str, Mark]) -> Spot:
        def suits(spot: Spot, strictly: bool) -> bool:
            for other, mark in others.items():
                side = 1 if self._rank[name] > self._rank[other] else -1
                gap = (spot[0] - mark.at[0]) * side
                if math.dist(spot, mark.at) < _ELBOW_ROOM or (
                    strictly and not mark.fixed and gap < 0.4
                ):
                    return False
            return self._laid.is_free(spot, 0.24)

        for strictly in (True, False):
            for x, z in _NEARBY:
                if suits(spot := (round(wanted[0] + x, 2), round(wanted[1] + z, 2)), strictly):
                    return spot
        # A full room, or a car: they share its floor.
        wide = self._laid.room[0] / 2 - 0.3 if self._laid.room else 9
        return round(clamped(wanted[0], -wide, wide), 2), -0.4
