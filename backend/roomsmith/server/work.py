"""What each route does, from the request's bytes to the answer's JSON. Runs in a worker thread."""

import base64
import io
import json
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import takewhile
from typing import Any, TypeVar

from ..core.errors import InputError
from ..core.room import Room
from ..core.room_json import room_to_json
from ..layout.check import Report, judge
from ..layout.floor import Floor
from ..layout.sampling.swap import swap
from . import bodies
from .models import Models

T = TypeVar("T")
Answer = str  # JSON
MAX_ANSWER = 2**30  # bytes


class Abandoned(Exception):
    """The caller has hung up."""


class Work:
    """One request."""

    def __init__(self, models: Models, body: bytes, query: Mapping[str, str]) -> None:
        self._models, self._body, self._query = models, body, query
        self.abandoned = threading.Event()

    def furnish(self) -> Answer:
        asked = bodies.Furnish.parse(self._body, self._query)
        wishes, jobs = asked.wishes(), self._jobs(asked, asked.count)
        furnisher = self._models.furnisher(asked.model, asked.catalogue)
        return self._made(asked, furnisher.furnish(jobs, asked.seed, wishes), asked.count)

    def add(self) -> Answer:
        asked = bodies.Add.parse(self._body, self._query)
        region, jobs = asked.region_in_metres(), self._jobs(asked)
        furnisher = self._models.furnisher(asked.model, asked.catalogue)
        return self._made(asked, furnisher.add_to_each(jobs, asked.category, asked.seed, region))

    def check(self) -> Answer:
        asked = bodies.Judge.parse(self._body, self._query)
        check = self._models.furnisher(asked.model, asked.catalogue).check if asked.likelihood else _by_rules
        return _listed("reports", self._each(asked, lambda _, room: check(room).to_json()))

    def fix(self) -> Answer:
        asked = bodies.Judge.parse(self._body, self._query)
        furnisher = self._models.furnisher(asked.model, asked.catalogue)
        return self._rooms(
            asked, lambda _, room: furnisher.fix(room, asked.seed, likelihood=asked.likelihood)
        )

    def swap(self) -> Answer:
        asked = bodies.Swap.parse(self._body, self._query)
        catalogue = self._models.catalogue(asked.catalogue)
        return self._rooms(asked, lambda index, room: swap(room, asked.objects[index], catalogue))

    def annotate(self) -> Answer:
        from ..segment.images import read_image
        from ..segment.overlay import draw_detections

        asked = bodies.Annotate.read(self._query)
        image = read_image(self._body)
        annotator = self._models.annotator()
        found = annotator.at(asked.threshold)(image)
        answer: dict[str, Any] = {
            "images": [{"id": 1, "width": image.shape[1], "height": image.shape[0]}],
            "categories": [{"id": number, "name": name} for number, name in annotator.categories.items()],
            "annotations": [{"id": number} | d.to_coco(1) for number, d in enumerate(found, 1)],
        }
        if asked.overlay:
            picture = io.BytesIO()
            draw_detections(image, found, asked.threshold).save(picture, "PNG", compress_level=1)
            answer["overlay"] = base64.b64encode(picture.getvalue()).decode()
        return json.dumps(answer)

    def _jobs(self, asked: bodies.Rooms, count: int = 1) -> Iterable[tuple[int, Room]]:
        """All rooms are read at once, so that a slip in the last is refused before any work."""
        rooms = list(self._each(asked, lambda _, room: room))
        numbers = takewhile(lambda _: not self.abandoned.is_set(), range(len(rooms) * count))
        return ((number, rooms[number // count]) for number in numbers)

    def _made(self, asked: bodies.Rooms, results: Iterable[Room | InputError], count: int = 1) -> Answer:
        def rooms() -> Iterator[Room]:
            for number, room in enumerate(results):
                self.stop_if_abandoned()
                if isinstance(room, InputError):
                    raise _located(room, number // count, asked)
                yield room
            self.stop_if_abandoned()

        return _listed("rooms", map(room_to_json, rooms()))

    def _rooms(self, asked: bodies.Rooms, change: Callable[[int, Room], Room]) -> Answer:
        return _listed("rooms", map(room_to_json, self._each(asked, change)))

    def _each(self, asked: bodies.Rooms, treat: Callable[[int, Room], T]) -> Iterator[T]:
        for index in range(len(asked.rooms)):
            self.stop_if_abandoned()
            try:
                yield treat(index, asked.room(index))
            except InputError as error:
                raise _located(error, index, asked) from None

    def stop_if_abandoned(self) -> None:
        if self.abandoned.is_set():
            raise Abandoned


def _by_rules(room: Room) -> Report:
    """As `roomsmith.check`, which would read the room a second time."""
    return judge(room, Floor(room))


def _listed(name: str, entries: Iterable[Any]) -> Answer:
    """Each entry becomes text as it comes, which takes far less memory."""
    texts, size = [], 0
    for text in map(json.dumps, entries):
        size += len(text)
        if size > MAX_ANSWER:
            raise InputError(
                f"the answer is over the limit of {MAX_ANSWER // 2**30} GiB. Ask for fewer rooms."
            )
        texts.append(text)
    return f'{{"{name}": [{", ".join(texts)}]}}'


def _located(error: InputError, index: int, asked: bodies.Rooms) -> InputError:
    return InputError(f"entry {index + 1}: {error}") if len(asked.rooms) > 1 else error
