"""What goes into a labelled render and what comes out, as plain values that need no Blender."""

import math
from dataclasses import dataclass

import numpy as np

from ..core.errors import InputError, unknown_name
from ..core.files import MAX_PIXELS

SHELL_CLASSES = ("wall", "floor", "ceiling", "door", "window")
QUALITIES = ("draft", "standard", "high")
PRESETS = ("mixed", "person", "robot", "ceiling")
TIMES = ("any", "day", "night")
MIN_SIDE = 16
MAX_SIDE = 65_536  # Blender's own limit


@dataclass(frozen=True, slots=True)
class Rig:
    """The kind of camera that views are chosen for."""

    size: tuple[int, int] = (640, 480)  # width, height
    preset: str = "mixed"
    intrinsics: tuple[float, float, float, float] | None = None  # fx, fy, cx, cy; None varies the lens

    def __post_init__(self) -> None:
        width, height = self.size
        if self.preset not in PRESETS:
            raise unknown_name("camera preset", self.preset, PRESETS)
        if min(self.size) < MIN_SIDE or max(self.size) > MAX_SIDE or width * height > MAX_PIXELS:
            raise InputError(
                f"a picture of {width}x{height} cannot be rendered. Choose sides of {MIN_SIDE} to "
                f"{MAX_SIDE:,} pixels, and at most {MAX_PIXELS // 10**6} megapixels in all."
            )
        if self.intrinsics is None:
            return
        fx, fy, cx, cy = self.intrinsics
        focal = all(math.isfinite(f) and 0.1 <= f / max(self.size) <= 100 for f in (fx, fy))
        if not (focal and 0.1 <= fx / fy <= 10 and 1 <= cx < width and 1 <= cy < height):
            raise InputError(
                f"the intrinsics fx={fx}, fy={fy}, cx={cx}, cy={cy} do not suit a picture of "
                f"{width}x{height}. Give all four in pixels of that size, with the centre inside it."
            )


@dataclass(frozen=True, slots=True)
class RenderSettings:
    quality: str = "standard"
    normals: bool = False
    amodal: bool = False
    threads: int = 0  # 0 takes all
    device: str = "cpu"  # from `devices.choose_device`; "scene" leaves the choice to the user's scene

    def __post_init__(self) -> None:
        if self.quality not in QUALITIES:
            raise unknown_name("quality", self.quality, QUALITIES)


@dataclass(frozen=True, slots=True, eq=False)
class View:
    """A pinhole camera in OpenCV's conventions: X right, Y down, Z ahead, pixel centres at whole numbers."""

    size: tuple[int, int]  # width, height
    K: np.ndarray  # (3, 3)
    world_to_camera: np.ndarray  # (4, 4), from the room's own coordinates, in metres

    @property
    def position(self) -> np.ndarray:
        return -self.world_to_camera[:3, :3].T @ self.world_to_camera[:3, 3]

    def resized(self, size: tuple[int, int]) -> "View":
        """The same field of view on another grid of pixels."""
        sx, sy = size[0] / self.size[0], size[1] / self.size[1]
        scaling = np.array([[sx, 0, (sx - 1) / 2], [0, sy, (sy - 1) / 2], [0, 0, 1]])
        return View(size, scaling @ self.K, self.world_to_camera)

    def rays(self) -> np.ndarray:
        """(H, W, 3): the point at depth 1 behind each pixel centre, in the camera's frame."""
        columns, rows = np.meshgrid(np.arange(self.size[0]), np.arange(self.size[1]))
        return np.stack([columns, rows, np.ones_like(rows)], axis=-1) @ np.linalg.inv(self.K).T


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """A picture and its exact labels, rows from the top. Each label is taken at its pixel's centre."""

    view: View
    image: np.ndarray  # (H, W, 3) uint8 sRGB
    instances: np.ndarray  # (H, W) uint16: 0, or the index in the room's objects plus 1
    shell: np.ndarray  # (H, W) uint8: 0, or the index in SHELL_CLASSES plus 1
    depth: np.ndarray  # (H, W) float32, metres along the optical axis; 0 is unknown
    normals: np.ndarray | None = None  # (H, W, 3) float32, in the camera's frame; 0 is unknown
    amodal: dict[int, np.ndarray] | None = None  # by visible object's index: its mask if nothing hid it
