"""Builds the source archive, the wheel and the add-on's zip. Run it in the development environment."""

import argparse
import subprocess
import sys
from pathlib import Path

import build_addon

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("-o", "--out", type=Path, default=build_addon.ROOT / "dist", help="the folder for them")
folder = parser.parse_args().out

# `build` makes the wheel from the source archive, which shows that the archive is whole.
command = [sys.executable, "-P", "-m", "build", "--no-isolation", "--outdir", folder, build_addon.ROOT]
subprocess.run(command, check=True)
print(f"Built {build_addon.build(folder)}")
