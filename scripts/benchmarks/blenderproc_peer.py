"""BlenderProc's side of blenderproc.py, run in its own environment: JOBS OUT SAMPLES|default."""

import importlib
import json
import os
import runpy
import sys
import sysconfig
import tempfile
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import Mock

import bpy
import numpy as np
from PIL import Image

# Loaded by path: this environment has neither the package nor its dependencies.
DEVELOP = runpy.run_path(str(Path(__file__).parents[2] / "backend/roomsmith/blender/develop.py"))


def load_blenderproc(scratch: str) -> ModuleType:
    """Its launcher would download a Blender and packages. Here it runs on the bpy module."""
    os.environ["INSIDE_OF_THE_INTERNAL_BLENDER_PYTHON_ENVIRONMENT"] = "1"
    sys.modules["blenderproc.python.utility.SetupUtility"] = Mock()
    sys.path.append(sysconfig.get_path("purelib"))  # the import removes one entry
    module = importlib.import_module("blenderproc")
    importlib.import_module("blenderproc.python.utility.Utility").Utility.temp_dir = scratch
    return module


def render_room(bproc: Any, job: dict[str, Any], out: Path, first: bool) -> None:
    bproc.clean_up()
    bproc.renderer.set_world_background([0, 0, 0])
    for number, thing in enumerate(bproc.loader.load_blend(job["file"], obj_types=["mesh", "light"]), 1):
        thing.set_cp("category_id", number if thing.has_cp("roomsmith_category") else 0)
        thing.blender_obj.pass_index = number
    bproc.camera.set_intrinsics_from_K_matrix(np.array(job["K"]), *job["size"], clip_start=0.02)
    for pose in job["poses"].values():
        bproc.camera.add_camera_pose(np.array(pose))
    if first:
        bproc.renderer.enable_depth_output(activate_antialiasing=False)
        bproc.renderer.enable_segmentation_output(map_by=["category_id", "instance", "name"])
    data = bproc.renderer.render()

    images = [DEVELOP["develop"](light, DEVELOP["exposure"](light)) for light in data["colors"]]
    bproc.writer.write_coco_annotations(
        str(out / "coco"), data["instance_segmaps"], data["instance_attribute_maps"], images
    )
    written = sorted((out / "coco" / "images").iterdir())[-len(images) :]
    for name, picture, depth in zip(job["poses"], written, data["depth"], strict=True):
        os.link(picture, out / f"{name}.png")
        Image.fromarray(np.clip(depth * 1000, 0, 65535).astype(np.uint16)).save(out / "coco" / f"{name}.png")


def main(jobs_file: str, out: str, samples: str) -> None:
    jobs = json.loads(Path(jobs_file).read_text())
    with tempfile.TemporaryDirectory() as scratch:
        bproc = load_blenderproc(scratch)
        bproc.init()
        bproc.renderer.set_output_format("OPEN_EXR", 32)
        if samples == "default":
            jobs = [jobs[0] | {"poses": dict([next(iter(jobs[0]["poses"].items()))])}]
        else:
            bproc.renderer.set_max_amount_of_samples(int(samples))
            bproc.renderer.set_noise_threshold(0)
            # As in our renders. With its own bounces, mirrors and glass are black.
            bproc.renderer.set_light_bounces(
                diffuse_bounces=6, glossy_bounces=3, transmission_bounces=8, max_bounces=12
            )
            cycles = bpy.context.scene.cycles
            cycles.caustics_reflective = cycles.caustics_refractive = False
        for number, job in enumerate(jobs):
            render_room(bproc, job, Path(out), first=number == 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
