"""Turns a proposal and its retrieved asset into a box that really touches its floor, wall or support."""

import math

from ...core.assets import Fit
from ...library.catalogue import Catalogue
from ..arrangement import WALL_GAP, Arrangement
from ..boxes import Box, cutting, free_stretches
from ..kinds import KITCHEN_UNITS, SEATS, mounts
from ..oddities import SAT_AT
from ..prefix import ALIGNMENTS, FROM_ANCHOR, FROM_CEILING, Proposal
from ..rules import WIDE_DOOR

_QUARTER = math.pi / 2
_SQUARE_UP = 0.07  # radians: a smaller departure from a quarter turn is noise
_SLIDE = 0.25  # metres that a piece may be slid or trimmed along its wall
_JOIN = 0.2  # a smaller gap in a row of kitchen units is closed
_ROW = KITCHEN_UNITS | {"wall_cabinet"}


def located(proposal: Proposal, anchor: Box, fit: Fit, ceiling: float, turn: float | None = None) -> Box:
    """The box exactly as proposed, at the asset's size."""
    turn = proposal.turn if turn is None else turn
    (width, depth, height), (x, y, z) = fit.size, proposal.offset
    cos, sin = abs(math.cos(turn)) / 2, abs(math.sin(turn)) / 2
    (anchor_x, own_x), (anchor_y, own_y) = ALIGNMENTS[proposal.align_x], ALIGNMENTS[proposal.align_y]
    x += anchor_x * anchor.hx + own_x * (cos * width + sin * depth)
    y += anchor_y * anchor.hy + own_y * (sin * width + cos * depth)
    z += (
        anchor.z1
        if proposal.level == FROM_ANCHOR
        else ceiling - height
        if proposal.level == FROM_CEILING
        else 0
    )
    return Box.of_fit(proposal.kind, fit, anchor.at(x, y), anchor.yaw + turn, z)


def settled(
    proposal: Proposal, anchor: Box, fit: Fit, room: Arrangement, catalogue: Catalogue | None
) -> Box | None:
    """Moves the proposed box by a few centimetres at most. With a catalogue it may also change its width."""
    if proposal.kind == "curtain" and anchor.kind == "window":
        return _drawn_across(proposal, anchor, fit, room, catalogue)
    box = _squared(proposal, anchor, fit, room)
    mount = _mount(box, proposal)
    if mount == "ceiling":
        return box.moved(0, 0, room.floor.ceiling - box.z1)
    if mount == "surface":
        return _rested(box, room)
    if mount != "wall":
        box = box.moved(0, 0, -box.z0)
    elif box.kind == "washbasin" and box.z0 < 0.4:  # a hung basin retrieved for a standing one
        box = box.moved(0, 0, proposal.size[2] - box.z1)
    if mount == "flat":
        return box
    if box.kind in SEATS and anchor.kind in SAT_AT:
        return _pulled_out(box, room)
    backed = _backed(box, room, hung=mount == "wall")
    if backed is None:
        return None if mount == "wall" else box
    return _slid(backed, room, catalogue)


def _squared(proposal: Proposal, anchor: Box, fit: Fit, room: Arrangement) -> Box:
    square = round(proposal.turn / _QUARTER) * _QUARTER
    turn = square if abs(proposal.turn - square) < _SQUARE_UP else proposal.turn
    return located(proposal, anchor, fit, room.floor.ceiling, turn)


def _drawn_across(
    curtain: Proposal, window: Box, fit: Fit, room: Arrangement, catalogue: Catalogue | None
) -> Box | None:
    """A curtain covers the whole width of its window, clear of the floor and up to the lintel."""
    if catalogue:
        curtain = curtain._replace(align_x=0, offset=(0.0, *curtain.offset[1:]))
        fit = (
            catalogue.refit(fit.asset, (max(fit.size[0], round(2 * window.hx + 0.1, 3)), *fit.size[1:]))
            or fit
        )
    box = _squared(curtain, window, fit, room)
    lift = min(max(0.0, 0.01 - box.z0, window.z1 - box.z1), room.floor.ceiling - box.z1)
    hung = _backed(box.moved(0, 0, lift), room, hung=True)
    if hung is None:
        return None
    hung = _slid(hung, room, catalogue)
    return hung if abs(window.sees(hung)[0]) + window.hx <= hung.hx + 0.02 else None


def _mount(box: Box, proposal: Proposal) -> str:
    if box.kind == "tv":
        return "wall" if proposal.size[1] < 0.11 else "surface"
    if box.kind == "washbasin":
        return "wall" if box.z1 - box.z0 < 0.6 else "floor"
    if box.kind == "plant":
        return "floor" if box.z0 < 0.15 else "surface"
    return mounts(box.kind)[0]


def _rested(box: Box, room: Arrangement) -> Box | None:
    """On the nearest real surface beneath it, wholly."""
    best, least = None, 0.3
    for support in cutting(box, room.boxes, -0.15):
        if support.fit is None:
            continue
        x, y, ex, ey = support.sees(box)
        for surface in support.fit.shape.surfaces:
            if surface.x1 - surface.x0 < 2 * ex or surface.y1 - surface.y0 < 2 * ey:
                continue
            to_x = min(max(x, surface.x0 + ex), surface.x1 - ex)
            to_y = min(max(y, surface.y0 + ey), surface.y1 - ey)
            z = support.z0 + surface.z
            if (distance := math.hypot(to_x - x, to_y - y, z - box.z0)) < least and box.fit:
                best = Box.of_fit(
                    box.kind, box.fit, support.at(to_x, to_y), box.yaw, z, room.boxes.index(support)
                )
                least = distance
    return best


def _pulled_out(seat: Box, room: Arrangement) -> Box:
    """Out from under its table until it meets no leg."""
    for _ in range(4):
        if not any(
            breach.other and breach.other.kind in SAT_AT for breach in room.rules.apart(seat, room.boxes)
        ):
            break
        seat = seat.moved(-0.05 * seat.sin, 0.05 * seat.cos)
    return seat


def _backed(box: Box, room: Arrangement, *, hung: bool) -> Box | None:
    """Square against the wall behind it, if there is one that near."""
    for wall in cutting(box, room.floor.walls, -0.2) if hung else cutting(box, room.floor.backs, -0.08):
        x, y, _, _ = wall.sees(box)
        if wall.agreement(box) > 0.98 and abs(x) < wall.hx + 0.05 and abs(y + box.hy) < 0.25 and box.fit:
            spot = wall.at(x, -box.hy - (0.0 if hung else WALL_GAP))
            return Box.of_fit(box.kind, box.fit, spot, wall.yaw, box.z0)
    return None


def _slid(box: Box, room: Arrangement, catalogue: Catalogue | None) -> Box:
    """Along its wall into the free stretch that it mostly lies in; kitchen units close up."""
    assert box.fit is not None
    rules = room.rules
    strip = box.part(-box.hx - _SLIDE, -box.hy, box.z0, box.hx + _SLIDE, box.hy, box.z1)
    pieces = [other for other in cutting(strip, room.boxes, rules.slack) if other.kind != "rug"]
    fixed = cutting(strip, room.floor.walls, rules.slack)
    fixed += [door for door in cutting(strip, rules.door_strips, rules.slack) if 2 * door.hx <= WIDE_DOOR]
    if box.z0 > 0 and box.kind != "curtain":
        fixed += cutting(strip, rules.panes, rules.slack)
    if not pieces and not fixed:
        return box
    around = [
        (max(low, start), min(high, end))
        for low, high in free_stretches(strip, pieces)
        for start, end in free_stretches(strip, fixed, WALL_GAP)
        if max(low, start) < 0 < min(high, end)
    ]
    if not around:
        return box
    (start, end), low, high = around[0], -box.hx, box.hx
    if box.kind in _ROW:
        near_start, near_end = low - start < _JOIN, end - high < _JOIN
        if near_start and near_end and box.kind in ("counter", "wall_cabinet"):
            low, high = start, end
        elif near_start or near_end:
            edges = [(x - ex, x + ex) for x, _, ex, _ in (box.sees(p) for p in pieces if p.kind in _ROW)]
            joins_end = near_end and (not near_start or any(abs(edge - end) < 0.01 for edge, _ in edges))
            low, high = (end - 2 * box.hx, end) if joins_end else (start, start + 2 * box.hx)
    width, fit = min(high - low, end - start), box.fit
    if catalogue and abs(width - 2 * box.hx) > 0.002 and width > 2 * box.hx - _SLIDE:
        fit = catalogue.refit(fit.asset, (math.floor(width * 1000) / 1000, *fit.size[1:])) or fit
    half = fit.size[0] / 2
    x = min(max((low + high) / 2, start + half), end - half)
    return Box.of_fit(box.kind, fit, box.at(x, 0), box.yaw, box.z0)
