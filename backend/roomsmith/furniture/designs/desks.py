"""Desks and dressing tables. Their shapes leave the knee space open."""

from functools import partial

from ...core.assets import Shape, Solid
from ..curves import SIDES, around, bays, corners, shrunk
from ..design import Design, Draft, flat_top
from ..parts.cases import Column, fill
from ..parts.fronts import REACH, Cell, doors, drawer
from ..parts.legs import plinth, splayed_legs, tapered_leg, turned_leg
from .tables import APRON, hairpin_table, legged_shape, steel_table

_DRAWERS = 0.125  # the depth of a top with drawers in it


_PEDESTAL_FRONTS: tuple[Column, ...] = (
    [(drawer, 1), (drawer, 1), (drawer, 1.7)],
    [(drawer, 1), (doors, 3.2)],
    [(drawer, 1)] * 4,
)


def _pedestal_width(x: float) -> float:
    return min(0.42, 2 * x - 0.56)


def _pedestal_sides(side: int, x: float) -> tuple[int, ...]:
    """A wide desk has drawers on both sides."""
    return SIDES if x > 0.74 else (side,)


def pedestal_desk(side: int, k: Draft) -> None:
    x, y, h = k.extent
    body, under, sides = k.palette.carcass, h - 0.028, _pedestal_sides(side, x)
    k.box(k.dice.pick(body, k.palette.wood), (-x, x), (-y, y), (under, h), 0.004)
    ys = (REACH - y, y - 0.01)
    for end in SIDES:
        if end in sides:
            xs = shrunk((end * x, end * (x - _pedestal_width(x))), 0.01)
            k.box(body, xs, ys, (0.06, under))
            plinth(k, body, xs, ys, 0.06)

            fill(k, Cell(body, xs, ys, (0.06, under - 0.004)), [k.dice.pick(*_PEDESTAL_FRONTS)])
        else:
            k.box(body, (end * (x - 0.01), end * (x - 0.035)), (0.02 - y, y - 0.01), (0, under))
    k.box(body, (0.03 - x, x - 0.03), (y - 0.05, y - 0.032), (0.35, under))


def _pedestal_shape(side: int, x: float, y: float, h: float) -> Shape:
    left, right = (_pedestal_width(x) if end in _pedestal_sides(side, x) else 0.04 for end in SIDES)
    ends = (Solid(-x, -y, 0, left - x, y, h), Solid(x - right, -y, 0, x, y, h))
    return Shape(
        flat_top(x, y, h).surfaces,
        (Solid(-x, -y, h - 0.03, x, y, h), Solid(-x, y - 0.052, 0.34, x, y, h), *ends),
    )


def _drawer_row(k: Draft, inset: float) -> None:
    x, y, h = k.extent
    xs, ys, zs = (inset - x, x - inset), (REACH - y, y - 0.015), (h - _DRAWERS, h - 0.022)
    k.box(k.palette.carcass, xs, ys, zs)
    for place in bays(shrunk(xs, 0.03), 0.45):
        drawer(k, Cell(k.palette.carcass, place, ys, shrunk(zs, 0.005)))


def writing_table(k: Draft) -> None:
    x, y, h = k.extent
    k.box(k.palette.wood, (-x, x), (-y, y), (h - 0.022, h), 0.006)
    _drawer_row(k, 0.035)
    leg = k.dice.pick(tapered_leg, turned_leg)
    for place in corners(x - 0.042, y - 0.042):
        leg(k, k.palette.carcass, (*place, h - 0.022), 0.023)


def splayed_desk(k: Draft) -> None:
    x, y, h = k.extent
    wood = k.palette.wood
    k.box(wood, (-x, x), (0.02 - y, y), (h - 0.022, h), 0.004)
    for side in SIDES:
        k.box(wood, (side * x, side * (x - 0.02)), (0.02 - y, y), (h - _DRAWERS, h - 0.022), 0.004)
    _drawer_row(k, 0.02)
    splayed_legs(k, wood, (x - 0.03, y - 0.035, h - _DRAWERS), 0.05, 0.022)


def standing_desk(k: Draft) -> None:
    x, y, h = k.extent
    metal = k.dice.pick(k.palette.metal, k.palette.paint)
    k.slab(k.palette.carcass, (-x, x), (-y, y), (h - 0.025, h), 0.02)
    for side in SIDES:
        place = side * (x - 0.08)
        for zs in ((0, 0.03), (h - 0.055, h - 0.025)):
            k.box(metal, around(place, 0.07), (0.03 - y, y - 0.03), zs, 0.006)
        k.box(metal, around(place, 0.055), (0, 0.08), (0.03, 0.45), 0.004)
        k.box(metal, around(place, 0.045), (0.005, 0.075), (0.45, h - 0.05), 0.004)
    k.box(metal, (0.08 - x, x - 0.08), (0.02, 0.06), (h - 0.07, h - 0.025))


def _standing_shape(x: float, y: float, h: float) -> Shape:
    ends = (Solid(0.04 - x, -y, 0, 0.12 - x, y, h), Solid(x - 0.12, -y, 0, x - 0.04, y, h))
    return Shape(flat_top(x, y, h).surfaces, (Solid(-x, -y, h - APRON, x, y, h), *ends))


_WRITING = Design(writing_table, partial(legged_shape, 0.015, 0.07, top=_DRAWERS))
_SPLAYED = Design(splayed_desk, partial(legged_shape, 0.015, 0.11, top=_DRAWERS))
_HAIRPIN = Design(hairpin_table, partial(legged_shape, 0.028, 0.14))
_PEDESTALS = [
    Design(partial(pedestal_desk, side), partial(_pedestal_shape, side), variations=4) for side in SIDES
]
DESIGNS = {
    "desk": (
        *_PEDESTALS,
        _WRITING,
        _SPLAYED,
        Design(steel_table, partial(legged_shape, 0, 0.05)),
        Design(standing_desk, _standing_shape),
    ),
    "dressing_table": (_WRITING, _SPLAYED, *_PEDESTALS, _HAIRPIN),
}
