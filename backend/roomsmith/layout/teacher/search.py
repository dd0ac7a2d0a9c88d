"""Follows the recipes several times over and keeps the best room."""

import math
import random
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from ...core.room import Room
from ...library.catalogue import Catalogue
from ..arrangement import Arrangement
from ..boxes import Box
from ..essentials import ESSENTIALS, expected, lacking
from ..floor import Floor
from ..kinds import mounts
from ..rules import Rules
from .placements import PLACES
from .recipe import Recipe, Scheme, choices, recipes, schemes
from .site import Site

_COMFORTS = (1.0, 0.6, 0.3, 0.0)
_OPTIONS_TRIED = 5


def teach(
    room: Room,
    rng: np.random.Generator,
    catalogue: Catalogue,
    *,
    effort: int = 3,
    fullness: float | None = None,
) -> Room:
    """Furnishes an empty room. `effort` is the number of drafts at each level of comfort.

    The room's "fullness" key records how full it was meant to be, which the network learns to follow.
    """
    dice = random.Random(int(rng.integers(2**63)))
    fullness = round(dice.triangular(0, 1), 2) if fullness is None else fullness
    rules = Rules(Floor(room), strict=True)
    area = rules.floor.area
    roominess = min(1.0, max(0.0, math.log(area / ESSENTIALS[room.room_type][0]) / math.log(4)))
    suited = [s for s in schemes()[room.room_type] if s.area[0] <= area < s.area[1]]
    needed = expected(room.room_type, area) or [e for e in ESSENTIALS[room.room_type][1] if not e.area]

    drafts: list[tuple[tuple[int, float], _Draft, Scheme]] = []
    for comfort in _COMFORTS:
        empty = Arrangement(rules, [], comfort)
        scheme = dice.choices(suited, [scheme.weight for scheme in suited])[0]
        for _ in range(effort):
            draft = _Draft(empty.fork(), catalogue, dice, roominess, fullness)
            for step in scheme.essentials:
                draft.follow(step, None)
            missing = len(lacking(needed, (box.kind for box in draft.room.boxes)))
            drafts.append(((-missing, draft.worth + comfort + 0.3 * dice.random()), draft, scheme))
            if missing:
                scheme = dice.choices(suited, [scheme.weight for scheme in suited])[0]
        if any(score[0] == 0 for score, _, _ in drafts):
            break
    _, best, scheme = max(drafts, key=lambda entry: entry[0])
    best.finish(scheme)
    objects = tuple(box.to_piece() for box in best.room.boxes)
    return replace(room, objects=objects, extra=room.extra | {"fullness": fullness})


@dataclass
class _Draft:
    room: Arrangement
    catalogue: Catalogue
    dice: random.Random
    roominess: float
    fullness: float
    worth: float = 0.0
    pending: list[tuple[str, Box | None]] = field(default_factory=list)

    def finish(self, scheme: Scheme) -> None:
        """All that stands on the floor first, each piece followed by its companions; then the rest."""
        dressing = []
        steps = [*self.pending, *((step, None) for step in scheme.extras)]
        while steps:
            step, parent = steps.pop(0)
            first = choices(step)[0][0]
            if not first.units and (first.z or first.place == "on" or mounts(first.category)[0] != "floor"):
                dressing.append((step, parent))
                continue
            self.pending = []
            self.follow(step, parent)
            steps[:0] = self.pending
        while dressing:
            self.pending = []
            self.follow(*dressing.pop(0))
            dressing[:0] = self.pending

    def follow(self, step: str, parent: Box | None) -> bool:
        area = self.room.floor.area
        for tier in choices(step):
            suited = [recipe for recipe in tier if recipe.area[0] <= area < recipe.area[1]]
            for recipe in sorted(suited, key=lambda recipe: self.dice.expovariate(recipe.weight)):
                turns = [self._wanted(recipe) for _ in range(1 + int(area / recipe.every))]
                if not any(turns):
                    return False
                if any([self._place(recipe, parent) for wanted in turns if wanted]):  # noqa: C419 (all must run)
                    return True
        return False

    def _wanted(self, recipe: Recipe) -> bool:
        # A room far larger than a piece needs would look bare without it.
        spare = min(1.0, 1.6 * max(recipe.area[0], 12) / self.room.floor.area) if recipe.area[0] else 1.0
        return self.dice.random() < recipe.chance ** (spare * 6 ** (1 - 2 * self.fullness))

    def _place(self, recipe: Recipe, parent: Box | None) -> bool:
        site = Site(self.room, self.catalogue, self.dice, self.roominess, recipe, parent)
        count, waiting, worth = len(self.room.boxes), len(self.pending), self.worth
        for option in islice(PLACES[recipe.place](site), _OPTIONS_TRIED):
            placed = [box for box in option if self.room.add(box)]
            if len(placed) >= (len(recipe.units) or recipe.least):
                owners = [recipes()[name] for name in recipe.units] or [recipe] * len(placed)
                self.pending += [
                    (s, box) for box, owner in zip(placed, owners, strict=True) for s in owner.then
                ]
                self.pending += [(step, placed[0]) for step in recipe.then if recipe.units]
                if all(self.follow(step, placed[0]) for step in recipe.needs):
                    self.worth += recipe.worth * (1 if recipe.units else len(placed))
                    return True
            self.room.truncate(count)
            del self.pending[waiting:]
            self.worth = worth
        return False
