"""Casting rays through everything that a render of a room would show, before anything is rendered."""

from collections.abc import Iterator

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from . import plan
from .built import BuiltRoom
from .frames import View

SURFACES = {"MESH", "CURVE", "SURFACE", "META", "FONT"}
MARGIN = 1.0  # metres around the room, within which objects count


class Sight:
    def __init__(self, built: BuiltRoom) -> None:
        # The tree holds 32-bit numbers, so it is made around the room's middle.
        self._origin = np.array([*plan.middle(built.room.floor), 0.0])
        corners, triangles, owners, count = [np.zeros((0, 3))], [np.zeros((0, 3), int)], [np.zeros(0, int)], 0
        for points, faces, owner in self._meshes(built):
            corners.append(points)
            triangles.append(faces + count)
            owners.append(np.full(len(faces), owner))
            count += len(points)
        self._owners = np.concatenate([*owners, [-1]])  # the last is for rays that hit nothing
        self._tree = BVHTree.FromPolygons(
            np.concatenate(corners).tolist(), np.concatenate(triangles).tolist(), all_triangles=True
        )

    def _meshes(self, built: BuiltRoom) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
        indices = {part: index for index, parts in enumerate(built.parts()) for part in parts}
        to_room = np.linalg.inv(built.matrix)
        to_room[:3, 3] -= self._origin
        reach = np.ptp(built.room.floor, axis=0) / 2 + MARGIN
        low, high = np.array([*-reach, -MARGIN]), np.array([*reach, built.room.ceiling + MARGIN])
        for instance in built.depsgraph().object_instances:
            thing = instance.object
            holder = (instance.parent if instance.is_instance else thing).original
            if thing.type not in SURFACES or holder.hide_render or not holder.visible_camera:
                continue
            matrix = to_room @ np.array(instance.matrix_world)
            box = np.array(thing.bound_box) @ matrix[:3, :3].T + matrix[:3, 3]
            if (box.min(axis=0) < high).all() and (box.max(axis=0) > low).all():
                points, faces = _triangles(thing)
                yield points @ matrix[:3, :3].T + matrix[:3, 3], faces, indices.get(holder, -1)

    def is_clear(self, point: np.ndarray, radius: float) -> bool:
        """Whether no surface comes this near to a point in the room's coordinates."""
        return self._tree.find_nearest((point - self._origin).tolist(), radius)[0] is None

    def look(self, view: View) -> tuple[np.ndarray, np.ndarray]:
        """For each pixel, the index of the piece that it shows or -1, and the distance or infinity."""
        start, cast = (view.position - self._origin).tolist(), self._tree.ray_cast
        directions = view.rays().reshape(-1, 3) @ view.world_to_camera[:3, :3]
        hits = [cast(start, direction) for direction in directions.tolist()]
        faces = [-1 if hit[2] is None else hit[2] for hit in hits]
        return self._owners[faces], np.array([np.inf if hit[3] is None else hit[3] for hit in hits])


def _triangles(thing: bpy.types.Object) -> tuple[np.ndarray, np.ndarray]:
    mesh = thing.data if thing.type == "MESH" else thing.to_mesh()
    if mesh is None:
        return np.zeros((0, 3)), np.zeros((0, 3), int)
    points = np.empty((len(mesh.vertices), 3), np.float32)
    faces = np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.loop_triangles.foreach_get("vertices", faces.ravel())
    return points, faces
