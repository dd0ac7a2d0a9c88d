"""Dining chairs."""

import math
from functools import partial

import numpy as np

from ...core.assets import Shape, Solid
from ..curves import SIDES, corners, filleted, smoothed
from ..design import Design, Draft
from ..materials import BLACK, WICKER, plain
from ..model import Material
from ..parts.legs import rails, splayed_legs, tapered_leg, turned_leg

_SEAT = 0.46


def _shape(back: float, x: float, y: float, h: float) -> Shape:
    seat = _SEAT + 0.025
    return Shape(solids=(Solid(-x, -y, 0, x, y, seat), Solid(-x, y - back, seat, x, y, h)))


def bowed(x: float, y: float, z: float, bow: float) -> np.ndarray:
    """A rail from -x to x at y, whose middle lies `bow` further back."""
    u = np.linspace(-1, 1, 9)
    return np.stack([x * u, y + bow * (1 - u**2), z + 0 * u], axis=1)


def _posted_frame(k: Draft, wood: Material) -> float:
    """Legs, seat and two raked back posts. Returns the rake: how far back they go for each metre up."""
    x, y, h = k.extent
    leg, rear = k.dice.pick(tapered_leg, tapered_leg, turned_leg), y - 0.09
    for side in SIDES:
        post = side * (x - 0.028)
        leg(k, wood, (post, 0.035 - y, _SEAT - 0.025), 0.019)
        k.bar(wood, (post, y - 0.013, 0), (post, rear, _SEAT - 0.03), 0.013, 0.018)
        k.bar(wood, (post, rear, _SEAT - 0.03), (post, y - 0.035, h), 0.018, 0.012)
        k.bar(wood, (post, 0.035 - y, 0.19), (post, y - 0.05, 0.19), 0.009)
    k.bar(wood, (0.03 - x, 0, 0.19), (x - 0.03, 0, 0.19), 0.008)
    with k.at(y=-0.027):
        rails(k, wood, x - 0.018, y - 0.055, (_SEAT - 0.08, _SEAT - 0.025), 0.018)
    if k.decor.chance(0.5):
        k.soft(
            k.palette.accent, (-x, x), (-y, rear - 0.015), (_SEAT - 0.035, _SEAT + 0.02), 0.02, (0, 0, 0.012)
        )
    else:
        k.slab(k.palette.wood, (-x, x), (-y, rear + 0.01), (_SEAT - 0.025, _SEAT), 0.03, 0.006)
    return 0.055 / (h - _SEAT + 0.03)


def _back_rail(k: Draft, wood: Material, z: float, width: float, rake: float) -> np.ndarray:
    x, y, _ = k.extent
    path = bowed(x - 0.028, y - 0.09 + rake * (z - _SEAT + 0.03), z, 0.025)
    k.band(wood, path, 0.016, width)
    return path


def ladder_back(k: Draft) -> None:
    wood, h = k.palette.carcass, k.extent[2]
    rake, count = _posted_frame(k, wood), k.dice.pick(2, 3, 4)
    for i in range(count):
        _back_rail(k, wood, h - 0.045 - i * (h - _SEAT - 0.06) / count, 0.15 / count, rake)


def slat_back(k: Draft) -> None:
    wood, h = k.palette.carcass, k.extent[2]
    rake = _posted_frame(k, wood)
    low, high = _back_rail(k, wood, _SEAT + 0.08, 0.035, rake), _back_rail(k, wood, h - 0.04, 0.07, rake)
    crossed = k.dice.chance(0.4)
    for start, end in (
        ((0, 8), (8, 0)) if crossed else ((i, i) for i in k.dice.pick((2, 3, 4, 5, 6), (2, 4, 6)))
    ):
        k.band(
            wood,
            [low[start], (low[4] + high[4]) / 2 if crossed else (low[start] + high[end]) / 2, high[end]],
            0.012,
            0.026,
        )


def windsor(k: Draft) -> None:
    x, y, h = k.extent
    wood, seat = k.dice.pick(k.palette.wood, k.palette.paint), _SEAT - 0.032
    k.slab(wood, (-x, x), (-y, y - 0.05), (seat, _SEAT), 0.11, 0.011)
    splayed_legs(k, wood, (x - 0.012, y - 0.03, seat), 0.075, 0.019)
    for side in SIDES:
        k.rod(wood, (side * (x - 0.045), 0.063 - y, 0.19), (side * (x - 0.045), y - 0.063, 0.19), 0.009)
    k.rod(wood, (0.045 - x, 0, 0.19), (x - 0.045, 0, 0.19), 0.009)
    feet = bowed(x - 0.07, y - 0.13, _SEAT, 0.05)
    if k.dice.chance(0.5):
        tops = bowed(x - 0.02, y - 0.06, h - 0.03, 0.05)
        k.band(wood, tops, 0.02, 0.06)
    else:
        angles = np.linspace(math.pi, 0, 17)
        rise = np.sin(angles).clip(0, 1) ** 0.55
        hoop = np.stack(
            [
                (x - 0.07 + 0.05 * np.sin(np.pi * rise)) * np.cos(angles),
                y - 0.13 + 0.118 * rise,
                _SEAT + (h - 0.011 - _SEAT) * rise,
            ],
            axis=1,
        )
        k.tube(wood, hoop, 0.011)
        tops = hoop[[0, 3, 5, 7, 8, 9, 11, 13, 16]]
    for foot, top in zip(feet[1:-1].tolist(), tops[1:-1].tolist(), strict=True):
        k.rod(wood, foot, top, 0.008, 0.006)


def upholstered(k: Draft) -> None:
    x, y, h = k.extent
    cover = k.palette.accent
    for place in corners(x - 0.035, y - 0.05):
        tapered_leg(k, k.palette.wood, (*place, _SEAT - 0.08), 0.021)
    k.soft(cover, (-x, x), (-y, y - 0.03), (_SEAT - 0.09, _SEAT + 0.02), 0.028, (0, 0, 0.012), 0.002)
    tall = h - _SEAT + 0.06
    with k.at(0, y - 0.09, _SEAT - 0.06, tilt=-math.asin(0.062 / tall)):
        k.soft(cover, (0.003 - x, x - 0.003), (-0.035, 0.035), (0, tall + 0.003), 0.028, (0, 0.01, 0), 0.002)


def shell(k: Draft) -> None:
    """One moulded seat and back, on dowel legs with wire braces."""
    x, y, h = k.extent
    spine = smoothed(
        [
            (-y, 0.425),
            (0.03 - y, 0.455),
            (0, 0.44),
            (y - 0.11, 0.425),
            (y - 0.06, 0.55),
            (y - 0.02, h - 0.1),
            (y - 0.005, h),
        ]
    )
    t, u = np.linspace(0, 1, len(spine))[:, None], np.sin(np.linspace(-1.4, 1.4, 13)) / math.sin(1.4)
    width = x * np.interp(t, (0, 0.08, 0.3, 0.6, 0.85, 0.95, 1), (0.72, 0.92, 1, 0.92, 0.88, 0.78, 0.55))
    back = np.interp(t, (0.35, 0.7), (0, 1))
    curl = np.abs(u) ** 2.5 * np.interp(t, (0, 0.25, 0.6, 1), (0, 0.025, 0.06, 0.025))
    points = np.stack([width * u, spine[:, :1] - curl * back, spine[:, 1:] + curl * (1 - back)], axis=-1)
    material = k.decor.pick(
        plain("plastic", k.decor.pick(*k.palette.colors, "ecebe6", "232325"), 0.4), k.palette.accent
    )
    uvs = np.stack([points[..., 0], points[..., 1] + points[..., 2]], axis=-1)
    k.sheet(material, points, uvs)
    k.sheet(material, (points + np.array([0, 0.005, -0.008]))[::-1], uvs[::-1])
    rim = np.concatenate([points[0], points[1:, -1], points[-1, -2::-1], points[-2::-1, 0]])
    k.tube(material, rim + np.array([0, 0.002, -0.004]), 0.005)
    splayed_legs(k, k.palette.wood, (x - 0.02, y - 0.03, 0.425), 0.1, 0.015)
    upper, lower = corners(x - 0.115, y - 0.125), corners(x - 0.075, y - 0.085)
    for i in range(4):
        for other in (i - 1, i - 3):
            k.rod(BLACK, (*upper[i], 0.41), (*lower[other], 0.24), 0.003)


def cantilever(k: Draft) -> None:
    x, y, h = k.extent
    cover, post = k.palette.accent, x - 0.011
    side = [
        (post, y - 0.03, h - 0.02),
        (post, y - 0.08, 0.43),
        (post, 0.011 - y, 0.43),
        (post, 0.011 - y, 0.011),
        (post, y - 0.011, 0.011),
    ]
    k.tube(k.palette.metal, filleted([*side, *((-a, b, c) for a, b, c in side[::-1])], 0.06), 0.011)
    k.soft(cover, (0.005 - x, x - 0.005), (0.03 - y, y - 0.1), (0.425, _SEAT + 0.015), 0.02, (0, 0, 0.008))
    k.band(k.dice.pick(cover, k.palette.wood), bowed(post, y - 0.055, h - 0.095, 0.035), 0.026, 0.19)


def bentwood(k: Draft) -> None:
    """One steamed rod makes both back legs and the back."""
    x, y, h = k.extent
    wood, rear = k.dice.pick(k.palette.wood, k.palette.paint), y - 0.1
    k.slab(wood, (-x, x), (-y, rear + 0.02), (_SEAT - 0.035, _SEAT), 0.17, 0.008)
    k.slab(
        k.decor.pick(WICKER, k.palette.accent),
        (0.035 - x, x - 0.035),
        (0.035 - y, rear - 0.015),
        (_SEAT - 0.005, _SEAT + 0.003),
    )
    legs = [(0.85 * x, y - 0.012, 0), (0.68 * x, rear - 0.01, 0.35), (0.72 * x, rear + 0.01, 0.55)]
    for half, radius in (
        ([*legs, (0.95 * x, y - 0.03, h - 0.1), (0.5 * x, y - 0.014, h - 0.012)], 0.013),
        (
            [
                (0.25 * x, rear, _SEAT),
                (0.3 * x, y - 0.06, 0.62),
                (0.55 * x, y - 0.025, h - 0.1),
                (0.2 * x, y - 0.016, h - 0.035),
            ],
            0.009,
        ),
    ):
        k.tube(wood, smoothed([*half, *((-a, b, c) for a, b, c in half[::-1])]), radius)
    for side in SIDES:
        k.tube(
            wood,
            smoothed(
                [
                    (side * 0.85 * x, 0.02 - y, 0),
                    (side * 0.7 * x, 0.07 - y, 0.2),
                    (side * 0.7 * x, 0.08 - y, _SEAT - 0.02),
                ]
            ),
            0.013,
        )
    with k.at(y=-0.018):
        k.tube(
            wood,
            filleted(
                [
                    (0, y - 0.075, 0.27),
                    *((*place, 0.27) for place in np.roll(corners(0.69 * x, y - 0.09), 1, axis=0)),
                    (0, y - 0.075, 0.27),
                ],
                0.07,
            ),
            0.008,
        )


_LOW_BACKED = ((0.42, 0.46, 0.76), (0.52, 0.58, 0.87))
DESIGNS = {
    "chair": (
        Design(ladder_back, partial(_shape, 0.12)),
        Design(slat_back, partial(_shape, 0.12)),
        Design(windsor, partial(_shape, 0.15)),
        Design(upholstered, partial(_shape, 0.13), ((0.42, 0.48, 0.84), (0.52, 0.58, 1.0))),
        Design(shell, partial(_shape, 0.19), _LOW_BACKED),
        Design(cantilever, partial(_shape, 0.1), _LOW_BACKED),
        Design(bentwood, partial(_shape, 0.125), ((0.4, 0.44, 0.82), (0.46, 0.54, 0.92))),
    ),
}
