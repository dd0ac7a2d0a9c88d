"""Made-up floors with doors and windows, for training and for datasets that bring no rooms."""

import math
from collections.abc import Callable

import numpy as np
import shapely
from shapely import Polygon, affinity
from shapely.geometry.base import BaseGeometry

from ..core.categories import ROOM_TYPES
from ..core.room import Opening, Point, Ring, Room
from ..core.walls import Wall, clean_ring, walls_of
from .floor import Floor
from .walkway import unreachable

# m²: smallest, usual and largest. Areas are log-normal about the usual one.
_AREAS = {
    "bedroom": (4.5, 12.0, 60.0),
    "living_room": (7.0, 22.0, 100.0),
    "dining_room": (5.0, 14.0, 70.0),
    "office": (3.5, 11.0, 100.0),
    "kitchen": (3.5, 10.5, 50.0),
    "bathroom": (1.8, 4.4, 30.0),
}
Random = np.random.Generator


def random_floor(rng: Random, room_type: str | None = None) -> Room:
    """An empty room of 2 to 100 m² whose doors can all be reached from one another."""
    room_type = room_type or ROOM_TYPES[rng.integers(len(ROOM_TYPES))]
    smallest, usual, largest = _AREAS[room_type]
    while True:
        wide = rng.random() < 0.1  # so that the rare sizes are seen too
        area = rng.uniform(smallest, largest) if wide else usual * math.exp(rng.normal(0, 0.48))
        if not smallest <= area <= largest:
            continue
        shape = _shape(rng, area)
        if not (isinstance(shape, Polygon) and shape.is_valid and smallest <= shape.area <= largest):
            continue
        if not isinstance(core := shape.buffer(-0.33, join_style="mitre"), Polygon) or core.is_empty:
            continue
        x0, y0, _, _ = shape.bounds
        floor, *holes = (_ring(ring, x0, y0) for ring in (shape.exterior, *shape.interiors))
        height = None if rng.random() < 0.4 else round(float(rng.uniform(2.3, 3.2)), 2)
        bare = Room(floor, room_type, height=height, holes=tuple(holes))
        room = Room(floor, room_type, height=height, holes=tuple(holes), openings=_openings(rng, bare, area))
        if not unreachable(Floor(room), [])[0]:
            return room


def _ring(ring: shapely.LinearRing, x0: float, y0: float) -> Ring:
    return clean_ring(tuple((round(x - x0, 3), round(y - y0, 3)) for x, y in ring.coords))


def _shape(rng: Random, area: float) -> BaseGeometry:
    ratio = math.exp(min(abs(rng.normal(0.25, 0.3)), 1.25))
    shape: BaseGeometry = shapely.box(0, 0, math.sqrt(area * ratio), math.sqrt(area / ratio))
    changes = rng.choice(4, p=(0.36, 0.34, 0.2, 0.1) if area > 4 else (0.8, 0.17, 0.03, 0))
    edits, weights = zip(*_EDITS, strict=True)
    for index in rng.choice(len(edits), size=changes, p=np.divide(weights, sum(weights))):
        # Each edit works on the corner at the origin or on the wall along y = 0, so turn a new one there.
        shape = _reseated(rng, shape)
        if not isinstance(shape, Polygon) or shape.is_empty:
            break
        shape = edits[index](rng, shape, *shape.bounds[2:])
    return _reseated(rng, shape)


def _reseated(rng: Random, shape: BaseGeometry) -> BaseGeometry:
    flip_x, flip_y, swap = rng.choice((-1.0, 1.0), size=3)
    matrix = [0, flip_x, flip_y, 0, 0, 0] if swap > 0 else [flip_x, 0, 0, flip_y, 0, 0]
    shape = affinity.affine_transform(shape, matrix)
    return shape if shape.is_empty else affinity.translate(shape, -shape.bounds[0], -shape.bounds[1])


def _ell(rng: Random, shape: Polygon, w: float, d: float) -> BaseGeometry:
    return shape - shapely.box(-1, -1, w * rng.uniform(0.2, 0.6), d * rng.uniform(0.15, 0.55))


def _tee(rng: Random, shape: Polygon, w: float, d: float) -> BaseGeometry:
    left, right, depth = w * rng.uniform(0.15, 0.35), w * rng.uniform(0.65, 0.85), d * rng.uniform(0.2, 0.45)
    return shape - shapely.box(-1, -1, left, depth) - shapely.box(right, -1, w + 1, depth)


def _recess(rng: Random, shape: Polygon, w: float, d: float) -> BaseGeometry:
    """From a chimney breast to the gap of a U."""
    start = w * rng.uniform(0.28, 0.45)
    return shape - shapely.box(start, -1, start + w * rng.uniform(0.08, 0.3), d * rng.uniform(0.05, 0.5))


def _pier(rng: Random, shape: Polygon, w: float, d: float) -> BaseGeometry:
    return shape - shapely.box(-1, -1, rng.uniform(0.12, 0.9), rng.uniform(0.12, 0.7))


def _alcove(rng: Random, shape: Polygon, w: float, d: float) -> BaseGeometry:
    """An alcove, or the short corridor that leads into a room."""
    width = min(rng.uniform(0.75, 1.1) if rng.random() < 0.55 else rng.uniform(1.1, 2.6), 0.7 * w)
    start = 0.0 if rng.random() < 0.65 else rng.uniform(0, w - width)
    return shape | shapely.box(start, -rng.uniform(0.3, min(2.2, 0.6 * d + 0.3)), start + width, d / 2)


def _chamfer(rng: Random, shape: Polygon, w: float, d: float) -> BaseGeometry:
    cut = min(w, d) * rng.uniform(0.15, 0.45)
    return shape - Polygon([(-1, -1), (cut + 1, -1), (-1, cut + 1)])


def _slant(rng: Random, shape: Polygon, w: float, d: float) -> BaseGeometry:
    rise = d * rng.uniform(0.1, 0.45)
    return shape - Polygon([(-w, 2 * rise), (2 * w, -rise), (-w, -rise)])


def _bow(rng: Random, shape: Polygon, w: float, d: float) -> BaseGeometry:
    """A bay or a curved wall."""
    half = w / 2 * rng.choice((1.0, rng.uniform(0.5, 0.8)))
    bulge, turns = half * rng.uniform(0.3, 1), np.linspace(0, math.pi, rng.integers(4, 10))
    arc = [(w / 2 + half * math.cos(turn), -bulge * math.sin(turn)) for turn in turns]
    return shape | Polygon([*arc, (w / 2 - half, d / 2), (w / 2 + half, d / 2)])


def _round(rng: Random, shape: Polygon, w: float, d: float) -> BaseGeometry:
    disc = shapely.Point(0, 0).buffer(1, quad_segs=int(rng.integers(2, 6)))
    return affinity.scale(disc, 0.56 * w, 0.56 * d)


def _column(rng: Random, shape: Polygon, w: float, d: float) -> BaseGeometry:
    x, y, half = w * rng.uniform(0.3, 0.7), d * rng.uniform(0.3, 0.7), rng.uniform(0.12, 0.4)
    column = shapely.box(x - half, y - half, x + half, y + half)
    return shape - column if shape.contains(column.buffer(1.0)) else shape


_EDITS: tuple[tuple[Callable[[Random, Polygon, float, float], BaseGeometry], float], ...] = (
    (_ell, 22), (_tee, 5), (_recess, 8), (_pier, 20), (_alcove, 26),
    (_chamfer, 5), (_slant, 4), (_bow, 4), (_round, 1), (_column, 6),
)  # fmt: skip


def _openings(rng: Random, room: Room, area: float) -> tuple[Opening, ...]:
    walls = walls_of(Room(room.floor, room.room_type))
    free = [[(0.0, wall.length)] for wall in walls]
    small = room.room_type == "bathroom" or area < 5
    # Some flats have sliding doors and closets along most walls.
    sliding = not small and rng.random() < 0.35
    doors = rng.choice(5, p=(0.06, 0.82, 0.12, 0, 0) if small else (0.07, 0.56, 0.26, 0.08, 0.03))
    doors += sliding * rng.integers(1, 3)
    windows = rng.choice(4, p=(0.55, 0.4, 0.05, 0) if small else (0.14, 0.52, 0.26, 0.08)) + int(area // 35)
    openings = []
    for number in range(doors + windows):
        heights: tuple[float | None, float | None] = (None, None)
        if number < doors:
            wide = rng.random() < (0.6 if sliding else 0.04 if small else 0.12)
            kind = "passage" if not small and rng.random() < (0.25 if wide else 0.04) else "door"
            width = rng.uniform(1.1, 3.0) if wide else rng.uniform(0.6, 0.95)
        else:
            kind, width = "window", rng.uniform(0.45, 1.2) if small else rng.uniform(0.7, 2.4)
            if rng.random() < 0.55:
                sill = rng.uniform(1.0, 1.4) if small else rng.choice((0.3, 0.7, 0.85, 0.9, 1.0, 1.1))
                heights = (round(float(sill), 2), round(room.ceiling - float(rng.uniform(0.25, 0.55)), 2))
        if ends := _cut(rng, walls, free, width, in_corner=rng.random() < (0.65 if number < doors else 0.12)):
            openings.append(Opening(kind, *ends, *heights))
    return tuple(openings)


def _cut(
    rng: Random, walls: list[Wall], free: list[list[tuple[float, float]]], width: float, *, in_corner: bool
) -> tuple[Point, Point] | None:
    """Takes an opening's width out of a free stretch of wall."""
    least = max(0.6, 0.6 * width)
    options = [(i, start, end) for i, parts in enumerate(free) for start, end in parts if end - start > least]
    if not options:
        return None
    weights = np.sqrt([end - start for _, start, end in options])
    index, start, end = options[rng.choice(len(options), p=weights / weights.sum())]
    width = min(width, end - start - 0.02)
    spare = end - start - width
    if in_corner:
        offset = min(rng.uniform(0.0, 0.2), spare / 2)
        offset = offset if rng.random() < 0.5 else spare - offset
    else:
        offset = spare * (0.5 if rng.random() < 0.4 else rng.uniform(0.1, 0.9))
    low, high = start + offset, start + offset + width
    free[index].remove((start, end))
    free[index] += [(start, low - 0.12), (high + 0.12, end)]
    (ax, ay), (bx, by) = walls[index].point(low), walls[index].point(high)
    return (round(ax, 3), round(ay, 3)), (round(bx, 3), round(by, 3))
