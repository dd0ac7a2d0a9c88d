"""A user's asset as a Blender mesh, with its materials."""

import hashlib
import math
from pathlib import Path

import bpy
import numpy as np

from ..core.categories import Size
from ..core.errors import InputError
from ..core.library import UserAsset
from ..core.library_index import MATERIALS, STORED_NAME
from ..core.library_mesh import Finish
from ..furniture.model import Bulb
from .marks import MADE, RECIPE

_CREASE = math.radians(40)  # where a file has no normals, sharper edges than this stay sharp
_COLORS = "Color"
_LAMP_WATTS = {"ceiling_lamp": 25.0, "floor_lamp": 10.0, "table_lamp": 5.0}


def user_mesh(asset: UserAsset, size: Size) -> bpy.types.Mesh:
    """A new mesh whose box is `size`. Its materials are shared with other meshes of the asset."""
    stored = asset.mesh(size)
    materials = [_material(finish, asset.mesh_file.parents[1] / MATERIALS) for finish in stored.finishes]
    mesh = bpy.data.meshes.new(asset.category)
    mesh[MADE] = True
    mesh.vertices.add(len(stored.vertices))
    mesh.loops.add(stored.triangles.size)
    mesh.polygons.add(len(stored.triangles))
    mesh.vertices.foreach_set("co", _flat(stored.vertices))
    mesh.loops.foreach_set("vertex_index", stored.triangles.ravel())
    mesh.polygons.foreach_set("loop_start", np.arange(0, stored.triangles.size, 3, dtype=np.int32))
    mesh.attributes.new("material_index", "INT", "FACE").data.foreach_set("value", stored.slots)
    for material in materials:
        mesh.materials.append(material)
    if len(stored.uvs):
        mesh.uv_layers.new(name="UVMap").uv.foreach_set("vector", _flat(stored.uvs))
    if len(stored.colors):
        opaque = np.pad(stored.colors, ((0, 0), (0, 0), (0, 1)), constant_values=1)
        mesh.color_attributes.new(_COLORS, "BYTE_COLOR", "CORNER").data.foreach_set("color", _flat(opaque))
        mesh.color_attributes.default_color_name = _COLORS
    mesh.update(calc_edges=True)
    mesh.set_sharp_from_angle(angle=_CREASE)
    if len(stored.normals):
        mesh.normals_split_custom_set(stored.normals.reshape(-1, 3).tolist())
    return mesh


def user_bulbs(asset: UserAsset, size: Size) -> tuple[Bulb, ...]:
    """A lamp's light. Nothing says where an imported lamp is hollow, so it lies just outside the box."""
    if asset.like not in _LAMP_WATTS:
        return ()
    height = -0.08 if asset.like == "ceiling_lamp" else size[2] + 0.06
    return (Bulb((0.0, 0.0, height), _LAMP_WATTS[asset.like]),)


def _flat(array: np.ndarray) -> np.ndarray:
    return array.astype(np.float32).ravel()


def _made(blocks: bpy.types.bpy_prop_collection, key: str) -> bpy.types.ID | None:
    return next((block for block in blocks if block.get(RECIPE) == key), None)


def _stored_file(folder: Path, name: str) -> Path:
    if not (STORED_NAME.fullmatch(name) and (folder / name).is_file()):
        raise InputError(f"{folder}: the file {name[:40]!r} is missing. Run `roomsmith library add` again.")
    return folder.resolve() / name


def _material(finish: Finish, folder: Path) -> bpy.types.Material:
    key = hashlib.sha256(repr(finish).encode()).hexdigest()
    material = _made(bpy.data.materials, key) or _original(finish, folder) or _rebuilt(finish, folder)
    material[RECIPE], material[MADE] = key, True
    return material


def _original(finish: Finish, folder: Path) -> bpy.types.Material | None:
    """The material with all its nodes, unless the Blender that indexed it was too new for this one."""
    if finish.original is None:
        return None
    before = {*bpy.data.libraries, *bpy.data.images, *bpy.data.node_groups}
    try:
        with bpy.data.libraries.load(str(_stored_file(folder, finish.original))) as (_, wanted):
            wanted.materials = [finish.name]
    except OSError:
        return None
    for block in {*bpy.data.images, *bpy.data.node_groups} - before:
        block[MADE] = True
    bpy.data.batch_remove(set(bpy.data.libraries) - before)
    return wanted.materials[0]


def _image(folder: Path, name: str, color: bool) -> bpy.types.Image:
    key = f"{name} {color}"
    image = _made(bpy.data.images, key)
    if image is None:
        image = bpy.data.images.load(str(_stored_file(folder, name)))
        image.colorspace_settings.is_data = not color
        image.pack()
        image.filepath_raw = f"//{name}"  # a saved scene says nothing of where the library lay
        image[RECIPE], image[MADE] = key, True
    return image


def _rebuilt(finish: Finish, folder: Path) -> bpy.types.Material:
    """The nodes are those that Blender's glTF exporter recognises."""
    material = bpy.data.materials.new(finish.name or "Material")
    if material.node_tree is None:
        material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    shader = next(node for node in nodes if node.type == "BSDF_PRINCIPLED").inputs

    def texture(name: str, color: bool) -> bpy.types.NodeOutputs:
        node = nodes.new("ShaderNodeTexImage")
        node.image = _image(folder, name, color)
        return node.outputs

    def calculated(operation: str, source: bpy.types.NodeSocket, factor: float) -> bpy.types.NodeSocket:
        node = nodes.new("ShaderNodeMath")
        node.operation, node.inputs[1].default_value = operation, factor
        links.new(source, node.inputs[0])
        return node.outputs[0]

    material.diffuse_color = shader["Base Color"].default_value = (*finish.color, 1.0)
    shader["Roughness"].default_value = finish.roughness
    shader["Metallic"].default_value = finish.metallic
    if finish.transmission:
        shader["Transmission Weight"].default_value = finish.transmission
        shader["IOR"].default_value = 1.1  # panes are often single faces, which real glass would warp
    if finish.texture:
        picture = texture(finish.texture, color=True)
        tint = nodes.new("ShaderNodeMix")
        tint.data_type, tint.blend_type = "RGBA", "MULTIPLY"
        tint.inputs[0].default_value, tint.inputs[7].default_value = 1.0, (*finish.color, 1.0)
        links.new(picture["Color"], tint.inputs[6])
        links.new(tint.outputs[2], shader["Base Color"])
        if finish.cutout:  # all or nothing: half-clear pixels would speckle the masks
            links.new(calculated("ROUND", picture["Alpha"], 0.0), shader["Alpha"])
    elif finish.painted:
        links.new(nodes.new("ShaderNodeVertexColor").outputs["Color"], shader["Base Color"])
    if finish.normal_map:
        bumps = nodes.new("ShaderNodeNormalMap")
        links.new(texture(finish.normal_map, color=False)["Color"], bumps.inputs["Color"])
        links.new(bumps.outputs[0], shader["Normal"])
    if finish.gloss_map:
        channels = nodes.new("ShaderNodeSeparateColor")
        links.new(texture(finish.gloss_map, color=False)["Color"], channels.inputs[0])
        links.new(calculated("MULTIPLY", channels.outputs["Green"], finish.roughness), shader["Roughness"])
        links.new(calculated("MULTIPLY", channels.outputs["Blue"], finish.metallic), shader["Metallic"])
    return material
