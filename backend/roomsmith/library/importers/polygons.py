"""Cuts faces into triangles, concave ones too."""

import numpy as np
import shapely

from ...core.errors import InputError
from .meshes import check_triangles

_MAX_CORNERS = 10_000
_SCRIBBLE = 100  # an outline so many times as long as its face may cross itself too often to be repaired


def triangulated(corners: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Triangles as indices into `corners` (C, 3), which holds the faces one after another."""
    check_triangles(int((sizes - 2).clip(0).sum()))
    if sizes.max() > _MAX_CORNERS:
        raise InputError(f"has a face of over {_MAX_CORNERS:,} corners. Triangulate it, and export it again.")
    starts = sizes.cumsum() - sizes
    triangles = [starts[sizes == 3, None] + np.arange(3)]
    for size in np.unique(sizes[sizes > 3]):
        faces = starts[sizes == size, None] + np.arange(size)  # (F, N)
        rings = corners[faces] - corners[faces[:, :1]]
        following = np.roll(rings, -1, axis=1)
        normals = np.cross(rings, following).sum(axis=1)  # (F, 3)
        bends = np.einsum(
            "fni,fi->fn", np.cross(rings - np.roll(rings, 1, axis=1), following - rings), normals
        )
        concave = bends.min(axis=1) < -1e-4 * bends.max(axis=1)
        fan = np.array([(0, corner, corner + 1) for corner in range(1, size - 1)])
        triangles.append(faces[~concave][:, fan].reshape(-1, 3))
        for face, ring, normal in zip(faces[concave], rings[concave], normals[concave], strict=True):
            cut = _cut_concave(ring, normal)
            triangles.append(face[cut if len(cut) else fan])
    return np.concatenate(triangles)


def _cut_concave(ring: np.ndarray, normal: np.ndarray) -> np.ndarray:
    """(T, 3) indices into `ring`, wound as it is; none where the face crosses itself."""
    axis = abs(normal).argmax()
    flat = ring[:, [(axis + 1) % 3, (axis + 2) % 3]]
    if shapely.LinearRing(flat).length > _SCRIBBLE * np.ptp(flat, axis=0).max():
        return np.zeros((0, 3), dtype=int)
    # A face with a hole is drawn with a seam to it, which repairing turns into a true hole.
    polygon = shapely.make_valid(shapely.Polygon(flat), method="structure", keep_collapsed=False)
    outlines = shapely.get_coordinates(shapely.constrained_delaunay_triangles(polygon)).reshape(-1, 4, 2)
    known = {(x, y): index for index, (x, y) in enumerate(flat.tolist())}
    found = np.array([known.get((x, y), -1) for x, y in outlines[:, :3].reshape(-1, 2).tolist()], dtype=int)
    triangles = found.reshape(-1, 3) if (found >= 0).all() else np.zeros((0, 3), dtype=int)
    a, b, c = ring[triangles].transpose(1, 0, 2)
    return np.where((np.cross(b - a, c - a) @ normal < 0)[:, None], triangles[:, ::-1], triangles)
