"""From a heap of level triangles, or of edges, to polygons with holes. Metres."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from mathutils.geometry import delaunay_2d_cdt
from mathutils.kdtree import KDTree

from ...core.errors import InputError
from ...core.room import Point, Ring
from ...core.room_json import MAX_POINTS
from ...core.walls import clean_ring, signed_area

Polygon = tuple[Ring, ...]  # the outline, then its holes

WELD = 0.001  # points nearer than this are one
_SCRAP = 0.05  # square metres
_MAX_EDGES = 10 * MAX_POINTS  # before those in line are joined


def polygons_of_triangles(triangles: np.ndarray) -> list[Polygon]:
    """What the counter-clockwise (T, 3, 2) triangles cover, welded or not, overlapping or not."""
    points, edges = _welded(np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=2).reshape(-1, 2, 2))
    return _polygons(points, _uncancelled(_split_at_junctions(points, edges)), even_odd=False)


def polygons_of_loops(segments: np.ndarray) -> list[Polygon]:
    """What the (E, 2 ends, 2) segments enclose. A loop within a loop is a hole."""
    points, edges = _welded(segments)
    if (np.bincount(edges.ravel()) % 2).any():
        raise InputError("its outline is not closed. Join its ends, or fill it with a face.")
    return _polygons(points, edges, even_odd=True)


def area(polygon: Polygon) -> float:
    return abs(signed_area(polygon[0])) - sum(abs(signed_area(hole)) for hole in polygon[1:])


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _welded(segments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points (V, 2), and as pairs of indices the segments that no opposite one cancels."""
    # Equal points first, which leaves few of a dense mesh's for the slower search by distance.
    numbers, indices = np.unique(segments[..., 0] + 1j * segments[..., 1], return_inverse=True)
    used, edges = np.unique(_uncancelled(indices.reshape(-1, 2)), return_inverse=True)
    if edges.size > 2 * _MAX_EDGES:
        raise InputError(f"its outline is far over the limit of {MAX_POINTS:,} points. Simplify it.")
    points = np.column_stack([numbers[used].real, numbers[used].imag])
    tree, first = _tree(points), np.full(len(points), -1)
    for index, (x, y) in enumerate(points.tolist()):
        if first[index] < 0:
            near = [other for _, other, _ in tree.find_range((x, y, 0), WELD) if first[other] < 0]
            first[[index, *near]] = index
    used, edges = np.unique(_uncancelled(first[edges.reshape(-1, 2)]), return_inverse=True)
    return points[used], edges.reshape(-1, 2)


def _uncancelled(edges: np.ndarray) -> np.ndarray:
    """An edge between two faces is walked once each way, and drops out."""
    edges = edges.astype(np.int64)
    low, high, span = edges.min(axis=1), edges.max(axis=1), edges.max(initial=0) + 1
    keys, which = np.unique(low * span + high, return_inverse=True)
    net = np.bincount(which, np.sign(edges[:, 1] - edges[:, 0]), len(keys)).astype(int)
    pairs = np.column_stack(np.divmod(keys, span))
    return np.repeat(np.where(net[:, None] < 0, pairs[:, ::-1], pairs), np.abs(net), axis=0)


def _tree(points: np.ndarray) -> KDTree:
    tree = KDTree(len(points))
    for index, (x, y) in enumerate(points.tolist()):
        tree.insert((x, y, 0), index)
    tree.balance()
    return tree


def _split_at_junctions(points: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Where small faces meet one large one, its edge is split at their corners so that it can cancel."""
    tree = _tree(points)
    pieces: list[tuple[int, int]] = []
    for start, end in edges.tolist():
        run = points[end] - points[start]
        length = float(np.hypot(*run))
        near = np.array([hit[1] for hit in tree.find_range((*(points[start] + run / 2), 0), length / 2)], int)
        near = near[(near != start) & (near != end)]
        offsets = points[near] - points[start]
        on_edge = np.abs(_cross(offsets, run)) < WELD / 2 * length
        chain = [start, *near[on_edge][np.argsort(offsets[on_edge] @ run)].tolist(), end]
        pieces += pairwise(chain)
    return np.array(pieces, np.int64).reshape(-1, 2)


def _polygons(points: np.ndarray, edges: np.ndarray, *, even_odd: bool) -> list[Polygon]:
    if len(edges) < 3:
        return []
    # The triangulation resolves edges that cross. Each of its triangles is wholly in or wholly out.
    vertices, _, faces, *_ = delaunay_2d_cdt(points.tolist(), edges.tolist(), [], 0, 1e-6, False)
    corners, triangles = np.array(vertices, float), np.array(faces, int).reshape(-1, 3)
    windings = _windings(corners[triangles].mean(axis=1), points.astype(np.float32).astype(float)[edges])
    if _has_new_corners(points, corners) if even_odd else _area_of(corners[triangles[windings < 0]]) > _SCRAP:
        raise InputError("its outline crosses itself. Move its corners into order round the room.")
    polygons = []
    for island in _islands(triangles[windings % 2 == 1 if even_odd else windings > 0].tolist()):
        rings = [_ring(corners[loop]) for loop in _loops(island)]
        outer = max(rings, key=signed_area)
        holes = (clean_ring(ring, clockwise=True) for ring in rings if signed_area(ring) < 0)
        if len(cleaned := clean_ring(outer)) > 2:
            polygons.append((cleaned, *sorted(hole for hole in holes if len(hole) > 2)))
    return sorted(polygons)


def _has_new_corners(points: np.ndarray, corners: np.ndarray) -> bool:
    tree = _tree(points)
    return any(tree.find((x, y, 0))[2] > 10 * WELD for x, y in corners.tolist())


def _area_of(triangles: np.ndarray) -> float:
    return float(_cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]).sum() / 2)


def _ring(corners: np.ndarray) -> tuple[Point, ...]:
    return tuple((round(x, 5), round(y, 5)) for x, y in corners.tolist())


def _windings(points: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """How often the (E, 2 ends, 2) edges wind round each point."""
    order, windings = np.argsort(points[:, 1]), np.zeros(len(points), int)
    spans = np.searchsorted(points[order, 1], np.sort(edges[..., 1], axis=1))
    for (a, b), (first, last) in zip(edges, spans.tolist(), strict=True):
        level = order[first:last]  # the points from which a ray along X can meet this edge
        sign = 1 if b[1] > a[1] else -1
        windings[level] += sign * (sign * _cross(b - a, points[level] - a) > 0)
    return windings


def _islands(triangles: list[list[int]]) -> Iterator[list[tuple[int, int]]]:
    """The border of each group of triangles that share edges."""
    beside = {(a, b): c for t in triangles for a, b, c in (t, t[1:] + t[:1], t[2:] + t[:2])}
    seen: set[tuple[int, int]] = set()
    for seed in beside:
        border, waiting = [], [seed]
        while waiting:
            a, b = waiting.pop()
            if (a, b) in seen:
                continue
            for start, end in ((a, b), (b, beside[a, b]), (beside[a, b], a)):
                seen.add((start, end))
                if (end, start) in beside:
                    waiting.append((end, start))
                else:
                    border.append((start, end))
        if border:
            yield border


def _loops(border: list[tuple[int, int]]) -> Iterator[list[int]]:
    """Simple loops: where a hole touches the outline, the walk is cut at the point that they share."""
    onward = defaultdict(list)
    for start, end in border:
        onward[start].append(end)
    for origin in list(onward):
        path, places = [origin], {origin: 0}
        while onward[path[-1]]:
            point = onward[path[-1]].pop()
            if point in places:
                yield path[places[point] :]
                while path[-1] != point:
                    del places[path.pop()]
            else:
                places[point] = len(path)
                path.append(point)
