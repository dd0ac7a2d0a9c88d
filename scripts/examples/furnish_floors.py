"""Furnishes the floors of a .blend file and saves the result under another name.

    blender --background flat.blend --python-exit-code 1 --python furnish_floors.py -- furnished.blend

A floor is a mesh or curve with "floor" in its name. A name such as "Floor Kitchen" also gives the room type.
"""

import argparse
import sys
from pathlib import Path

import bpy

parser = argparse.ArgumentParser(prog="furnish_floors.py", description=__doc__)
parser.add_argument("output", type=Path)
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])

for thing in bpy.context.view_layer.objects:
    is_floor = thing.type in ("MESH", "CURVE") and "floor" in thing.name.lower()
    thing.select_set(is_floor and "roomsmith_made" not in thing)
bpy.ops.roomsmith.generate_room(seed=arguments.seed)
bpy.ops.wm.save_as_mainfile(filepath=str(arguments.output.resolve()), copy=True)
