"""A room file on its way through a command, where one bad room costs only itself."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from ..core.errors import InputError
from ..core.room import Room
from ..core.room_files import iter_rooms
from ..layout.floor import Floor

T = TypeVar("T")


class RoomStream:
    def __init__(self, path: Path, room_type: str | None, units: str) -> None:
        """Reads as far as the first good room, so that a bad file is refused before any slow import."""
        self.path, self.errors = path, 0
        rooms = self._checked(iter_rooms(path, room_type=room_type, units=units))
        first = next(rooms, None)
        if first is None:
            sys.exit(2)
        self._rooms = chain([first], rooms)

    def __iter__(self) -> Iterator[tuple[int, Room]]:
        """The good rooms, each with its place in the file."""
        return self._rooms

    def good(self, results: Iterable[T | InputError]) -> Iterator[T]:
        for result in tqdm(results, unit=" rooms", delay=2, disable=None):
            if isinstance(result, InputError):
                self._report(result)
            else:
                yield result

    def guarding(self, out: Path, rooms: Iterable[Room]) -> Iterator[Room]:
        """Stops the writing at its end if it would drop a bad room from the file that holds it."""
        yield from rooms
        if self.errors and out.exists() and out.samefile(self.path):
            raise InputError(
                f"{out}: left as it was, since its bad rooms would be lost. Write to another file."
            )

    def exit_if_any_was_bad(self) -> None:
        if self.errors:
            sys.exit(2)

    def _checked(self, entries: Iterable[Room | InputError]) -> Iterator[tuple[int, Room]]:
        for number, entry in enumerate(entries):
            if isinstance(entry, InputError):
                self._report(entry)
                continue
            try:
                Floor(entry)
            except InputError as error:
                self._report(
                    InputError(f"entry {number + 1}: {error}") if entry.id is None and number else error
                )
            else:
                yield number, entry

    def _report(self, error: InputError) -> None:
        self.errors += 1
        tqdm.write(f"Error: {self.path}: {error}", file=sys.stderr)
