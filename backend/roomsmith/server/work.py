"""What each route does, from the request's bytes to the answer's JSON. Runs in a worker thread."""

import base64
import io
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from ..core.errors import InputError
from ..core.room import Room
from ..core.room_json import UNITS, room_to_json
from ..layout.check import check
from ..layout.sampling.swap import swap
from . import bodies
from .models import Models

T = TypeVar("T")
Answer = dict[str, Any]


class Abandoned(Exception):
    """The caller has hung up."""


class Work:
    """One request."""

    def __init__(self, models: Models, body: bytes, query: Mapping[str, str]) -> None:
        self._models, self._body, self._query = models, body, query
        self.abandoned = threading.Event()

    def furnish(self) -> Answer:
        asked = bodies.Furnish.parse(self._body)
        wishes, rooms = asked.wishes(), self._each(asked, lambda _, room: room)
        furnisher = self._models.furnisher(asked.model, asked.catalogue)

        def jobs() -> Iterator[tuple[int, Room]]:
            for number in range(len(rooms) * asked.count):
                self._stop_if_abandoned()
                yield number, rooms[number // asked.count]

        answers = []
        for number, room in enumerate(furnisher.furnish(jobs(), asked.seed, wishes)):
            self._stop_if_abandoned()
            if isinstance(room, InputError):
                raise _located(room, number // asked.count, asked)
            answers.append(room_to_json(room))
        return {"rooms": answers}

    def add(self) -> Answer:
        asked = bodies.Add.parse(self._body)
        furnisher = self._models.furnisher(asked.model, asked.catalogue)

        def added(_: int, room: Room) -> Room:
            region = None
            if asked.region:
                x0, y0, x1, y1 = (value * UNITS[asked.units.strip().lower()] for value in asked.region)
                region = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
            return furnisher.add(room, asked.category, asked.seed, region)

        return self._rooms(asked, added)

    def check(self) -> Answer:
        asked = bodies.Judge.parse(self._body)
        judge = self._models.furnisher(asked.model, asked.catalogue).check if asked.likelihood else check
        return {"reports": self._each(asked, lambda _, room: judge(room).to_json())}

    def fix(self) -> Answer:
        asked = bodies.Judge.parse(self._body)
        furnisher = self._models.furnisher(asked.model, asked.catalogue)
        return self._rooms(
            asked, lambda _, room: furnisher.fix(room, asked.seed, likelihood=asked.likelihood)
        )

    def swap(self) -> Answer:
        asked = bodies.Swap.parse(self._body)
        catalogue = self._models.catalogue(asked.catalogue)
        return self._rooms(asked, lambda index, room: swap(room, asked.objects[index], catalogue))

    def annotate(self) -> Answer:
        from ..segment.images import read_image
        from ..segment.overlay import draw_overlay

        asked = bodies.Annotate.read(dict(self._query))
        image = read_image(self._body)
        annotator = self._models.annotator()
        found = [detection for detection in annotator(image) if detection.score >= asked.threshold]
        answer: Answer = {
            "images": [{"id": 1, "width": image.shape[1], "height": image.shape[0]}],
            "categories": [{"id": number, "name": name} for number, name in annotator.categories.items()],
            "annotations": [{"id": number} | d.to_coco(1) for number, d in enumerate(found, 1)],
        }
        if asked.overlay:
            masks, names, scores = (
                (d.mask for d in found),
                [d.category for d in found],
                [d.score for d in found],
            )
            picture = io.BytesIO()
            draw_overlay(image, masks, names, scores).save(picture, "PNG", compress_level=1)
            answer["overlay"] = base64.b64encode(picture.getvalue()).decode()
        return answer

    def _rooms(self, asked: bodies.Rooms, change: Callable[[int, Room], Room]) -> Answer:
        return {"rooms": [room_to_json(room) for room in self._each(asked, change)]}

    def _each(self, asked: bodies.Rooms, treat: Callable[[int, Room], T]) -> list[T]:
        results = []
        for index in range(len(asked.rooms)):
            self._stop_if_abandoned()
            try:
                results.append(treat(index, asked.room(index)))
            except InputError as error:
                raise _located(error, index, asked) from None
        return results

    def _stop_if_abandoned(self) -> None:
        if self.abandoned.is_set():
            raise Abandoned


def _located(error: InputError, index: int, asked: bodies.Rooms) -> InputError:
    return InputError(f"entry {index + 1}: {error}") if len(asked.rooms) > 1 else error
