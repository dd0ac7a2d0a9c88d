"""What a placement works with: the room so far, the recipe, its parent, and the dice."""

import random
from dataclasses import dataclass

from ...core.assets import Fit
from ...core.categories import CATEGORIES, Size
from ...library.catalogue import Catalogue
from ..arrangement import Arrangement
from ..boxes import Box
from .recipe import Range, Recipe

Option = list[Box]  # one way to place a recipe's piece or set


@dataclass(slots=True)
class Site:
    room: Arrangement
    catalogue: Catalogue
    dice: random.Random
    roominess: float  # 0 for a cramped room of its type, 1 for a grand one
    recipe: Recipe
    above: Box | None  # the piece that named this recipe

    @property
    def parent(self) -> Box:
        assert self.above is not None, "this placement needs a parent: name its recipe in `then` or `needs`"
        return self.above

    def between(self, bounds: Range) -> float:
        return round(self.dice.uniform(*bounds), 2)

    def shuffled(self, items: tuple | list) -> list:
        return self.dice.sample(items, len(items))

    def widths(self, recipe: Recipe | None = None) -> Range:
        recipe = recipe or self.recipe
        category = CATEGORIES[recipe.category]
        return recipe.width or (category.smallest[0], category.largest[0])

    def size(self, recipe: Recipe | None = None) -> Size:
        recipe = recipe or self.recipe
        category = CATEGORIES[recipe.category]
        ranges = (recipe.width, recipe.depth, recipe.height)
        (w0, w1), (d0, d1), heights = (
            given or usual
            for given, usual in zip(
                ranges, zip(category.smallest, category.largest, strict=True), strict=True
            )
        )
        grandeur = (0.55 * self.dice.random() + 0.45 * self.roominess) * (0.15 + 0.85 * self.room.comfort)
        width = w0 + (w1 - w0) * grandeur
        if recipe.share:
            width = min(w1, max(w0, 2 * self.parent.hx * self.dice.uniform(*recipe.share)))
        depth = width if recipe.square else d0 + (d1 - d0) * (0.7 * grandeur + 0.3 * self.dice.random())
        height = width * self.dice.uniform(*recipe.aspect) if recipe.aspect else self.dice.uniform(*heights)
        return round(width, 2), round(depth, 2), round(height, 2)

    def fit(self, size: Size | None = None, category: str = "") -> Fit:
        return self.catalogue.retrieve(
            category or self.recipe.category, size or self.size(), self.dice.random()
        )

    def box(self, fit: Fit, frame: Box, x: float, y: float, turn: float = 0.0, z: float = 0.0) -> Box:
        """A piece at (x, y) of another box's frame."""
        return Box.of_fit(fit.category, fit, frame.at(x, y), frame.yaw + turn, z)
