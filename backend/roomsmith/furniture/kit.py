"""Draws a model from basic shapes. Lengths are in metres and angles in radians."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from . import solids, textures
from .curves import Point, Points, Span, arc, length, middle
from .model import Bulb, Material, Model

ROUND = 99.0  # a corner radius that turns any rectangle into an ellipse
_CIRCLE = arc(1, 1, 0, steps=8)[:-1, :2]
_BOARD = np.array([(1, -0.9), (1, 0.9), (0.6, 1), (-0.6, 1), (-1, 0.9), (-1, -0.9), (-0.6, -1), (0.6, -1)])


def _placement(x: float, y: float, z: float, yaw: float, tilt: float, roll: float) -> np.ndarray:
    """Rolls about Y, tilts about X, turns about Z, then moves."""
    (cz, sz), (cx, sx), (cy, sy) = ((math.cos(a), math.sin(a)) for a in (yaw, tilt, roll))
    return np.array(
        [
            (cz * cy - sz * sx * sy, -sz * cx, cz * sy + sz * sx * cy, x),
            (sz * cy + cz * sx * sy, cz * cx, sz * sy - cz * sx * cy, y),
            (-cx * sy, sx, cx * cy, z),
            (0, 0, 0, 1),
        ]
    )


class Kit:
    """Collects shapes. Boxes and rods, of which there are many, are made together at the end."""

    def __init__(self) -> None:
        self._slots: dict[Material, int] = {}
        self._frames = [np.eye(4)]
        self._frame = 0
        self._boxes: defaultdict[bool, list[tuple[float, ...]]] = defaultdict(list)  # by bevelled
        self._rods: defaultdict[bool, list[tuple[float, ...]]] = defaultdict(list)  # by square
        self._meshes: list[tuple[solids.Mesh, int, int]] = []  # with its slot and frame
        self._bulbs: list[Bulb] = []

    def _slot(self, material: Material) -> int:
        return self._slots.setdefault(material, len(self._slots))

    @contextmanager
    def at(
        self, x: float = 0, y: float = 0, z: float = 0, yaw: float = 0, tilt: float = 0, roll: float = 0
    ) -> Iterator[None]:
        """A local frame. A positive tilt leans the top to the front; a quarter turn points Z at it."""
        outer = self._frame
        self._frames.append(self._frames[outer] @ _placement(x, y, z, yaw, tilt, roll))
        self._frame = len(self._frames) - 1
        yield
        self._frame = outer

    def box(self, material: Material, xs: Span, ys: Span, zs: Span, bevel: float = 0.002) -> None:
        self._boxes[bevel > 0].append((self._slot(material), self._frame, *xs, *ys, *zs, bevel))

    def rod(self, material: Material, a: Point, b: Point, radius: float, end: float | None = None) -> None:
        """Round, and tapered if the radius at its `end` is given."""
        self._rods[False].append((self._slot(material), self._frame, *a, *b, radius, end or radius))

    def bar(self, material: Material, a: Point, b: Point, half: float, end: float | None = None) -> None:
        """A square rod."""
        self._rods[True].append((self._slot(material), self._frame, *a, *b, half, end or half))

    def mesh(self, material: Material, vertices: np.ndarray, triangles: np.ndarray, uvs: np.ndarray) -> None:
        """Any triangles, with texture coordinates in metres."""
        self._meshes.append((solids.Mesh(vertices, triangles, uvs), self._slot(material), self._frame))

    def sheet(self, material: Material, points: np.ndarray, uvs: np.ndarray) -> None:
        """Cloth or leaves: one or many (rows, columns, 3) grids."""
        rows, columns = points.shape[-3:-1]
        starts = np.arange(0, points.size // 3, rows * columns)[:, None, None]
        triangles = (starts + solids.grid_triangles(rows, columns)).reshape(-1, 3)
        uvs = np.broadcast_to(uvs, (*points.shape[:-1], 2))
        self.mesh(material, points.reshape(-1, 3), triangles, uvs.reshape(-1, 2))

    def decal(self, material: Material, xs: Span, y: float, zs: Span, us: Span = (0, 1)) -> None:
        """A picture, or the strip `us` of one, that faces the front."""
        points = np.array([[(x, y, z) for x in xs] for z in zs])
        self.sheet(material, points, np.array([[(u, v) for u in us] for v in (0, 1)]))

    def tube(self, material: Material, path: Points, radius: float | np.ndarray) -> None:
        self.mesh(material, *solids.sweep(np.asarray(path, float), _CIRCLE, np.asarray(radius)))

    def band(self, material: Material, path: Points, thickness: float, width: float) -> None:
        """A bent board, whose width lies across the plane of its path."""
        section = _BOARD * (thickness / 2, width / 2)
        self.mesh(material, *solids.sweep(np.asarray(path, float), section, np.ones(1)))

    def loft(
        self,
        material: Material,
        rings: Points,
        at: Sequence[float] = (0, 0),
        sides: int = 24,
        capped: bool = True,
    ) -> None:
        """Joins level rings, up the outside and then down the inside.

        A ring is (half width, half depth, z), then optionally its corner radius and its offset in y.
        """
        given = np.asarray(rings, float)
        full = np.tile((0, 0, 0, ROUND, 0), (len(given), 1))
        full[:, : given.shape[1]] = given
        vertices, triangles, uvs = solids.loft(full, sides, capped)
        self.mesh(material, vertices + np.array([*at, 0]), triangles, uvs)

    def lathe(
        self,
        material: Material,
        profile: Points,
        at: Sequence[float] = (0, 0),
        sides: int = 20,
        capped: bool = True,
    ) -> None:
        """Turns (radius, z) points about the vertical."""
        self.loft(material, np.asarray(profile, float)[:, [0, 0, 1]], at, sides, capped)

    def slab(
        self, material: Material, xs: Span, ys: Span, zs: Span, corner: float = ROUND, bevel: float = 0.003
    ) -> None:
        """A board with corners rounded in plan: by default, a disc."""
        x, y, (low, high) = length(xs) / 2, length(ys) / 2, sorted(zs)
        bevel = min(bevel, 0.4 * (high - low), 0.4 * x, 0.4 * y)
        edge = ((bevel, low), (0, low + bevel), (0, high - bevel), (bevel, high))
        rings = [(x - inset, y - inset, z, corner) for inset, z in edge]
        self.loft(material, rings, (middle(xs), middle(ys)), 48 if min(corner, x) > 0.12 else 20)

    def ball(self, material: Material, centre: Point, radius: float) -> None:
        profile = arc(radius, radius, 0, -1.45, 1.45, 10 if radius > 0.03 else 6)[:, :2]
        self.lathe(material, profile + np.array([0, centre[2]]), centre[:2], 20 if radius > 0.03 else 8)

    def soft(
        self,
        material: Material,
        xs: Span,
        ys: Span,
        zs: Span,
        radius: float,
        puff: Point = (0, 0, 0),
        wrinkle: float = 0,
    ) -> None:
        """A box rounded all over: with `puff` and `wrinkle`, a cushion."""
        centre, half = np.array([(middle(span), length(span) / 2) for span in (xs, ys, zs)]).T
        self.mesh(material, *solids.soft_box(centre, half, radius, np.array(puff), wrinkle))

    def bulb(self, position: Point, watts: float, radius: float = 0.03) -> None:
        x, y, z, _ = (self._frames[self._frame] @ (*position, 1)).tolist()
        self._bulbs.append(Bulb((x, y, z), watts, radius))

    def _batches(self) -> Iterator[tuple[solids.Mesh, np.ndarray, np.ndarray]]:
        """Runs of N like shapes, with their slots and frames."""
        grained = np.array([textures.has_grain(material.texture) for material in self._slots])
        for rows in map(np.array, self._boxes.values()):
            slots, frames = rows[:, :2].astype(int).T
            yield solids.boxes(rows[:, 2:8].reshape(-1, 3, 2), rows[:, 8], grained[slots]), slots, frames
        for square, listed in self._rods.items():
            rows = np.array(listed)
            slots, frames = rows[:, :2].astype(int).T
            yield solids.rods(rows[:, 2:8].reshape(-1, 2, 3), rows[:, 8:], square), slots, frames
        for (vertices, triangles, uvs), slot, frame in self._meshes:
            yield solids.Mesh(vertices[None], triangles, uvs[None]), np.array([slot]), np.array([frame])

    def model(self) -> Model:
        placements = np.array(self._frames).transpose(0, 2, 1)[..., :3]  # (F, 4, 3), for row vectors
        tiles = np.array([textures.tile_size(material.texture) for material in self._slots])
        parts, start = [], 0
        for (vertices, triangles, uvs), slots, frames in self._batches():
            count, each = vertices.shape[:2]
            if frames.any():
                vertices = vertices @ placements[frames, :3] + placements[frames, 3:]
            starts = np.arange(start, start + count * each, each)[:, None, None]
            parts.append(
                (
                    vertices.reshape(-1, 3),
                    (uvs / tiles[slots, None]).reshape(-1, 2),
                    (triangles + starts).reshape(-1, 3),
                    slots.repeat(len(triangles)),
                )
            )
            start += count * each
        types = (np.float32, np.float32, np.int32, np.int32)
        vertices, uvs, triangles, slots = (
            np.concatenate(arrays, dtype=dtype)
            for arrays, dtype in zip(zip(*parts, strict=True), types, strict=True)
        )
        return Model(vertices, uvs, triangles, slots, tuple(self._slots), tuple(self._bulbs))
