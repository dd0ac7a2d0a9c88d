from pathlib import Path

import bpy
import numpy as np
import pytest

BARE = {"walls": False, "flooring": False, "lights": False, "fullness": 0.2}
ops = bpy.ops.roomsmith


@pytest.fixture
def floor(scene):
    bpy.ops.roomsmith.add_floor(width=4.5, depth=4)
    return bpy.context.object


@pytest.fixture
def bed(scene, floor):
    ops.generate_room(wanted="pillow", **BARE)
    return scene.pieces("_bed")[0]


def test_a_kept_piece_stays_where_it_was_moved_until_it_is_released(scene, bed):
    for piece in scene.pieces():
        piece.location.x -= np.sign(bed.location.x) * 0.2
    before, kept = scene.layout(), scene.layout([bed])
    scene.select(bed)
    ops.keep_selected(**BARE)
    ops.next_variation(**BARE)
    assert scene.layout([bed]) == kept and scene.layout() != before
    ops.release()
    uid = bed.session_uid
    ops.next_variation(**BARE)
    assert uid not in [piece.session_uid for piece in scene.pieces()]


def test_keeping_a_pillow_keeps_its_bed(scene, bed):
    before = scene.layout([bed])
    scene.select(scene.pieces("pillow")[0])
    ops.keep_selected(**BARE)
    assert scene.layout([bed]) == before


def test_own_objects_are_furnished_around_and_never_changed(scene, floor, notes):
    cube = scene.cube("Mine", (0.5, 0.5, 0.5), (1, 1, 1))
    blocker = scene.cube("Blocker", (-1.6, -1.7, 0.4), (0.8, 0.4, 0.8))
    ops.label(category="dresser")
    before = scene.layout([cube, blocker])
    scene.select(floor)
    ops.generate_room(**BARE)
    bpy.data.collections["Floor Room"].objects.link(cube)
    for piece in scene.pieces():
        inside = (abs(scene.points(piece) - 0.5) < 0.485).all(axis=1)
        assert not inside.any()
    ops.check()
    assert "'Blocker' stands in the way of the door" in notes() and blocker.select_get()
    for operator in (ops.fix, ops.next_variation):
        operator()
    scene.select(cube, blocker)
    for operator in (ops.remove, ops.swap):
        with pytest.raises(RuntimeError, match="never changed"):
            operator()
    assert scene.layout([cube, blocker]) == before


def test_check_selects_a_moved_piece_and_fix_puts_it_right(scene, floor, notes):
    ops.add(category="dresser")
    (dresser,) = scene.pieces()
    dresser.location = (2.25, 0, 0)
    ops.check()
    assert bpy.context.selected_objects == [dresser] and "'000_dresser' reaches outside" in notes()
    ops.fix(likelihood=True)
    ops.check()
    assert "dresser'" not in notes() and scene.pieces() == [dresser]


def test_swap_changes_only_the_mesh_and_remove_takes_what_rests_on_it(scene, bed):
    asset, count, meshes = bed["roomsmith_asset"], len(scene.pieces()), len(bpy.data.meshes)
    scene.select(bed)
    ops.swap()
    assert bed["roomsmith_asset"] != asset and bed.select_get()
    assert (len(scene.pieces()), len(bpy.data.meshes)) == (count, meshes)
    ops.remove()
    assert len(scene.pieces()) <= count - 2
    assert all(mesh.users for mesh in bpy.data.meshes)


def test_suggest_fills_the_place_that_it_is_shown(scene, floor):
    bpy.context.scene.cursor.location = (1, 1, 0)
    ops.suggest(reach=1)
    (first,) = scene.pieces()
    assert abs(first.location.x - 1) <= 1.001 and abs(first.location.y - 1) <= 1.001
    scene.select(first)
    ops.remove()
    scene.cube("Region", (-1, 0.8, 1), (2.4, 2.3, 2))
    ops.suggest(where="BOX")
    (second,) = scene.pieces()
    assert second.location.x < 0.21 and second.location.y > -0.36
    bpy.context.scene.cursor.location = (50, 0, 0)
    with pytest.raises(RuntimeError, match="in no room"):
        ops.suggest()


def test_a_room_whose_collection_is_unticked_is_put_aside(scene, bed):
    first = scene.pieces()
    layout = scene.layout(first)
    bpy.context.view_layer.layer_collection.children["Floor Room"].exclude = True
    ops.generate_room(wanted="pillow", **BARE)
    second = [piece for piece in scene.pieces() if piece not in first]
    assert scene.layout(first) == layout
    assert sorted(place for _, _, place in scene.layout(second)) == sorted(place for _, _, place in layout)


def test_a_piece_that_is_carried_into_another_room_becomes_that_rooms(scene, floor, notes):
    ops.add(category="plant")
    (plant,) = scene.pieces()
    other = scene.floor(location=(10, 0, 0))
    ops.add(category="rug")
    plant.location, uid = (10.5, 0.5, 0), plant.session_uid
    scene.select(floor)
    ops.check()
    assert "plant" not in notes()
    ops.generate_room(**BARE)
    assert uid in [piece.session_uid for piece in scene.pieces()]
    scene.select(plant)
    ops.generate_room(**BARE)
    assert uid not in [piece.session_uid for piece in scene.pieces()] and other.name in notes()


def test_walls_are_replaced_when_parented_and_kept_when_taken_out_of_the_collection(scene, floor):
    def parts(name):
        return [thing for thing in bpy.data.objects if thing.get("roomsmith_part") == name]

    ops.generate_room(fullness=0)
    room, count = bpy.data.collections["Floor Room"], len(bpy.data.objects)
    for thing in room.objects:
        thing.parent = thing.parent or floor
    ops.generate_room(fullness=0)
    assert len(bpy.data.objects) == count
    (wall,) = parts("wall")
    room.objects.unlink(wall)
    bpy.context.scene.collection.objects.link(wall)
    ops.generate_room(fullness=0)
    assert parts("wall") == [wall] and scene.pieces("_bed")


def test_a_linked_object_cannot_be_labelled_in_vain(scene, tmp_path):
    bpy.data.libraries.write(str(tmp_path / "other.blend"), {scene.cube("Theirs", (0, 0, 0), (1, 1, 1))})
    with bpy.data.libraries.load(str(tmp_path / "other.blend"), link=True) as (_, linked):
        linked.objects = ["Theirs"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    scene.select(linked.objects[0])
    with pytest.raises(RuntimeError, match="library override"):
        ops.label(category="desk")


def test_a_room_saved_in_the_first_format_can_be_worked_on(scene):
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).parents[1] / "format_1.blend"))
    (kept,) = scene.pieces()
    scene.select()
    ops.next_variation(**BARE)
    assert scene.pieces("desk") and kept in scene.pieces() and len(bpy.data.collections) == 1


def test_a_saved_file_opens_whole_without_the_add_on_and_goes_on_with_it(scene, bed, addon, tmp_path):
    layout = scene.layout()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"), compress=False)
    _, token = addon.state.client().backend._address
    bpy.ops.preferences.addon_disable(module=addon.__name__)
    assert not hasattr(bpy.types.Scene, "roomsmith") and not hasattr(bpy.types, "ROOMSMITH_PT_main")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "room.blend"))
    assert scene.layout() == layout and all(image.packed_file for image in bpy.data.images)
    assert token.encode() not in (tmp_path / "room.blend").read_bytes()
    bpy.ops.preferences.addon_enable(module=addon.__name__)
    ops.check()
    assert len(bpy.data.collections) == 1
