"""What the sampler asks of a piece beyond the rules, so that a valid room is also a believable one."""

import math
from itertools import product

import shapely

from ...furniture.assets import is_builtin, suits_room
from ..arrangement import Arrangement
from ..boxes import Box, cutting, near
from ..kinds import BEDS, KITCHEN_UNITS, SEATS, SOFAS
from ..oddities import ahead, oddity, sits_at
from .placer import Draft, Test

_ON_SHOW = frozenset({"picture", "clock", "mirror"})
_HIDING = frozenset({"tv", "monitor", "wardrobe", "bookshelf", "cabinet", "refrigerator", "wall_cabinet"})
_HUNG_HIGH = frozenset({"picture", "clock", "wall_shelf", "wall_cabinet"})
_KNEE = 0.5
_CHAIR_DEPTH = 0.5
# A piece that is no use alone: what it needs, and how many.
NEEDS = {
    "desk": (frozenset({"office_chair", "chair"}), 1),
    "dining_table": (frozenset({"chair"}), 2),
    "dressing_table": (frozenset({"stool"}), 1),
    "tv_stand": (frozenset({"tv"}), 1),
}


def sensible(draft: Draft, room_type: str, box: Box) -> bool:
    """May this piece come next?"""
    floor = draft.room.floor
    if box.kind in ("tv", "tv_stand") and room_type == "living_room":
        sofas = [sofa for sofa in draft.pieces if sofa.kind in SOFAS]
        if sofas and not any(_watches(sofa, box, draft.room) for sofa in sofas):
            return False
    if box.kind in SOFAS and room_type == "living_room" and not any(p.kind in SOFAS for p in draft.pieces):
        screens = [screen for screen in draft.pieces if screen.kind == "tv"]
        if screens and not any(_watches(box, screen, draft.room) for screen in screens):
            return False
    if box.kind == "dining_table" and draft.room.comfort > 0.3 and _intrudes(box, draft.pieces):
        return False
    if box.kind == "office_chair" and _shares_a_desk(box, draft.pieces):
        return False
    if box.fit and not suits_room(box.fit.asset, room_type):
        return False
    narrow = box.kind == "wardrobe" and box.hx < 0.3
    if narrow and draft.room.comfort > 0.7 and box.fit and is_builtin(box.fit.asset):
        return False  # a locker is the last resort
    if box.kind in _HUNG_HIGH and box.z0 < _KNEE:
        return False
    if box.kind in _ON_SHOW:
        before = cutting(box.front(0.5, box.z0, box.z1), draft.room.boxes, 0.02)
        return not any(other.kind in _HIDING for other in before)
    if box.kind == "wall_cabinet" and any(piece.kind in KITCHEN_UNITS for piece in draft.pieces):
        beneath = box.part(-box.hx, -box.hy, 0, box.hx, box.hy, box.z0)
        return any(other.kind in KITCHEN_UNITS for other in cutting(beneath, draft.room.boxes, 0.1))
    # What a table or a sofa in the open faces comes after it, so those are judged in the finished room.
    later = box.kind in SOFAS or box.kind in NEEDS or box.kind == "coffee_table"
    return later or oddity(box, floor, draft.room.boxes) is None


def _watches(sofa: Box, screen: Box, room: Arrangement) -> bool:
    """The screen may be farther to one side where the room has proved tight."""
    distance, comfort = -sofa.sees(screen)[1], room.comfort
    if distance < 1 or screen.sees(sofa)[1] > -0.5 or not ahead(sofa, screen, 5, (1.2 - comfort) * distance):
        return False
    sight = shapely.linestrings([(sofa.x, sofa.y), screen.at(0, -screen.hy)])
    return comfort == 0 or bool(shapely.covers(room.rules.grown_floor, sight))


def seated(desk: Box, boxes: list[Box]) -> bool:
    return any(seat.kind in SEATS and sits_at(seat, desk) for seat in near(desk, boxes, 1.0))


def _shares_a_desk(chair: Box, pieces: list[Box]) -> bool:
    return any(desk.kind == "desk" and sits_at(chair, desk) and seated(desk, pieces) for desk in pieces)


def _intrudes(table: Box, pieces: list[Box]) -> bool:
    """Would it, with its chairs, crowd a bed or stand between the sofa and the TV?"""
    ends = [[(p.x, p.y) for p in pieces if p.kind in kinds][:1] for kinds in (SOFAS, {"tv"})]
    sights = [Box.of_edge("sight", sofa, tv, 0, 1) for sofa, tv in product(*ends)]
    return bool(cutting(table, [*sights, *(piece for piece in pieces if piece.kind in BEDS)], -_CHAIR_DEPTH))


def pair_up(pillow: Box, draft: Draft) -> None:
    """A pillow on one side of a double bed gets its twin on the other, if that is free."""
    bed = None if pillow.on is None else draft.room.boxes[pillow.on]
    if bed and bed.kind == "double_bed" and pillow.fit and not draft.full:
        x, y, _, _ = bed.sees(pillow)
        across = -math.copysign(max(abs(x), 2 * pillow.hx + 0.02 - abs(x)), x)
        twin = Box.of_fit("pillow", pillow.fit, bed.at(across, y), pillow.yaw, pillow.z0, pillow.on)
        if abs(across) + twin.hx < bed.hx - 0.08 and draft.room.add(twin):
            draft.prefix.append(twin)


def serving(piece: Box) -> Test:
    if piece.kind == "tv_stand":
        return lambda tv: tv.agreement(piece) > 0.9 and abs(piece.sees(tv)[0]) < 0.3 > abs(piece.sees(tv)[1])
    return lambda seat: sits_at(seat, piece)


def gaps(added: list[Box], boxes: list[Box]) -> int:
    """Kitchen units that stand alone, or a hand's breadth from the next."""
    units = [box for box in boxes if box.kind in KITCHEN_UNITS]
    count = 0
    for box in (box for box in added if box.kind in KITCHEN_UNITS and box.hy < 0.33):
        touching = cutting(box, units, -0.04)
        in_line = [other for other in cutting(box, units, -0.14) if other.agreement(box) > 0.99]
        count += (not touching and box.kind != "refrigerator") or any(
            other not in touching for other in in_line
        )
    return count
