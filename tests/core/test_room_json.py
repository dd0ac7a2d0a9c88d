import json
import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roomsmith.core.categories import CATEGORIES, ROOM_TYPES
from roomsmith.core.errors import InputError
from roomsmith.core.room import OPENING_KINDS, Opening, Piece, Room
from roomsmith.core.room_files import read_rooms, write_rooms
from roomsmith.core.room_json import room_from_json, room_to_json

SAMPLE = Path(__file__).parent / "samples" / "room_format_1.json"
FLOOR = {"id": "a", "room_type": "living_room", "floor": [[0, 0], [4, 0], [4, 3], [0, 3]]}
CHAIR = {"category": "chair", "center": [1, 1, 0.45], "size": [0.45, 0.5, 0.9]}
WINDOW = {"kind": "window", "a": [1, 0], "b": [2, 0]}

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=6,
)
extras = st.dictionaries(st.text(max_size=4).map("x-{}".format), values, max_size=2)
lengths, places = st.floats(0.1, 9), st.floats(-6e6, 6e6)
pieces = st.builds(
    Piece,
    st.sampled_from([*CATEGORIES, "Own Thing"]),
    st.tuples(places, places, lengths),
    st.tuples(lengths, lengths, lengths),
    yaw=st.floats(-7, 7),
    extra=extras,
)
openings = st.builds(
    Opening, st.sampled_from(OPENING_KINDS), st.just((0, 0)), st.tuples(lengths, st.just(0)), extra=extras
)
rooms = st.builds(
    Room,
    st.builds(lambda x, w, d: ((x, 0), (x + w, 0), (x, d)), places, lengths, lengths),
    st.sampled_from(ROOM_TYPES),
    id=st.none() | st.integers() | st.text(),
    height=st.none() | st.floats(2, 5),
    openings=st.lists(openings, max_size=2).map(tuple),
    objects=st.lists(pieces, max_size=3).map(tuple),
    extra=extras,
)


@given(written=st.lists(rooms, min_size=1, max_size=3), suffix=st.sampled_from([".json", ".JSONL"]))
def test_rooms_come_back_from_a_file_exactly(tmp_path_factory, written, suffix):
    path = tmp_path_factory.getbasetemp() / f"방 데이터{suffix}"
    write_rooms(written, path)
    assert read_rooms(path) == written


def test_a_room_of_format_1_is_read_and_nothing_in_it_is_lost():
    (room,) = read_rooms(SAMPLE)
    assert (room.objects[1].kind, room.objects[1].on, room.openings[1].sill) == ("pillow", 0, 0.9)
    assert room_to_json(room) == json.loads(SAMPLE.read_bytes())


def places_in(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from places_in(value)


@settings(max_examples=300)
@given(data=st.data(), value=values | st.just(math.nan))
def test_any_value_anywhere_gives_a_room_or_a_refusal(data, value):
    content = json.loads(SAMPLE.read_bytes())
    node, key = data.draw(st.sampled_from(list(places_in(content))))
    node[key] = value
    try:
        room = room_from_json(content)
    except InputError as error:
        assert str(error).startswith(("room ", "the room"))
    else:
        assert all(math.isfinite(number) for piece in room.objects for number in (*piece.center, *piece.size))


@pytest.mark.parametrize(
    "change",
    [
        {"room_type": " Living Room"},
        {"floor": [["0", "0"], ["4.0", "0"], ["4", "3"], ["0", "3e0"]]},
        {"floor": [[0, 0, 0], [4, 0, 0], [4, 3, 0], [0, 3, 0]]},
        {"height": None, "holes": None, "openings": None, "format": "1"},
    ],
)
def test_what_people_type_reads_as_the_clean_room(change):
    assert room_from_json(FLOOR | change) == room_from_json(FLOOR)


def test_keys_that_are_only_like_ours_survive():
    own = {"weight": 1, "floor_id": 2, "floors": 3, "warning": "x", "type": "flat", "hotel": "y", "di": 0}
    data = (
        FLOOR
        | own
        | {"objects": [CHAIR | {"label": "a", "position": 1, "no": 4, "link": "b", "asset_id": 5}]}
    )
    written = room_to_json(room_from_json(data))
    assert written.items() >= own.items() and written["objects"] == [data["objects"][0] | {"yaw": 0}]


def test_units_apply_to_every_length_and_to_no_angle():
    data = FLOOR | {
        "floor": [[0, 0], [4000, 0], [4000, 3000], [0, 3000]],
        "height": 2500,
        "openings": [{"kind": "Window", "a": [1000, 0], "b": [2000, 0], "sill": 800, "top": 2000}],
        "objects": [{"Category": "Chair", "center": [1000, 1000, 450], "size": [450, 500, 900], "yaw": 1}],
    }
    metres = {"height": 2.5, "openings": [WINDOW | {"sill": 0.8, "top": 2}], "objects": [CHAIR | {"yaw": 1}]}
    assert room_from_json(data, units="mm") == room_from_json(FLOOR | metres)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"room_type": "livingroom"}, "Did you mean 'living_room'"),
        ({"opennings": []}, "slip for 'openings'"),
        ({"penings": []}, "slip for 'openings'"),
        ({"hieght": 3}, "slip for 'height'"),
        ({"floor": None, "outline": []}, "'outline' looks like a slip for 'floor'"),
        ({"objects": [CHAIR | {"size": None, "szie": 1}]}, "slip for 'size'"),
        ({"objects": [CHAIR | {"ywa": 1}]}, "slip for 'yaw'"),
        ({"objects": [CHAIR | {"yaw": 1e300}]}, "object 0.*radians"),
        ({"openings": [WINDOW | {"tpo": 2}]}, "slip for 'top'"),
        ({"mine": json.loads("[" * 70 + "]" * 70)}, "nested deeper than the limit"),
        ({"holes": [[[1, 1]] * 10_000] * 10_000}, "limit of 10,000"),
        ({"format": 2, "floor": None}, "format 2 is newer"),
        ({"floor": [[0, 0], [4, math.nan], [4, 3]]}, "finite number"),
        ({"floor": [[0, 0], ["4,5", 0], [4, 3]]}, "such as 2.5"),
        ({"floor": [[0, 0, 0], [4, 0, 0], [4, 0, 3]]}, r"no area.*\[x, y\]"),
        ({"floor": [[0, 0]] * 10_001}, "limit of 10,000"),
        ({"height": 2600}, "--units"),
        ({"openings": [WINDOW | {"sill": 900}]}, "opening 0.*does not fit"),
        ({"openings": [WINDOW | {"top": 210}]}, "opening 0.*does not fit"),
        ({"openings": [WINDOW | {"top": 0.5}]}, "opening 0.*does not fit"),
        ({"objects": [CHAIR] * 2_001}, "limit of 2,000"),
        ({"objects": [CHAIR | {"size": [1, -1, 1]}]}, "object 0.*above 0"),
        ({"objects": [CHAIR | {"size": [450, 500, 900]}]}, "object 0.*--units"),
        ({"objects": [CHAIR | {"category": "a\ud83d"}]}, "object 0.*broken one"),
        ({"objects": [CHAIR | {"category": "chair\0"}]}, "object 0.*control character"),
        ({"objects": [CHAIR | {"on": 1}]}, "object 0.*index of another"),
        ({"objects": [CHAIR | {"on": 1}, CHAIR | {"on": 0}]}, "rests on itself"),
    ],
)
def test_what_is_ambiguous_is_refused_with_room_and_cause(change, message):
    with pytest.raises(InputError, match=f"^room 'a': .*{message}"):
        room_from_json(FLOOR | change)
