"""Another asset for a piece, in the same place."""

import math
from collections.abc import Iterable
from dataclasses import replace

from ...core.assets import Fit
from ...core.errors import InputError
from ...core.room import Piece, Room
from ...library.catalogue import Catalogue
from ..boxes import Box, riders_of
from ..check import boxes_of, piece_name, violations
from ..floor import Floor
from ..kinds import mounts
from ..rules import TOLERANCE, Rules


def swap(room: Room, indices: Iterable[int], catalogue: Catalogue) -> Room:
    """Gives each piece the next asset of its category that breaks no further rule, and sets down again what
    it carries. Swapping again goes through all such assets. A warning names each piece that has none."""
    floor, warnings = Floor(room), []
    for index in dict.fromkeys(indices):
        if index >= len(room.objects):
            raise InputError(f"{room.name}: has no object {index}. Indices count from 0.")
        piece, faults = room.objects[index], _faults(room, floor, catalogue)
        assets = catalogue.assets_of(piece.category)
        place = assets.index(piece.asset) if piece.asset in assets else None
        others = assets if place is None else assets[place + 1 :] + assets[:place]
        for fit in filter(None, (catalogue.refit(asset, piece.size) for asset in others)):
            changed = _with_asset(room, index, fit)
            if changed and _faults(changed, floor, catalogue) <= faults:
                room = changed
                break
        else:
            warnings.append(f"No other asset fits the place of {piece_name(room, index)}.")
    return replace(room, warnings=tuple(warnings))


def _faults(room: Room, floor: Floor, catalogue: Catalogue) -> set[object]:
    """The broken rules, and the pairs whose meshes may meet, such as a chair and the legs of its table."""
    boxes, strict = boxes_of(room), Rules(floor, strict=True)
    for box, piece in zip(boxes, room.objects, strict=True):
        if piece.asset and (shape := catalogue.shape(piece.asset, piece.size)):
            box.fit = Fit(piece.asset, piece.category, piece.size, shape)
    meeting = {
        (index, boxes.index(breach.other))
        for index, box in enumerate(boxes)
        for breach in strict.apart(box, boxes)
        if breach.other
    }
    return {*meeting, *((fault.rule, fault.objects) for fault in violations(room, floor, boxes))}


def _with_asset(room: Room, index: int, fit: Fit) -> Room | None:
    """The back and the base stay where they were, or the top of what hangs from the ceiling."""
    boxes, pieces = boxes_of(room), list(room.objects)
    old, (_, depth, height) = boxes[index], fit.size
    hangs = mounts(old.kind)[0] == "ceiling"
    centre = old.at(0, 0 if hangs else old.hy - depth / 2)
    new = Box.of_fit(old.kind, fit, centre, old.yaw, old.z1 - height if hangs else old.z0)
    pieces[index] = replace(pieces[index], center=new.to_piece().center, size=fit.size, asset=fit.asset)
    for rider, box in enumerate(boxes):
        if box.on == index and old.kind != "rug":
            shift = _way_to_surface(box, old, new, fit)
            if shift is None or not _shift(pieces, boxes, rider, shift):
                return None
    return replace(room, objects=tuple(pieces))


def _way_to_surface(rider: Box, old: Box, new: Box, fit: Fit) -> tuple[float, float, float] | None:
    """The shortest move that sets the rider on one of the new asset's surfaces."""
    x, y, reach_x, reach_y = old.sees(rider)
    ways = []
    for top in fit.shape.surfaces:
        if top.x1 - top.x0 >= 2 * reach_x - TOLERANCE and top.y1 - top.y0 >= 2 * reach_y - TOLERANCE:
            spot_x, spot_y = new.at(
                min(max(x, top.x0 + reach_x), top.x1 - reach_x),
                min(max(y, top.y0 + reach_y), top.y1 - reach_y),
            )
            ways.append((spot_x - rider.x, spot_y - rider.y, new.z0 + top.z - rider.z0))
    return min(ways, key=lambda way: math.hypot(*way), default=None)


def _shift(pieces: list[Piece], boxes: list[Box], index: int, by: tuple[float, float, float]) -> bool:
    """Moves a piece with what it carries. False if that would move a locked one."""
    load = [index, *riders_of(boxes, index)]
    if any(pieces[each].extra.get("locked") for each in load):
        return math.hypot(*by) < TOLERANCE
    for each in load:
        x, y, z = (round(value + step, 4) for value, step in zip(pieces[each].center, by, strict=True))
        pieces[each] = replace(pieces[each], center=(x, y, z))
    return True
