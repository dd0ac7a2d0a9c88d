"""The parts of interfaces.py: each feature as each interface calls it, its inputs, and the stopwatch.

Imports stand inside the functions, so that a cold call pays for its own and for no others.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    source: Path  # a folder of inputs
    count: int  # of rooms, assets or images
    seed: int
    out: Path

    @property
    def rooms(self) -> Path:
        return self.source / "rooms.jsonl"

    @property
    def scene(self) -> Path:
        return self.source / "scene.blend"

    @property
    def images(self) -> list[Path]:
        return sorted((self.source / "images").iterdir())

    @property
    def coco(self) -> Path:
        return self.source / "annotations" / "instances.json"


Call = Callable[[Job], object]

REGION = (0.0, 0.0, 2.5, 2.5)  # metres: where a piece is suggested
VIEWS, FRAME = 2, (160, 120)  # of a dataset, which is rendered as drafts with exact labels
RATE = 1e-3  # of training
