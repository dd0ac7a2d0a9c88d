"""A user's mesh as a library stores it: plain arrays, whatever format it came in."""

import io
import json
import zlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from zipfile import BadZipFile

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
_ARRAYS = ("vertices", "triangles", "slots", "uvs", "normals", "colors")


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
        """The mesh under an invertible (3, 3) map. A mirrored one keeps its outside out."""
        order = slice(None, None, -1 if np.linalg.det(matrix) < 0 else 1)
        normals = self.normals[:, order] @ np.linalg.inv(matrix)
        return replace(
            self,
            vertices=self.vertices @ matrix.T,
            triangles=self.triangles[:, order],
            uvs=self.uvs[:, order],
            colors=self.colors[:, order],
            normals=normals / np.maximum(np.linalg.norm(normals, axis=-1, keepdims=True), 1e-20),
        )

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


def turn_matrix(front: str, up: str) -> np.ndarray:
    """The rotation that brings the side `front` to -Y and the side `up` to +Z."""
    y, z = -np.array(SIDES[front], dtype=float), np.array(SIDES[up], dtype=float)
    return np.array([np.cross(y, z), y, z])


def mesh_bytes(mesh: Mesh) -> bytes:
    types = (np.float32, np.int32, np.int32, np.float32, np.float16, np.float16)
    arrays = {name: getattr(mesh, name).astype(kind) for name, kind in zip(_ARRAYS, types, strict=True)}
    finishes = json.dumps([asdict(finish) for finish in mesh.finishes]).encode()
    buffer = io.BytesIO()
    np.savez_compressed(buffer, finishes=np.frombuffer(finishes, dtype=np.uint8), **arrays)
    return buffer.getvalue()


def read_mesh(path: Path) -> Mesh:
    try:
        with np.load(path, allow_pickle=False) as stored:
            entries = json.loads(stored["finishes"].tobytes())
            finishes = tuple(Finish(**entry | {"color": tuple(entry["color"])}) for entry in entries)
            mesh = Mesh(finishes=finishes, **{name: stored[name] for name in _ARRAYS})
        if mesh.triangles.min() < 0 or mesh.triangles.max() >= len(mesh.vertices):
            raise ValueError("a triangle has no vertex")
    except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path}: this mesh of the library is missing or damaged. Run `roomsmith library add` again."
        ) from error
    return mesh
