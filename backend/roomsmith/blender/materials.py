"""Blender materials and images for built-in models, shared between all meshes that use them."""

import hashlib
import struct
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import bpy
import numpy as np

from ..furniture import textures
from ..furniture.model import Material
from . import marks

POLISHED = 0.025  # a roughness that is taken as none: a perfect mirror has no noise
SHADE_GLOW = 0.55  # brighter, a shade burns out and loses its shape
SHADE_LETS_THROUGH = 0.45  # of a bulb's light


def shared(blocks: Any, name: str, recipe: object, make: Callable[[str], Any]) -> Any:
    """The data-block that was made from this recipe, or a new one."""
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]
    name = f"{name[:40]} {digest[:6]}"
    block = blocks.get(name)
    if block is None or block.library or block.get(marks.RECIPE) != digest:
        block = make(name)
        block[marks.MADE], block[marks.RECIPE] = True, digest
    return block


def clear_nodes(owner: Any, output: str) -> None:
    """Leaves a material, world or light with an output node alone."""
    if owner.node_tree is None:  # newer Blenders always have one
        owner.use_nodes = True
    owner.node_tree.nodes.clear()
    add_node(owner, f"Output{output}", (600, 0), {})


def node_material(name: str) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    clear_nodes(material, "Material")
    material.cycles.emission_sampling = "NONE"  # lamps and windows have lights; their glow is for the eye
    return material


def add_node(owner: Any, kind: str, at: tuple[int, int], inputs: dict[Any, Any], **settings: object) -> Any:
    """A new shader node. Each input, by name or number, is a value or another node's output."""
    node = owner.node_tree.nodes.new(f"ShaderNode{kind}")
    node.location = at
    for name, value in settings.items():  # first, as they decide which inputs there are
        setattr(node, name, value)
    for key, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            owner.node_tree.links.new(value, node.inputs[key])
        else:
            node.inputs[key].default_value = value
    return node


def set_surface(owner: Any, node: Any) -> None:
    owner.node_tree.links.new(node.outputs[0], owner.node_tree.get_output_node("CYCLES").inputs["Surface"])


def material_of(recipe: Material, lit: bool) -> bpy.types.Material:
    lit = lit and recipe.glow > 0
    return shared(bpy.data.materials, recipe.name, (recipe, lit), lambda name: _material(name, recipe, lit))


def _material(name: str, recipe: Material, lit: bool) -> bpy.types.Material:
    material = node_material(name)
    color = material.diffuse_color = (*recipe.color, 1.0)
    material.roughness, material.metallic = recipe.roughness, recipe.metallic
    if recipe.texture:
        picture = add_node(material, "TexImage", (-350, 0), {})
        picture.image = image_of(recipe.texture.partition(":")[0], textures.pixels, recipe.texture)
        color = picture.outputs["Color"]
    inputs = {
        "Base Color": color,
        "Roughness": recipe.roughness if recipe.roughness > POLISHED else 0.0,
        "Metallic": recipe.metallic,
        "Transmission Weight": recipe.transmission,
    }
    if recipe.roughness >= 0.8 and not recipe.transmission:  # its sheen would cost time and not show
        inputs["Specular IOR Level"] = 0.0
    if lit:
        inputs |= {"Emission Color": color, "Emission Strength": SHADE_GLOW * recipe.glow}
    surface = add_node(material, "BsdfPrincipled", (0, 0), inputs)
    if recipe.transmission or lit:
        surface = _let_light_through(material, surface, recipe)
    set_surface(material, surface)
    return material


def _let_light_through(material: bpy.types.Material, surface: Any, recipe: Material) -> Any:
    """Light passes straight through glass and lampshades. Left to refraction, it would arrive as speckle."""
    rays = add_node(material, "LightPath", (0, 400), {}).outputs
    passing = rays["Is Shadow Ray"]
    if recipe.transmission:
        passing = add_node(material, "Math", (200, 400), {0: passing, 1: rays["Is Diffuse Ray"]}).outputs[0]
    tint = np.sqrt(recipe.color) * (recipe.transmission or SHADE_LETS_THROUGH)
    clear = add_node(material, "BsdfTransparent", (200, -200), {"Color": (*tint, 1.0)})
    return add_node(material, "MixShader", (400, 0), {0: passing, 1: surface.outputs[0], 2: clear.outputs[0]})


def image_of(name: str, draw: Callable[[str], np.ndarray], key: str) -> bpy.types.Image:
    """The picture `draw(key)`, packed so that a saved file needs no other."""

    def make(full_name: str) -> bpy.types.Image:
        image, data = bpy.data.images.new(full_name, 1, 1), _png(draw, key)
        image.pack(data=data, data_len=len(data))
        image.source = "FILE"
        return image

    return shared(bpy.data.images, name, key, make)


@lru_cache(maxsize=64)  # a few rooms' worth
def _png(draw: Callable[[str], np.ndarray], key: str) -> bytes:
    """Several times faster than filling an image with floats for Blender to encode."""
    pixels = draw(key)
    height, width = pixels.shape[:2]
    rows = np.full((height, 1 + 3 * width), 2, np.uint8)  # filter 2: each row less the one above
    rows[:, 1:] = np.diff(pixels.reshape(height, -1), axis=0, prepend=np.uint8(0))
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows.tobytes(), 1),
        b"IEND",
    )
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
