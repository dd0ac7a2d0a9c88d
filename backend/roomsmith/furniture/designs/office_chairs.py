"""Swivel chairs."""

import math

import numpy as np

from ...core.assets import Shape, Solid
from ..curves import SIDES, arc, around, filleted, spaced, spokes
from ..design import Design, Draft
from ..materials import BLACK, CHROME, fabric, leather
from ..model import Material
from .chairs import bowed

_SEAT = 0.5
_ARMS = 0.66


def _shape(x: float, y: float, h: float) -> Shape:
    seat = _SEAT + 0.01
    arms = (
        Solid(-x, -0.6 * y, seat, 0.09 - x, y, _ARMS + 0.01),
        Solid(x - 0.09, -0.6 * y, seat, x, y, _ARMS + 0.01),
    )
    return Shape(solids=(Solid(-x, -y, 0, x, y, seat), Solid(-x, y - 0.24, seat, x, y, h), *arms))


def _swivel(k: Draft, metal: Material, cover: Material, thickness: float) -> None:
    """Castors, column and seat."""
    x, y, _ = k.extent
    for dx, dy in spokes(5):
        tip = (dx * (x - 0.025) / 0.951, (dy - 0.0955) * (y - 0.028) / 0.9045)
        k.bar(metal, (0, 0, 0.125), (*tip, 0.075), 0.018, 0.011)
        k.rod(BLACK, (*tip, 0.04), (*tip, 0.075), 0.012)
        k.rod(BLACK, (tip[0] - 0.025, tip[1], 0.027), (tip[0] + 0.025, tip[1], 0.027), 0.027)
    k.rod(BLACK, (0, 0, 0.08), (0, 0, 0.27), 0.028)
    k.rod(CHROME, (0, 0, 0.27), (0, 0, 0.4), 0.015)
    under = _SEAT - thickness
    k.box(BLACK, (-0.09, 0.09), (-0.1, 0.14), (under - 0.045, under + 0.01), 0.012)
    k.rod(BLACK, (0, -0.03, under - 0.02), (x - 0.08, -0.05, under - 0.03), 0.006)
    k.soft(cover, (0.06 - x, x - 0.06), (0.02 - y, y - 0.12), (under, _SEAT), 0.045, (0.015, 0.015, 0.012))


def _cover(k: Draft) -> Material:
    return k.decor.pick(fabric("2b2c2f"), fabric("45484d"), k.palette.cushions[0])


def _post_arms(k: Draft) -> None:
    x, y, _ = k.extent
    for side in SIDES:
        post = side * (x - 0.04)
        k.band(
            BLACK,
            filleted([(0, 0.03, 0.41), (post, 0.03, 0.41), (post, 0.03, _ARMS - 0.02)], 0.05),
            0.018,
            0.04,
        )
        k.soft(BLACK, around(post, 0.075), (-0.45 * y, 0.42 * y), (_ARMS - 0.028, _ARMS), 0.013)


def _spine(k: Draft, top: float) -> None:
    y = k.extent[1]
    k.band(BLACK, filleted([(0, 0.05, 0.4), (0, y - 0.05, 0.4), (0, y - 0.03, top)], 0.08), 0.02, 0.06)


def task_chair(k: Draft) -> None:
    x, y, h = k.extent
    cover, low = _cover(k), max(0.56, h - 0.55)
    _swivel(k, BLACK, cover, 0.075)
    _spine(k, (low + h) / 2)
    with k.at(0, y - 0.1, low, tilt=-0.08):
        k.soft(cover, (0.08 - x, x - 0.08), (-0.035, 0.035), (0, h - low), 0.035, (0.03, 0.012, 0.03))
        k.soft(BLACK, (0.11 - x, x - 0.11), (0.01, 0.05), (0.03, h - low - 0.04), 0.02, (0.03, 0.005, 0.03))
    if k.dice.chance(0.7):
        _post_arms(k)


def mesh_chair(k: Draft) -> None:
    x, y, h = k.extent
    top = h - 0.012 if h < 1.08 else h - 0.17
    _swivel(k, k.dice.pick(BLACK, CHROME), _cover(k), 0.07)
    _spine(k, 0.56 + 0.3 * (top - 0.53))
    _post_arms(k)
    rows = zip(
        (0.8, 0.97, 1, 0.97, 0.92, 0.75),
        (0.11, 0.125, 0.14, 0.11, 0.08, 0.075),
        (0, 0.06, 0.3, 0.65, 0.94, 1),
        strict=True,
    )
    points = np.array(
        [bowed((x - 0.07) * wide, y - forward, 0.53 + (top - 0.53) * up, 0.045) for wide, forward, up in rows]
    )
    k.sheet(fabric("303236"), points, points[..., ::2])
    k.tube(BLACK, np.concatenate([points[0], points[1:, -1], points[-1, -2::-1], points[-2::-1, 0]]), 0.012)
    k.band(BLACK, points[2] + (0, 0.015, 0), 0.015, 0.06)
    lumbar = float(points[2, 0, 2])
    k.bar(BLACK, (0, y - 0.08, lumbar), (0, y - 0.03, lumbar), 0.02)
    if h >= 1.08:
        k.bar(BLACK, (0, y - 0.02, top - 0.03), (0, y - 0.03, h - 0.06), 0.012)
        k.soft(BLACK, (-0.13, 0.13), (y - 0.085, y - 0.035), (h - 0.13, h), 0.025, (0.01, 0.005, 0.01))


def _loop_arms(k: Draft, metal: Material, pad: Material) -> None:
    x, y, _ = k.extent
    for side in SIDES:
        post, top = side * (x - 0.045), _ARMS - 0.028
        loop = [
            (post * 0.7, -0.3 * y, 0.42),
            (post, -0.4 * y, 0.44),
            (post, -0.52 * y, top),
            (post, y - 0.12, top),
            (post * 0.8, y - 0.12, 0.5),
        ]
        k.tube(metal, filleted(loop, 0.05), 0.012)
        k.soft(pad, around(post, 0.06), (-0.4 * y, y - 0.18), (top, _ARMS), 0.013)


def executive_chair(k: Draft) -> None:
    x, y, h = k.extent
    cover, tall = leather(k.decor.pick("1f1e1e", "1f1e1e", "4a2c1c")), h - 0.46
    _swivel(k, k.dice.pick(BLACK, CHROME), cover, 0.11)
    _loop_arms(k, BLACK, cover)
    with k.at(0, y - 0.12, 0.46, tilt=-math.asin(0.075 / tall)):
        k.soft(cover, (0.07 - x, x - 0.07), (-0.03, 0.045), (0, tall), 0.037, (0.025, 0.008, 0.01))
        for low, high in ((0.06, 0.42), (0.4, 0.74), (0.72, 0.98)):
            k.soft(
                cover,
                (0.1 - x, x - 0.1),
                (-0.085, 0),
                (low * tall, high * tall),
                0.04,
                (0.01, 0.02, 0),
                0.004,
            )


def ribbed_chair(k: Draft) -> None:
    x, y, h = k.extent
    cover, tall = leather(k.decor.pick("1f1e1e", "e0dcd2", "9a5a2c")), h - 0.48
    _swivel(k, CHROME, cover, 0.05)
    _loop_arms(k, CHROME, cover)
    with k.at(0, y - 0.12, 0.48, tilt=-math.asin(0.07 / tall)):
        for z in spaced((0, tall), 0.065):
            k.band(cover, bowed(x - 0.08, 0, z, 0.02), 0.028, 0.063)
        for side in SIDES:
            k.rod(CHROME, (side * (x - 0.075), 0, -0.02), (side * (x - 0.075), 0, tall), 0.012)
        k.tube(CHROME, arc(x - 0.075, 0.06, 0.45 * tall, 0, math.pi, 10), 0.008)


DESIGNS = {
    "office_chair": (
        Design(task_chair, _shape, ((0.55, 0.55, 0.88), (0.66, 0.66, 1.05))),
        Design(mesh_chair, _shape),
        Design(executive_chair, _shape, ((0.6, 0.6, 1.05), (0.7, 0.7, 1.25))),
        Design(ribbed_chair, _shape, ((0.55, 0.55, 0.88), (0.66, 0.66, 1.12))),
    ),
}
