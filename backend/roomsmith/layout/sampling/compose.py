"""A whole room: essentials with backtracking, then whatever the network adds; the best of several wins."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from ...core.categories import CATEGORIES
from ...core.room_json import MAX_OBJECTS
from ...furniture.assets import is_builtin, suits_room
from ..arrangement import Arrangement
from ..boxes import Box, cutting
from ..essentials import Essential, lacking
from ..kinds import KITCHEN_UNITS, SOFAS, mounts
from ..oddities import ahead, oddity, sits_at
from ..prefix import MAX_TOKENS, Prefix
from ..rules import Rules
from .brief import Brief, Want
from .placer import Draft, Placer, Routine, Test
from .views import areas, view

_COMFORTS = (0.8, 0.8, 0.55, 0.55, 0.3, 0.3, 0.0, 0.0, 0.0, 0.0)  # one attempt each
_ROOMS_RANKED = 3
_MOST_RAW = 80
_EVERYTHING = frozenset({*CATEGORIES, "end"})
# The network may put these between the essentials, since the rest of their group builds on them.
_GO_BETWEEN = {
    "tv": {"tv_stand"},
    "wardrobe": {"nightstand"},
    **{unit: {"counter", "dishwasher"} for unit in KITCHEN_UNITS},
}
_ON_SHOW = frozenset({"picture", "clock", "mirror"})
_HIDING = frozenset({"tv", "monitor", "wardrobe", "bookshelf", "cabinet", "refrigerator", "wall_cabinet"})
# A piece that is no use alone: what it needs, and how many.
_NEEDS = {
    "desk": (frozenset({"office_chair", "chair"}), 1),
    "dining_table": (frozenset({"chair"}), 2),
    "dressing_table": (frozenset({"stool"}), 1),
    "tv_stand": (frozenset({"tv"}), 1),
}


def compose(
    rules: Rules, given: list[Box], room_type: str, brief: Brief, placer: Placer, *, raw: bool
) -> Routine[list[Box]]:
    """Returns `given` followed by what was added."""
    floor, boxes = rules.floor, given
    for area in areas(floor):
        if len(boxes) + MAX_TOKENS > MAX_OBJECTS:
            break
        prefix = view(area, floor, boxes, room_type, brief.fullness)
        composer = _Composer(rules, boxes, prefix, area, room_type, brief, placer)
        boxes = (yield from composer.raw() if raw else composer.best()).room.boxes
    return boxes


@dataclass
class _Composer:
    rules: Rules
    given: list[Box]
    start: Prefix
    area: BaseGeometry
    room_type: str
    brief: Brief
    placer: Placer

    def __post_init__(self) -> None:
        self.sought, self.hoped = self.brief.essentials(self.room_type, self.area.area)
        self.permitted = _EVERYTHING - self.brief.unwanted
        self.empty: dict[float, Arrangement] = {}

    def fresh(self, comfort: float) -> Draft:
        if comfort not in self.empty:
            self.empty[comfort] = Arrangement(self.rules, self.given, comfort)
        return Draft(self.empty[comfort], self.start).copy()

    def raw(self) -> Routine[Draft]:
        draft = self.fresh(0.0)
        for _ in range(min(_MOST_RAW, MAX_TOKENS - len(draft.prefix.tokens))):
            if (yield from self.placer.place_raw(draft, self.permitted)) is None:
                break
        return draft

    def best(self) -> Routine[Draft]:
        finished: list[Draft] = []
        unfinished: list[Draft] = []
        for number, comfort in enumerate(_COMFORTS):
            draft = yield from self.essentials(self.fresh(comfort), daring=1.0 + 0.1 * number)
            if self.shortfall(draft)[0]:
                unfinished.append(draft)
                continue
            yield from self.wishes(draft, standing=True)
            if self.shortfall(draft)[1] and number < len(_COMFORTS) - 3:
                unfinished.append(draft)
                continue
            yield from self.finish(draft)
            finished.append(draft)
            if not any(self.faults(draft)) or len(finished) == _ROOMS_RANKED:
                break
        best = min(finished + unfinished, key=self.faults)
        if not any(best is draft for draft in finished):
            yield from self.wishes(best, standing=True)
            yield from self.finish(best)
        return best

    def shortfall(self, draft: Draft) -> tuple[int, int]:
        """How many essentials are missing, and how many of the standing pieces that the user wants."""
        missing = lacking(self.sought, (box.kind for box in draft.pieces))
        return len(missing), sum(want.short(draft.room.boxes) for want in self.brief.wants if _leads(want))

    def faults(self, draft: Draft) -> tuple[int, ...]:
        boxes = draft.room.boxes
        added = boxes[len(self.given) :]
        odd = sum(oddity(box, self.rules.floor, boxes) is not None for box in added)
        short = sum(want.short(boxes) for want in self.brief.wants)
        return *self.shortfall(draft), short, odd + _gaps(added, boxes)

    def essentials(self, draft: Draft, daring: float) -> Routine[Draft]:
        """When one does not fit, the last pieces are taken back and drawn again."""
        first, best = len(draft.pieces), None
        for _ in range(2):
            yield from self.supply(draft, self.sought, daring)
            added = len(draft.pieces) - first
            if not self.shortfall(draft)[0]:
                return draft
            if best is None or self.shortfall(draft) < self.shortfall(best):
                best = draft.copy()
            if added < 2:
                break
            draft.take_back(int(self.placer.rng.integers(1, added)))
        return best or draft

    def supply(self, draft: Draft, essentials: list[Essential], daring: float) -> Routine[None]:
        """The network chooses the order, among the kinds that are lacking."""
        failed: set[str] = set()
        for _ in range(16):
            present = [box.kind for box in draft.pieces]
            kinds = {kind for essential in lacking(essentials, present) for kind in essential.kinds} - failed
            if not kinds:
                return
            between = {other for kind in kinds for other in _GO_BETWEEN.get(kind, ())} - failed
            between -= {"tv_stand", "dishwasher"}.intersection(present)
            kind, box = yield from self.place(draft, frozenset(kinds | between), asks=2, daring=daring)
            if box is None:
                failed.add(kind)

    def wishes(self, draft: Draft, *, standing: bool) -> Routine[None]:
        """Large pieces claim their place before the extras do; small ones wait for what carries them."""
        for want in self.brief.wants:
            if _leads(want) != standing:
                continue
            label = want.label if want.label != want.kind or self.placer.catalogue.labels else None
            for _ in range(want.short(draft.room.boxes)):
                kinds = frozenset({want.kind})
                if not (yield from self.place(draft, kinds, asks=8, any_order=True, label=label))[1]:
                    break

    def finish(self, draft: Draft) -> Routine[None]:
        """Goes on until the network ends the room. A kind that does not fit gives way to the next."""
        yield from self.supply(draft, self.hoped, 1.0)
        strikes: Counter[str] = Counter()
        barred: set[str] = set()
        while True:
            kind, box = yield from self.place(draft, self.permitted - barred)
            if kind == "end":
                break
            if box is None:
                strikes[kind] += 1
                barred.add(kind)
            else:
                barred = {kind for kind in barred if strikes[kind] > 2}
        yield from self.wishes(draft, standing=False)

    def place(self, draft: Draft, kinds: frozenset[str], **how: Any) -> Routine[tuple[str, Box | None]]:
        """One piece with what it needs, or nothing."""
        before = len(draft.pieces)
        sensible = partial(self.sensible, draft)
        kind, box = yield from self.placer.place(draft, kinds & self.permitted, accept=sensible, **how)
        if box is not None and kind == "pillow":
            _pair_up(box, draft)
        if box is None or kind not in _NEEDS or not (companions := _NEEDS[kind][0] & self.permitted):
            return kind, box
        for _ in range(_NEEDS[kind][1]):
            if not (yield from self.placer.place(draft, companions, asks=3, accept=_serving(box)))[1]:
                draft.take_back(len(draft.pieces) - before)
                return kind, None
        return kind, box

    def sensible(self, draft: Draft, box: Box) -> bool:
        floor = self.rules.floor
        if self.area is not floor.polygon and not shapely.contains_xy(self.area, box.x, box.y):
            return False
        if box.kind in ("tv", "tv_stand") and self.room_type == "living_room":
            sofas = [sofa for sofa in draft.pieces if sofa.kind in SOFAS]
            if sofas and not any(self.watches(sofa, box, draft.room.comfort) for sofa in sofas):
                return False
        if box.fit and not suits_room(box.fit.asset, self.room_type):
            return False
        if (
            box.kind == "wardrobe"
            and box.hx < 0.3
            and draft.room.comfort > 0.7
            and box.fit
            and is_builtin(box.fit.asset)
        ):
            return False  # a locker is the last resort
        if box.kind in _ON_SHOW:
            before = cutting(box.front(0.5, box.z0, box.z1), draft.room.boxes, 0.02)
            return not any(other.kind in _HIDING for other in before)
        if box.kind == "wall_cabinet" and any(piece.kind in KITCHEN_UNITS for piece in draft.pieces):
            beneath = box.part(-box.hx, -box.hy, 0, box.hx, box.hy, box.z0)
            return any(other.kind in KITCHEN_UNITS for other in cutting(beneath, draft.room.boxes, 0.1))
        # What a table or a sofa in the open faces comes after it, so those are judged in the finished room.
        later = box.kind in SOFAS or box.kind in _NEEDS or box.kind == "coffee_table"
        return later or oddity(box, floor, draft.room.boxes) is None

    def watches(self, sofa: Box, screen: Box, comfort: float) -> bool:
        """The screen may be farther to one side where the room has proved tight."""
        distance = -sofa.sees(screen)[1]
        if (
            distance < 1
            or screen.sees(sofa)[1] > -0.5
            or not ahead(sofa, screen, 5, (1.2 - comfort) * distance)
        ):
            return False
        sight = shapely.linestrings([(sofa.x, sofa.y), screen.at(0, -screen.hy)])
        return comfort == 0 or bool(shapely.covers(self.rules.grown_floor, sight))


def _leads(want: Want) -> bool:
    return mounts(want.kind) == ("floor",) and want.kind not in (
        "chair",
        "office_chair",
        "nightstand",
        "coffee_table",
    )


def _pair_up(pillow: Box, draft: Draft) -> None:
    """A pillow on one side of a double bed gets its twin on the other, if that is free."""
    bed = None if pillow.on is None else draft.room.boxes[pillow.on]
    if bed and bed.kind == "double_bed" and pillow.fit and len(draft.prefix.tokens) < MAX_TOKENS:
        x, y, _, _ = bed.sees(pillow)
        across = -math.copysign(max(abs(x), 2 * pillow.hx + 0.02 - abs(x)), x)
        twin = Box.of_fit("pillow", pillow.fit, bed.at(across, y), pillow.yaw, pillow.z0, pillow.on)
        if abs(across) + twin.hx < bed.hx - 0.08 and draft.room.add(twin):
            draft.prefix.append(twin)


def _serving(piece: Box) -> Test:
    if piece.kind == "tv_stand":
        return lambda tv: tv.agreement(piece) > 0.9 and abs(piece.sees(tv)[0]) < 0.3 > abs(piece.sees(tv)[1])
    return lambda seat: sits_at(seat, piece)


def _gaps(added: list[Box], boxes: list[Box]) -> int:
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
