"""What every importer does with its meshes: limits, joining and cleaning."""

from collections.abc import Sequence

import numpy as np

from ...core.errors import InputError
from ...core.library_mesh import Mesh

MAX_TRIANGLES = 2_000_000
Y_UP_TO_Z_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])


def check_triangles(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise InputError(
            f"has at least {count:,} triangles, over the limit of {MAX_TRIANGLES:,}. Decimate it."
        )
    if not count:
        raise InputError("has no faces. Export it again as a mesh.")


def joined(parts: Sequence[Mesh]) -> Mesh:
    check_triangles(sum(len(part.triangles) for part in parts))
    finishes = {finish: None for part in parts for finish in part.finishes}
    slots = {finish: slot for slot, finish in enumerate(finishes)}
    starts = np.cumsum([0, *(len(part.vertices) for part in parts[:-1])])
    corners = {
        name: np.concatenate(
            [a if len(a := getattr(p, name)) else np.zeros((len(p.triangles), 3, width)) for p in parts]
        )
        for name, width in (("uvs", 2), ("normals", 3), ("colors", 3))
        if any(len(getattr(part, name)) for part in parts)
    }
    return Mesh(
        vertices=np.concatenate([part.vertices for part in parts]),
        triangles=np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=True)]),
        slots=np.concatenate([np.array([slots[f] for f in part.finishes])[part.slots] for part in parts]),
        finishes=tuple(finishes),
        **corners,
    )


def cleaned(mesh: Mesh) -> Mesh:
    """Without collapsed triangles and stray vertices, which would widen its box, and with sane numbers."""
    if mesh.triangles.size and (mesh.triangles.min() < 0 or mesh.triangles.max() >= len(mesh.vertices)):
        raise InputError("a face names a vertex that is not there. Export it again.")
    kept = (mesh.triangles != np.roll(mesh.triangles, 1, axis=1)).all(axis=1)
    check_triangles(int(kept.sum()))
    used = np.bincount(mesh.triangles[kept].ravel(), minlength=len(mesh.vertices)) > 0
    vertices, triangles = mesh.vertices[used], (used.cumsum() - 1)[mesh.triangles[kept]]
    if not (abs(vertices) < 1e12).all():
        raise InputError("has vertices that are not finite numbers. Export it again.")
    if np.sort(np.ptp(vertices, axis=0))[1] < 1e-9:
        raise InputError("has no extent. Export it again as a mesh.")
    # Wild texture coordinates make Cycles draw pixels bright enough to light the room.
    uvs, normals, colors = (
        np.where(abs(values[kept]) < 1e5, values[kept], 0) if len(values) else values
        for values in (mesh.uvs, mesh.normals, mesh.colors)
    )
    return Mesh(vertices, triangles, mesh.slots[kept], mesh.finishes, uvs, normals, colors)
