import itertools
from dataclasses import replace

import numpy as np
import pytest
import shapely
from mathutils import Vector

from roomsmith.blender.cameras import choose_views
from roomsmith.blender.frames import Rig
from roomsmith.blender.scene import build_room, remove_room
from roomsmith.blender.sight import Sight
from roomsmith.core.room import Piece, Room


def views_of(built, count, seed=0, **rig):
    return choose_views(built, count, np.random.default_rng(seed), Rig(**rig))


def clearance(built, position):
    def distance(thing):
        local = thing.matrix_world.inverted() @ Vector(position)
        return (thing.closest_point_on_mesh(local)[1] - local).length

    return min(distance(thing) for thing in built.collection.objects if thing.type == "MESH")


@pytest.mark.parametrize("rooms", [6, pytest.param(50, marks=pytest.mark.slow)])
def test_cameras_stand_over_the_floor_clear_of_meshes_and_differ(empty, furnished, rooms):
    total = 0
    for number in range(rooms):
        built = build_room(room := furnished(number))
        views = views_of(built, 4, number)
        total += len(views)
        for view in views:
            assert shapely.Polygon(room.floor, room.holes).contains(shapely.Point(view.position[:2]))
            assert 0 < view.position[2] < room.ceiling
            assert clearance(built, view.position) >= 0.3
        for a, b in itertools.combinations(views, 2):
            turned = a.world_to_camera[2, :3] @ b.world_to_camera[2, :3] < 0.94
            assert turned or np.linalg.norm(a.position - b.position) >= 0.4
        remove_room(built.collection)
    assert total >= 3.8 * rooms


@pytest.mark.parametrize(
    ("preset", "lowest", "highest"), [("robot", 0.3, 0.6), ("person", 1.1, 1.8), ("ceiling", 2.1, 2.3)]
)
def test_presets_keep_their_heights_and_the_users_intrinsics(empty, furnished, preset, lowest, highest):
    built = build_room(replace(furnished(1), height=2.6))
    views = views_of(built, 4, preset=preset, size=(320, 200), intrinsics=(200, 210, 150, 105))
    assert len(views) == 4
    for view in views:
        assert lowest <= view.position[2] <= highest
        assert view.K.tolist() == [[200, 0, 150], [0, 210, 105], [0, 0, 1]]


def test_a_seed_gives_the_same_views(empty, furnished):
    built = build_room(furnished(3))
    first, again, other = (
        [view.world_to_camera.tobytes() for view in views_of(built, 3, seed)] for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_cup_among_large_furniture_gets_close_views(empty):
    sofas = [Piece("sofa", (x, 5.5, 0.4), (2, 0.9, 0.8)) for x in (1.2, 3.5, 5.8)]
    table = Piece("dining_table", (3.5, 3, 0.375), (1.2, 0.8, 0.75))
    cup = Piece("cup", (3.5, 3, 0.8), (0.1, 0.08, 0.1), on=3)
    floor = ((0.0, 0.0), (7.0, 0.0), (7.0, 6.0), (0.0, 6.0))
    built = build_room(Room(floor, "living_room", objects=(*sofas, table, cup)))
    sight = Sight(built)
    shares = [np.mean(sight.look(view.resized((64, 48)))[0] == 4) for view in views_of(built, 16)]
    assert sum(share > 0.002 for share in shares) >= 2


def test_the_search_ends_in_a_cupboard_or_an_empty_room(empty):
    cupboard = Room(((0.0, 0.0), (1.2, 0.0), (1.2, 1.2), (0.0, 1.2)), "bedroom")
    assert views_of(build_room(cupboard), 8) == []
    wardrobe = Piece("wardrobe", (0.6, 0.87, 1.1), (1.15, 0.65, 2.2))
    assert len(views_of(build_room(replace(cupboard, objects=(wardrobe,))), 8)) < 8
