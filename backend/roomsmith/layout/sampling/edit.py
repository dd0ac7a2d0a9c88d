"""Changes to a furnished room: one more piece, or a piece in a better place."""

import math
from collections.abc import Iterable, Iterator

import shapely

from ...core.categories import CATEGORIES
from ...core.request import Region
from ...core.room import Room
from ..arrangement import Arrangement
from ..boxes import Box, Boxes, riders_of
from ..check import boxes_of, judge
from ..floor import Floor
from ..oddities import oddity
from ..rules import Rules
from ..walkway import is_obstacle, unreachable
from .placer import Draft, Placer, Routine
from .views import areas, view

_DRAWS = 40  # of a category, at each level of comfort


def add_piece(
    rules: Rules, boxes: list[Box], room_type: str, placer: Placer, label: str | None, region: Region | None
) -> Routine[Box | None]:
    """A piece of that category, or of any that the room lacks, with its centre in the region."""
    kind = placer.catalogue.labels.get(label, label) if label else None
    kinds = frozenset({kind} if kind else CATEGORIES)
    corners = region or (-math.inf, -math.inf, math.inf, math.inf)
    (x0, x1), (y0, y1) = sorted(corners[::2]), sorted(corners[1::2])

    def accept(box: Box) -> bool:
        unjudged = box.kind in ("sofa", "desk", "dining_table")  # what they face is not there yet
        return x0 <= box.x <= x1 and y0 <= box.y <= y1 and (unjudged or not oddity(box, rules.floor, boxes))

    near = ((x0 + x1) / 2, (y0 + y1) / 2) if region else None
    for comfort, daring in ((0.7, 1.0), (0.0, 2.0)) if kind else ((0.7, 1.0), (0.5, 1.3)):
        draft = draft_near(rules, boxes, room_type, comfort, near)
        for _ in range(_DRAWS):
            how = {"any_order": True, "daring": daring, "accept": accept, "labels": {kind: label}}
            if box := (yield from placer.place(draft, kinds, **how))[1]:  # type: ignore[arg-type]
                return box
    return None


def move_piece(
    rules: Rules, boxes: list[Box], index: int, room_type: str, placer: Placer
) -> Routine[dict[int, Box]]:
    """New boxes, by index, for a piece and for what it carries; none if there is no better place."""
    piece, riders = boxes[index], riders_of(boxes, index)
    kept = [number for number in range(len(boxes)) if number != index and number not in riders]
    others = _renumbered(boxes, kept)

    def accept(box: Box) -> bool:
        return not oddity(box, rules.floor, others)

    for comfort, daring in ((0.6, 1.0), (0.0, 1.6)):
        draft = draft_near(rules, others, room_type, comfort, (piece.x, piece.y))
        for _ in range(_DRAWS):
            kinds = frozenset({piece.kind})
            _, box = yield from placer.place(
                draft, kinds, any_order=True, daring=daring, accept=accept, fit=piece.fit
            )
            if box is None:
                continue
            order, moved = [*kept, index, *riders], [box, *(_carried(boxes[n], piece, box) for n in riders)]
            for number, rider in zip(riders, moved[1:], strict=True):
                rider.on = order.index(boxes[number].on)  # type: ignore[arg-type]
            if all(draft.room.add(rider) for rider in moved[1:]):
                for each in moved:
                    each.on = None if each.on is None else order[each.on]
                return dict(zip(order[len(kept) :], moved, strict=True))
            draft = draft_near(rules, others, room_type, comfort, (piece.x, piece.y))
    return {}


def offenders(room: Room, floor: Floor, also: list[int], tried: set[int]) -> Iterator[int]:
    """The pieces that are worth moving and may be moved, the likeliest culprit first."""
    report, boxes = judge(room, floor), boxes_of(room)

    def size(index: int) -> float:
        return boxes[index].hx * boxes[index].hy

    def movable(index: int) -> bool:
        if index in tried or boxes[index].kind not in CATEGORIES:
            return False
        return not any(room.objects[each].extra.get("locked") for each in (index, *riders_of(boxes, index)))

    odd = sorted((entry.object for entry in report.odd), key=size, reverse=True) + also
    breaking = {index for fault in report.violations if fault.rule != "reachable" for index in fault.objects}
    suspects = sorted(breaking, key=lambda i: (i not in odd, boxes[i].on is not None, size(i), i)) + odd
    yield from filter(movable, suspects)
    if cut_off := sum(fault.rule == "reachable" for fault in report.violations):
        low = sorted((index for index, box in enumerate(boxes) if is_obstacle(box, boxes)), key=size)
        for index in filter(movable, low):
            if sum(map(len, unreachable(floor, without(boxes, index)))) < cut_off:
                yield index


def without(boxes: list[Box], index: int) -> list[Box]:
    """The room less one piece and what it carries."""
    gone = {index, *riders_of(boxes, index)}
    return _renumbered(boxes, [number for number in range(len(boxes)) if number not in gone])


def draft_near(
    rules: Rules, boxes: list[Box], room_type: str, comfort: float, near: tuple[float, float] | None
) -> Draft:
    floor = rules.floor
    spot = shapely.Point(near) if near else floor.polygon.centroid
    area = min(areas(floor), key=spot.distance)
    return Draft(Arrangement(rules, boxes, comfort), view(area, floor, boxes, room_type, 0.5))


def _renumbered(boxes: list[Box], kept: Iterable[int]) -> list[Box]:
    places = {old: new for new, old in enumerate(kept)}
    copies = Boxes(boxes[old].moved(0, 0) for old in places)
    for copy in copies:
        copy.on = None if copy.on is None else places[copy.on]
    return copies


def _carried(rider: Box, old: Box, new: Box) -> Box:
    x, y, _, _ = old.sees(rider)
    assert rider.fit is not None
    return Box.of_fit(
        rider.kind, rider.fit, new.at(x, y), rider.yaw + new.yaw - old.yaw, rider.z0 + new.z0 - old.z0
    )
