"""Wood, stone, tiles and other hard finishes."""

import numpy as np

from .canvas import Rng, grid, mix, noise, shaded, speckle, zigzag


def _grain(rng: Rng, shape: tuple[int, int], rings: int) -> np.ndarray:
    """How dark the wood is, 0 to 1: growth rings that wander along x, with pores and streaks."""
    _, y = grid(*shape)
    growth = y * rings + 2.2 * noise(rng, shape, rings // 3, 3, 2) + 0.12 * noise(rng, shape, 70, 20)
    late = (growth - np.floor(growth)) ** 3
    streaks = 0.2 * noise(rng, shape, rings // 2, 2, 3) + 0.26 * noise(rng, shape, shape[0], 14)
    return 0.26 + 0.36 * late + streaks


def wood(inks: np.ndarray, rng: Rng) -> np.ndarray:
    return mix(inks[0], inks[1], _grain(rng, (256, 256), 22))


def _boards(inks: np.ndarray, rng: Rng, grain: np.ndarray, board: np.ndarray) -> np.ndarray:
    """Gives each numbered board its own tone, with a dark joint round it."""
    tones = rng.normal(0, 1, (2, 1024)).astype(np.float32)[:, board % 1024]
    joint = (board != np.roll(board, 1, 0)) | (board != np.roll(board, 1, 1))
    return shaded(mix(inks[0], inks[1], grain + 0.13 * tones[0]), 0.035 * tones[1] - 0.3 * joint)


def planks(inks: np.ndarray, rng: Rng) -> np.ndarray:
    size, rows = 512, rng.choice([8, 12, 16])
    x, y = grid(size, size)
    row = (y * rows).astype(int)
    along = (x + rng.rand(rows).astype(np.float32)[row]) % 1
    board = row * 2 + (along > rng.uniform(0.4, 0.6, rows)[row])
    # Each board shows another strip of one wide picture of grain.
    strip = (np.arange(size)[:, None] + rng.randint(size, size=2 * rows)[board]) % size
    return _boards(inks, rng, _grain(rng, (size, size), 54)[strip, np.arange(size)], board)


def herringbone(inks: np.ndarray, rng: Rng) -> np.ndarray:
    size, long, cells = 512, 4, 16
    row, column = np.indices((size, size), np.int32)
    i, j = column * cells // size, row * cells // size
    step = (i - j) % (2 * long)
    level = step < long
    board = np.where(level, (i - step) % cells + cells * j, 256 + i + cells * ((j + step - long) % cells))
    grain = _grain(rng, (size, size), 54)
    strip = (np.where(level, row, column) + board * 37) % size
    return _boards(inks, rng, grain[strip, np.where(level, column, row)], board)


def marble(inks: np.ndarray, rng: Rng) -> np.ndarray:
    shape = (256, 256)
    x, y = grid(*shape)
    veins = np.exp(-9 * zigzag(x + 2 * y + 0.55 * noise(rng, shape, 4, 4, 5)))
    fine = np.exp(-16 * zigzag(2 * x - y + 0.8 * noise(rng, shape, 5, 5, 4)))
    cloud = noise(rng, shape, 5, 5, 4)
    return mix(inks[0], inks[1], veins * (0.5 + 0.4 * cloud) + 0.22 * fine + 0.1 * cloud + 0.08)


def granite(inks: np.ndarray, rng: Rng) -> np.ndarray:
    shape = (256, 256)
    chips = mix(inks[0], inks[1], 2.5 * noise(rng, shape, 70, 70, 2) - 0.7)
    return shaded(chips, 0.12 * noise(rng, shape, 110, 110) + 0.05 * noise(rng, shape, 8, 8))


def concrete(inks: np.ndarray, rng: Rng) -> np.ndarray:
    shape = (256, 256)
    return mix(inks[0], inks[1], 0.35 + 0.25 * noise(rng, shape, 5, 5, 6) + 0.08 * speckle(rng, shape))


def _laid(rng: Rng, face: np.ndarray, grout: np.ndarray, counts: tuple[int, int], bond: float) -> np.ndarray:
    """Cuts a 256-pixel face into rows and columns of tiles; `bond` shifts each row along."""
    x, y = grid(256, 256)
    rows, columns = counts
    row = (y * rows).astype(int)
    along = x * columns + bond * row
    tone = rng.normal(0, 0.022, counts)[row, along.astype(int) % columns]
    edge = np.minimum(zigzag(along) / columns, zigzag(y * rows) / rows) * 128  # in pixels
    return mix(shaded(face, tone), grout, 1.15 - 0.8 * edge)


def tiles(inks: np.ndarray, rng: Rng) -> np.ndarray:
    count = rng.choice([4, 4, 6, 12])
    return _laid(rng, inks[0], inks[1], (count, count), 0)


def subway(inks: np.ndarray, rng: Rng) -> np.ndarray:
    return _laid(rng, inks[0], inks[1], (8, rng.choice([3, 4])), 0.5)


def flags(inks: np.ndarray, rng: Rng) -> np.ndarray:
    """Large tiles of stone."""
    stone = (marble if rng.rand() < 0.4 else concrete)(np.stack([inks[0], inks[0] * 0.84]), rng)
    return _laid(rng, stone, inks[1], *(((4, 2), 0.5) if rng.rand() < 0.4 else ((3, 3), 0)))


def chequer(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, y = grid(256, 256)
    face = mix(inks[0], inks[1], ((x * 4).astype(int) + (y * 4).astype(int)) % 2)
    return _laid(rng, shaded(face, 0.02 * noise(rng, (256, 256), 8, 8, 4)), inks.mean(axis=0), (4, 4), 0)


def brick(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, y = grid(256, 256)
    row = (y * 16).astype(int)
    firing = rng.normal(0, 0.1, (16, 5))[row, (x * 5 + 0.5 * row).astype(int) % 5]
    face = shaded(inks[0], firing + 0.09 * noise(rng, (256, 256), 24, 24, 4))
    return _laid(rng, face, inks[1], (16, 5), 0.5)


def wicker(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, y = grid(128, 128)
    over = zigzag(x * 3 + 0.5 * np.floor(y * 16))
    return mix(
        inks[1], inks[0], zigzag(y * 16) ** 0.5 * (0.5 + 0.7 * over) + 0.15 * noise(rng, (128, 128), 16, 4)
    )


def leaf(inks: np.ndarray, rng: Rng) -> np.ndarray:
    """One leaf, its midrib up the middle."""
    x, y = grid(64, 64)
    out = np.abs(x - 0.5)
    veins = np.exp(-45 * out) + 0.4 * np.exp(-7 * zigzag(7 * y + 5 * out))
    return shaded(
        mix(inks[0], inks[1], 0.7 * veins + 0.15 * noise(rng, (64, 64), 6, 4)), 0.15 - 0.3 * y + 0 * x
    )
