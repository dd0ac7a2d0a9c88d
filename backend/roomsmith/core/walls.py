"""A room's clean outline, and its walls with the openings that lie on each."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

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


def _is_spike(before: Point, corner: Point, after: Point) -> bool:
    """Whether the outline doubles back on itself at `corner`."""
    ux, uy, vx, vy = corner[0] - before[0], corner[1] - before[1], after[0] - corner[0], after[1] - corner[1]
    return ux * vx + uy * vy < -0.5 * math.hypot(ux, uy) * math.hypot(vx, vy) and not _stands_out(
        before, corner, after
    )


def _without_spikes(points: Ring) -> list[Point]:
    kept: deque[Point] = deque()
    for point in points:
        while len(kept) > 1 and math.dist(kept[-1], point) > SLIVER and _is_spike(kept[-2], kept[-1], point):
            kept.pop()
        if not kept or math.dist(kept[-1], point) > SLIVER:
            kept.append(point)
    while len(kept) > 2:  # the same where the ring closes
        if math.dist(kept[-1], kept[0]) <= SLIVER or _is_spike(kept[-2], kept[-1], kept[0]):
            kept.pop()
        elif _is_spike(kept[-1], kept[0], kept[1]):
            kept.popleft()
        else:
            break
    return list(kept)


def _farthest(points: list[Point], start: int, end: int) -> int | None:
    """Of the points between two, the farthest from the line that joins those, if it is beyond a sliver."""
    (ax, ay), (bx, by) = points[start], points[end]
    distances = [abs((bx - ax) * (y - ay) - (by - ay) * (x - ax)) for x, y in points[start + 1 : end]]
    most = max(distances, default=0.0)
    return start + 1 + distances.index(most) if most > SLIVER * math.dist((ax, ay), (bx, by)) else None


def _corners(points: list[Point]) -> list[Point]:
    """Douglas and Peucker's method, so that no point ends up over a sliver off, however gentle a curve."""
    count, twice = len(points), points * 2
    kept = [i for i in range(count) if _stands_out(points[i - 1], points[i], twice[i + 1])]
    if len(kept) == count:
        return points
    if len(kept) < 2:
        first = kept[0] if kept else points.index(min(points))
        kept = sorted([first, max(range(count), key=lambda i: math.dist(points[first], points[i]))])
    stretches = list(pairwise([*kept, kept[0] + count]))
    while stretches:
        start, end = stretches.pop()
        if (middle := _farthest(twice, start, end)) is not None:
            kept.append(middle % count)
            stretches += [(start, middle), (middle, end)]
    # The method splits at any point of a wall that runs parallel to the line. Those are no corners.
    kept.sort()
    for place in reversed(range(len(kept))):
        start, end = kept[place - 1], kept[(place + 1) % len(kept)]
        if len(kept) > 3 and _farthest(twice, start, start + (end - start) % count) is None:
            del kept[place]
    return [points[index] for index in kept]


def clean_ring(ring: Ring, *, clockwise: bool = False) -> Ring:
    """The true corners of a ring, from its lowest-leftmost one: no repeats, collinear points or slivers."""
    points = _without_spikes(_from_least(ring[::-1] if (signed_area(ring) < 0) != clockwise else ring))
    return _from_least(_corners(points) if len(points) > 2 else points)


def _from_least(points: Sequence[Point]) -> Ring:
    first = points.index(min(points))
    return (*points[first:], *points[:first])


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
    width, run = math.dist(opening.a, opening.b), along[1] - along[0]
    near = np.flatnonzero((high - low > 0.005) & (np.abs(run) > 0.8 * width))
    # Each wall faces a part of the opening, given as shares of the way from a to b. It is there that it must
    # be near: on a curve, the opening's far end is well off the line of a short wall.
    shares = (np.array([low, high])[:, near] - along[0, near]) / run[near]  # (2, N)
    reach = np.abs(off[0, near] + shares * (off[1] - off[0])[near]).max(axis=0)

    # Nearest walls first, and each part of the opening once: the far face of a thin partition gets none.
    found: list[tuple[int, Span]] = []
    parts: list[tuple[float, float]] = []
    for distance, index, (start, end) in sorted(
        zip(reach.tolist(), near.tolist(), np.sort(shares.T).tolist(), strict=True)
    ):
        if distance > OPENING_REACH:
            break
        if sum(max(min(end, e) - max(start, s), 0) for s, e in parts) < (end - start) / 2:
            found.append((index, Span(opening, float(low[index]), float(high[index]))))
            parts.append((start, end))
    return found if sum(end - start for start, end in parts) > 0.5 else []
