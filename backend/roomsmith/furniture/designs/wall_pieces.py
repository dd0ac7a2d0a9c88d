"""Pictures, mirrors, clocks, shelves and radiators. Their backs are at +Y."""

import math
from functools import partial

from ...core.assets import Shape, Surface
from ..curves import QUARTER, SIDES, Span, around, bays, length, shrunk, spaced
from ..design import Design, Draft
from ..kit import ROUND
from ..materials import BLACK, CHROME, IRON, MIRROR, PAPER, SHADOW, WHITE, plain
from ..model import Material
from ..parts.fronts import frame
from ..parts.props import artwork, fill_shelf, potted_sprig

_GILT = plain("gilt", "9c8354", 0.45, 0.8)


def _moulding(k: Draft) -> Material:
    return k.decor.pick(k.palette.wood, k.palette.wood, IRON, WHITE, k.palette.metal)


def _show(k: Draft, art: Material, xs: Span, y: float, zs: Span) -> None:
    """Crops an upright picture's sides, so that it is not squeezed."""
    k.decal(art, xs, y, zs, around(0.5, min(1, 0.85 * length(xs) / length(zs))))


def _framed(k: Draft, xs: Span, moulding: Material, width: float, mount: float) -> None:
    _, y, h = k.extent
    frame(k, moulding, xs, (-y, y), (0, h), width)
    k.box(PAPER, shrunk(xs, width), (0, y), (width, h - width), 0)
    _show(k, artwork(k), shrunk(xs, width + mount), -0.001, shrunk((0, h), width + mount))


def mounted_print(k: Draft) -> None:
    """A long box holds a set of prints."""
    x, _, h = k.extent
    count, moulding = max(1, int(2 * x / h / 0.85)), _moulding(k)
    width = (2 * x - 0.05 * (count - 1)) / count
    for i in range(count):
        left = i * (width + 0.05) - x
        _framed(
            k,
            (left, left + width),
            moulding,
            k.dice.pick(0.014, 0.022) if count == 1 else 0.016,
            0.12 * min(width, h),
        )


def _stepped_frame(k: Draft, material: Material) -> float:
    x, y, h = k.extent
    width = min(0.07, 0.12 * min(2 * x, h))
    for start, end, front in ((0, 0.35, -y), (0.35, 0.8, -0.45 * y), (0.8, 1, -0.7 * y)):
        frame(
            k,
            material,
            shrunk((-x, x), start * width),
            (front, y),
            shrunk((0, h), start * width),
            (end - start) * width,
        )
    return width


def oil_painting(k: Draft) -> None:
    x, _, h = k.extent
    width = _stepped_frame(k, k.decor.pick(_GILT, k.palette.wood))
    _show(k, artwork(k), shrunk((-x, x), width), 0, shrunk((0, h), width))


def canvas(k: Draft) -> None:
    x, y, h = k.extent
    k.box(PAPER, (-x, x), (0.0005 - y, y), (0, h), 0)
    _show(k, artwork(k), (-x, x), -y, (0, h))


def framed_mirror(k: Draft) -> None:
    x, _, h = k.extent
    width = _stepped_frame(k, _moulding(k))
    k.decal(MIRROR, shrunk((-x, x), width), 0, shrunk((0, h), width))


def _rimmed(k: Draft, rim: Material, face: Material, width: float, corner: float) -> None:
    """A disc or a rounded oblong in a rim. Its face is at y = 0."""
    x, y, h = k.extent
    with k.at(0, y, h / 2, tilt=QUARTER):
        profile = ((0, 0), (0, 2 * y - 0.003), (0.003, 2 * y), (width - 0.002, 2 * y), (width, y - 0.001))
        k.loft(rim, [(x - inset, h / 2 - inset, z, corner - inset) for inset, z in profile], sides=48)
        k.loft(face, [(x - width, h / 2 - width, z, corner - width) for z in (y - 0.001, y)], sides=48)


def rimmed_mirror(corner: float, k: Draft) -> None:
    _rimmed(k, k.decor.pick(k.palette.metal, k.palette.wood), MIRROR, k.dice.pick(0.008, 0.02), corner)


def _numeral(k: Draft, ink: Material, hour: int, size: float) -> None:
    """Roman, centred on the origin, in strokes."""
    letters = ["XII", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI"][hour]
    strokes = {"I": ((0, 0),), "V": ((0, -0.2), (0, 0.2)), "X": ((-0.2, 0.2), (0.2, -0.2))}
    widths = [0.22 if letter == "I" else 0.52 for letter in letters]
    for i, letter in enumerate(letters):
        centre = sum(widths[:i]) + widths[i] / 2 - sum(widths) / 2
        for foot, head in strokes[letter]:
            k.bar(
                ink,
                ((centre + foot) * size, 0, -size / 2),
                ((centre + head) * size, 0, size / 2),
                0.05 * size,
            )


def clock(corner: float, numerals: bool, k: Draft) -> None:
    x, _, h = k.extent
    dark = k.decor.chance(0.2)
    ink, width = WHITE if dark else BLACK, x * k.dice.pick(0.06, 0.1, 0.17)
    _rimmed(k, _moulding(k), IRON if dark else plain("dial", "f1eee4", 0.35), width, corner)
    radius, time = min(x, h / 2) - width, k.decor.between(0, math.tau)
    for minute in range(60):
        with k.at(z=h / 2, roll=minute * math.tau / 60):
            hour = minute % 5 == 0
            inner = 0.72 if hour and not numerals else 0.88
            k.box(
                ink,
                around(0, radius * (0.04 if hour else 0.012)),
                (-0.001, 0),
                (inner * radius, 0.94 * radius),
                0,
            )
            if hour and numerals:
                with k.at(z=0.72 * radius):
                    _numeral(k, ink, minute // 5, 0.21 * radius)
    for turn, reach, thickness in ((time, 0.5, 0.06), (12 * time, 0.78, 0.04)):
        with k.at(z=h / 2, roll=turn):
            k.box(ink, around(0, thickness * radius), (-0.006, -0.004), (-0.14 * radius, reach * radius), 0)
    k.rod(ink, (0, 0, h / 2), (0, -0.008, h / 2), 0.05 * radius)


def _board_top(bracketed: bool, h: float) -> float:
    return min(0.13, 0.35 * h) if bracketed else 0.04


def wall_shelf(bracketed: bool, k: Draft) -> None:
    """The right half of the lowest board stays free. A tall box has a second board over the left half."""
    x, y, h = k.extent
    top, ys = _board_top(bracketed, h), (0.01 - y, y - 0.005)
    boards = [(top, x)] + ([(h - 0.22, -0.01)] if h - top > 0.36 else [])
    for z, end in boards:
        k.box(
            k.palette.wood if bracketed else k.palette.carcass,
            (-x, end),
            (-y, y),
            (z - (0.022 if bracketed else 0.04), z),
        )
    for place in shrunk((-x, x), 0.18 * x) if bracketed else ():
        k.box(k.palette.metal, around(place, 0.02), (y - 0.005, y), (0, top - 0.022), 0)
        k.bar(k.palette.metal, (place, y - 0.006, 0.012), (place, -0.5 * y, top - 0.026), 0.004)
    if len(boards) > 1:
        fill_shelf(k, (0.01 - x, -0.01), ys, (top, boards[1][0] - 0.04), 0.4)
    last = boards[-1][0]
    with k.at(z=last):  # the plant is what reaches the top of the box
        potted_sprig(k, (0.01 - x, 0.17 - x), around(0, min(0.16, 2 * y - 0.01)), h - last)
    fill_shelf(k, (0.18 - x, -0.01), ys, (last, h), 0.6)


def _shelf_shape(bracketed: bool, x: float, y: float, h: float) -> Shape:
    return Shape((Surface(0, 0.005 - y, x - 0.01, y - 0.005, _board_top(bracketed, h)),))


def _valve(k: Draft) -> None:
    x, y, _ = k.extent
    k.rod(CHROME, (x - 0.07, 0, 0.03), (x - 0.02, 0, 0.03), 0.01)
    k.rod(CHROME, (x - 0.02, 0, 0.03), (x - 0.02, y, 0.03), 0.008)
    k.rod(WHITE, (x - 0.02, 0, 0.04), (x - 0.02, 0, 0.12), 0.02, 0.018)


def panel_radiator(k: Draft) -> None:
    x, y, h = k.extent
    xs = (-x, x - 0.05)
    k.box(WHITE, xs, (0.008 - y, y), (0, h), 0.006)
    for place in spaced(shrunk(xs, 0.015), 0.036):
        k.box(WHITE, around(place, 0.024), (-y, 0.02 - y), (0.03, h - 0.03), 0.007)
        k.box(SHADOW, around(place, 0.02), (0.025 - y, y - 0.02), (h - 0.002, h + 0.0003), 0)
    _valve(k)


def column_radiator(k: Draft) -> None:
    x, y, h = k.extent
    paint = k.decor.pick(WHITE, WHITE, WHITE, plain("enamel", "3a3c40", 0.4))
    for place in spaced((-x, x - 0.05), 0.046):
        for row in (0.013 - y, y - 0.013):
            k.rod(paint, (place, row, 0.03), (place, row, h - 0.03), 0.0125)
        for zs in ((0, 0.05), (h - 0.05, h)):
            k.box(paint, around(place, 0.034), (-y, y), zs, 0.011)
    for z in (0.027, h - 0.027):
        k.rod(paint, (-x, 0, z), (x - 0.06, 0, z), 0.016)
    _valve(k)


def towel_radiator(k: Draft) -> None:
    x, y, h = k.extent
    metal = k.decor.pick(WHITE, k.palette.tap)
    for side in SIDES:
        k.rod(metal, (side * (x - 0.016), 0.025 - y, 0), (side * (x - 0.016), 0.025 - y, h), 0.016)
        for z in (0.12 * h, 0.88 * h):
            k.rod(metal, (side * (x - 0.016), 0.025 - y, z), (side * (x - 0.016), y, z), 0.01)
    for group in bays((0, h), 0.36):
        for z in spaced(shrunk(group, 0.045), 0.05):
            k.rod(metal, (0.016 - x, 0.01 - y, z), (x - 0.016, 0.01 - y, z), 0.01)


_LOW = ((0.4, 0.07, 0.35), (1.6, 0.12, 0.75))
DESIGNS = {
    "picture": (
        Design(mounted_print, variations=20),
        Design(oil_painting, variations=10),
        Design(canvas, variations=10),
    ),
    "mirror": (
        Design(framed_mirror, variations=8),
        Design(partial(rimmed_mirror, 0.07), variations=8),
        Design(partial(rimmed_mirror, ROUND), suits=((0.45, 0.02, 0.45), (0.95, 0.05, 0.95)), in_scale=True),
    ),
    "clock": (
        Design(partial(clock, ROUND, True), in_scale=True),
        Design(partial(clock, ROUND, False), in_scale=True),
        Design(partial(clock, 0.05, False), in_scale=True, variations=3),
    ),
    "wall_shelf": tuple(
        Design(partial(wall_shelf, bracketed), partial(_shelf_shape, bracketed), variations=8)
        for bracketed in (True, False)
    ),
    "radiator": (
        Design(panel_radiator, suits=_LOW, variations=8),
        Design(column_radiator),
        Design(towel_radiator, suits=((0.4, 0.07, 0.8), (0.65, 0.12, 1.3))),
    ),
}
