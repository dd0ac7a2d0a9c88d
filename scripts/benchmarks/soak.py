"""A long mixed run against one backend: are all answers right, and does its memory stay level?

    python scripts/benchmarks/soak.py [--minutes 120] [--share 1]

Requests furnish, edit and annotate, are bad or too large, or hang up; now and then eight go at once. Some
are asked again and again, and must get what Python gave for them. The others are new each time, so that
caches fill, and their answers are checked for sense. Exits with 1 after a failure, or if the backend's
memory at the end is not within 10% of its level after ten minutes.
"""

import argparse
import base64
import http.client
import io
import json
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from subprocess import Popen
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import psutil
from PIL import Image

from roomsmith.core.assets import Shape
from roomsmith.core.categories import CATEGORIES
from roomsmith.core.client import MAX_REQUEST
from roomsmith.core.listings import Listing
from roomsmith.core.request import Wishes, parse_wanted
from roomsmith.core.room import Room
from roomsmith.core.room_json import room_from_json, room_to_json
from roomsmith.layout.check import check
from roomsmith.layout.floors import random_floor
from roomsmith.layout.furnish import Furnisher
from roomsmith.library.catalogue import Catalogue
from roomsmith.segment.annotate import Annotator
from roomsmith.segment.settings import THRESHOLD

PATIENCE = 900  # seconds, for one answer
SETTLED_MINUTES = 10
PICTURES = sorted((Path(__file__).parents[2] / "docs" / "images").glob("*.jpg"))
Random = np.random.Generator
Json = dict[str, Any]
say = partial(print, flush=True)


def furnish_request(rng: Random) -> Json:
    rooms = [room_to_json(random_floor(rng)) for _ in range(rng.choice((1, 1, 1, 2, 5)))]
    options = {
        "count": 2,
        "with": [f"{rng.choice(('plant', 'chair', 'desk'))}:{rng.integers(1, 3)}"],
        "without": [str(rng.choice(("rug", "pillow", "curtain")))],
        "fullness": rng.random(),
        "model": "atiss",
        "catalogue": random_catalogue(rng),
    }
    chosen = {name: value for name, value in options.items() if rng.random() < 0.2}
    return {"rooms": rooms, "seed": int(rng.integers(2**32))} | chosen


def random_catalogue(rng: Random) -> Json:
    listings = []
    for kind in map(str, rng.choice(("wardrobe", "sofa", "chair", "plant"), rng.integers(1, 200))):
        width, depth, height = rng.uniform(CATEGORIES[kind].smallest, CATEGORIES[kind].largest).tolist()
        listings.append(Listing(f"user/{rng.bytes(8).hex()}", kind, kind, (width, depth, height), Shape()))
    return Catalogue(listings).to_json()


def furnished_in_python(request: Json, furnishers: dict[str, Furnisher]) -> Json:
    furnisher = furnishers[request.get("model", "default")]
    if "catalogue" in request:
        furnisher = furnisher.using(Catalogue.from_json(request["catalogue"]))
    rooms = [room_from_json(room) for room in request["rooms"] for _ in range(request.get("count", 1))]
    wanted, unwanted = parse_wanted(request.get("with", ())), tuple(request.get("without", ()))
    wishes = Wishes(wanted, unwanted, request.get("fullness", 0.5))
    made = furnisher.furnish(enumerate(rooms), request["seed"], wishes)
    return {"rooms": [room_to_json(room) for room in made if isinstance(room, Room)]}


def random_image(rng: Random) -> tuple[bytes, tuple[int, int]]:
    """A part of one of the manual's pictures, from 100 to 2,400 pixels along each side."""
    width, height = (int(100 * 24 ** rng.beta(2, 2)) for _ in range(2))
    with Image.open(PICTURES[rng.integers(len(PICTURES))]) as picture:
        scale = min(picture.width / width, picture.height / height) * rng.uniform(0.3, 0.99)
        x, y = rng.random(2) * (picture.width - scale * width, picture.height - scale * height)
        image = picture.resize((width, height), box=(x, y, x + scale * width, y + scale * height))
    file = io.BytesIO()
    image.convert(rng.choice(("RGB", "RGB", "L"))).save(file, rng.choice(("JPEG", "JPEG", "BMP", "TIFF")))
    return file.getvalue(), (width, height)


def expect(holds: object, what: object) -> None:
    if not holds:
        raise AssertionError(str(what)[:500])


class Caller:
    """Each public method that takes a random stream is one kind of request."""

    def __init__(self, url: str, token: str, rng: Random) -> None:
        self.address, self.token = urlsplit(url).netloc, token
        furnishers = {model: Furnisher(model, "cpu") for model in ("default", "atiss")}
        requests = [furnish_request(rng) for _ in range(16)]
        self.rooms = [(request, furnished_in_python(request, furnishers)) for request in requests]
        annotator, images = Annotator(device="cpu"), [random_image(rng)[0] for _ in range(4)]
        self.images = [
            (image, [found.to_coco(1) for found in annotator(image) if found.score >= THRESHOLD])
            for image in images
        ]
        expect(any(found for _, found in self.images), "the known images hold nothing to find")
        bomb = io.BytesIO()
        Image.new("1", (11_000, 11_000)).save(bomb, "PNG")
        self.bomb = bomb.getvalue()

    def known_rooms(self, rng: Random) -> None:
        request, answer = self.rooms[rng.integers(len(self.rooms))]
        expect(self._post("furnish", request) == answer, "not the rooms that Python gave")

    def known_image(self, rng: Random) -> None:
        image, found = self.images[rng.integers(len(self.images))]
        numbered = [{"id": number} | entry for number, entry in enumerate(found, 1)]
        expect(self._post("annotate", image)["annotations"] == numbered, "not the masks that Python gave")

    def new_rooms(self, rng: Random) -> None:
        request = furnish_request(rng)
        rooms = self._post("furnish", request)["rooms"]
        expect(len(rooms) == len(request["rooms"]) * request.get("count", 1), "rooms are missing")
        self._expect_valid(rooms)

    def new_image(self, rng: Random) -> None:
        (image, size), overlay = random_image(rng), rng.random() < 0.3
        answer = self._post(f"annotate?threshold={rng.uniform(0.05, 0.6)}&overlay={overlay}", image)
        expect((answer["images"][0]["width"], answer["images"][0]["height"]) == size, answer["images"])
        expect(all(a["segmentation"]["size"] == [size[1], size[0]] for a in answer["annotations"]), size)
        expect(not overlay or Image.open(io.BytesIO(base64.b64decode(answer["overlay"]))).size == size, size)

    def edit(self, rng: Random) -> None:
        request, answer = self.rooms[rng.integers(len(self.rooms))]
        room, seed = answer["rooms"][0], int(rng.integers(2**32))
        body = {"rooms": [room], "catalogue": request.get("catalogue")}
        expect(self._post("check", body | {"likelihood": True})["reports"][0]["valid"], room)
        swapped = [int(rng.integers(len(room["objects"])))] if room["objects"] else []
        edits: Json = {"add": {"seed": seed}, "fix": {"likelihood": True}, "swap": {"objects": [swapped]}}
        for route, fields in edits.items():
            self._expect_valid(self._post(route, body | fields)["rooms"])

    def bad(self, rng: Random) -> None:
        request, (image, _) = furnish_request(rng), self.images[0]
        crossed = {"room_type": "office", "floor": [[0, 0], [4, 3], [4, 0], [0, 4]]}
        cases: list[tuple[str, Json | bytes, int, dict[str, str]]] = [
            ("furnish", rng.bytes(int(rng.integers(10**6))), 400, {}),
            ("furnish", request | {rng.bytes(8).hex(): 1}, 400, {}),
            ("furnish", request | {"with": [rng.bytes(8).hex()]}, 400, {}),
            ("furnish", request | {"rooms": [crossed, *request["rooms"]]}, 400, {}),
            ("check", {"rooms": [crossed | {"floor": rng.random((10_001, 2)).tolist()}]}, 400, {}),
            ("annotate", image[:100], 400, {}),
            ("annotate", self.bomb, 400, {}),
            ("furnish", request, 401, {"Authorization": f"Bearer {rng.bytes(16).hex()}"}),
            ("furnish", request, 403, {"Origin": "null"}),
            ("furnish", request, 415, {"Content-Encoding": "gzip"}),
            (rng.bytes(8).hex(), request, 404, {}),
        ]
        route, body, status, headers = cases[rng.integers(len(cases))]
        expect(self._post(route, body, status, headers)["detail"], "no cause is named")

    def too_large(self, rng: Random) -> None:
        if rng.random() < 0.5:
            self._post("furnish", b"", 413, {"Content-Length": str(MAX_REQUEST + 1)})
        else:
            self._post("annotate", (bytes(2**20) for _ in range(MAX_REQUEST // 2**20 + 1)), 413)

    def hang_up(self, rng: Random) -> None:
        """During the work, or half-way through sending the request."""
        cases: list[tuple[str, Json | bytes, dict[str, str]]] = [
            ("furnish", furnish_request(rng) | {"count": 10_000}, {}),
            ("annotate", random_image(rng)[0], {}),
            ("furnish", bytes(10**6), {"Content-Length": str(2 * 10**6)}),
        ]
        with closing(self._send(*cases[rng.integers(len(cases))])):
            time.sleep(rng.uniform(0, 0.3))

    def eight_at_once(self, rng: Random) -> None:
        kinds = [*[self.known_rooms] * 5, self.known_image, self.bad, self.hang_up]
        with ThreadPoolExecutor(len(kinds)) as pool:
            list(pool.map(lambda kind, stream: kind(stream), kinds, rng.spawn(len(kinds))))

    def wait_until_quiet(self) -> None:
        """Fails if work that was hung up on goes on."""
        deadline = time.monotonic() + PATIENCE
        while self._post("status", None)["requests"]:
            expect(time.monotonic() < deadline, "a cancelled request is still running")
            time.sleep(0.2)

    def _expect_valid(self, rooms: list[Json]) -> None:
        for room in rooms:
            expect(check(room_from_json(room)).valid, room)

    def _send(
        self, route: str, body: Json | bytes | Iterable[bytes] | None, headers: dict[str, str]
    ) -> http.client.HTTPConnection:
        connection = http.client.HTTPConnection(self.address, timeout=PATIENCE)
        connection.request(
            "GET" if body is None else "POST",
            f"/v1/{route}",
            json.dumps(body).encode() if isinstance(body, dict) else body,
            {"Authorization": f"Bearer {self.token}"} | headers,
        )
        return connection

    def _post(self, route: str, body: Any, status: int = 200, headers: dict[str, str] | None = None) -> Json:
        with closing(self._send(route, body, headers or {})) as connection:
            response = connection.getresponse()
            text = response.read()
        expect(response.status == status, f"/v1/{route}: {response.status}, not {status}: {text!r}")
        return json.loads(text)


ROUND = {
    "known_rooms": 4,
    "new_rooms": 6,
    "known_image": 1,
    "new_image": 4,
    "edit": 2,
    "bad": 10,
    "too_large": 1,
    "hang_up": 2,
    "eight_at_once": 1,
}


def soak(caller: Caller, backend: psutil.Process, minutes: float, share: float, rng: Random) -> bool:
    """Memory is read once a minute, a few seconds after a request. It leaves out the libraries' pages, which
    the system takes back when it likes: that could hide a leak."""

    def processor_seconds() -> float:
        return sum(backend.cpu_times()[:2]) + time.process_time()

    counts: Counter[str] = Counter()
    megabytes: dict[int, float] = {}
    kinds: list[str] = []
    failures = 0
    start, spent, minute = time.monotonic(), processor_seconds(), 0
    while minute < minutes:
        kinds = kinds or list(rng.permutation(list(Counter(ROUND).elements())))
        kind = str(kinds.pop())
        counts[kind] += 1
        try:
            getattr(caller, kind)(rng)
            caller.wait_until_quiet()
        except Exception:
            failures += 1
            say(f"FAILED: {kind}\n{traceback.format_exc()}")
        time.sleep(max(0, start + (processor_seconds() - spent) / share - time.monotonic()))
        if (now := int((time.monotonic() - start) / 60)) > minute:
            time.sleep(3)
            memory = backend.memory_info()
            minute, megabytes[now] = now, (memory.rss - getattr(memory, "shared", 0)) / 2**20
            say(
                f"minute {minute}: {megabytes[minute]:.0f} MiB of {memory.rss / 2**20:.0f} resident, "
                f"{backend.num_threads()} threads, {len(backend.net_connections())} sockets, "
                f"{counts.total()} turns, {failures} failures"
            )
    first = min((m for m in megabytes if m >= SETTLED_MINUTES), default=min(megabytes))
    change = megabytes[minute] / megabytes[first] - 1
    say(f"Turns: {', '.join(f'{count} {kind}' for kind, count in counts.most_common())}")
    say(f"Failures: {failures}. The backend's processor time: {sum(backend.cpu_times()[:2]):.0f} s")
    say(f"Memory: {megabytes[first]:.0f} MiB at minute {first}, {megabytes[minute]:.0f} MiB at the end")
    say(f"Change: {change:+.1%}")
    return not failures and abs(change) <= 0.1


def main(minutes: float, share: float, folder: Path) -> bool:
    file, log, rng = folder / "connection.json", folder / "log", np.random.default_rng(0)
    command = [sys.executable, "-m", "roomsmith", "serve", "--device", "cpu", "--connection-file", str(file)]
    with log.open("wb") as output, Popen(command, stdout=output, stderr=output) as process:
        try:
            while not file.exists():
                expect(process.poll() is None, log.read_text())
                time.sleep(0.1)
            caller = Caller(**json.loads(file.read_bytes()), rng=rng)
            say(f"{time.strftime('%H:%M:%S')}: the backend is process {process.pid}")
            passed = soak(caller, psutil.Process(process.pid), minutes, share, rng)
        finally:
            process.terminate()
    say(f"The backend's log:\n{log.read_text()}")
    return passed and "Traceback" not in log.read_text()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=120)
    parser.add_argument("--share", type=float, default=1, help="of one core, for caller and backend together")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="roomsmith-") as scratch:
        sys.exit(not main(arguments.minutes, arguments.share, Path(scratch)))
