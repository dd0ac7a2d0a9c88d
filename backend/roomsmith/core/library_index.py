"""A library's index: what the import found out about each asset. The user edits the table, not this."""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .categories import Size
from .errors import InputError
from .listings import read_shape, shape_json
from .measure import Measures

FORMAT = 1
INDEX, TABLE, MESHES, MATERIALS = "index.json", "assets.csv", "meshes", "materials"
STORED_NAME = re.compile(r"[0-9a-f]{20}\.(npz|png|jpg|blend)")  # files are named by their content


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    origin: str  # a digest of where it came from, by which a second import knows it
    mesh: str
    files: tuple[str, ...]  # of its materials
    size: Size
    measures: Measures
    row: dict[str, str]  # its row of the table as the import wrote it, before any edit
    given: dict[str, str] = field(default_factory=dict)  # the import's options, which hold for later ones
    part: str = ""  # tells it from the other assets of its file
    content: str = ""  # a digest of the model as it was read, by which it is known after a move


def is_library(path: Path) -> bool:
    return os.path.isfile(path / INDEX) and os.path.isdir(path / MESHES)  # noqa: PTH112, PTH113 - never raise


def read_index(library: Path) -> dict[str, Record]:
    path = library / INDEX
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise InputError(f"{path}: has format {data['format']}, newer than {FORMAT}. Update Roomsmith.")
        return {record.id: record for record in map(_record, data["assets"])}
    except (FileNotFoundError, NotADirectoryError) as error:
        cause = "it is not a library's folder" if library.exists() else "there is no such folder"
        raise InputError(
            f"{library}: {cause}. Make one with `roomsmith library add SOURCE --library FOLDER`."
        ) from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check its permissions.") from error
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{path}: is damaged. Restore it, or add the assets to a new library.") from error


def index_bytes(records: Iterable[Record]) -> bytes:
    lines = ",\n".join(json.dumps(_entry(record), separators=(",", ":")) for record in records)
    return f'{{"format": {FORMAT}, "assets": [\n{lines}\n]}}\n'.encode()


def _entry(record: Record) -> dict[str, Any]:
    return {
        "id": record.id,
        "origin": record.origin,
        "mesh": record.mesh,
        "files": record.files,
        "size": record.size,
        "hard": shape_json(record.measures.hard),
        "soft": shape_json(record.measures.soft),
        "row": record.row,
        "given": record.given,
        "part": record.part,
        "content": record.content,
    }


def _record(entry: dict[str, Any]) -> Record:
    width, depth, height = map(float, entry["size"])
    if not all(STORED_NAME.fullmatch(name) for name in (entry["mesh"], *entry["files"])):
        raise ValueError("a file outside the library")
    if not all(1e-6 < length < 1e18 for length in (width, depth, height)):
        raise ValueError("no size")
    return Record(
        id=str(entry["id"]),
        origin=str(entry["origin"]),
        mesh=entry["mesh"],
        files=tuple(entry["files"]),
        size=(width, depth, height),
        measures=Measures(read_shape(entry["hard"]), read_shape(entry["soft"])),
        row={column: str(cell) for column, cell in entry["row"].items()},
        given={option: str(value) for option, value in entry.get("given", {}).items()},
        part=str(entry.get("part", "")),
        content=str(entry.get("content", "")),
    )
