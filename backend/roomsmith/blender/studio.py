"""Rooms in a Blender that is ours alone, such as a dataset worker's."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np

from ..core.room import Room
from . import marks, plan
from .built import BuiltRoom
from .meshes import placement
from .quiet import quiet
from .scene import NO_ASSETS, Assets, build_room, remove_room

NIGHT_SHARE = 0.25


def empty_scene() -> bpy.types.Scene:
    """The scene of an empty file. Whatever was open before is gone."""
    if marks.MADE not in bpy.context.scene or bpy.data.objects:
        with quiet():
            bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        bpy.context.scene[marks.MADE] = True
    return bpy.context.scene


@contextmanager
def staged(
    room: Room, rng: np.random.Generator, assets: Assets = NO_ASSETS, time: str = "any"
) -> Iterator[BuiltRoom]:
    """The room, built around Blender's origin, where 32-bit coordinates are exact enough."""
    drawn = (
        "night" if rng.random() < NIGHT_SHARE else "day"
    )  # always, so that the views do not depend on `time`
    matrix = placement(*-plan.middle(room.floor))
    built = build_room(
        room, scene=empty_scene(), matrix=matrix, assets=assets, time=drawn if time == "any" else time
    )
    try:
        yield built
    finally:
        remove_room(built.collection)
