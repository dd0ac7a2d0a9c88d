import math
import sys

import bpy
import numpy as np
import pytest

L = [(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)]
BARE = {"walls": False, "flooring": False, "lights": False, "fullness": 0}


def generate(**options):
    assert bpy.ops.roomsmith.generate_room(**options) == {"FINISHED"}


def test_the_furniture_of_an_l_shaped_floor_is_inside_the_l(scene):
    numpy_file, floor = np.__file__, scene.floor(L)
    generate(room_type="bedroom", seed=0)
    assert scene.pieces("_bed") and len(scene.pieces()) > 4
    for index, piece in enumerate(scene.pieces()):
        points = scene.points(piece)
        assert piece.name == f"{index:03}_{piece['roomsmith_category']}"
        assert (
            points.min() > -0.011 and points[:, :2].max() < 4.011 and points[:, :2].min(axis=1).max() < 2.011
        )
    assert bpy.context.selected_objects == [floor] and not floor.keys()
    assert "torch" not in sys.modules and sys.modules["numpy"].__file__ == numpy_file


def test_a_bed_in_a_centimetre_scene_is_two_hundred_units_long(scene):
    bpy.context.scene.unit_settings.scale_length = 0.01
    scene.floor([(0, 0), (400, 0), (400, 300), (0, 300)])
    generate(**BARE)
    assert 189 < scene.pieces("_bed")[0].dimensions.y < 226


def test_furniture_follows_a_turned_distant_floor_but_not_its_scale(scene):
    square = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    scene.floor(square, location=(100, -50, 3), rotation_euler=(0, 0, math.radians(30)), scale=(-2, 1.5, 1))
    generate(**BARE)
    bed = scene.pieces("_bed")[0]
    assert math.remainder(math.degrees(bed.rotation_euler.z) - 30, 90) == pytest.approx(0, abs=0.01)
    assert scene.points(bed)[:, 2].min() == pytest.approx(3, abs=0.01)
    assert (
        tuple(bed.scale) == pytest.approx((1, 1, 1), abs=1e-5)
        and math.dist(bed.location, (100, -50, 3)) < 2.5
    )


def test_a_flat_takes_one_call_and_neighbours_share_their_door(scene):
    kitchen = scene.floor(name="Kitchen")
    bpy.context.scene.cursor.location = (4, 1.5, 0)
    bpy.ops.roomsmith.add_opening(kind="door")
    other = scene.floor([(0, 0), (2.5, 0), (2.5, 3), (0, 3)], location=(4.1, 0, 0))
    other.roomsmith_floor_type = "bathroom"
    scene.select(kitchen, other)
    generate(fullness=0.2)
    assert scene.pieces("stove")[0].location.x < 4 < scene.pieces("toilet")[0].location.x
    for piece in scene.pieces():
        x, y, z = scene.points(piece).T
        blocking = (abs(x - 4.05) < 0.63) & (abs(y - 1.5) < 0.43) & (z < 1.88)
        assert piece["roomsmith_category"] == "rug" or not blocking.any()


def test_walls_make_way_for_a_later_neighbour(scene):
    scene.floor()
    generate(fullness=0)
    first, before = bpy.data.collections["Plan Room"], scene.layout()
    scene.floor(name="Study", location=(4, 0, 0))
    generate(fullness=0)
    (wall,) = [thing for thing in first.objects if thing.get("roomsmith_part") == "wall"]
    x, y, _ = scene.points(wall).T
    assert x[(y > 0.01) & (y < 2.99)].max(initial=0) < 4.01 and x.max() < 4.01
    assert all(piece in scene.layout() for piece in before)


def test_the_faces_of_one_mesh_become_rooms_one_by_one(scene):
    import bmesh

    floor = scene.mesh("Plan", [(0, 0), (3, 0), (3, 3), (0, 3), (6, 0), (6, 3)], [(0, 1, 2, 3), (1, 4, 5, 2)])
    scene.select(floor)
    bpy.ops.object.mode_set(mode="EDIT")
    for index, room_type in enumerate(("office", "bedroom")):
        bpy.ops.mesh.select_all(action="DESELECT")
        edited = bmesh.from_edit_mesh(floor.data)
        list(edited.faces)[index].select_set(True)
        generate(room_type=room_type, **BARE)
    assert floor.mode == "EDIT" and len(bpy.data.collections) == 2
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.roomsmith.next_variation(**BARE)
    assert len(bpy.data.collections) == 2
    assert scene.pieces("desk") and all(bed.location.x > 3 for bed in scene.pieces("_bed"))
    generate(**BARE)
    assert len(bpy.data.collections) == 1


def test_generating_again_leaves_what_a_first_time_would(scene):
    scene.floor()
    spare = bpy.data.materials.new("The user's, unused")
    generate(seed=3, fullness=0, ceiling=True)
    layout, blocks = scene.layout(), scene.blocks()
    bpy.ops.roomsmith.next_variation(fullness=0)
    assert scene.layout() != layout and bpy.context.scene.roomsmith.seed == 4
    generate(seed=3, fullness=0, ceiling=True)
    assert scene.layout() == layout and spare.name in bpy.data.materials
    assert {kind: len(names) for kind, names in scene.blocks().items()} == {
        k: len(n) for k, n in blocks.items()
    }


def test_the_panels_wishes_apply_unless_the_call_has_its_own(scene, notes):
    scene.floor()
    settings = bpy.context.scene.roomsmith
    settings.wanted, settings.unwanted, settings.style = "plant:2", "pillow, rug", "japandi"
    generate(**BARE)
    assert len(scene.pieces("plant")) >= 2 and not scene.pieces("pillow", "rug")
    generate(wanted="double_bed:5", **BARE)
    assert "Did not fit" in notes()


def test_a_refusal_leaves_the_scene_as_it_was(scene):
    floor = scene.floor()
    generate(**BARE)
    wall, vast = (
        scene.floor(name="Wall", rotation_euler=(1.5, 0, 0), location=(9, 9, 0)),
        scene.floor(scale=[1e3] * 3),
    )
    within = scene.floor(name="Within", scale=(0.5, 0.5, 1))
    before = scene.blocks(), scene.layout()
    cases = [([], {}, "No floor"), ([wall], {}, "'Wall' is not a floor"), ([vast], {}, "millimetres")]
    cases += [([within], {}, "within the room on 'Plan'"), ([floor], {"wanted": "sofaa"}, "you mean 'sofa'")]
    for selected, options, cause in cases:
        scene.select(*selected)
        with pytest.raises(RuntimeError, match=cause):
            generate(**options)
        assert (scene.blocks(), scene.layout()) == before
