"""Washbasins. In a box under 0.6 m high, each hangs on the wall."""

from functools import partial

from ...core.assets import Shape, Surface
from ..curves import around, corners
from ..design import Design, Draft
from ..kit import ROUND
from ..materials import PORCELAIN
from ..parts.cases import fill
from ..parts.fronts import REACH, Cell, carcass, doors, drawer
from ..parts.legs import block_feet, plinth, rails
from ..parts.plumbing import TAP_HEIGHT, Ring, basin, mixer_tap, swan_tap, under_bowl


def _stands(k: Draft) -> bool:
    return k.extent[2] >= 0.6


def _tap(k: Draft, x: float, z: float) -> None:
    tap = swan_tap if k.palette.front_style in ("shaker", "raised") else mixer_tap
    tap(k, (x, k.extent[1] - 0.042, z), k.extent[2] - z, 0.115)


def _ceramic_basin(k: Draft, corner: float, belly: float) -> float:
    """Fills the plan. Returns the height of its underside."""
    x, y, h = k.extent
    rim = h - TAP_HEIGHT
    profile = ((belly, 0.15), (0.45 * belly, 0.115), (0.12 * belly, 0.06), (0, 0.03), (0, 0.007), (0.02, 0))
    outside = [
        (x - y * inset, y * (1 - 0.8 * inset), rim - down, corner, 0.3 * y * inset) for inset, down in profile
    ]
    basin(k, PORCELAIN, outside, (min(x - 0.035, 0.36), y - 0.058, rim, max(corner, 0.06), -0.028), 0.105)
    if corner > 0.1:  # squares off the back, where it meets the wall
        k.soft(PORCELAIN, (-0.8 * x, 0.8 * x), (y - 0.085, y), (rim - 0.07, rim + 0.003), 0.012)
    _tap(k, 0, rim)
    return rim - 0.15


def _trap(k: Draft, top: float, bottom: float) -> None:
    y, metal = k.extent[1], k.palette.tap
    k.rod(metal, (0, 0, bottom), (0, 0, top + 0.01), 0.016)
    k.rod(metal, (0, 0, bottom), (0, 0, min(top, bottom + 0.08)), 0.03)
    k.rod(metal, (0, 0, bottom + 0.045), (0, y, bottom + 0.045), 0.015)


def pedestal_basin(k: Draft) -> None:
    y = k.extent[1]
    under = _ceramic_basin(k, k.dice.pick(0.07, 0.2, 0.26), 0.55)
    stem = (
        ((0.115, 0), (0.1, 0.05), (0.08, 0.4), (0.082, 0.75), (0.11, 1.02))
        if _stands(k)
        else ((0.05, 0), (0.085, 0.15), (0.11, 1.02))
    )
    k.loft(PORCELAIN, [(radius, 0.85 * radius, share * under, 0.07) for radius, share in stem], (0, 0.25 * y))


def trough_basin(k: Draft) -> None:
    x, y, _ = k.extent
    under = _ceramic_basin(k, 0.025, 0.08)
    _trap(k, under, under - 0.22 if _stands(k) else 0)
    if _stands(k):
        for place in corners(x - 0.04, y - 0.04):
            k.rod(k.palette.tap, (*place, 0), (*place, under + 0.01), 0.012)
        rails(k, k.palette.tap, x - 0.033, y - 0.033, around(0.18, 0.014), 0.014)
        k.box(k.palette.wood, (0.04 - x, x - 0.04), (0.04 - y, y - 0.04), (0.187, 0.205))


def _vanity(k: Draft, top: float) -> None:
    x, y, _ = k.extent
    lift = 0.1 * _stands(k)
    cell = Cell(k.palette.fronts, (0.008 - x, x - 0.008), (REACH - y, y), (lift, top))
    carcass(k, cell)
    if lift:
        k.dice.pick(plinth, block_feet)(k, cell.material, cell.xs, cell.ys, lift)
    if top > 0.3 and k.dice.chance(0.5):
        doors(k, cell)
    else:
        fill(k, cell, [[(drawer, 1)] * max(1, round((top - lift) / 0.3))])


def _bowl_reach(x: float) -> float:
    return min(x - 0.04, 0.25)


def vanity_basin(k: Draft) -> None:
    x, y, h = k.extent
    rim = h - TAP_HEIGHT
    _vanity(k, rim - 0.035)
    outside: list[Ring] = [
        (x - inset, y - inset, rim - down, 0.006, 0) for inset, down in ((0, 0.035), (0, 0.004), (0.004, 0))
    ]
    hollow = (_bowl_reach(x), y - 0.072, rim, k.dice.pick(0.06, ROUND), -0.012)
    basin(k, PORCELAIN, [*under_bowl(hollow, 0.035, 0.125), *outside], hollow, 0.11)
    _tap(k, 0, rim)


def vessel_basin(k: Draft) -> None:
    x, y, h = k.extent
    top = h - TAP_HEIGHT - 0.08
    _vanity(k, top - 0.025)
    k.box(k.dice.pick(k.palette.wood, k.palette.stone), (-x, x), (-y, y), (top - 0.025, top))
    a, b, corner = min(_bowl_reach(x), 0.22), min(y - 0.045, 0.18), k.dice.pick(0.07, ROUND)
    outside = [
        (a - inset, b - inset, top + z, corner, -0.03)
        for inset, z in ((0.4 * b, 0), (0.15 * b, 0.025), (0.03 * b, 0.07), (0, 0.115), (0.003, 0.12))
    ]
    basin(k, PORCELAIN, outside, (a - 0.008, b - 0.008, top + 0.12, corner, -0.03), 0.09)
    _tap(k, 0, top)


def _ledges(below_rim: float, x: float, y: float, h: float) -> Shape:
    inner, z = _bowl_reach(x) + 0.01, h - TAP_HEIGHT - below_rim
    if x - inner < 0.09:
        return Shape()
    return Shape(
        (Surface(0.01 - x, 0.02 - y, -inner, y - 0.01, z), Surface(inner, 0.02 - y, x - 0.01, y - 0.01, z))
    )


_HUNG = ((0.36, 0.28, 0.35), (0.7, 0.48, 0.5))
_STANDING = ((0.42, 0.35, 0.92), (0.7, 0.52, 1.05))
_VANITY = ((0.45, 0.36, 0.92), (1.3, 0.55, 1.05))
_HUNG_VANITY = ((0.5, 0.38, 0.48), (1.3, 0.52, 0.59))
DESIGNS = {
    "washbasin": (
        *(
            Design(draw, suits=suits, variations=4)
            for suits in (_STANDING, _HUNG)
            for draw in (pedestal_basin, trough_basin)
        ),
        *(Design(vanity_basin, partial(_ledges, 0), suits) for suits in (_VANITY, _HUNG_VANITY)),
        *(
            Design(vessel_basin, partial(_ledges, 0.08), suits, variations=4)
            for suits in (_VANITY, _HUNG_VANITY)
        ),
    ),
}
