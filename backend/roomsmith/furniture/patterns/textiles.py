"""Cloth, leather, wallpaper and rugs."""

import numpy as np

from .canvas import Rng, filled, grid, mix, noise, shaded, speckle, zigzag

_CLOTH = (128, 128)
_PRINT = (256, 256)
_RUG = (320, 448)


def _woven(picture: np.ndarray, rng: Rng, depth: float) -> np.ndarray:
    shape = picture.shape[0], picture.shape[1]
    threads = noise(rng, shape, shape[0], 20) + noise(rng, shape, 20, shape[1]) + speckle(rng, shape)
    return shaded(picture, depth * (threads + 0.3 * noise(rng, shape, 7, 7, 2)))


def weave(inks: np.ndarray, rng: Rng) -> np.ndarray:
    return _woven(filled(inks[0], _CLOTH), rng, 0.045)


def pile(inks: np.ndarray, rng: Rng) -> np.ndarray:
    """Carpet and towelling."""
    return shaded(
        inks[0],
        0.07 * speckle(rng, _PRINT) + 0.03 * noise(rng, _PRINT, 80, 80) + 0.02 * noise(rng, _PRINT, 8, 8, 3),
    )


def mottle(inks: np.ndarray, rng: Rng) -> np.ndarray:
    """Leather, velvet and glaze."""
    depth = 0.1 * (1.05 - inks[0].max())  # on a pale ground, blotches would read as dirt
    return shaded(inks[0], depth * noise(rng, _CLOTH, 5, 5, 5) + 0.015 * speckle(rng, _CLOTH))


def stripes(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, _ = grid(*_CLOTH)
    phase = zigzag(x * rng.choice([2, 4, 8]))
    picture = mix(filled(inks[0], _CLOTH), inks[1], phase > rng.uniform(0.5, 0.8))
    return _woven(mix(picture, inks[-1], phase < rng.choice([0, 0.13])), rng, 0.025)


def plaid(inks: np.ndarray, rng: Rng) -> np.ndarray:
    picture, count, width = filled(inks[0], _CLOTH), rng.choice([2, 4]), rng.uniform(0.45, 0.7)
    for axis in grid(*_CLOTH):
        picture = mix(picture, inks[1], 0.5 * (zigzag(axis * count) > width))
        picture = mix(picture, inks[-1], 0.5 * (zigzag(axis * count) < 0.08))
    return _woven(picture, rng, 0.03)


def geometric(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, y = grid(*_PRINT)
    count = rng.choice([4, 6, 8])
    u, v = zigzag(x * count), zigzag(y * count)
    motifs = (
        0.16 - np.abs(u + v - 1),  # trellis
        zigzag(y * count + u / 2) - 0.6,  # chevrons
        0.3 - np.minimum(np.hypot(u, v), np.hypot(1 - u, 1 - v)),  # dots
        0.09 - np.abs(np.minimum(np.hypot(1 - u, v), np.hypot(u, 1 - v)) - 0.68),  # rings
    )
    return _woven(mix(inks[0], inks[1], 0.5 + 14 * motifs[rng.randint(4)]), rng, 0.025)


def _blossoms(picture: np.ndarray, ink: np.ndarray, rng: Rng, count: int, petals: int) -> np.ndarray:
    """One flower, or with two petals a pair of leaves, in each cell of a shifted grid."""
    x, y = grid(*picture.shape[:2])
    u, v = (x + rng.rand()) % 1 * count, (y + rng.rand()) % 1 * count
    shift_u, shift_v, turn, size = rng.rand(4, count, count).astype(np.float32)[
        :, v.astype(int) % count, u.astype(int) % count
    ]
    u, v = u % 1 - 0.35 - 0.3 * shift_u, v % 1 - 0.35 - 0.3 * shift_v
    lobes = np.abs(np.cos(petals * np.arctan2(v, u) / 2 + 6 * turn))
    outline = (0.2 + 0.15 * size) * (lobes**4 if petals == 2 else 0.6 + 0.4 * lobes)
    radius = np.hypot(u, v)
    petals_in_rings = 0.7 + 0.3 * zigzag(radius * 9 + lobes / 2)
    return mix(picture, ink, np.minimum(30 * (outline - radius), petals_in_rings))


def floral(inks: np.ndarray, rng: Rng) -> np.ndarray:
    picture, soft = filled(inks[0], _PRINT), (inks[0] + inks[-1]) / 2
    for ink, count, petals in (
        (soft, 9, 2),
        (soft, 6, 2),
        (inks[-1], 7, 2),
        (inks[-1], 5, 2),
        ((inks[0] + inks[1]) / 2, 9, 6),
        (inks[1], 5, 7),
    ):
        picture = _blossoms(picture, ink, rng, count, petals)
    return _woven(picture, rng, 0.02)


def patchwork(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, y = grid(*_PRINT)
    half = (x * 4 % 1 > y * 4 % 1).astype(int)
    patch = rng.randint(len(inks), size=(4, 4, 2))[(y * 4).astype(int), (x * 4).astype(int), half]
    seam = np.exp(-14 * np.minimum(zigzag(x * 4), zigzag(y * 4)))
    return _woven(shaded(inks[patch], -0.2 * seam), rng, 0.03)


def lampshade(inks: np.ndarray, rng: Rng) -> np.ndarray:
    """From hem to hem, brightest beside the bulb; plain, pleated or ribbed."""
    x, y = grid(*_CLOTH)
    ribs = (0 * x, zigzag(x * 16), zigzag(y * 16) ** 4)[rng.randint(3)]
    return _woven(mix(filled(inks[0], _CLOTH), inks[1], 2.6 * (y - 0.55) ** 2 + 0.3 * ribs), rng, 0.012)


def _worn(picture: np.ndarray, rng: Rng) -> np.ndarray:
    return shaded(picture, 0.08 * speckle(rng, _RUG) + 0.04 * noise(rng, _RUG, 30, 6, 3))


def _from_edge() -> np.ndarray:
    """The distance from a rug's edge, as a share of its width."""
    x, y = grid(*_RUG)
    return np.minimum(zigzag(x) * 0.7, zigzag(y) * 0.5)


def persian(inks: np.ndarray, rng: Rng) -> np.ndarray:
    """A medallion in a field of ornament, within borders. Mirrored noise reads as ornament."""
    x, y = grid(*_RUG)

    def ornament(cell: int, detail: int) -> np.ndarray:
        motif = noise(rng, (cell, cell), detail, detail)
        return np.pad(motif, ((0, _RUG[0] - cell), (0, _RUG[1] - cell)), "symmetric")

    field, border, edge = ornament(32, 9), ornament(16, 5), _from_edge()
    u, v = 1 - zigzag(x), 1 - zigzag(y)
    reach = 0.5 * (u + v + np.hypot(u, v)) + 0.025 * np.cos(16 * np.arctan2(v, u))
    zone = np.select([reach < 0.12, reach < 0.27, reach < 0.42, reach > 1.02], [0, 2, 1, 1], 0)
    zone = np.select([edge < 0.018, edge < 0.04, edge < 0.125, edge < 0.15], [0, 2, 1, 2], zone)
    figure = np.where(edge < 0.15, border, field)
    picture = mix(inks[zone], inks[(zone + 1) % len(inks)], 6 * (figure - 0.35))
    picture = mix(picture, inks[np.where(zone == 2, 0, 2)], 0.8 - 9 * np.abs(figure + 0.4))
    lines = np.abs(edge[..., None] - np.array([0.018, 0.04, 0.125, 0.15], np.float32)).min(axis=2) < 0.003
    faded = mix(mix(picture, inks[1] * 0.6, lines), inks.mean(axis=0), 0.2 + 0.15 * noise(rng, _RUG, 9, 9, 3))
    return _worn(faded, rng)


def berber(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, y = grid(*_RUG)
    count = rng.randint(3, 7)
    lattice = zigzag(x * count) + zigzag(y * count) + 0.07 * noise(rng, _RUG, 14, 14, 4)
    return _worn(mix(inks[0], inks[1], 1.3 - 20 * np.abs(lattice - 1) + 0.4 * speckle(rng, _RUG)), rng)


def kilim(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, y = grid(*_RUG)
    count = 2 * rng.randint(4, 9) + 1
    band = np.abs(np.floor(x * count) - count // 2).astype(int)
    diamonds = zigzag(x * count) + zigzag(y * rng.randint(3, 9, count)[band])
    figure = np.where(
        band % 2, zigzag(x * count) * 2.5, np.maximum(diamonds - 0.7, 0) * rng.choice([0, 3, 3])
    )
    return _worn(inks[(figure.astype(int) * rng.randint(1, 3, count)[band]) % len(inks)], rng)


def bordered(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, _ = grid(*_RUG)
    field = shaded(inks[0], 0.08 * zigzag(x * 75) + 0.07 * noise(rng, _RUG, 70, 200) - 0.04)
    return _worn(mix(field, inks[1], np.abs(_from_edge() - rng.choice([0, 0.08])) < 0.03), rng)


def distressed(inks: np.ndarray, rng: Rng) -> np.ndarray:
    scuffs = 0.5 * noise(rng, _RUG, 160, 24) + 0.5 * noise(rng, _RUG, 20, 200)
    picture = mix(inks[0], inks[1], noise(rng, _RUG, 5, 7, 5) + scuffs)
    return _worn(mix(picture, inks[2], noise(rng, _RUG, 6, 6, 5) - scuffs - 0.3), rng)
