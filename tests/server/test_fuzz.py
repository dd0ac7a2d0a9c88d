"""No body, however it was damaged, is answered with a fault of the backend."""

import copy
import io
import json
import math
import random

import pytest
from PIL import Image

NUMBERS = [0, -1, 1, 2, 0.5, 1e-9, 1e-320, 99, 1e5, 1e9, 1e308, -1e308, 2**64, 10**400, math.nan, math.inf]
TEXTS = ["", " ", "0", "1e3", "\0", "\ud800", "../x", "<script>", "=1+1", "방", "chair:0", "x" * 2000, "a/b"]
NAMES = ["atiss", "mm", "passage", "rug", "curtain", "builtin/sofa/99", "user/a", "japandi/-1", "kitchen"]
VALUES = [*NUMBERS, *TEXTS, *NAMES, None, True, [], {}, [[]], [0, 0], [1, 1, 1], {"a": None}]
KEYS = ["on", "like", "asset", "locked", "style", "sill", "top", "holes", "height", "format", "type", "units"]
ASSET = {"id": "user/a", "category": "throne", "like": "chair", "size": [0.5, 0.5, 0.9], "solids": []}
SHARED = {
    "model": "default",
    "catalogue": {"format": 1, "assets": [ASSET | {"surfaces": [[0, 0, 0.4, 0.4, 1]]}]},
}
FIELDS = {
    "furnish": {
        "seed": 1,
        "with": ["throne"],
        "without": ["rug"],
        "fullness": 0,
        "style": "japandi",
        "raw": False,
    },
    "add": {"category": "throne", "region": [0, 0, 3, 3]},
    "check": {"likelihood": True},
    "fix": {"likelihood": True},
    "swap": {"objects": [[0, 1]]},
}
ROOM = {
    "room_type": "office",
    "floor": [[0, 0], [2.5, 0], [2.5, 2], [0, 2]],
    "openings": [{"kind": "door", "a": [0, 0], "b": [0.8, 0]}, {"kind": "window", "a": [0, 1], "b": [0, 2]}],
    "objects": [
        {"category": "desk", "center": [1.8, 1.7, 0.375], "size": [1.2, 0.6, 0.75], "yaw": 0},
        {"category": "vase", "center": [1.8, 1.7, 0.85], "size": [0.1, 0.1, 0.2], "on": 0},
    ],
}


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def damaged_body(rng, route):
    body = copy.deepcopy({"rooms": [ROOM]} | SHARED | FIELDS[route])
    for _ in range(rng.choice((1, 1, 2, 3))):
        node, key = rng.choice(list(places(body)))
        how, value = rng.random(), copy.deepcopy(rng.choice(VALUES))
        if how < 0.1:
            del node[key]
        elif how < 0.35 and isinstance(node, dict):
            node[rng.choice(KEYS)] = value
        elif how < 0.2:
            node.append(copy.deepcopy(node[key]))
        else:
            node[key] = rng.choice(NUMBERS) if how < 0.7 and isinstance(node[key], int | float) else value
    return json.dumps(body).encode()


def damaged_image(rng):
    file, size = io.BytesIO(), rng.choice([(1, 1), (900, 1), (2, 700), (24, 16)])
    kind, modes = rng.choice(
        [("PNG", "1 P LA I;16"), ("JPEG", "L CMYK"), ("WEBP", "RGBA"), ("TIFF", "F I LAB"), ("BMP", "P")]
    )
    Image.new(rng.choice(modes.split()), size).save(file, kind)
    data = bytearray(file.getvalue())
    for _ in range(rng.randrange(4)):
        data[rng.randrange(min(len(data), 200))] = rng.choice((0, 1, 2, 3, 255, rng.randrange(256)))
    return bytes(data)


@pytest.mark.parametrize("count", [25, pytest.param(600, marks=pytest.mark.slow)])
@pytest.mark.parametrize("route", [*FIELDS, "annotate"])
def test_damaged_bodies_are_answered_or_refused(backend, route, count):
    rng, faults, statuses = random.Random(route), [], set()
    for _ in range(count):
        body = damaged_image(rng) if route == "annotate" else damaged_body(rng, route)
        response = backend.call("POST", route, data=body)
        statuses.add(response.status_code)
        if response.status_code not in (200, 400):
            faults.append((response.text, body))
    assert not faults, f"{len(faults)} faults, such as {faults[0]}. The log is {backend.log}"
    assert statuses == {200, 400}
