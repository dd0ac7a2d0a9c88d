"""Bodies as people really send them, and bodies past each limit."""

import gzip
import io
import json
import math
import sys

import psutil
import pytest
from PIL import Image

import roomsmith
from roomsmith.core.errors import InputError
from roomsmith.core.room_json import room_from_json
from roomsmith.server import work

CORNERS = [[0, 0], [4, 0], [4, 3.5], [0, 3.5]]
DOOR = {"kind": "door", "a": [0.3, 0], "b": [1.2, 0]}
CLEAN = {"id": "flat-3", "room_type": "living_room", "floor": CORNERS, "openings": [DOOR]}
BOX = {"category": "plant", "center": [2, 2, 0.5], "size": [0.4, 0.4, 1]}


def circle(points):
    return [
        [2.5 * math.cos(math.tau * n / points), 2.5 * math.sin(math.tau * n / points)] for n in range(points)
    ]


def far(point):
    return [point[0] + 4_500_000, point[1] + 5_400_000]


def furnish(backend, room):
    return backend.post("furnish", rooms=[room], fullness=0)["rooms"][0]


def refusal(backend, route, status=400, **options):
    response = backend.call("POST", route, **options)
    assert response.status_code == status, response.text
    return response.json()["detail"]


@pytest.fixture(scope="module")
def clean(backend):
    return furnish(backend, CLEAN)


@pytest.mark.parametrize(
    "change",
    [
        {"floor": CORNERS[::-1]},
        {"floor": [*CORNERS, CORNERS[0]]},
        {"floor": [[0, 0], [2, 0], [4, 0], [4, 0], [4, 3.5], [0, 3.5]]},
        {"floor": [[0, 0], [4, 0], [4, 2], [4.0001, 2], [4, 2.0001], [4, 3.5], [0, 3.5]]},
        {"floor": [[x, y, 0] for x, y in CORNERS]},
        {"floor": [[str(x), str(y)] for x, y in CORNERS], "room_type": "Living Room"},
        {"openings": [DOOR | {"a": [1.2, -0.06], "b": [0.3, -0.06]}]},
    ],
)
def test_a_messy_floor_is_furnished_as_the_clean_one_is(backend, clean, change):
    assert furnish(backend, CLEAN | change)["objects"] == clean["objects"]


@pytest.mark.parametrize(
    "change",
    [
        {"floor": circle(2000), "openings": []},
        {"floor": [far(p) for p in CORNERS], "openings": [DOOR | {end: far(DOOR[end]) for end in "ab"}]},
        {"openings": [DOOR, DOOR | {"a": [0.9, 0], "b": [1.8, 0]}, DOOR | {"kind": "window"}]},
    ],
)
def test_an_awkward_floor_gets_a_valid_room(backend, change):
    report = roomsmith.check(room_from_json(furnish(backend, CLEAN | change)))
    assert report.valid and report.complete


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"floor": [[0, 0], [4, 3], [4, 0], [0, 4]]}, "crosses itself"),
        ({"floor": [[1000 * x, 1000 * y] for x, y in CORNERS]}, "units"),
        ({"floor": [[0, 0], [4, math.nan], [0, 4]]}, "finite"),
        ({"openings": [DOOR | {"a": [1, 2], "b": [2, 2]}]}, "along a wall"),
        ({"objects": [BOX | {"size": [-1, 1, 1]}]}, "above 0"),
        ({"objects": [BOX | {"on": 1}, BOX | {"on": 0}]}, "rests on itself"),
        ({"heigth": 3}, "'height'"),
        ({"room_type": "bedrom"}, "'bedroom'"),
    ],
)
def test_an_ambiguous_room_is_named_with_the_cause(backend, change, cause):
    detail = refusal(backend, "furnish", data=json.dumps({"rooms": [CLEAN | {"id": 1}, CLEAN | change]}))
    assert "entry 2" in detail and "'flat-3'" in detail and cause in detail


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_body_may_be_saved_on_windows(backend, clean, encoding):
    body = {
        "rooms": [CLEAN | {"id": "방 데이터"}],
        "seed": "0",
        "fullness": "0",
        "units": "M",
        "model": "Default",
    }
    text = json.dumps(body, indent=1, ensure_ascii=False).replace("\n", "\r\n\r\n")
    answer = backend.call("POST", "furnish", data=text.encode(encoding)).json()
    assert answer["rooms"] == [clean | {"id": "방 데이터"}]


def test_a_slip_in_the_address_is_not_ignored(backend):
    assert "'/v1/furnish'" in refusal(backend, "furnsh", 404)
    assert "JSON body" in refusal(backend, "furnish?seed=3", json={"rooms": [CLEAN]})
    assert "'threshold'" in refusal(backend, "annotate?treshold=0.5")


@pytest.fixture
def capped(backend, clean):
    """The backend, which may take only 400 MiB more than it has."""
    if sys.platform != "linux":
        pytest.skip("limits another process")
    process = psutil.Process(backend.process.pid)
    before = process.rlimit(psutil.RLIMIT_DATA)
    process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + 400 * 2**20, before[1]))
    yield backend
    process.rlimit(psutil.RLIMIT_DATA, before)
    assert furnish(backend, CLEAN) == clean


def test_each_limit_of_a_room_is_named_under_a_memory_cap(capped):
    cases = {
        "10,000": {"floor": [[0, 0]] * 500_000},
        "2,000 m²": {"floor": [[0, 0], [50, 0], [50, 41], [0, 41]]},
        "2,001": {"objects": [BOX] * 2001},
    }
    for limit, change in cases.items():
        for route in ("furnish", "check"):
            assert limit in refusal(capped, route, json={"rooms": [CLEAN | change]})
    for field in ("with", "rooms"):
        assert field in refusal(capped, "furnish", json={"rooms": [], field: [0] * 2_000_000})


def test_bombs_are_refused_under_a_memory_cap(capped):
    image = io.BytesIO()
    Image.new("1", (14_000, 12_000)).save(image, "PNG", compress_level=1)
    assert "100 megapixels" in refusal(capped, "annotate", data=image.getvalue())
    assert "64 MiB" in refusal(capped, "furnish", 413, data=(b" " * 2**20 for _ in range(65)))
    packed, headers = gzip.compress(b" " * 2**20) * 1000, {"Content-Encoding": "gzip"}
    assert "compressed" in refusal(capped, "furnish", 415, data=packed, headers=headers)
    assert "not JSON" in refusal(capped, "furnish", data=packed)
    assert "memory" in refusal(capped, "furnish", 413, data=b'{"rooms": [' + b"[]," * 10**7)


def test_an_answer_has_a_limit_too(monkeypatch):
    monkeypatch.setattr(work, "MAX_ANSWER", 1000)
    with pytest.raises(InputError, match="fewer rooms"):
        work._listed("rooms", iter(lambda: CLEAN, None))
