"""Run by test_versions.py in another Blender: builds, renders and exports a room, and saves the frame."""

import os
import sys
from pathlib import Path

import numpy as np

from roomsmith.blender.cameras import choose_views
from roomsmith.blender.export import export_room
from roomsmith.blender.frames import RenderSettings, Rig
from roomsmith.blender.render import Renderer
from roomsmith.blender.studio import staged
from roomsmith.core.room_files import read_rooms

folder = Path(sys.argv[-1])
(room,) = read_rooms(folder / "room.json")
with staged(room, rng := np.random.default_rng(0), time="day") as built:
    (view,) = choose_views(built, 1, rng, Rig((80, 60), "person", (52, 55, 38, 31)))
    with Renderer(built, RenderSettings("draft", normals=True, amodal=True, threads=1)) as renderer:
        frame = renderer.render(view)
np.savez(
    folder / "frame.npz",
    **{name: getattr(frame, name) for name in ("image", "instances", "depth", "normals")},
)
export_room(room, folder / "room.glb")
export_room(room, folder / "room.blend")
os._exit(0)  # after any glTF export, the bpy 4.2 module crashes as Python shuts down
