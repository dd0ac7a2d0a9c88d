"""Frames as Blender hands them over: plain arrays in a scratch folder. Needs only numpy."""

import json
from pathlib import Path

import numpy as np

from ..blender.frames import Frame, View
from ..core.room import Room
from ..core.room_json import room_to_json

ROOM_FILE = "room.json"
VERSION_FILE = "blender.txt"


def save_room(folder: Path, room: Room) -> None:
    """Starts a folder for `roomsmith dataset --frames`. Call it inside Blender."""
    import bpy

    folder.mkdir(parents=True, exist_ok=True)
    (folder / ROOM_FILE).write_text(json.dumps(room_to_json(room)), encoding="utf-8")
    (folder / VERSION_FILE).write_text(bpy.app.version_string, encoding="utf-8")


def frame_path(folder: Path, view: int) -> Path:
    return folder / f"{view:02d}.npz"


def save_frame(folder: Path, view: int, frame: Frame) -> None:
    arrays = {
        "K": frame.view.K,
        "world_to_camera": frame.view.world_to_camera,
        "image": frame.image,
        "instances": frame.instances,
        "shell": frame.shell,
        "depth": frame.depth,
    }
    if frame.normals is not None:
        arrays["normals"] = frame.normals
    for index, mask in (frame.amodal or {}).items():
        arrays[f"amodal_{index}"] = np.packbits(mask, axis=1)
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(frame_path(folder, view), **arrays)


def load_frame(folder: Path, view: int) -> Frame:
    with np.load(frame_path(folder, view), allow_pickle=False) as file:
        arrays = dict(file)
    height, width = arrays["instances"].shape
    amodal = {
        int(key.removeprefix("amodal_")): np.unpackbits(bits, axis=1, count=width).astype(bool)
        for key, bits in arrays.items()
        if key.startswith("amodal_")
    }
    return Frame(
        view=View((width, height), arrays["K"], arrays["world_to_camera"]),
        image=arrays["image"],
        instances=arrays["instances"],
        shell=arrays["shell"],
        depth=arrays["depth"],
        normals=arrays.get("normals"),
        amodal=amodal or None,
    )
