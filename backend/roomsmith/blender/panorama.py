"""Paints what lies around a house: sky, other houses, trees and lawn. Colours are sRGB, from 0 to 1."""

import numpy as np

WIDTH, HEIGHT = 1024, 512  # half of the way round; no view takes in more
HORIZON = HEIGHT // 2
STRETCH = 2.0  # heights are drawn this much larger, which spends the rows on what a window shows
HAZE = np.array([0.86, 0.89, 0.92], np.float32)
ZENITH = np.array([0.5, 0.67, 0.92], np.float32)
DUSK = np.array([0.2, 0.24, 0.34], np.float32)  # what night leaves of each colour
FINISHES = ((0.8, 0.77, 0.7), (0.62, 0.5, 0.44), (0.7, 0.7, 0.69), (0.78, 0.72, 0.62), (0.84, 0.83, 0.8))
ROOFS = ((0.5, 0.36, 0.31), (0.36, 0.37, 0.4), (0.44, 0.4, 0.37))
FOLIAGE = ((0.36, 0.43, 0.26), (0.3, 0.38, 0.26), (0.43, 0.47, 0.28))

Random = np.random.Generator


def panorama(key: str) -> np.ndarray:
    """(HEIGHT, 2 * WIDTH, 3) uint8, for a key such as "day/2"."""
    time, variant = key.split("/")
    rng = np.random.default_rng(int(variant))
    canvas = np.zeros((HEIGHT, WIDTH, 4), np.float32)  # the last channel marks lit windows
    leaves = _noise(rng, (96, 192), 2)
    _paint_sky(canvas, rng)
    shade = np.clip(2 * _noise(rng, (40, 20), 1) + leaves, -1, 1)[HORIZON:, :, None]  # of trees, on the lawn
    canvas[HORIZON:, :, :3] = (0.39, 0.44, 0.31) * (1 + 0.14 * shade)
    for distance, houses, trees in ((3.0, 5, 60), (1.5, 4 + 4 * (int(variant) % 2), 15), (0.8, 0, 11)):
        for _ in range(houses):
            _paint_house(canvas, rng, distance)
        for _ in range(trees):
            _paint_tree(canvas, rng, distance, leaves)
    colors = canvas[..., :3]
    if time == "night":
        colors = colors * DUSK + canvas[..., 3:] * np.array([0.8, 0.62, 0.3], np.float32)
    return np.tile((np.clip(colors, 0, 1) * 255).astype(np.uint8), (1, 2, 1))


def _noise(rng: Random, cells: tuple[int, int], octaves: int) -> np.ndarray:
    """(HEIGHT, WIDTH) smooth noise about 0 that wraps round."""
    total = np.zeros((HEIGHT, WIDTH), np.float32)
    for octave in range(octaves):
        field = rng.standard_normal((cells[0] << octave, cells[1] << octave), np.float32) * 0.7**octave
        for axis, size in ((1, WIDTH), (0, HEIGHT)):
            share, cell = np.modf(np.arange(size, dtype=np.float32) * field.shape[axis] / size)
            before, after = (field.take(cell.astype(int) + step, axis, mode="wrap") for step in (0, 1))
            field = before + (after - before) * np.expand_dims(share, 1 - axis)
        total += field
    return total


def _hazy(colors: np.ndarray, distance: float) -> np.ndarray:
    return colors + (HAZE - colors) * 0.11 * distance


def _paint_sky(canvas: np.ndarray, rng: Random) -> None:
    blue = HAZE + (ZENITH - HAZE) * np.linspace(1.3, 0, HORIZON, dtype=np.float32)[:, None, None].clip(0, 1)
    clouds = np.clip(0.5 * _noise(rng, (18, 8), 3)[:HORIZON, :, None] + rng.uniform(0, 0.6), 0, 1)
    canvas[:HORIZON, :, :3] = blue + (0.96 - blue) * clouds


def _paint_house(canvas: np.ndarray, rng: Random, distance: float) -> None:
    bay, storey = round(30 / distance), round(34 / distance)
    bays, storeys = rng.integers((3, 2), (8, 6)).tolist()
    left, foot = int(rng.integers(WIDTH - bay * bays)), HORIZON + round(1.4 * storey)
    eaves, columns = foot - storey * storeys, slice(left, left + bay * bays)
    front = canvas[eaves:foot, columns]
    front[:] = (*_hazy(rng.choice(FINISHES) * rng.uniform(0.8, 1), distance), 0)
    front[: storey // 8, :, :3] *= 0.8  # in the shade of the roof

    shades = _hazy(rng.uniform(0.5, 1.4, (storeys, bays, 1)) * (0.33, 0.36, 0.39), distance)
    panes = np.concatenate([shades, rng.random((storeys, bays, 1)) < 0.25], axis=-1)
    for row in range(round(0.3 * storey), round(0.78 * storey)):
        for column in range(round(0.3 * bay), round(0.7 * bay) + 1):
            front[row::storey, column::bay] = panes
    front[round(0.3 * storey) :, bay // 2 :: bay] = front[-1, 0]  # the bar between two sashes

    roof = _hazy(rng.choice(ROOFS), distance)
    for row in range(round(storey * rng.choice([0.1, 0.7, 0.9]))):
        canvas[eaves - 1 - row, columns.start + row : columns.stop - row] = (
            *roof * (1 - 0.05 * (row % 2)),
            0,
        )


def _paint_tree(canvas: np.ndarray, rng: Random, distance: float, leaves: np.ndarray) -> None:
    """A crown of overlapping boughs, each lit from above and frayed by the leaves."""
    size, x = rng.uniform(45, 75) / distance, rng.uniform(0, WIDTH)
    color, y = rng.choice(FOLIAGE), HORIZON + 45 / distance - size + rng.uniform(0, 100) / distance**2
    haze = np.array([*_hazy(np.zeros(3), distance), 0], np.float32)
    lit = np.array([*_hazy(color, distance), 0], np.float32) - haze
    for dx, dy in rng.normal(0, 0.42 * size, (round(14 / distance), 2)):
        reach = size * rng.uniform(0.3, 0.5)
        top, bottom = max(round(y + dy - 1.3 * reach), 0), min(round(y + dy + 1.3 * reach), HEIGHT)
        down = ((np.arange(top, bottom) - y - dy) / reach).astype(np.float32)[:, None]
        for middle in (x + dx - WIDTH, x + dx, x + dx + WIDTH):  # a bough on the seam is painted twice
            left, right = max(round(middle - 1.3 * reach), 0), min(round(middle + 1.3 * reach), WIDTH)
            if left < right and top < bottom:
                across = ((np.arange(left, right) - middle) / reach).astype(np.float32)
                grain = leaves[top:bottom, left:right]
                inside = np.sqrt(down**2 + across**2) < 0.9 + 0.25 * grain
                light = (1 - 0.3 * down + 0.16 * grain)[inside]
                canvas[top:bottom, left:right][inside] = light[:, None] * lit + haze
