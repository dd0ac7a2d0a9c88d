"""Rendering views of a built room, with their exact labels."""

from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from . import labels
from .bounce import bounces_ended
from .built import BuiltRoom
from .cycles import can_denoise, stage_of
from .develop import develop, exposure
from .frames import Frame, RenderSettings, View
from .optics import FARTHEST, units_per_metre


@dataclass(frozen=True, slots=True)
class Effort:
    samples: int
    shortcut: bool = True  # bounced rays end on the room's shell: see `bounce`
    prefilter: str = "ACCURATE"  # the denoiser's, which takes most of its time
    firefly: float = 32.0  # times white: brighter indirect samples are cut down, unless this is 0
    seed: int = 0


EFFORTS = {"draft": Effort(2, prefilter="FAST"), "standard": Effort(16), "high": Effort(128)}
BOUNCES = 6
UNDENOISED = 8  # times the samples, where Blender has no denoiser
THUMBNAIL = (32, 24)  # meters the light, so that fireflies can be told from it
THUMBNAIL_SAMPLES = 8
PANORAMA_ROWS = (48, 128)
PANORAMA_SAMPLES = 6  # at least
DEFAULT_SETTINGS = RenderSettings()


def _enough(samples: int) -> int:
    return samples * (1 if can_denoise() else UNDENOISED)


class Renderer:
    """A context in which views of one room are rendered. The scene is left as it was found."""

    def __init__(self, built: BuiltRoom, settings: RenderSettings = DEFAULT_SETTINGS) -> None:
        self.built, self.settings = built, settings
        self._shortened = False

    def __enter__(self) -> "Renderer":
        with ExitStack() as stack:
            self._stage = stack.enter_context(stage_of(self.built, self.settings))
            self._families = stack.enter_context(labels.indexed(self.built, self._stage.scene))
            self._undo = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()
        self._shortened = False

    def render(self, view: View) -> Frame:
        light, depth, index = self.trace(view, EFFORTS[self.settings.quality])
        instances, shell = labels.split(index[..., 0])
        depth = depth[..., 0] / np.float32(units_per_metre(self.built.matrix))
        depth[depth >= FARTHEST] = 0
        return Frame(
            view,
            develop(light, exposure(light)),
            instances,
            shell,
            depth,
            normals=self._normals(view, depth) if self.settings.normals else None,
            amodal=self._amodal(view, instances) if self.settings.amodal else None,
        )

    def trace(self, view: View, effort: Effort) -> list[np.ndarray]:
        """Linear light, depth and index, all from one render."""
        if effort.shortcut and not self._shortened:
            self._end_bounces(view, effort)
        (preview,) = self._stage.shoot(
            view.resized(THUMBNAIL),
            "light",
            samples=THUMBNAIL_SAMPLES,
            seed=effort.seed,
            diffuse_bounces=BOUNCES,
            use_denoising=False,
            sample_clamp_indirect=0,
        )
        return self._stage.shoot(
            view,
            *("light", "depth", "index"),
            samples=_enough(effort.samples),
            sample_clamp_indirect=effort.firefly / exposure(preview, step=1).mean(),
            use_denoising=can_denoise(),
            denoising_prefilter=effort.prefilter,
        )

    def _end_bounces(self, view: View, effort: Effort) -> None:
        """For this view and all later ones. Small pictures get a small panorama."""
        rows = int(np.clip(np.sqrt(np.prod(view.size)) / 3, *PANORAMA_ROWS))
        self._undo.enter_context(
            bounces_ended(
                self._stage,
                self.built,
                rows,
                samples=_enough(max(PANORAMA_SAMPLES, effort.samples // 4)),
                diffuse_bounces=BOUNCES - 1,
                sample_clamp_indirect=0,
                use_denoising=can_denoise(),
                denoising_prefilter="FAST",
            )
        )
        self._shortened = True

    def _glance(self, view: View, name: str) -> np.ndarray:
        """A pass from one ray through each pixel's centre."""
        return self._stage.shoot(view, name, samples=1, diffuse_bounces=0, use_denoising=False)[0]

    def _normals(self, view: View, depth: np.ndarray) -> np.ndarray:
        """The picture's own normal pass would be blended across edges."""
        turn = self.built.matrix[:3, :3] @ view.world_to_camera[:3, :3].T
        normals = self._glance(view, "normal") @ turn
        lengths = np.linalg.norm(normals, axis=-1, keepdims=True)
        return (normals / np.maximum(lengths, 1e-12) * (depth > 0)[..., None]).astype(np.float32)

    def _amodal(self, view: View, instances: np.ndarray) -> dict[int, np.ndarray]:
        masks = {}
        with ExitStack() as hidden:
            shown = {thing for thing in self._stage.scene.objects if thing.visible_camera}
            for thing in shown:
                hidden.enter_context(labels.overridden(thing, visible_camera=False))
            for number in np.unique(instances[instances > 0]).tolist():
                with ExitStack() as alone:
                    for part in shown.intersection(self._families[number - 1]):
                        alone.enter_context(labels.overridden(part, visible_camera=True))
                    masks[number - 1] = (self._glance(view, "index")[..., 0] == number) | (
                        instances == number
                    )
        return masks
