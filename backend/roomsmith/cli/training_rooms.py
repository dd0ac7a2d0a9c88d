"""The DATA of `train layout` and `evaluate layout`."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from ..core.errors import InputError
from ..core.room import Room
from ..layout.floor import Floor
from . import options

T = TypeVar("T")

future = click.option("--future", type=options.PATH, help="The 3D-FUTURE folder, when DATA is raw 3D-FRONT.")


def usable(data: Path, future: Path | None, convert: Callable[[Room, Floor], T]) -> tuple[list[T], int]:
    """Converts each room, and names those that are left out. Also returns the exit status that the command
    owes: 2 if a room was malformed, but 0 if `convert` merely had no use for it."""
    from ..layout.sources import read_training_rooms

    rooms, status = [], 0
    for room in read_training_rooms(data, future):
        sound = False
        try:
            if isinstance(room, InputError):
                raise room
            floor, sound = Floor(room), True
            rooms.append(convert(room, floor))
        except InputError as error:
            click.echo(f"Left out: {error}", err=True)
            status = status if sound else 2
    if not rooms:
        raise InputError(f"{data}: holds no room that can be used. Correct the faults named above.")
    return rooms, status
