"""Cameras in the rooms of the open scene, and what a labelled render of them needs to know."""

from dataclasses import replace

import bpy
import numpy as np

from ...core.errors import InputError
from ...core.steps import Progress, Steps
from .. import marks
from ..built import BuiltRoom
from ..cameras import choose_views, place_camera
from ..frames import Rig
from ..scene import remove_objects
from .actions import Objects, Outcome
from .focus import Target, targets_of
from .survey import Survey
from .things import Thing, gather


def add_cameras(objects: Objects, count: int, rig: Rig, seed: int = 0) -> Steps[Outcome]:
    """Gives each room up to `count` cameras that show its furniture, in place of those added before."""
    targets, _ = targets_of(objects, editing=True)
    things = gather()
    surveys, views = [target.survey(things) for target in targets], []
    for number, found in enumerate(surveys):
        yield Progress(f"Looking round {found.site.name}", number / len(targets))
        rng = np.random.default_rng([seed, number])
        views.append(choose_views(_labelled(found), count, rng, rig))
    if not any(views):
        raise InputError("No view shows a piece of furniture. Generate the room, or label your own objects.")
    scene, outcome = bpy.context.scene, Outcome("")
    for target, chosen in zip(targets, views, strict=True):
        remove_objects(cameras_in(target))
        for number, view in enumerate(chosen):
            name = f"{target.site.name} Camera {number + 1}"
            camera = bpy.data.objects.new(name, bpy.data.cameras.new(name))
            camera[marks.MADE] = camera.data[marks.MADE] = True
            camera.data.display_size = 0.25 * target.site.matrix[2, 2]
            [*target.collections(), scene.collection][0].objects.link(camera)
            place_camera(camera, view, target.site.matrix)
            outcome.objects.append(camera)
        if len(chosen) < count:
            outcome.warnings.append(f"{target.site.name} has space for only {len(chosen)} different views")
    scene.camera = scene.camera or outcome.objects[0]
    outcome.summary = f"Cameras added: {len(outcome.objects)}"
    return outcome


def cameras_in(target: Target) -> list[bpy.types.Object]:
    """Ours and the user's, by name."""
    heights = (0, target.record.height)
    cameras = (
        thing for thing in bpy.context.scene.objects if thing.type == "CAMERA" and not thing.hide_render
    )
    inside = [
        camera for camera in cameras if target.site.holds(np.array(camera.matrix_world)[:3, 3], heights)
    ]
    return sorted(inside, key=lambda camera: camera.name)


def labelled_room(target: Target, things: list[Thing]) -> BuiltRoom:
    """The room with just the objects that have a category."""
    return _labelled(target.survey(things))


def _labelled(found: Survey) -> BuiltRoom:
    known = {thing.session_uid: thing for thing in bpy.data.objects if marks.CATEGORY in thing}
    found = found.only([index for index, uid in enumerate(found.owners) if uid in known])
    room = replace(found.room, objects=tuple(replace(piece, extra={}) for piece in found.room.objects))
    return BuiltRoom(room, bpy.context.scene, [known[uid] for uid in found.owners if uid], found.site.matrix)
