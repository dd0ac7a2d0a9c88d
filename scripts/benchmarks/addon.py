"""The add-on's cost: enabling it, a click beside Blender's import of the same room, and 100 regenerations.

    python scripts/benchmarks/addon.py [--rooms 12] [--regenerations 100]

Builds the zip and installs it into a new profile. The backend runs on this Python.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

MODULE = "bl_ext.user_default.roomsmith"
KINDS = ("objects", "meshes", "materials", "images", "lights", "cameras", "collections", "node_groups")
SIZES = {
    "bedroom": (4.5, 4),
    "living_room": (6, 4.5),
    "dining_room": (4.5, 4),
    "office": (4, 3.5),
    "kitchen": (4, 3.2),
    "bathroom": (3, 2.4),
}
ENABLE = f"""
import time, bpy, addon_utils
start = time.perf_counter()
addon_utils.enable({MODULE!r}, default_set=True)
print(time.perf_counter() - start)
"""


def seconds(work: Callable[..., Any], **options: object) -> float:
    start = time.perf_counter()
    work(**options)
    return time.perf_counter() - start


def new_floor(bpy: Any, room_type: str) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.roomsmith.add_floor(room_type=room_type, width=SIZES[room_type][0], depth=SIZES[room_type][1])


def click_and_import(bpy: Any, number: int, folder: Path) -> tuple[float, float]:
    """Each starts in a file with no furniture, and ends with the scene evaluated."""

    def evaluated(operator: Any, **options: object) -> None:
        operator(**options)
        bpy.context.view_layer.update()

    new_floor(bpy, list(SIZES)[number % len(SIZES)])
    click = seconds(lambda: evaluated(bpy.ops.roomsmith.generate_room, seed=number))
    bpy.data.batch_remove([thing for thing in bpy.data.objects if "roomsmith_made" not in thing])
    file = str(folder / "room.glb")
    bpy.ops.export_scene.gltf(filepath=file)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return click, seconds(lambda: evaluated(bpy.ops.import_scene.gltf, filepath=file))


def block_counts(bpy: Any, seeds: range) -> dict[str, int]:
    new_floor(bpy, "bedroom")
    for seed in seeds:
        bpy.ops.roomsmith.generate_room(seed=seed)
    return {kind: len(getattr(bpy.data, kind)) for kind in KINDS}


def measure(folder: Path, rooms: int, regenerations: int) -> None:
    os.environ |= {"BLENDER_USER_RESOURCES": str(folder / "profile"), "ROOMSMITH_PYTHON": sys.executable}
    build = [sys.executable, str(Path(__file__).parents[1] / "build_addon.py"), "-o", str(folder)]
    extension = subprocess.check_output(build, text=True).strip()
    import bpy

    from roomsmith.blender.quiet import quiet

    bpy.ops.extensions.package_install_files(filepath=extension, repo="user_default", enable_on_install=True)
    enablings = [subprocess.check_output([sys.executable, "-c", ENABLE], text=True).split() for _ in range(3)]
    print(f"Blender {bpy.app.version_string}; the zip has {Path(extension).stat().st_size / 1e6:.1f} MB")
    print(f"Enabling: {1000 * median(float(words[-1]) for words in enablings):.0f} ms")

    with quiet():
        cold = seconds(bpy.ops.roomsmith.start_backend)
        click_and_import(bpy, rooms, folder)  # both sides load their modules
        times = [click_and_import(bpy, number, folder) for number in range(rooms)]
    clicks, imports = zip(*times, strict=True)
    ratios = [click / imported for click, imported in times]
    print(f"Starting the backend: {cold:.1f} s")
    print(f"Median of {rooms} rooms: click {median(clicks):.3f} s, .glb import {median(imports):.3f} s")
    print(f"Click over import: {sum(clicks) / sum(imports):.2f} in all, at most {max(ratios):.2f}")

    with quiet():
        many = block_counts(bpy, range(regenerations + 1))
        once = block_counts(bpy, range(regenerations, regenerations + 1))
        bpy.ops.roomsmith.stop_backend()
    print(f"Data-blocks after {regenerations} regenerations: {sum(many.values())}")
    print(f"Data-blocks of that last room in a new file: {sum(once.values())}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=12)
    parser.add_argument("--regenerations", type=int, default=100)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="roomsmith-", ignore_cleanup_errors=True) as scratch:
        measure(Path(scratch), arguments.rooms, arguments.regenerations)
