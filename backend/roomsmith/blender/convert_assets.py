"""A script for a Blender of its own: turns each asset of a file into a .glb, and a .blend of its materials.

It reads one request a line, and answers each with one line. It runs without the package around it.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

import bpy
from mathutils import Matrix

_REPLY = "roomsmith-reply:"


def convert(file: str, folder: str, max_triangles: int) -> list[dict[str, Any]]:
    suffix = Path(file).suffix.lower()
    if suffix == ".blend":
        bpy.ops.wm.open_mainfile(filepath=file, load_ui=False, use_scripts=False)
    else:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        (bpy.ops.import_scene.fbx if suffix == ".fbx" else bpy.ops.import_scene.gltf)(filepath=file)
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    assets = [block for block in (*bpy.data.collections, *bpy.data.objects) if block.asset_data]
    if not assets and any(block.asset_data for block in bpy.data.user_map()):
        return []  # a library of materials or poses: its meshes are only previews
    missing = _make_self_contained()
    shown = [obj for obj in bpy.context.scene.objects if obj.visible_get()]
    results = []
    for number, asset in enumerate(assets or [None]):
        result = _described(asset)
        baked = _baked(shown if asset is None else _objects_of(asset), _upright(asset))
        triangles = sum(len(obj.data.loops) - 2 * len(obj.data.polygons) for obj in baked)
        if triangles > max_triangles:
            result["error"] = (
                f"has {triangles:,} triangles, over the limit of {max_triangles:,}. Decimate it."
            )
        elif not triangles:
            result["error"] = "has no faces. Give it a visible mesh."
        else:
            result |= _exported(baked, Path(folder), number, missing)
        bpy.data.batch_remove([*baked, *(obj.data for obj in baked)])
        results.append(result)
    return results


def _described(asset: Any) -> dict[str, Any]:
    if asset is None:
        return {"name": "", "tags": [], "catalog": "", "author": "", "licence": ""}
    about = asset.asset_data
    return {
        "name": asset.name,
        "tags": [tag.name for tag in about.tags],
        "catalog": about.catalog_id,
        "author": about.author or about.copyright,
        "licence": about.license,
    }


def _objects_of(asset: Any) -> list[Any]:
    return (
        list(asset.all_objects)
        if isinstance(asset, bpy.types.Collection)
        else [asset, *asset.children_recursive]
    )


def _upright(asset: Any) -> Matrix:
    """Into metres, and back from however an object was turned to show it off."""
    yaw = asset.matrix_world.to_euler().z if isinstance(asset, bpy.types.Object) else 0.0
    return Matrix.Scale(bpy.context.scene.unit_settings.scale_length, 4) @ Matrix.Rotation(-yaw, 4, "Z")


def _show_only(objects: Iterable[Any]) -> None:
    root = bpy.context.scene.collection
    for child in list(root.children):
        root.children.unlink(child)
    for obj in list(root.objects):
        root.objects.unlink(obj)
    for obj in objects:
        root.objects.link(obj)
        obj.hide_viewport = False
        obj.hide_set(False)


def _baked(objects: list[Any], matrix: Matrix) -> list[Any]:
    """Plain meshes of all that a render of `objects` shows: modifiers applied, instances made real."""
    _show_only(obj for obj in objects if not obj.hide_render and obj.display_type not in ("WIRE", "BOUNDS"))
    depsgraph = bpy.context.evaluated_depsgraph_get()
    # Curves and text come a second time, as instances of the mesh that they make.
    meshes = [
        (bpy.data.meshes.new_from_object(instance.object), matrix @ instance.matrix_world)
        for instance in depsgraph.object_instances
        if instance.object.type == "MESH" and instance.show_self
    ]
    baked = []
    for mesh, placement in meshes:
        mesh.transform(placement)
        if placement.is_negative:
            mesh.flip_normals()
        baked.append(bpy.data.objects.new("part", mesh))
    _show_only(baked)
    return baked


def _trees(tree: Any) -> Iterator[Any]:
    if tree is not None:
        yield tree
        for node in tree.nodes:
            yield from _trees(getattr(node, "node_tree", None))


def _make_self_contained() -> dict[Any, list[str]]:
    """Packs pictures and removes all that could run code. Returns each material's missing pictures."""
    for block in (*bpy.data.materials, *bpy.data.node_groups, *bpy.data.images):
        block.make_local()
    missing: dict[Any, list[str]] = {}
    for material in bpy.data.materials:
        material.animation_data_clear()
        for tree in list(_trees(material.node_tree)):
            tree.animation_data_clear()
            for node in list(tree.nodes):
                image = getattr(node, "image", None)
                if image is not None and not image.size[0]:  # Cycles would paint it magenta
                    missing.setdefault(material, []).append(
                        PureWindowsPath(image.filepath).name or image.name
                    )
                    tree.nodes.remove(node)
                elif node.type == "SCRIPT":
                    tree.nodes.remove(node)
                elif image is not None and image.source in ("FILE", "TILED") and not image.packed_file:
                    image.pack()
                elif hasattr(node, "uv_map"):
                    node.uv_map = ""  # the stored mesh has one map, under another name
    return missing


def _exported(baked: list[Any], folder: Path, number: int, missing: dict[Any, list[str]]) -> dict[str, Any]:
    materials = {material for obj in baked for material in obj.data.materials if material}
    mesh, blend = f"{number}.glb", f"{number}.blend"
    bpy.ops.export_scene.gltf(filepath=str(folder / mesh), use_active_scene=True, export_animations=False)
    bpy.data.libraries.write(str(folder / blend), materials, compress=True)
    return {
        "mesh": mesh,
        "blend": blend,
        "materials": sorted(material.name for material in materials),
        "missing": sorted({name for material in materials for name in missing.get(material, ())}),
    }


def main() -> None:
    for line in sys.stdin:
        try:
            reply: dict[str, Any] = {"assets": convert(**json.loads(line))}
        except Exception as error:  # importers raise whatever a broken file leads to
            reply = {"error": (str(error).strip() or repr(error)).splitlines()[-1][:200]}
        print(f"\n{_REPLY}{json.dumps(reply)}", flush=True)


if __name__ == "__main__":
    main()
