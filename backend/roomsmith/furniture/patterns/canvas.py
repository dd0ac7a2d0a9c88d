"""Noise, coordinates and mixing for the patterns. All of it repeats at the picture's edges."""

from functools import cache

import numpy as np

Rng = np.random.RandomState  # its stream is frozen, so a key gives one picture in every numpy


def grid(height: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """x as a row and y as a column, each 0 to 1; y runs down."""
    x, y = ((np.arange(count, dtype=np.float32) + 0.5) / count for count in (width, height))
    return x[None], y[:, None]


@cache
def _blend_weights(pixels: int, cells: int) -> np.ndarray:
    """(pixels, cells) weights of a periodic cubic B-spline."""
    distance = np.abs(np.arange(pixels)[:, None] * cells / pixels - np.arange(cells))
    distance = np.minimum(distance, cells - distance)
    weights = np.maximum(2 - distance, 0) ** 3 - 4 * np.maximum(1 - distance, 0) ** 3
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def noise(rng: Rng, shape: tuple[int, int], rows: int, columns: int, octaves: int = 1) -> np.ndarray:
    """Smooth noise in about -1 to 1, with `rows` by `columns` blotches and finer ones over them."""
    total = np.zeros(shape, np.float32)
    for octave in range(octaves):
        down, across = min(rows << octave, shape[0]), min(columns << octave, shape[1])
        values = rng.standard_normal((down, across)).astype(np.float32) * 0.6**octave
        total += _blend_weights(shape[0], down) @ values @ _blend_weights(shape[1], across).T
    return total


def speckle(rng: Rng, shape: tuple[int, ...]) -> np.ndarray:
    return rng.randint(-100, 101, shape, np.int8).astype(np.float32) / 100


def mix(under: np.ndarray, over: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Lays a colour or picture over another; `share` is a mask or a fraction for each pixel."""
    return under + (over - under) * np.clip(share, 0, 1).astype(np.float32)[..., None]


def shaded(picture: np.ndarray, light: np.ndarray) -> np.ndarray:
    return picture * (1 + light).astype(np.float32)[..., None]


def zigzag(values: np.ndarray) -> np.ndarray:
    """0 at whole numbers and 1 halfway between."""
    return 2 * np.abs(values - np.rint(values))


def rgb(red: float, green: float, blue: float) -> np.ndarray:
    return np.array([red, green, blue], np.float32)


def filled(ink: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    return np.tile(ink, (*shape, 1))
