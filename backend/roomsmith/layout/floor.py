"""A room's floor, walls and openings, in the form that the rules test against."""

import math
from functools import cached_property

import shapely
from shapely.geometry.base import BaseGeometry

from ..core.errors import InputError
from ..core.room import Ring, Room
from ..core.room_json import MAX_AREA, MIN_AREA
from ..core.walls import outline, walls_of
from .boxes import Box, Boxes

_CHORD = 2.2  # metres: long enough for a bed or a sofa
_MANY_CORNERS, _ROUGHNESS = 32, 0.02


class Floor:
    """Raises InputError for a floor that crosses itself, lies outside the limits or has a stray opening."""

    def __init__(self, room: Room) -> None:
        self.ceiling = room.ceiling
        self._rings = outline(room)
        self.polygon = _polygon(room, self._rings)
        self.area = self.polygon.area
        walls = walls_of(room)
        self.walls = Boxes(Box.of_edge("wall", wall.a, wall.b, 0.0, self.ceiling) for wall in walls)
        self.openings: list[Box] = []  # flat, in the wall's face; one for each wall that an opening crosses
        self.opening_numbers: list[int] = []  # which of the room's openings each of those belongs to
        numbers = {id(opening): number for number, opening in enumerate(room.openings)}
        for wall in walls:
            for span in wall.spans:
                ends = wall.point(span.start), wall.point(span.end)
                self.openings.append(
                    Box.of_edge(span.opening.kind, *ends, *span.opening.heights(self.ceiling))
                )
                self.opening_numbers.append(numbers[id(span.opening)])
        self.doors = [opening for opening in self.openings if opening.kind != "window"]
        self.windows = [opening for opening in self.openings if opening.kind == "window"]
        self._shrunk: dict[tuple[float, int], BaseGeometry] = {}

    def shrunk(self, radius: float, segments: int) -> BaseGeometry:
        """Where the centre of a disc can be on the bare floor; `segments` make a quarter circle."""
        if (key := (radius, segments)) not in self._shrunk:
            self._shrunk[key] = self.polygon.buffer(-radius, quad_segs=segments)
        return self._shrunk[key]

    @cached_property
    def backs(self) -> list[Box]:
        """What a piece can stand with its back to: the walls, with each curve replaced by a few chords."""
        rings = (_straightened(_smoothed(ring)) for ring in self._rings)
        edges = (edge for ring in rings for edge in zip(ring, ring[1:] + ring[:1], strict=True))
        return Boxes(Box.of_edge("wall", a, b, 0.0, self.ceiling) for a, b in edges)

    @cached_property
    def heading(self) -> float:
        """The yaw of the longest wall."""
        return max(self.backs, key=lambda wall: round(wall.hx, 3)).yaw


def _smoothed(ring: Ring) -> Ring:
    """A traced or coarsely rounded wall is a run of tiny steps, against none of which a piece could stand."""
    if len(ring) <= _MANY_CORNERS:
        return ring
    return tuple((x, y) for x, y in shapely.linearrings(ring).simplify(_ROUGHNESS).coords[:-1])


def _straightened(ring: Ring) -> Ring:
    """Without the corners at which two short walls bend gently round the room, but for one to a chord."""
    lengths = [math.dist(a, b) for a, b in zip(ring, ring[1:] + ring[:1], strict=True)]
    angles = [math.atan2(b[1] - a[1], b[0] - a[0]) for a, b in zip(ring, ring[1:] + ring[:1], strict=True)]
    gentle = [
        max(lengths[i - 1], lengths[i]) < 1.25
        and 0 < math.remainder(angles[i] - angles[i - 1], math.tau) < 0.8
        for i in range(len(ring))
    ]
    start = gentle.index(False) if False in gentle else 0
    longest, kept, run = min(_CHORD, sum(lengths) / 6), [], 0.0
    for index in [*range(start, len(ring)), *range(start)]:
        if index == start or not gentle[index] or run + lengths[index] / 2 > longest:
            kept.append(ring[index])
            run = 0.0
        run += lengths[index]
    return tuple(kept)


def _polygon(room: Room, rings: list[Ring]) -> shapely.Polygon | shapely.MultiPolygon:
    outer, *holes = rings
    polygon = _simple(outer, f"{room.name}: the floor")
    if holes:
        shapely.prepare(polygon)
        cuts = [_simple(ring, f"{room.name}: a hole") for ring in holes]
        for ring, cut in zip(holes, cuts, strict=True):
            if not polygon.intersects(cut) or polygon.touches(cut):
                raise InputError(
                    f"{room.name}: the hole at {list(ring[0])} is off the floor. Move or remove it."
                )
        polygon = polygon.difference(shapely.union_all(cuts))  # type: ignore[assignment]
        if polygon.is_empty:
            raise InputError(
                f"{room.name}: its holes cover the whole floor. List only columns and shafts there."
            )
    area = polygon.area
    if area > MAX_AREA:
        raise InputError(
            f"{room.name}: the floor covers {area:,.0f} m², over the limit of {MAX_AREA:,.0f} m². It is most "
            f"likely in other units: if so, pass --units {'mm' if area > 1.5e6 else 'cm'}, or in or ft."
        )
    if area < MIN_AREA - 1e-9:
        raise InputError(
            f"{room.name}: the floor covers {area:.2g} m², under the limit of {MIN_AREA:g} m². It is most "
            "likely in other units: give it in metres, or correct --units."
        )
    return polygon


def _simple(ring: Ring, subject: str) -> shapely.Polygon:
    polygon = shapely.polygons(ring)
    if not polygon.is_valid:
        numbers = shapely.is_valid_reason(polygon).partition("[")[2].rstrip("]").split()
        place = ", ".join(f"{float(number):.2f}" for number in numbers if math.isfinite(float(number)))
        raise InputError(
            f"{subject} crosses itself at ({place}). List its corners in order round the outline, and "
            "columns under 'holes'."
        )
    return polygon
