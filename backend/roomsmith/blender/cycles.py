"""A scene of our own that shows what the user's does, and renders it to arrays."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .built import BuiltRoom
from .devices import use_device
from .exr import read_channels
from .frames import RenderSettings, View
from .optics import place_camera, place_panorama_camera, size_picture
from .quiet import quiet

ALPHA_THRESHOLD = 0.02  # a sheer curtain is solid in the labels, and the cut-away part of a leaf is not
MANY_LIGHTS = 8  # from which it pays to choose among them with care
PASSES = {
    "light": ("Combined", "RGB"),
    "depth": ("Depth", "Z"),
    "index": ("Object Index", "X"),
    "normal": ("Normal", "XYZ"),
}
RENAMED = {"IndexOB": "Object Index"}  # in Blender 5.0


def can_denoise() -> bool:
    """Linux distributions build Blender without OpenImageDenoise."""
    import _cycles  # exists only once Blender has loaded Cycles

    return bool(_cycles.with_openimagedenoise)


def assign(owner: Any, **values: object) -> None:
    """Sets what differs: with persistent data, each change costs an update."""
    for name, value in values.items():
        if getattr(owner, name) != value:
            setattr(owner, name, value)


@dataclass(frozen=True, slots=True)
class Stage:
    scene: bpy.types.Scene
    layer: bpy.types.ViewLayer
    matrix: np.ndarray

    def shoot(self, view: View, *names: str, **cycles: object) -> list[np.ndarray]:
        """The named PASSES of one render with these Cycles settings, each as (H, W, channels)."""
        place_camera(self.scene.camera, view, self.matrix)
        size_picture(self.scene, view)
        return self._passes(names, cycles)

    def shoot_around(self, centre: np.ndarray, rows: int, *names: str, **cycles: object) -> list[np.ndarray]:
        """The same for all directions from a point in Blender's world."""
        place_panorama_camera(self.scene.camera, centre, self.matrix)
        size_picture(self.scene, View((2 * rows, rows), np.eye(3), np.eye(4)))
        return self._passes(names, cycles)

    def _passes(self, names: tuple[str, ...], cycles: dict[str, object]) -> list[np.ndarray]:
        assign(self.scene.cycles, **cycles)
        assign(self.layer, use_pass_normal="normal" in names)
        with quiet():
            bpy.ops.render.render(write_still=True, scene=self.scene.name, layer=self.layer.name)
        channels = {}
        for name, values in read_channels(Path(self.scene.render.filepath)).items():
            *_, kind, channel = name.split(".")
            channels[RENAMED.get(kind, kind), channel] = values
        wanted = (PASSES[name] for name in names)
        return [np.stack([channels[kind, letter] for letter in letters], axis=-1) for kind, letters in wanted]


@contextmanager
def stage_of(built: BuiltRoom, settings: RenderSettings) -> Iterator[Stage]:
    """A copy of the scene shares its objects and has its own settings, so the user's need no restoring."""
    layer_name = built.view_layer().name
    built.depsgraph()
    scene = built.scene.copy()
    lens = bpy.data.cameras.new("Roomsmith")
    camera = bpy.data.objects.new("Roomsmith", lens)
    had_result = any(image.type == "RENDER_RESULT" for image in bpy.data.images)
    try:
        scene.animation_data_clear()
        scene.timeline_markers.clear()  # they may switch cameras
        scene.collection.objects.link(camera)
        scene.camera = camera
        layer = scene.view_layers[layer_name]
        for other in [other for other in scene.view_layers if other != layer]:
            scene.view_layers.remove(other)
        with tempfile.TemporaryDirectory(prefix="roomsmith-") as folder:
            _set_output(scene, layer, Path(folder) / "passes.exr")
            _set_cycles(scene, settings)
            yield Stage(scene, layer, built.matrix)
    finally:
        # Else Cycles' kept graph outlives the scene, with pointers into it that can crash Blender later.
        scene.render.use_persistent_data = False
        bpy.data.scenes.remove(scene)
        results = [image for image in bpy.data.images if image.type == "RENDER_RESULT" and not had_result]
        bpy.data.batch_remove([camera, lens, *results])


def _set_output(scene: bpy.types.Scene, layer: bpy.types.ViewLayer, path: Path) -> None:
    assign(
        scene.render,
        engine="CYCLES",
        filepath=str(path),
        use_file_extension=False,
        use_persistent_data=True,
        use_compositing=False,
        use_sequencer=False,
        use_border=False,
        use_motion_blur=False,
        use_multiview=False,
        use_freestyle=False,
        use_stamp=False,
        film_transparent=False,
    )
    image = scene.render.image_settings
    if hasattr(image, "media_type"):  # from Blender 5.0
        image.media_type = "MULTI_LAYER_IMAGE"
        image.use_exr_interleave = True  # one part, as before: several cannot have oblong pixels
    assign(image, file_format="OPEN_EXR_MULTILAYER", color_depth="32", exr_codec="NONE")
    assign(image, color_management="FOLLOW_SCENE")
    assign(layer, use=True, use_pass_combined=True, use_pass_z=True, use_pass_object_index=True)
    assign(layer, pass_alpha_threshold=ALPHA_THRESHOLD, samples=0, material_override=None)
    assign(layer.cycles, use_denoising=True)


def _set_cycles(scene: bpy.types.Scene, settings: RenderSettings) -> None:
    use_device(scene, settings.device)
    assign(
        scene.render, threads_mode="FIXED" if settings.threads else "AUTO", threads=max(settings.threads, 1)
    )
    assign(
        scene.cycles,
        use_animated_seed=False,
        sample_offset=0,  # the first sample goes through the pixel's centre and gives the labels
        time_limit=0,
        use_adaptive_sampling=False,
        use_light_tree=sum(thing.type == "LIGHT" for thing in scene.objects) >= MANY_LIGHTS,
        film_exposure=1,
        pixel_filter_type="BLACKMAN_HARRIS",
        filter_width=1.5,
        denoising_quality="HIGH",
        caustics_reflective=False,
        caustics_refractive=False,
        use_fast_gi=False,
        max_bounces=12,
        glossy_bounces=3,
        transmission_bounces=8,
        transparent_max_bounces=16,
    )
    if can_denoise():
        assign(scene.cycles, denoiser="OPENIMAGEDENOISE", denoising_input_passes="RGB_ALBEDO_NORMAL")
