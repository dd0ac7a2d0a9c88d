"""From the conventions of 3D-FRONT, which ATISS's files share, to ours.

There Y is up, a model faces +Z, and yaw turns about +Y. (x, y, z) becomes (x, -z, y), and yaw stays.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import shapely

from ...core.errors import InputError
from ...core.room import DEFAULT_HEIGHT, Piece, Ring, Room
from ...core.room_json import as_room
from ...core.walls import clean_ring
from ...library.future_labels import future_category, plain_label

# By a part of the name, in this order: a LivingDiningRoom is a living room.
_ROOM_TYPES = (
    ("living", "living_room"),
    ("dining", "dining_room"),
    ("library", "office"),
    ("kitchen", "kitchen"),
    ("bath", "bathroom"),
    *((part, "bedroom") for part in ("bed", "kids", "elderly", "nanny")),
)
_AT_A_DESK = 0.5  # metres from a chair's centre to the desk's edge


@dataclass(slots=True)
class Tally:
    """What was left out, by cause and by name."""

    counts: dict[str, Counter[str]] = field(default_factory=dict)

    def add(self, cause: str, name: str) -> None:
        self.counts.setdefault(cause, Counter())[repr(name[:80])[1:-1] or "(none)"] += 1

    def lines(self) -> Iterator[str]:
        for cause, names in self.counts.items():
            listed = ", ".join(f"{name} ({count:,})" for name, count in names.most_common(30))
            yield f"Left out {cause}, {names.total():,} in all: {listed}{', ...' if len(names) > 30 else ''}"


@dataclass(frozen=True, slots=True)
class LabelledBox:
    """In the source's frame."""

    label: str
    center: np.ndarray  # (3,)
    extents: np.ndarray  # (3,) full width, height, depth
    yaw: float


def room_type_of(name: str) -> str | None:
    return next((room_type for part, room_type in _ROOM_TYPES if part in name.lower()), None)


def to_plan(points: np.ndarray) -> np.ndarray:
    return points[..., [0, 2]] * (1, -1)


def furnished_room(
    name: str,
    house: str,
    room_type: str,
    floor: np.ndarray,
    boxes: Iterable[LabelledBox],
    tally: Tally,
    ceiling: float | None = None,
) -> Room:
    """`floor` is (T, 3, 3) triangles, and `ceiling` its height in the source's frame."""
    outer, *holes = _rings(floor, name)
    level = float(floor[..., 1].min())
    pieces: list[Piece] = []
    lounge_chairs = []
    for box in boxes:
        width, height, depth = (round(length, 4) for length in box.extents.tolist())
        x, y, z = (round(value, 4) for value in (*to_plan(box.center).tolist(), float(box.center[1]) - level))
        category = future_category(box.label, (width, depth, height), z - height / 2, room_type)
        if category is None:
            tally.add("objects with unknown labels", box.label)
            continue
        if plain_label(box.label).startswith("lounge chair"):
            lounge_chairs.append(len(pieces))
        pieces.append(Piece(category, (x, y, z), (width, depth, height), round(box.yaw, 6)))
    for index in lounge_chairs:
        if any(desk.category == "desk" and _gap(desk, pieces[index]) < _AT_A_DESK for desk in pieces):
            pieces[index] = replace(pieces[index], category="office_chair")
    lamps = [piece.top for piece in pieces if piece.category == "ceiling_lamp"]
    usual = max(lamps, default=DEFAULT_HEIGHT) if ceiling is None else ceiling - level
    height = round(max([usual, *(piece.top for piece in pieces if piece.category != "ceiling_lamp")]), 4)
    # Our rooms have one flat ceiling, where these may have a lowered part.
    pieces = [
        replace(p, center=(*p.center[:2], round(height - p.size[2] / 2, 4)))
        if p.category == "ceiling_lamp"
        else p
        for p in pieces
    ]
    room = Room(outer, room_type, name, height, tuple(holes), objects=tuple(pieces), extra={"group": house})
    return as_room(room)


def _rings(triangles: np.ndarray, name: str) -> list[Ring]:
    if not (triangles.size and (abs(triangles) < 1e6).all()):
        raise InputError(f"room {name!r}: has no floor, or one that is not in finite numbers. Leave it out.")
    faces = np.asarray(shapely.polygons(to_plan(triangles)))
    # The triangles are not welded: growing and shrinking closes the cracks between them.
    union = shapely.union_all(faces[shapely.area(faces) > 1e-10])
    floor = union.buffer(0.002, join_style="mitre").buffer(-0.002, join_style="mitre")
    largest = max(shapely.get_parts(floor), key=lambda part: part.area)
    if largest.is_empty or largest.area < 0.9 * floor.area:
        raise InputError(f"room {name!r}: its floor is not one piece. Leave it out.")
    rings = [largest.exterior, *(ring for ring in largest.interiors if shapely.Polygon(ring).area > 0.01)]
    return [
        clean_ring(tuple((round(x, 4) + 0.0, round(y, 4) + 0.0) for x, y in ring.coords)) for ring in rings
    ]


def _gap(desk: Piece, chair: Piece) -> float:
    dx, dy = chair.center[0] - desk.center[0], chair.center[1] - desk.center[1]
    cos, sin = math.cos(desk.yaw), math.sin(desk.yaw)
    along, across = abs(dx * cos + dy * sin) - desk.size[0] / 2, abs(dy * cos - dx * sin) - desk.size[1] / 2
    return math.hypot(max(along, 0), max(across, 0))
