"""Books, vases, bowls, cups, bottles and bins."""

from functools import partial

import numpy as np

from ..curves import QUARTER, arc, filleted, smoothed, split, spokes
from ..design import Design, Draft
from ..kit import ROUND
from ..materials import (
    BLACK,
    BRASS,
    GLASS,
    GREY,
    PAPER,
    PORCELAIN,
    STEEL,
    WHITE,
    WICKER,
    glaze,
    plain,
    textured,
    tinted_glass,
)
from ..model import Material
from ..parts.foliage import OVAL, STALK, Foliage, arcs
from ..parts.props import BOWL, VASES, pottery, vessel
from ..solids import grid_triangles
from .plants import blossoms

_FOOT = (0.0, 0.0, 0.0)


def _print_colors(k: Draft) -> list[str]:
    pool = [*k.palette.colors, "f0ede4", "22252b", "a8322a", "27508a", "d9b23a"]
    return [pool.pop(k.decor.below(len(pool))) for _ in range(3)]


def book_stack(hardback: bool, k: Draft) -> None:
    x, y, h = k.extent
    layers = split((0, h), max(1, round(h / (0.034 if hardback else 0.02))))
    for i, (low, high) in enumerate(layers):
        colors, share = _print_colors(k), 1 - 0.16 * i / len(layers)
        a, b, board = x * share, y * share, 0.0025 if hardback else 0.0006
        cover = plain("cover", colors[0], 0.45)
        with k.at(yaw=k.decor.between(-0.5, 0.5) * (1 - share)):
            k.box(
                PAPER,
                (board - a, a - 2 * board),
                (2 * board - b, b - 2 * board),
                (low + board, high - board),
                0,
            )
            for zs in ((low, low + board), (high - board, high - 0.0002)):
                k.box(cover, (0.003 - a, a), (-b, b), zs, 0)
            k.box(cover, (-a, 0.003 - a), (-b, b), (low, high - 0.0002), 0)
            if i == len(layers) - 1:
                with k.at(z=high, tilt=-QUARTER):
                    k.decal(textured("label", colors, 0.4, k.decor.below(64)), (0.004 - a, a), 0, (-b, b))


def turned_vase(k: Draft) -> None:
    x, _, h = k.extent
    patterned = textured(
        k.decor.pick("floral", "stripes", "marble"), ("eceae2", k.palette.colors[1], "2c4478"), 0.2
    )
    vessel(k, k.decor.pick(pottery(k), pottery(k), patterned), k.dice.pick(*VASES) * (x, h), _FOOT, sides=28)


def ribbed_vase(k: Draft) -> None:
    x, _, h = k.extent
    profile = k.dice.pick(*VASES[1:]) * (x, h)
    radius, z = np.concatenate([[(0.001, 0)], profile, profile[:0:-1] * (0.85, 1), [(0.001, 0.01)]]).T[
        ..., None
    ]
    ring = arc(1, 1, 0, steps=64)[:-1] * np.tile([1, 0.97, 0.9, 0.97], 16)[:, None]
    points = (radius[..., None] * ring + z[..., None] * (0, 0, 1)).reshape(-1, 3)
    k.mesh(pottery(k), points, grid_triangles(len(z), 64, True), points[:, :2])


def vase_of_flowers(k: Draft) -> None:
    x, y, h = k.extent
    vessel(
        k,
        k.decor.pick(pottery(k), tinted_glass("dcefe8")),
        k.dice.pick(*VASES[1:]) * (0.58 * min(x, y), 0.52 * h),
        _FOOT,
    )
    foliage, count = Foliage(k), 9
    stalks = arcs(
        np.zeros(3),
        foliage.spiral(count),
        np.linspace(1.57, 1.45, count),
        np.linspace(1, 0.8, count),
        np.linspace(0, 0.3, count),
        8,
    )
    foliage.stems(STALK, stalks, 0.006)
    foliage.leaves(OVAL, stalks[:, 5], foliage.spiral(count), 0.8, 0.2, 0.35, 0.8)
    blossoms(foliage, stalks[:, -1], 0.1)
    foliage.plant((0, 0, 0.06 * h), x, y, h)


def plain_bowl(k: Draft) -> None:
    x, _, h = k.extent
    profile = k.dice.pick(
        BOWL,
        np.array([(0.4, 0), (0.42, 0.06), (0.75, 0.55), (1, 1)]),
        smoothed([(0.6, 0), (1, 0.15), (1, 1)]),
    )
    vessel(
        k,
        k.decor.pick(PORCELAIN, pottery(k), pottery(k), k.palette.wood, STEEL),
        profile * (x, h),
        _FOOT,
        0.005,
        32,
    )


def fruit_bowl(k: Draft) -> None:
    x, _, h = k.extent
    radius = min(0.038, 0.3 * x, 0.36 * h)
    vessel(
        k, k.decor.pick(PORCELAIN, pottery(k), k.palette.wood), BOWL * (x, h - 0.9 * radius), _FOOT, 0.005, 32
    )
    peels = [plain("peel", k.decor.pick("e08a1e", "b0281e", "9ab53a", "e6c42e"), 0.35) for _ in range(2)]
    k.ball(peels[0], (0, 0, h - radius), radius)
    for dx, dy in spokes(int(0.48 * x * 3 / radius)):
        k.ball(k.decor.pick(*peels), (0.48 * x * dx, 0.48 * x * dy, h - 1.25 * radius), radius)


def _cup_handle(k: Draft, material: Material, start: float, end: float, low: float, high: float) -> None:
    loop = [
        (start, 0, high),
        (end - 0.004, 0, high + 0.004),
        (end - 0.004, 0, low + 0.01),
        (start - 0.003, 0, low),
    ]
    k.tube(material, filleted(loop, 0.02), 0.004)


def mug(k: Draft) -> None:
    x, y, h = k.extent
    radius, material = min(y, 0.76 * x), k.decor.pick(PORCELAIN, pottery(k))
    foot = k.dice.pick(0.72, 0.97)
    vessel(
        k,
        material,
        np.array([(foot - 0.1, 0), (foot, 0.05), (1, 0.6), (1, 1)]) * (radius, h),
        (radius - x, 0, 0),
        0.0035,
    )
    if k.decor.chance(0.5):
        k.lathe(glaze("2e1a0e"), [(radius - 0.004, 0.7 * h), (radius - 0.004, 0.75 * h)], (radius - x, 0))
    _cup_handle(k, material, 2 * radius - x - 0.002, x, 0.25 * h, 0.78 * h)


def teacup(k: Draft) -> None:
    x, y, h = k.extent
    material, radius = k.decor.pick(PORCELAIN, PORCELAIN, pottery(k)), 0.72 * min(x, y)
    k.loft(material, [(x * r, y * r, z) for r, z in ((0.5, 0), (1, 0.011), (0.98, 0.013), (0.5, 0.005))])
    vessel(k, material, BOWL * (radius, h - 0.005), (0, 0, 0.005), 0.003)
    _cup_handle(k, material, 0.9 * radius, min(x, radius + 0.025), 0.42 * h, 0.8 * h)


def tumbler(k: Draft) -> None:
    x, _, h = k.extent
    material = k.decor.pick(GLASS, GLASS, tinted_glass("cfe4ee"), pottery(k))
    vessel(k, material, np.array([(0.75 * x, 0), (0.78 * x, 0.01), (x, h)]), _FOOT, 0.003)


def _label(k: Draft, radius: float, low: float, high: float) -> None:
    rings = np.stack([arc(1.03 * radius, 1.03 * radius, z, steps=20) for z in (low, high)])
    uvs = np.array([[(u, v) for u in np.linspace(0, 2, 21)] for v in (0, 1)])
    k.sheet(
        textured("label", _print_colors(k), 0.5, k.decor.below(64)),
        rings,
        uvs,
    )


def wine_bottle(k: Draft) -> None:
    x, _, h = k.extent
    shoulder = k.dice.pick(0.58, 0.45)
    neck = smoothed([(1, shoulder), (1, shoulder + 0.08), (0.36, 0.74), (0.34, 0.85)])
    k.lathe(
        plain("bottle glass", k.decor.pick("16280f", "2a1608", "101410", "6d7d3a"), 0.06),
        np.concatenate([[(0.9, 0), (1, 0.015)], neck]) * (x, h),
    )
    k.lathe(
        k.decor.pick(BRASS, BLACK, glaze("7a1620")),
        np.array([(0.36, 0.84), (0.36, 0.96), (0.4, 0.965), (0.39, 1)]) * (x, h),
        sides=12,
    )
    _label(k, x, 0.14 * h, (shoulder - 0.06) * h)


def water_bottle(k: Draft) -> None:
    x, _, h = k.extent
    ribs = [(1 - 0.06 * (i % 2), 0.04 + 0.045 * i) for i in range(9)]
    profile = np.array([(0.8, 0), *ribs, (1, 0.66), (0.85, 0.78), (0.4, 0.9), (0.38, 0.94)]) * (x, h)
    k.lathe(
        k.decor.pick(tinted_glass("dcecf6"), tinted_glass("bfe0c0"), glaze("d9861e"), glaze("24120a")),
        profile,
    )
    k.rod(plain("cap", k.decor.pick("2a5ab0", "eeeeee", "c02a22")), (0, 0, 0.93 * h), (0, 0, h), 0.44 * x)
    _label(k, x, 0.42 * h, 0.65 * h)


def pump_bottle(k: Draft) -> None:
    x, _, h = k.extent
    pump = k.decor.pick(BLACK, WHITE, STEEL)
    k.lathe(
        k.decor.pick(pottery(k), WHITE, glaze("5a2e10")),
        np.array([(0.9, 0), (1, 0.03), (1, 0.62), (0.85, 0.7), (0.35, 0.75)]) * (x, h),
    )
    k.rod(pump, (0, 0, 0.74 * h), (0, 0, 0.84 * h), 0.36 * x)
    k.rod(pump, (0, 0, 0.84 * h), (0, 0, h - 0.004), 0.004)
    k.box(pump, (-0.008, 0.008), (-0.95 * x, 0.01), (h - 0.01, h), 0.003)
    _label(k, x, 0.15 * h, 0.52 * h)


def pedal_bin(k: Draft) -> None:
    x, y, h = k.extent
    body, corner = k.decor.pick(STEEL, STEEL, WHITE, k.palette.paint), k.dice.pick(ROUND, 0.05)

    def rings(*profile: tuple[float, float]) -> list[tuple[float, ...]]:
        return [(x - inset, y - 0.012 - inset, z, corner, 0.012) for inset, z in profile]

    k.loft(
        BLACK,
        rings((0, 0), (0, 0.025), (0.005, 0.025), (0.005, h - 0.045), (0.001, h - 0.045), (0.001, h - 0.035)),
        sides=32,
    )
    k.loft(body, rings((0.002, 0.025), (0.002, h - 0.045)), sides=32, capped=False)
    k.loft(body, rings((0, h - 0.035), (0, h - 0.022), (0.012, h - 0.01), (0.06, h)), sides=32)
    k.box(BLACK, (-0.035, 0.035), (-y, 0.05 - y), (0.012, 0.022), 0.003)


def waste_basket(k: Draft) -> None:
    x, y, h = k.extent
    material = k.decor.pick(WICKER, BLACK, GREY, k.palette.paint)
    k.loft(
        material,
        [(x * r, y * r, z) for r, z in ((0.74, 0), (0.97, h - 0.005), (0.93, h - 0.005), (0.72, 0.01))],
        sides=28,
    )
    k.tube(material, arc(x - 0.006, y - 0.006, h - 0.006, steps=28), 0.006)


def swing_bin(k: Draft) -> None:
    x, y, h = k.extent
    material = k.decor.pick(WHITE, GREY, BLACK)
    profile = (
        (0.8, 0.8, 0),
        (0.96, 0.96, 0.76),
        (1, 1, 0.76),
        (1, 1, 0.82),
        (0.93, 0.55, 0.96),
        (0.9, 0.15, 1),
    )
    k.loft(material, [(x * a, y * b, h * z, 0.035) for a, b, z in profile])
    k.band(
        STEEL, [(0, -0.95 * y, 0.84 * h), (0, -0.55 * y, 0.962 * h), (0, -0.2 * y, 0.996 * h)], 0.004, 1.4 * x
    )


DESIGNS = {
    "book": (
        Design(partial(book_stack, True), variations=12),
        Design(partial(book_stack, False), variations=8),
    ),
    "vase": (
        Design(turned_vase, square=True, variations=12),
        Design(ribbed_vase, square=True),
        Design(vase_of_flowers, suits=((0.14, 0.14, 0.28), (0.24, 0.24, 0.5)), square=True, variations=8),
    ),
    "bowl": (
        Design(plain_bowl, in_scale=True, variations=10),
        Design(fruit_bowl, suits=((0.2, 0.2, 0.09), (0.32, 0.32, 0.14)), square=True),
    ),
    "cup": (
        Design(mug, suits=((0.095, 0.07, 0.08), (0.13, 0.095, 0.115)), variations=10),
        Design(teacup, suits=((0.09, 0.09, 0.07), (0.11, 0.1, 0.08)), square=True, variations=4),
        Design(tumbler, suits=((0.07, 0.07, 0.085), (0.09, 0.09, 0.13)), square=True),
    ),
    "bottle": (
        Design(wine_bottle, suits=((0.06, 0.06, 0.23), (0.09, 0.09, 0.34)), square=True, variations=8),
        Design(water_bottle, suits=((0.055, 0.055, 0.19), (0.1, 0.1, 0.32)), square=True),
        Design(pump_bottle, suits=((0.05, 0.05, 0.14), (0.08, 0.08, 0.21)), square=True),
    ),
    "trash_can": (
        Design(pedal_bin, in_scale=True),
        Design(waste_basket, suits=((0.2, 0.2, 0.24), (0.34, 0.34, 0.4)), square=True),
        Design(swing_bin, suits=((0.22, 0.18, 0.35), (0.4, 0.34, 0.7))),
    ),
}
