"""Books, pottery and the other things that stand on shelves."""

from collections.abc import Sequence

import numpy as np

from ..curves import QUARTER, Point, Span, around, length, middle, smoothed
from ..design import Draft
from ..materials import PAPER, PORCELAIN, WICKER, glaze, plain, textured
from ..model import Material
from ..patterns.pictures import SPINES
from ..solids import boxes
from .foliage import Foliage, bush
from .fronts import frame

# (radius, height) as shares of the largest.
VASES = tuple(
    smoothed(profile) / (smoothed(profile)[:, 0].max(), 1)
    for profile in (
        [(0.5, 0), (1.1, 0.25), (1, 0.55), (0.25, 0.72), (0.25, 0.92), (0.36, 1)],
        [(0.5, 0), (0.65, 0.2), (1.1, 0.65), (0.8, 0.82), (0.35, 0.88), (0.58, 1)],
        [(0.6, 0), (1.1, 0.3), (1, 0.7), (0.55, 1)],
        [(0.8, 0), (0.85, 0.1), (0.6, 0.55), (1, 1)],
    )
)
BOWL = smoothed([(0.42, 0), (0.42, 0.08), (0.75, 0.3), (0.95, 0.7), (1, 1)], 1)


def pottery(k: Draft) -> Material:
    color = k.decor.pick(*k.palette.colors, k.palette.colors[0])
    return glaze(color) if k.decor.chance(0.5) else plain("stoneware", color, 0.7)


def vessel(
    k: Draft, material: Material, profile: np.ndarray, at: Point, wall: float = 0.004, sides: int = 20
) -> None:
    """A hollow turned thing with its foot at a point."""
    inside = profile[::-1] - (wall, 0)
    inside[:, 1] = np.maximum(inside[:, 1], 1.5 * wall)
    k.lathe(material, np.concatenate([profile, inside]) + np.array([0, at[2]]), at[:2], sides)


def artwork(k: Draft) -> Material:
    return textured(k.decor.pick(*k.palette.art), k.palette.colors, 0.45, k.decor.below(1000))


def books(k: Draft, spans: Sequence[tuple[Span, Span, Span]]) -> None:
    """Upright books with their spines to the front. They take their faces from one picture of many."""
    count = len(spans)
    ends = np.array(spans)
    vertices, triangles, _ = boxes(ends, np.zeros(count), np.zeros(count, bool))
    place = (vertices - ends[:, None, :, 0]) / (ends[..., 1] - ends[..., 0])[:, None]  # 0 to 1 in each box
    spine = np.array([k.decor.below(SPINES) for _ in spans])[:, None]
    face = np.arange(24) // 4  # left, right, front, back, bottom, top
    across = np.where(face > 2, SPINES, spine) + 0.1 + 0.8 * place[..., 0]
    up = np.where(face == 2, 0.02 + 0.96 * place[..., 2], 0.97)
    k.mesh(
        textured("spines", k.palette.colors, 0.55, k.palette.seed % 8),
        vertices.reshape(-1, 3),
        (triangles + 24 * np.arange(count)[:, None, None]).reshape(-1, 3),
        np.stack([across / (SPINES + 1), up], axis=-1).reshape(-1, 2),
    )


def _book_row(k: Draft, xs: Span, ys: Span, height: float) -> None:
    spans, x, tallest = [], xs[0], min(height, k.decor.between(0.21, 0.29))
    while x < xs[1] - 0.012:
        end, front = min(x + k.decor.between(0.014, 0.04), xs[1]), ys[0] + k.decor.between(0, 0.02)
        spans.append(
            ((x, end - 0.001), (front, min(ys[1], front + 0.17)), (0, tallest * k.decor.between(0.76, 1)))
        )
        x = end
    books(k, spans)


def _book_pile(k: Draft, xs: Span, ys: Span, height: float) -> None:
    spans, half = [], min(length(xs), 0.25) / 2
    for i in range(min(2 + k.decor.below(4), int(height / 0.028))):
        front = ys[0] + k.decor.between(0, 0.015)
        along = around(k.decor.between(-0.008, 0.008), 2 * half * k.decor.between(0.75, 0.92))
        spans.append(((0.028 * i, 0.028 * i + 0.027), (front, min(ys[1], front + 0.16)), along))
    with k.at(middle(xs), roll=-QUARTER):
        books(k, spans)


def _vase(k: Draft, xs: Span, ys: Span, height: float) -> None:
    radius = min(length(xs), length(ys), 0.13) * 0.45
    profile = k.decor.pick(*VASES)[::2] * (radius, min(height, k.decor.between(0.13, 0.24)))
    k.lathe(pottery(k), profile, (middle(xs), ys[0] + radius), 16)


def _basket(k: Draft, xs: Span, ys: Span, height: float) -> None:
    x, y, top = length(xs) / 2, min(length(ys), 0.3) / 2, min(height, 0.19)
    rings = [(0.92 * x, 0.92 * y, 0), (x, y, top), (x - 0.008, y - 0.008, top), (x - 0.02, y - 0.02, top / 2)]
    material = k.decor.pick(WICKER, k.palette.cushions[3])
    k.loft(material, [(*ring, 0.02) for ring in rings], (middle(xs), ys[0] + y), 12)


def _photo(k: Draft, xs: Span, ys: Span, height: float) -> None:
    across, top = around(0, min(length(xs), 0.15)), min(height, 0.19)
    with k.at(middle(xs), ys[0] + 0.02, 0.002, tilt=-0.15):
        frame(k, k.decor.pick(k.palette.wood, k.palette.metal), across, (0, 0.012), (0, top), 0.012)
        k.box(PAPER, around(0, length(across) - 0.02), (0.006, 0.01), (0.01, top - 0.01), 0)
        picture = textured("landscape", k.palette.colors, 0.45, k.palette.seed)
        k.decal(picture, around(0, 0.6 * length(across)), 0.005, (0.2 * top, 0.8 * top), (0.2, 0.8))


def potted_sprig(k: Draft, xs: Span, ys: Span, height: float) -> None:
    """Exactly `height` tall."""
    reach = min(length(xs), length(ys), 0.2) / 2
    at, rim = (middle(xs), ys[0] + reach), min(0.36 * height, 0.11)
    k.lathe(pottery(k), [(0.42 * reach, 0), (0.58 * reach, rim)], at, 16)
    foliage = Foliage(k)
    bush(foliage, 9, 0.32)
    foliage.plant((*at, rim), reach, reach, height)


def crockery(k: Draft, xs: Span, ys: Span, height: float) -> None:
    """A stack of plates or bowls."""
    radius = min(length(xs), length(ys), k.decor.pick(0.14, 0.22)) * 0.47
    step = 0.011 if radius > 0.08 else 0.022
    count = max(1, min(3 + k.decor.below(4), int(height / step) - 2))
    profile = [
        (radius * share, step * (i + rise)) for i in range(count) for share, rise in ((0.6, 1), (1, 1.9))
    ]
    k.lathe(
        PORCELAIN,
        [(0.4 * radius, 0), *profile, (0.5 * radius, step * count)],
        (middle(xs), ys[0] + radius),
        16,
    )


# Each with the least and most width that it takes.
_ORNAMENTS = (
    (_book_pile, 0.22, 0.27),
    (_vase, 0.11, 0.16),
    (_vase, 0.1, 0.13),
    (_basket, 0.22, 0.3),
    (_photo, 0.14, 0.17),
    (potted_sprig, 0.15, 0.2),
)


def fill_shelf(k: Draft, xs: Span, ys: Span, zs: Span, bookish: float = 0.5) -> None:
    """Stands things on zs[0], within the spans. `bookish` is the share that are rows of books."""
    x, height = xs[0], length(zs) - 0.015
    with k.at(z=zs[0]):
        while height > 0.06 and xs[1] - x > 0.11:
            row = height > 0.16 and k.decor.chance(bookish)
            draw, least, most = (_book_row, 0.11, 0.55) if row else k.decor.pick(*_ORNAMENTS)
            width = min(k.decor.between(least, most), xs[1] - x)
            if width >= least:
                draw(k, (x, x + width), ys, min(height, 0.29))
                x += width
            x += k.decor.between(0.02, 0.12)
