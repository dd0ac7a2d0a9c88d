"""The part of a room that the network is shown."""

import math

import shapely
from shapely.geometry.base import BaseGeometry

from ..boxes import Box
from ..floor import Floor
from ..prefix import Prefix
from ..tiles import tiles

LARGEST, LONGEST = 105.0, 14.5  # m² and metres: the networks have not seen larger floors


def areas(floor: Floor) -> list[BaseGeometry]:
    """The floor itself, or the tiles of a large one, the largest first."""
    x0, y0, x1, y1 = floor.polygon.bounds
    if floor.area > LARGEST or math.hypot(x1 - x0, y1 - y0) > LONGEST:
        parts = tiles(floor.polygon, floor.heading, LARGEST, LONGEST)
        if len(parts) > 1:
            return sorted(parts, key=lambda part: -part.area)
    return [floor.polygon]


def view(area: BaseGeometry, floor: Floor, boxes: list[Box], room_type: str, fullness: float) -> Prefix:
    """A piece that lies far off the floor would only confuse the network, so it is left out."""
    reach = 0.5 if area is floor.polygon else 0.0
    seen = [box for box in boxes if shapely.dwithin(area, shapely.points(box.x, box.y), reach)]
    return Prefix(area, floor, room_type, fullness).with_pieces(seen)
