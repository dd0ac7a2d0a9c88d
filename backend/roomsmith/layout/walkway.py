"""The rule `reachable`: where the centre of a walking disc can go, and what it has to reach."""

from collections.abc import Sequence
from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from .boxes import Box
from .floor import Floor
from .kinds import BEDS, NO_OBSTACLE, USED_FROM_FRONT
from .rules import STRIP_DEPTH, TOLERANCE

RADIUS = 0.225
_JUDGED_RADIUS = RADIUS - 1e-4  # so that a gap of exactly its width lets the disc through
OBSTACLE_HEIGHT = 1.0
# What people walk up to, beyond what the rule asks: the generator keeps these within reach too.
_ALSO_USED = frozenset({"cabinet", "washing_machine", "armchair"})


def is_obstacle(box: Box, boxes: Sequence[Box]) -> bool:
    if box.z0 >= OBSTACLE_HEIGHT or box.kind in NO_OBSTACLE:
        return False
    support = None if box.on is None else boxes[box.on]
    return support is None or support.kind in NO_OBSTACLE or not support.holds(box, 1e-6)


def access(box: Box, margin: float = 0.0) -> BaseGeometry | None:
    """Where the disc's centre has to get to, if this piece is one that people use."""
    depth = STRIP_DEPTH - margin
    if box.kind in BEDS:
        hx, hy = (box.hx, box.hy) if box.hy >= box.hx else (box.hy, box.hx)
        yaw = box.yaw + (0.0 if box.hy >= box.hx else 1.5707963267948966)
        # One rectangle serves for both long sides, since the disc cannot be on the bed between them.
        return Box("", box.x, box.y, yaw, hx + depth, hy - margin, 0, 1).footprint
    if box.kind in USED_FROM_FRONT or (margin and box.kind in _ALSO_USED):
        return box.front(depth, inset=min(margin, box.hx / 2)).footprint
    return None


def unreachable(floor: Floor, boxes: Sequence[Box]) -> tuple[list[Box], list[Box]]:
    """The doors and the pieces that the disc cannot get to."""
    doors = _door_targets(floor, STRIP_DEPTH)
    used = [(box, target) for box in boxes if (target := access(box)) is not None]
    if len(doors) < 2 and not used:
        return [], []
    area = _best_area(floor, boxes, _JUDGED_RADIUS, [target for _, target in doors], [t for _, t in used])
    cut_off = [door for door, target in doors if not shapely.intersects(area, target)]
    return cut_off if len(doors) > 1 else [], [box for box, target in used if not area.intersects(target)]


@dataclass(frozen=True, slots=True)
class Walkway:
    """The generator's running form of the rule: a wider disc, and only what it could reach at the start."""

    area: BaseGeometry
    targets: tuple[BaseGeometry, ...]
    radius: float
    rival: float | None  # in a room with no door: the size of the largest area that was cut off

    @classmethod
    def start(cls, floor: Floor, boxes: Sequence[Box], radius: float) -> "Walkway":
        def opened(radius: float, door_depth: float, margin: float) -> tuple[Walkway, bool]:
            doors = [target for _, target in _door_targets(floor, door_depth)]
            used = [target for box in boxes if (target := access(box, margin)) is not None]
            area = _best_area(floor, boxes, radius, doors, used)
            reached = tuple(target for target in doors + used if shapely.intersects(area, target))
            rival = None if doors else _largest_apart(area, floor, boxes)
            return cls(area, reached, radius, rival), len(reached) == len(doors + used) and area.area > (
                rival or 0
            )

        wide, reaches_all = opened(radius, radius + 0.08, 2 * TOLERANCE)
        # There may be a neck that only the rule's own disc gets through.
        return wide if reaches_all else opened(RADIUS, STRIP_DEPTH, 0.0)[0]

    def past(self, box: Box) -> "Walkway | None":
        """The walkway with one more obstacle, or None if something would then be out of reach."""
        target = access(box, 2 * TOLERANCE)
        targets = self.targets if target is None else (*self.targets, target)
        segments = 3 if self.radius > RADIUS else 12
        area = shapely.difference(self.area, shapely.buffer(box.footprint, self.radius, quad_segs=segments))
        rival = self.rival
        if isinstance(area, shapely.MultiPolygon):
            *_, second, area = sorted(area.geoms, key=lambda part: part.area)
            rival = None if rival is None else max(rival, second.area)
        if rival and area.area < 1.2 * rival:
            return None
        shapely.prepare(area)
        if targets and not shapely.intersects(area, targets).all():
            return None
        return Walkway(area, targets, self.radius, rival)


def _door_targets(floor: Floor, depth: float) -> list[tuple[Box, BaseGeometry]]:
    doors: dict[int, list[Box]] = {}
    for number, span in zip(floor.opening_numbers, floor.openings, strict=True):
        if span.kind != "window":
            doors.setdefault(number, []).append(span)
    targets = []
    for _, spans in sorted(doors.items()):
        target = _strip(spans, STRIP_DEPTH)
        # In a niche where no disc can stand, a door is reached once the disc's edge is in its strip.
        if not floor.shrunk(_JUDGED_RADIUS, 12).intersects(target):
            target = target.buffer(RADIUS)
        elif depth != STRIP_DEPTH:
            target = _strip(spans, depth)
        targets.append((spans[0], target))
    return targets


def _strip(spans: list[Box], depth: float) -> BaseGeometry:
    strips = [span.front(depth).footprint for span in spans]
    return strips[0] if len(strips) == 1 else shapely.union_all(strips)


def _free_parts(floor: Floor, boxes: Sequence[Box], radius: float) -> list[BaseGeometry]:
    segments = 3 if radius > RADIUS else 12
    free = floor.shrunk(radius, segments)
    if obstacles := [box.footprint for box in boxes if is_obstacle(box, boxes)]:
        free = free.difference(shapely.union_all(shapely.buffer(obstacles, radius, quad_segs=segments)))
    parts: list[BaseGeometry] = list(free.geoms) if isinstance(free, shapely.MultiPolygon) else [free]
    shapely.prepare(parts)
    return parts


def _largest_apart(area: BaseGeometry, floor: Floor, boxes: Sequence[Box]) -> float:
    """The size of the largest free area, as the rule measures it, that is not connected with this one."""
    parts = _free_parts(floor, boxes, _JUDGED_RADIUS)
    return max((part.area for part in parts if not part.intersects(area)), default=0.0)


def _best_area(
    floor: Floor, boxes: Sequence[Box], radius: float, doors: list[BaseGeometry], used: list[BaseGeometry]
) -> BaseGeometry:
    """The connected free area that reaches the most doors and then pieces; with no door, the largest."""
    parts = _free_parts(floor, boxes, radius)
    if doors:
        parts = [part for part in parts if shapely.intersects(part, doors).any()] or [shapely.Polygon()]
    if len(parts) == 1 or not doors:
        return max(parts, key=lambda part: part.area)
    return max(
        parts, key=lambda p: (shapely.intersects(p, doors).sum(), shapely.intersects(p, used).sum(), p.area)
    )
