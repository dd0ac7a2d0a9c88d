import math

import bpy
import numpy as np
import pytest

from roomsmith.blender.editor import drafting
from roomsmith.blender.editor.focus import targets_of
from roomsmith.blender.editor.things import gather
from roomsmith.core.errors import InputError


def surveys(*objects):
    targets, _ = targets_of(objects)
    things = gather()
    return [target.survey(things) for target in targets]


def room_of(floor):
    (found,) = surveys(floor)
    return found.room


def test_own_objects_are_obstacles_in_the_floors_frame(make):
    floor = make.plane(4, 3, location=(10, 0, 1), rotation_euler=(0, 0, math.pi / 2))
    make.boxes(((-0.5, 0.5), (-0.25, 0.25), (0, 1)), location=(9, 2, 1))
    make.boxes(((0, 1), (0, 1), (0, 1)), name="Outside")
    make.boxes(((8, 9), (0, 1), (4, 5)), name="Upstairs")
    make.boxes(((8, 9), (0, 1), (1, 2)), name="Cutter", hide_render=True)
    make.boxes(((7, 10), (0, 4), (1, 1.01)), name="Carpet")
    (box,) = room_of(floor).objects
    assert (box.category, box.center, box.size) == ("obstacle", (2, 1, 0.5), (1, 0.5, 1))
    assert box.yaw == pytest.approx(-math.pi / 2)


def test_a_labelled_parent_or_instance_is_one_piece(make):
    floor, parent = make.plane(6, 5), make.linked("Desk", None)
    make.boxes(((0, 1), (0, 0.6), (0.7, 0.75)), parent=parent)
    make.boxes(((0, 0.1), (0, 0.6), (0, 0.7)), parent=parent)
    source, seat = bpy.data.collections.new("Seat"), make.boxes(((0, 0.5), (0, 0.5), (0, 0.9)))
    bpy.context.scene.collection.objects.unlink(seat)
    source.objects.link(seat)
    chair = make.linked(
        "Throne", None, instance_type="COLLECTION", instance_collection=source, location=(3, 3, 0)
    )
    drafting.label([parent], "Desk")
    drafting.label([chair], "throne", like="armchair")
    found = [(piece.category, piece.kind, piece.size) for piece in room_of(floor).objects]
    assert found == [("desk", "desk", (1, 0.6, 0.75)), ("throne", "armchair", (0.5, 0.5, 0.9))]


def test_own_walls_and_ceiling_bound_the_room_and_do_not_fill_it(make):
    floor, z = make.plane(5, 4), (0, 2.4)
    ring = [((-0.1, 5.1), (y - 0.1, y + 0.1), z) for y in (0, 4)] + [
        ((x - 0.1, x + 0.1), (0, 4), z) for x in (0, 5)
    ]
    make.boxes(*ring, ((-1, 6), (-1, 5), (2.4, 2.6)), ((2, 2.1), (0, 1.5), z))
    make.plane(500, 500, name="Ground", location=(-250, -250, -0.1))
    (found,) = surveys(floor)
    assert found.present == {"wall", "ceiling"} and found.room.height == 2.4
    assert found.room.floor == ((0.1, 0.1), (4.9, 0.1), (4.9, 3.9), (0.1, 3.9))
    centres, sizes = np.array([(part.center, part.size) for part in found.room.objects]).transpose(1, 0, 2)
    assert (centres - sizes / 2).min(axis=0)[:2] == pytest.approx((2, 0.1), abs=0.1)
    assert (centres + sizes / 2).max(axis=0)[:2] == pytest.approx((2.1, 1.5), abs=0.01)


@pytest.mark.parametrize("scale", [1, 0.01])
def test_a_marker_slides_along_its_wall(make, scale):
    bpy.context.scene.unit_settings.scale_length = scale
    floor = make.plane(2 / scale, 2 / scale, scale=(2, 1.5, 1), rotation_euler=(0, 0, 0.5))
    bpy.context.scene.cursor.location = floor.matrix_world @ floor.data.vertices[2].co.lerp(
        floor.data.vertices[1].co, 0.5
    )
    window = drafting.add_opening([floor], "window", 1)
    window.location.x += 0.5 / scale
    (opening,) = room_of(window).openings
    assert np.array([opening.a, opening.b]) == pytest.approx(np.array([(4, 1.5), (4, 2.5)]), abs=1e-3)
    assert (opening.kind, opening.sill, opening.top) == ("window", 0.9, 2.1)


def test_new_floors_have_a_door_and_a_window_and_openings_never_overlap(make):
    floor = drafting.add_floor("office", 3, 3, l_shaped=True)
    room = room_of(floor)
    assert len(room.floor) == 6 and room.room_type == "office" and not room.objects
    assert [opening.kind for opening in room.openings] == ["door", "window"]
    with pytest.raises(InputError, match="no free wall"):
        for _ in range(8):
            drafting.add_opening([floor], "door")


def test_neighbours_share_a_door_of_the_users_own(make):
    kitchen, bath = make.plane(4, 3, name="Kitchen"), make.plane(2, 3, name="Bath", location=(4.2, 0, 0))
    upstairs = make.plane(4, 3, name="Study", location=(0, 0, 3))
    drafting.label([make.boxes(((4.08, 4.12), (1, 1.9), (0, 2)))], "door")
    rooms = [found.room for found in surveys(kitchen, bath, upstairs)]
    assert [(r.room_type, len(r.openings)) for r in rooms] == [("bathroom", 1), ("kitchen", 1), ("office", 0)]
    assert rooms[0].openings[0].extra == {"fitted": True} and not rooms[0].objects


def test_a_narrow_marker_and_a_square_empty_run_along_their_wall(make):
    floor = make.plane(4, 3)
    drafting.add_opening([floor], "window", 0.3)
    drafting.label([make.linked("Way in", None, location=(4, 1, 1), scale=(0.45, 0.45, 1))], "door")
    widths = {opening.kind: math.dist(opening.a, opening.b) for opening in room_of(floor).openings}
    assert widths == pytest.approx({"door": 0.9, "window": 0.3})


def test_a_curved_wall_takes_a_door_near_the_cursor(make):
    floor = make.polygon([(2 * math.cos(turn / 16), 2 * math.sin(turn / 16)) for turn in range(100)])
    bpy.context.scene.cursor.location = (0, 2, 0)
    marker = drafting.add_opening([floor], "door")
    (door,) = room_of(floor).openings
    assert math.dist(door.a, door.b) == pytest.approx(0.9, abs=1e-3)
    assert math.dist(marker.matrix_world.translation, (0, 2, 0)) < 0.15


def test_of_a_gardens_instances_only_those_near_the_room_are_opened(make):
    floor, garden = make.plane(4, 3), make.mesh([(-20, -20), (1, 1), (20, 20)], [], instance_type="VERTS")
    make.boxes(((0, 1), (0, 1), (0, 1)), name="Bush", parent=garden)
    (bushes,) = [thing for thing in gather() if thing.root == garden]
    (found,) = surveys(floor)
    assert len(bushes.meshes) == 3 and len(bushes.triangles(found.site, (0, 0), (4, 3))) == 1
    assert found.room.objects


def test_a_door_in_mid_room_is_named(make):
    floor = make.plane(4, 3)
    drafting.label([make.boxes(((2, 2.1), (1, 1.9), (0, 2)), name="Stray")], "door")
    with pytest.raises(InputError, match=r"'Stray'.*not along a wall"):
        room_of(floor)


def test_selecting_everything_finds_only_the_floor(make):
    make.plane(5, 4)
    make.boxes(((1, 3), (1, 2), (0, 0.75)), name="Table")
    make.linked("Camera", bpy.data.cameras.new("Camera"))
    assert [found.site.name for found in surveys(*bpy.data.objects)] == ["Plan"]
