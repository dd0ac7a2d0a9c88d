"""A glTF file's scene as one mesh. trimesh reads the geometry.

Materials come from the header, since trimesh rounds linear colours to 8 bits and drops pictures in silence.
"""

import io
import json
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...core.library_mesh import Finish, Mesh
from .gltf_file import TRIANGLES, GltfFile
from .meshes import Y_UP_TO_Z_UP, cleaned, joined
from .textures import Texture

_SCENE_KEYS = ("scene", "scenes", "accessors", "bufferViews")
_NODE_KEYS = ("children", "mesh", "matrix", "translation", "rotation", "scale")


def gltf_mesh(gltf: GltfFile) -> Mesh:
    scene = _geometry(gltf)
    surfaces = scene.geometry
    placed = [scene.graph[node] for node in sorted(scene.graph.nodes_geometry)]
    # Animators hide a part by scaling it to nothing.
    placed = [(m, name) for m, name in placed if np.linalg.matrix_rank(m[:3, :3]) > 1]
    numbers = {name: int(surfaces[name].visual.material.name) for _, name in placed}
    finishes = {number: _finish(gltf, number) for number in dict.fromkeys(numbers.values())}
    meshes = {name: _part(surfaces[name], finishes[number]) for name, number in numbers.items()}
    parts = []
    for matrix, name in placed:
        part = meshes[name].transformed(Y_UP_TO_Z_UP @ matrix[:3, :3])
        parts.append(replace(part, vertices=part.vertices + Y_UP_TO_Z_UP @ matrix[:3, 3]))
    return cleaned(joined(parts))


def _geometry(gltf: GltfFile) -> Any:
    """A trimesh scene. Each surface has a bare material, named by the number of its own, or -1."""
    import trimesh  # it takes a second to load

    source, materials = gltf.header, gltf.header.get("materials", [])

    def bare(primitive: dict[str, Any]) -> dict[str, Any]:
        number, attributes = primitive.get("material", -1), dict(primitive["attributes"])
        base = _surface(materials[number]).get("baseColorTexture", {}) if number >= 0 else {}
        if (chosen := f"TEXCOORD_{base.get('texCoord', 0)}") in attributes:
            attributes["TEXCOORD_0"] = attributes[chosen]
        return primitive | {"attributes": attributes, "material": number + 1, "extensions": {}}

    meshes = [
        [bare(primitive) for primitive in mesh["primitives"] if primitive.get("mode", TRIANGLES) >= TRIANGLES]
        for mesh in source["meshes"]
    ]
    nodes = [{key: node[key] for key in _NODE_KEYS if key in node} for node in source["nodes"]]
    for node in nodes:
        if "mesh" in node and not meshes[node["mesh"]]:
            del node["mesh"]  # or trimesh would cut off its children
    header = {
        **{key: source[key] for key in _SCENE_KEYS if key in source},
        "asset": {"version": "2.0"},
        "buffers": [{"uri": str(number)} for number in range(len(gltf.buffers))],
        "materials": [{"name": str(number)} for number in range(-1, len(materials))],
        "meshes": [{"primitives": primitives} for primitives in meshes],
        "nodes": nodes,
    }
    resolver = trimesh.resolvers.ZipResolver({str(number): data for number, data in enumerate(gltf.buffers)})
    return trimesh.load_scene(io.BytesIO(json.dumps(header).encode()), file_type="gltf", resolver=resolver)


def _surface(material: dict[str, Any]) -> dict[str, Any]:
    """Its metallic-roughness values, also where it is given the older way."""
    older = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness")
    if older is None:
        return material.get("pbrMetallicRoughness", {})
    mapped = "specularGlossinessTexture" in older
    return {
        "baseColorFactor": older.get("diffuseFactor", (1, 1, 1, 1)),
        "baseColorTexture": older.get("diffuseTexture", {}),
        "roughnessFactor": 0.5 if mapped else 1 - older.get("glossinessFactor", 1),
        "metallicFactor": 0,
    }


def _share(value: float) -> float:
    return round(min(1.0, max(0.0, float(value))), 4)


def _finish(gltf: GltfFile, number: int) -> Finish:
    if number < 0:
        return Finish()
    material = gltf.header["materials"][number]
    surface, mode = _surface(material), material.get("alphaMode")
    red, green, blue, alpha = map(_share, surface.get("baseColorFactor", (1, 1, 1, 1)))
    glass = material.get("extensions", {}).get("KHR_materials_transmission", {})
    texture = _texture(gltf, surface.get("baseColorTexture"), holes=mode in ("MASK", "BLEND"))
    gloss = _texture(gltf, surface.get("metallicRoughnessTexture"))
    lost_gloss = surface.get("metallicRoughnessTexture") and not gloss.file  # it would be all metal
    return Finish(
        name=str(material.get("name") or "")[:255],
        color=(red, green, blue),
        roughness=_share(surface.get("roughnessFactor", 1)),
        metallic=0.0 if lost_gloss else _share(surface.get("metallicFactor", 1)),
        transmission=_share(glass.get("transmissionFactor", 1 - alpha if mode == "BLEND" else 0)),
        texture=texture.file,
        cutout=texture.cutout,
        normal_map=_texture(gltf, material.get("normalTexture")).file,
        gloss_map=gloss.file,
    )


def _texture(gltf: GltfFile, use: dict[str, Any] | None, holes: bool = False) -> Texture:
    entry = gltf.header["textures"][use["index"]] if use else {}
    choices = (entry, *entry.get("extensions", {}).values())  # WebP and the like are named by extensions
    source = next((choice["source"] for choice in choices if "source" in choice), None)
    if source is None:
        return Texture()
    name, data = gltf.picture(source)
    return gltf.textures.put(name, data, data if holes else None)


def _part(surface: Any, finish: Finish) -> Mesh:
    faces, visual = np.asarray(surface.faces), surface.visual
    if faces.size and faces.max() >= len(surface.vertices):
        raise InputError("a face names a vertex that is not there. Export it again.")
    mesh = Mesh(np.asarray(surface.vertices), faces, np.zeros(len(faces), dtype=int), (finish,))
    if "vertex_normals" in surface._cache:  # the file's own; the property would make some up
        mesh = replace(mesh, normals=surface.vertex_normals.astype(np.float32)[faces])
    if visual.uv is not None:
        mesh = replace(mesh, uvs=np.asarray(visual.uv, dtype=np.float32)[faces])
    colors = visual.vertex_attributes.data.get("color")
    if colors is None or finish.texture:
        return mesh
    tint = 1.0 if finish == Finish() else finish.color
    shares = np.asarray(colors)[:, :3] / (np.iinfo(colors.dtype).max if colors.dtype.kind in "iu" else 1)
    return replace(mesh, colors=(shares * tint).clip(0, 1)[faces], finishes=(replace(finish, painted=True),))
