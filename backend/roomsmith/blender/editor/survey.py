"""Reads a room back from the scene, as it now stands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.categories import CATEGORIES
from ...core.errors import InputError
from ...core.names import known_name
from ...core.room import OPENING_KINDS, Opening, Piece, Ring, Room
from ...core.walls import OPENING_REACH, walls_of
from .. import marks, plan
from . import keys, space
from .floors import Site, as_ring
from .records import Record
from .structure import CARPET, Structure
from .things import Thing, is_ours

_BULKY = 6.0  # square metres: one box would be a poor stand-in for an object that spans more


@dataclass(frozen=True, slots=True)
class Survey:
    site: Site
    room: Room
    owners: tuple[int | None, ...]  # each object's `session_uid`; None for a part of a bulky mesh
    names: tuple[str, ...]  # each object, as messages call it
    present: frozenset[str]  # "wall" and "ceiling", where the user has their own

    def only(self, indices: Sequence[int]) -> "Survey":
        objects, owners, names = (
            tuple(items[index] for index in indices) for items in (self.room.objects, self.owners, self.names)
        )
        return replace(self, room=replace(self.room, objects=objects), owners=owners, names=names)  # type: ignore[arg-type]

    def carriers(self, indices: set[int]) -> set[int]:
        """Those objects, and all that they rest on."""
        objects, found = self.room.objects, list(indices)
        for index in found:
            found += [
                n for n, other in enumerate(objects) if n not in found and rests_on(objects[index], other)
            ]
        return set(found)

    def riders(self, indices: set[int]) -> set[int]:
        """Those objects, and all that rest on them."""
        return {index for index in range(len(self.owners)) if self.carriers({index}) & indices}


def survey(
    site: Site, record: Record, things: Sequence[Thing], members: frozenset[int] = frozenset()
) -> Survey:
    """`members` are the pieces that belong to the room wherever they stand."""
    boxed, bulky = [], [np.empty((0, 3, 3))]
    low, high = np.min(site.rings[0], axis=0) - 0.2, np.max(site.rings[0], axis=0) + 0.2
    for thing in things:
        corners = site.local(np.concatenate(thing.corners))
        near = (corners.max(axis=0) > (*low, CARPET / 10)).all() and (corners.min(axis=0)[:2] < high).all()
        if keys.OPENING in thing.root or not (near or thing.root.session_uid in members):
            continue
        piece = thing.piece(site)
        if marks.CATEGORY in thing.root or (piece.top > CARPET and _is_compact(piece, site)):
            boxed.append((thing.root, piece))
        elif piece.top > CARPET:
            bulky += thing.triangles(site, low, high)

    triangles = np.concatenate(bulky)
    plans = triangles[..., :2]
    structure = Structure(triangles[((plans.max(axis=1) > low) & (plans.min(axis=1) < high)).all(axis=1)])
    own_ceiling, (rings, walled) = structure.ceiling(site.rings), structure.within_walls(site.rings)
    height = own_ceiling or record.height
    boxed = [
        (root, piece) for root, piece in boxed if root.session_uid in members or _is_in(piece, site, height)
    ]
    boxed.sort(key=lambda entry: not is_ours(entry[0]))
    parts = structure.obstacles(rings, height)
    room = Room(rings[0], record.room_type, site.name, height, rings[1:], style=record.style)
    return Survey(
        site,
        replace(
            room, openings=tuple(_openings(site, room, things)), objects=(*(p for _, p in boxed), *parts)
        ),
        (*(root.session_uid for root, _ in boxed), *(None for _ in parts)),
        (*(repr(root.name) for root, _ in boxed), *("a large object of yours" for _ in parts)),
        frozenset(name for name, found in (("wall", walled), ("ceiling", own_ceiling)) if found),
    )


def rests_on(piece: Piece, support: Piece) -> bool:
    """A support's box may rise above what it carries, as a bed's headboard does."""
    if piece.bottom < CARPET or not support.bottom + 0.005 < piece.bottom < support.top + 0.011:
        return False
    may_nest = piece.kind not in CATEGORIES or "surface" in CATEGORIES[piece.kind].mounts
    x, y, _ = space.moved(np.subtract(piece.center, support.center), space.frame(np.zeros(3), -support.yaw))
    return may_nest and abs(x) < support.size[0] / 2 and abs(y) < support.size[1] / 2


def _footprint(piece: Piece) -> np.ndarray:
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * piece.size / 2
    return space.moved(corners, space.frame(np.array(piece.center), piece.yaw))[:, :2]


def _is_compact(piece: Piece, site: Site) -> bool:
    """Does its box do it justice? Not that of a wall or a ceiling, or of what lies mostly elsewhere."""
    width, depth, height = piece.size
    wall_like = height > 2 and min(width, depth) < OPENING_REACH < max(width, depth)
    corners = _footprint(piece)
    within = plan.inside(corners, site.edges) | (plan.clearance(corners, site.edges) < 0.02)
    return width * depth < min(_BULKY, site.area / 2) and not wall_like and bool(within.all())


def _is_in(piece: Piece, site: Site, height: float) -> bool:
    corners = _footprint(piece)
    points = np.concatenate([corners, (corners + np.roll(corners, 1, axis=0)) / 2, [piece.center[:2]]])
    within = plan.inside(points, site.edges) & (plan.clearance(points, site.edges) > 0.012)
    return (
        piece.bottom < height - 0.005
        and piece.top > 0.002
        and bool(within.any() or _is_centred_in(piece, site))
    )


def _is_centred_in(piece: Piece, site: Site) -> bool:
    return bool(plan.inside(np.array([piece.center[:2]]), site.edges)[0])


def _openings(site: Site, room: Room, things: Sequence[Thing]) -> Iterator[Opening]:
    """Each door or window along one of the room's walls. One in a wall between two rooms serves both."""
    for thing in things:
        if keys.OPENING not in thing.root:
            continue
        box, name = thing.piece(site), thing.root.name
        if box.top < 0.3 or box.bottom > room.ceiling - 0.2:  # on another storey
            continue
        kind = known_name(f"kind of opening on {name!r}", thing.root[keys.OPENING], OPENING_KINDS)
        sill = round(max(box.bottom, 0), 3) if kind == "window" else None
        top = None if kind == "passage" else round(box.top, 3)
        is_marker = keys.MARKER in thing.root
        extra = {} if is_marker else {"fitted": True}
        ways = (Opening(kind, a, b, sill, top, extra) for a, b in _axes(box, is_marker))
        if opening := next((way for way in ways if _lies_along_wall(way, room)), None):
            yield opening
        elif _is_centred_in(box, site) and plan.clearance(np.array([box.center[:2]]), site.edges)[0] > 0.02:
            raise InputError(
                f"the {kind} {name!r} stands in {site.name!r} but not along a wall. Move it into a wall"
                f"{', closed' if kind == 'door' else ''}, or take its mark off."
            )


def _axes(box: Piece, is_marker: bool) -> list[Ring]:
    """The lines along which an opening with this box may run: its length, or both sides of a near square."""
    corners = _footprint(box)
    sides = (corners + np.roll(corners, 1, axis=0)) / 2  # left, front, right, back
    axes = [0] if is_marker else sorted((0, 1), key=lambda axis: -box.size[axis])
    least = max(0.05, 0.8 * box.size[axes[0]])
    return [as_ring(sides[axis::2]) for axis in axes if box.size[axis] > least]


def _lies_along_wall(opening: Opening, room: Room) -> bool:
    try:
        walls_of(replace(room, openings=(opening,)))
    except InputError:
        return False
    return True
