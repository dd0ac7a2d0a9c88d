"""Datasets ordered from inside Blender. Other processes render, and the backend's environment writes."""

import json
import math
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import bpy

from ..blender import marks
from ..blender.cameras import view_of
from ..blender.editor import space
from ..blender.editor.actions import Objects, Order, Outcome
from ..blender.editor.focus import Target, targets_of
from ..blender.editor.libraries import blender_program
from ..blender.editor.things import Thing, gather
from ..blender.editor.views import cameras_in, labelled_room
from ..core.errors import InputError, RoomsmithError
from ..core.launcher import (
    blender_command,
    last_words,
    launch,
    log_lines,
    log_size,
    roomsmith_command,
    wait_for,
)
from ..core.room_json import MAX_OBJECTS, room_to_json
from ..core.steps import Progress, Steps
from . import scene_job
from .folder import Folder
from .settings import MAX_VIEWS, Settings


@dataclass(frozen=True, slots=True)
class Shoot:
    """How a dataset is rendered and written."""

    folder: Path
    size: tuple[int, int] = (640, 480)
    quality: str = "standard"
    labels: str = "both"
    yolo: bool = False


@dataclass(frozen=True, slots=True)
class DatasetMaker:
    python: Path  # of the backend's environment
    log: Path
    device: str = "auto"
    libraries: tuple[Path, ...] = ()

    def render_scene(self, objects: Objects, shoot: Shoot) -> Steps[Outcome]:
        """Adds a frame for each camera that stands in one of the rooms. The open scene is only read."""
        targets, _ = targets_of(objects, editing=True)
        things = gather()
        rooms = [_room_entry(target, things, shoot.size) for target in targets if cameras_in(target)]
        if not rooms:
            raise InputError("No camera stands in the room. Press Add Cameras, or move one of yours in.")
        _try_folder(shoot)
        total = sum(len(room["views"]) for room in rooms)
        with tempfile.TemporaryDirectory(prefix="roomsmith-", ignore_cleanup_errors=True) as name:
            scratch, scene = Path(name), bpy.context.scene.name
            job = {"scene": scene, "size": shoot.size, "quality": shoot.quality, "device": self.device}
            (scratch / scene_job.JOB_FILE).write_text(json.dumps(job | {"rooms": rooms}), encoding="utf-8")
            bpy.ops.wm.save_as_mainfile(
                filepath=str(scratch / scene_job.SCENE_FILE), copy=True, compress=False
            )

            def progress() -> Progress:
                done = len(list(scratch.glob("*/*.npz")))
                return Progress(f"Rendering frame {min(done + 1, total)} of {total}", done / total)

            yield from self._run(_render_command(scratch), "Rendering", progress, stdin=subprocess.PIPE)
            frames = [word for number in range(len(rooms)) for word in ("--frames", scratch / str(number))]
            return (yield from self._dataset(shoot, frames, "Writing the labels"))

    def render_new_rooms(
        self, shoot: Shoot, order: Order, count: int, views: int, camera: str
    ) -> Steps[Outcome]:
        """Generated floors, furnished and rendered in the background. The same call resumes a stopped run."""
        options: list[object] = [
            "--blender",
            blender_program(),
            "--count",
            count,
            "--views",
            views,
            "--camera",
            camera,
        ]
        options += ["--seed", order.seed, "--fullness", order.fullness]
        named = {
            "type": [order.room_type],
            "style": [order.style],
            "with": order.wanted,
            "without": order.unwanted,
        }
        options += [f"--{name}={value}" for name, values in named.items() for value in values if value]
        return (yield from self._dataset(shoot, options, "Starting the workers"))

    def _dataset(self, shoot: Shoot, options: Sequence[object], starting: str) -> Steps[Outcome]:
        options = [*options, "--size", "{}x{}".format(*shoot.size), "--quality", shoot.quality]
        options += ["--labels", shoot.labels, "--device", self.device, *(["--format", "yolo"] * shoot.yolo)]
        options += [f"--library={library}" for library in self.libraries]
        with tempfile.TemporaryDirectory(prefix="roomsmith-", ignore_cleanup_errors=True) as name:
            file, start = Path(name) / "progress.json", log_size(self.log)
            command = roomsmith_command(
                self.python, "dataset", shoot.folder, *options, "--progress-file", file
            )
            yield from self._run(command, "The dataset", lambda: _dataset_progress(file, starting))
        summaries = [line for line in log_lines(self.log, start) if line.startswith(f"{shoot.folder}: ")]
        return Outcome(summaries[-1] if summaries else f"The dataset is in {shoot.folder}")

    def _run(
        self, command: Sequence[str | Path], subject: str, progress: Callable[[], Progress], **options: Any
    ) -> Steps[None]:
        start = log_size(self.log)
        if (yield from wait_for(launch(command, self.log, **options), progress)):
            raise RoomsmithError(f"{subject} failed: {last_words(self.log, start)}. The log is {self.log}")


def _render_command(folder: Path) -> list[str | Path]:
    packages = str(Path(__file__).parents[2])
    code = f"import sys; sys.path.insert(0, {packages!a}); import bpy, {scene_job.__name__} as job; "
    return blender_command(blender_program(), f"{code}job.main({str(folder)!a})")


def _try_folder(shoot: Shoot) -> None:
    """So that a place that cannot be used is refused before the rendering, and not after it."""
    folder, settings = shoot.folder, Settings(labels=shoot.labels, formats=("yolo",) * shoot.yolo)
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}. Choose another folder.") from error
    Folder(folder).classes_for(settings.to_json("blender", None), ())


def _room_entry(target: Target, things: list[Thing], size: tuple[int, int]) -> dict[str, Any]:
    built, cameras = labelled_room(target, things), cameras_in(target)
    if len(cameras) > MAX_VIEWS:
        raise InputError(f"{target.site.name!r} has over {MAX_VIEWS} cameras. Disable some in renders.")
    own = [piece for piece in built.pieces if piece]
    others = [
        (t.root, t.piece(target.site)) for t in things if marks.CATEGORY in t.root and t.root not in own
    ]
    others = sorted(others, key=lambda other: math.hypot(*other[1].center))[: MAX_OBJECTS - len(own)]
    room = replace(
        built.room, objects=(*built.room.objects, *(replace(piece, extra={}) for _, piece in others))
    )
    views = [view_of(camera, size, built.matrix) for camera in cameras]
    return {
        "room": room_to_json(room),
        "own": len(own),
        "objects": [thing.name_full for thing in (*own, *(root for root, _ in others))],
        "floor": space.by_uid(bpy.data.objects)[target.site.floor].name_full,
        "matrix": built.matrix.tolist(),
        "views": [(view.K.tolist(), view.world_to_camera.tolist()) for view in views],
    }


def _dataset_progress(file: Path, starting: str) -> Progress:
    try:
        state = json.loads(file.read_bytes())
    except OSError:  # not written yet, or on Windows just being replaced
        return Progress(starting)
    left = f", {math.ceil(state['seconds_left'] / 60)} min left" if state["seconds_left"] else ""
    return Progress(
        f"Frame {state['done']} of {state['total']}{left}", state["done"] / max(state["total"], 1)
    )
