"""The visible objects of the scene as boxes, gathered once for all the rooms of an action."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import compress

import bpy
import numpy as np

from ...core.room import Piece
from .. import marks
from . import keys, space
from .floors import Site
from .structure import OBSTACLE, box_piece


@dataclass(slots=True)
class Thing:
    """An object with its instances and, if it has a category or is an opening, with its children."""

    root: bpy.types.Object
    corners: list[np.ndarray] = field(default_factory=list)  # (8, 3) in Blender's world, for each part
    meshes: list[tuple[bpy.types.Mesh, np.ndarray]] = field(default_factory=list)  # with their transforms

    def piece(self, site: Site) -> Piece:
        root, to_room = self.root, np.linalg.inv(site.matrix)
        yaw = space.heading(to_room @ np.array(root.matrix_world))
        box = space.upright_box(space.moved(np.concatenate(self.corners), to_room), yaw)
        piece = box_piece(str(root.get(marks.CATEGORY) or OBSTACLE), *box, yaw)
        if is_ours(root):
            return replace(piece, asset=root.get(marks.ASSET), like=root.get(marks.LIKE))
        return replace(piece, like=root.get(marks.LIKE), extra={"locked": True})

    def triangles(self, site: Site, low: np.ndarray, high: np.ndarray) -> list[np.ndarray]:
        """Of the parts that reach between two corners of the plan: a garden's many plants stay out."""
        to_room, boxes = np.linalg.inv(site.matrix), site.local(np.array(self.corners))[..., :2]
        near = ((boxes.max(axis=1) > low) & (boxes.min(axis=1) < high)).all(axis=1)
        return [space.triangles_of(mesh, to_room @ matrix) for mesh, matrix in compress(self.meshes, near)]


def is_ours(thing: bpy.types.Object) -> bool:
    """A piece that Roomsmith placed."""
    return bool(thing.get(marks.MADE)) and marks.CATEGORY in thing


def root_of(thing: bpy.types.Object) -> bpy.types.Object:
    """The nearest ancestor that the user has labelled, or else the object itself."""
    ancestor = thing
    while ancestor is not None and marks.CATEGORY not in ancestor and keys.OPENING not in ancestor:
        ancestor = ancestor.parent
    # What the user has hung on one of our pieces stays theirs.
    return thing if ancestor is None or (ancestor != thing and is_ours(ancestor)) else ancestor


def gather(ignored: Collection[bpy.types.Object] = ()) -> list[Thing]:
    """By name. Valid until the scene changes."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    things: dict[bpy.types.Object, Thing] = {}
    for instance in depsgraph.object_instances:
        part = instance.object  # curves and text come again as instances, with a mesh
        owner = (instance.parent if instance.is_instance else part).original
        if part.type != "MESH" or not len(part.data.polygons) or _is_shell(owner) or owner in ignored:
            continue
        root, matrix = root_of(owner), np.array(instance.matrix_world)
        if owner.hide_render and keys.OPENING not in root and marks.CATEGORY not in root:
            continue  # a cutter or a guide
        thing = things.setdefault(root, Thing(root))
        thing.corners.append(space.corners_of(part, matrix))
        thing.meshes.append((part.data, matrix))
    # Hiding a piece to see past it does not take it out of the room, and an empty may mark a door.
    for root in bpy.context.view_layer.objects:
        if root not in things and root not in ignored and (is_ours(root) or keys.OPENING in root):
            things[root] = Thing(root, [space.corners_of(root, np.array(root.matrix_world))])
    return sorted(things.values(), key=lambda thing: thing.root.name)


def _is_shell(thing: bpy.types.Object) -> bool:
    """Walls or a ceiling that the user has taken out of our collection are theirs from then on."""
    if not (thing.get(marks.MADE) and marks.PART in thing):
        return False
    return thing[marks.PART] not in ("wall", "ceiling") or any(
        c.get(marks.MADE) for c in thing.users_collection
    )
