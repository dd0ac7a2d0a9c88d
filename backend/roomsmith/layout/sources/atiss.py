"""ATISS's preprocessed folders: `<house>_<room>/boxes.npz` beside `dataset_stats.txt`."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...core.errors import InputError
from ...core.room import Room
from .conversion import LabelledBox, Tally, furnished_room, room_type_of

BOXES = "boxes.npz"
_STATS = "dataset_stats.txt"
_MAX_BYTES = 64 * 1024**2  # unpacked; a real file has under one megabyte


def read_boxes(file: Path, names: list[str], tally: Tally) -> Iterator[Room]:
    """The file's room, unless it is of a type that we do not furnish."""
    folder = file.absolute().parent
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
                raise ValueError(f"it unpacks to over the limit of {_MAX_BYTES >> 20} MiB")
        with np.load(file, allow_pickle=False) as stored:
            scene_type = str(stored["scene_type"].item())
            # Only the boxes are stored about the floor's centre.
            floor = (stored["floor_plan_vertices"] - stored["floor_plan_centroid"]).astype(float)
            floor = floor[stored["floor_plan_faces"].astype(int)].reshape(-1, 3, 3)
            classes = stored["class_labels"]
            if classes.shape[1] != len(names):
                raise ValueError(f"it has {classes.shape[1]} classes, and {_STATS} names {len(names)}")
            centers, halves = (stored[key].astype(float).reshape(-1, 3) for key in ("translations", "sizes"))
            yaws = stored["angles"].astype(float).ravel().tolist()
            boxes = [
                LabelledBox(names[row.argmax()], center, 2 * half, yaw)
                for row, center, half, yaw in zip(classes, centers, halves, yaws, strict=True)
            ]
    except Exception as error:  # zipfile, zlib and numpy raise a dozen kinds for a damaged file
        raise InputError(
            f"{file}: is not a room as ATISS stores it ({error}). Preprocess it again."
        ) from error
    room_type = room_type_of(scene_type)
    if room_type is None:
        tally.add("rooms of other types", scene_type)
        return
    yield furnished_room(folder.name, folder.name.partition("_")[0], room_type, floor, boxes, tally)


def class_names(file: Path) -> list[str]:
    """The names of the columns of `class_labels` in a room's file. They differ by room type."""
    stats = file.absolute().parent.parent / _STATS
    try:
        return [str(name) for name in json.loads(stats.read_bytes())["class_labels"]]
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(
            f"{stats}: is missing, is not JSON or has no 'class_labels'. Only this file names the classes: "
            "keep it beside the rooms' folders."
        ) from error
