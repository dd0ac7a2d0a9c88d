"""Renders a labelled dataset: of the open file's furnished rooms, or with --rooms of that many new ones.

blender --background furnished.blend --python-exit-code 1 --python render_dataset.py -- data
blender --background --python-exit-code 1 --python render_dataset.py -- data --rooms 100
"""

import argparse
import sys
from pathlib import Path

import bpy

parser = argparse.ArgumentParser(prog="render_dataset.py", description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--rooms", type=int)
parser.add_argument("--views", type=int, default=4)
parser.add_argument("--size", type=int, nargs=2, default=(640, 480), metavar=("WIDTH", "HEIGHT"))
parser.add_argument("--quality", choices=("draft", "standard", "high"), default="standard")
parser.add_argument("--labels", choices=("both", "exact", "htc"), default="both")
arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])

cameras = {"views": arguments.views, "size": arguments.size}
output = {"folder": str(arguments.folder.resolve()), "quality": arguments.quality, "labels": arguments.labels}
if arguments.rooms:
    bpy.ops.roomsmith.render_dataset(source="NEW", count=arguments.rooms, **cameras, **output)
else:
    bpy.ops.object.select_all(action="DESELECT")  # no selection stands for all rooms
    bpy.ops.roomsmith.add_cameras(**cameras)
    bpy.ops.roomsmith.render_dataset(source="SCENE", **cameras, **output)
