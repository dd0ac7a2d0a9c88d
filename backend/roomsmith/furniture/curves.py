"""Paths, profiles and ripples that parts are shaped by."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

Span = tuple[float, float]  # two ends along one axis, in either order
Point = tuple[float, float, float]
Points = Sequence[Sequence[float]] | np.ndarray

QUARTER = math.pi / 2
SIDES = (-1, 1)
UNDIVIDED = math.inf  # as the width of a bay


def around(centre: float, width: float) -> Span:
    return centre - width / 2, centre + width / 2


def shrunk(span: Span, margin: float) -> Span:
    return min(span) + margin, max(span) - margin


def middle(span: Span) -> float:
    return (span[0] + span[1]) / 2


def length(span: Span) -> float:
    return abs(span[1] - span[0])


def split(span: Span, count: int) -> list[Span]:
    """`count` equal stretches, from the span's first end to its second."""
    step = (span[1] - span[0]) / count
    return [(span[0] + i * step, span[0] + (i + 1) * step) for i in range(count)]


def bays(span: Span, width: float) -> list[Span]:
    """Equal stretches, each as near to `width` as they can be."""
    return split(span, max(1, round(length(span) / width)))


def spaced(span: Span, pitch: float) -> list[float]:
    """Places about `pitch` apart, half a pitch in from each end."""
    return [middle(bay) for bay in bays(span, pitch)]


def corners(x: float, y: float) -> list[tuple[float, float]]:
    return [(-x, -y), (x, -y), (x, y), (-x, y)]


def spokes(count: int, start: float = QUARTER) -> list[tuple[float, float]]:
    """Directions evenly round a circle; the first points to the back."""
    angles = [start + math.tau * i / count for i in range(count)]
    return [(math.cos(angle), math.sin(angle)) for angle in angles]


def arc(x: float, y: float, z: float, start: float = 0, end: float = math.tau, steps: int = 24) -> np.ndarray:
    """Points on a level ellipse with half-axes x and y."""
    angles = np.linspace(start, end, steps + 1)
    return np.stack([x * np.cos(angles), y * np.sin(angles), np.full(steps + 1, z)], axis=1)


def smoothed(points: Points, rounds: int = 2) -> np.ndarray:
    """Cuts every corner (Chaikin's method) and keeps both ends."""
    path = np.asarray(points, float)
    for _ in range(rounds):
        cut = np.empty((2 * len(path) - 2, path.shape[1]))
        cut[0::2] = 0.75 * path[:-1] + 0.25 * path[1:]
        cut[1::2] = 0.25 * path[:-1] + 0.75 * path[1:]
        cut[0], cut[-1] = path[0], path[-1]
        path = cut
    return path


def filleted(points: Points, radius: float) -> np.ndarray:
    """Straight runs joined by bends, as in bent tube."""
    path = np.asarray(points, float)
    bend = path[1:-1, None]  # (N, 1, 3)
    ends = []
    for neighbour in (path[:-2, None], path[2:, None]):
        reach = np.linalg.norm(neighbour - bend, axis=2, keepdims=True)
        ends.append(bend + (neighbour - bend) * np.minimum(radius / reach, 0.48))
    t = np.linspace(0, 1, 5)[:, None]
    bends = (1 - t) ** 2 * ends[0] + 2 * t * (1 - t) * bend + t**2 * ends[1]
    return np.concatenate([path[:1], bends.reshape(-1, path.shape[1]), path[-1:]])


@cache
def _waves(seed: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.RandomState(seed)
    directions = rng.normal(size=(3, 7))
    return directions / np.linalg.norm(directions, axis=0) * rng.uniform(0.5, 1.6, 7), rng.uniform(0, 7, 7)


def ripples(points: np.ndarray, wavelength: float, seed: int) -> np.ndarray:
    """Smooth, irregular values in about -1 to 1 for (..., 3) points."""
    directions, phases = _waves(seed % 64)
    angles = (points @ directions * (math.tau / wavelength) + phases).astype(np.float32)
    return np.sin(angles + 0.9 * np.sin(0.7 * angles[..., ::-1])).sum(axis=-1) / 4.5
