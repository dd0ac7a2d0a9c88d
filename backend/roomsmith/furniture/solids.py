"""The arrays of the kit's basic shapes. Texture coordinates are in metres."""

import itertools
import math
from functools import cache
from typing import NamedTuple

import numpy as np

from .curves import QUARTER, ripples

_FACE_AXES = np.array([(1, 2), (0, 2), (0, 1)])  # the u and v axes of a face across x, y or z
_CREASE = math.cos(math.radians(42))  # a profile that turns by more has a hard edge there


class Mesh(NamedTuple):
    vertices: np.ndarray  # (V, 3), or (N, V, 3) for N shapes with the same triangles
    triangles: np.ndarray  # (T, 3)
    uvs: np.ndarray  # (V, 2) or (N, V, 2)


@cache
def grid_triangles(rows: int, columns: int, closed: bool = False) -> np.ndarray:
    """Faces the viewer when columns run to the right and rows upwards."""
    row, column = np.mgrid[: rows - 1, : columns if closed else columns - 1]
    a, b = row * columns + column, row * columns + (column + 1) % columns
    return np.stack([a, b, b + columns, a, b + columns, a + columns], axis=-1).reshape(-1, 3)


@cache
def _fan(count: int) -> np.ndarray:
    return np.array([(0, i, i + 1) for i in range(1, count - 1)])


def _outwards(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """Winds the triangles of a convex shape round the origin."""
    inwards = np.linalg.det(vertices[triangles]) < 0
    return np.where(inwards[:, None], triangles[:, ::-1], triangles)


@cache
def _unit_box(bevelled: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For each vertex its corner, its inset and its texture axes; then the triangles."""
    signs = list(itertools.product((-1, 1), repeat=3))
    # A vertex is a corner and the axis of the face that it lies on.
    faces = [[(s, axis) for s in signs if s[axis] == side] for axis in range(3) for side in (-1, 1)]
    if bevelled:
        for a, b in itertools.combinations(range(3), 2):
            for side in itertools.product((-1, 1), repeat=2):
                faces.append([(s, axis) for axis in (b, a) for s in signs if (s[a], s[b]) == side])
        faces += [[(s, axis) for axis in range(3)] for s in signs]
    triangles, start = [], 0
    for face in faces:
        triangles += [start + np.array(t) for t in ((0, 1, 2), (1, 3, 2))[: len(face) - 2]]
        start += len(face)
    corner = np.array([s for face in faces for s, _ in face], float)
    inset = corner * (1 - np.eye(3)[[axis for face in faces for _, axis in face]])
    axes = _FACE_AXES[[face[0][1] for face in faces for _ in face]]
    return corner, inset, axes, _outwards(corner - 0.1 * inset, np.array(triangles))


def boxes(ends: np.ndarray, bevel: np.ndarray, grained: np.ndarray) -> Mesh:
    """N boxes from (N, 3, 2) spans: all bevelled or none."""
    corner, inset, axes, triangles = _unit_box(bool(bevel[0] > 0))
    centre, half = ends.mean(axis=2), np.abs(ends[..., 1] - ends[..., 0]) / 2
    bevel = np.minimum(bevel, 0.7 * half.min(axis=1))
    vertices = centre[:, None] + corner * half[:, None] - inset * bevel[:, None, None]  # (N, V, 3)
    uvs = vertices[:, np.arange(len(axes))[:, None], axes]
    # Grain follows a face's long side, and each board is cut from another part of the tree.
    across = grained[:, None] & (half[:, axes[:, 1]] > half[:, axes[:, 0]])
    uvs = np.where(across[..., None], uvs[..., ::-1], uvs)
    return Mesh(vertices, triangles, uvs + (grained * (centre @ (3.7, 5.3, 7.1)))[:, None, None])


@cache
def _unit_rod(square: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each vertex its place on the section and its end (0 or 1); then the triangles."""
    if square:
        cap = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)], float)
        ring = np.roll(np.repeat(cap, 2, axis=0), -1, axis=0)
        wall = grid_triangles(2, 8, True).reshape(8, 2, 3)[::2].reshape(-1, 3)
    else:
        angles = np.arange(12) * math.tau / 12
        cap = ring = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        wall = grid_triangles(2, 12, True)
    fan = _fan(len(cap)) + 2 * len(ring)
    end = np.repeat([0, 1, 0, 1], [len(ring), len(ring), len(cap), len(cap)])
    return np.concatenate([ring, ring, cap, cap]), end, np.concatenate([wall, fan[:, ::-1], fan + len(cap)])


def rods(ends: np.ndarray, radii: np.ndarray, square: bool) -> Mesh:
    """N rods from (N, 2, 3) ends and (N, 2) radii. Steep ones are cut level, as legs are."""
    section, end, triangles = _unit_rod(square)
    along = ends[:, 1] - ends[:, 0]
    reach = np.linalg.norm(along, axis=1, keepdims=True) + 1e-12
    steep = np.abs(along[:, 2:]) > 0.75 * reach
    axis = np.where(steep, np.sign(along) * (0, 0, 1), along / reach)
    first = np.where(steep, (1, 0, 0), axis[:, [1, 0, 2]] * (-1, 1, 0))
    first = first / (np.linalg.norm(first, axis=1, keepdims=True) + 1e-12)
    frame = np.stack([first, np.cross(axis, first)], axis=1)  # (N, 2, 3)
    radius = radii[:, end]
    vertices = ends[:, end] + radius[..., None] * (section @ frame)
    uvs = np.stack([reach * end, radius * (section @ (1, 0.6))], axis=-1)
    return Mesh(vertices, triangles, uvs + (ends[:, 0] @ (3.7, 5.3, 7.1))[:, None, None])


@cache
def _unit_ring(sides: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Directions, their quadrants, and the angle from the back (mirrored, so textures need no seam)."""
    angles = (np.arange(sides) + 0.5) * math.tau / sides
    ring = np.stack([np.cos(angles), np.sin(angles)], axis=1) / math.cos(math.pi / sides)
    return ring, np.sign(ring), np.abs((angles + QUARTER) % math.tau - math.pi)


def _skin(rings: np.ndarray, wall: np.ndarray, uvs: np.ndarray, capped: bool) -> Mesh:
    """Joins (R, S, 3) rings, and closes both ends with flat caps."""
    count, sides = rings.shape[:2]
    if not capped:
        return Mesh(rings.reshape(-1, 3), wall, uvs.reshape(-1, 2))
    caps = rings[[0, -1]].reshape(-1, 3)
    fan = _fan(sides) + count * sides
    return Mesh(
        np.concatenate([rings.reshape(-1, 3), caps]),
        np.concatenate([wall, fan[:, ::-1], fan + sides]),
        np.concatenate([uvs.reshape(-1, 2), caps[:, :2]]),
    )


def loft(rings: np.ndarray, sides: int, capped: bool) -> Mesh:
    """Level rounded rectangles, each (half width, half depth, z, corner radius, y), joined in order."""
    steps = np.diff(np.stack([rings[:, :2].mean(axis=1), rings[:, 2]], axis=1), axis=0)
    reach = np.hypot(steps[:, 0], steps[:, 1]) + 1e-9
    hard = (steps[:-1] * steps[1:]).sum(axis=1) < _CREASE * reach[:-1] * reach[1:]
    rows = np.repeat(np.arange(len(rings)), np.concatenate([[1], 1 + hard, [1]]))
    rings, travelled = rings[rows], np.concatenate([[0], reach.cumsum()])[rows]
    ring, quadrant, angle = _unit_ring(sides)
    half = rings[:, None, :2]
    corner = np.minimum(half, rings[:, None, 3:4])
    points = np.empty((len(rings), sides, 3))
    points[..., :2] = quadrant * (half - corner) + ring * corner
    points[..., 1] += rings[:, 4:]
    points[..., 2] = rings[:, 2:3]
    uvs = np.empty((len(rings), sides, 2))
    uvs[..., 0], uvs[..., 1] = angle * half.max(), travelled[:, None]
    wall = grid_triangles(len(rings), sides, True).reshape(len(rings) - 1, -1, 3)[np.diff(rows) > 0]
    return _skin(points, wall.reshape(-1, 3), uvs, capped)


_CROSS = np.cross(np.eye(3)[:, None], np.eye(3))  # as a tensor: far quicker than np.cross on a few rows
_UPS = np.array([(0, 0, 1), (1, 0, 0), (0, 1, 0), (0.7, 0.7, 0), (0.7, -0.7, 0), (0.58, 0.58, 0.58)])


def sweep(path: np.ndarray, section: np.ndarray, scale: np.ndarray) -> Mesh:
    """An (S, 2) section along an (N, 3) path. On a level path the section's second axis is up."""
    steps = np.diff(path, axis=0)
    reach = np.linalg.norm(steps, axis=1, keepdims=True) + 1e-12
    steps = steps / reach
    tangent = np.concatenate([steps[:1], steps[:-1] + steps[1:], steps[-1:]])
    tangent /= np.linalg.norm(tangent, axis=1, keepdims=True) + 1e-12
    up = _UPS[np.abs(tangent @ _UPS.T).max(axis=0).round(1).argmin()]
    first = np.einsum("i,nj,ijk->nk", up, tangent, _CROSS)
    first /= np.linalg.norm(first, axis=1, keepdims=True) + 1e-12
    frame = np.stack([first, np.einsum("ni,nj,ijk->nk", tangent, first, _CROSS)], axis=1)
    points = path[:, None] + section @ frame * scale.reshape(-1, 1, 1)
    uvs = np.empty((len(path), len(section), 2))
    uvs[..., 0] = np.concatenate([[0], reach.cumsum()])[:, None]
    uvs[..., 1] = section.sum(axis=1) * scale.max()
    return _skin(points, grid_triangles(len(path), len(section), True), uvs, True)


@cache
def _unit_soft(inner: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For each vertex its place on the core box, its normal and its texture axes; then the triangles."""
    core = np.array([-1, -1, *inner, 1, 1])
    out = np.array([-1, -0.45, *[0] * len(inner), 0.45, 1])
    count = len(core)
    cores, normals = np.empty((2, 6, count, count, 3))
    for face, (axis, side) in enumerate(itertools.product(range(3), (-1, 1))):
        u, v = _FACE_AXES[axis]
        for target, line in ((cores, core), (normals, out)):
            target[face, ..., axis], target[face, ..., u], target[face, ..., v] = side, line, line[:, None]
    cores, normals = cores.reshape(-1, 3), normals.reshape(-1, 3)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    triangles = np.concatenate([grid_triangles(count, count) + face * count**2 for face in range(6)])
    return cores, normals, np.repeat(_FACE_AXES, 2 * count**2, axis=0), _outwards(cores + normals, triangles)


def soft_box(centre: np.ndarray, half: np.ndarray, radius: float, puff: np.ndarray, wrinkle: float) -> Mesh:
    """A box with rounded edges. Its faces swell by `puff` along each axis, never past the box."""
    padded = bool(puff.any() or wrinkle)
    core, normal, axes, triangles = _unit_soft(
        (-1, -0.8, -0.45, 0, 0.45, 0.8, 1) if padded else (-1, -0.94, 0.94, 1)
    )
    radius = min(radius, 0.98 * half.min())
    points = core * (half - radius) + normal * radius
    uvs = (points + centre)[np.arange(len(axes))[:, None], axes]
    if padded:
        full = 1 - np.abs(points / half) ** 2.6
        points = points * (1 - np.minimum(puff / half, 0.7) * (1 - full[:, [1, 2, 0]] * full[:, [2, 0, 1]]))
        slack = wrinkle * (1 - np.maximum(full[:, 0] * full[:, 1], 0) ** 2)  # the middle of a seat stays true
        points -= normal * (slack * (0.5 + 0.5 * ripples(points + centre, 0.28, 1).clip(-1, 1)))[:, None]
    return Mesh(points + centre, triangles, uvs)
