"""Room files: `.json` holds one room or a list, `.jsonl` one room a line."""

import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from .categories import ROOM_TYPES
from .errors import InputError
from .files import whole_file
from .json_entries import NOT_TEXT, Entry, entries_of, lines_of
from .names import known_name
from .room import Room
from .room_json import UNITS, room_from_json, room_to_json

SUFFIXES = (".json", ".jsonl")


def read_rooms(path: str | Path, *, room_type: str | None = None, units: str = "m") -> list[Room]:
    """Every room of a file, in metres. The first bad one raises InputError."""
    rooms = []
    for room in iter_rooms(path, room_type=room_type, units=units):
        if isinstance(room, InputError):
            raise InputError(f"{path}: {room}")
        rooms.append(room)
    return rooms


def iter_rooms(
    path: str | Path, *, room_type: str | None = None, units: str = "m"
) -> Iterator[Room | InputError]:
    """Streams a file's rooms. A bad room comes as its error (which leaves out the file's name), so that it
    costs only itself; a file that cannot be read at all raises."""
    count, units = 0, known_name("unit", units, UNITS)  # a wrong option is named once, not for each room
    room_type = room_type and known_name("room type", room_type, ROOM_TYPES)
    for place, entry in _entries(Path(path)):
        count += 1
        try:
            if isinstance(entry, InputError):
                raise entry
            yield room_from_json(entry, room_type=room_type, units=units)
        except InputError as error:
            yield InputError(f"{place}{error}")
    if not count:
        raise InputError(f"{path}: holds no room. Add one with a 'floor' and a 'room_type'.")


def json_lines(rooms: Iterable[Room]) -> Iterator[str]:
    return (json.dumps(room_to_json(room)) for room in rooms)


def write_rooms(rooms: Iterable[Room] | Room, path: str | Path) -> None:
    """Streams rooms into a file, whole or not at all. In `.json`, a single room stands without a list."""
    path = Path(path)
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: rooms are written as .json or .jsonl. Use one of those endings.")
    lines = json_lines([rooms] if isinstance(rooms, Room) else rooms)
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        if path.suffix.lower() == ".jsonl":
            file.writelines(f"{line}\n" for line in lines)
            return
        first, second = next(lines, ""), next(lines, None)
        if second is None:
            file.write(f"{first or '[]'}\n")
            return
        file.write(f"[\n{first},\n{second}")
        file.writelines(f",\n{line}" for line in lines)
        file.write("\n]\n")


def _entries(path: Path) -> Iterator[Entry]:
    try:
        with path.open("rb") as raw:
            # Bytes that are not text are let through, so that they cost only their own room.
            text = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), errors="surrogateescape")
            yield from lines_of(text) if path.suffix.lower() == ".jsonl" else entries_of(text)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        raise InputError(f"{path}: {NOT_TEXT}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
