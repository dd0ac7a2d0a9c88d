from dataclasses import replace

import bpy
import numpy as np
import pytest

from roomsmith.blender import marks
from roomsmith.blender.cameras import choose_views
from roomsmith.blender.frames import Rig
from roomsmith.blender.meshes import placement
from roomsmith.blender.scene import add_piece, build_room, remove_objects, remove_room
from roomsmith.blender.studio import staged
from roomsmith.core.errors import InputError
from roomsmith.core.room import Piece

BED = Piece("double_bed", (2, 2.47, 0.45), (1.6, 2.05, 0.9))
LAMP = Piece("floor_lamp", (0.4, 3, 0.8), (0.4, 0.4, 1.6))


def world_box(thing):
    matrix = np.array(thing.matrix_world)
    points = np.array([vertex.co for vertex in thing.data.vertices]) @ matrix[:3, :3].T + matrix[:3, 3]
    return points.min(axis=0), points.max(axis=0)


def test_pieces_without_an_asset_get_the_nearest_and_unknown_ones_a_box(empty, bedroom):
    piano = Piece("piano", (1, 1, 0.6), (1.4, 0.6, 1.2), yaw=np.pi / 2)
    bed, box = build_room(replace(bedroom, objects=(BED, piano))).pieces
    assert (bed.name, bed[marks.CATEGORY], list(bed[marks.SIZE])) == (
        "000_double_bed",
        "double_bed",
        [1.6, 2.05, 0.9],
    )
    assert bed[marks.ASSET].startswith("builtin/double_bed/")
    assert (box.name, marks.ASSET in box) == ("001_piano", False)
    np.testing.assert_allclose(world_box(box), [(0.7, 0.3, 0), (1.3, 1.7, 1.2)], atol=1e-6)


def test_the_matrix_places_and_scales_the_room(empty, bedroom):
    matrix = placement(1000, 0, 300) @ np.diag([100, 100, 100, 1])
    (bed,) = build_room(replace(bedroom, objects=(BED,)), matrix=matrix, shell=(), time=None).pieces
    np.testing.assert_allclose(world_box(bed), [(1120, 144.5, 300), (1280, 349.5, 390)], atol=0.2)
    assert list(bpy.data.objects) == [bed]


def test_lamps_shine_at_night_and_windows_by_day(empty, bedroom):
    room = replace(bedroom, objects=(LAMP,))
    day, night = (build_room(room, time=time) for time in ("day", "night"))
    assert not day.pieces[0].children
    assert any(thing.name.startswith("Daylight") for thing in day.collection.objects)
    assert [child.type for child in night.pieces[0].children] == ["LIGHT"]
    assert not any(thing.name.startswith("Daylight") for thing in night.collection.objects)


def test_removal_takes_what_was_made_and_nothing_of_the_users(empty, furnished, block_counts):
    bpy.data.materials.new("unused")
    own = bpy.data.objects.new("own", bpy.data.meshes.new("own"))
    before = block_counts()
    built = build_room(furnished(0), time="night")
    built.collection.objects.link(own)
    own.parent = built.pieces[0]
    bpy.context.view_layer.update()
    place = np.array(own.matrix_world)
    remove_room(built.collection)
    assert block_counts() == {**before, "collections": 1}
    bpy.context.view_layer.update()
    np.testing.assert_allclose(np.array(own.matrix_world), place, atol=1e-6)


def test_one_piece_comes_and_goes_without_harm_to_shared_materials(empty, bedroom, block_counts):
    built = build_room(replace(bedroom, objects=(LAMP,)), time="night")
    before = block_counts()
    added = add_piece(built.collection, LAMP, 1, None, built.matrix, lit=True)
    assert block_counts()["materials"] == before["materials"]
    remove_objects([added])
    assert block_counts() == before


def test_a_missing_asset_is_named_and_leaves_nothing(empty, bedroom, block_counts):
    before = block_counts()
    with pytest.raises(InputError, match=r"object 1 .*'user/lost'.*--library"):
        build_room(replace(bedroom, objects=(BED, replace(LAMP, asset="user/lost"))))
    assert block_counts() == before


def test_skipped_pieces_are_not_built(empty, bedroom):
    pieces = build_room(replace(bedroom, objects=(BED, LAMP)), skip=[0]).pieces
    assert [piece and piece.name for piece in pieces] == [None, "001_floor_lamp"]


@pytest.mark.parametrize("rooms", [3, pytest.param(200, marks=pytest.mark.slow)])
def test_nothing_piles_up_from_room_to_room(empty, furnished, shoot, block_counts, rooms):
    before = block_counts()
    for number in range(rooms):
        with staged(furnished(number), rng := np.random.default_rng(number)) as built:
            for view in choose_views(built, 1, rng, Rig((32, 24))):
                shoot(built, view)
        assert block_counts() == before
