"""Cutting a large floor into parts of a given size."""

import math

import shapely
from shapely import Polygon, affinity
from shapely.geometry.base import BaseGeometry


def tiles(area: BaseGeometry, heading: float, largest: float, longest: float = math.inf) -> list[Polygon]:
    """Parts of at most `largest` m² and `longest` metres, cut along and across `heading`."""
    origin = area.bounds[:2]
    parts = _cut(affinity.rotate(area, -heading, origin, use_radians=True), largest, longest)
    return [affinity.rotate(part, heading, origin, use_radians=True) for part in parts]


def _cut(area: BaseGeometry, largest: float, longest: float) -> list[Polygon]:
    found: list[Polygon] = []
    for part in shapely.get_parts(area):
        if not isinstance(part, Polygon) or part.area < 0.5:
            continue
        x0, y0, x1, y1 = part.bounds
        count = math.ceil(max(part.area / largest, (x1 - x0) / longest, (y1 - y0) / longest))
        if count <= 1:
            found.append(part)
            continue
        share = (count // 2) / count
        if x1 - x0 >= y1 - y0:
            first = shapely.box(x0 - 1, y0 - 1, x0 + share * (x1 - x0), y1 + 1)
        else:
            first = shapely.box(x0 - 1, y0 - 1, x1 + 1, y0 + share * (y1 - y0))
        found += _cut(part & first, largest, longest) + _cut(part - first, largest, longest)
    return found
