"""What decides a dataset's content, and what only decides how fast it is made."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..blender.frames import QUALITIES, TIMES, Rig
from ..core.errors import InputError
from ..core.names import known_name

LABELS = ("both", "exact", "htc")
FORMATS = ("coco", "yolo")
DEFAULT_COUNT = 25  # generated rooms
MAX_ROOMS = 1_000_000  # a frame's name has six digits for the room
MAX_VIEWS = 100  # and two for the view
# Seeds from here up make the shipped weights' training data. The command never draws them, so a
# dataset that it makes is new to those weights.
TRAINING_SEED = 2**48

_STREAMS = ("floor", "style", "scene")
_OPTIONS = {"types": "type", "wanted": "with", "unwanted": "without", "libraries": "library"}


@dataclass(frozen=True, slots=True)
class Settings:
    """Stored in dataset.json; a folder is only ever continued with the same ones."""

    seed: int = 0
    views: int = 4  # for each room
    size: tuple[int, int] = (640, 480)  # width, height
    quality: str = "standard"
    camera: str = "mixed"  # a preset
    intrinsics: tuple[float, float, float, float] | None = None  # fx, fy, cx, cy; None: varied lenses
    time: str = "any"  # of day
    normals: bool = False
    amodal: bool = False
    types: tuple[str, ...] = ()
    wanted: Mapping[str, int] = field(default_factory=dict)
    unwanted: tuple[str, ...] = ()
    fullness: float = 0.5
    style: str | None = None
    model: str = "default"  # the layout model: a name or a file
    as_is: bool = False  # given rooms get no more furniture
    libraries: tuple[Path, ...] = ()
    classes: tuple[str, ...] = ()  # CATEGORY, CATEGORY=NAME or "coco"; none: every category as it is
    min_area: int = 1  # pixels that an object must show to be annotated
    val_share: float = 0.1
    labels: str = "both"
    formats: tuple[str, ...] = ("coco",)
    weights: Path | None = None  # HTC's

    def __post_init__(self) -> None:
        Rig(self.size, self.camera, self.intrinsics)
        known_name("quality", self.quality, QUALITIES)
        known_name("time of day", self.time, TIMES)
        known_name("kind of labels", self.labels, LABELS)
        if not 1 <= self.views <= MAX_VIEWS:
            raise InputError(f"{self.views} views a room are not possible. Ask for 1 to {MAX_VIEWS}.")
        if not 0 <= self.val_share <= 1:
            raise InputError(f"a validation share of {self.val_share} is not possible. Give one from 0 to 1.")
        if not self.exact and (self.yolo or self.amodal):
            raise InputError(
                "YOLO labels and amodal masks are exact labels, which --labels htc leaves out. "
                "Use --labels both."
            )

    @property
    def exact(self) -> bool:
        return self.labels != "htc"

    @property
    def htc(self) -> bool:
        return self.labels != "exact"

    @property
    def yolo(self) -> bool:
        return "yolo" in self.formats

    def to_json(self, source: str, library_print: str | None) -> dict[str, Any]:
        """Files stand as their digests: they may move between two runs, and their paths are private.

        `source` says where the rooms come from: generated, given or blender.
        """
        record = asdict(self) | {
            "rooms": source,
            "libraries": library_print,
            "model": digest(Path(self.model)) if Path(self.model).is_file() else self.model,
            "weights": digest(self.weights) if self.weights and self.htc else "default",
            "unwanted": sorted(self.unwanted),
            "formats": sorted({"coco", *self.formats}),
        }
        if source == "blender":  # the user's scene has decided the rest
            kept = ("rooms", "classes", "min_area", "val_share", "labels", "formats", "weights")
            record = {key: record[key] for key in kept}
        return json.loads(json.dumps(record))


@dataclass(frozen=True, slots=True)
class Machine:
    """Where and how the work is done. It may change between two runs on one folder."""

    device: str = "auto"  # for torch and for Cycles
    workers: int | None = None  # None: what suits the machine or the cluster
    threads: int | None = None  # for each worker
    timeout: float | None = None  # seconds that one frame may take; None: judged from the frames so far
    blender: Path | None = None  # a Blender, or a Python with bpy; None: this Python
    ray: str | None = None  # the address of a running cluster


@dataclass(frozen=True, slots=True)
class Shard:
    """Every `count`th room, from room `index` on."""

    index: int = 0
    count: int = 1

    def __post_init__(self) -> None:
        if not 0 <= self.index < self.count:
            raise InputError(f"there is no shard {self}. Shards count from 0: of four, 0/4 to 3/4.")

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"

    def numbers(self, total: int) -> range:
        return range(self.index, total, self.count)


def room_rng(seed: int, number: int, stream: str) -> np.random.Generator:
    """A room's own random numbers for one purpose, whichever worker or shard asks."""
    key = (number, 1 + _STREAMS.index(stream))
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))


def continued(stored: Mapping[str, Any], asked: Mapping[str, Any]) -> dict[str, Any]:
    """A folder's settings with what a later run may add: HTC's masks and YOLO labels."""
    allowed = dict(stored)
    if stored["labels"] == "exact" and asked["labels"] == "both":
        allowed |= {"labels": "both", "weights": asked["weights"]}
    if set(stored["formats"]) <= set(asked["formats"]):
        allowed["formats"] = asked["formats"]
    return allowed


def changes(stored: Mapping[str, Any], asked: Mapping[str, Any]) -> str:
    """The differences, by option. Empty if there are none."""
    return "; ".join(
        f"--{_option(key)} was {_shown(key, stored[key])} and is now {_shown(key, value)}"
        for key, value in asked.items()
        if stored.get(key, value) != value
    )


def options_of(stored: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Stored settings as the command line spells them."""
    return [(f"--{_option(key)}", _shown(key, value)) for key, value in stored.items()]


def _option(key: str) -> str:
    return "format" if key == "formats" else _OPTIONS.get(key, key.replace("_", "-"))


def _shown(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, dict):
        value = [f"{name}:{count}" for name, count in value.items()]
    if isinstance(value, list):
        value = ("x" if key == "size" else ",").join(map(str, value))
    return "not set" if value in (None, "") else str(value)


def digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check the path.") from error
