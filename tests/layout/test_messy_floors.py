"""Floors as they really come give the clean floor's room, and no floor gives an invalid one."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st

from roomsmith import InputError, Opening, Room, check
from roomsmith.core.categories import ROOM_TYPES
from roomsmith.core.room import OPENING_KINDS
from roomsmith.layout.plan import draw_plan

CORNERS = [[0, 0], [4.6, 0], [4.6, 3.8], [0, 3.8]]
DOOR = {"kind": "door", "a": [0.3, 0], "b": [1.2, 0]}
WINDOW = {"kind": "window", "a": [4.6, 1], "b": [4.6, 2.4]}
CLEAN = {"room_type": "bedroom", "floor": CORNERS, "openings": [DOOR, WINDOW]}


def traced(count, noise):
    points = shapely.get_coordinates(shapely.LinearRing(CORNERS).segmentize(16.8 / count))[:-1]
    return (points + np.random.default_rng(0).uniform(-noise, noise, points.shape)).tolist()


def round_room(count, digits):
    turns = np.arange(count) * math.tau / count
    ring = (2.4 * np.stack([np.cos(turns), np.sin(turns)], 1)).round(digits).tolist()
    return {"floor": ring, "openings": [DOOR | {"a": ring[0], "b": ring[count * 6 // 100]}]}


def furnished(furnisher, *rooms):
    return list(furnisher.furnish((0, room) for room in rooms))


@pytest.mark.parametrize(
    "change",
    [
        {"floor": CORNERS[::-1]},
        {"floor": [*CORNERS[2:], *CORNERS[:3]]},
        {"floor": [point for point in CORNERS for _ in range(2)]},
        {"floor": traced(200, 0)},
        {"floor": [[0, 0], [2, 0], [2, -0.5], [2.0001, -0.5], [2.0001, 0], *CORNERS[1:]]},
        {"floor": [[x, y, 31.5] for x, y in CORNERS]},
        {
            "openings": [
                DOOR | {"a": [1.2, -0.06], "b": [0.3, -0.06]},
                WINDOW | {"a": [4.72, 1], "b": [4.72, 2.4]},
            ]
        },
    ],
)
def test_the_same_floor_drawn_untidily_gets_the_same_furniture(furnisher, change):
    clean, untidy = furnished(furnisher, CLEAN, CLEAN | change)
    assert untidy.objects == clean.objects and untidy.warnings == () and check(untidy).valid
    assert untidy.floor == tuple(tuple(point[:2]) for point in (CLEAN | change)["floor"])


@pytest.mark.parametrize(
    "change",
    [
        round_room(2_000, 9),
        round_room(10_000, 3),
        round_room(600, 2),
        {"floor": traced(2_000, 1e-4)},
        {"floor": traced(400, 5e-3)},
        {"openings": [DOOR, DOOR, DOOR | {"a": [0.8, 0], "b": [1.7, 0]}, WINDOW, WINDOW | {"b": [4.6, 3]}]},
    ],
)
def test_a_round_or_rough_floor_is_valid_and_complete(furnisher, change):
    rooms = furnished(furnisher, *(CLEAN | change | {"room_type": kind} for kind in ("bedroom", "kitchen")))
    assert [(report.violations, report.missing) for report in map(check, rooms)] == [([], [])] * 2


def test_survey_coordinates_are_kept_and_change_nothing_else(furnisher, moved_room):
    desk = {"category": "desk", "center": [2, 3.48, 0.375], "size": [1.2, 0.6, 0.75]}
    site = np.array([512_345.678, 5_432_109.876, 0])
    far = {
        "floor": (CORNERS + site[:2]).tolist(),
        "openings": [o | {end: (o[end] + site[:2]).tolist() for end in "ab"} for o in (DOOR, WINDOW)],
        "objects": [desk | {"center": (desk["center"] + site).tolist()}],
    }
    here, there = furnished(furnisher, CLEAN | {"objects": [desk]}, CLEAN | far)
    assert list(there.objects[0].center) == far["objects"][0]["center"] and check(there).valid
    assert [piece.asset for piece in there.objects] == [piece.asset for piece in here.objects]
    assert np.allclose([p.center - site for p in there.objects], [p.center for p in here.objects], atol=1e-3)


def test_a_corner_mistyped_by_kilometres_does_not_fill_the_sliver(furnisher):
    (room,) = furnished(furnisher, {"room_type": "office", "floor": [*CORNERS, [0, 1.2], [-3000, 1], [0, 1]]})
    assert check(room).valid and check(room).complete and len(room.objects) < 40


@st.composite
def simple_polygons(draw):
    """From convex to barely connected, with corners that may be very close or in line."""
    places = st.integers(0, 16).map(lambda n: n / 2) | st.floats(0, 8)
    points = draw(st.lists(st.tuples(places, places), min_size=3, max_size=25, unique=True))
    hull = shapely.concave_hull(shapely.multipoints(np.round(points, 6)), draw(st.floats(0, 1)))
    assume(isinstance(hull, shapely.Polygon) and hull.is_valid and hull.area)
    return hull.exterior


@given(
    ring=simple_polygons(),
    cuts=st.lists(st.tuples(st.sampled_from(OPENING_KINDS), st.floats(0, 1), st.floats(0.3, 2)), max_size=4),
    room_type=st.sampled_from(ROOM_TYPES),
    angle=st.floats(0, math.tau),
    east=st.sampled_from([0, -4.5e6]),
)
def test_any_simple_polygon_gives_a_valid_room_or_a_named_refusal(
    furnisher, moved_room, ring, cuts, room_type, angle, east
):
    def at(metres):
        return ring.interpolate(metres % ring.length).coords[0]

    openings = [
        Opening(kind, at(share * ring.length), at(share * ring.length + w)) for kind, share, w in cuts
    ]
    floor = Room(tuple(ring.coords), room_type, id="any", openings=tuple(openings))
    (room,) = furnished(furnisher, floor)
    if isinstance(room, InputError):
        assert str(room).startswith("room 'any': ") and str(room).count(". ") >= 1  # a cause, then a remedy
        return
    # Only a floor whose own doors do not connect may be invalid, and then it says so.
    born_with = [fault.message for fault in check(floor).violations]
    assert [fault.message for fault in check(room).violations] == born_with
    assert all(any(message in warning for warning in room.warnings) for message in born_with)
    assert check(moved_room(room, angle, east)).valid == (not born_with)
    assert draw_plan(room, 100).size == (100, 100)
