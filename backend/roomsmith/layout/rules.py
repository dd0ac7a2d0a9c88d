"""Five of the six validity rules, each for one box among the others. The sixth is in `walkway`."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import shapely

from .boxes import Box, Boxes, cutting, free_stretches, overlap
from .floor import Floor
from .kinds import SEATS, TABLES, mounts

TOLERANCE = 0.01
STRICT_TOLERANCE = 0.002
STRIP_DEPTH = 0.6
HEADROOM = 1.9
WIDE_DOOR, WIDE_DOOR_GAP = 1.2, 0.8
TALL, WINDOW_REACH, WINDOW_SHARE = 1.4, 0.3, 0.25
_MOST_NAMED = 10  # breaches of one rule by one piece: a heap would give millions


class Breach(NamedTuple):
    rule: str
    cause: str  # follows the piece's name
    other: Box | None = None


class Rules:
    """With `strict`, as the generator builds: every limit has a margin, and a pair whose boxes may overlap
    must be apart as meshes."""

    def __init__(self, floor: Floor, *, strict: bool) -> None:
        self.floor, self.strict = floor, strict
        self.slack = STRICT_TOLERANCE if strict else TOLERANCE + 1e-9
        self.margin = margin = 0.01 if strict else 0.0
        self.grown_floor = floor.polygon.buffer(self.slack, quad_segs=2)
        shapely.prepare(self.grown_floor)
        self.door_strips = Boxes(
            door.front(STRIP_DEPTH + margin, 0, HEADROOM + margin) for door in floor.doors
        )
        self.window_strips = Boxes(w.front(WINDOW_REACH + margin, w.z0, w.z1) for w in floor.windows)
        reach = 0.15 if strict else 0.05  # what hangs on the next wall can cover an opening in a corner
        self.panes = Boxes(opening.front(reach, opening.z0, opening.z1) for opening in floor.openings)

    def breaches(self, box: Box, boxes: Sequence[Box]) -> Iterator[Breach]:
        """`boxes` is the room's list, which `on` indexes; `box` need not be in it yet."""
        for rule in (self.apart, self.doors, self.windows):
            yield from islice(rule(box, boxes), _MOST_NAMED)
        yield from self.inside(box)
        yield from self.supported(box, boxes)

    def inside(self, box: Box) -> Iterator[Breach]:
        if box.z1 > self.floor.ceiling + self.slack:
            yield Breach("inside", "reaches above the ceiling")
        elif self.strict and box.z0 < -self.slack:
            yield Breach("inside", "reaches below the floor")
        elif not shapely.covers(self.grown_floor, box.footprint):
            yield Breach("inside", "reaches outside the floor")

    def apart(self, box: Box, boxes: Sequence[Box]) -> Iterator[Breach]:
        for other in cutting(box, boxes, self.slack):
            if not self._exempt(box, other, boxes) and not self._exempt(other, box, boxes):
                yield Breach("apart", "overlaps", other)

    def _exempt(self, box: Box, other: Box, boxes: Sequence[Box]) -> bool:
        if box.on is not None and boxes[box.on] is other:
            return True
        if other.kind == "rug":
            return box.kind != "rug" and box.z0 >= other.z0 - TOLERANCE
        if self.strict:
            tucked = box.kind in ("chair", "office_chair", "stool") and other.kind in ("dining_table", "desk")
            if not (tucked or (box.kind == "coffee_table" and other.kind == "corner_sofa")):
                return False
            solids = other.solids()
            return not any(cutting(solid, solids, -self.slack) for solid in box.solids())
        tucked = box.kind in SEATS and (other.kind in TABLES or other.kind == "counter")
        return tucked or (box.kind in TABLES and other.kind == "corner_sofa")

    def supported(self, box: Box, boxes: Sequence[Box]) -> Iterator[Breach]:
        ways = mounts(box.kind)
        if abs(box.z0) <= self.slack and ways[0] not in ("wall", "ceiling"):
            return
        if box.on is not None:
            support = boxes[box.on]
            if rests_on(box, support, self.slack) and (ways != ("floor",) or support.kind == "rug"):
                return
        if "ceiling" in ways and abs(box.z1 - self.floor.ceiling) <= self.slack:
            return
        if "wall" in ways and self.on_wall(box):
            return
        if box.on is not None and ways != ("floor",):
            yield Breach("supported", "does not rest on", boxes[box.on])
        else:
            missed = {"wall": "touches no wall", "ceiling": "does not touch the ceiling"}
            yield Breach("supported", missed.get(ways[0], "floats or is sunk into the floor"))

    def on_wall(self, box: Box) -> bool:
        return bool(cutting(box, self.floor.walls, -self.slack))

    def doors(self, box: Box, boxes: Sequence[Box]) -> Iterator[Breach]:
        if box.kind == "rug":
            return
        for strip in cutting(box, self.door_strips, self.slack):
            if 2 * strip.hx > WIDE_DOOR + self.margin:
                blockers = [other for other in cutting(strip, boxes, self.slack) if other.kind != "rug"]
                gap = max((end - start for start, end in free_stretches(strip, [box, *blockers])), default=0)
                if gap >= WIDE_DOOR_GAP + (2 * self.margin if self.strict else -self.slack):
                    continue
            yield Breach("doors", f"stands in the way of the {strip.kind} at {_place(strip)}")

    def windows(self, box: Box, boxes: Sequence[Box]) -> Iterator[Breach]:
        if box.kind == "curtain":
            return
        if box.on is None and box.z0 > self.slack and "wall" in mounts(box.kind):
            for pane in cutting(box, self.panes, self.slack):
                yield Breach("windows", f"hangs over the {pane.kind} at {_place(pane)}")
        if self._tall(box):
            for strip in cutting(box, self.window_strips, self.slack):
                blockers = [other for other in cutting(strip, boxes, self.slack) if self._tall(other)]
                free = sum(end - start for start, end in free_stretches(strip, [box, *blockers]))
                if 2 * strip.hx - free > 2 * strip.hx * WINDOW_SHARE + 1e-6 - self.margin:
                    yield Breach("windows", f"is tall and covers the window at {_place(strip)}")

    def _tall(self, box: Box) -> bool:
        height = box.z1 + self.margin if self.strict else box.z1 - box.z0
        return height > TALL + 1e-9 and box.kind != "curtain"


def rests_on(box: Box, support: Box, slack: float) -> bool:
    """A support's box may rise above what it carries, as a bed's headboard does."""
    return support.z0 < box.z0 <= support.z1 + slack and overlap(box, support) > 0


def infer_supports(boxes: Sequence[Box]) -> None:
    """Fills in `on` for each box that has none and rests on a larger one."""
    numbers = {id(box): number for number, box in enumerate(boxes)}
    for box in boxes:
        if box.on is not None or box.z0 <= TOLERANCE:
            continue
        ways = mounts(box.kind)
        beneath = [
            other
            for other in cutting(box, boxes, -TOLERANCE)
            if rests_on(box, other, TOLERANCE + 1e-9) and _carries(other, box, ways)
        ]
        if beneath:
            support = base = min(beneath, key=lambda other: abs(other.z1 - box.z0))
            while base.on is not None:
                base = boxes[base.on]
            if base is not box:  # a wrong `on` of the user's must not become a cycle
                box.on = numbers[id(support)]


def _carries(support: Box, box: Box, ways: tuple[str, ...]) -> bool:
    x, y, _, _ = support.sees(box)
    if abs(x) > support.hx or abs(y) > support.hy:
        return False
    if abs(support.z1 - box.z0) <= TOLERANCE + 1e-9:
        return True
    # Inside a box: a pillow on a bed or a book on a shelf, but not a cup sunk into a vase.
    return "surface" in ways and mounts(support.kind)[0] != "surface" and support.kind != "curtain"


def _place(strip: Box) -> str:
    x, y = strip.at(0, strip.hy)
    return f"({x:.2f}, {y:.2f})"
