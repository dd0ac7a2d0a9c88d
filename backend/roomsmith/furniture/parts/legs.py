"""Legs, and the bases that chests and sofas stand on."""

from collections.abc import Callable

import numpy as np

from ..curves import SIDES, Point, Span, corners, middle, shrunk, smoothed
from ..design import Draft
from ..materials import SHADOW
from ..model import Material

Base = Callable[[Draft, Material, Span, Span, float], None]  # under a body centred in x, up to a height

_TURNING = smoothed(
    [
        (0.5, 0),
        (0.7, 0.04),
        (0.4, 0.08),
        (0.55, 0.14),
        (0.8, 0.5),
        (1.1, 0.72),
        (0.45, 0.82),
        (1.1, 0.9),
        (0.5, 0.95),
        (0.9, 1),
    ],
    1,
)


def square_leg(k: Draft, material: Material, top: Point, half: float) -> None:
    x, y, z = top
    k.box(material, (x - half, x + half), (y - half, y + half), (0, z), 0.003)


def tapered_leg(k: Draft, material: Material, top: Point, half: float) -> None:
    k.bar(material, (top[0], top[1], 0), top, 0.6 * half, half)


def turned_leg(k: Draft, material: Material, top: Point, half: float) -> None:
    x, y, z = top
    k.lathe(material, _TURNING * (half, 0.8 * z), (x, y), 12)
    k.box(material, (x - half, x + half), (y - half, y + half), (0.8 * z, z))


def splayed_legs(k: Draft, material: Material, foot: Point, splay: float, radius: float) -> None:
    """Four legs whose feet stand at (±x, ±y) and whose tops, at z, are `splay` further in."""
    x, y, z = foot
    for bottom, top in zip(corners(x, y), corners(x - splay, y - splay), strict=True):
        k.rod(material, (*bottom, 0), (*top, z), 0.55 * radius, radius)


def rails(k: Draft, material: Material, x: float, y: float, zs: Span, thickness: float) -> None:
    """A level frame whose outer faces are at ±x and ±y."""
    for side in SIDES:
        k.box(material, (thickness - x, x - thickness), (side * y, side * (y - thickness)), zs)
        k.box(material, (side * x, side * (x - thickness)), (-y, y), zs)


def _feet(xs: Span, ys: Span, inset: float) -> list[tuple[float, float]]:
    across = [*shrunk(xs, inset), *([middle(xs)] if xs[1] - xs[0] > 1.7 else [])]
    return [(x, y) for x in across for y in shrunk(ys, inset)]


def plinth(k: Draft, material: Material, xs: Span, ys: Span, height: float) -> None:
    k.box(material, shrunk(xs, 0.012), (ys[0] + 0.02, ys[1]), (0, height))


def hidden_feet(k: Draft, material: Material, xs: Span, ys: Span, height: float) -> None:
    k.box(SHADOW, shrunk(xs, 0.05), shrunk(ys, 0.05), (0, height), 0)


def block_feet(k: Draft, material: Material, xs: Span, ys: Span, height: float) -> None:
    for x, y in _feet(xs, ys, 0.04):
        tapered_leg(k, material, (x, y, height), 0.028)


def bun_feet(k: Draft, material: Material, xs: Span, ys: Span, height: float) -> None:
    profile = np.array([(0.018, 0), (0.026, 0.2), (0.037, 0.5), (0.034, 0.72), (0.022, 0.85), (0.032, 1)])
    for foot in _feet(xs, ys, 0.05):
        k.lathe(material, profile * (1, height), foot, 12)


def peg_feet(k: Draft, material: Material, xs: Span, ys: Span, height: float) -> None:
    for foot, top in zip(_feet(xs, ys, 0.04), _feet(xs, ys, 0.04 + 0.2 * height), strict=True):
        k.rod(k.palette.wood, (*foot, 0), (*top, height), 0.011, 0.021)


def steel_feet(k: Draft, material: Material, xs: Span, ys: Span, height: float) -> None:
    for x, y in _feet(xs, ys, 0.03):
        square_leg(k, k.palette.metal, (x, y, height), 0.01)
    for y in shrunk(ys, 0.03):
        k.bar(k.palette.metal, (xs[0] + 0.03, y, height - 0.01), (xs[1] - 0.03, y, height - 0.01), 0.009)
