import json
from collections import Counter
from dataclasses import replace

import pytest

from roomsmith.core.errors import InputError
from roomsmith.core.room_json import room_to_json
from roomsmith.dataset.folder import Failure
from roomsmith.dataset.plan import Plan, RoomFile, split_of
from roomsmith.dataset.settings import Settings, Shard
from roomsmith.layout.check import check


def orders(rooms, count=None, numbers=None, **options):
    plan = Plan(Settings(**options), rooms, count, {}, "cpu")
    return list(plan.orders(set(numbers or range(plan.count))))


def test_each_room_type_and_shard_gets_its_share_of_validation_rooms():
    for stride in (2, 3, 6, 10):
        counts = Counter(n % stride for n in range(6000) if split_of(n, 0.1) == "val")
        assert [counts[rest] for rest in range(stride)] == pytest.approx([600 / stride] * stride, abs=5)
    assert [split_of(n, 0.1) for n in range(2)] == ["train", "val"]
    assert {split_of(n, 0) for n in range(100)} == {"train"}


def test_shards_are_disjoint_and_complete():
    assert sorted(n for index in range(3) for n in Shard(index, 3).numbers(10)) == list(range(10))


def test_furnished_rooms_come_through_unchanged(rooms):
    assert [order.room for order in orders(iter(rooms))] == rooms


def test_a_style_replaces_the_rooms_own(rooms):
    (order,) = orders([replace(rooms[0], style="random/1")], style="random")
    assert order.room.objects == rooms[0].objects
    assert order.room.style.startswith("random/")
    assert order.room.style != "random/1"


def test_a_floor_used_again_stays_on_its_side_of_the_split(rooms):
    made = orders(rooms[:3], count=30)
    assert len(made) == 30
    assert {(o.room.id, o.split) for o in made} == {("r0", "train"), ("r1", "val"), ("r2", "train")}


def test_a_bad_room_costs_only_itself(rooms):
    crossed = replace(rooms[1], floor=((0, 0), (4, 4), (4, 0), (0, 3)), openings=())
    made = orders([InputError("broken"), crossed, rooms[2]])
    assert [isinstance(order, Failure) for order in made] == [True, True, False]
    with pytest.raises(InputError, match="r1"):
        orders([crossed])


def test_generated_rooms_follow_the_wishes_and_depend_on_their_number_alone():
    options = {"types": ("bedroom", "Living Room"), "wanted": {"plant": 1}, "unwanted": ("rug",), "seed": 3}
    made = orders(None, 4, **options)
    assert [order.room.room_type for order in made] == ["bedroom", "living_room"] * 2
    for order in made:
        categories = {piece.category for piece in order.room.objects}
        assert check(order.room).valid
        assert "plant" in categories
        assert "rug" not in categories
    assert orders(None, 9, numbers=[3], **options)[0].room == made[3].room


def test_a_bare_floor_is_furnished_unless_taken_as_it_is(bedroom):
    assert orders([bedroom])[0].room.objects
    assert not orders([bedroom], as_is=True)[0].room.objects


def test_a_style_that_the_user_wrote_does_not_pass_a_room_off_as_furnished(rooms):
    (order,) = orders([replace(rooms[0], style="japandi")])
    assert len(order.room.objects) > len(rooms[0].objects)
    assert order.room.style == "japandi"


def test_a_slip_in_a_room_that_is_taken_as_it_is_gets_a_warning(room_with):
    (order,) = orders([room_with("sofaa")], as_is=True)
    assert "Did you mean 'sofa'" in order.room.warnings[0]


def test_rooms_keep_a_listed_type_and_the_others_take_the_list_in_turn(tmp_path, bedroom):
    entry = room_to_json(bedroom)
    path = tmp_path / "rooms.json"
    path.write_text(json.dumps([entry | {"room_type": t} for t in ("kitchen", None, "bedroom", "bedroom")]))
    found = [room.room_type for room in RoomFile(path, ("office", "kitchen"))]
    assert found == ["kitchen", "kitchen", "office", "kitchen"]


def test_a_fault_while_furnishing_costs_only_its_room(bedroom):
    plan = Plan(Settings(), [bedroom] * 3, None, {}, "cpu")
    furnish = plan.furnisher.furnish

    def faulty(jobs, *rest):
        if any(number == 1 for number, _ in jobs):
            raise ZeroDivisionError
        return furnish(jobs, *rest)

    plan.furnisher.furnish = faulty
    first, failure, last = plan.orders({0, 1, 2})
    assert (failure.number, failure.bad_input) == (1, False)
    assert [first.room, last.room] == [order.room for order in orders([bedroom] * 3, numbers=[0, 2])]
