import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from roomsmith.core.errors import InputError
from roomsmith.core.room import Opening, Room
from roomsmith.core.walls import SLIVER, clean_ring, outline, signed_area, walls_of

L_SHAPE = ((0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4))


def circle(count, radius=2.5):
    return tuple((radius * math.cos(a), radius * math.sin(a)) for a in np.arange(count) * math.tau / count)


def spans(room):
    return [(wall.point(span.start), wall.point(span.end)) for wall in walls_of(room) for span in wall.spans]


@given(seed=st.integers(0, 10_000), turn=st.floats(0, math.tau), far=st.sampled_from([0, 5e6]))
def test_a_floor_as_it_really_comes_has_the_clean_floors_corners(seed, turn, far):
    rng, points = np.random.default_rng(seed), []
    for a, b in zip(np.array(L_SHAPE), np.roll(L_SHAPE, -1, axis=0), strict=True):
        points += [a] * rng.integers(1, 3) + [a + rng.uniform(-1e-4, 1e-4, 2)] * rng.integers(2)
        for share in np.sort(rng.choice(np.arange(0.1, 0.9, 0.05), rng.integers(4), replace=False)):
            on_wall = a + share * (b - a) + rng.uniform(-1e-4, 1e-4, 2)
            spike = on_wall + rng.choice([-0.1, 0.1]) * (b - a)[::-1]
            points += [on_wall, spike, on_wall + 5e-5 * (b - a)] if rng.random() < 0.3 else [on_wall]
    points = np.roll(points, rng.integers(len(points)), axis=0)[:: rng.choice([-1, 1])]
    rotation = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
    ring = clean_ring(tuple(map(tuple, (np.vstack([points, points[:1]]) @ rotation + far).tolist())))
    corners = (np.array(ring) - far) @ rotation.T
    assert len(ring) == 6 and signed_area(ring) == pytest.approx(12, abs=0.01)
    assert np.linalg.norm(corners[:, None] - L_SHAPE, axis=2).min(axis=0).max() < 0.001


@pytest.mark.parametrize("count", [64, 2_000, 10_000])
def test_a_round_room_stays_round(count):
    ring = clean_ring(circle(count))
    assert len(ring) <= 128
    assert shapely.distance(shapely.LinearRing(ring), shapely.points(circle(count))).max() <= SLIVER
    assert clean_ring(ring) == ring


@given(
    points=st.lists(st.tuples(*[st.integers(0, 4).map(lambda n: n * 0.0015 if n < 3 else n)] * 2), min_size=3)
)
def test_any_points_give_corners_from_among_them(points):
    assert set(clean_ring(tuple(points))) <= set(points)


def test_the_room_lies_to_the_left_of_every_wall():
    room = Room(L_SHAPE[::-1], "office", holes=(((0.5, 0.5), (1, 0.5), (1, 1), (0.5, 1)),))
    floor = shapely.Polygon(outline(room)[0], outline(room)[1:])
    assert len(walls_of(room)) == 10
    assert all(floor.contains(shapely.Point(wall.point(wall.length / 2, 0.1))) for wall in walls_of(room))


@pytest.mark.parametrize(
    "ends", [((1.2, 0), (0.3, 0)), ((0.3, -0.12), (1.2, -0.1)), ((0.3, 0.03), (1.2, 0.03))]
)
def test_a_door_drawn_off_the_outline_or_end_for_end_lands_on_its_wall(ends):
    ((a, b),) = spans(Room(L_SHAPE, "office", openings=(Opening("door", *ends),)))
    assert (*a, *b) == pytest.approx((0.3, 0, 1.2, 0))


def test_a_door_in_a_thin_partition_belongs_to_one_face():
    floor = ((0, 0), (4, 0), (4, 3), (2.1, 3), (2.1, 1), (2, 1), (2, 3), (0, 3))
    ((a, b),) = spans(Room(floor, "office", openings=(Opening("door", (2.02, 0.7), (2.02, 1.6)),)))
    assert (*a, *b) == pytest.approx((2, 1, 2, 1.6))


def test_a_wide_window_in_a_curved_wall_is_whole():
    points = circle(2_000)
    found = spans(Room(points, "office", openings=(Opening("window", points[0], points[260]),)))
    assert sum(math.dist(a, b) for a, b in found) == pytest.approx(2.5 * math.tau * 0.13, abs=0.02)


@pytest.mark.parametrize("ends", [((1, 1), (1.9, 1)), ((1, 0), (1, 0.9)), ((3.8, 0), (4.7, 0))])
def test_an_opening_that_is_on_no_wall_is_refused(bedroom, ends):
    with pytest.raises(InputError, match=r"'flat-3'.*opening 0.*floor's outline"):
        walls_of(replace(bedroom, openings=(Opening("door", *ends),)))
