"""Toilets, washbasins, bathtubs and showers."""

from functools import partial

from ...core.assets import Shape, Surface
from ..curves import QUARTER, SIDES, around, corners, filleted, shrunk
from ..design import Design, Draft
from ..kit import ROUND
from ..materials import CHROME, GLASS, PORCELAIN, WHITE, glaze
from ..parts.cases import fill
from ..parts.cloth import hanging
from ..parts.fronts import REACH, Cell, bar_handle, carcass, doors, drawer, frame
from ..parts.legs import block_feet, plinth, rails
from ..parts.plumbing import Ring, basin, mixer_tap, swan_tap, under_bowl

_PAN = 0.4  # the height of a toilet's rim
_TAP = 0.14  # what a tap takes of a basin's or a bath's box


def _pan(k: Draft, back: float, outside: list[tuple[float, float, float]], corner: float = ROUND) -> None:
    """A bowl from the front of the box to `back`. Rings are (share of its width, front setback, z)."""
    x, y, h = k.extent
    a, b = min(x, 0.19), (back + y) / 2
    centre = b - y
    rings = [(a * share, b - setback / 2, z, corner, centre + setback / 2) for share, setback, z in outside]
    basin(k, PORCELAIN, rings, (a - 0.05, b - 0.065, _PAN, ROUND, centre - 0.015), 0.2)
    seat = k.decor.pick(WHITE, WHITE, WHITE, WHITE, k.palette.wood)
    edge = ((0.006, 0.003), (0, 0.01), (0.004, 0.02), (0.03, 0.023), (0.058, 0.018), (0.062, 0.003))
    k.loft(
        seat, [(a - inset, b - inset, _PAN + z, corner, centre) for inset, z in edge], sides=40, capped=False
    )
    k.rod(CHROME, (-0.09, back - 0.02, _PAN + 0.025), (0.09, back - 0.02, _PAN + 0.025), 0.011)
    raised = k.decor.chance(0.45)
    reach = min(b, (h - _PAN - 0.04) / 2) if raised else b
    with k.at(0, back - 0.012, _PAN + 0.025, tilt=-QUARTER * raised):
        lid = ((0.004, 0), (0, 0.006), (0.005, 0.014), (0.04, 0.02))
        k.loft(
            seat, [(a - inset, reach - 0.006 - inset, z, corner, 0.006 - reach) for inset, z in lid], sides=40
        )


def _cistern(k: Draft, taper: float, corner: float) -> None:
    x, y, h = k.extent
    top = h - 0.006
    body = (
        (taper + 0.02, _PAN),
        (taper, _PAN + 0.03),
        (0.008, top - 0.035),
        (0, top - 0.034),
        (0, top - 0.012),
        (0.005, top - 0.003),
        (0.02, top),
    )
    k.loft(PORCELAIN, [(x - inset, 0.09 - inset / 2, z, corner) for inset, z in body], (0, y - 0.09), 32)
    k.rod(CHROME, (0, y - 0.09, top), (0, y - 0.09, h), 0.024)


def pedestal_toilet(k: Draft) -> None:
    x, y, h = k.extent
    _pan(
        k,
        y - 0.19,
        [
            (0.62, 0.1, 0),
            (0.6, 0.11, 0.03),
            (0.52, 0.15, 0.1),
            (0.58, 0.13, 0.18),
            (0.82, 0.055, 0.27),
            (0.95, 0.015, 0.34),
            (0.98, 0.005, 0.385),
            (0.95, 0.012, _PAN),
        ],
    )
    trap = ((0.105, 0.17, 0), (0.09, 0.16, 0.05), (0.085, 0.15, 0.25), (0.13, 0.17, 0.35), (0.14, 0.17, _PAN))
    k.loft(PORCELAIN, [(*ring, 0.06) for ring in trap[:3]], (0, y - 0.22))
    k.loft(PORCELAIN, [(a, b - 0.055, z, 0.05) for a, b, z in trap[2:]], (0, y - 0.125))
    _cistern(k, 0.03, 0.04)
    k.rod(CHROME, (0.06 - x, y - 0.188, h - 0.09), (0.13 - x, y - 0.192, h - 0.1), 0.008, 0.005)


def _skirted_pan(k: Draft, back: float, low: float) -> None:
    _pan(
        k,
        back,
        [
            (0.66, 0.15, low),
            (0.72, 0.12, low + 0.03),
            (0.88, 0.05, 0.25),
            (0.97, 0.01, 0.35),
            (0.98, 0.005, 0.39),
            (0.95, 0.012, _PAN),
        ],
        0.17,
    )


def skirted_toilet(k: Draft) -> None:
    y = k.extent[1]
    _skirted_pan(k, y - 0.19, 0)
    k.loft(
        PORCELAIN,
        [(0.125, 0.15, 0, 0.03), (0.15, 0.135, 0.25, 0.03), (0.165, 0.125, _PAN, 0.03)],
        (0, y - 0.15),
    )
    _cistern(k, 0.012, 0.06)


def boxed_toilet(k: Draft) -> None:
    """The pan hangs from a unit that hides the cistern."""
    x, y, h = k.extent
    _skirted_pan(k, y - 0.14, 0.09)
    k.loft(PORCELAIN, [(0.11, 0.06, 0.1, 0.02), (0.165, 0.05, _PAN, 0.02)], (0, y - 0.17))
    k.box(k.dice.pick(WHITE, k.palette.fronts), (0.004 - x, x - 0.004), (y - 0.125, y), (0, h - 0.02))
    k.box(WHITE, (-x, x), (y - 0.135, y), (h - 0.02, h), 0.004)
    for xs in ((-0.09, 0.018), (0.022, 0.09)):
        k.box(k.palette.tap, xs, (y - 0.131, y - 0.12), (h - 0.17, h - 0.07))


def _stands(k: Draft) -> bool:
    return k.extent[2] >= 0.6


def _tap(k: Draft, x: float, z: float) -> None:
    tap = swan_tap if k.palette.front_style in ("shaker", "raised") else mixer_tap
    tap(k, (x, k.extent[1] - 0.042, z), k.extent[2] - z, 0.115)


def _ceramic_basin(k: Draft, corner: float, belly: float) -> float:
    """Fills the plan. Returns the height of its underside."""
    x, y, h = k.extent
    rim = h - _TAP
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
    rim = h - _TAP
    _vanity(k, rim - 0.035)
    outside: list[Ring] = [
        (x - inset, y - inset, rim - down, 0.006, 0) for inset, down in ((0, 0.035), (0, 0.004), (0.004, 0))
    ]
    hollow = (_bowl_reach(x), y - 0.072, rim, k.dice.pick(0.06, ROUND), -0.012)
    basin(k, PORCELAIN, [*under_bowl(hollow, 0.035, 0.125), *outside], hollow, 0.11)
    _tap(k, 0, rim)


def vessel_basin(k: Draft) -> None:
    x, y, h = k.extent
    top = h - _TAP - 0.08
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
    inner, z = _bowl_reach(x) + 0.01, h - _TAP - below_rim
    if x - inner < 0.09:
        return Shape()
    return Shape(
        (Surface(0.01 - x, 0.02 - y, -inner, y - 0.01, z), Surface(inner, 0.02 - y, x - 0.01, y - 0.01, z))
    )


def built_in_bath(tiled: bool, k: Draft) -> None:
    x, y, h = k.extent
    rim = h - _TAP
    rails(k, k.palette.tiles if tiled else WHITE, x - 0.012, y - 0.012, (0, rim - 0.03), 0.015)
    if not tiled:
        frame(k, WHITE, (0.012 - x, x - 0.012), (0.004 - y, 0.012 - y), (0, rim - 0.035), 0.07)
    outside: list[Ring] = [
        (x - inset, y - inset, rim - down, 0.015, 0) for inset, down in ((0, 0.04), (0, 0.006), (0.006, 0))
    ]
    hollow = (x - 0.13, y - 0.065, rim, k.dice.pick(0.12, 0.27), -0.005)
    basin(
        k,
        PORCELAIN,
        [*under_bowl(hollow, 0.04, rim - 0.05), *outside],
        hollow,
        rim - 0.1,
    )
    with k.at(0.07 - x, yaw=QUARTER):
        swan_tap(k, (0, 0, rim), _TAP, 0.14)


def _bath_ledge(x: float, y: float, h: float) -> Shape:
    return Shape((Surface(x - 0.125, 0.02 - y, x - 0.01, y - 0.02, h - _TAP),))


def freestanding_bath(clawed: bool, k: Draft) -> None:
    x, y, h = k.extent
    rim, low, b = h - 0.1, 0.11 * clawed, y - 0.025
    lip = 0.025 * clawed
    profile = (
        (0.17, low),
        (0.11, low + 0.025),
        (0.065, low + 0.13),
        (0.03 + lip / 2, 0.7 * rim),
        (lip + 0.002, rim - 0.04),
        (0, rim - 0.025),
        (0, rim - 0.008),
        (0.008, rim),
    )
    outside = [(x - 1.3 * inset, b - 0.8 * inset, z, 0.36, -0.025) for inset, z in profile]
    basin(k, PORCELAIN, outside, (x - 0.04 - lip, b - 0.035 - lip, rim, 0.33, -0.025), rim - low - 0.09)
    for a, c in corners(x - 0.32, b - 0.13) if clawed else ():
        foot = [(0.03, 0), (0.036, 0.025), (0.02, 0.055), (0.03, 0.11), (0.055, 0.17)]
        k.lathe(k.palette.tap, foot, (a, c - 0.025), 12)
    k.rod(k.palette.tap, (0, y - 0.022, 0), (0, y - 0.022, rim - 0.04), 0.016)
    swan_tap(k, (0, y - 0.022, rim - 0.06), 0.16, 0.17)


def _tray_and_riser(k: Draft, tray: float) -> None:
    x, y, h = k.extent
    metal, wall = k.palette.tap, y - 0.035
    steps = ((0, 0), (0, tray - 0.005), (0.005, tray), (0.05, tray), (0.07, tray - 0.02))
    k.loft(glaze("ececea"), [(x - inset, y - inset, z, 0.02) for inset, z in steps])
    k.rod(metal, (0, 0, tray - 0.02), (0, 0, tray - 0.017), 0.05)
    k.tube(
        metal,
        filleted(
            [(0, wall, 1.05), (0, wall, h - 0.02), (0, wall - 0.33, h - 0.02), (0, wall - 0.33, h - 0.07)],
            0.05,
        ),
        0.01,
    )
    k.lathe(metal, [(0.11, h - 0.085), (0.11, h - 0.075), (0.015, h - 0.06)], (0, wall - 0.33))
    k.rod(metal, (-0.14, wall, 1.05), (0.14, wall, 1.05), 0.023)
    k.box(metal, (-0.3, -0.06), (y - 0.09, y), (1.24, 1.25))
    for place in (-0.26, -0.18, -0.11):
        tall, color = k.decor.between(0.11, 0.2), k.decor.pick(*k.palette.colors)
        bottle = [(0.026, 0), (0.028, 0.75 * tall), (0.012, 0.85 * tall), (0.012, tall)]
        with k.at(place, y - 0.045, 1.25):
            k.lathe(glaze(color), bottle, sides=12)
    hose = [(0.04, wall, 1.04), (0.05, wall - 0.02, 0.62), (0.17, wall - 0.02, 0.62), (0.1, wall - 0.03, 1.4)]
    k.tube(metal, filleted(hose, 0.12), 0.006)
    k.rod(metal, (0, wall, 1.42), (0.1, wall - 0.03, 1.42), 0.01)
    k.rod(metal, (0.1, wall - 0.03, 1.38), (0.1, wall - 0.07, 1.57), 0.011)
    k.rod(metal, (0.1, wall - 0.06, 1.58), (0.1, wall - 0.08, 1.57), 0.03, 0.05)


def _screen(k: Draft, xs: tuple[float, float], y: float, tray: float, edging: float) -> None:
    zs = (tray, k.extent[2] - 0.06)
    k.box(GLASS, shrunk(xs, edging / 2), around(y, 0.006), shrunk(zs, edging / 2), 0)
    frame(k, k.palette.tap, xs, around(y, 0.02), zs, edging)


def shower_cabin(k: Draft) -> None:
    x, y, _ = k.extent
    _tray_and_riser(k, 0.09)
    _screen(k, (0.01 - x, 0.02), 0.035 - y, 0.09, 0.024)
    _screen(k, (-0.02, x - 0.01), 0.057 - y, 0.09, 0.024)
    with k.at(-0.06, 0.03 - y, 1.05, roll=QUARTER):
        bar_handle(k, k.palette.tap, 0.14, 0.03, 0.007)
    for side in SIDES:
        with k.at(side * (x - 0.02), yaw=QUARTER):
            _screen(k, (0.045 - y, y - 0.003), 0, 0.09, 0.024)


def walk_in_shower(k: Draft) -> None:
    x, y, h = k.extent
    side = k.dice.pick(*SIDES)
    _tray_and_riser(k, 0.04)
    _screen(k, shrunk((side * x, -side * 0.15 * x), 0.01), 0.025 - y, 0.04, 0.012)
    k.rod(k.palette.tap, (-side * 0.1 * x, 0.025 - y, h - 0.07), (-side * 0.1 * x, y, h - 0.07), 0.007)
    with k.at(side * (x - 0.02), yaw=QUARTER):
        _screen(k, (0.035 - y, y - 0.003), 0, 0.04, 0.012)


def curtained_shower(k: Draft) -> None:
    x, y, h = k.extent
    _tray_and_riser(k, 0.12)
    a, b = x - 0.04, 0.045 - y
    k.tube(
        k.palette.tap,
        filleted([(-a, y, h - 0.03), (-a, b, h - 0.03), (a, b, h - 0.03), (a, y, h - 0.03)], 0.1),
        0.011,
    )
    hanging(
        k,
        k.palette.cushions[1],
        (0.04 - a, k.dice.between(-0.2, 0.4) * x),
        around(b, 0.08),
        (0.16, h - 0.045),
        0.09,
    )


_HUNG = ((0.36, 0.28, 0.35), (0.7, 0.48, 0.5))
_STANDING = ((0.42, 0.35, 0.92), (0.7, 0.52, 1.05))
_VANITY = ((0.45, 0.36, 0.92), (1.3, 0.55, 1.05))
_HUNG_VANITY = ((0.5, 0.38, 0.48), (1.3, 0.52, 0.59))
_LONG_BATH = ((1.45, 0.7, 0.66), (1.9, 0.85, 0.75))
DESIGNS = {
    "toilet": (
        Design(pedestal_toilet, variations=8),
        Design(skirted_toilet),
        Design(boxed_toilet, variations=4),
    ),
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
    "bathtub": (
        *(Design(partial(built_in_bath, tiled), _bath_ledge) for tiled in (False, True)),
        *(
            Design(partial(freestanding_bath, clawed), suits=_LONG_BATH, variations=4)
            for clawed in (False, True)
        ),
    ),
    "shower": (Design(shower_cabin), Design(walk_in_shower), Design(curtained_shower, variations=4)),
}
