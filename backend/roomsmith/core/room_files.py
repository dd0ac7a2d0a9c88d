"""Room files: `.json` holds one room or a list, `.jsonl` one room a line."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .errors import InputError
from .files import whole_file
from .room import Room
from .room_json import room_from_json, room_to_json

SUFFIXES = (".json", ".jsonl")
_NOT_TEXT = "is not UTF-8 or UTF-16 text. Save it as JSON in UTF-8."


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
    count = 0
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


def write_rooms(rooms: Iterable[Room], path: str | Path) -> None:
    """Streams rooms into a file, whole or not at all. In `.json`, a single room stands without a list."""
    path = Path(path)
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: rooms are written as .json or .jsonl. Use one of those endings.")
    lines = (json.dumps(room_to_json(room)) for room in rooms)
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


def _entries(path: Path) -> Iterator[tuple[str, Any]]:
    """Each room's JSON, with the words that locate it in the file."""
    try:
        with path.open("rb") as raw:
            # Bytes that are not text are let through to `_parsed`, where they cost only their own line.
            text = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), errors="surrogateescape")
            if path.suffix.lower() == ".jsonl":
                yield from _lines(text, path)
                return
            content = _parsed(text.read().rstrip() or "[]")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        raise InputError(f"{path}: {_NOT_TEXT}") from error
    if isinstance(content, InputError):
        raise InputError(f"{path}: {content}")
    if isinstance(content, dict) and list(content) == ["rooms"]:  # the server's answer, saved as it came
        content = content["rooms"]
    if isinstance(content, list):
        yield from ((f"entry {number}: ", entry) for number, entry in enumerate(content, 1))
    else:
        yield "", content


def _lines(text: Iterable[str], path: Path) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(text, 1):
        line = line.lstrip("\ufeff").rstrip()  # files that were joined keep their byte-order marks
        if number == 1 and line in ("{", "["):
            raise InputError(f"{path}: its JSON runs over several lines. Give the file the ending .json.")
        if line:
            yield f"line {number}: ", _parsed(line)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {key[:60]!r} stands twice in one object. Join or remove one of them.")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _parsed(text: str) -> Any:
    try:
        text.encode()
        return _DECODER.decode(text)
    except InputError as error:
        return error
    except UnicodeError:
        return InputError(_NOT_TEXT)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, " if "\n" in text.strip() else ""
        remedy = "One room a line needs the ending .jsonl." if error.msg == "Extra data" else "Correct it."
        return InputError(f"broken JSON at {place}column {error.colno}: {error.msg}. {remedy}")
    except (RecursionError, ValueError):
        return InputError("the JSON is nested too deeply or holds an endless number. Correct it.")
