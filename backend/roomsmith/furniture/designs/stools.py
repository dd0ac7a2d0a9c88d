"""Seats without backs: stools, benches and ottomans."""

import numpy as np

from ...core.assets import Shape, Solid, Surface
from ..curves import QUARTER, SIDES, arc, around, bays, corners, shrunk, smoothed, spaced
from ..design import Design, Draft, flat_top
from ..materials import BLACK
from ..parts.cloth import tufting
from ..parts.legs import (
    block_feet,
    bun_feet,
    peg_feet,
    rails,
    splayed_legs,
    square_leg,
    steel_feet,
    turned_leg,
)
from .tables import splayed_table, steel_table


def _whole(x: float, y: float, h: float) -> Shape:
    return Shape(solids=(Solid(-x, -y, 0, x, y, h),))


def turned_stool(k: Draft) -> None:
    x, y, h = k.extent
    k.slab(k.palette.wood, (-0.92 * x, 0.92 * x), (-0.92 * y, 0.92 * y), (h - 0.035, h), bevel=0.01)
    wood = k.palette.carcass
    splayed_legs(k, wood, (x - 0.011, y - 0.011, h - 0.03), 0.45 * x, 0.02)
    rungs = corners(0.84 * x - 0.011, y - 0.16 * x - 0.011)
    for i in range(4):
        z = 0.35 * h + 0.025 * (i % 2 - 0.5)
        k.rod(wood, (*rungs[i - 1], z), (*rungs[i], z), 0.009)


def padded_stool(k: Draft) -> None:
    x, y, h = k.extent
    k.soft(k.palette.accent, (-x, x), (-y, y), (h - 0.075, h), 0.028, (0, 0, 0.014), 0.002)
    for place in corners(x - 0.03, y - 0.03):
        square_leg(k, k.palette.wood, (*place, h - 0.06), 0.017)
    for zs in ((h - 0.11, h - 0.06), around(0.32 * h, 0.028)):
        rails(k, k.palette.wood, x - 0.02, y - 0.02, zs, 0.018)


def _round_pad(k: Draft, low: float) -> None:
    x, y, h = k.extent
    profile = (
        (0.02, low),
        (0.004, low + 0.008),
        (0, low + 0.025),
        (0, h - 0.035),
        (0.008, h - 0.016),
        (0.03, h - 0.006),
        (0.6 * min(x, y), h),
    )
    k.loft(k.palette.accent, [(x - inset, y - inset, z) for inset, z in profile], sides=32)
    k.tube(k.palette.accent, arc(x - 0.005, y - 0.005, h - 0.018, steps=32), 0.004)


def gas_lift_stool(k: Draft) -> None:
    x, y, h = k.extent
    metal = k.palette.metal
    k.lathe(
        metal,
        [(0.95 * min(x, y), 0), (0.93 * min(x, y), 0.008), (0.05, 0.025), (0.027, 0.06), (0.027, 0.6 * h)],
        sides=32,
    )
    k.rod(BLACK, (0, 0, 0.6 * h), (0, 0, h - 0.07), 0.018)
    with k.at(y=-0.35 * y):
        k.tube(metal, arc(0.7 * x, 0.45 * y, 0.38 * h), 0.009)
    _round_pad(k, h - 0.075)


def wire_stool(k: Draft) -> None:
    x, y, h = k.extent
    k.slab(k.palette.wood, (-0.9 * x, 0.9 * x), (-0.9 * y, 0.9 * y), (h - 0.028, h), 0.07, 0.008)
    for foot, top in zip(corners(x - 0.009, y - 0.009), corners(0.65 * x, 0.65 * y), strict=True):
        k.rod(k.palette.metal, (*foot, 0), (*top, h - 0.025), 0.009)
    rails(k, k.palette.metal, 0.87 * x, 0.87 * y, around(0.35 * h, 0.012), 0.012)


def _cushion_top(x: float, y: float, h: float) -> Shape:
    return Shape((Surface(-0.7 * x, -0.6 * y, 0.7 * x, 0.6 * y, h - 0.002),))


def padded_bench(k: Draft) -> None:
    x, y, h = k.extent
    k.soft(k.palette.accent, (-x, x), (-y, y), (h - 0.11, h), 0.03, (0, 0, 0.008), 0.002)
    rails(k, k.palette.wood, x - 0.02, y - 0.02, (h - 0.15, h - 0.1), 0.02)
    leg = k.dice.pick(turned_leg, square_leg)
    for place in corners(x - 0.04, y - 0.04):
        leg(k, k.palette.wood, (*place, h - 0.1), 0.024)


def plank_bench(k: Draft) -> None:
    x, y, h = k.extent
    for board in bays((-y, y), 0.12):
        k.box(k.palette.wood, (-x, x), board, (h - 0.035, h), 0.003)
    for side in SIDES:
        k.box(
            k.palette.carcass, around(side * (x - 0.12), 0.04), shrunk((-y, y), 0.02), (0, h - 0.035), 0.004
        )
    for slat in spaced((0.03 - y, y - 0.03), 0.08):
        k.box(k.palette.carcass, (0.12 - x, x - 0.12), around(slat, 0.05), (0.12, 0.14))


def box_ottoman(k: Draft) -> None:
    x, y, h = k.extent
    base, lift = k.dice.pick((block_feet, 0.05), (peg_feet, 0.13), (steel_feet, 0.12))
    base(k, k.palette.wood, (0.02 - x, x - 0.02), (0.02 - y, y - 0.02), lift + 0.005)
    k.soft(k.palette.upholstery, (0.006 - x, x - 0.006), (0.006 - y, y - 0.006), (lift, h - 0.11), 0.02)
    k.soft(k.palette.upholstery, (-x, x), (-y, y), (h - 0.125, h), 0.04, (0.005, 0.005, 0.02), 0.005)


def buttoned_ottoman(k: Draft) -> None:
    x, y, h = k.extent
    bun_feet(k, k.palette.wood, (0.01 - x, x - 0.01), (0.01 - y, y - 0.01), 0.095)
    k.soft(k.palette.accent, (-x, x), (-y, y), (0.09, h - 0.035), 0.025)
    with k.at(z=h - 0.036, tilt=-QUARTER):
        tufting(k, k.palette.accent, (0.012 - x, x - 0.012), -0.002, (0.012 - y, y - 0.012), 0.04)


def drum_ottoman(k: Draft) -> None:
    x, y, _ = k.extent
    k.slab(k.palette.metal, (0.015 - x, x - 0.015), (0.015 - y, y - 0.015), (0, 0.045))
    _round_pad(k, 0.04)


def pouf(k: Draft) -> None:
    """Sewn from gores."""
    x, y, h = k.extent
    radius, z = smoothed([(0.01, 0), (0.85, 0), (1.06, 0.3), (1.04, 0.75), (0.75, 1.02), (0.01, 0.97)]).T[
        ..., None
    ]
    angles = np.linspace(0, 2 * np.pi, 73)
    radius = radius * (0.95 + 0.05 * np.abs(np.sin(6 * angles)) ** 0.5)
    points = np.stack([x * radius * np.cos(angles), y * radius * np.sin(angles), h * z + 0 * angles], axis=-1)
    k.sheet(
        k.decor.pick(k.palette.accent, *k.palette.cushions),
        points,
        np.stack([x * angles + 0 * z, h * z - x * radius * np.sign(z - 0.5)], axis=-1),
    )


_SMALL_AND_ROUND = ((0.38, 0.38, 0.34), (0.62, 0.62, 0.46))
DESIGNS = {
    "stool": tuple(
        Design(draw, _whole, square=True) for draw in (turned_stool, padded_stool, gas_lift_stool, wire_stool)
    ),
    "bench": (
        Design(padded_bench, _cushion_top),
        Design(plank_bench, flat_top),
        Design(splayed_table, flat_top),
        Design(steel_table, flat_top),
    ),
    "ottoman": (
        Design(box_ottoman),
        Design(buttoned_ottoman),
        Design(drum_ottoman, suits=_SMALL_AND_ROUND, square=True),
        Design(pouf, suits=_SMALL_AND_ROUND, square=True),
    ),
}
