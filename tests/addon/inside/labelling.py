import json
import runpy
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest

EXAMPLES = Path(__file__).parents[3] / "scripts" / "examples"
SMALL = {"size": (64, 48), "quality": "draft", "labels": "exact"}
ops = bpy.ops.roomsmith


def pixels(path):
    """The integers of a 16-bit PNG."""
    image = bpy.data.images.load(str(path))
    image.colorspace_settings.name = "Non-Color"
    return np.rint(np.array(image.pixels[:]).reshape(image.size[1], -1, 4)[::-1, :, 0] * 65535).astype(int)


def test_own_objects_hide_and_are_labelled_only_if_they_have_a_category(scene, tmp_path):
    floor = scene.floor([(-3, -4), (3, -4), (3, 3), (-3, 3)])
    for name, x in (("A", -2.5), ("B", 2.5), ("C", 0)):
        scene.cube(name, (x, 2, 1), (0.9 if x else 2, 0.5, 2))
        ops.label(category="wardrobe")
    cube = scene.cube("Unlabelled", (0, 0, 1), (0.4, 0.4, 0.4))
    cube.pass_index = 3
    bpy.ops.object.camera_add(location=(0, -3, 1), rotation=(np.pi / 2, 0, 0))
    scene.select(floor)
    before = scene.blocks()
    ops.render_dataset(folder=str(tmp_path / "data"), **SMALL)

    instances = pixels(tmp_path / "data" / "instances" / "000000_00.png")
    assert (instances[21:27, 29:35] == 0).all() and instances[24, 18] == instances[24, 45] == 3
    assert pixels(tmp_path / "data" / "depth" / "000000_00.png")[24, 32] == pytest.approx(2800, abs=1)
    assert cube.pass_index == 3 and not floor.keys() and not bpy.data.filepath
    assert scene.blocks() | {"images": []} == before


def test_cameras_render_a_generated_room_into_a_dataset(scene, tmp_path, notes):
    ops.add_floor()
    ops.generate_room(ceiling=True)
    with pytest.raises(RuntimeError, match="Add Cameras"):
        ops.render_dataset(folder=str(tmp_path))
    for _ in range(2):
        ops.add_cameras(views=2)
    assert len(bpy.data.cameras) == 2
    with pytest.raises(RuntimeError, match="no folder"):
        ops.render_dataset()
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").touch()
    with pytest.raises(RuntimeError, match=r"Error: \S.*mine: is not a Roomsmith dataset") as refusal:
        ops.render_dataset(folder=str(tmp_path / "mine"))
    assert "The log is" not in str(refusal.value)  # refused before any process was started
    ops.render_dataset(folder=str(tmp_path / "data"), **SMALL)
    coco = json.loads((tmp_path / "data" / "annotations" / "instances.json").read_text())
    names = {category["id"]: category["name"] for category in coco["categories"]}
    shown = {names[annotation["category_id"]] for annotation in coco["annotations"]}
    assert len(coco["images"]) == 2 and "2 frames" in notes()
    assert shown and shown <= {piece["roomsmith_category"] for piece in scene.pieces()}


def test_annotate_shows_an_overlay_of_the_render_or_an_image(scene):
    with pytest.raises(RuntimeError, match="nothing to annotate"):
        ops.annotate()
    bpy.ops.object.camera_add()
    settings = bpy.context.scene
    settings.camera, settings.render.engine, settings.cycles.samples = bpy.context.object, "CYCLES", 1
    settings.render.resolution_x, settings.render.resolution_y, settings.cycles.use_denoising = 80, 60, False
    bpy.ops.render.render()
    output = settings.render.image_settings
    output.file_format, output.color_mode, output.color_depth = "OPEN_EXR", "RGBA", "32"
    ops.annotate()
    assert (output.file_format, output.color_mode, output.color_depth) == ("OPEN_EXR", "RGBA", "32")
    assert tuple(bpy.data.images["Roomsmith Annotation"].size) == (80, 60)
    bpy.data.images.new("Photo", 64, 48).generated_color = (0.2, 0.5, 0.8, 1)
    ops.annotate(image="Photo", threshold=1)
    bpy.data.images["Photo"].generated_color = (0.8, 0.5, 0.2, 1)
    bpy.data.images["Roomsmith Annotation"].name = "To keep"
    ops.annotate(image="To keep", threshold=1)  # as the Image Editor's button does
    overlay = bpy.data.images["Roomsmith Annotation"]
    assert overlay.pixels[:3] == pytest.approx(bpy.data.images["Photo"].pixels[:3], abs=0.01)
    assert len(bpy.data.images) == 4 and len(bpy.data.scenes) == 1


def test_an_asset_library_supplies_the_furniture(scene, preferences, tmp_path):
    scene.cube("Wardrobe", (0, 0, 1), (1.2, 0.6, 2)).asset_mark()
    (tmp_path / "assets").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "assets" / "mine.blend"), copy=True)
    bpy.data.objects.remove(bpy.context.object)
    ops.add_library(path=str(tmp_path / "assets"))
    scene.floor()
    ops.generate_room(wanted="wardrobe", fullness=0)
    assert {piece["roomsmith_asset"][:5] for piece in scene.pieces("wardrobe")} == {"user/"}
    assert [path.name for path in (tmp_path / "assets").iterdir()] == ["mine.blend"]
    ops.remove_library(path=str(tmp_path / "assets"))
    assert not preferences.libraries


def test_a_library_with_nothing_readable_is_refused_with_the_cause(preferences, tmp_path):
    (tmp_path / "chair.glb").write_text("no model")
    with pytest.raises(RuntimeError, match=r"No asset was indexed.*chair\.glb"):
        ops.add_library(path=str(tmp_path))
    assert not preferences.libraries


def run_example(monkeypatch, name, *arguments):
    monkeypatch.setattr(sys, "argv", ["blender", "--", *map(str, arguments)])
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")


def test_the_example_furnishes_a_files_floors(scene, monkeypatch, tmp_path):
    scene.floor(name="Floor Kitchen")
    scene.floor(name="Terrace", location=(9, 0, 0))
    run_example(monkeypatch, "furnish_floors.py", tmp_path / "out.blend")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out.blend"))
    assert scene.pieces("stove") and len(bpy.data.collections) == 1


def test_the_example_renders_new_rooms(scene, monkeypatch, tmp_path):
    options = ("--rooms", 1, "--views", 1, "--size", 64, 48, "--quality", "draft", "--labels", "exact")
    run_example(monkeypatch, "render_dataset.py", tmp_path / "data", *options)
    assert [path.name for path in (tmp_path / "data" / "images").iterdir()] == ["000000_00.png"]
