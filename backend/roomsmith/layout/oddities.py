"""Pieces that break no rule but stand where nobody would put them. Loads no torch."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from .boxes import Box, cutting, near
from .floor import Floor
from .kinds import BEDS, FIXTURES, KITCHEN_UNITS, SOFAS

SAT_AT = frozenset({"dining_table", "desk", "dressing_table", "counter"})
CHAIRS = frozenset({"chair", "office_chair", "stool", "bench"})
_LOUNGE_SEATS = SOFAS | {"armchair"}
_SQUARE_ON = 0.9  # the cosine within which two pieces count as lined up
_FARTHEST = 4.0  # metres: no habit looks farther


def ahead(box: Box, other: Box, reach: float, aside: float = 0.0) -> bool:
    """Is `other` before `box`, within `reach`, with `box`'s middle line at most `aside` off its edge?"""
    x, y, ex, ey = box.sees(other)
    return y < 0 and -y - ey - box.hy < reach and abs(x) < ex + aside


def sits_at(seat: Box, table: Box) -> bool:
    x, y, _, _ = table.sees(seat)
    outside = abs(x) > table.hx or abs(y) > table.hy
    if table.kind in ("desk", "dressing_table") and abs(x) > table.hx:
        return False
    return outside and ahead(seat, table, 0.3, -0.12)


def _level_with(box: Box, other: Box, gap: float) -> bool:
    """Side by side, with their backs about in line."""
    x, y, ex, ey = other.sees(box)
    return -0.05 < abs(x) - ex - other.hx < gap and abs(y + ey - other.hy) < 0.25


@dataclass(frozen=True, slots=True)
class _View:
    """One piece in its room. Each method is a reason for it to stand where it does."""

    box: Box
    floor: Floor
    boxes: Sequence[Box]

    def any(self, kinds: Iterable[str], test: Callable[[Box], bool]) -> bool:
        others = near(self.box, self.boxes, _FARTHEST)
        return any(other.kind in kinds and other is not self.box and test(other) for other in others)

    def backed_by_wall(self, reach: float = 0.12) -> bool:
        box = self.box
        behind = box.part(-box.hx / 2, 0, 0, box.hx / 2, box.hy + reach, 1)
        return any(
            wall.agreement(box) > _SQUARE_ON
            for walls in (self.floor.walls, self.floor.backs)
            for wall in cutting(behind, walls, 0.0)
        )

    def out_of_the_way(self) -> bool:
        return self.backed_by_wall(0.25) or self.any(
            _LOUNGE_SEATS | BEDS | {"desk", "tv_stand"},
            lambda other: _level_with(self.box, other, 0.25) and other.agreement(self.box) > _SQUARE_ON,
        )

    def by_a_bed(self) -> bool:
        box = self.box
        return self.any(BEDS, lambda bed: _level_with(box, bed, 0.3) and bed.agreement(box) > _SQUARE_ON)

    def at_a_table(self) -> bool:
        return self.any(SAT_AT, lambda table: sits_at(self.box, table))

    def at_the_foot_of_a_bed(self) -> bool:
        box = self.box
        return self.any(
            BEDS, lambda bed: ahead(bed, box, 0.3, 0.3 - box.hx) and bed.agreement(box) > _SQUARE_ON
        )

    def seats(self) -> list[Box]:
        return [
            seat
            for seat in near(self.box, self.boxes, 1.0)
            if seat.kind in CHAIRS and sits_at(seat, self.box)
        ]

    def has_a_chair(self) -> bool:
        return any(self.box.agreement(seat) < -_SQUARE_ON for seat in self.seats())

    def among_its_chairs(self) -> bool:
        close = [seat for seat in cutting(self.box, self.boxes, -1.0) if seat.kind in ("chair", "bench")]
        stray = [seat for seat in close if not _View(seat, self.floor, self.boxes).explained()]
        return len(stray) < 2 and (bool(self.seats()) or not any(seat.kind == "chair" for seat in self.boxes))

    def faces_a_coffee_table(self) -> bool:
        return self.any({"coffee_table"}, lambda table: ahead(self.box, table, 0.9, self._aside(table)))

    def _aside(self, table: Box) -> float:
        return self.box.hx if self.box.kind == "corner_sofa" else 0.35 - self.box.sees(table)[2]

    def before_a_seat(self) -> bool:
        def serves(seat: Box) -> bool:
            lengthwise = abs(seat.agreement(self.box)) > _SQUARE_ON or self.box.hx < 1.15 * self.box.hy
            aside = _View(seat, self.floor, self.boxes)._aside(self.box)
            return lengthwise and ahead(seat, self.box, 0.6, aside)

        return self.any(_LOUNGE_SEATS, serves)

    def by_the_seating(self) -> bool:
        return any(
            other.kind in _LOUNGE_SEATS | {"coffee_table"} for other in cutting(self.box, self.boxes, -0.48)
        )

    def faces_a_sofa(self) -> bool:
        box = self.box
        return self.any(
            SOFAS, lambda sofa: ahead(sofa, box, 3, 0.35 - box.hx) and box.agreement(sofa) < -_SQUARE_ON
        )

    def behind_a_sofa(self) -> bool:
        return self.any(SOFAS, lambda sofa: ahead(self.box, sofa, 0.2, -0.6))

    def is_an_island(self) -> bool:
        return self.box.hy > 0.33 and self.box.hx > 0.5

    def explained(self) -> bool:
        reasons, _ = _HABITS.get(self.box.kind, ((), ""))
        return not reasons or any(reason(self) for reason in reasons)


_WALL = _View.backed_by_wall
_WALL_PIECES = (
    BEDS | FIXTURES | KITCHEN_UNITS | {"wardrobe", "dresser", "bookshelf", "cabinet", "washing_machine"}
)
# For each category: the reasons that would explain its place, and what is said when none does.
_HABITS: dict[str, tuple[tuple[Callable[[_View], bool], ...], str]] = {
    **dict.fromkeys(_WALL_PIECES | {"dressing_table"}, ((_WALL,), "does not have its back to a wall")),
    **dict.fromkeys(
        ("plant", "floor_lamp", "trash_can", "side_table"),
        ((_View.out_of_the_way,), "has its back to no wall and goes with no other piece"),
    ),
    **dict.fromkeys(
        _LOUNGE_SEATS,
        ((_WALL, _View.faces_a_coffee_table), "has no wall behind it and faces no coffee table"),
    ),
    "counter": ((_WALL, _View.is_an_island), "does not have its back to a wall"),
    "nightstand": ((_View.by_a_bed,), "is not by the head of a bed"),
    "chair": ((_View.at_a_table, _WALL), "faces no table"),
    "office_chair": ((_View.at_a_table,), "faces no desk"),
    "stool": ((_View.at_a_table, _WALL), "faces no table"),
    "bench": ((_View.at_a_table, _View.at_the_foot_of_a_bed, _WALL), "goes with no bed, table or wall"),
    "desk": ((_WALL, _View.has_a_chair), "has no wall behind it and no chair before it"),
    "dining_table": ((_View.among_its_chairs,), "stands apart from its chairs"),
    "coffee_table": ((_View.before_a_seat,), "is not before a sofa or armchair"),
    "ottoman": ((_View.by_the_seating, _View.at_the_foot_of_a_bed, _WALL), "is far from any seat"),
    "tv_stand": ((_WALL, _View.faces_a_sofa), "has no wall behind it and faces no sofa"),
    "console_table": ((_WALL, _View.behind_a_sofa), "stands by no wall or sofa"),
}


def oddity(box: Box, floor: Floor, boxes: Sequence[Box]) -> str | None:
    """What is odd about where a standing piece is, if anything."""
    if box.z0 > 0.05 or _View(box, floor, boxes).explained():
        return None
    return _HABITS[box.kind][1]
