"""Seeded choices that are the same in every process and Python version."""

import random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Draws only through `random.random`, the one method whose stream Python promises to keep."""

    def __init__(self, seed: str) -> None:
        self._draw = random.Random(seed).random

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self._draw()

    def below(self, count: int) -> int:
        return int(self._draw() * count)

    def chance(self, probability: float) -> bool:
        return self._draw() < probability

    def pick(self, *options: T) -> T:
        return options[self.below(len(options))]
