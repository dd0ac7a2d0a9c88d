"""The part of a room that the network is shown."""

import math
from itertools import compress

import shapely
from shapely.geometry.base import BaseGeometry

from ...core.categories import CATEGORIES
from ..boxes import Box
from ..floor import Floor
from ..prefix import Prefix
from ..tiles import tiles

LARGEST, LONGEST = 105.0, 14.5  # m² and metres: the networks have not seen larger floors
_NARROWEST = 0.9  # metres: a narrower tile is a corridor or a stray corner, and stays empty
_MOST_SHOWN = 80  # of the pieces that are already there, which leaves tokens for new ones


def areas(floor: Floor) -> list[BaseGeometry]:
    """The floor itself, or the tiles of a large one, the largest first."""
    x0, y0, x1, y1 = floor.polygon.bounds
    if floor.area > LARGEST or math.hypot(x1 - x0, y1 - y0) > LONGEST:
        parts = tiles(floor.polygon, floor.heading, LARGEST, LONGEST)
        if len(parts) > 1:
            parts.sort(key=lambda part: -part.area)
            return [part for part in parts if not part.buffer(-_NARROWEST / 2).is_empty] or [parts[0]]
    return [floor.polygon]


def view(area: BaseGeometry, floor: Floor, boxes: list[Box], room_type: str, fullness: float) -> Prefix:
    """A piece that lies far off the floor would only confuse the network, so it is left out."""
    reach = 0.5 if area is floor.polygon else 0.0
    centres = shapely.points([box.x for box in boxes], [box.y for box in boxes])
    seen = list(compress(boxes, shapely.dwithin(area, centres, reach)))
    return Prefix(area, floor, room_type, fullness).with_pieces(_foremost(seen))


def _foremost(boxes: list[Box]) -> list[Box]:
    """Of very many, the largest of each kind, then the largest of the rest."""
    if len(boxes) <= _MOST_SHOWN:
        return boxes
    by_size = sorted(boxes, key=lambda box: -box.hx * box.hy)
    firsts = {box.kind: box for box in reversed(by_size) if box.kind in CATEGORIES}
    kept = set(sorted(by_size, key=lambda box: firsts.get(box.kind) is not box)[:_MOST_SHOWN])
    return [box for box in by_size if box in kept]
