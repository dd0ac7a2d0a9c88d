"""Leaves and stems, grown freely and then fitted to a plant's box."""

import numpy as np

from ..curves import Point
from ..design import Draft
from ..materials import plain, textured
from ..model import Material
from .cloth import flat_grid

# Half widths from stalk to tip.
OVAL = np.array([0.04, 0.75, 1, 0.85, 0.45, 0.02])
BROAD = np.array([0.05, 0.7, 0.95, 1, 0.92, 0.72, 0.4, 0.02])
FIDDLE = np.array([0.05, 0.5, 0.62, 0.72, 0.95, 1, 0.75, 0.1])
BLADE = np.array([0.45, 0.8, 1, 0.95, 0.65, 0.03])
SMALL = np.array([0.08, 1, 0.8, 0.03])

BARK = plain("bark", "5c4a36", 0.9)
STALK = plain("stalk", "55702f", 0.6)
GREENS = tuple(
    textured("leaf", pair, 0.38)
    for pair in (("2f5a26", "7a9a4a"), ("44702c", "9ab45c"), ("28492a", "5c8248"))
)

Values = np.ndarray | float


def arcs(
    bases: np.ndarray, yaw: np.ndarray, pitch: Values, reach: Values, droop: Values, steps: int
) -> np.ndarray:
    """(N, steps, 3) curves that set out at a pitch above level and sag by the angle `droop`."""
    slope = (
        np.reshape(pitch, (-1, 1)) - np.reshape(droop, (-1, 1)) * np.linspace(0, 1, steps) + 0 * yaw[:, None]
    )
    moves = np.stack(
        [np.cos(slope) * np.cos(yaw)[:, None], np.cos(slope) * np.sin(yaw)[:, None], np.sin(slope)], axis=-1
    )
    moves[:, 0] = 0
    return np.reshape(bases, (-1, 1, 3)) + moves.cumsum(axis=1) * np.reshape(reach, (-1, 1, 1)) / (steps - 1)


class Foliage:
    """Grows from the origin."""

    def __init__(self, k: Draft) -> None:
        self.k = k
        self.rng = np.random.RandomState(k.decor.below(1 << 30))
        self.green = k.dice.pick(*GREENS)
        self._grids: list[tuple[Material, np.ndarray]] = []

    def spiral(self, count: int) -> np.ndarray:
        """Headings a golden angle apart, as plants grow."""
        return np.arange(count) * 2.4 + self.rng.uniform(-0.3, 0.3, count)

    def stems(self, material: Material, paths: np.ndarray, radius: float) -> None:
        ring = np.array([(1, 0, 0.3), (-0.5, 0.87, 0.3), (-0.5, -0.87, -0.6), (1, 0, 0.3)])
        taper = np.linspace(radius, 0.5 * radius, paths.shape[1])[:, None, None]
        self._grids.append((material, paths[:, :, None] + ring * taper))

    def leaves(
        self,
        outline: np.ndarray,
        bases: np.ndarray,
        yaw: np.ndarray,
        pitch: Values,
        size: Values,
        width: float,
        droop: Values,
        material: Material | None = None,
    ) -> None:
        """`width` is a share of the length. Each leaf is folded along its rib and rolled a little."""
        size = size * self.rng.uniform(0.75, 1.15, len(yaw))
        ribs = arcs(bases, yaw, pitch, size, droop, len(outline))
        across = np.stack([np.sin(yaw), -np.cos(yaw), self.rng.uniform(-0.45, 0.45, len(yaw))], axis=-1)
        edges = across[:, None] * np.array([-1, 0, 1])[:, None] + np.array(
            [(0, 0, 0.3), (0, 0, 0), (0, 0, 0.3)]
        )
        spread = (size[:, None] * outline * width / 2)[..., None, None]
        self._grids.append((material or self.green, ribs[:, :, None] + edges[:, None] * spread))

    def plant(self, root: Point, x: float, y: float, top: float) -> None:
        """Draws it rooted at a point, reaching exactly ±x and ±y from there, and up to `top`."""
        everything = np.concatenate([grid.reshape(-1, 3) for _, grid in self._grids]).T.copy()
        outwards = np.array([x, y, top - root[2]]) / np.maximum(everything.max(axis=1), 1e-3)
        backwards = np.array([x, y, 0]) / np.maximum(-everything.min(axis=1), 1e-3)
        backwards[2] = min(outwards[2], 0.6 * root[2] / max(-everything[2].min(), 1e-3))
        for material, grid in self._grids:
            uvs = flat_grid(np.linspace(0, 1, grid.shape[2]), np.linspace(0, 1, grid.shape[1]))[..., :2]
            self.k.sheet(material, grid * np.where(grid > 0, outwards, backwards) + root, uvs)


def bush(foliage: Foliage, shoots: int, size: float) -> np.ndarray:
    """Leafy shoots about one unit long. Returns their tips."""
    rng = foliage.rng
    paths = arcs(
        np.zeros(3),
        foliage.spiral(shoots),
        np.linspace(1.55, 0.75, shoots),
        rng.uniform(0.7, 1, shoots),
        np.linspace(0, 1.2, shoots),
        7,
    )
    foliage.stems(STALK, paths, 0.012)
    nodes = paths[:, 2:].reshape(-1, 3).repeat(2, axis=0)
    foliage.leaves(
        SMALL, nodes, foliage.spiral(len(nodes)), rng.uniform(-0.2, 0.9, len(nodes)), size, 0.62, 0.7
    )
    return paths[:, -1]
