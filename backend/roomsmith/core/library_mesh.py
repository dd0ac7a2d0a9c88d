"""A user's mesh as a library stores it: plain arrays, whatever format it came in."""

import io
import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from .categories import Size
from .errors import InputError

# The sides of an asset's box, as someone who faces it sees them.
SIDES = {
    "front": (0, -1, 0),
    "back": (0, 1, 0),
    "left": (-1, 0, 0),
    "right": (1, 0, 0),
    "top": (0, 0, 1),
    "bottom": (0, 0, -1),
}
FILES = ("texture", "normal_map", "gloss_map", "original")  # the fields of a finish that name files
# As stored: each array's type, and its shape after the first axis.
_ARRAYS = {
    "vertices": (np.float32, (3,)),
    "triangles": (np.int32, (3,)),
    "slots": (np.int32, ()),
    "uvs": (np.float32, (3, 2)),
    "normals": (np.float16, (3, 3)),
    "colors": (np.float16, (3, 3)),
}
_MAX_STORED_BYTES = 256 * 1024**2  # more than the most triangles of an import can take


@dataclass(frozen=True, slots=True)
class Finish:
    """A material. Its files lie in the library's `materials` folder."""

    name: str = ""
    color: tuple[float, float, float] = (0.6, 0.6, 0.6)  # linear; it multiplies the texture
    roughness: float = 0.5
    metallic: float = 0.0
    transmission: float = 0.0
    texture: str | None = None
    cutout: bool = False  # the texture's alpha cuts holes, as in leaves
    normal_map: str | None = None
    gloss_map: str | None = None  # as in glTF: green multiplies `roughness`, blue `metallic`
    painted: bool = False  # the mesh's own colours take the place of `color`
    original: str | None = None  # a .blend that holds the material under `name`, with all its nodes


@dataclass(frozen=True, slots=True)
class Mesh:
    vertices: np.ndarray  # (V, 3)
    triangles: np.ndarray  # (T, 3) int32
    slots: np.ndarray  # (T,) int32 index into `finishes`
    finishes: tuple[Finish, ...]
    # Each of these is empty where the source has none.
    uvs: np.ndarray = field(default_factory=lambda: np.zeros((0, 3, 2)))  # (T, 3, 2)
    normals: np.ndarray = field(default_factory=lambda: np.zeros((0, 3, 3)))  # (T, 3, 3); 0 is "automatic"
    colors: np.ndarray = field(default_factory=lambda: np.zeros((0, 3, 3)))  # (T, 3, 3) linear

    @property
    def size(self) -> Size:
        width, depth, height = np.ptp(self.vertices, axis=0).tolist()
        return width, depth, height

    def transformed(self, matrix: np.ndarray) -> "Mesh":
        """The mesh under a (3, 3) map. A mirrored one keeps its outside out."""
        sign = -1 if np.linalg.det(matrix) < 0 else 1
        order = slice(None, None, sign)
        # Normals follow the cofactors, which exist even where the map flattens the mesh.
        cofactors = np.cross(np.roll(matrix, -1, axis=0), np.roll(matrix, -2, axis=0))
        turn = (sign * cofactors.T / abs(cofactors).max()).astype(np.float32)
        normals = (self.normals[:, order].reshape(-1, 3) @ turn).reshape(-1, 3, 3)
        normals /= np.maximum(np.sqrt(np.einsum("tci,tci->tc", normals, normals)), 1e-20)[..., None]
        return replace(
            self,
            vertices=self.vertices @ matrix.T,
            triangles=self.triangles[:, order],
            uvs=self.uvs[:, order],
            colors=self.colors[:, order],
            normals=normals,
        )

    def single_faced(self) -> "Mesh":
        """Without triangles that repeat an earlier one. SketchUp stores each face twice, back to back, and
        in a render the two shade each other black."""
        corners = np.sort(_ranks(self.vertices)[self.triangles], axis=1)
        kept = np.sort(np.unique(_ranks(corners), return_index=True)[1])
        per_triangle = {name: getattr(self, name) for name in _ARRAYS if name != "vertices"}
        return replace(self, **{name: array[kept] for name, array in per_triangle.items() if len(array)})

    def fitted(self, size: Size) -> "Mesh":
        """The mesh scaled to a box of `size`, with the origin at the box's bottom centre."""
        extents = np.array(self.size)
        flat = extents < 1e-5 * extents.max()
        scales = np.array(size) / np.where(flat, extents.max(), extents)
        mesh = self.transformed(np.diag(scales))
        low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
        # Measured from the top, so that a rug with no thickness lies above the floor and not in it.
        origin = np.append((low[:2] + high[:2]) / 2, high[2] - size[2])
        return replace(mesh, vertices=mesh.vertices - origin)


def _ranks(rows: np.ndarray) -> np.ndarray:
    """A number for each row, equal for equal rows. `np.unique` along an axis takes many times as long."""
    order = np.lexsort(rows.T)
    ranks = np.zeros(len(rows), np.int64)
    ranks[order[1:]] = np.diff(rows[order], axis=0).any(axis=1).cumsum()
    return ranks


def turn_matrix(front: str, up: str) -> np.ndarray:
    """The rotation that brings the side `front` to -Y and the side `up` to +Z."""
    y, z = -np.array(SIDES[front], dtype=float), np.array(SIDES[up], dtype=float)
    return np.array([np.cross(y, z), y, z])


def mesh_bytes(mesh: Mesh) -> bytes:
    arrays = {name: getattr(mesh, name).astype(kind) for name, (kind, _) in _ARRAYS.items()}
    finishes = json.dumps([asdict(finish) for finish in mesh.finishes]).encode()
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:  # numpy's level is far slower
        for name, array in {"finishes": np.frombuffer(finishes, dtype=np.uint8), **arrays}.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array)
    return buffer.getvalue()


def read_mesh(path: Path) -> Mesh:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            if sum(member.file_size for member in stored.zip.infolist()) > _MAX_STORED_BYTES:
                raise ValueError("too large")
            finishes = tuple(map(_finish, json.loads(stored["finishes"].tobytes())))
            mesh = Mesh(finishes=finishes, **{name: stored[name] for name in _ARRAYS})
        _check(mesh)
    except Exception as error:  # zipfile and numpy raise a dozen kinds, by where the damage lies
        raise InputError(
            f"{path}: this mesh of the library is missing or damaged. Run `roomsmith library add` again."
        ) from error
    return mesh


def _finish(entry: dict[str, Any]) -> Finish:
    red, green, blue = map(float, entry["color"])
    numbers: dict[str, Any] = {key: float(entry[key]) for key in ("roughness", "metallic", "transmission")}
    if not all(isinstance(entry[key] or "", str) for key in ("name", *FILES)):
        raise ValueError("a name is no text")
    return replace(Finish(**entry), color=(red, green, blue), **numbers)


def _check(mesh: Mesh) -> None:
    """Blender takes the arrays on trust, and crashes on ones that do not agree."""
    for name, (kind, shape) in _ARRAYS.items():
        array = getattr(mesh, name)
        if array.dtype != kind or array.shape[1:] != shape or not np.isfinite(array).all():
            raise ValueError(f"wrong {name}")
        if name != "vertices" and len(array) not in (0, len(mesh.triangles)):
            raise ValueError(f"too few or too many {name}")
    for indices, count in ((mesh.triangles, len(mesh.vertices)), (mesh.slots, len(mesh.finishes))):
        if indices.min() < 0 or indices.max() >= count or not max(mesh.size) > 0:
            raise ValueError("an index leads nowhere")
