"""Finds the assets of nearest size, in a time that hardly depends on how many there are."""

from collections.abc import Iterable
from itertools import product
from math import hypot, log
from typing import Generic, TypeVar

import numpy as np

from ..core.categories import Size

Item = TypeVar("Item")

# Sizes are compared by ratio, on a grid with steps of 2.5%. A cell's three numbers are packed into one.
_STEPS_PER_E = 40
_OFFSET = 0.1  # metres; it keeps a rug's thickness from deciding its choice
_BASE = 4096
_MAX_TIES = 32  # sizes; each stands for all the assets that have it
_MAX_REMEMBERED = 2_000  # for each category, so that a backend soon stops growing
# Among many sizes, the cells round about hold enough near ties, and looking there beats measuring them all.
_MANY, _ENOUGH = 1000, 3
_ROUND_ABOUT = [
    (x * _BASE + y) * _BASE + z
    for x, y, z in sorted(product(range(-2, 3), repeat=3), key=lambda step: hypot(*step))
    if hypot(x, y, z) < 2.3
]


def _cell(size: Size) -> int:
    width, depth, height = size
    x, y = int(log(width / _OFFSET + 1) * _STEPS_PER_E), int(log(depth / _OFFSET + 1) * _STEPS_PER_E)
    return (x * _BASE + y) * _BASE + int(log(height / _OFFSET + 1) * _STEPS_PER_E)


def _unpacked(cell: int) -> tuple[int, int, int]:
    return cell // _BASE**2, cell // _BASE % _BASE, cell % _BASE


class SizeIndex(Generic[Item]):
    """Items by size. One counts as tied with the nearest if it is at most `margin` (a ratio) further off."""

    def __init__(self, items: Iterable[tuple[Size, Item]], margin: float) -> None:
        self._by_cell: dict[int, list[Item]] = {}
        for size, item in items:
            self._by_cell.setdefault(_cell(size), []).append(item)
        self._groups = list(self._by_cell.values())
        # (3, G). They are whole numbers, so the sums are exact and every machine chooses alike.
        cells = np.array([_unpacked(cell) for cell in self._by_cell], dtype=np.float32).T
        # |a - q|² = [a, |a|², 1] · [-2q, 1, |q|²]: all distances in one product.
        self._terms = np.vstack([cells, (cells**2).sum(axis=0), np.ones_like(cells[0])])  # (5, G)
        self._margin = margin * _STEPS_PER_E
        self._ties: dict[int, list[list[Item]]] = {}

    def pick(self, size: Size, draw: float) -> Item:
        """One of the near ties, chosen by `draw` in [0, 1); 0 gives the nearest."""
        cell = _cell(size)
        ties = self._ties.get(cell)
        if ties is None:
            ties = self._round_about(cell) or self._search(cell)
            if len(self._ties) < _MAX_REMEMBERED:
                self._ties[cell] = ties
        index, rest = divmod(draw * len(ties), 1)
        group = ties[int(index)]
        return group[int(rest * len(group))]

    def _round_about(self, cell: int) -> list[list[Item]]:
        if len(self._groups) < _MANY:
            return []
        find = self._by_cell.get
        ties = [group for step in _ROUND_ABOUT if (group := find(cell + step))]
        return ties if len(ties) >= _ENOUGH else []

    def _search(self, cell: int) -> list[list[Item]]:
        x, y, z = _unpacked(cell)
        query = np.array((-2 * x, -2 * y, -2 * z, 1, x * x + y * y + z * z), dtype=np.float32)
        squared = query @ self._terms  # (G,)
        (near,) = (squared <= (float(squared[squared.argmin()]) ** 0.5 + self._margin) ** 2).nonzero()
        return [self._groups[i] for i in near[squared[near].argsort(kind="stable")[:_MAX_TIES]].tolist()]
