"""Finds the assets of nearest size, in a time that hardly depends on how many there are."""

from collections.abc import Iterable
from math import log
from typing import Generic, TypeVar

import numpy as np

from ..core.categories import Size

Item = TypeVar("Item")
Cell = tuple[int, int, int]

# Sizes are compared by ratio, on a grid. The offset keeps a rug's thickness from deciding its choice.
_STEPS_PER_E = 40
_OFFSET = 0.1  # metres
_MAX_TIES = 32  # sizes; each stands for all the assets that have it
_MAX_REMEMBERED = 20_000


def _cell(size: Size) -> Cell:
    width, depth, height = size
    return (
        int(log(width / _OFFSET + 1) * _STEPS_PER_E),
        int(log(depth / _OFFSET + 1) * _STEPS_PER_E),
        int(log(height / _OFFSET + 1) * _STEPS_PER_E),
    )


class SizeIndex(Generic[Item]):
    """Items by size. One counts as tied with the nearest if it is at most `margin` (a ratio) further off."""

    def __init__(self, items: Iterable[tuple[Size, Item]], margin: float) -> None:
        groups: dict[Cell, list[Item]] = {}
        for size, item in items:
            groups.setdefault(_cell(size), []).append(item)
        self._groups = list(groups.values())
        cells = np.array(list(groups), dtype=np.float32).T  # (3, G); whole numbers, so the sums are exact
        # |a - q|² = [a, |a|², 1] · [-2q, 1, |q|²]: all distances in one product.
        self._terms = np.vstack([cells, (cells**2).sum(axis=0), np.ones_like(cells[0])])  # (5, G)
        self._margin = margin * _STEPS_PER_E
        self._ties: dict[Cell, list[int]] = {}

    def pick(self, size: Size, draw: float) -> Item:
        """One of the near ties, chosen by `draw` in [0, 1); 0 gives the nearest."""
        cell = _cell(size)
        ties = self._ties.get(cell) or self._search(cell)
        index, rest = divmod(draw * len(ties), 1)
        group = self._groups[ties[int(index)]]
        return group[int(rest * len(group))]

    def _search(self, cell: Cell) -> list[int]:
        x, y, z = cell
        query = np.array((-2 * x, -2 * y, -2 * z, 1, x * x + y * y + z * z), dtype=np.float32)
        squared = query @ self._terms  # (G,)
        (near,) = (squared <= (float(squared[squared.argmin()]) ** 0.5 + self._margin) ** 2).nonzero()
        ties: list[int] = near[squared[near].argsort(kind="stable")[:_MAX_TIES]].tolist()
        if len(self._ties) < _MAX_REMEMBERED:
            self._ties[cell] = ties
        return ties
