"""A whole room: essentials with backtracking, then whatever the network adds; the best of several wins."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from ...core.categories import CATEGORIES
from ...core.room_json import MAX_OBJECTS
from ..arrangement import Arrangement
from ..boxes import Box
from ..essentials import Essential, lacking
from ..kinds import KITCHEN_UNITS, mounts
from ..oddities import oddity, sits_at
from ..prefix import Prefix
from ..rules import Rules
from .brief import Brief, Want
from .placer import Draft, Placer, Routine
from .sense import NEEDS, gaps, pair_up, seated, sensible, serving
from .views import areas, view

_COMFORTS = (0.8, 0.8, 0.55, 0.55, 0.3, 0.3, 0.0, 0.0, 0.0, 0.0)  # one attempt each
_ROOMS_RANKED = 3
_MOST_RAW = 80
_SAT_AT = {"chair": "dining_table", "office_chair": "desk"}
_EVERYTHING = frozenset({*CATEGORIES, "end"})
# The network may put these between the essentials, since the rest of their group builds on them.
_GO_BETWEEN = {
    "tv": {"tv_stand"},
    "wardrobe": {"nightstand"},
    **{unit: {"counter", "dishwasher"} for unit in KITCHEN_UNITS},
}


def compose(
    rules: Rules, given: list[Box], room_type: str, brief: Brief, placer: Placer, *, raw: bool
) -> Routine[list[Box]]:
    """Returns `given` followed by what was added."""
    floor, boxes = rules.floor, given
    for area in areas(floor):
        if len(boxes) >= MAX_OBJECTS:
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
        self.standing = [want for want in self.brief.wants if mounts(want.kind) == ("floor",)]
        self.permitted = _EVERYTHING - self.brief.unwanted
        self.empty: dict[float, Arrangement] = {}

    def fresh(self, comfort: float) -> Draft:
        if comfort not in self.empty:
            self.empty[comfort] = Arrangement(self.rules, self.given, comfort)
        return Draft(self.empty[comfort], self.start).copy()

    def raw(self) -> Routine[Draft]:
        draft = self.fresh(0.0)
        for _ in range(_MOST_RAW):
            if draft.full or (yield from self.placer.place_raw(draft, self.permitted)) is None:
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
            yield from self.standing_wishes(draft)
            if self.shortfall(draft)[1] and number < len(_COMFORTS) - 3:
                unfinished.append(draft)
                continue
            yield from self.finish(draft)
            finished.append(draft)
            if not any(self.faults(draft)) or len(finished) == _ROOMS_RANKED:
                break
        best = min(finished + unfinished, key=self.faults)
        if not any(best is draft for draft in finished):
            yield from self.standing_wishes(best)
            yield from self.finish(best)
        return best

    def shortfall(self, draft: Draft) -> tuple[int, int]:
        """How many essentials are missing, and how many of the standing pieces that the user wants."""
        missing = lacking(self.sought, (box.kind for box in draft.pieces))
        return len(missing), sum(want.short(draft.room.boxes) for want in self.standing)

    def faults(self, draft: Draft) -> tuple[int, ...]:
        boxes = draft.room.boxes
        added = boxes[len(self.given) :]
        odd = sum(oddity(box, self.rules.floor, boxes) is not None for box in added)
        short = sum(want.short(boxes) for want in self.brief.wants)
        return *self.shortfall(draft), short, odd + gaps(added, boxes)

    def essentials(self, draft: Draft, daring: float) -> Routine[Draft]:
        """When one does not fit, the last pieces are taken back and drawn again."""
        yield from self.seat_given_desks(draft)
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

    def seat_given_desks(self, draft: Draft) -> Routine[None]:
        def at_a_bare_desk(chair: Box) -> bool:
            return any(sits_at(chair, desk) for desk in bare)

        owed, chairs = self.owed(draft), NEEDS["desk"][0] & self.permitted
        chairs = chairs.intersection(owed) or chairs
        while bare := [
            desk for desk in draft.pieces if desk.kind == "desk" and not seated(desk, draft.room.boxes)
        ]:
            placing = self.placer.place(
                draft, chairs, asks=8, any_order=True, accept=at_a_bare_desk, labels=owed
            )
            if not (yield from placing)[1]:
                break

    def owed(self, draft: Draft) -> dict[str, str]:
        """The label that is still wanted, for each kind."""
        return {want.kind: want.label for want in self.brief.wants if want.short(draft.room.boxes)}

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

    def standing_wishes(self, draft: Draft) -> Routine[None]:
        """They claim their place before the extras do, and a chair comes after its table."""
        yield from self.wishes(draft, [want for want in self.standing if not want.hosts])
        followers = [want for want in self.standing if want.hosts]
        yield from self.supply(draft, self.brief.hosts(followers), 1.0)
        yield from self.wishes(draft, followers)

    def wishes(self, draft: Draft, wants: Iterable[Want]) -> Routine[None]:
        for want in wants:
            while want.short(draft.room.boxes):
                if not (yield from self.wish(draft, want)):
                    break

    def wish(self, draft: Draft, want: Want) -> Routine[Box | None]:
        """Seats that find no place bring one more table or desk, if they are enough to fill it."""
        kinds, table = [want.kind], _SAT_AT.get(want.kind)
        if table and want.kind in self.permitted and want.short(draft.room.boxes) >= NEEDS[table][1]:
            kinds.append(table)
        for kind in kinds:
            if box := (yield from self.place(draft, frozenset({kind}), asks=8, any_order=True))[1]:
                return box
        return None

    def finish(self, draft: Draft) -> Routine[None]:
        """Goes on until the network ends the room. A kind that does not fit gives way to the next."""
        yield from self.supply(draft, self.hoped, 1.0)
        strikes: Counter[str] = Counter()
        barred: set[str] = set()
        counted = {want.kind for want in self.standing if want.kind in _SAT_AT and want.count > 1}
        while True:
            kind, box = yield from self.place(draft, self.permitted - counted - barred)
            if kind == "end":
                break
            if box is None:
                strikes[kind] += 1
                barred.add(kind)
            else:
                barred = {kind for kind in barred if strikes[kind] > 2}
        yield from self.wishes(draft, self.brief.wants)

    def place(self, draft: Draft, kinds: frozenset[str], **how: Any) -> Routine[tuple[str, Box | None]]:
        """One piece with what it needs, or nothing."""
        before = len(draft.pieces)
        accept = partial(self.accepts, draft)
        owed = self.owed(draft)
        kind, box = yield from self.placer.place(
            draft, kinds & self.permitted, accept=accept, labels=owed, **how
        )
        if box is not None and kind == "pillow":
            pair_up(box, draft)
        if box is None or kind not in NEEDS or not (companions := NEEDS[kind][0] & self.permitted):
            return kind, box
        companions = companions.intersection(owed) or companions
        least = NEEDS[kind][1]
        # A table gets all the chairs that were asked for now, while the network is laying out its set.
        asked = sum(want.short(draft.room.boxes) for want in self.standing if want.kind in companions)
        for placed in range(max(least, asked) if least > 1 else least):
            if not (
                yield from self.placer.place(draft, companions, asks=3, accept=serving(box), labels=owed)
            )[1]:
                if placed >= least:
                    break
                draft.take_back(len(draft.pieces) - before)
                return kind, None
        return kind, box

    def accepts(self, draft: Draft, box: Box) -> bool:
        in_tile = self.area is self.rules.floor.polygon or shapely.contains_xy(self.area, box.x, box.y)
        return bool(in_tile) and sensible(draft, self.room_type, box)
