"""Floors as they come from other programs, and names that people should not have chosen."""

import math

import bpy
import numpy as np
import pytest

BARE = {"walls": False, "flooring": False, "lights": False, "fullness": 0}
CLEAN = [(0, 0), (4, 0), (4, 3), (0, 3)]
ops = bpy.ops.roomsmith


def test_a_messy_outline_gets_the_furniture_of_the_clean_one(scene):
    layouts = []
    for corners in (
        CLEAN,
        [(0, 0), (0, 3), (4, 3), (4, 3), (4, 0), (2, 0), (0, 0)],
        [(0, 0), (4, 0), (4, 1), (4.0001, 1), (4, 1.0001), (4, 3), (2, 3), (2, 3.5), (2.0001, 3), (0, 3)],
    ):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        scene.floor(corners)
        ops.generate_room(**BARE)
        layouts.append(scene.layout())
    assert layouts[0] and layouts[0] == layouts[1] == layouts[2]


def test_a_round_floor_of_two_thousand_points_is_furnished_and_walled(scene, notes):
    turns = np.linspace(0, math.tau, 2000, endpoint=False)
    scene.floor([(2.5 * math.cos(turn), 2.5 * math.sin(turn)) for turn in turns])
    ops.add_opening(kind="door")
    ops.generate_room(fullness=0)
    assert scene.pieces("_bed") and "Wall" in bpy.data.objects
    assert all(np.hypot(*scene.points(piece).T[:2]).max() < 2.51 for piece in scene.pieces())


@pytest.mark.parametrize("moved", ["object", "vertices"])
def test_a_floor_a_hundred_kilometres_out_gets_a_valid_room(scene, notes, moved):
    x, y = (100_000, -70_000) if moved == "vertices" else (0, 0)
    scene.floor([(a + x, b + y) for a, b in CLEAN], location=(100_000 - x, -70_000 - y, 0))
    ops.generate_room(**BARE)
    ops.check()
    assert scene.pieces("_bed") and notes() == "Nothing is out of place"


def test_a_floor_that_blender_cannot_furnish_rightly_is_refused(scene):
    cases = {
        "5,400 km from the origin.*Move it": {"location": (450_000, 5_400_000, 0)},
        "crosses itself.*Move": {"corners": [(0, 0), (4, 3), (4, 0), (0, 3)]},
    }
    for cause, options in cases.items():
        with pytest.raises(RuntimeError, match=f"'{scene.floor(**options).name}'.*{cause}"):
            ops.generate_room()
    assert len(bpy.data.objects) == 2 and not bpy.data.collections


def test_doors_in_the_walls_thickness_are_kept_clear_even_if_they_overlap(scene):
    floor = scene.floor()
    for name, x, turn in (("Door", 1.8, 0), ("Its twin", 2.2, math.pi)):
        scene.cube(name, (x, 3.12, 1), (0.9, 0.04, 2)).rotation_euler.z = turn
        ops.label(category="Door")
    scene.select(floor)
    ops.generate_room(**BARE | {"unwanted": "rug"})
    x, y, z = np.concatenate([scene.points(piece) for piece in scene.pieces()]).T
    assert not ((abs(x - 2) < 0.63) & (y > 2.42) & (z < 1.88)).any()


@pytest.mark.parametrize("name", ["../x", "<script>{0}%s\\1", "=1+1\n\x1b방 데이터"])
def test_names_stay_text(scene, notes, name):
    floor = scene.floor(name=name)
    cube = scene.cube(f"{name}!", (4, 1, 0.5), (1, 1, 1))
    ops.label(category="dresser")
    scene.select(floor)
    ops.check()
    assert f"{cube.name!r} reaches outside" in notes()
    scene.select(floor)
    ops.add(category="plant")
    assert [collection.name for collection in bpy.data.collections] == [f"{name} Room"]
    scene.select(cube)
    for category, like in ((name, "chair"), ("", "")):
        with pytest.raises(RuntimeError, match="category"):
            ops.label(category=category, like=like)
    assert cube["roomsmith_category"] == "dresser"
