"""Wavefront OBJ geometry.

trimesh's reader will not do for furniture: it fans concave faces, which closes the gaps in chair backs and
frames, and it misplaces the relative indices that 3ds Max writes.
"""

import re
from dataclasses import replace

import numpy as np
import shapely

from ...core.errors import InputError
from ...core.library_mesh import Finish, Mesh
from ..store import Store
from .files import Files, statement_lines
from .found import check_triangles, cleaned
from .mtl import read_mtl

_STATEMENT = re.compile(rb"^[ \t]*(v|vt|vn|f|usemtl|mtllib)[ \t]+([^\r\n]*)", re.MULTILINE)
_VERTEX = re.compile(rb"^[ \t]*v[ \t]+([^\r\n]*)", re.MULTILINE)
_VALUES = (b"v", b"vt", b"vn")
_NO_MATERIAL = (b"", b"(null)", b"None")  # as Blender has written it


def read_obj(files: Files, path: str, store: Store, srgb: bool = False) -> tuple[Mesh, list[str]]:
    """The mesh in the file's own frame, and notes on the files that it names but that are absent."""
    text = statement_lines(files.read(path))
    check_triangles(text.count(b"\nf ") or 1)  # before the work of parsing
    lines: dict[bytes, list[bytes]] = {key: [] for key in (*_VALUES, b"f", b"mtllib")}
    points, uvs, normals, faces = (lines[key] for key in (*_VALUES, b"f"))
    names, slot = {b"": 0}, 0
    states = []  # at each face: its material, and the counts that its negative indices go back from
    for key, rest in _STATEMENT.findall(text):
        if key == b"usemtl":
            slot = names.setdefault(rest.strip(), len(names))
            continue
        lines[key].append(rest)
        if key == b"f":
            states.append((slot, len(points), len(uvs), len(normals)))
    check_triangles(len(faces))
    finishes, notes = read_mtl(files, path, lines[b"mtllib"], store, srgb)
    try:
        mesh = _mesh(points, uvs, normals, faces, np.array(states))
    except (ValueError, IndexError, OverflowError) as error:
        raise InputError(
            "is cut short, or holds a vertex or face that makes no sense. Export it again."
        ) from error
    plain = Finish(painted=len(mesh.colors) > 0)
    used, slots = np.unique(mesh.slots, return_inverse=True)
    every = [finishes.get(name, plain) for name in names]
    undefined = [
        name for name, slot in names.items() if name not in (*_NO_MATERIAL, *finishes) and slot in used
    ]
    if undefined and not any(".mtl" in note.lower() for note in notes):
        notes.append(f"no MTL file has the material {undefined[0].decode(errors='replace')[:60]}")
    return cleaned(replace(mesh, slots=slots, finishes=tuple(every[index] for index in used))), notes


def read_points(data: bytes) -> np.ndarray:
    """Only the vertices, (V, 3). Raises ValueError if they are malformed."""
    return _numbers(_VERTEX.findall(statement_lines(data)), 3)


def _numbers(lines: list[bytes], count: int) -> np.ndarray:
    return np.loadtxt(lines, usecols=range(count), ndmin=2) if lines else np.zeros((0, count))


def _mesh(
    points: list[bytes], uvs: list[bytes], normals: list[bytes], faces: list[bytes], states: np.ndarray
) -> Mesh:
    corners = [face.partition(b"#")[0].split() for face in faces]
    sizes = np.array([len(face) for face in corners])
    # Corners come as v, v/t, v//n or v/t/n. Padded and cut to three numbers, 0 stands for "none".
    padded = [(corner + b"/0/0").replace(b"//", b"/0/") for face in corners for corner in face]
    indices = np.loadtxt(padded, dtype=np.int64, delimiter="/", usecols=range(3), ndmin=2)  # (C, 3)
    states = np.repeat(states, sizes, axis=0)
    indices = np.where(indices < 0, indices + states[:, 1:] + 1, indices)
    vertices = _numbers(points, 3)
    chosen = _triangulated(vertices[indices[:, 0] - 1], sizes)  # (T, 3) corners
    triangles = indices[chosen, 0] - 1

    def at_corners(lines: list[bytes], column: int, width: int) -> np.ndarray:
        values = np.vstack([np.zeros(width), _numbers(lines, width)])
        return values[indices[chosen, column].clip(0, len(lines))][: len(chosen) if lines else 0]

    mesh = Mesh(
        vertices, triangles, states[chosen[:, 0], 0], (), at_corners(uvs, 1, 2), at_corners(normals, 2, 3)
    )
    if len(points[0].split()) >= 6 and all(len(point.partition(b"#")[0].split()) >= 6 for point in points):
        return replace(mesh, colors=(_numbers(points, 6)[:, 3:].clip(0, 1) ** 2.2)[triangles])
    return mesh


def _triangulated(corners: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Triangles as indices into `corners` (C, 3), which holds the faces one after another."""
    check_triangles(int((sizes - 2).clip(0).sum()))
    starts = sizes.cumsum() - sizes
    triangles = []
    for size in np.unique(sizes[sizes >= 3]):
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
    # A face with a hole is drawn with a seam to it, which repairing turns into a true hole.
    polygon = shapely.make_valid(shapely.Polygon(flat), method="structure", keep_collapsed=False)
    outlines = shapely.get_coordinates(shapely.constrained_delaunay_triangles(polygon)).reshape(-1, 4, 2)
    known = {(x, y): index for index, (x, y) in enumerate(flat.tolist())}
    found = np.array([known.get((x, y), -1) for x, y in outlines[:, :3].reshape(-1, 2).tolist()], dtype=int)
    triangles = found.reshape(-1, 3) if (found >= 0).all() else np.zeros((0, 3), dtype=int)
    a, b, c = ring[triangles].transpose(1, 0, 2)
    return np.where((np.cross(b - a, c - a) @ normal < 0)[:, None], triangles[:, ::-1], triangles)
