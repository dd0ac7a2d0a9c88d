"""Bounced light, traced once for all views of a room.

Most bounced rays land on a wall, the floor or the ceiling. One panorama, taken with the furniture unseen,
holds the light that these give off, so a path can end there and take its light from the panorama. That is
faster than following it, and has less noise. Wherever the panorama does not know a surface, paths go on.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np

from . import labels, marks, plan
from .built import BuiltRoom
from .cycles import Stage
from .materials import add_node, set_surface

PARTS = ("wall", "floor", "ceiling")
SAME_SURFACE = 0.04  # the share by which a point's distance may differ from its texel's
UNLIT = 0.05  # of the median: a darker texel lies behind furniture, and must not darken what is beside it


@contextmanager
def bounces_ended(stage: Stage, built: BuiltRoom, rows: int, **cycles: object) -> Iterator[None]:
    """Within the block, our shell's materials are copies that end bounced rays."""
    shell = [t for t in stage.scene.objects if t.get(marks.MADE) and t.get(marks.PART) in PARTS]
    with ExitStack() as undo:
        if copies := _copy_materials(shell, undo):
            middle = plan.open_places(built.room)[0][0] + plan.middle(built.room.floor)
            centre = (built.matrix @ (*middle, built.room.ceiling / 2, 1))[:3]
            image = _image_of(_panorama(stage, shell, copies, centre, rows, cycles))
            undo.callback(bpy.data.images.remove, image)
            for material in copies:
                _end_bounces(material, image, centre)
        yield


def _copy_materials(shell: list[bpy.types.Object], undo: ExitStack) -> list[bpy.types.Material]:
    """Furniture may share the originals. One that the user has rewired or linked is left alone."""
    copies: dict[bpy.types.Material, bpy.types.Material] = {}
    for slot in (slot for thing in shell for slot in thing.material_slots):
        material = slot.material
        ours = material and material.get(marks.MADE) and not slot.is_property_readonly("material")
        if ours and material not in copies.values() and _surface(material):
            if material not in copies:
                copies[material] = material.copy()
                undo.callback(bpy.data.materials.remove, copies[material])
            undo.enter_context(labels.overridden(slot, material=copies[material]))
    return list(copies.values())


def _surface(material: bpy.types.Material) -> Any:
    """Its Principled BSDF, or None."""
    output = material.node_tree and material.node_tree.get_output_node("CYCLES")
    nodes = [link.from_node for link in output.inputs["Surface"].links] if output else []
    return next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)


def _panorama(
    stage: Stage,
    shell: list[bpy.types.Object],
    materials: list[bpy.types.Material],
    centre: np.ndarray,
    rows: int,
    cycles: dict[str, object],
) -> np.ndarray:
    """(rows, 2 rows, 4): light, and the distance of the surface that gives it, or 0."""
    with ExitStack() as undo:
        for thing in set(stage.scene.objects) - set(shell):
            if thing.visible_camera:
                undo.enter_context(labels.overridden(thing, visible_camera=False))
        for material in materials:  # highlights belong to one viewpoint, and bounced rays see none
            undo.enter_context(
                labels.overridden(_surface(material).inputs["Specular IOR Level"], default_value=0)
            )
        light, distance = stage.shoot_around(centre, rows, "light", "depth", **cycles)
    brightness = light.sum(axis=-1, keepdims=True)
    return np.concatenate([light, distance * (brightness > UNLIT * np.median(brightness))], axis=-1)


def _image_of(panorama: np.ndarray) -> bpy.types.Image:
    rows, columns = panorama.shape[:2]
    image = bpy.data.images.new("Roomsmith", columns, rows, alpha=True, float_buffer=True, is_data=True)
    image.alpha_mode = "CHANNEL_PACKED"
    image.pixels.foreach_set(panorama[::-1, ::-1].ravel())  # a texture goes round the other way
    return image


def _end_bounces(material: bpy.types.Material, image: bpy.types.Image, centre: np.ndarray) -> None:
    def scalar(operation: str, *inputs: object) -> bpy.types.NodeSocket:
        return add_node(material, "Math", (0, 0), dict(enumerate(inputs)), operation=operation).outputs[0]

    def vector(operation: str, *inputs: object) -> bpy.types.NodeOutputs:
        return add_node(material, "VectorMath", (0, 0), dict(enumerate(inputs)), operation=operation).outputs

    geometry = add_node(material, "NewGeometry", (0, 0), {}).outputs
    ray = vector("SUBTRACT", geometry["Position"], centre)["Vector"]
    # This projection takes the unit cube's middle for the sphere's.
    place = vector("ADD", ray, (0.5, 0.5, 0.5))["Vector"]
    texel = add_node(material, "TexImage", (0, 0), {"Vector": place})
    texel.image, texel.projection, texel.interpolation = image, "SPHERE", "Closest"

    ratio = scalar("DIVIDE", texel.outputs["Alpha"], vector("LENGTH", ray)["Value"])
    facing = scalar("LESS_THAN", vector("DOT_PRODUCT", ray, geometry["Normal"])["Value"], 0)
    seen = scalar("MULTIPLY", scalar("COMPARE", ratio, 1, SAME_SURFACE), facing)
    bounced = add_node(material, "LightPath", (0, 0), {}).outputs["Is Diffuse Ray"]
    glow = add_node(material, "Emission", (0, 0), {"Color": texel.outputs["Color"]})
    inputs = {0: scalar("MULTIPLY", seen, bounced), 1: _surface(material).outputs[0], 2: glow.outputs[0]}
    set_surface(material, add_node(material, "MixShader", (0, 0), inputs))
