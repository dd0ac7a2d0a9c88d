import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from mathutils.bvhtree import BVHTree

from roomsmith.blender.partitions import THINNEST, partitions_of
from roomsmith.blender.plan import middle
from roomsmith.blender.shell import shell_models
from roomsmith.core.room import Opening, Room
from roomsmith.core.walls import outline
from roomsmith.layout.floors import random_floor

SLOT = ((0, 0), (4, 0), (4, 4), (2.05, 4), (2.05, 1.5), (1.95, 1.5), (1.95, 4), (0, 4))  # a thin partition
ROUND = tuple((2.5 * math.cos(turn), 2.5 * math.sin(turn)) for turn in np.linspace(0, math.tau, 2000))
AWKWARD = [
    Room(SLOT, "office", openings=(Opening("passage", (2.05, 2), (2.05, 3)),)),
    Room(
        ROUND,
        "office",
        openings=(Opening("window", ROUND[0], ROUND[120]), Opening("door", ROUND[900], ROUND[1010])),
    ),
    Room(((0, 0), (7, 0), (0, 2)), "kitchen", openings=(Opening("passage", (0, 0), (0, 2)),)),
    Room(
        ((0, 0), (5, 0), (5, 4), (0, 4)),
        "bathroom",
        holes=(((2, 2), (2.2, 2), (2.2, 2.2), (2, 2.2)),),
        openings=(Opening("door", (0, 0), (1, 0)), Opening("window", (0.5, 0), (2, 0), sill=0, top=2.6)),
    ),
]


def triangles(room, parts=None, neighbours=()):
    """(T, 3, 3) in the room's coordinates."""
    models = shell_models(room, partitions_of(room, neighbours), halls=True)
    corners = [
        model.vertices[model.triangles] for name, model in models.items() if not parts or name in parts
    ]
    return np.concatenate(corners) + np.array([*middle(room.floor), 0])


def tree_of(corners):
    return BVHTree.FromPolygons(
        corners.reshape(-1, 3).tolist(), np.arange(corners.size // 3).reshape(-1, 3).tolist()
    )


def points_in(shape, count, rng):
    points = rng.uniform(shape.bounds[:2], shape.bounds[2:], (20 * count, 2))
    return points[shapely.contains_xy(shape, points)][:count]


def assert_closed_and_clear(room):
    rng, floor = np.random.default_rng(0), shapely.Polygon(outline(room)[0], outline(room)[1:])
    tree = tree_of(triangles(room))
    for x, y in points_in(floor.buffer(-0.1), 300, rng):
        start, direction = (x, y, rng.uniform(0.1, room.ceiling - 0.1)), rng.normal(size=3)
        assert tree.ray_cast(start, direction)[0] is not None
        assert tree.ray_cast(start, (0, 0, -1))[0].z == pytest.approx(0, abs=1e-5)
    standing = triangles(room, ["wall"])[..., :2].reshape(-1, 2)
    assert not shapely.contains_xy(floor.buffer(-0.0135), standing).any()


@given(st.integers(0, 10_000))
def test_any_floor_gets_a_closed_shell_that_stays_out_of_the_room(seed):
    assert_closed_and_clear(replace(random_floor(np.random.default_rng(seed)), style=f"random/{seed}"))


@pytest.mark.parametrize("room", AWKWARD)
def test_awkward_floors_get_one_too(room):
    assert_closed_and_clear(room)


def test_the_floor_leaves_out_holes_and_looks_up():
    corners = triangles(replace(AWKWARD[3], openings=()), ["floor"])
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] / 2
    assert areas.min() > 0
    assert areas.sum() == pytest.approx(20 - 0.04)


def test_openings_are_cut_and_filled(bedroom):
    wall, door, window = (tree_of(triangles(bedroom, [part])) for part in ("wall", "door", "window"))
    for filling, start, direction in ((door, (0.7, 1, 1), (0, -1, 0)), (window, (3, 1.3, 1.5), (1, 0, 0))):
        assert wall.ray_cast(start, direction)[0] is None
        assert 1 < filling.ray_cast(start, direction)[3] < 1.16
    assert wall.ray_cast((3, 1.3, 0.5), (1, 0, 0))[3] == pytest.approx(1)
    assert wall.ray_cast((5, 1.3, 0.5), (-1, 0, 0))[3] == pytest.approx(0.84)


def test_an_opening_that_is_fitted_already_is_only_cut(bedroom):
    room = replace(bedroom, openings=(replace(bedroom.openings[0], extra={"fitted": True}),))
    assert tree_of(triangles(room)).ray_cast((0.7, 1, 1), (0, -1, 0))[0] is None


@pytest.mark.parametrize("gap", [0, 0.1])
def test_walls_and_halls_stay_out_of_a_neighbour(bedroom, gap):
    room = replace(bedroom, openings=(Opening("passage", (4, 1), (4, 2)),))
    neighbour = ((4 + gap, 0), (7, 0), (7, 3.5), (4 + gap, 3.5))
    corners = triangles(room, ["wall"], [neighbour])
    assert 3.999 < corners[..., 0].max() <= 4 + max(gap / 2, THINNEST) + 1e-6
