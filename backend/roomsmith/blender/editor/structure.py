"""What the user's own walls, ceiling and other bulky meshes mean for a room, in its coordinates."""

from statistics import median

import numpy as np
from mathutils.bvhtree import BVHTree

from ...core.room import Piece, Ring
from ...core.walls import OPENING_REACH
from .. import plan
from .floors import STOREY, as_ring
from .regions import Polygon

OBSTACLE = "obstacle"
CARPET = 0.03  # metres: what is lower is walked on
_CELL = 0.1  # metres
_SKIRTING = 0.04  # metres from a wall, within which nothing is an obstacle
_HIGHEST_CEILING = 6.0


class Structure:
    def __init__(self, triangles: np.ndarray) -> None:
        self._triangles = triangles  # (T, 3, 3)
        corners = np.arange(3 * len(triangles)).reshape(-1, 3)
        self._tree = BVHTree.FromPolygons(triangles.reshape(-1, 3).tolist(), corners.tolist())

    def ceiling(self, rings: Polygon) -> float | None:
        """The height of a ceiling over most of the floor."""
        across = np.linspace(np.min(rings[0], axis=0), np.max(rings[0], axis=0), 9)[1:-1]
        points = np.stack(np.meshgrid(*across.T), axis=-1).reshape(-1, 2)
        points = points[plan.inside(points, plan.edges_of(rings))].tolist()
        rays = (self._tree.ray_cast((x, y, STOREY), (0, 0, 1), _HIGHEST_CEILING - STOREY) for x, y in points)
        heights = [hit.z for hit, *_ in rays if hit is not None]
        return round(median(heights), 3) if len(heights) > len(points) / 2 else None

    def within_walls(self, rings: Polygon) -> tuple[Polygon, bool]:
        """The floor less the walls that stand on its edge, and whether there are walls round most of it."""
        inner, walled = [], 0.0
        for ring in rings:
            edges = plan.edges_of([ring])
            depths = [self._wall_depth(a, b) for a, b in edges]
            lengths = np.linalg.norm(edges[:, 1] - edges[:, 0], axis=1)
            walled += lengths @ [-1 if depth is None else 1 for depth in depths]
            inner.append(_inset(ring, np.array([max(depth or 0, 0) for depth in depths])))
        return tuple(inner), bool(walled > 0)

    def _wall_depth(self, a: np.ndarray, b: np.ndarray) -> float | None:
        """How far the face of a wall along this edge stands within it. Doors and windows let some rays by."""
        outward = np.array([b[1] - a[1], a[0] - b[0]]) / np.linalg.norm(b - a)
        starts = np.linspace(a, b, 7)[1:-1] - OPENING_REACH * outward
        rays = (
            self._tree.ray_cast((*start, z), (*outward, 0), OPENING_REACH + 0.1)
            for start in starts
            for z in (0.5, 1.5, 2.15)
        )
        depths = [OPENING_REACH - distance for *_, distance in rays if distance is not None]
        return round(median(depths), 4) if len(depths) > 4 else None

    def obstacles(self, rings: Polygon, ceiling: float) -> list[Piece]:
        """A few boxes over whatever reaches into the room: partitions, stairs, a row of joined cupboards."""
        low = np.array([*np.min(rings[0], axis=0) + _SKIRTING, CARPET])
        high = np.array([*np.max(rings[0], axis=0) - _SKIRTING, ceiling - CARPET])
        triangles = _fine(self._triangles, low, high)
        middles, edges = triangles.mean(axis=1)[:, :2], plan.edges_of(rings)
        spots, which = np.unique(
            np.round(middles[:, 0], 2) + 1j * np.round(middles[:, 1], 2), return_inverse=True
        )
        batches = np.array_split(
            np.column_stack([spots.real, spots.imag]), len(spots) * len(edges) // 10**6 + 1
        )
        within = [plan.inside(b, edges) & (plan.clearance(b, edges) > _SKIRTING) for b in batches]
        return _boxes(triangles[np.concatenate(within)[which]])


def _inset(ring: Ring, depths: np.ndarray) -> Ring:
    """Moves each edge inwards by its own depth."""
    corners = np.array(ring)
    runs = np.roll(corners, -1, axis=0) - corners
    inward = runs[:, ::-1] * (-1, 1) / np.linalg.norm(runs, axis=1, keepdims=True)
    normals = np.stack([np.roll(inward, 1, axis=0), inward], axis=1)  # (N corners, 2 edges, 2)
    wanted = np.stack([np.roll(depths, 1), depths], axis=1)[..., None]
    # Least squares, since two edges nearly in line cannot each have their way.
    return as_ring(corners + (np.linalg.pinv(normals, 0.15) @ wanted)[..., 0])


def _fine(triangles: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Halves the triangles that reach between `low` and `high` until none is wider than a cell."""
    done = []
    while len(triangles):
        triangles = triangles[((triangles.max(axis=1) > low) & (triangles.min(axis=1) < high)).all(axis=1)]
        lengths = np.linalg.norm((np.roll(triangles, -1, axis=1) - triangles) * (1, 1, 0.1), axis=2)
        small = lengths.max(axis=1) < _CELL
        done.append(triangles[small])
        order = (lengths[~small].argmax(axis=1)[:, None] + np.arange(3)) % 3  # the longest side first
        a, b, c = np.take_along_axis(triangles[~small], order[..., None], axis=1).transpose(1, 0, 2)
        triangles = np.concatenate([np.stack([a, (a + b) / 2, c], 1), np.stack([(a + b) / 2, b, c], 1)])
    return np.concatenate([*done, triangles])


def _boxes(triangles: np.ndarray) -> list[Piece]:
    """Marks the cells that hold a triangle, and joins them into rectangles, each as tight as its contents."""
    if not len(triangles):
        return []
    cells = np.floor(triangles.mean(axis=1)[:, :2] / _CELL).astype(int)
    cells -= cells.min(axis=0)
    shape = cells.max(axis=0) + 2
    lows, highs = np.full((*shape, 3), np.inf), np.full((*shape, 3), -np.inf)
    np.minimum.at(lows, tuple(cells.T), triangles.min(axis=1))
    np.maximum.at(highs, tuple(cells.T), triangles.max(axis=1))
    # A beam overhead must not merge with what stands on the floor.
    kinds = np.where(np.isinf(lows[..., 2]), 0, np.where(lows[..., 2] < STOREY, 1, 2))
    boxes = []
    for i, j in np.argwhere(kinds).tolist():
        if kind := kinds[i, j]:
            columns = slice(j, j + int(np.argmax(kinds[i, j:] != kind)))
            rows = slice(i, i + int(np.argmax((kinds[i:, columns] != kind).any(axis=1))))
            kinds[rows, columns] = 0
            low, high = lows[rows, columns].min(axis=(0, 1)), highs[rows, columns].max(axis=(0, 1))
            boxes.append(box_piece(OBSTACLE, (low + high) / 2, high - low))
    return boxes


def box_piece(category: str, centre: np.ndarray, size: np.ndarray, yaw: float = 0.0) -> Piece:
    """Rounded, since Blender keeps transforms in single precision."""
    x, y, z, width, depth, height = (
        round(float(value), 4) + 0.0 for value in (*centre, *np.maximum(size, 0.001))
    )
    return Piece(category, (x, y, z), (width, depth, height), round(yaw, 6) + 0.0)
