"""Renders a saved copy of the user's scene, in a Blender of its own, so that theirs stays responsive."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..blender import marks
from ..blender.built import BuiltRoom
from ..blender.devices import choose_device
from ..blender.frames import RenderSettings, View
from ..blender.render import Renderer
from ..core.errors import RoomsmithError
from ..core.launcher import end_with_parent
from ..core.room_json import room_from_json
from . import raw

JOB_FILE, SCENE_FILE = "job.json", "scene.blend"


def main(folder: str) -> None:
    end_with_parent()
    job = json.loads((Path(folder) / JOB_FILE).read_bytes())
    try:
        bpy.ops.wm.open_mainfile(filepath=str(Path(folder) / SCENE_FILE), load_ui=False)
        scene = bpy.data.scenes[job["scene"]]
        settings = RenderSettings(job["quality"], device=choose_device(job["device"]))
        for number, entry in enumerate(job["rooms"]):
            _render_room(scene, entry, tuple(job["size"]), settings, Path(folder) / str(number))
    except RoomsmithError as error:
        raise SystemExit(f"Error: {error}") from None


def _render_room(
    scene: bpy.types.Scene,
    entry: dict[str, Any],
    size: tuple[int, int],
    settings: RenderSettings,
    folder: Path,
) -> None:
    named = {thing.name_full: thing for thing in scene.objects}
    floor = named[entry["floor"]]
    floor[marks.PART] = floor.get(marks.PART, "floor")
    room = room_from_json(entry["room"])
    built = BuiltRoom(room, scene, [named[name] for name in entry["objects"]], np.array(entry["matrix"]))
    # Pieces of other rooms get labels too, but join this room's list only once a view shows them.
    listed = list(range(entry["own"]))
    with Renderer(built, settings) as renderer:
        for number, (intrinsics, pose) in enumerate(entry["views"]):
            frame = renderer.render(View(size, np.array(intrinsics), np.array(pose)))
            listed += [
                index - 1
                for index in np.unique(frame.instances).tolist()
                if index and index - 1 not in listed
            ]
            ids = np.zeros(len(room.objects) + 1, np.uint16)
            ids[np.array(listed, int) + 1] = np.arange(len(listed)) + 1
            raw.save_frame(folder, number, replace(frame, instances=ids[frame.instances]))
    raw.save_room(folder, replace(room, objects=tuple(room.objects[index] for index in listed)))
