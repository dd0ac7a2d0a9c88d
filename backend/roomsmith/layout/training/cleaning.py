"""Keeps the faults of users' rooms from being learnt."""

import math
from dataclasses import replace

from ...core.errors import InputError
from ...core.room import Room
from ..boxes import riders_of
from ..check import boxes_of, violations
from ..essentials import expected, lacking
from ..floor import Floor

# Rules about doors and reach are left to the sampler: real homes often break them.
RULES = ("inside", "apart", "supported")
MOST_DROPPED = 1 / 3  # of a room's pieces


def cleaned(room: Room, floor: Floor) -> tuple[Room, list[str]]:
    """The room without the pieces that break a rule, and their faults. Most real rooms have a few.

    Raises InputError if too little of the room would be left to learn from.
    """
    if not room.objects:
        raise InputError(f"{room.name}: it has no objects. Correct the room to train on it.")
    boxes, gone, causes = boxes_of(room), set[int](), []
    for fault in violations(room, floor, boxes):
        if fault.rule in RULES and gone.isdisjoint(fault.objects):
            smallest = min(fault.objects, key=lambda index: math.prod(room.objects[index].size))
            gone |= {smallest, *riders_of(boxes, smallest)}
            causes.append(fault.message)
    if not gone:
        return room, []
    places = {old: new for new, old in enumerate(sorted(set(range(len(boxes))) - gone))}
    kept = tuple(replace(room.objects[old], on=places.get(boxes[old].on)) for old in places)  # type: ignore[arg-type]
    essentials = expected(room.room_type, floor.area)
    before, after = (lacking(essentials, (piece.kind for piece in each)) for each in (room.objects, kept))
    if before != after or len(gone) > MOST_DROPPED * len(boxes):
        raise InputError(f"{room.name}: {causes[0]}. Correct the room to train on it.")
    return replace(room, objects=kept), causes
