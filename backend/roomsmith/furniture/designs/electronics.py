"""Televisions, monitors and laptops."""

import math
from functools import partial

from ..curves import QUARTER, SIDES, Span, around, shrunk
from ..design import Design, Draft
from ..kit import ROUND
from ..materials import BLACK, DARK_GLASS, GREY, STEEL, WHITE, glowing, plain, textured
from ..model import Material

_ALUMINIUM = plain("aluminium", "b9bbbe", 0.38, 0.8)


def _screen(
    k: Draft, body: Material, ys: Span, zs: Span, bezel: float, chin: float, shows: tuple[str, ...]
) -> None:
    x = k.extent[0]
    k.box(body, (-x, x), ys, zs, 0.003)
    picture = DARK_GLASS
    if k.decor.chance(0.45):
        picture = glowing(textured(k.decor.pick(*shows), k.palette.colors, 0.15, k.decor.below(1000)), 0.8)
    k.decal(picture, shrunk((-x, x), bezel), ys[0] - 0.0005, (zs[0] + chin, zs[1] - bezel))
    k.box(GREY, (-0.015, 0.015), (ys[0] - 0.0006, ys[0]), around(zs[0] + chin / 2, 0.25 * chin), 0)


def television(bezel: float, on_feet: bool, k: Draft) -> None:
    x, y, h = k.extent
    hung = y < 0.05
    low, front = (0, -y) if hung else (min(0.11 * h, 0.08), -0.02)
    _screen(
        k, BLACK, (front, front + 0.022), (low, h), bezel, 1.6 * bezel, ("landscape", "landscape", "skyline")
    )
    k.box(BLACK, (-0.75 * x, 0.75 * x), (front + 0.02, y if hung else 0.045), (low + 0.03, 0.72 * h), 0.012)
    if hung:
        return
    if on_feet:
        for side in SIDES:
            for end in SIDES:
                k.band(
                    BLACK, [(side * 0.7 * x, 0, low + 0.01), (side * 0.74 * x, end * y, 0.006)], 0.012, 0.014
                )
    else:
        k.slab(
            k.dice.pick(DARK_GLASS, STEEL),
            (-0.42 * x, 0.42 * x),
            (-y, y),
            (0, 0.014),
            k.dice.pick(0.02, ROUND),
        )
        k.box(BLACK, (-0.1 * x, 0.1 * x), (0, 0.035), (0.01, low + 0.05), 0.005)


def _monitor_panel(k: Draft, body: Material, bezel: float, chin: float) -> float:
    """Returns the y of its back."""
    x, y, h = k.extent
    low = min(max(0.06, h - 1.14 * x - chin), 0.4 * h)
    _screen(k, body, (-0.3 * y, 0.016 - 0.3 * y), (low, h), bezel, chin, ("desktop",))
    k.box(body, (-0.6 * x, 0.6 * x), (0.01 - 0.3 * y, 0.04 - 0.3 * y), (low + 0.04, h - 0.05), 0.012)
    return 0.04 - 0.3 * y


def office_monitor(k: Draft) -> None:
    x, y, h = k.extent
    back = _monitor_panel(k, BLACK, k.dice.pick(0.006, 0.016), 0.02)
    k.slab(BLACK, (-0.42 * x, 0.42 * x), (-y, y), (0, 0.013), k.dice.pick(0.02, ROUND))
    k.box(k.dice.pick(BLACK, GREY), (-0.028, 0.028), (back, back + 0.025), (0.01, 0.65 * h), 0.006)


def all_in_one(k: Draft) -> None:
    _, y, h = k.extent
    back = _monitor_panel(k, k.dice.pick(_ALUMINIUM, WHITE), 0.014, 0.055)
    k.slab(_ALUMINIUM, (-0.08, 0.08), (-y, y), (0, 0.006), 0.015)
    k.band(_ALUMINIUM, [(0, y - 0.005, 0.003), (0, (y + back) / 2, 0.3 * h), (0, back, 0.6 * h)], 0.008, 0.14)


def laptop(thickness: float, k: Draft) -> None:
    x, y, h = k.extent
    body = k.decor.pick(_ALUMINIUM, _ALUMINIUM, WHITE) if thickness < 0.015 else k.decor.pick(BLACK, GREY)
    lean = 0.38 * y
    hinge = y - lean - 0.006
    k.slab(body, (-x, x), (-y, hinge + 0.005), (0, thickness), 0.012)
    with k.at(z=thickness + 0.0004, tilt=-QUARTER):
        keys = textured("keyboard", ("4a4b4e" if body is BLACK else "a9abae", "1b1b1d"), 0.5)
        k.decal(keys, (0.018 - x, x - 0.018), 0, (0.07 - y, hinge - 0.018))
        k.decal(plain("touchpad", "77797c", 0.3), (-0.048, 0.048), 0, (0.008 - y, 0.062 - y))
    k.rod(BLACK, (-0.75 * x, hinge, thickness), (0.75 * x, hinge, thickness), 0.006)
    with k.at(0, hinge, thickness, tilt=-math.atan2(lean, h - thickness)):
        tall = math.hypot(lean, h - thickness)
        _screen(k, BLACK, (0, 0.003), (0, tall), 0.009, 0.016, ("desktop",))
        k.box(body, (-x, x), (0.002, 0.007), (0, tall))


def _televisions(smallest: tuple[float, float, float], largest: tuple[float, float, float]) -> list[Design]:
    return [
        Design(partial(television, *build), suits=(smallest, largest), in_scale=True)
        for build in ((0.008, True), (0.026, False))
    ]


DESIGNS = {
    "tv": (
        *_televisions((0.6, 0.14, 0.42), (1.7, 0.26, 1.05)),
        *_televisions((0.7, 0.05, 0.4), (1.7, 0.09, 0.98)),
    ),
    "monitor": (
        Design(office_monitor, in_scale=True, variations=8),
        Design(all_in_one, in_scale=True, variations=4),
    ),
    "laptop": tuple(Design(partial(laptop, thickness), in_scale=True) for thickness in (0.011, 0.022)),
}
