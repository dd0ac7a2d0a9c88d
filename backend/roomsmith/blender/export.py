"""A room as a .glb or .blend file that needs no other."""

from pathlib import Path

import bpy
import numpy as np

from ..core.errors import InputError
from ..core.files import whole_file
from ..core.room import Room
from . import marks, plan
from .built import BuiltRoom
from .cameras import choose_views, place_camera
from .frames import Rig
from .labels import overridden
from .meshes import add_object, placement
from .quiet import quiet
from .scene import NO_ASSETS, Assets, build_room
from .studio import empty_scene

SUFFIXES = (".glb", ".blend")
TILE = 1024.0  # metres: whole multiples of it are exact as 32-bit numbers
PICTURE = (1280, 960)


def export_room(room: Room, path: Path, assets: Assets = NO_ASSETS) -> None:
    """Writes the room in its own coordinates. Whatever Blender had open is gone."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: a scene cannot be written in this format. End its name in .glb or .blend.")
    with whole_file(path) as draft:
        site = np.round(plan.middle(room.floor) / TILE) * TILE
        options = {"time": None, "surroundings": False} if suffix == ".glb" else {}
        built = build_room(room, scene=empty_scene(), matrix=placement(*-site), assets=assets, **options)
        if suffix == ".blend":
            _add_camera(built)
        if site.any():
            _move_to(built, site)
        with quiet():
            (_write_glb if suffix == ".glb" else _write_blend)(draft)


def _add_camera(built: BuiltRoom) -> None:
    """So that the file renders as it is."""
    scene = built.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = PICTURE
    scene.cycles.samples = 64
    for view in choose_views(built, 1, np.random.default_rng(0), Rig(PICTURE, "person")):
        scene.camera = add_object(built.collection, "Camera", bpy.data.cameras.new("Camera"), np.eye(4))
        place_camera(scene.camera, view, built.matrix)


def _move_to(built: BuiltRoom, site: np.ndarray) -> None:
    """A parent carries the large part of survey coordinates, so the objects keep their millimetres."""
    anchor = bpy.data.objects.new("Site", None)
    anchor[marks.MADE], anchor.location = True, (*site, 0)
    for thing in built.scene.objects:
        thing.parent = thing.parent or anchor
    built.scene.collection.objects.link(anchor)


def _write_glb(path: Path) -> None:
    bpy.ops.export_scene.gltf(
        filepath=str(path), export_format="GLB", export_extras=True, export_animations=False
    )


def _write_blend(path: Path) -> None:
    with overridden(bpy.context.preferences.filepaths, save_version=0):  # no backup of the empty draft
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=True)
