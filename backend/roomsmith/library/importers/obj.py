"""Wavefront OBJ geometry.

trimesh's reader will not do for furniture: it fans concave faces, which closes the gaps in chair backs and
frames, and it misplaces the relative indices that 3ds Max writes.
"""

import io
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...core.errors import InputError
from ...core.library_mesh import Finish, Mesh
from ..store import Store
from .files import Files
from .meshes import MAX_TRIANGLES, check_triangles, cleaned
from .mtl import Material, read_mtl
from .polygons import triangulated
from .textures import Textures
from .wavefront import statement_lines, with_decimal_points

# Lines of one kind are taken a run at a time: an object for each line would cost gigabytes.
_RUN = re.compile(
    rb"^[ \t]*(?:(v|vt|vn|f)[ \t].*(?:\n[ \t]*\1[ \t].*){0,999}|(usemtl|mtllib)\b(.*))", re.MULTILINE
)
_MAX_RUN_BYTES = 16 * 1024**2
_VALUES = (b"v", b"vt", b"vn")
_NOT_A_NUMBER = re.compile(rb"1[.,]#[A-Z]+\d*|nan\(\w*\)")  # as programs for Windows print it
_NO_MATERIAL = (b"", b"(null)", b"None")  # as Blender has written it


class _Statements:
    """A file's lines, sorted by kind."""

    def __init__(self, data: bytes) -> None:
        self._runs: dict[bytes, list[bytes]] = {key: [] for key in (*_VALUES, b"f")}
        self.counts = dict.fromkeys(self._runs, 0)
        self.mtl_files: list[bytes] = []
        self.materials = {b"": 0}
        # For each run of faces: its length, its material, and the counts that negative indices go back from.
        self.states: list[tuple[int, ...]] = []
        text, slot, self._triangles = statement_lines(data), 0, 0
        check_triangles(text.count(b"\nf ") or 1)  # before the work of parsing
        for match in _RUN.finditer(text):
            if match[2] == b"usemtl":
                slot = self.materials.setdefault(match[3].strip(), len(self.materials))
            elif match[2]:
                self.mtl_files.append(match[3])
            else:
                self._add(match[1], match[0], slot)

    def _add(self, key: bytes, run: bytes, slot: int) -> None:
        lines = run.count(b"\n") + 1
        self.counts[key] += lines
        if len(run) > _MAX_RUN_BYTES or self.counts[key] > 3 * MAX_TRIANGLES:
            raise InputError(f"its data is over the limit of {MAX_TRIANGLES:,} triangles. Decimate it.")
        if b"#" in run or b"(" in run:
            run = re.sub(rb"#.*", b"", _NOT_A_NUMBER.sub(b"nan", run))
        if key == b"f":
            words = run.replace(b"f", b"0").split()  # no vertex is numbered 0, so that marks a new face
            self._triangles += max(len(words) - 3 * lines, 0)
            check_triangles(self._triangles or 1)
            self.states.append((lines, slot, *(self.counts[values] for values in _VALUES)))
            # Corners come as v, v/t, v//n or v/t/n. Padded to three numbers, 0 stands for "none".
            run = b"/0/0\n".join([*words, b""]).replace(b"//", b"/0/").replace(b"//", b"/0/")
        self._runs[key].append(run.replace(b"\n", b" 0\n") + b" 0" if key == b"vt" else run)  # v is optional

    def values(self, key: bytes, width: int) -> np.ndarray:
        text = io.BytesIO(with_decimal_points(b"\n".join(self._runs[key])))
        if not self.counts[key]:
            return np.zeros((0, width))
        return np.loadtxt(text, usecols=range(1, width + 1), ndmin=2)

    def corners(self) -> tuple[np.ndarray, np.ndarray]:
        """The faces' corners one after another, (C, 3), as written; and how many each face has."""
        text = io.BytesIO(b"".join(self._runs[b"f"]))
        indices = np.loadtxt(text, dtype=np.int32, delimiter="/", usecols=range(3), ndmin=2)
        marks = np.flatnonzero(indices[:, 0] == 0)
        if len(marks) != self.counts[b"f"]:
            raise ValueError("a vertex numbered 0")
        return np.delete(indices, marks, axis=0), np.diff(marks, append=len(indices)) - 1


def read_obj(files: Files, path: str, store: Store, srgb: bool = False) -> tuple[Mesh, tuple[str, ...]]:
    """The mesh in the file's own frame, and notes on the files that it names but that are absent."""
    statements, textures = _Statements(files.read(path)), Textures(files, store)
    check_triangles(statements.counts[b"f"])
    try:
        mesh = _mesh(statements)
    except (ValueError, IndexError, OverflowError) as error:
        raise InputError(
            "is cut short, or holds a vertex or face that makes no sense. Export it again."
        ) from error
    used, slots = np.unique(mesh.slots, return_inverse=True)
    every = list(statements.materials)
    names = [every[slot] for slot in used]
    defined = read_mtl(textures, path, statements.mtl_files, names, srgb)
    undefined = [name for name in names if name not in defined and name not in _NO_MATERIAL]
    if undefined and not any(".mtl" in note.lower() for note in textures.notes):
        textures.notes.append(f"no MTL file has the material {undefined[0].decode(errors='replace')[:60]}")
    del statements
    materials = [defined.get(name, Material(Finish(painted=len(mesh.colors) > 0))) for name in names]
    if len(mesh.uvs):
        mesh.uvs[:] *= np.array([material.scale for material in materials])[slots, None]
        mesh.uvs[:] += np.array([material.offset for material in materials])[slots, None]
    finishes = tuple(material.finish for material in materials)
    return cleaned(replace(mesh, slots=slots, finishes=finishes)), tuple(textures.notes)


def read_points(data: bytes) -> np.ndarray:
    """Only the vertices, (V, 3). Raises ValueError if they are malformed."""
    runs = [match[0] for match in _RUN.finditer(statement_lines(data)) if match[1] == b"v"]
    return np.loadtxt(io.BytesIO(b"\n".join(runs)), usecols=(1, 2, 3), ndmin=2) if runs else np.zeros((0, 3))


def _mesh(statements: _Statements) -> Mesh:
    indices, sizes = statements.corners()
    runs = np.array(statements.states, dtype=np.int32)
    states = runs[:, 1:].repeat(runs[:, 0], axis=0).repeat(sizes, axis=0)  # (C, 4)
    indices = np.where(indices < 0, indices + states[:, 1:] + 1, indices)
    vertices = statements.values(b"v", 3)
    chosen = triangulated(vertices[indices[:, 0] - 1], sizes)  # (T, 3) corners
    check_triangles(len(chosen))
    triangles = indices[chosen, 0] - 1

    def at_corners(key: bytes, width: int) -> np.ndarray:
        count = statements.counts[key]
        values = np.vstack([np.zeros(width), statements.values(key, width)], dtype=np.float32)
        return values[indices[chosen if count else chosen[:0], _VALUES.index(key)].clip(0, count)]

    mesh = Mesh(vertices, triangles, states[chosen[:, 0], 0], (), at_corners(b"vt", 2), at_corners(b"vn", 3))
    with suppress(ValueError):  # three more numbers on every vertex are its colour, from 0 to 1 or to 255
        colors = statements.values(b"v", 6)[:, 3:].astype(np.float32)
        colors /= 255 if colors.max() > 2 else 1
        mesh = replace(mesh, colors=(colors.clip(0, 1) ** 2.2)[triangles])
    return mesh
