"""What requests may hold. No field names a path."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError, model_validator

from ..core.errors import InputError, unknown_name
from ..core.request import Wishes, parse_wanted
from ..core.room import Room
from ..core.room_json import room_from_json
from ..segment.settings import THRESHOLD

MAX_ROOMS = 100_000  # in one answer


class Fields(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def read(cls, data: Any) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as invalid:
            error = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
            if error["type"] == "extra_forbidden":
                known = [field.alias or name for name, field in cls.model_fields.items()]
                raise unknown_name("field", error["loc"][0], known) from None
            place = repr(error["loc"][0]) if error["loc"] else "the request"
            raise InputError(f"{place}: {error['msg'].removeprefix('Value error, ')}.") from None


class Rooms(Fields):
    rooms: list[Any] = Field(max_length=MAX_ROOMS)
    room_type: str | None = Field(None, alias="type")
    units: str = "m"
    model: Literal["default", "atiss"] = "default"
    catalogue: dict[str, Any] | None = None

    @classmethod
    def parse(cls, body: bytes) -> Self:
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
    wanted: list[str] = Field([], alias="with")
    unwanted: list[str] = Field([], alias="without")
    fullness: float = Field(0.5, ge=0, le=1)
    style: str | None = None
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
    category: str | None = None
    region: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None


class Swap(Rooms):
    objects: list[list[Annotated[int, Field(ge=0)]]]  # for each room

    @model_validator(mode="after")
    def _one_list_a_room(self) -> Self:
        if len(self.objects) != len(self.rooms):
            raise ValueError("'objects' needs one list of indices for each room")
        return self


class Annotate(Fields):
    """From the query string: the body is the image file."""

    threshold: float = Field(THRESHOLD, ge=0.05, le=1)
    overlay: bool = False
