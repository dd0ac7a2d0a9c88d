"""Fitted kitchen units. They span their whole width, so that a row of them reads as one kitchen."""

import math
from functools import partial

from ...core.assets import Shape, Surface
from ..curves import SIDES, Span, around, bays, length, middle, shrunk, spaced
from ..design import Design, Draft
from ..materials import BLACK, DARK_GLASS, PORCELAIN, SHADOW, STEEL
from ..model import Material
from ..parts.cases import Column, fill, glazed_shelves, open_shelves
from ..parts.fronts import REACH, THICKNESS, Cell, carcass, doors, drawer, handle, panel
from ..parts.plumbing import basin, swan_tap, under_bowl

WORKTOP = 0.9
UNDER = 0.865  # the worktop's underside
KICK = 0.1

_DRAWERS: Column = [(drawer, 1), (drawer, 1.9), (drawer, 1.9)]
_CUPBOARD: Column = [(drawer, 1), (doors, 3.8)]
_TALL_DOORS: Column = [(doors, 1)]
_SHELVES: Column = [(drawer, 1), (open_shelves, 3.8)]


def worktop_shape(x: float, y: float, h: float) -> Shape:
    return Shape((Surface(-x, 0.02 - y, x, y, WORKTOP),))


def base_unit(k: Draft) -> Cell:
    """Draws a carcass on its kickboard, and returns the space for its fronts."""
    x, y, _ = k.extent
    cell = Cell(k.palette.fronts, (-x, x), (REACH - y, y - (REACH if y > 0.38 else 0)), (KICK, UNDER))
    carcass(k, cell)
    k.box(cell.material, (-x, x), (cell.ys[0] + 0.045, cell.ys[1] - 0.002), (0, KICK), 0)
    return cell


def worktop(k: Draft, hole: tuple[Span, Span] | None = None) -> None:
    x, y, _ = k.extent
    whole = ((-x, x), (0.008 - y, y))
    pieces = [whole]
    if hole:
        (left, right), (front, back) = hole
        pieces = [
            ((-x, left), whole[1]),
            ((right, x), whole[1]),
            (hole[0], (0.008 - y, front)),
            (hole[0], (back, y)),
        ]
    for xs, ys in pieces:
        k.box(k.palette.worktop, xs, ys, (UNDER, WORKTOP), 0)


def counter(columns: tuple[Column, ...], k: Draft) -> None:
    x, y, _ = k.extent
    cell = base_unit(k)
    worktop(k)
    count, first = max(1, round(2 * x / k.dice.pick(0.5, 0.6))), k.dice.below(len(columns))
    fill(
        k, cell, [columns[(first + i) % len(columns)] for i in range(count)] if x > 0.14 else [[(drawer, 1)]]
    )
    if y > 0.38:  # an island shows its back
        with k.at(yaw=math.pi):
            for xs in bays((-x, x), 0.6):
                panel(k, cell._replace(xs=xs))


def _sink_bowl(k: Draft, material: Material, xs: Span, ys: Span, rim: Span) -> None:
    """A bowl under a flange that covers `rim` in x."""
    a, b, y = length(xs) / 2, length(ys) / 2, middle(ys)
    hollow = (a, b, WORKTOP + 0.004, 0.05, y)
    flange = [(a + 0.018, b + 0.018, WORKTOP + z, 0.02, y) for z in (0, 0.004)]
    basin(k, material, [*under_bowl(hollow, 0.004, 0.18), *flange], hollow, 0.17, middle(xs))
    if length(rim) > 0.1:
        k.box(material, rim, shrunk(ys, -0.018), (WORKTOP, WORKTOP + 0.003), 0.001)
        for rib in spaced(ys, 0.04):
            k.box(material, shrunk(rim, 0.03), around(rib, 0.012), (WORKTOP, WORKTOP + 0.007), 0.003)


def inset_sink(double: bool, k: Draft) -> None:
    """Where the unit is wide enough, it has a second bowl or a drainer."""
    x, y, h = k.extent
    material, side = k.decor.pick(STEEL, STEEL, STEEL, PORCELAIN, BLACK), k.dice.pick(*SIDES)
    ys, wide = (0.085 - y, y - 0.12), x > 0.38
    xs = shrunk((-x, x), 0.06) if wide else around(0, min(0.5, 2 * x - 0.12))
    fill(k, base_unit(k), [[(panel, 1), (doors, 3.8)]])
    if wide and not double:
        bowl = shrunk((0, side * xs[1]), 0)
        worktop(k, (bowl, ys))
        _sink_bowl(k, material, bowl, ys, (-side * 0.018, -side * (xs[1] + 0.018)))
    else:
        worktop(k, (xs, ys))
        for bowl in ((xs[0], -0.018), (0.018, xs[1])) if wide else (xs,):
            _sink_bowl(k, material, bowl, ys, (0, 0))
    swan_tap(k, (side * 0.1 * (wide and not double), y - 0.06, WORKTOP), h - WORKTOP, 0.19)


def butler_sink(k: Draft) -> None:
    x, y, h = k.extent
    a, b, cell = min(0.38, x - 0.04), y - 0.06, base_unit(k)
    doors(k, cell._replace(zs=(KICK, 0.66)))
    k.box(cell.material, (-x, x), (cell.ys[0] - THICKNESS, cell.ys[0]), (0.66, UNDER))
    worktop(k, ((-a, a), (0.008 - y, y - 0.12)))
    outside = [
        (a - inset, b - inset, z, 0.02, -0.06)
        for inset, z in ((0.008, 0.67), (0, 0.678), (0, 0.895), (0.008, 0.903))
    ]
    basin(k, PORCELAIN, outside, (a - 0.025, b - 0.05, 0.903, 0.04, -0.04), 0.2)
    swan_tap(k, (0, y - 0.06, WORKTOP), h - WORKTOP, 0.2)


def _wall_carcass(k: Draft) -> Cell:
    x, y, h = k.extent
    cell = Cell(k.palette.fronts, (-x, x), (REACH - y, y), (0, h))
    carcass(k, cell)
    k.box(cell.material, shrunk(cell.xs, THICKNESS), cell.ys, (h - THICKNESS, h))
    return cell


def wall_cupboard(k: Draft) -> None:
    fill(k, _wall_carcass(k), [[(partial(doors, grip=0), 1)]] * max(1, round(k.extent[0] / 0.45)))


def glazed_cupboard(k: Draft) -> None:
    fill(k, _wall_carcass(k), [[(partial(glazed_shelves, grip=0), 1)]] * max(1, round(k.extent[0] / 0.45)))


def flap_cupboard(k: Draft) -> None:
    cell = _wall_carcass(k)
    for xs in bays(cell.xs, 0.75):
        for zs in bays(cell.zs, 0.38):
            panel(k, cell._replace(xs=xs, zs=zs))
            handle(k, middle(xs), cell.ys[0] - THICKNESS, zs[0] + 0.035, min(0.18, 0.4 * length(xs)))


def niche_cupboard(k: Draft) -> None:
    shelf = [(partial(open_shelves, bookish=0), 0.19)] if k.extent[2] > 0.55 else []
    fill(
        k,
        _wall_carcass(k),
        [[(partial(doors, grip=0), k.extent[2] - 0.19), *shelf]] * max(1, round(k.extent[0] / 0.45)),
    )


def control_strip(k: Draft, xs: Span, y: float, zs: Span) -> None:
    """A small display between rows of buttons."""
    z = middle(zs)
    k.box(DARK_GLASS, around(middle(xs), 0.3 * length(xs)), (y - 0.002, y), around(z, 0.028), 0)
    for i, place in enumerate(spaced(xs, length(xs) / 9)):
        if not 2 < i < 6:
            k.rod(SHADOW, (place, y, z), (place, y - 0.003, z), 0.006)


_RUNS = ((0.15, 0.55, 0.9), (2.6, 0.65, 0.9))
_ISLANDS = ((1.0, 0.78, 0.9), (2.6, 1.0, 0.9))
DESIGNS = {
    "counter": (
        Design(partial(counter, (_CUPBOARD,)), worktop_shape, _RUNS, variations=8),
        Design(partial(counter, (_DRAWERS, _CUPBOARD, _CUPBOARD)), worktop_shape, _RUNS, variations=8),
        Design(partial(counter, (_DRAWERS,)), worktop_shape, _RUNS),
        Design(partial(counter, (_TALL_DOORS, _TALL_DOORS, _DRAWERS)), worktop_shape, _RUNS),
        Design(partial(counter, (_DRAWERS, _SHELVES, _CUPBOARD)), worktop_shape, _ISLANDS),
    ),
    "kitchen_sink": (
        Design(partial(inset_sink, False)),
        Design(partial(inset_sink, True)),
        Design(butler_sink),
    ),
    "wall_cabinet": (
        Design(wall_cupboard, variations=14),
        Design(glazed_cupboard, crockery=True, variations=4),
        Design(flap_cupboard, suits=((0.5, 0.25, 0.35), (1.4, 0.38, 0.5)), variations=4),
        Design(niche_cupboard, variations=3),
    ),
}
