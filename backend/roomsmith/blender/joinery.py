"""Doors and windows, drawn in their wall's frame."""

from itertools import pairwise

import numpy as np

from ..furniture.dice import Dice
from ..furniture.kit import Kit
from ..furniture.model import Material
from ..furniture.palette import Palette
from .partitions import Gap, Partition

PROUD = 0.009  # metres: trim stands out no further, since furniture may touch the wall
LEAF = 0.85  # the usual width of a door's leaf
SASH = 0.72

Span = tuple[float, float]


def _inset(span: Span, by: float) -> Span:
    by = min(by, 0.3 * (span[1] - span[0]))
    return span[0] + by, span[1] - by


def _divide(span: Span, count: int) -> list[Span]:
    return list(pairwise(np.linspace(*span, max(count, 1) + 1).tolist()))


def _frame(
    kit: Kit, material: Material, xs: Span, ys: Span, zs: Span, width: float, foot: bool = True
) -> tuple[Span, Span]:
    """Boards round the inside of a rectangle. Returns what they leave open."""
    inner, (low, high) = _inset(xs, width), _inset(zs, width)
    kit.box(material, (xs[0], inner[0]), ys, zs)
    kit.box(material, (inner[1], xs[1]), ys, zs)
    kit.box(material, inner, ys, (high, zs[1]))
    if foot:
        kit.box(material, inner, ys, (zs[0], low))
    return inner, (low if foot else zs[0], high)


def glazing_depth(wall: Partition) -> float:
    """How far a window's frame is set back from the wall's face."""
    return 0.55 * wall.thickness


class Joiner:
    """Makes all doors and windows of a room to one pattern."""

    def __init__(self, palette: Palette, dice: Dice) -> None:
        self.palette = palette
        self.casing = dice.pick(0.05, 0.065, 0.08)
        self.panels = dice.pick((1, 2), (2, 2), (2, 3), (1, 4)) if palette.front_style != "flat" else None
        self.panes = dice.pick((1, 1), (1, 1), (1, 2), (1, 3), (2, 3))  # across and up each sash
        self.cased_windows = dice.chance(0.5)

    def outer(self, gap: Gap) -> Span:
        """The stretch of wall that an opening takes with its casing."""
        cased = gap.kind == "door" or (gap.kind == "window" and self.cased_windows)
        return gap.xs[0] - cased * self.casing, gap.xs[1] + cased * self.casing

    def _case(self, kit: Kit, wall: Partition, gap: Gap) -> None:
        # Casings end at the corner, and meet halfway to the next opening.
        (left, right), (start, end), (low, high) = self.outer(gap), gap.xs, gap.zs
        left = max(left, 0, *((other.xs[1] + start) / 2 for other in wall.gaps if other.xs[1] <= start))
        right = min(
            right, wall.length, *((other.xs[0] + end) / 2 for other in wall.gaps if other.xs[0] >= end)
        )
        for xs in ((left, start), (end, right)):
            if xs[1] - xs[0] > 0.006:
                kit.box(self.palette.trim, xs, (0, PROUD), (low, high), 0.003)
        kit.box(self.palette.trim, (left, right), (0, PROUD), (high, high + self.casing), 0.003)

    def door(self, kit: Kit, wall: Partition, gap: Gap) -> None:
        self._case(kit, wall, gap)
        xs, zs = _frame(kit, self.palette.trim, gap.xs, (-wall.thickness, 0.002), gap.zs, 0.018, foot=False)
        face = -0.2 * wall.thickness
        ys = (max(face - 0.04, -wall.thickness), face)
        kit.box(
            self.palette.trim, xs, (ys[0], 0.8 * ys[0] + 0.2 * face), zs, 0
        )  # no light gets past the leaves
        leaves = _divide(xs, round(gap.width / LEAF))
        for number, leaf in enumerate(leaves):
            self._leaf(
                kit, _inset(leaf, 0.002), (0.7 * ys[0] + 0.3 * face, face), (zs[0] + 0.006, zs[1] - 0.003)
            )
            if leaf[1] - leaf[0] > 0.4 and gap.height > 1.4:
                self._lever(kit, leaf, face, zs[0] + 1.02, at_end=number % 2 == 0)

    def _leaf(self, kit: Kit, xs: Span, ys: Span, zs: Span) -> None:
        material, (back, face) = self.palette.door, ys
        if self.panels is None or xs[1] - xs[0] < 0.45:
            kit.box(material, xs, ys, zs)
            return
        sunk = face - 0.4 * (face - back)
        kit.box(material, xs, (back, sunk), zs, 0)
        across, up = _frame(kit, material, xs, (sunk, face), zs, 0.11)
        rows = _divide((up[0] - 0.045, up[1] + 0.045), self.panels[1])
        for _, z in rows[:-1]:
            kit.box(material, across, (sunk, face), (z - 0.045, z + 0.045))
        columns = _divide((across[0] - 0.045, across[1] + 0.045), self.panels[0])
        for row in rows:
            for _, x in columns[:-1]:
                kit.box(material, (x - 0.045, x + 0.045), (sunk, face), _inset(row, 0.045))
            for column in columns if self.palette.front_style == "raised" else ():
                kit.box(
                    material,
                    _inset(column, 0.075),
                    (back, 0.3 * sunk + 0.7 * face),
                    _inset(row, 0.075),
                    0.005,
                )

    def _lever(self, kit: Kit, leaf: Span, face: float, z: float, at_end: bool) -> None:
        metal = self.palette.metal
        x, toward = (leaf[1] - 0.06, -1) if at_end else (leaf[0] + 0.06, 1)
        kit.rod(metal, (x, face, z), (x, face + 0.008, z), 0.026)
        kit.rod(metal, (x, face, z - 0.075), (x, face + 0.005, z - 0.075), 0.02)
        kit.rod(metal, (x, face, z), (x, face + 0.045, z), 0.009)
        kit.rod(metal, (x - 0.009 * toward, face + 0.045, z), (x + 0.12 * toward, face + 0.045, z), 0.009)

    def window(self, kit: Kit, wall: Partition, gap: Gap) -> None:
        material, face, low = self.palette.window_frame, -glazing_depth(wall), gap.zs[0]
        depth = wall.thickness + face
        if self.cased_windows:
            self._case(kit, wall, gap)
        if low > 0.2:
            left, right = self.outer(gap)
            kit.box(self.palette.trim, gap.xs, (face, 0), (low - 0.01, low + 0.004), 0)
            kit.box(
                self.palette.trim,
                (max(left, 0), min(right, wall.length)),
                (0, PROUD),
                (low - 0.03, low + 0.004),
            )
        xs, zs = _frame(kit, material, gap.xs, (-wall.thickness, face - 0.15 * depth), gap.zs, 0.035)
        ys = (face - 0.8 * depth, face)
        for number, sash in enumerate(_divide(xs, round(gap.width / SASH))):
            across, up = _frame(kit, material, sash, ys, zs, 0.04)
            kit.box(self.palette.glass, _inset(sash, 0.01), (face - 0.5 * depth, face - 0.45 * depth), zs, 0)
            for _, x in _divide(across, self.panes[0])[:-1]:
                kit.box(material, (x - 0.009, x + 0.009), (face - 0.7 * depth, face - 0.2 * depth), up)
            for _, z in _divide(up, min(self.panes[1], round(gap.height / 0.4)))[:-1]:
                kit.box(material, across, (face - 0.72 * depth, face - 0.18 * depth), (z - 0.009, z + 0.009))
            if face < -0.03 and gap.height > 0.5:
                x, z = (sash[0] + 0.02 if number % 2 else sash[1] - 0.02), sum(zs) / 2
                kit.box(
                    self.palette.metal, (x - 0.011, x + 0.011), (face, face + 0.012), (z - 0.03, z + 0.03)
                )
                kit.box(
                    self.palette.metal,
                    (x - 0.008, x + 0.008),
                    (face + 0.012, face + 0.026),
                    (z - 0.11, z + 0.01),
                )
