"""Stoves, refrigerators, dishwashers, washing machines and microwaves."""

from functools import partial

from ...core.assets import Shape, Surface
from ..curves import QUARTER, SIDES, Span, arc, around, corners, length, middle, shrunk, spaced, split
from ..design import Design, Draft
from ..materials import (
    BLACK,
    CHROME,
    DARK_GLASS,
    DISPLAY,
    GREY,
    IRON,
    PAPER,
    SHADOW,
    STEEL,
    WHITE,
    glaze,
    plain,
)
from ..model import Material
from ..parts.cloth import hanging
from ..parts.fronts import Cell, bar_handle, drawer, panel
from ..parts.legs import hidden_feet
from .kitchen import KICK, UNDER, WORKTOP, base_unit, control_strip, worktop, worktop_shape

_GRIP = 0.04  # how far an appliance's handle stands out


def _grip(k: Draft, x: float, y: float, z: float, width: float, upright: bool = False) -> None:
    with k.at(x, y, z, roll=QUARTER * upright):
        bar_handle(k, STEEL, width / 2, _GRIP, 0.009)


def _knob(k: Draft, material: Material, x: float, y: float, z: float, radius: float = 0.019) -> None:
    k.rod(material, (x, y, z), (x, y - 0.02, z), radius, 0.85 * radius)
    k.box(material, around(x, 0.006), (y - 0.026, y), around(z, 1.6 * radius), 0.001)


def _clock(k: Draft, x: float, y: float, z: float) -> None:
    k.box(DARK_GLASS, around(x, 0.09), (y - 0.002, y), around(z, 0.034), 0)
    for digit in (-0.021, -0.009, 0.009, 0.021):
        k.box(DISPLAY, around(x + digit, 0.007), (y - 0.0025, y), around(z, 0.014), 0)


def _oven_door(k: Draft, body: Material, xs: Span, face: float, zs: Span) -> None:
    k.box(body, shrunk(xs, 0.004), (face, face + 0.03), shrunk(zs, 0.004), 0.005)
    if length(zs) > 0.2:
        margin = length(xs) * k.dice.pick(0.03, 0.14)
        k.box(DARK_GLASS, shrunk(xs, margin), (face - 0.002, face), (zs[0] + margin, zs[1] - 0.09), 0.001)
    _grip(k, middle(xs), face, zs[1] - 0.045, 0.85 * length(xs))


def _controls(k: Draft, body: Material, xs: Span, face: float, zs: Span) -> None:
    k.box(body, xs, (face, face + 0.03), zs, 0.004)
    _clock(k, middle(xs), face, middle(zs))
    knob = k.dice.pick(BLACK, STEEL)
    for place in spaced(shrunk(xs, 0.02), 0.075):
        if abs(place - middle(xs)) > 0.07:
            _knob(k, knob, place, face, middle(zs))


def _burners(k: Draft) -> list[tuple[float, float]]:
    x, y, _ = k.extent
    return [(a, b) for a in spaced((0.03 - x, x - 0.03), 0.27) for b in (-0.4 * y + 0.01, 0.4 * y)]


def _gas_hob(k: Draft, material: Material) -> None:
    x, y, h = k.extent
    k.box(material, (0.015 - x, x - 0.015), (0.055 - y, y - 0.03), (WORKTOP - 0.002, WORKTOP + 0.004))
    for a, b in _burners(k):
        k.rod(STEEL, (a, b, WORKTOP), (a, b, WORKTOP + 0.012), 0.05, 0.04)
        k.rod(IRON, (a, b, WORKTOP), (a, b, WORKTOP + 0.018), 0.032)
        square = [(a + dx, b + dy) for dx, dy in corners(0.1, 0.1)]
        for i, (c, d) in enumerate(square):
            k.bar(IRON, (*square[i - 1], h - 0.005), (c, d, h - 0.005), 0.004)
            k.bar(IRON, (c, d, WORKTOP), (c, d, h - 0.002), 0.004)
            dx, dy = (c + square[i - 1][0]) / 2 - a, (d + square[i - 1][1]) / 2 - b
            k.bar(IRON, (a + dx, b + dy, h - 0.004), (a + 0.25 * dx, b + 0.25 * dy, h - 0.004), 0.004)


def _electric_hob(k: Draft, material: Material) -> None:
    x, y, h = k.extent
    k.box(DARK_GLASS, (0.012 - x, x - 0.012), (0.05 - y, y - 0.045), (WORKTOP - 0.002, WORKTOP + 0.004))
    k.box(material, (-x, x), (y - 0.045, y), (WORKTOP - 0.002, h), 0.005)
    for i, (a, b) in enumerate(_burners(k)):
        with k.at(a, b):
            for radius in (0.07 + 0.022 * (i % 3 == 0), 0.045):
                k.tube(GREY, arc(radius, radius, WORKTOP + 0.003), 0.002)


def cooker(gas: bool, k: Draft) -> None:
    x, y, _ = k.extent
    body, face = k.palette.appliance, _GRIP - y
    k.box(body, (-x, x), (face + 0.03, y), (0.04, WORKTOP), 0.004)
    k.box(SHADOW, (0.005 - x, x - 0.005), (face + 0.027, y - 0.02), (0, 0.8), 0)
    _controls(k, body, (-x, x), face, (0.79, WORKTOP))
    ovens = [(-x, 0.25 * x), (0.25 * x, x)] if x > 0.38 else [(-x, x)]
    for xs in ovens:
        for zs in k.dice.pick(((0.05, 0.21), (0.21, 0.79)), ((0.05, 0.52), (0.52, 0.79))):
            _oven_door(k, body, xs, face, zs)
    if k.decor.chance(0.35):  # a tea towel
        hanging(
            k, k.palette.cushions[1], around(-0.4 * x, 0.19), (-y - 0.004, 0.006 - y), (0.44, 0.756), 0.09
        )
    if gas:
        _gas_hob(k, k.dice.pick(body, BLACK))
    else:
        _electric_hob(k, body)


def built_in_oven(k: Draft) -> None:
    x, y, _ = k.extent
    cell, face, xs = base_unit(k), _GRIP - y, around(0, min(0.6, 2 * x - 0.004))
    worktop(k)
    drawer(k, cell._replace(zs=(KICK, 0.27)))
    k.box(cell.material, (0.002 - x, x - 0.002), (face + 0.003, face + 0.03), (0.27, UNDER - 0.001), 0)
    body = k.decor.pick(STEEL, DARK_GLASS)
    _controls(k, body, xs, face, (0.76, UNDER - 0.004))
    _oven_door(k, body, xs, face, (0.27, 0.76))
    _gas_hob(k, body)


def _fridge_top(x: float, y: float, h: float) -> Shape:
    return Shape((Surface(0.03 - x, 0.13 - y, x - 0.03, y - 0.03, h),))


def _fridge(k: Draft, body: Material, leaves: list[tuple[Span, Span]], radius: float = 0.012) -> float:
    """A cabinet with doors over these spans. Returns the y of their faces."""
    x, y, h = k.extent
    face = _GRIP - y
    k.box(body, (-x, x), (face + 0.068, y), (0.02, h), 0.008)
    k.box(SHADOW, (0.01 - x, x - 0.01), (face + 0.04, y - 0.02), (0, h - 0.012), 0)
    for xs, zs in leaves:
        k.soft(body, shrunk(xs, 0.002), (face, face + 0.062), shrunk(zs, 0.004), radius)
    k.box(CHROME, (x - 0.14, x - 0.06), (face - 0.001, face + 0.01), around(h - 0.08, 0.012), 0)
    for _ in range(k.decor.pick(0, 0, 2, 5)):  # notes under magnets
        turn, color = k.decor.between(-0.12, 0.12), k.decor.pick(*k.palette.colors)
        with k.at(
            k.decor.between(0.12, x - 0.1),
            face - k.decor.between(0.0005, 0.002),
            h * k.decor.between(0.74, 0.9),
            roll=turn,
        ):
            k.box(k.decor.pick(PAPER, plain("paper", color, 0.8)), (-0.04, 0.04), (-0.0003, 0), (-0.11, 0), 0)
            k.rod(glaze(color), (0, 0, -0.012), (0, -0.006, -0.012), 0.011)
    return face


def fridge_freezer(share: float, k: Draft) -> None:
    """Two doors, which meet at this share of the height."""
    x, _, h = k.extent
    joint = share * h
    face = _fridge(k, k.palette.appliance, [((-x, x), (0.05, joint)), ((-x, x), (joint, h))])
    for side, width in ((-1, 0.28 * joint + 0.1), (1, 0.28 * (h - joint) + 0.1)):
        _grip(k, 0.05 - x, face, joint + side * (width / 2 + 0.04), width, upright=True)


def american_fridge(k: Draft) -> None:
    x, _, h = k.extent
    french = k.dice.chance(0.5)
    low, joint = (0.36 * h, 0) if french else (0.05, -0.14 * x)
    leaves = [((-x, joint), (low, h)), ((joint, x), (low, h)), ((-x, x), (0.05, low))]
    face = _fridge(k, k.palette.appliance, leaves[: 2 + french])
    for side in SIDES:
        _grip(k, joint + side * 0.04, face, 0.62 * h, 0.38 * h, upright=True)
    if french:
        _grip(k, 0, face, low - 0.07, 1.6 * x)
    xs = shrunk((-x, joint - 0.05), 0.055)
    k.box(BLACK, xs, (face - 0.004, face), (0.55 * h, 0.73 * h), 0.003)
    k.box(GREY, shrunk(xs, 0.012), (face - 0.012, face), (0.555 * h, 0.565 * h))
    _clock(k, middle(xs), face - 0.004, 0.7 * h)


def retro_fridge(k: Draft) -> None:
    x, _, h = k.extent
    body = glaze(k.decor.pick("ece4cf", "ece4cf", "a9c7c0", k.palette.colors[1]))
    face = _fridge(k, body, [((-x, x), (0.06, 0.72 * h)), ((-x, x), (0.72 * h, h))], 0.03)
    for side in SIDES:
        _grip(k, 0.15 - x, face, 0.72 * h + side * 0.07, 0.18)


def dishwasher(fitted: bool, k: Draft) -> None:
    x, y, _ = k.extent
    cell, body = base_unit(k), k.palette.appliance
    worktop(k)
    face = _GRIP - y - 0.012 * fitted
    k.box(body, (0.003 - x, x - 0.003), (face, face + 0.03), (0.76, UNDER - 0.004), 0.004)
    control_strip(k, (0.04 - x, x - 0.04), face, (0.79, UNDER))
    if fitted:
        drawer(k, cell._replace(zs=(KICK, 0.758)))
    else:
        k.box(body, (0.003 - x, x - 0.003), (face, face + 0.03), (KICK, 0.756), 0.005)
        _grip(k, 0, face, 0.71, 1.6 * x)


def _washer_body(k: Draft, front: float) -> Material:
    x, y, h = k.extent
    body = k.decor.pick(WHITE, WHITE, WHITE, plain("enamel", "8f9296", 0.3, 0.5))
    hidden_feet(k, body, (-x, x), (front, y), 0.015)
    for zs in ((0.012, 0.1), (0.1, h - 0.14), (h - 0.14, h - 0.025), (h - 0.025, h)):
        k.box(body, (-x, x), (front, y), zs, 0.004)
    _knob(k, CHROME, 0, front, h - 0.082, 0.032)
    _clock(k, 0.45 * x, front, h - 0.075)
    for place in spaced((0.25 * x, 0.9 * x), 0.035):
        k.rod(GREY, (place, front, h - 0.113), (place, front - 0.003, h - 0.113), 0.006)
    return body


def front_loader(k: Draft) -> None:
    x, y, h = k.extent
    front, radius = 0.045 - y, 0.75 * x
    body = _washer_body(k, front)
    k.box(body, (0.02 - x, -0.3 * x), (front - 0.005, front), (h - 0.125, h - 0.04), 0.003)
    k.box(GREY, (0.05 - x, -0.3 * x - 0.03), (front - 0.006, front), (h - 0.122, h - 0.11), 0)
    with k.at(0, front, 0.5 * h, tilt=QUARTER):
        k.lathe(
            k.dice.pick(CHROME, body, BLACK),
            [
                (radius, 0),
                (0.98 * radius, 0.025),
                (0.9 * radius, 0.043),
                (0.8 * radius, 0.045),
                (0.72 * radius, 0.03),
            ],
            sides=40,
            capped=False,
        )
        k.lathe(
            DARK_GLASS,
            [(0.73 * radius, 0.031), (0.62 * radius, 0.012), (0.4 * radius, 0.008), (0.002, 0.02)],
            sides=32,
            capped=False,
        )
        k.box(GREY, (0.78 * radius, 0.95 * radius), (-0.04, 0.04), (0.02, 0.045), 0.006)


def top_loader(k: Draft) -> None:
    x, y, h = k.extent
    front = 0.026 - y
    body = _washer_body(k, front)
    k.box(GREY, (0.035 - x, x - 0.035), (front + 0.03, y - 0.06), (h - 0.01, h + 0.0004), 0)
    k.box(body, (0.04 - x, x - 0.04), (front + 0.035, y - 0.065), (h - 0.01, h + 0.0008), 0)
    panel(k, Cell(body, (0.04 - x, x - 0.04), (front + 0.012, y), (0.13, h - 0.17)), body)


def _washer_top(x: float, y: float, h: float) -> Shape:
    return Shape((Surface(0.02 - x, 0.06 - y, x - 0.02, y - 0.02, h),))


def microwave(dials: bool, k: Draft) -> None:
    x, y, h = k.extent
    body, face, joint = k.decor.pick(k.palette.appliance, BLACK, WHITE), _GRIP - y, 0.52 * x
    hidden_feet(k, body, (-x, x), (face, y), 0.012)
    k.box(body, (-x, x), (face + 0.022, y), (0.012, h), 0.006)
    k.box(body, (-x, joint - 0.001), (face, face + 0.02), (0.012, h), 0.004)
    k.box(body if dials else BLACK, (joint + 0.001, x), (face, face + 0.02), (0.012, h), 0.004)
    k.box(DARK_GLASS, (0.02 - x, joint - 0.045), (face - 0.001, face), (0.04, h - 0.03), 0)
    k.box(plain("mesh", "2c2d2e", 0.2), (0.05 - x, joint - 0.075), (face - 0.0015, face), (0.07, h - 0.06), 0)
    _grip(k, joint - 0.022, face, h / 2, 0.72 * h, upright=True)
    centre = (joint + x) / 2
    _clock(k, centre, face, h - 0.045)
    if dials:
        for z in (0.25 * h, 0.54 * h):
            _knob(k, STEEL, centre, face, z, 0.023)
        return
    for xs in split(around(centre, 0.08), 3):
        for zs in split((0.05, h - 0.08), 5):
            k.box(GREY, shrunk(xs, 0.004), (face - 0.001, face), shrunk(zs, 0.007), 0)


_NARROW = ((0.5, 0.55, 1.35), (0.76, 0.72, 2.0))
DESIGNS = {
    "stove": (Design(partial(cooker, True)), Design(partial(cooker, False)), Design(built_in_oven)),
    "refrigerator": (
        Design(partial(fridge_freezer, 0.38), _fridge_top, _NARROW),
        Design(partial(fridge_freezer, 0.7), _fridge_top, _NARROW),
        Design(american_fridge, _fridge_top, ((0.76, 0.65, 1.7), (0.92, 0.75, 1.95))),
        Design(retro_fridge, _fridge_top, ((0.5, 0.55, 1.35), (0.65, 0.7, 1.75)), variations=4),
    ),
    "dishwasher": (
        Design(partial(dishwasher, False), worktop_shape, variations=8),
        Design(partial(dishwasher, True), worktop_shape, variations=4),
    ),
    "washing_machine": (
        Design(front_loader, _washer_top, variations=10),
        Design(top_loader, _washer_top, variations=2),
    ),
    "microwave": (
        Design(partial(microwave, False), in_scale=True),
        Design(partial(microwave, True), in_scale=True),
    ),
}
