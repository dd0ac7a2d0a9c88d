"""A room file on its way through a command, where one bad room costs only itself."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import click
from tqdm import tqdm

from ..core.errors import InputError
from ..core.files import same_file
from ..core.room import Room, room_name
from ..core.room_files import iter_rooms, json_lines, write_rooms
from ..layout.floor import Floor

T = TypeVar("T")
_STANDARD_OUTPUT = (Path("-"), Path("/dev/stdout"))


class Entry(NamedTuple):
    number: int  # its place in the file, from 0
    room: Room
    floor: Floor


def numbered_name(number: int, room: Room) -> str:
    return room_name(number + 1 if room.id is None else room.id)


def progress(rooms: Iterable[T]) -> Iterable[T]:
    return tqdm(rooms, unit=" rooms", delay=2, disable=None)


def is_stream(out: Path) -> bool:
    """Standard output, a pipe, or a device such as /dev/null."""
    try:
        return out in _STANDARD_OUTPUT or out.is_fifo() or out.is_char_device()
    except OSError:  # the writer will say what is wrong
        return False


class RoomStream:
    def __init__(self, path: Path, room_type: str | None, units: str) -> None:
        """Reads as far as the first good room, so that a bad file is refused before any slow import."""
        self.path, self.errors = path, 0
        entries = self._checked(iter_rooms(path, room_type=room_type, units=units))
        first = next(entries, None)
        if first is None:
            sys.exit(2)
        self._entries = chain([first], entries)

    def __iter__(self) -> Iterator[Entry]:
        """The good rooms."""
        return self._entries

    def report(self, error: InputError) -> None:
        self.errors += 1
        tqdm.write(f"Error: {self.path}: {error}", file=sys.stderr)

    def write(self, rooms: Iterable[Room], out: Path) -> None:
        if is_stream(out):
            with click.open_file("-" if out in _STANDARD_OUTPUT else str(out), "w") as file:
                file.writelines(f"{line}\n" for line in json_lines(rooms))
                file.flush()
        else:
            write_rooms(self._guarded(rooms, out), out)

    def exit_if_any_was_bad(self) -> None:
        if self.errors:
            sys.exit(2)

    def _guarded(self, rooms: Iterable[Room], out: Path) -> Iterator[Room]:
        """Stops the writing at its end if no room was good, or a bad one would drop out of its own file."""
        room = None
        for room in rooms:
            yield room
        if room is None:
            sys.exit(2)
        if self.errors and same_file(out, self.path):
            raise InputError(
                f"{out}: left as it was, since its bad rooms would be lost. Write to another file."
            )

    def _checked(self, rooms: Iterable[Room | InputError]) -> Iterator[Entry]:
        for number, room in enumerate(rooms):
            if isinstance(room, InputError):
                self.report(room)
                continue
            try:
                floor = Floor(room)
            except InputError as error:
                self.report(
                    InputError(f"entry {number + 1}: {error}") if room.id is None and number else error
                )
            else:
                yield Entry(number, room, floor)
