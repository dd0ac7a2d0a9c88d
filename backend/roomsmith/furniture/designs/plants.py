"""Potted plants. Each kind grows about one unit tall and is then fitted to its box."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..curves import smoothed
from ..design import Design, Draft
from ..materials import SOIL, TERRACOTTA, WICKER, plain
from ..parts.foliage import BARK, BLADE, BROAD, FIDDLE, OVAL, SMALL, STALK, Foliage, arcs, bush
from ..parts.props import pottery

_POTS = (
    np.array([(0.68, 0), (0.93, 0.8), (1, 0.8), (1, 1)]),
    np.array([(0.88, 0), (0.95, 0.04), (1, 1)]),
    smoothed([(0.6, 0), (1.05, 0.3), (1.05, 0.7), (0.9, 1)], 1),
)


def potted(grow: Callable[[Foliage], None], k: Draft) -> None:
    x, y, h = k.extent
    radius = min(0.62 * min(x, y), 0.04 + 0.09 * h)
    rim = min(0.36 * h, 1.9 * radius)
    profile = k.dice.pick(*_POTS) * (radius, rim)
    inner = profile[-1, 0] - 0.008
    k.lathe(
        k.decor.pick(TERRACOTTA, WICKER, *[pottery(k)] * 4),
        [*profile.tolist(), (inner, rim), (inner, 0.8 * rim)],
    )
    k.rod(SOIL, (0, 0, 0.8 * rim), (0, 0, 0.9 * rim), inner)
    foliage = Foliage(k)
    grow(foliage)
    foliage.plant((0, 0, 0.88 * rim), x, y, h)


def fiddle_fig(f: Foliage) -> None:
    trunks = arcs(
        np.zeros(3), f.spiral(3), np.array([1.55, 1.42, 1.4]), np.array([0.92, 0.72, 0.55]), 0.1, 16
    )
    f.stems(BARK, trunks, 0.011)
    nodes = trunks[:, 5:].reshape(-1, 3)
    f.leaves(FIDDLE, nodes, f.spiral(len(nodes)), f.rng.uniform(0.2, 1.1, len(nodes)), 0.21, 0.68, 0.9)


def weeping_fig(f: Foliage) -> None:
    trunk = arcs(np.zeros(3), f.spiral(1), 1.6, 0.75, 0.1, 20)
    f.stems(BARK, trunk, 0.016)
    forks = trunk[0, 7:].repeat(2, axis=0)
    twigs = arcs(forks, f.spiral(26), np.linspace(0.5, 1.3, 26), f.rng.uniform(0.18, 0.3, 26), 0.6, 8)
    f.stems(BARK, twigs, 0.004)
    nodes = twigs[:, 2:].reshape(-1, 3).repeat(3, axis=0)
    nodes = nodes + f.rng.normal(0, 0.012, nodes.shape)
    f.leaves(SMALL, nodes, f.spiral(len(nodes)), f.rng.uniform(-0.8, 0.5, len(nodes)), 0.07, 0.5, 0.6)


def _fronds(f: Foliage, count: int, lowest: float, droop: float, bare: int, leaflet: float) -> None:
    """Arching stalks with a row of leaflets on each side, above `bare` of their 22 steps."""
    yaw = f.spiral(count)
    stalks = arcs(
        np.zeros(3),
        yaw,
        np.linspace(1.6, lowest, count),
        np.linspace(1, 0.65, count),
        np.linspace(0.5, 1, count) * droop,
        22,
    )
    f.stems(STALK, stalks[:, ::3], 0.006)
    along = np.linspace(0, 1, 22 - bare)
    size = np.tile(leaflet * (0.35 + np.sin(0.6 + 2.4 * along)), count)
    for side in (-1, 1):
        heading = (yaw[:, None] + side * (1.25 - 0.8 * along)).ravel()
        f.leaves(
            SMALL,
            stalks[:, bare:].reshape(-1, 3),
            heading,
            np.tile(0.6 - 0.7 * along, count),
            size,
            0.015 / leaflet**1.1,
            0.8,
        )


def palm(f: Foliage) -> None:
    _fronds(f, 13, 1.35, 0.95, 8, 0.14)


def fern(f: Foliage) -> None:
    _fronds(f, 22, 0.9, 1.7, 3, 0.09)


def broad_leaved(f: Foliage) -> None:
    count = 17
    yaw = f.spiral(count)
    stalks = arcs(np.zeros(3), yaw, np.linspace(1.6, 1.2, count), np.linspace(0.85, 0.3, count), 0.35, 6)
    f.stems(STALK, stalks, 0.007)
    f.leaves(BROAD, stalks[:, -1], yaw, np.linspace(0.9, 0.1, count), 0.32, 0.7, 1.2)


def snake_plant(f: Foliage) -> None:
    count = 16
    yaw = f.spiral(count)
    bases = np.stack([np.cos(yaw), np.sin(yaw), 0 * yaw], axis=1) * np.linspace(0.01, 0.05, count)[:, None]
    f.leaves(BLADE, bases, yaw, np.linspace(1.55, 1.3, count), np.linspace(1, 0.55, count), 0.12, 0.15)


def dragon_tree(f: Foliage) -> None:
    canes = arcs(np.zeros(3), f.spiral(3), np.array([1.54, 1.4, 1.35]), np.array([0.75, 0.52, 0.3]), -0.1, 5)
    f.stems(BARK, canes, 0.017)
    f.leaves(
        BLADE,
        canes[:, -1].repeat(34, axis=0),
        f.spiral(102),
        np.tile(np.linspace(1.45, 0, 34), 3),
        0.27,
        0.09,
        0.9,
    )


def succulent(f: Foliage) -> None:
    f.leaves(
        OVAL, np.zeros(3), f.spiral(30), np.linspace(1.5, 0.35, 30), np.linspace(0.9, 1, 30), 0.28, -0.25
    )


def herb(f: Foliage) -> None:
    bush(f, 22, 0.24)


def blossoms(f: Foliage, tips: np.ndarray, size: float) -> None:
    petal = plain("petal", f.k.decor.pick("d8485a", "f0e8e0", "e8b830", "d888b0", "8a5ab0", "e07838"), 0.6)
    count = 12 * len(tips)
    f.leaves(
        SMALL,
        tips.repeat(12, axis=0),
        f.spiral(count),
        np.tile(np.linspace(1.4, 0.2, 12), len(tips)),
        size,
        0.75,
        0.4,
        petal,
    )


def flowering(f: Foliage) -> None:
    blossoms(f, bush(f, 16, 0.26)[:11] * 1.08, 0.15)


_TALL = ((0.42, 0.42, 1.0), (0.85, 0.85, 1.9))
_MIDDLING = ((0.3, 0.3, 0.5), (0.75, 0.75, 1.15))
_SMALL = ((0.14, 0.14, 0.18), (0.4, 0.4, 0.52))
DESIGNS = {
    "plant": tuple(
        Design(partial(potted, grow), suits=suits, in_scale=True, variations=4)
        for suits, kinds in (
            (_TALL, (fiddle_fig, weeping_fig, palm, dragon_tree)),
            (_MIDDLING, (broad_leaved, snake_plant, palm)),
            (_SMALL, (fern, succulent, herb, flowering, broad_leaved)),
        )
        for grow in kinds
    )
}
