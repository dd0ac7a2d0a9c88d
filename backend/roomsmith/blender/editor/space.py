"""Blender's meshes and transforms as arrays of doubles."""

import math

import bpy
import numpy as np

from ..meshes import placement


def metres_per_unit(scene: bpy.types.Scene) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")  # 0.01, not 0.00999999


def frame(origin: np.ndarray, yaw: float, scale: float = 1.0) -> np.ndarray:
    """(4, 4): scales, turns about Z, and moves."""
    return placement(origin[0], origin[1], origin[2], yaw) @ np.diag([scale, scale, scale, 1])


def moved(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def heading(matrix: np.ndarray) -> float:
    """The yaw of something with this transform. It follows the Y axis, so that a mirrored piece keeps its
    front, unless that axis stands on end."""
    (xx, yx), (xy, yy), (_, yz) = matrix[:3, :2]
    return math.atan2(-yx, yy) if math.hypot(yx, yy) > abs(yz) else math.atan2(xy, xx)


def vertices_of(mesh: bpy.types.Mesh, matrix: np.ndarray) -> np.ndarray:
    return moved(column(mesh.vertices, "co", np.float32, 3).astype(float), matrix)


def triangles_of(mesh: bpy.types.Mesh, matrix: np.ndarray) -> np.ndarray:
    """(T, 3 corners, 3). Blender's own triangles, which follow a concave face."""
    return vertices_of(mesh, matrix)[column(mesh.loop_triangles, "vertices", np.int32, 3)]


def column(items: bpy.types.bpy_prop_collection, name: str, kind: type, width: int = 1) -> np.ndarray:
    values: np.ndarray = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def corners_of(thing: bpy.types.Object, matrix: np.ndarray) -> np.ndarray:
    """(8, 3): the object's box under `matrix`. An empty's is the one that it is drawn with."""
    if thing.type == "EMPTY":
        return moved((np.indices((2, 2, 2)).reshape(3, -1).T * 2 - 1) * thing.empty_display_size, matrix)
    return moved(np.array(thing.bound_box), matrix)


def upright_box(points: np.ndarray, yaw: float) -> tuple[np.ndarray, np.ndarray]:
    """The centre and size of the box with this yaw around the points."""
    turn = frame(np.zeros(3), yaw)
    local = moved(points, turn.T)
    low, high = local.min(axis=0), local.max(axis=0)
    return moved((low + high) / 2, turn), high - low


def by_uid(blocks: bpy.types.bpy_prop_collection) -> dict[int, bpy.types.ID]:
    """`session_uid` is the identity that outlasts an undo step or a new name."""
    return {block.session_uid: block for block in blocks}
