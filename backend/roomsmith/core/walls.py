"""A room's clean outline, and its walls with the openings that lie on each."""

import math
from dataclasses import dataclass

import numpy as np

from .errors import InputError
from .room import Opening, Point, Ring, Room

SLIVER = 0.002  # metres: corners that stand out by less are drawing noise
OPENING_REACH = 0.35  # metres: an opening may be drawn this far off the outline, in the wall's thickness


@dataclass(frozen=True, slots=True)
class Span:
    """The stretch of one wall that an opening takes, in metres from the wall's start."""

    opening: Opening
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Wall:
    """A straight inner face. The room lies to the left of a -> b."""

    a: Point
    b: Point
    spans: tuple[Span, ...] = ()

    @property
    def length(self) -> float:
        return math.dist(self.a, self.b)

    @property
    def angle(self) -> float:
        return math.atan2(self.b[1] - self.a[1], self.b[0] - self.a[0])

    def point(self, along: float, inward: float = 0.0) -> Point:
        (ax, ay), (bx, by), length = self.a, self.b, self.length
        dx, dy = (bx - ax) / length, (by - ay) / length
        return ax + dx * along - dy * inward, ay + dy * along + dx * inward


def signed_area(ring: Ring) -> float:
    """Positive when counter-clockwise."""
    x0, y0 = ring[0]  # measured from a corner, so that survey coordinates keep their precision
    pairs = zip(ring, ring[1:] + ring[:1], strict=True)
    return sum((ax - x0) * (by - y0) - (bx - x0) * (ay - y0) for (ax, ay), (bx, by) in pairs) / 2


def _stands_out(before: Point, corner: Point, after: Point) -> bool:
    ux, uy, vx, vy = corner[0] - before[0], corner[1] - before[1], after[0] - corner[0], after[1] - corner[1]
    longest = max(math.hypot(ux, uy), math.hypot(vx, vy), math.dist(before, after))
    return abs(ux * vy - uy * vx) > SLIVER * longest


def clean_ring(ring: Ring, *, clockwise: bool = False) -> Ring:
    """The true corners of a ring, from its lowest-leftmost one: no repeats, collinear points or slivers."""
    points = ring[::-1] if (signed_area(ring) < 0) != clockwise else ring
    first = points.index(min(points))
    corners: list[Point] = []
    for point in points[first:] + points[: first + 1]:
        while len(corners) > 1 and not _stands_out(corners[-2], corners[-1], point):
            corners.pop()
        corners.append(point)
    corners.pop()
    while len(corners) > 2 and not _stands_out(corners[-1], corners[0], corners[1]):
        corners.pop(0)
    return tuple(corners)


def outline(room: Room) -> list[Ring]:
    """The floor counter-clockwise, then its holes clockwise."""
    holes = (clean_ring(hole, clockwise=True) for hole in room.holes)
    return [clean_ring(room.floor), *(hole for hole in holes if len(hole) > 2)]


def walls_of(room: Room) -> list[Wall]:
    """Every wall, ring after ring. An opening in a curved wall has a span on each wall that it crosses."""
    edges = [edge for ring in outline(room) for edge in zip(ring, ring[1:] + ring[:1], strict=True)]
    spans: list[list[Span]] = [[] for _ in edges]
    starts, ends = np.array(edges).transpose(1, 0, 2)
    for number, opening in enumerate(room.openings):
        found = _spans(opening, starts, ends)
        if not found:
            raise InputError(
                f"{room.name}: the {opening.kind} from {list(opening.a)} to {list(opening.b)} (opening "
                f"{number}) does not lie along a wall. Put both of its ends on the floor's outline."
            )
        for index, span in found:
            spans[index].append(span)
    return [
        Wall(a, b, tuple(sorted(found, key=lambda span: span.start)))
        for (a, b), found in zip(edges, spans, strict=True)
    ]


def _spans(opening: Opening, starts: np.ndarray, ends: np.ndarray) -> list[tuple[int, Span]]:
    # W walls; the first axis of `along` and `off` is the opening's two ends.
    lengths = np.linalg.norm(ends - starts, axis=1)
    directions = (ends - starts) / lengths[:, None]
    offsets = np.array([opening.a, opening.b])[:, None] - starts  # (2, W, 2)
    along = (offsets * directions).sum(-1)  # (2, W)
    off = offsets[..., 1] * directions[:, 0] - offsets[..., 0] * directions[:, 1]
    low, high = np.clip(np.sort(along, axis=0), 0, lengths)
    width = math.dist(opening.a, opening.b)
    reach = np.abs(off).max(0)
    near = (reach <= OPENING_REACH) & (high - low > 0.005) & (np.abs(along[1] - along[0]) > 0.8 * width)

    # Nearest walls first, until the width is used up: the far face of a thin partition gets none.
    found: list[tuple[int, Span]] = []
    covered = 0.0
    for index in sorted(np.flatnonzero(near).tolist(), key=lambda index: reach[index]):
        stretch = float(high[index] - low[index])
        if covered + stretch / 2 < width:
            found.append((index, Span(opening, float(low[index]), float(high[index]))))
            covered += stretch
    return found if covered > width / 2 else []
