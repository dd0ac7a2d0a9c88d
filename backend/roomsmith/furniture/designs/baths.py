"""Bathtubs and showers."""

from functools import partial

from ...core.assets import Shape, Surface
from ..curves import QUARTER, SIDES, around, corners, filleted, shrunk
from ..design import Design, Draft
from ..materials import GLASS, PORCELAIN, WHITE, glaze
from ..parts.cloth import hanging
from ..parts.fronts import bar_handle, frame
from ..parts.legs import rails
from ..parts.plumbing import TAP_HEIGHT, Ring, basin, swan_tap, under_bowl


def built_in_bath(tiled: bool, k: Draft) -> None:
    x, y, h = k.extent
    rim = h - TAP_HEIGHT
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
        swan_tap(k, (0, 0, rim), TAP_HEIGHT, 0.14)


def _bath_ledge(x: float, y: float, h: float) -> Shape:
    return Shape((Surface(x - 0.125, 0.02 - y, x - 0.01, y - 0.02, h - TAP_HEIGHT),))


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
    _screen(k, (0.012 - x, 0.02), 0.035 - y, 0.09, 0.024)
    _screen(k, (-0.02, x - 0.012), 0.057 - y, 0.09, 0.024)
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


_LONG_BATH = ((1.45, 0.7, 0.66), (1.9, 0.85, 0.75))
DESIGNS = {
    "bathtub": (
        *(Design(partial(built_in_bath, tiled), _bath_ledge) for tiled in (False, True)),
        *(
            Design(partial(freestanding_bath, clawed), suits=_LONG_BATH, variations=4)
            for clawed in (False, True)
        ),
    ),
    "shower": (Design(shower_cabin), Design(walk_in_shower), Design(curtained_shower, variations=4)),
}
