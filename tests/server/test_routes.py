import base64
import http.client
import io
import json
import math
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image

import roomsmith
from roomsmith.core.request import Wishes
from roomsmith.core.room_json import room_from_json, room_to_json
from roomsmith.layout.furnish import Furnisher
from roomsmith.library.catalogue import Catalogue
from roomsmith.server.models import Models
from roomsmith.server.work import Work


def index_of(room, *categories):
    return next(index for index, piece in enumerate(room["objects"]) if piece["category"] in categories)


def noise(seed):
    file = io.BytesIO()
    Image.fromarray(np.random.default_rng(seed).integers(0, 255, (48, 64, 3), np.uint8)).save(file, "JPEG")
    return file.getvalue()


def test_http_gives_the_room_that_python_gives(backend, bedroom, furnished):
    assert furnished == room_to_json(roomsmith.furnish(bedroom, seed=1, device="cpu"))
    (report,) = backend.post("check", rooms=[furnished])["reports"]
    assert report["valid"] and report["complete"]
    assert backend.status()["device"] == "cpu"


def test_wishes_count_and_unknown_keys_go_through(backend, floor):
    wishes = {"with": ["plant:2"], "without": ["pillow"], "style": "Mid Century", "count": 2}
    rooms = backend.post("furnish", rooms=[floor | {"client": "\ud800"}], **wishes)["rooms"]
    assert len(rooms) == 2 and rooms[0]["objects"] != rooms[1]["objects"]
    for room in rooms:
        categories = [piece["category"] for piece in room["objects"]]
        assert categories.count("plant") >= 2 and "pillow" not in categories
        assert room["style"].startswith("mid_century/") and room["client"] == "\ud800"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": -1}, "'seed'"),
        ({"sead": 1}, "Did you mean 'seed'"),
        ({"with": ["sofaa"]}, "Did you mean 'sofa'"),
        ({"style": "plaid"}, "style"),
        ({"count": 10**9}, "limit"),
        ({"units": "furlong"}, "unit"),
        ({"rooms": 3}, "'rooms'"),
        ({"rooms": [3]}, "JSON object"),
        ({"catalogue": {"format": 99}}, "catalogue"),
        ({"rooms": [{"floor": [[0, 0], [4, 3], [4, 0], [0, 4]], "room_type": "office"}]}, "crosses itself"),
        ({"rooms": [{"floor": [[0, 0], [4e3, 0], [0, 3e3]], "room_type": "office"}]}, "units"),
    ],
)
def test_bad_input_is_answered_with_its_cause(backend, floor, change, cause):
    response = backend.call("POST", "furnish", json={"rooms": [floor]} | change)
    assert response.status_code == 400 and cause in response.json()["detail"]


@pytest.mark.parametrize("route", ["furnish", "add", "check", "fix", "swap", "annotate"])
def test_junk_is_bad_input(backend, route):
    for body in (b"", b"{", b"[]", b"\xff\xfe\xfd", b"[" * 100_000, b'{"rooms": ' + b"9" * 5000 + b"}"):
        assert backend.call("POST", route, data=body).status_code == 400


def test_add_places_a_category_in_a_region(backend, floor):
    (room,) = backend.post("add", rooms=[floor], category="plant", region=[4, 3.5, 2, 1.75])["rooms"]
    (plant,) = room["objects"]
    assert plant["category"] == "plant" and plant["center"][0] >= 2 and plant["center"][1] >= 1.75


def test_fix_mends_what_check_names(backend, floor):
    dresser = {"category": "dresser", "center": [0.75, 0.3, 0.4], "size": [0.8, 0.4, 0.8]}
    room = floor | {"objects": [dresser]}
    assert "doors" in [v["rule"] for v in backend.post("check", rooms=[room])["reports"][0]["violations"]]
    fixed = backend.post("fix", rooms=[room], likelihood=True)["rooms"]
    assert backend.post("check", rooms=fixed, likelihood=True)["reports"][0]["valid"]


@pytest.mark.parametrize("model", ["default", "atiss"])
def test_each_model_completes_places_suggests_and_corrects_as_in_python(backend, floor, model):
    dresser = {"category": "dresser", "center": [0.75, 0.3, 0.4], "size": [0.8, 0.4, 0.8]}  # at the door
    given, furnisher = floor | {"objects": [dresser]}, Furnisher(model, "cpu")
    room = room_from_json(given)
    cases = [
        ("furnish", {"fullness": 0}, next(furnisher.furnish([(0, room)], 2, Wishes(fullness=0)))),
        ("add", {"category": "plant"}, furnisher.add(room, "plant", 2)),
        ("add", {"region": [2, 1, 4, 3.5]}, furnisher.add(room, None, 2, (2, 1, 4, 3.5))),
        ("fix", {"likelihood": True}, furnisher.fix(room, 2, likelihood=True)),
    ]
    for route, fields, expected in cases:
        answer = backend.post(route, rooms=[given], model=model, seed=2, **fields)
        assert answer["rooms"] == [room_to_json(expected)] and expected.objects != room.objects


def test_likelihood_reaches_the_network_only_when_asked_for(floor, monkeypatch):
    monkeypatch.setattr("roomsmith.layout.sampling.likelihood.MARGIN", -math.inf)  # everything is unlikely
    plant = {"category": "plant", "center": [3.6, 3.1, 0.5], "size": [0.4, 0.4, 1]}
    models = Models("cpu", "default", None, Catalogue())
    for likelihood in (False, True):
        body = json.dumps({"rooms": [floor | {"objects": [plant]}], "likelihood": likelihood}).encode()
        work = Work(models, body, {})
        assert bool(json.loads(work.check())["reports"][0]["odd"]) == likelihood
        assert (json.loads(work.fix())["rooms"][0]["objects"][0]["center"] != plant["center"]) == likelihood


def test_swapping_changes_the_asset_and_keeps_the_room_valid(backend, furnished):
    room, bed = furnished, index_of(furnished, "double_bed", "single_bed")
    assets = {room["objects"][bed]["asset"]}
    for _ in range(3):
        (room,) = backend.post("swap", rooms=[room], objects=[[bed]])["rooms"]
        assets.add(room["objects"][bed]["asset"])
        assert roomsmith.check(room_from_json(room)).valid
    assert len(assets) == 4
    assert backend.call("POST", "swap", json={"rooms": [room], "objects": [[999]]}).status_code == 400


def test_annotate_answers_coco_and_an_overlay(backend):
    answer = backend.call("POST", "annotate?threshold=0.05&overlay=true", data=noise(0)).json()
    assert answer["annotations"] and all(a["segmentation"]["size"] == [48, 64] for a in answer["annotations"])
    assert Image.open(io.BytesIO(base64.b64decode(answer["overlay"]))).size == (64, 48)


def test_eight_clients_at_once_get_what_each_gets_alone(backend, floor, furnished):
    calls = [("furnish", {"json": {"rooms": [floor], "seed": seed}}) for seed in range(3)]
    calls += [
        ("furnish", {"json": {"rooms": [floor], "model": "atiss", "fullness": 0}}),
        ("furnish", {"json": {"rooms": [floor, 3]}}),
        ("add", {"json": {"rooms": [furnished], "category": "plant"}}),
        *(("annotate?threshold=0.05", {"data": noise(seed)}) for seed in range(2)),
    ]

    def ask(call):
        return backend.call("POST", call[0], **call[1]).json()

    alone = [ask(call) for call in calls]
    assert ["detail" in answer for answer in alone] == [number == 4 for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, calls)) == alone


def test_hanging_up_drops_the_work_and_harms_no_one(backend, floor, furnished, until):
    connection = http.client.HTTPConnection(urlsplit(backend.url).netloc)
    body = json.dumps({"rooms": [floor], "count": 100_000})
    headers = {"Authorization": f"Bearer {backend.token}"}
    connection.request("POST", "/v1/furnish", body, headers)
    until(lambda: backend.status()["requests"] == 1)
    connection.close()
    connection.request("POST", "/v1/annotate", b"half", headers | {"Content-Length": "8"})
    connection.close()
    until(lambda: backend.status()["requests"] == 0)
    assert backend.post("furnish", rooms=[floor], seed=1)["rooms"] == [furnished]
    assert "Traceback" not in backend.log.read_text()
