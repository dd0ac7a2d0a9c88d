"""Tells room files, 3D-FRONT houses and ATISS's folders apart, and reads each."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...core.errors import InputError
from ...core.room import Room
from ...core.room_files import SUFFIXES, iter_rooms
from ...library.future_labels import MODEL_INFO
from .atiss import BOXES, class_names, read_boxes
from .conversion import Tally
from .front import FutureModels, load_house, rooms_of_house

_log = logging.getLogger(__name__)


def read_training_rooms(path: Path, future: Path | None = None) -> Iterator[Room | InputError]:
    """Every room in a file or under a folder. `future` is the folder of 3D-FUTURE's models.

    A bad room or file comes as its error, which names it. Each room has an id, and `extra["group"]` is its
    house where the source has houses. What was left out is counted, and logged as a warning at the end.
    """
    files = _files(path, future)
    models = FutureModels(future) if future else None
    tally = Tally()
    for file in files:
        house = load_house(file) if file.suffix.lower() == ".json" else None
        if house is not None and models is None:
            raise InputError(
                f"{file}: a 3D-FRONT house needs 3D-FUTURE's models. Name their folder with --future."
            )
        names = class_names(file) if file.suffix.lower() == ".npz" else None
        try:
            if house is not None and models is not None:
                yield from _quietly(rooms_of_house(house, file, models, tally))
            elif names is not None:
                yield from _quietly(read_boxes(file, names, tally))
            else:
                yield from _rooms_of_file(file)
        except InputError as error:
            if file == path:
                raise
            yield error
    for line in tally.lines():
        _log.warning(line)


def _quietly(rooms: Iterator[Room | InputError]) -> list[Room | InputError]:
    """A number that overflows on the way gets its room refused by name, so numpy need not warn."""
    with np.errstate(all="ignore"):
        return list(rooms)


def _files(path: Path, future: Path | None) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder. Check the path.")
    if not path.is_dir():
        return [path]
    root = path / "rooms" if (path / "dataset.json").is_file() else path  # what `roomsmith dataset` wrote
    files = [
        file
        for file in sorted(root.rglob("*"))
        if (file.name == BOXES or file.suffix.lower() in SUFFIXES)
        and file.name != MODEL_INFO
        and not any(part.startswith(".") for part in file.relative_to(root).parts)
        and not (future and future != path and file.is_relative_to(future))
    ]
    if not files:
        raise InputError(f"{path}: holds no rooms. Give room files, 3D-FRONT houses or folders with {BOXES}.")
    return files


def _rooms_of_file(file: Path) -> Iterator[Room | InputError]:
    for number, room in enumerate(iter_rooms(file), 1):
        if isinstance(room, InputError):
            yield InputError(f"{file}: {room}")
        else:
            yield replace(room, id=f"{file.name}#{number}") if room.id is None else room
