"""Models as Blender meshes, and the making and removing of our objects."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..furniture.model import Model
from . import marks
from .materials import material_of


def mesh_of(name: str, model: Model, lit: bool = False) -> bpy.types.Mesh:
    """A new mesh with its materials, which glow if `lit`."""
    materials = [material_of(recipe, lit) for recipe in model.materials]
    mesh, corners = bpy.data.meshes.new(name), model.triangles.ravel()
    mesh.vertices.add(len(model.vertices))
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(model.triangles))
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(corners), 3, dtype=np.int32))
    # Attributes take an array in one copy; the same data through `loops` goes number by number.
    mesh.attributes["position"].data.foreach_set("vector", model.vertices.ravel())
    mesh.attributes[".corner_vert"].data.foreach_set("value", corners)
    mesh.attributes.new("material_index", "INT", "FACE").data.foreach_set("value", model.slots)
    mesh.uv_layers.new(name="UVMap", do_init=False).uv.foreach_set("vector", model.uvs[corners].ravel())
    for material in materials:
        mesh.materials.append(material)
    mesh.update(calc_edges=True)
    return mesh


def add_object(
    collection: bpy.types.Collection, name: str, data: Any, matrix: np.ndarray
) -> bpy.types.Object:
    thing = bpy.data.objects.new(name, data)
    thing[marks.MADE] = data[marks.MADE] = True
    thing.matrix_world = Matrix(matrix.tolist())
    collection.objects.link(thing)
    return thing


def placement(x: float, y: float, z: float = 0.0, yaw: float = 0.0) -> np.ndarray:
    cos, sin = np.cos(yaw), np.sin(yaw)
    return np.array([[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, 1, z], [0, 0, 0, 1]])


def remove_objects(objects: Iterable[bpy.types.Object]) -> None:
    """Removes those that we made, with their lights and whatever of ours nothing else uses."""
    doomed = {thing for thing in objects if thing.get(marks.MADE)}
    for child in bpy.data.objects:
        if child.parent not in doomed or child in doomed:
            continue
        if child.type == "LIGHT" and child.get(marks.MADE):
            doomed.add(child)
        else:  # the user's: it would jump when its parent goes
            place = child.matrix_world.copy()
            child.parent, child.matrix_world = None, place

    data = {thing.data for thing in doomed if thing.data}
    materials = {slot.material for thing in doomed for slot in thing.material_slots if slot.material}
    nodes = [node for material in materials if material.node_tree for node in material.node_tree.nodes]
    images = {node.image for node in nodes if getattr(node, "image", None)}
    bpy.data.batch_remove(doomed)
    for blocks in (data, materials, images):
        bpy.data.batch_remove([block for block in blocks if block.get(marks.MADE) and not block.users])
