"""Is a room valid and complete? Loads no torch."""

from dataclasses import asdict, dataclass
from typing import Any

from ..core.room import Room
from ..core.room_json import as_room
from .boxes import Box, Boxes
from .essentials import expected, lacking
from .floor import Floor
from .oddities import oddity
from .rules import Rules, infer_supports
from .walkway import unreachable


@dataclass(frozen=True, slots=True)
class Violation:
    rule: str
    objects: tuple[int, ...]
    message: str


@dataclass(frozen=True, slots=True)
class Oddity:
    object: int
    message: str


@dataclass(frozen=True, slots=True)
class Report:
    id: str | int | None
    missing: list[str]
    violations: list[Violation]
    odd: list[Oddity]

    @property
    def valid(self) -> bool:
        return not self.violations

    @property
    def complete(self) -> bool:
        return not self.missing

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "valid": self.valid, "complete": self.complete} | asdict(self)


def check(room: Room | dict[str, Any]) -> Report:
    """Judges a room by the six rules and its type's essentials, and names oddly placed pieces."""
    room = as_room(room)
    return judge(room, Floor(room))


def judge(room: Room, floor: Floor) -> Report:
    """`check`, for a room that is known to be well formed."""
    boxes = boxes_of(room)
    missing = lacking(expected(room.room_type, floor.area), (box.kind for box in boxes))
    causes = ((index, oddity(box, floor, boxes)) for index, box in enumerate(boxes))
    odd = [Oddity(index, f"{piece_name(room, index)} {cause}") for index, cause in causes if cause]
    return Report(room.id, [str(essential) for essential in missing], violations(room, floor, boxes), odd)


def boxes_of(room: Room) -> list[Box]:
    boxes = Boxes(map(Box.of_piece, room.objects))
    infer_supports(boxes)
    return boxes


def piece_name(room: Room, index: int) -> str:
    return f"{room.objects[index].category[:80]} {index}"


def violations(room: Room, floor: Floor, boxes: list[Box]) -> list[Violation]:
    rules = Rules(floor, strict=False)
    indices = {id(box): index for index, box in enumerate(boxes)}
    found, pairs = [], set()
    for index, box in enumerate(boxes):
        for rule, cause, other in rules.breaches(box, boxes):
            message = f"{piece_name(room, index)} {cause}"
            if other is None:
                found.append(Violation(rule, (index,), message))
                continue
            second = indices[id(other)]
            objects = (index, second) if rule == "apart" else (index,)
            if objects[::-1] not in pairs:  # a pair is named once
                pairs.add(objects)
                found.append(Violation(rule, objects, f"{message} {piece_name(room, second)}"))
    doors, pieces = unreachable(floor, boxes)
    found += [Violation("reachable", (), f"the {d.kind} at ({d.x:.2f}, {d.y:.2f}) is cut off") for d in doors]
    for index in (indices[id(box)] for box in pieces):
        found.append(Violation("reachable", (index,), f"{piece_name(room, index)} cannot be walked up to"))
    return found
