"""A room as the networks read it: walls and openings, one token for the room itself, then the pieces."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from ..core.categories import CATEGORIES, ROOM_TYPES
from ..core.room import OPENING_KINDS
from .boxes import Box
from .floor import Floor

# Token kinds. The categories come first, so that a category's number is also its logit's.
KINDS = (*CATEGORIES, "end", "other", "wall", *OPENING_KINDS, *ROOM_TYPES, "padding")
KIND_NUMBERS = {kind: number for number, kind in enumerate(KINDS)}
END, OTHER, WALL, PADDING = (KIND_NUMBERS[kind] for kind in ("end", "other", "wall", "padding"))
FIRST_ROOM_TYPE = KIND_NUMBERS[ROOM_TYPES[0]]

MAX_WALLS, MAX_OPENINGS, MAX_TOKENS = 32, 16, 160

# Where a piece sits on one axis of its anchor, as multiples of the anchor's and its own half extent:
# centred, outside at either end, or flush inside at either end.
ALIGNMENTS = ((0, 0), (-1, -1), (1, 1), (-1, 1), (1, -1))
FROM_FLOOR, FROM_ANCHOR, FROM_CEILING = LEVELS = range(3)

Token = tuple[
    int, int, float, float, float, float, float, float, float
]  # kind, on, x, y, yaw, hx, hy, z0, z1


class Proposal(NamedTuple):
    """A piece relative to an anchor, in a form that still holds when retrieval changes its size."""

    kind: str
    anchor: int  # a token's index
    align_x: int  # indices into ALIGNMENTS
    align_y: int
    level: int
    offset: tuple[float, float, float]  # metres from the aligned spot, in the anchor's frame
    turn: float  # radians from the anchor's yaw
    size: tuple[float, float, float]


class Prefix:
    """The tokens so far. They are measured from the floor's centroid along its longest wall, so that a room
    reads the same wherever it lies and however it is turned."""

    def __init__(self, area: BaseGeometry, floor: Floor, room_type: str, fullness: float) -> None:
        """`area` is the floor, or one tile of a large one."""
        centre = area.centroid
        self.frame = Box(room_type, centre.x, centre.y, floor.heading, 0.0, 0.0, 0.0, floor.ceiling)
        self.facts = (math.log(area.area / 12), floor.ceiling - 2.6, 2 * fullness - 1)
        self.boxes: list[Box] = []
        self.tokens: list[Token] = []
        for box in (*_shell(area, floor), self.frame):
            self.append(box)
        self.shell = len(self.tokens)

    def append(self, box: Box, on: int = -1) -> None:
        """`on` is the support's token."""
        x, y, _, _ = self.frame.sees(box)
        kind = KIND_NUMBERS.get(box.kind, OTHER)
        self.boxes.append(box)
        self.tokens.append((kind, on, x, y, box.yaw - self.frame.yaw, box.hx, box.hy, box.z0, box.z1))

    def with_pieces(self, pieces: Sequence[Box]) -> "Prefix":
        """The same shell with other pieces."""
        twin = object.__new__(Prefix)
        twin.__dict__ = self.__dict__ | {
            "boxes": self.boxes[: self.shell],
            "tokens": self.tokens[: self.shell],
        }
        for box in pieces:
            twin.append(box)
        return twin


def _shell(area: BaseGeometry, floor: Floor) -> list[Box]:
    walls, openings = floor.backs, floor.openings
    if area is not floor.polygon or len(walls) > MAX_WALLS:
        walls = _simplified(area, floor.ceiling)
    if area is not floor.polygon:
        # Where a tile was cut from the floor, it is open.
        cuts = [wall for wall in walls if shapely.contains_xy(floor.polygon, *wall.at(0, 0.05))]
        openings = [o for o in openings if shapely.contains_xy(area, *o.at(0, -0.1))]
        openings += [Box("passage", c.x, c.y, c.yaw, c.hx, 0.0, 0.0, floor.ceiling) for c in cuts]
    return walls + sorted(openings, key=lambda opening: -opening.hx)[:MAX_OPENINGS]


def _simplified(area: BaseGeometry, ceiling: float) -> list[Box]:
    """The longest edges of an outline that has been smoothed until it has few, as far as that is safe."""
    for tolerance in (0.005, 0.02, 0.05, 0.1):
        rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area.simplify(tolerance))))
        edges = [edge for ring in rings for edge in zip(ring.coords[:-1], ring.coords[1:], strict=True)]
        if len(edges) <= MAX_WALLS:
            break
    walls = [Box.of_edge("wall", a, b, 0.0, ceiling) for a, b in edges]
    return sorted(walls, key=lambda wall: -wall.hx)[:MAX_WALLS]
