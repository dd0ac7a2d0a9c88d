import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomsmith import InputError, Opening, Piece, Room, check
from roomsmith.layout.boxes import Boxes
from roomsmith.layout.check import boxes_of

FLOOR = ((0, 0), (4, 0), (4, 3.5), (0, 3.5))
BED = Piece("double_bed", (2, 2.475, 0.5), (1.6, 2.05, 1.0))


def standing(category, x, y, size, yaw=0.0):
    return Piece(category, (x, y, size[2] / 2), size, yaw)


def broken(room, *pieces):
    return {(fault.rule, fault.objects) for fault in check(replace(room, objects=pieces)).violations}


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ([BED], set()),
        ([replace(BED, center=(2, 2.484, 0.5))], set()),
        ([replace(BED, center=(2, 2.49, 0.5))], {("inside", (0,))}),
        ([standing("cabinet", 0.5, 3.3, (1, 0.4, 2.7))], {("inside", (0,))}),
        ([BED, standing("nightstand", 2.992, 3.3, (0.4, 0.4, 0.5))], set()),
        ([BED, standing("nightstand", 2.98, 3.3, (0.4, 0.4, 0.5))], {("apart", (0, 1))}),
        ([BED, standing("rug", 2, 2, (3, 2, 0.03))], set()),
        ([BED, Piece("pillow", (2, 3.1, 0.62), (0.6, 0.4, 0.14), on=0)], set()),
        ([BED, Piece("pillow", (2, 3.1, 0.62), (0.6, 0.4, 0.14))], set()),
        ([BED, Piece("pillow", (2, 3.1, 1.2), (0.6, 0.4, 0.14), on=0)], {("supported", (1,))}),
        (
            [
                standing("desk", 2, 3.2, (1.2, 0.6, 0.75)),
                standing("chair", 2, 2.8, (0.45, 0.5, 0.9), math.pi),
            ],
            set(),
        ),
        ([BED, standing("chair", 2, 2, (0.45, 0.5, 0.9))], {("apart", (0, 1))}),
        (
            [
                standing("corner_sofa", 2.5, 2.6, (2.4, 1.8, 0.8)),
                standing("coffee_table", 2, 2, (0.6, 0.5, 0.4)),
            ],
            set(),
        ),
        ([replace(BED, center=(2, 2.475, 0.53))], {("supported", (0,))}),
        ([Piece("picture", (2, 3.485, 1.5), (0.6, 0.03, 0.4))], set()),
        ([Piece("picture", (2, 3.46, 1.5), (0.6, 0.03, 0.4))], {("supported", (0,))}),
        ([Piece("ceiling_lamp", (2, 2, 2.5), (0.4, 0.4, 0.2))], set()),
        ([Piece("ceiling_lamp", (2, 2, 2.4), (0.4, 0.4, 0.2))], {("supported", (0,))}),
        ([standing("trash_can", 0.7, 0.76, (0.3, 0.3, 0.4))], set()),
        ([standing("trash_can", 1.1, 0.7, (0.3, 0.3, 0.4))], {("doors", (0,))}),
        ([standing("rug", 0.8, 0.5, (1, 0.8, 0.01))], set()),
        ([Piece("picture", (3.985, 1.7, 1.5), (0.6, 0.03, 0.4), -math.pi / 2)], {("windows", (0,))}),
        ([Piece("curtain", (3.95, 1.7, 1.2), (1.8, 0.1, 2.3), -math.pi / 2)], set()),
        ([standing("cabinet", 3.8, 2.6, (1, 0.4, 2), -math.pi / 2)], set()),
        ([standing("cabinet", 3.8, 2.5, (1, 0.4, 2), -math.pi / 2)], {("windows", (0,))}),
        ([standing("wardrobe", 2, 3.1, (1, 0.6, 2), math.pi)], {("reachable", (0,))}),
    ],
)
def test_each_rule_at_its_edge(bedroom, pieces, expected):
    assert broken(bedroom, *pieces) == expected


def test_nothing_stands_in_a_hole(bedroom):
    room = replace(bedroom, holes=(((1.8, 2), (2.2, 2), (2.2, 2.4), (1.8, 2.4)),))
    assert broken(room, BED) == {("inside", (0,))}


@pytest.mark.parametrize(("gap", "valid"), [(0.82, True), (0.76, False)])
def test_a_wide_door_needs_one_clear_stretch(gap, valid):
    room = Room(FLOOR, "bedroom", openings=(Opening("door", (1, 0), (3, 0)),))
    width = 2 - gap
    assert (not broken(room, standing("bench", 1 + width / 2, 0.25, (width, 0.4, 0.45)))) == valid


@pytest.mark.parametrize(("gap", "valid"), [(0.46, True), (0.44, False)])
def test_the_disc_passes_between_doors_only_where_it_fits(gap, valid):
    doors = (Opening("door", (0.3, 0), (1.2, 0)), Opening("door", (0.3, 3.5), (1.2, 3.5)))
    barrier = standing("bench", (4 - gap) / 2, 1.75, (4 - gap, 0.4, 0.45))
    assert broken(Room(FLOOR, "bedroom", openings=doors), barrier) == (
        set() if valid else {("reachable", ())}
    )


def test_without_a_door_the_largest_free_area_counts():
    room, barrier = Room(FLOOR, "office"), standing("bench", 2, 2.2, (4, 0.3, 0.45))
    assert not broken(room, barrier, standing("bookshelf", 2, 0.15, (1, 0.3, 1.2), math.pi))
    assert broken(room, barrier, standing("bookshelf", 2, 3.35, (1, 0.3, 1.2))) == {("reachable", (1,))}


@pytest.mark.parametrize(("depth", "missing"), [(1.7, []), (2, ["double bed or single bed"]), (3, 2)])
def test_essentials_are_expected_from_their_area(depth, missing):
    report = check(Room(((0, 0), (4, 0), (4, depth), (0, depth)), "bedroom"))
    assert (len(report.missing) if isinstance(missing, int) else report.missing) == missing


def test_a_chair_that_faces_away_from_its_desk_is_odd(bedroom):
    desk, chair = standing("desk", 2, 3.2, (1.2, 0.6, 0.75)), standing("chair", 2, 2.6, (0.45, 0.5, 0.9))
    assert [odd.object for odd in check(replace(bedroom, objects=(desk, chair))).odd] == [1]
    assert not check(replace(bedroom, objects=(desk, replace(chair, yaw=math.pi)))).odd


@pytest.mark.parametrize(
    ("floor", "words"),
    [
        (((0, 0), (4, 3), (4, 0), (0, 3)), "crosses itself at (2.00, 1.50)"),
        (((0, 0), (4000, 0), (4000, 3000), (0, 3000)), "--units mm"),
        (((0, 0), (400, 0), (400, 300), (0, 300)), "--units cm"),
        (((0, 0), (0.4, 0), (0.4, 0.3), (0, 0.3)), "other units"),
    ],
)
def test_a_bad_floor_is_named_with_its_cause(floor, words):
    with pytest.raises(InputError, match="room 'hall'") as error:
        check(Room(floor, "bedroom", id="hall"))
    assert words in str(error.value)


@given(
    number=st.integers(0, 59), angle=st.floats(0, math.tau), east=st.floats(-5e6, 5e6), spoil=st.booleans()
)
def test_turning_and_moving_a_room_changes_no_verdict(taught, moved_room, number, angle, east, spoil):
    room = taught[number]
    if spoil:
        room = replace(room, objects=(*room.objects, replace(room.objects[0], on=None)))
    before, after = check(room), check(moved_room(room, angle, east))
    assert before.valid != spoil
    assert [(v.rule, v.objects) for v in after.violations] == [(v.rule, v.objects) for v in before.violations]


def test_a_large_room_is_judged_as_by_reading_every_piece(taught, monkeypatch):
    pieces = [
        replace(p, center=(p.center[0] + 4 * (n % 4), p.center[1] + 4 * (n // 4), p.center[2]), on=None)
        for n, room in enumerate(taught[:16])
        for p in room.objects
    ]
    hall = Room(((0, 0), (18, 0), (18, 18), (0, 18)), "office", objects=tuple(pieces))
    indexed = check(hall)
    monkeypatch.setattr(Boxes, "_FEW", 10_000)
    assert len(pieces) > 200 and len(indexed.violations) > 20 < len(indexed.odd) and check(hall) == indexed


def test_a_heap_is_named_piece_by_piece_and_not_pair_by_pair(bedroom):
    heap = broken(bedroom, *[standing("trash_can", 2, 2, (0.3, 0.3, 0.4))] * 100)
    assert {index for _, pair in heap for index in pair} == set(range(100)) and len(heap) <= 1_000


def test_a_wrong_support_does_not_become_a_cycle(bedroom):
    table, vase = standing("desk", 2, 3.2, (1.2, 0.6, 0.75)), Piece("vase", (2, 3.2, 0.85), (0.1, 0.1, 0.2))
    assert [box.on for box in boxes_of(replace(bedroom, objects=(replace(table, on=1), vase)))] == [1, None]


@pytest.mark.parametrize(
    ("hole", "words"), [(((4, 0), (5, 0), (5, 1)), "is off the floor"), (FLOOR, "cover the whole floor")]
)
def test_a_hole_that_cannot_be_meant_is_named(bedroom, hole, words):
    with pytest.raises(InputError, match=f"'flat-3'.*{words}"):
        check(replace(bedroom, holes=(hole,)))


def test_a_door_in_a_niche_too_shallow_to_stand_in_is_reached_from_its_mouth():
    ring = ((0.5, 0), (3, 0), (3, 4), (0, 4), (0, 3.75), (0.5, 3.75))
    doors = (Opening("door", (2, 0), (2.9, 0)), Opening("door", (0.55, 4), (0.05, 4)))
    room = Room(ring, "bedroom", openings=doors)
    barrier = Piece("bench", (1.75, 2, 0.2), (2.4, 0.4, 0.4))
    assert check(room).valid
    assert [fault.rule for fault in check(replace(room, objects=(barrier,))).violations] == ["reachable"]
