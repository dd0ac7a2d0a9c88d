"""Rugs, pillows, curtains and towels."""

from functools import partial

import numpy as np

from ..colors import blend
from ..curves import QUARTER, SIDES, arc, around, filleted, ripples, shrunk, spaced
from ..design import Design, Draft
from ..materials import WHITE, plain, textured
from ..model import Material
from ..parts.cloth import flat_grid, hanging, pillow
from ..solids import grid_triangles

_YARN = plain("yarn", "d9d0bc", 1.0)


def _mat(k: Draft) -> Material:
    """For a bath or a door, where a carpet's pattern would be out of scale."""
    ground, accent = k.palette.colors[0], k.decor.pick(*k.palette.colors[1:])
    return textured(
        "bordered", (blend(accent, ground, k.decor.pick(0.2, 0.8)), blend(accent, ground, 0.45)), 1.0
    )


def _rug(k: Draft, outline: np.ndarray, x: float) -> None:
    """An (N, 2) outline, counter-clockwise, with a rolled edge. The pattern spans ±x and the whole depth."""
    _, y, h = k.extent
    inner = outline * (1 - 0.006 / x, 1 - 0.006 / y)
    rings = [
        np.pad(ring, ((0, 0), (0, 1)), constant_values=z)
        for ring, z in ((outline, 0), (outline, 0.6 * h), (inner, h), (inner * 0.99, h), (0 * inner, h))
    ]
    points = np.concatenate(rings)
    uvs = 0.5 + 0.498 * points[:, :2] / (x, y)
    # The last ring is one point, so only one triangle of each of its pairs has an area.
    triangles = np.delete(grid_triangles(5, len(outline), True), np.s_[1 - 2 * len(outline) :: 2], axis=0)
    k.mesh(
        k.decor.pick(*k.palette.rugs) if max(x, y) > 0.5 else _mat(k),
        points,
        triangles,
        uvs if x >= y else uvs[:, ::-1],
    )


def _oblong(x: float, y: float) -> np.ndarray:
    return filleted([(0, -y), (x, -y), (x, y), (-x, y), (-x, -y), (0, -y)], 0.015)[1:-1]


def bound_rug(k: Draft) -> None:
    x, y, _ = k.extent
    _rug(k, _oblong(x, y), x)


def fringed_rug(k: Draft) -> None:
    x, y, _ = k.extent
    _rug(k, _oblong(x - 0.05, y), x - 0.05)
    for side in SIDES:
        for place in spaced((0.015 - y, y - 0.015), 0.022):
            k.bar(
                _YARN,
                (side * (x - 0.053), place, 0.003),
                (side * x, place + k.dice.between(-0.008, 0.008), 0.003),
                0.0028,
            )


def oval_rug(k: Draft) -> None:
    x, y, _ = k.extent
    _rug(k, arc(x, y, 0, steps=64)[:-1, :2], x)


def cushion(flange: float, k: Draft) -> None:
    """Lies flat in a box that is deeper than high, and otherwise leans back."""
    x, y, h = k.extent
    palette = k.palette
    if 2 * y > h:
        with k.at(z=h / 2):
            pillow(k, k.decor.pick(palette.sheets, palette.sheets, palette.bedding), x, y, h, flange)
    else:
        with k.at(z=h / 2, tilt=QUARTER - min(0.3, y / h)):
            pillow(k, k.decor.pick(*palette.cushions), x, h / 2, 1.9 * y, flange)


def pole_curtains(tied: bool, k: Draft) -> None:
    x, y, h = k.extent
    metal, pole, width = k.palette.metal, h - 0.022, min(0.38 * x + 0.05, 0.7)
    k.rod(metal, (0.02 - x, 0, pole), (x - 0.02, 0, pole), 0.011)
    for side in SIDES:
        k.ball(metal, (side * (x - 0.022), 0, pole), 0.022)
        k.rod(metal, (side * (x - 0.07), 0, pole), (side * (x - 0.07), y, pole), 0.007)
        xs = (side * (x - 0.04), side * (x - 0.04 - width * (1.25 if tied else 1)))
        hanging(k, k.palette.curtain, xs, (-y, y), (0, h - (0.04 if tied else 0.002)), 0.075, 0.62 * tied)
        if tied:
            with k.at(xs[0] + 0.19 * (xs[1] - xs[0])):
                k.band(k.palette.curtain, arc(0.26 * width, y - 0.003, 0.38 * h, steps=16), 0.004, 0.05)
            for place in spaced(xs, 0.085):
                k.rod(metal, (place - 0.002, 0, pole - 0.003), (place + 0.002, 0, pole - 0.003), 0.02)


def pelmet_curtains(k: Draft) -> None:
    x, y, h = k.extent
    k.box(WHITE, (-x, x), (-0.4 * y, y), (h - 0.02, h))
    hanging(k, k.palette.curtain, (-x, x), (-y, -0.4 * y), (h - min(0.2, 0.16 * h), h), 0.11)
    for side in SIDES:
        hanging(
            k,
            k.palette.curtain,
            (side * x, side * (x - min(0.38 * x, 0.6))),
            (-0.4 * y, y),
            (0, h - 0.02),
            0.08,
        )


def _headrail(k: Draft) -> float:
    """With a cord that hangs to the bottom of the box. Returns the height that the blind comes down to."""
    x, y, h = k.extent
    k.box(WHITE, (-x, x), (0.01 - y, y), (h - 0.04, h), 0.004)
    k.rod(WHITE, (x - 0.02, 0.006 - y, 0.03), (x - 0.02, 0.006 - y, h - 0.02), 0.0015)
    k.rod(WHITE, (x - 0.02, 0.006 - y, 0), (x - 0.02, 0.006 - y, 0.04), 0.006, 0.003)
    return h - min(0.7, h * k.dice.between(0.24, 0.36))


def roman_blind(k: Draft) -> None:
    x, y, h = k.extent
    low = _headrail(k)
    folds = [
        point
        for i in (2, 1, 0)
        for point in (
            (0.012 - y + 0.008 * (2 - i), low + 0.035 * i),
            (0.03 - y + 0.008 * (2 - i), low + 0.035 * i + 0.07),
        )
    ]
    path = filleted([(0.008 - y, h), (0.008 - y, low + 0.13), *folds], 0.015)[::-1]
    points = np.array([[(across, *point) for across in (-x, x)] for point in path])
    k.sheet(k.palette.curtain, points, points[..., ::2])


def venetian_blind(k: Draft) -> None:
    x, _, h = k.extent
    low, material = _headrail(k), k.dice.pick(WHITE, k.palette.wood)
    for z in spaced((low + 0.03, h - 0.04), 0.036):
        with k.at(z=z, tilt=0.75):
            k.box(material, (0.005 - x, x - 0.005), (-0.023, 0.023), (-0.001, 0.001), 0)
    k.box(material, (0.005 - x, x - 0.005), (-0.023, 0.023), (low, low + 0.03))
    for side in SIDES:
        k.box(_YARN, around(side * 0.65 * x, 0.02), (-0.025, -0.024), (low, h - 0.04), 0)


def _folded_towel(k: Draft, material: Material, xs: tuple[float, float], radius: float, low: float) -> None:
    """Over a rail, whose axis is 0.03 m from the front and the top of the box."""
    _, y, h = k.extent
    over = arc(radius, radius, 0, 2 * QUARTER, 0, 6)[:, :2] + (0.03 - y, h - 0.03)
    front = [(over[0, 0], z) for z in np.linspace(low, h - 0.06, 10)]
    path = np.array([*front, *over, (over[-1, 0], 0.6 * h), (over[-1, 0], low + 0.15 * h)])
    flat = flat_grid(
        np.linspace(*xs, 12), np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1).cumsum()
    )
    points = flat.copy()
    points[..., 1:] = path[:, None]
    points[..., 1] += 0.006 * ripples(points * (1, 0, 0.15), 0.16, 3) * (1 - points[..., 2] / h)
    k.sheet(material, points, flat[..., :2])
    for edge in (points[:, 0], points[:, -1], points[0]):
        k.tube(material, edge, 0.004)


def towel_on_rail(k: Draft) -> None:
    x, y, h = k.extent
    rail = [
        (0.008 - x, y, h - 0.03),
        (0.008 - x, 0.03 - y, h - 0.03),
        (x - 0.008, 0.03 - y, h - 0.03),
        (x - 0.008, y, h - 0.03),
    ]
    k.tube(k.palette.tap, filleted(rail, 0.015), 0.008)
    xs = shrunk((-x, x), 0.04)
    _folded_towel(k, k.palette.towel, xs, 0.015, 0.004)
    if k.dice.chance(0.5):
        _folded_towel(k, k.palette.cushions[3], shrunk(xs, 0.3 * x), 0.025, 0.45 * h)


def towel_on_hook(k: Draft) -> None:
    x, y, h = k.extent
    flat = flat_grid(np.linspace(-1, 1, 33), np.linspace(0, 1, 12))
    u, v = flat[..., 0], flat[..., 1]
    folds = np.cos(11 * u + k.dice.between(0, 6) + ripples(flat, 2, 5))
    spread = 0.07 + 0.93 * (1 - v**2) ** 0.8
    points = np.stack(
        [
            x * u * spread,
            0.7 * y * folds * (1 - 0.6 * v) - 0.3 * y,
            (h - 0.02) * (v + (1 - v) * 0.22 * np.abs(u + 0.2)),
        ],
        axis=-1,
    )
    k.sheet(k.palette.towel, points, flat[..., :2] * (1.5 * x, h))
    k.rod(k.palette.tap, (0, y, h - 0.025), (0, y - 0.008, h - 0.025), 0.025)
    k.rod(k.palette.tap, (0, y, h - 0.025), (0, -0.7 * y, h - 0.015), 0.008, 0.011)


_SHORT = ((0.6, 0.07, 0.7), (2.2, 0.1, 1.6))
_LONG = ((1.0, 0.09, 1.4), (5.0, 0.14, 3.0))
_LYING = ((0.5, 0.34, 0.11), (0.75, 0.48, 0.18))
_STANDING = ((0.34, 0.14, 0.3), (0.58, 0.22, 0.48))
DESIGNS = {
    "rug": (
        Design(bound_rug, variations=10),
        Design(fringed_rug, variations=8),
        Design(oval_rug, suits=((0.6, 0.6, 0.008), (2.6, 2.6, 0.008)), square=True),
    ),
    "pillow": tuple(
        Design(partial(cushion, flange), suits=suits) for suits in (_LYING, _STANDING) for flange in (0, 0.12)
    ),
    "curtain": (
        Design(partial(pole_curtains, False), suits=_LONG, variations=12),
        Design(partial(pole_curtains, True), suits=_LONG),
        Design(pelmet_curtains, suits=_LONG, variations=4),
        Design(roman_blind, suits=_SHORT),
        Design(venetian_blind, suits=_SHORT),
    ),
    "towel": (
        Design(towel_on_rail, variations=8),
        Design(towel_on_hook, suits=((0.28, 0.06, 0.45), (0.4, 0.11, 0.85)), variations=4),
    ),
}
