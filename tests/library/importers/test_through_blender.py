import math

import numpy as np
import pytest
from PIL import Image

from roomsmith.core.library import open_libraries

bpy = pytest.importorskip("bpy")

from roomsmith.blender.user_assets import user_bulbs, user_mesh  # noqa: E402

CATALOG = "4e1c9c1e-2f4a-4c57-9d3b-0a5c1f2e7b11"


def new_file():
    bpy.ops.wm.read_factory_settings(use_empty=True)


def add_object(name, source, collection=None):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(source.vertices.tolist(), [], source.faces.tolist())
    obj = bpy.data.objects.new(name, mesh)
    (collection or bpy.context.scene.collection).objects.link(obj)
    return obj


def node_material(name, kind):
    material = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    tree = material.node_tree
    node = tree.nodes.new(kind)
    tree.links.new(node.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material, node


def write_asset_library(folder, make, marker):
    new_file()
    (folder / "blender_assets.cats.txt").write_text(
        f"VERSION 1\n\n{CATALOG}:Furniture/Sofas:Furniture-Sofas\n"
    )
    half = add_object("Klippan", make.boxes((0, 0.95, -0.45, 0.25, 0, 0.45), (0, 0.95, 0.25, 0.45, 0, 0.85)))
    half.modifiers.new("Mirror", "MIRROR")
    half.location, half.rotation_euler.z = (5, 2, 0), math.radians(30)
    material, noise = node_material("Tweed", "ShaderNodeTexNoise")
    half.data.materials.append(material)
    half.asset_mark()
    half.asset_data.catalog_id, half.asset_data.author, half.asset_data.license = CATALOG, "A. Maker", "CC0"

    group = bpy.data.collections.new("Oak table")
    material, texture = node_material("Oak", "ShaderNodeTexImage")
    Image.new("RGB", (4, 4), "brown").save(folder / "oak.png")
    texture.image = bpy.data.images.load(str(folder / "oak.png"))
    lost, texture = node_material("Lost", "ShaderNodeTexImage")
    texture.image = bpy.data.images.load(str(folder / "oak.png"))
    texture.image.filepath_raw = "//gone.png"
    top = add_object("top", make.table(), group)
    top.data.materials.append(material)
    top.data.materials.append(lost)
    add_object("cutter", make.boxes((0, 3, 0, 3, 0, 3)), group).hide_render = True
    group.asset_mark()
    add_object("backdrop", make.boxes((-9, 9, -9, 9, -1, 0)))

    run = f"__import__('pathlib').Path({str(marker)!r}).touch()"
    script = bpy.data.texts.new("startup.py")
    script.write(run)
    script.use_module = True
    noise.inputs["Scale"].driver_add("default_value").driver.expression = f"{run} or 1"
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "home.blend"))


@pytest.fixture(scope="module")
def imported(tmp_path_factory, make):
    from roomsmith.library.indexing import add

    root = tmp_path_factory.mktemp("blender")
    (source := root / "source").mkdir()
    write_asset_library(source, make, root / "ran")
    new_file()
    add_object("part", make.chair())
    bpy.ops.export_scene.fbx(filepath=str(source / "chair.fbx"))
    bpy.ops.export_scene.gltf(
        filepath=str(source / "chair_draco.glb"), export_draco_mesh_compression_enable=True
    )
    new_file()
    add_object("part", make.bed().apply_scale(100))
    bpy.context.scene.unit_settings.scale_length = 0.01
    bpy.ops.wm.save_as_mainfile(filepath=str(source / "bed.blend"))
    for name in ("broken.blend", "broken.fbx"):
        (source / name).write_text("no")
    new_file()
    outcome = add([source], root / "library")
    return root, outcome, {asset.name: asset for asset in open_libraries([root / "library"]).values()}


def test_asset_libraries_scenes_fbx_and_compressed_gltf_are_read(imported):
    _, outcome, assets = imported
    assert {name: (asset.category, asset.size) for name, asset in assets.items()} == {
        "Klippan": ("sofa", (1.9, 0.9, 0.85)),
        "Oak table": ("dining_table", (1.6, 0.9, 0.75)),
        "bed": ("double_bed", (1.6, 2.1, 1.1)),
        "chair": ("chair", (0.45, 0.5, 0.9)),
        "chair_draco": ("chair", (0.45, 0.5, 0.9)),
    }
    assert (assets["Klippan"].author, assets["Klippan"].licence) == ("A. Maker", "CC0")
    assert [file for file, _ in outcome.skipped] == ["source/broken.blend", "source/broken.fbx"]
    assert any("gone.png is missing" in row["note"] for row in outcome.rows)


def test_materials_keep_their_nodes_and_no_script_runs_or_is_kept(imported):
    root, _, assets = imported
    new_file()
    first, second = (user_mesh(assets["Klippan"], (2, 0.9, 0.8)) for _ in range(2))
    (material,) = first.materials
    assert list(second.materials) == [material] and not bpy.data.libraries and not bpy.data.texts
    assert "TEX_NOISE" in {node.type for node in material.node_tree.nodes}
    assert material.node_tree.animation_data is None and not (root / "ran").exists()
    user_mesh(assets["Oak table"], (1.6, 0.9, 0.75))
    assert [bool(image.packed_file) for image in bpy.data.images] == [True]


def test_without_blender_the_remedy_is_named(shop, make):
    (shop.source / "chair.fbx").write_text("no")
    make.save(make.sofa(), shop.source / "sofa.glb")
    outcome = shop.add(blender=shop.source / "no-blender")
    assert len(outcome.rows) == 1 and "--blender" in outcome.skipped[0][1]


def test_a_mesh_has_the_wanted_box_and_its_pictures_travel_with_the_scene(shop, tmp_path):
    Image.new("RGB", (4, 4), "red").save(shop.source / "shade.png")
    (shop.source / "a.mtl").write_text("newmtl m\nmap_Kd shade.png\nnorm shade.png")
    points = "v 0 0 0\nv .3 0 0\nv 0 0 -.3\nv 0 .5 0\nvt 0 0\nvt 1 1\nvn 0 1 0\n"
    (shop.source / "lamp.obj").write_text(
        f"mtllib a.mtl\n{points}usemtl m\nf 1/1/1 2/2/1 3/1/1\nf 1/1 2/2 4/1\n"
    )
    shop.add()
    new_file()
    asset, size = shop.assets()["lamp"], (0.32, 0.28, 0.52)
    mesh = user_mesh(asset, size)
    points = np.array([vertex.co for vertex in mesh.vertices])
    assert points.min(axis=0) == pytest.approx((-0.16, -0.14, 0)) and np.ptp(points, axis=0) == pytest.approx(
        size
    )
    assert not mesh.validate() and user_bulbs(asset, size)[0].position[2] > size[2]
    mesh.use_fake_user = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    shop.library.rename(tmp_path / "elsewhere")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "room.blend"))
    assert [tuple(image.pixels[:3]) for image in bpy.data.images] == [(1, 0, 0)] * 2
    new_file()


def write_awkward_assets(source, make):
    def asset(name, picture=None):
        obj = add_object(name, make.chair())
        material, node = node_material(name, "ShaderNodeTexImage")
        if picture:
            node.image = bpy.data.images.load(str(source / "oak.png"))
            node.image.filepath_raw = picture
        obj.data.materials.append(material)
        obj.asset_mark()
        return obj

    new_file()
    bpy.data.materials.new("Shared").use_fake_user = True
    bpy.ops.wm.save_as_mainfile(filepath=str(source.parent / "private.blend"))
    new_file()
    for path, size in ((source / "oak.png", (4096, 8)), (source.parent / "secret.png", (4, 4))):
        Image.new("RGB", size, "brown").save(path)
    (source / "bomb.png").write_bytes(make.png(claims=20_000))
    asset("windows chair", "C:\\Work\\OAK.png")
    asset("prying chair", str(source.parent / "secret.png"))
    asset("bomb chair", "//bomb.png")
    with bpy.data.libraries.load(str(source.parent / "private.blend"), link=True) as (_, linked):
        linked.materials = ["Shared"]
    asset("linking chair").data.materials[0] = linked.materials[0]
    own = asset("tall chair")
    own.material_slots[0].link = "OBJECT"
    own.material_slots[0].material = node_material("Own", "ShaderNodeTexNoise")[0]
    stack = own.modifiers.new("Stack", "ARRAY")
    stack.relative_offset_displace, stack.show_viewport = (0, 0, 0.1), False
    crowd = asset("crowd chair")
    crowd.instance_type = "VERTS"
    crowd.data.vertices.add(30_000)
    add_object("one of many", make.chair()).parent = crowd
    bpy.ops.wm.save_as_mainfile(filepath=str(source / "awkward.blend"))
    new_file()


def test_a_blend_is_read_as_it_renders_within_the_limits_and_its_source(shop, make, tmp_path):
    write_awkward_assets(shop.source, make)
    outcome = shop.add()
    notes = {row["name"]: row["note"] for row in outcome.rows}
    bomb, crowd = (cause for _, cause in outcome.skipped)
    assert "bomb chair: a texture is over" in bomb and "limit of 2,000,000" in crowd
    assert "secret.png is missing" in notes["prying chair"] and "private.blend" in notes["linking chair"]
    assert shop.assets()["tall chair"].size[2] == 0.99 and shop.mesh("tall chair").finishes[0].name == "Own"
    for asset in shop.assets().values():
        user_mesh(asset, asset.size).use_fake_user = True
    assert [tuple(image.size) for image in bpy.data.images] == [(2048, 4)]
    assert not any(material.name.startswith("Shared") for material in bpy.data.materials)
    new_file()
