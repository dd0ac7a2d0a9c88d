"""The view from the windows.

A sheet behind each window shows a panorama by the direction from which it is seen, so the view lies at
infinity, yet needs no change to the scene's world and no space between the rooms of a flat.
"""

import bpy
import numpy as np

from .materials import add_node, image_of, node_material, set_surface, shared
from .panorama import STRETCH, panorama
from .partitions import Partition

VARIANTS = 4
BRIGHTNESS = {"day": 2.0, "night": 0.6}


def outside_mesh(partitions: list[Partition], time: str, variant: int) -> bpy.types.Mesh | None:
    corners = []
    for wall in partitions:
        cos, sin, y = np.cos(wall.yaw), np.sin(wall.yaw), -wall.thickness
        for gap in wall.gaps:
            if gap.kind == "window" and not gap.shared:
                (left, right), (low, high) = gap.xs, gap.zs
                sheet = ((right, low), (left, low), (left, high), (right, high))
                corners += [(wall.x + x * cos - y * sin, wall.y + x * sin + y * cos, z) for x, z in sheet]
    if not corners:
        return None
    mesh = bpy.data.meshes.new("Outside")
    mesh.from_pydata(corners, [], np.arange(len(corners)).reshape(-1, 4).tolist())
    key = f"{time}/{variant % VARIANTS}"
    mesh.materials.append(shared(bpy.data.materials, "outside", key, lambda name: _material(name, key)))
    return mesh


def _material(name: str, key: str) -> bpy.types.Material:
    material = node_material(name)
    geometry = add_node(material, "NewGeometry", (-700, 0), {}).outputs
    factors = {0: geometry["Incoming"], 1: (-1, -1, -STRETCH)}
    ahead = add_node(material, "VectorMath", (-500, 0), factors, operation="MULTIPLY")
    picture = add_node(material, "TexEnvironment", (-300, 0), {"Vector": ahead.outputs[0]})
    picture.image = image_of("outside", panorama, key)
    strength = BRIGHTNESS[key.partition("/")[0]]
    glow = add_node(material, "Emission", (0, 0), {"Color": picture.outputs["Color"], "Strength": strength})
    clear = add_node(material, "BsdfTransparent", (0, -200), {})  # from outside, one looks in
    inputs = {0: geometry["Backfacing"], 1: glow.outputs[0], 2: clear.outputs[0]}
    set_surface(material, add_node(material, "MixShader", (300, 0), inputs))
    return material
