import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
import torch
from hypothesis import given
from hypothesis import strategies as st
from shapely import affinity

import roomsmith
from roomsmith import Furnisher, InputError, Opening, Piece, Room, Wishes, check, read_rooms
from roomsmith.core.categories import ROOM_TYPES
from roomsmith.layout.arrangement import Arrangement
from roomsmith.layout.boxes import Box
from roomsmith.layout.floor import Floor
from roomsmith.layout.floors import random_floor
from roomsmith.layout.networks.store import new_network
from roomsmith.layout.rules import Rules
from roomsmith.layout.sampling.placer import Draft
from roomsmith.layout.sampling.sense import sensible
from roomsmith.layout.sampling.views import view

DOOR = (Opening("door", (0.3, 0), (1.2, 0)),)
PASSED = ("rug", "curtain", "picture", "mirror", "towel")


def rectangle(width, depth, room_type, openings=DOOR):
    return Room(((0, 0), (width, 0), (width, depth), (0, depth)), room_type, openings=openings)


def seeds(furnisher, room, count, **wishes):
    return list(furnisher.furnish(((number, room) for number in range(count)), wishes=Wishes(**wishes)))


def footprint(piece, ahead=0.0):
    """Or, with `ahead`, the strip of that depth before the piece."""
    (x, y, _), (width, depth, _) = piece.center, piece.size
    box = shapely.box(-width / 2, -depth / 2 - ahead, width / 2, -depth / 2 if ahead else depth / 2)
    return affinity.translate(affinity.rotate(box, piece.yaw, (0, 0), use_radians=True), x, y)


def of(room, *categories):
    return [piece for piece in room.objects if piece.category in categories]


def faults(rooms):
    return [(room.id, fault.message) for room in rooms for fault in check(room).violations]


@pytest.mark.parametrize("model", ["default", "atiss"])
def test_every_room_type_comes_out_valid_and_complete(model):
    floors = [rectangle(4.6, 3.8, room_type) for room_type in ROOM_TYPES]
    rooms = list(Furnisher(model, "cpu").furnish(enumerate(floors)))
    assert faults(rooms) == []
    assert [check(room).missing for room in rooms] == [[]] * len(floors)
    assert all(piece.asset for room in rooms for piece in room.objects)


@pytest.mark.parametrize("step", [40, pytest.param(1, marks=pytest.mark.slow)])
def test_real_floors_come_out_valid(furnisher, data_dir, step):
    rooms = list(furnisher.furnish(enumerate(read_rooms(data_dir / "rooms/floors.jsonl")[::step])))
    assert faults(rooms) == []
    assert np.mean([check(room).complete for room in rooms]) > 0.95
    for room in rooms:  # and without the product's own geometry
        assert all(piece.bottom > -0.003 for piece in room.objects)
        floor = shapely.Polygon(room.floor, room.holes).buffer(0.01)
        assert all(floor.covers(footprint(piece)) for piece in room.objects)


def test_even_an_untrained_network_makes_no_room_invalid():
    torch.manual_seed(0)
    assert faults(seeds(Furnisher(new_network("default"), "cpu"), rectangle(4, 3, "bedroom"), 2)) == []


def test_a_basin_is_not_hung_above_the_walkway(bedroom):
    room = Arrangement(Rules(Floor(bedroom), strict=True), [], 0.0)
    assert [room.add(Box("washbasin", 2, 3.3, 0, 0.3, 0.2, z, z + 0.3)) for z in (1.5, 0.6)] == [False, True]


@given(seed=st.integers(0, 10_000), angle=st.floats(0, math.tau), east=st.sampled_from([0, 4.5e6]))
def test_any_floor_anywhere_gives_a_valid_room(furnisher, moved_room, seed, angle, east):
    floor = moved_room(random_floor(np.random.default_rng(seed)), angle, east)
    (room,) = furnisher.furnish([(0, floor)], seed)
    assert faults([room]) == [] and room.floor == floor.floor


def test_a_room_is_the_same_alone_and_among_others(furnisher):
    rng = np.random.default_rng(3)
    jobs = [(number, random_floor(rng)) for number in range(40)]
    together = list(furnisher.furnish(jobs, seed=5))
    assert [next(furnisher.furnish([job], seed=5)) for job in jobs[::8]] == together[::8]
    assert roomsmith.furnish(jobs[0][1], seed=5, device="cpu") == together[0]


def test_a_bad_room_costs_only_itself(furnisher, bedroom):
    crossed = Room(((0, 0), (4, 3), (4, 0), (0, 3)), "bedroom")
    results = list(furnisher.furnish(enumerate([bedroom, crossed, bedroom])))
    assert [type(result) for result in results] == [Room, InputError, Room]


@pytest.mark.parametrize(("width", "depth"), [(9, 3), (15, 12)])
def test_a_long_or_large_room_is_furnished_in_both_halves(furnisher, width, depth):
    for room in seeds(furnisher, rectangle(width, depth, "living_room"), 3):
        sides = [piece.center[0] > width / 2 for piece in room.objects if piece.bottom < 0.01]
        assert 0 < sum(sides) < len(sides) and faults([room]) == []


def test_the_door_of_a_small_bedroom_stays_clear(furnisher):
    rooms, strip = seeds(furnisher, rectangle(3, 3, "bedroom"), 100), shapely.box(0.3, 0, 1.2, 0.6)
    for (
        room
    ) in rooms:  # without the product's own geometry: a 0.45 m disc gets from the door to the bed's side
        in_the_way = [
            footprint(piece) for piece in room.objects if piece.bottom < 1 and piece.category not in PASSED
        ]
        free = (shapely.Polygon(room.floor) - shapely.union_all(in_the_way)).buffer(-0.225)
        bed = of(room, "double_bed", "single_bed")[0]
        sides = footprint(replace(bed, size=(bed.size[0] + 1.2, *bed.size[1:])))
        assert any(part.intersects(strip) and part.intersects(sides) for part in shapely.get_parts(free))
    assert faults(rooms) == [] and all(of(room, "double_bed", "single_bed") for room in rooms)
    low = [
        piece for room in rooms for piece in room.objects if piece.category != "rug" and piece.bottom < 1.9
    ]
    assert not any(footprint(piece).intersects(strip.buffer(-0.005)) for piece in low)


@pytest.mark.parametrize("given", [(), (0.9, 2.7, 4.5)])
def test_each_of_three_desks_has_a_chair_that_faces_it(furnisher, given):
    desks = tuple(Piece("desk", (x, 4.18, 0.375), (1.2, 0.6, 0.75)) for x in given)
    for room in seeds(
        furnisher, replace(rectangle(5.5, 4.5, "office"), objects=desks), 10, wanted={"desk": 3}
    ):
        assert len(of(room, "desk")) >= 3
        for desk in of(room, "desk"):
            chairs = of(room, "chair", "office_chair")
            assert any(footprint(chair, ahead=0.3).intersects(footprint(desk)) for chair in chairs)


def test_seeds_differ_and_no_wardrobe_faces_a_wall(furnisher, bedroom):
    rooms, floor = seeds(furnisher, bedroom, 20), shapely.Polygon(bedroom.floor)
    layouts = {
        frozenset((p.category, *np.round(np.divide(p.center[:2], 0.3))) for p in r.objects if p.bottom == 0)
        for r in rooms
    }
    assert len(layouts) >= 15
    wardrobes = [piece for room in rooms for piece in of(room, "wardrobe")]
    assert wardrobes and all(floor.covers(footprint(piece, ahead=0.45)) for piece in wardrobes)


def test_given_objects_stay_first_and_unchanged(furnisher, bedroom):
    piano = Piece("grand piano", (1, 2.6, 0.5), (1.5, 1.4, 1.0), extra={"note": "mine"})
    (room,) = seeds(furnisher, replace(bedroom, objects=(piano,)), 1)
    assert room.objects[0] == piano and len(room.objects) > 3 and faults([room]) == []


def test_a_given_fault_is_named_and_not_added_to(furnisher, bedroom):
    blocker = Piece("trash_can", (0.7, 0.3, 0.2), (0.3, 0.3, 0.4))
    (room,) = seeds(furnisher, replace(bedroom, objects=(blocker,)), 1)
    assert "trash_can 0 stands in the way of the door" in room.warnings[0]
    assert [fault.objects for fault in check(room).violations] == [(0,)]
    assert furnisher.add(room, "picture").warnings[0] == room.warnings[0]


def test_wishes_are_met(furnisher):
    wishes = {"wanted": {"Dining Table": 1, "plant": 2}, "unwanted": ("rug", "tv")}
    for room in seeds(furnisher, rectangle(6, 5, "living_room"), 5, **wishes):
        assert of(room, "dining_table") and len(of(room, "chair")) >= 2 and len(of(room, "plant")) >= 2
        assert not of(room, "rug", "tv", "tv_stand") and room.warnings == ()


def test_what_cannot_fit_is_named(furnisher):
    (room,) = seeds(furnisher, rectangle(2.9, 2.75, "bedroom"), 1, wanted={"double_bed": 3})
    assert faults([room]) == [] and len(of(room, "double_bed")) == 1
    assert "Did not fit: double_bed (3 asked for, 1 placed)" in room.warnings[0]


@pytest.mark.parametrize(("room_type", "count"), [("bedroom", 4), ("kitchen", 4), ("dining_room", 8)])
def test_the_chairs_that_are_asked_for_stand_at_a_table(furnisher, room_type, count):
    for room in seeds(furnisher, rectangle(5.5, 4.5, room_type), 6, wanted={"chair": count}):
        tables = shapely.union_all([footprint(table) for table in of(room, "dining_table")])
        assert sum(footprint(chair, ahead=0.3).intersects(tables) for chair in of(room, "chair")) >= count
        assert room.warnings == () and faults([room]) == []


def test_each_office_chair_that_is_asked_for_has_its_own_desk(furnisher):
    for room in seeds(furnisher, rectangle(5, 4, "office"), 4, wanted={"office_chair": 3}):
        assert len(of(room, "office_chair")) == 3 <= len(of(room, "desk"))


def test_a_seat_brings_no_desk_that_is_there_already_or_unwanted(furnisher, bedroom):
    desk = Piece("desk", (0.8, 3.18, 0.375), (1.2, 0.6, 0.75))
    (room,) = seeds(furnisher, replace(bedroom, objects=(desk,)), 1, wanted={"office_chair": 1})
    assert len(of(room, "desk")) == len(of(room, "office_chair")) == 1
    (room,) = seeds(furnisher, rectangle(4, 4, "office"), 1, wanted={"office_chair": 2}, unwanted=("desk",))
    assert not of(room, "desk", "double_bed") and faults([room]) == []


def test_no_dining_table_comes_between_sofa_and_tv(furnisher):
    for room in seeds(furnisher, rectangle(7.5, 5, "living_room"), 6, wanted={"dining_table": 1}):
        ends = of(room, "sofa", "corner_sofa")[0], of(room, "tv")[0]
        assert not shapely.LineString([p.center[:2] for p in ends]).intersects(
            footprint(of(room, "dining_table")[0])
        )


@pytest.mark.parametrize(("given", "complete"), [(200, True), (1_999, False)])
def test_a_room_with_many_small_things_is_furnished_up_to_the_limit(furnisher, given, complete):
    spots = [(4.2 + 0.02 * (n % 50), 0.3 + 0.02 * (n // 50), 0.005) for n in range(given)]
    room = replace(rectangle(5.5, 4, "bedroom"), objects=tuple(Piece("coin", s, (0.01,) * 3) for s in spots))
    (room,) = seeds(furnisher, room, 1)
    report = check(room)
    assert given < len(room.objects) <= 2_000 and report.valid and report.complete == complete


def test_rooms_made_in_python_get_a_files_checks(bedroom):
    typed = {"room_type": "Bedroom", "floor": [[0, 0], [4, 0], [4, 3.5], [0, 3.5]]}
    by_hand = Room(np.array(typed["floor"]), "Bedroom")
    assert roomsmith.furnish(typed, device="cpu") == roomsmith.furnish(by_hand, device="cpu")
    stray = Piece("cup", (1, 1, 1), (0.1, 0.1, 0.1), on=7)
    for call in (check, lambda room: roomsmith.furnish(room, device="cpu")):
        for room, words in [
            ([bedroom], "expected one room"),
            (replace(bedroom, height=math.nan), "'flat-3'.*finite"),
            (replace(bedroom, objects=(stray,)), "'flat-3'.*index of another"),
        ]:
            with pytest.raises(InputError, match=words):
                call(room)


@pytest.mark.parametrize(
    "asked", [{"seed": 1.5}, {"wanted": ["desk"]}, {"wanted": {"desk": "2"}}, {"unwanted": "rug"}]
)
def test_a_wish_of_the_wrong_form_is_refused(bedroom, asked):
    with pytest.raises(InputError, match=r"whole number|is a dict"):
        roomsmith.furnish(bedroom, device="cpu", **asked)


def test_without_a_door_the_furnished_part_stays_the_largest(furnisher):
    dumbbell = shapely.box(0, 0, 4, 3.5) | shapely.box(4, 1, 5, 1.3) | shapely.box(5, 0, 7.8, 2.8)
    rooms = seeds(furnisher, Room(tuple(dumbbell.exterior.coords), "bedroom"), 3)
    assert faults(rooms) == [] and all(room.objects for room in rooms)


def test_a_floor_whose_doors_do_not_connect_is_named(furnisher):
    dumbbell = shapely.box(0, 0, 3, 3) | shapely.box(3, 1, 4, 1.3) | shapely.box(4, 0, 7, 3)
    doors = (*DOOR, Opening("door", (5, 0), (6, 0)))
    (room,) = seeds(furnisher, Room(tuple(dumbbell.exterior.coords), "bedroom", openings=doors), 1)
    assert "is cut off" in room.warnings[0]


@pytest.mark.parametrize(
    ("category", "x", "z", "kept"),
    [
        ("clock", 2, 1.8, True),
        ("clock", 2, 0.3, False),
        ("mirror", 2, 0.3, True),
        ("mirror", 2, 0.1, False),  # sunk into the floor
        ("wall_shelf", 3.5, 1.5, True),
        ("wall_shelf", 3.73, 1.5, False),  # before the window in the next wall
    ],
)
def test_where_the_sampler_lets_things_hang(category, x, z, kept):
    floor = Floor(rectangle(4, 3, "office", (*DOOR, Opening("window", (4, 2), (4, 3)))))
    arrangement = Arrangement(Rules(floor, strict=True), [], 0.5)
    draft = Draft(arrangement, view(floor.polygon, floor, [], "office", 0.5))
    box = Box.of_piece(Piece(category, (x, 2.95, z), (0.4, 0.1, 0.4)))
    assert (sensible(draft, "office", box) and arrangement.add(box)) == kept


def test_a_mistyped_wish_is_met_with_the_right_name(furnisher, bedroom):
    with pytest.raises(InputError, match="Did you mean 'wardrobe'"):
        seeds(furnisher, bedroom, 1, wanted={"wardrob": 1})


def test_a_mistyped_style_in_a_room_is_met_with_the_right_name(furnisher, bedroom):
    (error,) = seeds(furnisher, replace(bedroom, style="scandinavain"), 1)
    assert "Did you mean 'scandinavian'" in str(error) and bedroom.name in str(error)


def test_the_sofa_has_a_view_of_the_tv(furnisher):
    ell = ((0, 0), (6, 0), (6, 3), (3.2, 3), (3.2, 6), (0, 6))
    for room in seeds(furnisher, Room(ell, "living_room", openings=DOOR), 20):
        sofa, tv = of(room, "sofa", "corner_sofa")[0], of(room, "tv")[0]
        x, y, _ = np.subtract(tv.center, sofa.center)
        assert x * math.sin(sofa.yaw) - y * math.cos(sofa.yaw) > 0.7 * math.hypot(x, y)
        assert shapely.Polygon(ell).covers(shapely.LineString([sofa.center[:2], tv.center[:2]]))


def test_fuller_rooms_hold_more(furnisher, bedroom):
    sparse, full = (
        sum(len(r.objects) for r in seeds(furnisher, bedroom, 10, fullness=f)) for f in (0.05, 0.95)
    )
    assert full > 1.25 * sparse


@pytest.mark.parametrize("model", ["default", "atiss"])
def test_adding_suggesting_and_fixing(model, bedroom):
    furnisher = Furnisher(model, "cpu")
    bed = Piece("double_bed", (2, 2.46, 0.5), (1.6, 2.05, 1.0), asset="builtin/double_bed/00")
    room = replace(bedroom, objects=(bed,))
    assert [piece.category for piece in furnisher.add(room, "dresser").objects] == ["double_bed", "dresser"]

    x, y, _ = furnisher.add(room, None, region=(2.8, 2.8, 4, 3.5)).objects[1].center
    assert 2.8 <= x <= 4 and 2.8 <= y <= 3.5
    doorway = furnisher.add(room, None, region=(0.5, 0.2, 1, 0.4))
    assert doorway.objects == room.objects and doorway.warnings == ("Nothing belongs there.",)

    assert furnisher.fix(room) == room
    dresser = Piece("dresser", (2.2, 0.8, 0.4), (0.8, 0.4, 0.8), 0.6, asset="builtin/dresser/00")
    vase = Piece("vase", (2.2, 0.8, 0.9), (0.1, 0.1, 0.2), on=1)
    fixed = furnisher.fix(replace(room, objects=(bed, dresser, vase)))
    assert fixed.objects[0] == bed and fixed.objects[1].size == dresser.size and fixed.warnings == ()
    assert fixed.objects[2].center[:2] == pytest.approx(fixed.objects[1].center[:2], abs=1e-3)
    assert check(fixed).valid and not check(fixed).odd
    locked = replace(room, objects=(bed, replace(dresser, extra={"locked": True})))
    stuck = furnisher.fix(locked)
    assert stuck.objects[1] == locked.objects[1] and "dresser 1" in stuck.warnings[-1]
    assert not check(locked).valid and check(stuck).valid  # the bed has made way to the dresser's front
    only_odd = replace(room, objects=(bed, replace(locked.objects[1], yaw=-0.6)))
    assert check(only_odd).odd and furnisher.fix(only_odd).objects == only_odd.objects


def test_the_network_finds_what_the_habits_let_pass(furnisher, bedroom):
    (room,) = seeds(furnisher, bedroom, 1)
    assert not furnisher.check(room).odd
    askew = replace(bedroom, objects=(Piece("double_bed", (2, 2.33, 0.5), (1.6, 2.05, 1.0), yaw=0.2),))
    assert not check(askew).odd and [odd.object for odd in furnisher.check(askew).odd] == [0]
