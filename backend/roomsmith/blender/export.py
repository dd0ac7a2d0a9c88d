"""A room as a .glb or .blend file that needs no other."""

import json
import struct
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
ANCHOR = "Site"
PICTURE = (1280, 960)


def export_room(room: Room, path: Path, assets: Assets = NO_ASSETS) -> None:
    """Writes the room in its own coordinates. Whatever Blender had open is gone."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: a scene cannot be written in this format. End its name in .glb or .blend.")
    with whole_file(path) as draft:
        site = np.round(plan.middle(room.floor) / TILE) * TILE
        # glTF has neither area lights nor a view that depends on the eye.
        time, surroundings = (None, False) if suffix == ".glb" else ("day", True)
        built = build_room(
            room,
            scene=empty_scene(),
            matrix=placement(*-site),
            assets=assets,
            time=time,
            surroundings=surroundings,
        )
        with quiet():
            (_write_glb if suffix == ".glb" else _write_blend)(built, site, draft)


def _add_camera(built: BuiltRoom) -> None:
    """So that the file renders as it is."""
    scene = built.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = PICTURE
    scene.cycles.samples = 64
    for view in choose_views(built, 1, np.random.default_rng(0), Rig(PICTURE, "person")):
        scene.camera = add_object(built.collection, "Camera", bpy.data.cameras.new("Camera"), np.eye(4))
        place_camera(scene.camera, view, built.matrix)


def _add_anchor(built: BuiltRoom) -> bpy.types.Object:
    """A parent to carry the large part of survey coordinates, so that the objects keep their millimetres."""
    anchor = bpy.data.objects.new(ANCHOR, None)
    anchor[marks.MADE] = True
    for thing in built.scene.objects:
        thing.parent = thing.parent or anchor
    built.scene.collection.objects.link(anchor)
    return anchor


def _write_blend(built: BuiltRoom, site: np.ndarray, path: Path) -> None:
    _add_camera(built)
    if site.any():
        _add_anchor(built).location = (*site, 0)
    with overridden(bpy.context.preferences.filepaths, save_version=0):  # no backup of the empty draft
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=True)


def _write_glb(built: BuiltRoom, site: np.ndarray, path: Path) -> None:
    if site.any():
        _add_anchor(built)
    bpy.ops.export_scene.gltf(
        filepath=str(path), export_format="GLB", export_extras=True, export_animations=False
    )
    if site.any():  # the exporter would round each object's place in the world to 32 bits
        path.write_bytes(_with_anchor_at(site, path.read_bytes()))


def _with_anchor_at(site: np.ndarray, glb: bytes) -> bytes:
    (length,) = struct.unpack_from("<I", glb, 12)
    document, buffers = json.loads(glb[20 : 20 + length]), glb[20 + length :]
    anchor = next(node for node in document["nodes"] if node["name"] == ANCHOR)
    anchor["translation"] = [site[0], 0, -site[1]]  # Y is up
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return glb[:8] + struct.pack("<2I", 20 + len(text) + len(buffers), len(text)) + b"JSON" + text + buffers
