"""A user's asset as a Blender mesh, with its materials."""

import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..core.categories import Size
from ..core.errors import InputError
from ..core.library import UserAsset
from ..core.library_index import MATERIALS, STORED_NAME
from ..core.library_mesh import Finish
from ..furniture.model import Bulb, Material, Model
from .marks import MADE
from .materials import add_node, material_of, node_material, set_surface, shared
from .meshes import mesh_of

_CREASE = math.radians(40)  # where a file has no normals, sharper edges than this stay sharp
_LAMP_WATTS = {"ceiling_lamp": 40.0, "floor_lamp": 14.0, "table_lamp": 7.0}


def user_mesh(asset: UserAsset, size: Size) -> bpy.types.Mesh:
    """A new mesh whose box is `size`. Its materials are shared with other meshes of the asset."""
    stored = asset.mesh(size)
    materials = [_material(finish, asset.mesh_file.parents[1] / MATERIALS) for finish in stored.finishes]
    vertices = stored.vertices.astype(np.float32)
    mesh = mesh_of(asset.category, Model(vertices, vertices[:, :2], stored.triangles, stored.slots, ()))
    for material in materials:
        mesh.materials.append(material)
    if len(stored.uvs):
        mesh.uv_layers[0].uv.foreach_set("vector", stored.uvs.ravel())
    if len(stored.colors):
        opaque = np.pad(stored.colors.astype(np.float32), ((0, 0), (0, 0), (0, 1)), constant_values=1)
        mesh.color_attributes.new("Color", "BYTE_COLOR", "CORNER").data.foreach_set("color", opaque.ravel())
        mesh.color_attributes.default_color_name = "Color"
    mesh.set_sharp_from_angle(angle=_CREASE)
    if len(stored.normals):
        mesh.normals_split_custom_set(stored.normals.astype(np.float32).reshape(-1, 3))
    return mesh


def user_bulbs(asset: UserAsset, size: Size) -> tuple[Bulb, ...]:
    """A lamp's light. Nothing says where an imported lamp is hollow, so it lies just outside the box."""
    if asset.like not in _LAMP_WATTS:
        return ()
    height = -0.12 if asset.like == "ceiling_lamp" else size[2] + 0.08
    return (Bulb((0.0, 0.0, height), _LAMP_WATTS[asset.like]),)


def _stored_file(folder: Path, name: str) -> str:
    if not (STORED_NAME.fullmatch(name) and (folder / name).is_file()):
        raise InputError(f"{folder}: the file {name[:40]!r} is missing. Run `roomsmith library add` again.")
    return str(folder.resolve() / name)


def _material(finish: Finish, folder: Path) -> bpy.types.Material:
    name = finish.name or "Material"
    if not (finish.original or finish.texture or finish.normal_map or finish.gloss_map or finish.painted):
        plain = Material(name, finish.color, finish.roughness, finish.metallic, finish.transmission)
        return material_of(plain, lit=False)
    return shared(
        bpy.data.materials,
        name,
        finish,
        lambda name: _original(name, finish, folder) or _mapped(name, finish, folder),
    )


def _blocks() -> set[bpy.types.ID]:
    kinds = ("libraries", "images", "materials", "node_groups", "objects", "texts")
    return {block for kind in kinds for block in getattr(bpy.data, kind)}


def _original(name: str, finish: Finish, folder: Path) -> bpy.types.Material | None:
    """The material with all its nodes, unless the Blender that indexed it was too new for this one."""
    if finish.original is None:
        return None
    before = _blocks()
    try:
        with bpy.data.libraries.load(_stored_file(folder, finish.original)) as (_, wanted):
            wanted.materials = [finish.name]
    except OSError:
        return None
    material, added = wanted.materials[0], _blocks() - before
    for block in filter(None, (*added, material and material.node_tree)):
        if getattr(block, "animation_data", None):  # a library may be a stranger's, and drivers are code
            block.animation_data_clear()
        if isinstance(block, bpy.types.Image | bpy.types.NodeTree) and not block.is_embedded_data:
            block[MADE] = True
    bpy.data.batch_remove([block for block in added if isinstance(block, bpy.types.Library | bpy.types.Text)])
    if material is None:
        return None
    material.name, material.use_fake_user = name, False
    return material


def _image(folder: Path, file: str, color: bool) -> bpy.types.Image:
    def make(name: str) -> bpy.types.Image:
        image = bpy.data.images.load(_stored_file(folder, file))
        image.name, image.colorspace_settings.is_data = name, not color
        image.pack()
        image.filepath_raw = f"//{file}"  # a saved scene says nothing of where the library lay
        return image

    return shared(bpy.data.images, "picture", (file, color), make)


def _mapped(name: str, finish: Finish, folder: Path) -> bpy.types.Material:
    """The nodes are those that Blender's glTF exporter recognises."""
    material = node_material(name)
    color = material.diffuse_color = (*finish.color, 1.0)

    def picture(file: str, row: int) -> Any:
        node = add_node(material, "TexImage", (-800, -300 * row), {})
        node.image = _image(folder, file, color=row == 0)
        return node.outputs

    def calculated(operation: str, row: int, source: Any, factor: float = 0.0) -> Any:
        node = add_node(material, "Math", (-250, -200 * row), {0: source, 1: factor})
        node.operation = operation
        return node.outputs[0]

    inputs: dict[str, Any] = {
        "Base Color": color,
        "Roughness": finish.roughness,
        "Metallic": finish.metallic,
        "Transmission Weight": finish.transmission,
    }
    if finish.texture:
        texture = picture(finish.texture, 0)
        inputs["Base Color"] = texture["Color"]
        if finish.color != (1, 1, 1):
            tint = add_node(material, "Mix", (-250, 100), {0: 1.0, 6: texture["Color"], 7: color})
            tint.data_type, tint.blend_type = "RGBA", "MULTIPLY"
            inputs["Base Color"] = tint.outputs[2]
        if finish.cutout:  # all or nothing: half-clear pixels would speckle the masks
            inputs["Alpha"] = calculated("ROUND", 1, texture["Alpha"])
    elif finish.painted:
        inputs["Base Color"] = add_node(material, "VertexColor", (-250, 0), {}).outputs["Color"]
    if finish.gloss_map:
        channels = add_node(
            material, "SeparateColor", (-480, -300), {0: picture(finish.gloss_map, 1)[0]}
        ).outputs
        inputs["Roughness"] = calculated("MULTIPLY", 2, channels["Green"], finish.roughness)
        inputs["Metallic"] = calculated("MULTIPLY", 3, channels["Blue"], finish.metallic)
    if finish.normal_map:
        bumps = add_node(material, "NormalMap", (-250, -800), {"Color": picture(finish.normal_map, 2)[0]})
        inputs["Normal"] = bumps.outputs[0]
    set_surface(material, add_node(material, "BsdfPrincipled", (0, 0), inputs))
    return material
