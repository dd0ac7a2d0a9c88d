"""A script for a Blender of its own: turns each asset of a file into a .glb, and a .blend of its materials.

It reads one request a line, and answers each with one line. It runs without the package around it.
A file takes two requests. Between them, the caller finds and checks the pictures that the file names.
"""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

import bpy
from mathutils import Matrix

_REPLY = "roomsmith-reply:"
_COPY = "roomsmith_copy"  # on a picture: the file that takes its place


def open_file(file: str, root: str, folder: str) -> dict[str, Any]:
    """Nothing outside `root` is to be used. Packed pictures are written into `folder`."""
    suffix = Path(file).suffix.lower()
    if suffix == ".blend":
        bpy.ops.wm.open_mainfile(filepath=file, load_ui=False, use_scripts=False)
    else:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        if suffix == ".fbx":
            bpy.ops.import_scene.fbx(filepath=file, use_image_search=False)
        else:
            bpy.ops.import_scene.gltf(filepath=file)
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    notes = _unlink_strangers(root)
    _disarm()
    pictures = []
    for number, image in enumerate(list(bpy.data.images)):
        path = bpy.path.abspath(image.filepath, library=image.library)
        if image.source == "TILED" and (image.packed_file or _is_within(path, root)):
            continue
        if image.users and image.source not in ("GENERATED", "VIEWER"):
            image = image.make_local()
            image[_COPY] = copy = f"picture-{number}"
            if image.packed_file:
                Path(folder, copy).write_bytes(image.packed_file.data)
            with suppress(ValueError):  # on another drive, or of no name
                path = os.path.relpath(path, Path(file).parent)
            pictures.append({"name": image.name, "path": path, "file": copy})
    return {"pictures": pictures, "notes": notes}


def convert(folder: str, max_triangles: int) -> dict[str, Any]:
    assets = [b for b in (*bpy.data.collections, *bpy.data.objects) if b.asset_data and not b.library]
    if not assets and any(material.asset_data and not material.library for material in bpy.data.materials):
        return {"assets": []}  # a library of materials: its meshes are only previews
    lost = _pack_pictures(Path(folder))
    shown = [obj for obj in bpy.context.scene.objects if obj.visible_get()]
    results = []
    for number, asset in enumerate(assets or [None]):
        matrix = _upright(asset)
        _show_as_rendered(shown if asset is None else _objects_of(asset))
        triangles = _triangles(max_triangles)
        result = _described(asset) | {"triangles": triangles, "lost": []}
        if 0 < triangles <= max_triangles:
            baked = _baked(matrix)
            result |= _exported(baked, Path(folder), number, lost)
            bpy.data.batch_remove([*baked, *(obj.data for obj in baked)])
        results.append(result)
    return {"assets": results}


def _is_within(path: str, *folders: str) -> bool:
    return any(Path(path).resolve().is_relative_to(Path(folder).resolve()) for folder in folders if folder)


def _unlink_strangers(root: str) -> list[str]:
    """Removes what is linked from files outside the source, and names those files."""
    own, names = bpy.utils.system_resource("DATAFILES"), set()
    doomed = []
    for block in bpy.data.user_map():
        if block.library and not (block.library.packed_file or getattr(block, "is_linked_packed", False)):
            path = bpy.path.abspath(block.library.filepath)
            if block.is_missing or not _is_within(path, root, own):
                doomed.append(block)
                names.add(PureWindowsPath(path).name)
    bpy.data.batch_remove(doomed)
    return [f"{name}, which it links to, is missing" for name in sorted(names)]


def _trees() -> list[Any]:
    return [*bpy.data.node_groups, *(m.node_tree for m in bpy.data.materials if m.node_tree)]


def _disarm() -> None:
    """Removes all that could run code or read files, here or wherever the materials go."""
    bpy.data.batch_remove(list(bpy.data.texts))
    for block in (*bpy.data.materials, *bpy.data.node_groups):
        block.make_local()
    for block in (*bpy.data.user_map(), *_trees()):
        if getattr(block, "animation_data", None):
            block.animation_data_clear()
    for tree in _trees():
        for node in list(tree.nodes):
            if node.bl_idname.startswith(("ShaderNodeScript", "ShaderNodeTexIES", "GeometryNodeImport")):
                tree.nodes.remove(node)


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


def _show_as_rendered(objects: list[Any]) -> None:
    shown = [obj for obj in objects if not obj.hide_render and obj.display_type not in ("WIRE", "BOUNDS")]
    for modifier in (modifier for obj in shown for modifier in obj.modifiers):
        modifier.show_viewport = modifier.show_render
        if modifier.type == "SUBSURF":  # the render's levels would often be past the limit
            modifier.levels = max(modifier.levels, min(modifier.render_levels, 1))
    _show_only(shown)


def _instances() -> Iterator[Any]:
    # Curves and text come a second time, as instances of the mesh that they make.
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return (instance for instance in instances if instance.object.type == "MESH" and instance.show_self)


def _triangles(most: int) -> int:
    """Of all that is shown. The count ends once it is over `most`."""
    count = 0
    for instance in _instances():
        count += len(instance.object.data.loops) - 2 * len(instance.object.data.polygons)
        if count > most:
            break
    return count


def _baked(matrix: Matrix) -> list[Any]:
    """Plain meshes of all that is shown: modifiers applied, instances made real."""
    meshes = []
    for instance in _instances():
        mesh = bpy.data.meshes.new_from_object(instance.object)
        for number, slot in enumerate(instance.object.material_slots[: len(mesh.materials)]):
            mesh.materials[number] = slot.material and slot.material.original  # it may be the object's own
        meshes.append((mesh, matrix @ instance.matrix_world))
    baked = []
    for mesh, placement in meshes:
        mesh.transform(placement)
        if placement.is_negative:
            mesh.flip_normals()
        baked.append(bpy.data.objects.new("part", mesh))
    _show_only(baked)
    return baked


def _nodes(tree: Any, seen: set[Any]) -> Iterator[tuple[Any, Any]]:
    if tree is not None and tree not in seen:
        seen.add(tree)
        for node in tree.nodes:
            yield tree, node
            yield from _nodes(getattr(node, "node_tree", None), seen)


def _pack_pictures(folder: Path) -> dict[Any, set[str]]:
    """Packs the caller's copies in place of the pictures. Returns those that each material has lost."""
    for image in (image for image in bpy.data.images if _COPY in image):
        name, copy = PureWindowsPath(image.filepath).name, folder / image.pop(_COPY)
        space = image.colorspace_settings.name
        if image.packed_file:
            image.unpack(method="REMOVE")
        image.source, image.filepath = "FILE", str(copy)
        image.colorspace_settings.name = space
        if copy.exists():
            image.pack()
        image.filepath_raw = f"//{name or copy.name}" if copy.exists() else ""  # nothing of where it lay
    lost: dict[Any, set[str]] = {}
    doomed = set()
    for material in bpy.data.materials:
        for tree, node in _nodes(material.node_tree, set()):
            image = getattr(node, "image", None)
            if image is not None and not image.size[0]:  # Cycles would paint it magenta
                lost.setdefault(material, set()).add(image.name)
                doomed.add((tree, node))
            elif image is not None and image.source == "TILED" and not image.packed_file:
                image.pack()
            # The stored mesh has one UV map and one set of colours, under other names, and stands alone.
            for setting, nothing in (("uv_map", ""), ("layer_name", ""), ("object", None)):
                if hasattr(node, setting):
                    setattr(node, setting, nothing)
    for tree, node in doomed:
        tree.nodes.remove(node)
    return lost


def _exported(baked: list[Any], folder: Path, number: int, lost: dict[Any, set[str]]) -> dict[str, Any]:
    materials = {material for obj in baked for material in obj.data.materials if material}
    mesh, blend = f"{number}.glb", f"{number}.blend"
    bpy.ops.export_scene.gltf(
        filepath=str(folder / mesh), use_active_scene=True, export_animations=False, export_morph=False
    )
    if materials:  # Blender 4.2 crashes on writing none
        bpy.data.libraries.write(str(folder / blend), materials, compress=True)
    return {
        "mesh": mesh,
        "blend": blend,
        "materials": sorted(material.name for material in materials),
        "lost": sorted({name for material in materials for name in lost.get(material, ())}),
    }


def main() -> None:
    for line in sys.stdin:
        step, arguments = json.loads(line)
        try:
            reply = open_file(**arguments) if step == "open" else convert(**arguments)
        except Exception as error:  # importers raise whatever a broken file leads to
            reply = {"error": (str(error).strip() or repr(error)).splitlines()[-1][:200]}
        print(f"\n{_REPLY}{json.dumps(reply)}", flush=True)


if __name__ == "__main__":
    main()
