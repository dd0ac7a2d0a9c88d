"""What makes one HTC, and one training run, differ from another. Weight files store both."""

import math
from dataclasses import dataclass, fields, replace
from typing import Any

from ..core.categories import CATEGORIES
from ..core.errors import InputError

BUILT_IN_CLASSES = tuple(enumerate(CATEGORIES, 1))
PRECISIONS = ("auto", "fp32", "bf16")
THRESHOLD = 0.3  # the lowest score that `annotate` keeps by default
_LARGEST, _LARGEST_GRID = 8192, 112  # of the numbers in a file's settings


@dataclass(frozen=True, slots=True)
class Settings:
    """The defaults are the paper's R50-FPN, as mmdetection's `htc_r50_fpn_1x_coco` has it."""

    classes: tuple[tuple[int, str], ...] = BUILT_IN_CLASSES  # id and name, in the order of the logits
    semantic_classes: int = 183  # 0: the semantic branch, if there is one, has no loss of its own

    # The paper's ladder. With all three off, this is Cascade Mask R-CNN.
    interleaved: bool = True  # masks learn from the boxes that their stage has just refined
    mask_flow: bool = True  # each mask stage builds on the one before
    semantic: bool = True  # boxes and masks also see the features of a semantic segmentation

    # Size
    backbone: str = "resnet50"  # or resnet18, dinov2_small
    image_size: tuple[int, int] = (1333, 800)  # pixels: images are resized to fit this long and short side
    channels: int = 256
    box_hidden: int = 1024
    mask_grid: int = 14  # masks have twice this many cells a side
    class_masks: bool = True  # a mask for each class, rather than one for all
    anchor_scale: float = 8.0  # an anchor's side, in strides

    # Detection
    antialias: bool = False  # when reducing an image
    proposals: int = 1000
    detections: int = 100
    average_masks: bool = False  # over the three stages, as in mmdetection 2; version 3 keeps the last

    # Training; counts are for one image
    frozen_backbone: bool = False  # all of its pretrained layers stay as they are
    crop: tuple[int, int] = (1333, 800)  # pixels: width and height of what a step sees of an image
    zoom: tuple[float, float] = (0.72, 1.6)  # about the scale at which images are annotated
    train_candidates: int = 2000  # boxes taken from each level of the pyramid
    train_proposals: int = 2000
    samples: int = 512
    positives: int = 128
    mask_samples: int = 128
    inner_anchors: bool = True  # ignore anchors that cross the image's border
    box_beta: float = 1.0  # where the box heads' loss turns from square to linear
    semantic_weight: float = 0.2

    def fitting_scale(self, width: int, height: int) -> float:
        return min(self.image_size[0] / max(width, height), self.image_size[1] / min(width, height))

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Settings":
        """Raises ValueError or TypeError where the values could not be run."""
        values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()}
        values["classes"] = tuple((int(number), str(name)) for number, name in stored["classes"])
        settings = cls(**values)
        for field in fields(cls)[1:]:
            if not _is_like(value := getattr(settings, field.name), field.default, field.name):
                raise ValueError(f"its {field.name} is {value!r}")
        return settings


def _is_like(value: Any, default: Any, name: str) -> bool:
    if isinstance(default, tuple):
        return all(_is_like(*pair, name) for pair in zip(value, default, strict=True))
    if isinstance(default, bool | str):
        return type(value) is type(default)
    largest = _LARGEST_GRID if name == "mask_grid" else _LARGEST
    may_be_zero = name.startswith("semantic")
    return type(value) in (int, type(default)) and (0 < value <= largest or (may_be_zero and value == 0))


_COMPACT = Settings(
    backbone="dinov2_small",
    image_size=(640, 480),
    channels=96,
    box_hidden=352,
    mask_grid=20,
    class_masks=False,
    anchor_scale=5,
    antialias=True,
    proposals=300,
    crop=(640, 480),
    train_candidates=400,
    train_proposals=600,
    samples=192,
    positives=64,
    mask_samples=24,
    inner_anchors=False,
    box_beta=0.2,
    semantic_weight=0.5,
)

PRESETS = {
    "compact": _COMPACT,
    "frozen": replace(  # learns the most from an hour on one processor core
        _COMPACT,
        channels=64,
        box_hidden=512,
        mask_grid=14,
        frozen_backbone=True,
        crop=(448, 352),
        zoom=(0.66, 1.1),
        train_candidates=300,
        train_proposals=400,
        samples=128,
        positives=48,
        mask_samples=10,
    ),
    "r18": replace(_COMPACT, backbone="resnet18"),
    "r50": Settings(),
    "tiny": replace(  # for trying a pipeline out in seconds
        _COMPACT,
        backbone="resnet18",
        image_size=(160, 128),
        channels=16,
        box_hidden=32,
        mask_grid=7,
        proposals=50,
        detections=20,
        crop=(160, 128),
        train_candidates=50,
        train_proposals=100,
        samples=32,
        positives=8,
        mask_samples=8,
    ),
}

LADDER = ("cascade", "interleaved", "mask_flow", "semantic")


def on_rung(settings: Settings, rung: str) -> Settings:
    """Each rung of the ladder has all that the ones below it have."""
    height = LADDER.index(rung)
    return replace(settings, interleaved=height >= 1, mask_flow=height >= 2, semantic=height >= 3)


@dataclass(frozen=True, slots=True)
class Schedule:
    """A run ends at the first of its limits. With neither, it lasts 30 epochs, and at least 300 steps."""

    steps: int | None = None
    minutes: float | None = None
    batch: int = 16  # images a step, over all processes
    rate: float = 3e-3  # at its peak; a pretrained backbone gets a share of it
    precision: str = "auto"
    seed: int = 0

    def __post_init__(self) -> None:
        if not math.isfinite(self.rate + (self.minutes or 0)):
            raise InputError("--rate and --minutes must be finite numbers.")

    def progress(self, steps: int, seconds: float, images: int) -> float:
        """From 0 to 1."""
        if not self.steps and not self.minutes:
            return min(1, steps / max(300, 30 * images // self.batch))
        return min(1, max(steps / (self.steps or math.inf), seconds / 60 / (self.minutes or math.inf)))
