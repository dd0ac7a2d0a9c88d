"""Walls as they are built: with a thickness, mitred ends, and openings that do not overlap."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.room import Ring, Room
from ..core.walls import Wall, clean_ring, outline, walls_of
from . import plan

THICKNESS = 0.16  # metres, where nothing lies behind
THINNEST = 0.003
NARROWEST_GAP = 0.03
PRECEDENCE = ("passage", "door", "window")


@dataclass(frozen=True, slots=True)
class Gap:
    """An opening in its wall's frame."""

    kind: str
    xs: tuple[float, float]
    zs: tuple[float, float]
    space: float  # free depth behind the wall's face
    shared: bool  # it leads into a neighbouring room
    fitted: bool  # the scene has its door or window already

    @property
    def width(self) -> float:
        return self.xs[1] - self.xs[0]

    @property
    def height(self) -> float:
        return self.zs[1] - self.zs[0]


@dataclass(frozen=True, slots=True)
class Partition:
    """A wall's own frame has X along its face, Y into the room and its body behind Y = 0."""

    x: float  # of its start, from the middle of the room
    y: float
    yaw: float
    length: float
    thickness: float
    back: tuple[float, float]  # where its rear face starts and ends
    gaps: tuple[Gap, ...]


def partitions_of(room: Room, neighbours: Sequence[Ring] = ()) -> list[Partition]:
    """Each wall stops halfway to the floor behind it, be that this room's or a neighbour's."""
    walls, rings, origin = walls_of(room), outline(room), plan.middle(room.floor)
    own = plan.edges_of(rings)
    others = plan.edges_of(map(clean_ring, neighbours)).reshape(-1, 2, 2)
    edges = np.concatenate([own, others])
    thickness = [min(max(plan.space_behind(a, b, edges) / 2, THINNEST), THICKNESS) for a, b in own]

    partitions, first = [], 0
    for ring in rings:
        for step in range(len(ring)):
            before, here, after = (first + (step + shift) % len(ring) for shift in (-1, 0, 1))
            wall, depth = walls[here], thickness[here]
            start = -_mitre(wall.angle - walls[before].angle, depth, thickness[before])
            end = wall.length + _mitre(walls[after].angle - wall.angle, depth, thickness[after])
            back = (start, end) if start < end else (wall.length / 2, wall.length / 2)
            x, y = (wall.a - origin).tolist()
            if depth == THINNEST:  # floors that touch: each wall stands on its own side of the line
                x, y = (wall.point(0, THINNEST + 0.0005) - origin).tolist()
            gaps = _gaps(wall, room.ceiling, edges, others)
            partitions.append(Partition(x, y, wall.angle, wall.length, depth, back, gaps))
        first += len(ring)
    return partitions


def _mitre(turn: float, thickness: float, other: float) -> float:
    """How far a wall's back runs past the corner to meet the back of the next."""
    if math.cos(turn) > 0.9:
        return thickness * math.tan(turn / 2)
    limit = 2 * THICKNESS
    return min(max((other - thickness * math.cos(turn)) / math.sin(turn), -limit), limit)


def _gaps(wall: Wall, ceiling: float, edges: np.ndarray, others: np.ndarray) -> tuple[Gap, ...]:
    gaps: list[Gap] = []
    for span in sorted(wall.spans, key=lambda span: PRECEDENCE.index(span.opening.kind)):
        sill, top = span.opening.heights(ceiling)
        taken = [gap.xs for gap in gaps if gap.zs[0] < top and sill < gap.zs[1]]
        for start, end in remainder((span.start, span.end), taken):
            if min(end - start, top - sill) > NARROWEST_GAP:
                a, b = np.array([wall.point(start), wall.point(end)])
                shared = plan.space_behind(a, b, others) < 4 * THICKNESS
                space, fitted = plan.space_behind(a, b, edges), bool(span.opening.extra.get("fitted"))
                gaps.append(Gap(span.opening.kind, (start, end), (sill, top), space, shared, fitted))
    return tuple(gaps)


def remainder(whole: tuple[float, float], taken: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """The stretches of `whole` outside all of `taken`."""
    (start, end), left = whole, []
    for low, high in [*sorted(taken), (end, end)]:
        if min(low, end) - start > 1e-4:
            left.append((start, min(low, end)))
        start = max(start, high)
    return left
