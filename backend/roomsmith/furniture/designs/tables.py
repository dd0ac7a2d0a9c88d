"""Dining, coffee, side and console tables."""

from functools import partial

import numpy as np

from ...core.assets import Shape, Solid
from ...core.categories import Size
from ..curves import SIDES, UNDIVIDED, arc, around, bays, corners, filleted, shrunk, smoothed, spokes
from ..design import Design, Draft, flat_top, round_top
from ..materials import GLASS, WHITE
from ..parts.cases import Column, chest, open_shelves
from ..parts.cloth import drape
from ..parts.fronts import Cell, drawer
from ..parts.legs import peg_feet, rails, splayed_legs, square_leg, tapered_leg, turned_leg
from ..parts.props import fill_shelf

APRON = 0.1  # the most that a top and its frame take of the height


def legged_shape(near: float, far: float, x: float, y: float, h: float, top: float = APRON) -> Shape:
    """A top on four legs, each between `near` and `far` from the edges."""
    legs = (
        Solid(x0, y0, 0, x0 + far - near, y0 + far - near, h - top)
        for x0 in (near - x, x - far)
        for y0 in (near - y, y - far)
    )
    return Shape(flat_top(x, y, h).surfaces, (Solid(-x, -y, h - top, x, y, h), *legs))


def _lower_shelf(k: Draft, x: float, y: float, z: float) -> None:
    k.box(k.palette.wood, (-x, x), (-y, y), (z - 0.018, z))
    fill_shelf(k, (0.06 - x, x - 0.06), (0.04 - y, y - 0.03), (z, min(z + 0.25, k.extent[2] - 0.14)), 0)


def _runner(k: Draft) -> None:
    """On some tables that are large enough to eat at."""
    x, y, h = k.extent
    if h > 0.7 and y > 0.39 and k.decor.chance(0.35):
        k.box(
            k.decor.pick(*k.palette.cushions), (0.08 - x, x - 0.08), (-0.17, 0.17), (h - 0.001, h + 0.0008), 0
        )


def _legs_and_apron(k: Draft, under: float, inset: float) -> None:
    x, y, _ = k.extent
    half = min(0.036, 0.012 + 0.045 * y)
    leg = k.dice.pick(square_leg, tapered_leg, turned_leg)
    for place in corners(x - inset - half, y - inset - half):
        leg(k, k.palette.carcass, (*place, under), half)
    rails(k, k.palette.carcass, x - inset - 0.008, y - inset - 0.008, (under - 0.065, under), 0.02)


def apron_table(k: Draft, shelved: bool = False) -> None:
    x, y, h = k.extent
    for board in bays((-y, y), k.dice.pick(0.16, UNDIVIDED)):
        k.box(k.palette.wood, (-x, x), board, (h - 0.032, h), 0.003)
    _legs_and_apron(k, h - 0.032, 0.03)
    _runner(k)
    if shelved:
        _lower_shelf(k, x - 0.045, y - 0.045, 0.12)


def laid_table(k: Draft) -> None:
    x, y, h = k.extent
    cloth = k.decor.pick(k.palette.sheets, k.palette.cushions[1], k.palette.cushions[3])
    drape(k, cloth, (0.02 - x, x - 0.02), (0.02 - y, y - 0.02), h, (0.15, 0.15, 0.15), 0.006, 0.014)
    _legs_and_apron(k, h - 0.01, 0.04)


def splayed_table(k: Draft) -> None:
    x, y, h = k.extent
    wood, splay = k.palette.wood, min(0.07, 0.2 * y)
    k.slab(
        wood,
        (-x, x),
        (-y, y),
        (h - 0.026, h),
        k.dice.pick(0.02, 0.07),
        0.008,
    )
    splayed_legs(k, wood, (x - 0.05, y - 0.05, h - 0.025), splay, min(0.03, 0.014 + 0.03 * y))
    rails(k, wood, x - 0.042 - splay, y - 0.042 - splay, (h - 0.075, h - 0.026), 0.018)
    _runner(k)


def steel_table(k: Draft, shelved: bool = False) -> None:
    x, y, h = k.extent
    metal, half = k.palette.metal, min(0.022, 0.005 + 0.025 * y)
    top = k.dice.pick(k.palette.wood, k.palette.wood, k.palette.stone, GLASS if shelved else k.palette.wood)
    under = h - (0.01 if top is GLASS else 0.03)
    k.box(top, (-x, x), (-y, y), (under, h))
    for place in corners(x - half - 0.003, y - half - 0.003):
        square_leg(k, metal, (*place, under - 0.0005), half)
    rails(k, metal, x - 0.004, y - 0.004, (under - 2 * half, under - 0.001), 1.8 * half)
    if shelved:
        rails(k, metal, x - 0.004, y - 0.004, (0.1, 0.118), 1.8 * half)
        _lower_shelf(k, x - 0.02, y - 0.02, 0.125)


def hairpin_table(k: Draft) -> None:
    x, y, h = k.extent
    k.slab(k.palette.wood, (-x, x), (-y, y), (h - 0.034, h), 0.03, 0.005)
    for sx, sy in corners(1, 1):
        pin = [
            (x - 0.13, y - 0.05, h - 0.03),
            (x - 0.05, y - 0.036, 0.005),
            (x - 0.036, y - 0.05, 0.005),
            (x - 0.05, y - 0.13, h - 0.03),
        ]
        k.tube(k.palette.metal, filleted(np.array(pin) * (sx, sy, 1), 0.012), 0.0055)


def _trestle_place(x: float) -> float:
    return x - min(0.2, 0.2 * x)


def trestle_table(k: Draft) -> None:
    x, y, h = k.extent
    wood, reach, crossed = k.palette.carcass, 0.75 * y, k.dice.chance(0.5)
    for board in bays((-y, y), 0.2):
        k.box(k.palette.wood, (-x, x), board, (h - 0.042, h), 0.003)
    for side in SIDES:
        place = side * _trestle_place(x)
        for zs in ((0, 0.055), (h - 0.095, h - 0.042)):
            k.box(wood, around(place, 0.075), (-reach, reach), zs, 0.01)
        for lean in SIDES:
            foot, head = (0.7, -0.7) if crossed else (0.3, 0.3)
            k.bar(
                wood,
                (place, lean * foot * reach, 0.05),
                (place, lean * head * reach, h - 0.09),
                0.03 + 0.001 * lean,
            )
        k.box(wood, around(place, 0.04), (-0.3 * reach, 0.3 * reach), around(h / 2 - 0.02, 0.06))
    k.box(wood, (-_trestle_place(x), _trestle_place(x)), (-0.018, 0.018), around(h / 2 - 0.02, 0.07))
    _runner(k)


def _trestle_shape(x: float, y: float, h: float) -> Shape:
    place = _trestle_place(x)
    ends = (
        Solid(side * place - 0.04, -0.75 * y, 0, side * place + 0.04, 0.75 * y, h - APRON) for side in SIDES
    )
    stretcher = Solid(-place, -0.02, h / 2 - 0.06, place, 0.02, h / 2 + 0.02)
    return Shape(flat_top(x, y, h).surfaces, (Solid(-x, -y, h - APRON, x, y, h), stretcher, *ends))


def pedestal_table(k: Draft) -> None:
    x, y, h = k.extent
    foot = max(0.5 * min(x, y), 0.12)
    if k.dice.chance(0.5):
        k.slab(
            k.dice.pick(k.palette.stone, k.palette.wood, WHITE), (-x, x), (-y, y), (h - 0.022, h), bevel=0.006
        )
        stem = smoothed(
            [
                (foot, 0.008),
                (0.2 * foot, 0.05),
                (0.1 * foot, 0.5 * h),
                (0.15 * foot, h - 0.08),
                (0.5 * foot, h - 0.02),
            ]
        )
        k.lathe(k.dice.pick(WHITE, k.palette.metal), [(foot, 0), *stem.tolist()], sides=32)
        return
    wood = k.palette.carcass
    k.slab(k.palette.wood, (-x, x), (-y, y), (h - 0.028, h), bevel=0.007)
    k.slab(wood, (-0.85 * x, 0.85 * x), (-0.85 * y, 0.85 * y), (h - 0.07, h - 0.028))
    column = smoothed(
        [
            (0.25, 0.12),
            (0.28, 0.3),
            (0.12, 0.33),
            (0.36, 0.45),
            (0.14, 0.72),
            (0.26, 0.78),
            (0.15, 0.82),
            (0.3, 0.94),
        ],
        1,
    )
    k.lathe(wood, column * (foot, h), sides=16)
    for dx, dy in spokes(4, 0.785):
        toe = smoothed([(0.1, 0.24 * h), (0.6, 0.22 * h), (0.85, 0.03), (1.15, 0.016)])
        k.band(
            wood, np.stack([toe[:, 0] * dx * foot, toe[:, 0] * dy * foot, toe[:, 1]], axis=1), 0.032, 0.032
        )


def _pedestal_shape(x: float, y: float, h: float) -> Shape:
    foot = max(0.5 * min(x, y), 0.12)
    stem = 0.4 * foot
    solids = (
        Solid(-x, -y, h - APRON, x, y, h),
        Solid(-stem, -stem, 0, stem, stem, h),
        Solid(-foot, -foot, 0, foot, foot, 0.28 * h),
    )
    return Shape(round_top(x, y, h).surfaces, solids)


def round_table(k: Draft) -> None:
    x, y, h = k.extent
    k.slab(k.dice.pick(k.palette.wood, k.palette.wood, WHITE), (-x, x), (-y, y), (h - 0.026, h), bevel=0.008)
    splayed_legs(
        k, k.palette.wood, (0.66 * x, 0.66 * y, h - 0.025), 0.12 * min(x, y), min(0.028, 0.012 + 0.03 * y)
    )
    rails(k, k.palette.wood, 0.56 * x, 0.56 * y, (h - 0.07, h - 0.026), 0.018)


def _round_shape(x: float, y: float, h: float) -> Shape:
    splay = 0.12 * min(x, y) + 0.03
    spans = [((-0.66 * r - 0.02, splay - 0.66 * r), (0.66 * r - splay, 0.66 * r + 0.02)) for r in (x, y)]
    legs = (Solid(x0, y0, 0, x1, y1, h - APRON) for x0, x1 in spans[0] for y0, y1 in spans[1])
    return Shape(round_top(x, y, h).surfaces, (Solid(-x, -y, h - APRON, x, y, h), *legs))


def ring_table(k: Draft) -> None:
    x, y, h = k.extent
    k.slab(k.dice.pick(k.palette.stone, k.palette.wood), (-x, x), (-y, y), (h - 0.02, h))
    for z in (0.008, h - 0.028):
        k.tube(k.palette.metal, arc(x - 0.015, y - 0.015, z, steps=36), 0.008)
    for dx, dy in spokes(k.dice.pick(3, 4, 12)):
        k.rod(
            k.palette.metal,
            (dx * (x - 0.015), dy * (y - 0.015), 0.008),
            (dx * (x - 0.015), dy * (y - 0.015), h - 0.028),
            0.006,
        )


def fluted_drum(k: Draft) -> None:
    x, y, h = k.extent
    k.slab(k.dice.pick(k.palette.wood, k.palette.stone), (-x, x), (-y, y), (h - 0.028, h), bevel=0.007)
    k.slab(k.palette.wood, (-0.72 * x, 0.72 * x), (-0.72 * y, 0.72 * y), (0, h - 0.028))
    for dx, dy in spokes(round(75 * (x + y))):
        k.rod(
            k.palette.wood,
            (0.72 * x * dx, 0.72 * y * dy, 0),
            (0.72 * x * dx, 0.72 * y * dy, h - 0.028),
            0.014,
        )


def box_table(k: Draft) -> None:
    columns: list[Column] = [[(drawer, 1)], [(open_shelves, 1)]]
    chest(k, columns[: 1 + (k.extent[0] > 0.4)], peg_feet, k.extent[2] - 0.22, fronts=k.palette.paint)


def drawer_console(k: Draft) -> None:
    x, y, h = k.extent
    wood, leg = k.palette.carcass, k.dice.pick(tapered_leg, turned_leg)
    k.box(k.palette.wood, (-x, x), (-y, y), (h - 0.025, h), 0.006)
    xs, ys, zs = (0.06 - x, x - 0.06), (0.046 - y, y - 0.02), (h - 0.15, h - 0.025)
    k.box(wood, shrunk(xs, -0.03), ys, zs)
    for place in bays(xs, 0.42):
        drawer(k, Cell(wood, place, ys, shrunk(zs, 0.008)))
    for place in corners(x - 0.04, y - 0.04):
        leg(k, wood, (*place, h - 0.025), 0.021)
    if k.dice.chance(0.6):
        _lower_shelf(k, x - 0.04, y - 0.04, 0.16)


def _round(*sizes: Size) -> tuple[Design, ...]:
    draws = (round_table, pedestal_table, ring_table, fluted_drum)
    return tuple(Design(draw, round_top, (sizes[0], sizes[1]), square=True, variations=4) for draw in draws)


_SHELVED_APRON = Design(partial(apron_table, shelved=True), flat_top)
_SHELVED_STEEL = Design(partial(steel_table, shelved=True), flat_top)
_ROUND_DINING = ((0.75, 0.75, 0.73), (1.3, 1.3, 0.78))
_OBLONG_DINING = ((0.7, 0.65, 0.73), (2.8, 1.1, 0.78))
DESIGNS = {
    "dining_table": (
        Design(apron_table, partial(legged_shape, 0.028, 0.105), _OBLONG_DINING, variations=8),
        Design(splayed_table, partial(legged_shape, 0.03, 0.152), _OBLONG_DINING, variations=8),
        Design(steel_table, partial(legged_shape, 0, 0.05), _OBLONG_DINING, variations=8),
        Design(trestle_table, _trestle_shape, ((1.5, 0.8, 0.73), (2.8, 1.15, 0.78))),
        Design(laid_table, partial(legged_shape, 0.038, 0.115, top=0.22), _OBLONG_DINING),
        Design(pedestal_table, _pedestal_shape, _ROUND_DINING, square=True),
        Design(round_table, _round_shape, _ROUND_DINING, square=True),
    ),
    "coffee_table": (
        _SHELVED_APRON,
        _SHELVED_STEEL,
        *(Design(draw, flat_top) for draw in (splayed_table, hairpin_table, box_table)),
        *_round((0.55, 0.55, 0.33), (0.9, 0.9, 0.48)),
    ),
    "side_table": (_SHELVED_APRON, _SHELVED_STEEL, *_round((0.32, 0.32, 0.42), (0.58, 0.58, 0.64))),
    "console_table": (
        Design(drawer_console, flat_top),
        _SHELVED_STEEL,
        Design(hairpin_table, flat_top),
        _SHELVED_APRON,
    ),
}
