"""Stands in for `blender --background [FILE] --python SCRIPT`, with bpy and the add-on's zip installed."""

import argparse
import os
import runpy
import sys

import bpy

parser = argparse.ArgumentParser(prog="blender")
parser.add_argument("--background", action="store_true", required=True)
parser.add_argument("file", nargs="?")
parser.add_argument("--python-exit-code", required=True)
parser.add_argument("--python", required=True)
arguments = parser.parse_args(sys.argv[1 : sys.argv.index("--") if "--" in sys.argv else None])

zip_file = os.environ["ROOMSMITH_TEST_ZIP"]
bpy.ops.extensions.package_install_files(filepath=zip_file, repo="user_default", enable_on_install=True)
if arguments.file:
    bpy.ops.wm.open_mainfile(filepath=arguments.file)
runpy.run_path(arguments.python, run_name="__main__")
