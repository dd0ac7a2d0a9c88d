"""The DATA of `train layout` and `evaluate layout`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import click

from ..core.errors import InputError
from ..core.room import Room
from . import options

T = TypeVar("T")

future = click.option("--future", type=options.PATH, help="The 3D-FUTURE folder, when DATA is raw 3D-FRONT.")


def usable(data: Path, future: Path | None, convert: Callable[[Room], T]) -> list[T]:
    """Converts each room, and names those that cannot be read or converted."""
    from ..layout.sources import read_training_rooms

    def converted() -> Iterator[T]:
        for room in read_training_rooms(data, future):
            try:
                if isinstance(room, InputError):
                    raise room
                yield convert(room)
            except InputError as error:
                click.echo(f"Left out: {error}", err=True)

    if not (rooms := list(converted())):
        raise InputError(f"{data}: holds no room that can be used. Correct the faults named above.")
    return rooms
