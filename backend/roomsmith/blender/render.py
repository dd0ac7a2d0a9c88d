"""Rendering views of a built room, with their exact labels."""

from contextlib import ExitStack

import numpy as np

from . import labels
from .built import BuiltRoom
from .cycles import can_denoise, stage_of
from .develop import develop, exposure
from .frames import Frame, RenderSettings, View
from .optics import FARTHEST, units_per_metre

SAMPLES = {"draft": 2, "standard": 8, "high": 64}
DEFAULT_SETTINGS = RenderSettings()


class Renderer:
    """A context in which views of one room are rendered. The scene is left as it was found."""

    def __init__(self, built: BuiltRoom, settings: RenderSettings = DEFAULT_SETTINGS) -> None:
        self.built, self.settings = built, settings

    def __enter__(self) -> "Renderer":
        with ExitStack() as stack:
            self.stage = stack.enter_context(stage_of(self.built, self.settings))
            self._families = stack.enter_context(labels.indexed(self.built, self.stage.scene))
            self._undo = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def render(self, view: View) -> Frame:
        light, depth, index = self.stage.shoot(
            view,
            "light",
            "depth",
            "index",
            samples=SAMPLES[self.settings.quality],
            diffuse_bounces=3,
            use_denoising=can_denoise(),
            denoising_prefilter="FAST",
            denoising_quality="BALANCED",
            sample_clamp_indirect=4,
        )
        instances, shell = labels.split(index[..., 0])
        depth = depth[..., 0] / np.float32(units_per_metre(self.built.matrix))
        depth[depth >= FARTHEST] = 0
        return Frame(view, develop(light, exposure(light)), instances, shell, depth)
