"""What requests may hold. No field names a path."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, Field, FiniteFloat, ValidationError, model_validator

from ..core.errors import InputError, unknown_name
from ..core.names import known_name
from ..core.request import Region, Wishes, parse_wanted
from ..core.room import Room
from ..core.room_json import MAX_OBJECTS, UNITS, room_from_json
from ..segment.settings import THRESHOLD

MAX_ROOMS = 100_000  # in one answer

# Every list has a limit, or a long one of wrong entries would become as many error objects.
Name = Annotated[str, Field(max_length=1000)]
Indices = Annotated[list[Annotated[int, Field(ge=0)]], Field(max_length=MAX_OBJECTS)]
Unit = Annotated[Name, AfterValidator(lambda name: known_name("unit", name, UNITS))]
Model = Annotated[Name, AfterValidator(lambda name: known_name("model", name, ("default", "atiss")))]


class Fields(BaseModel):
    @classmethod
    def read(cls, data: Mapping[str, Any]) -> Self:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for name in data:
            if name not in known:
                raise unknown_name("field", name[:80], known)
        try:
            return cls.model_validate(data)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            place = repr(error["loc"][0]) if error["loc"] else "the request"
            raise InputError(f"{place}: {error['msg'].removeprefix('Value error, ')}.") from None


class Rooms(Fields):
    rooms: list[Any] = Field(max_length=MAX_ROOMS)
    room_type: Name | None = Field(None, alias="type")
    units: Unit = "m"
    model: Model = "default"
    catalogue: dict[str, Any] | None = None

    @classmethod
    def parse(cls, body: bytes, query: Mapping[str, str]) -> Self:
        if query:
            raise InputError("this route reads no query. Put the fields into the JSON body.")
        try:
            data = json.loads(body)
        except (ValueError, RecursionError) as error:
            raise InputError(f"the request is not JSON: {str(error)[:200]}. Correct it.") from None
        if not isinstance(data, dict):
            raise InputError('the request is not a JSON object. Send {"rooms": [...]}.')
        return cls.read(data)

    def room(self, index: int) -> Room:
        return room_from_json(self.rooms[index], room_type=self.room_type, units=self.units)


class Seeded(Rooms):
    seed: int = Field(0, ge=0, lt=2**64)


class Furnish(Seeded):
    count: int = Field(1, ge=1)
    wanted: list[Name] = Field([], alias="with", max_length=MAX_OBJECTS)
    unwanted: list[Name] = Field([], alias="without", max_length=MAX_OBJECTS)
    fullness: float = Field(0.5, ge=0, le=1)
    style: Name | None = None
    raw: bool = False

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if self.count * len(self.rooms) > MAX_ROOMS:
            raise ValueError(f"rooms times count is over the limit of {MAX_ROOMS:,}. Ask for fewer")
        return self

    def wishes(self) -> Wishes:
        return Wishes(parse_wanted(self.wanted), tuple(self.unwanted), self.fullness, self.style, self.raw)


class Judge(Seeded):
    likelihood: bool = False  # pieces that the network finds unlikely count as odd too


class Add(Seeded):
    category: Name | None = None
    region: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None

    def region_in_metres(self) -> Region | None:
        if self.region is None:
            return None
        x0, y0, x1, y1 = (value * UNITS[self.units] for value in self.region)
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


class Swap(Rooms):
    objects: list[Indices] = Field(max_length=MAX_ROOMS, fail_fast=True)  # for each room

    @model_validator(mode="after")
    def _one_list_a_room(self) -> Self:
        if len(self.objects) != len(self.rooms):
            raise ValueError("'objects' needs one list of indices for each room")
        return self


class Annotate(Fields):
    """From the query string: the body is the image file."""

    threshold: float = Field(THRESHOLD, ge=0.05, le=1)
    overlay: bool = False
