"""What the report says of a dataset, gathered in one pass and in memory that does not grow with it."""

import heapq
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from .folder import Failure, Receipt

LISTED = 200  # failures and warnings that are given in full
WORST = 6
SIDES = (8, 16, 32, 64, 96, 160, 256)  # pixels: bounds of the size bins, as the root of a mask's area


@dataclass(slots=True)
class Tally:
    rooms: int = 0
    frames: int = 0
    room_types: Counter[str] = field(default_factory=Counter)
    split_frames: Counter[str] = field(default_factory=Counter)
    instances: Counter[int] = field(default_factory=Counter)  # by category id, as are the next three
    val_instances: Counter[int] = field(default_factory=Counter)
    pixels: Counter[int] = field(default_factory=Counter)
    predicted: Counter[int] = field(default_factory=Counter)
    sizes: Counter[int] = field(default_factory=Counter)  # by bin of SIDES
    crowding: Counter[int] = field(default_factory=Counter)  # objects in a frame -> frames
    seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    failures: list[Failure] = field(default_factory=list)
    failure_count: int = 0
    warnings: list[tuple[int, str]] = field(default_factory=list)
    warning_count: int = 0
    credits: set[tuple[str, ...]] = field(default_factory=set)
    worst: list[tuple[float, int, int]] = field(default_factory=list)  # a heap: -agreement, room, view
    score: dict[str, Any] | None = None  # HTC against the exact masks

    def add_room(self, receipt: Receipt) -> None:
        self.rooms += 1
        self.frames += len(receipt.sizes)
        self.room_types[receipt.room_type] += 1
        self.split_frames[receipt.split] += len(receipt.sizes)
        for stage, seconds in receipt.seconds.items():
            self.seconds[stage] += seconds
        self.warning_count += len(receipt.warnings)
        self.warnings += [(receipt.number, text) for text in receipt.warnings][: LISTED - len(self.warnings)]
        self.credits.update(map(tuple, receipt.credits))

    def add_frame(self, annotations: list[dict[str, Any]], split: str) -> None:
        self.crowding[len(annotations)] += 1
        for annotation in annotations:
            category, side = annotation["category_id"], math.sqrt(annotation["area"])
            self.instances[category] += 1
            self.val_instances[category] += split == "val"
            self.pixels[category] += annotation["area"]
            self.sizes[sum(side >= bound for bound in SIDES)] += 1

    def add_agreement(self, agreement: float, room: int, view: int) -> None:
        heapq.heappush(self.worst, (-agreement, room, view))
        if len(self.worst) > WORST:
            heapq.heappop(self.worst)

    def add_failure(self, failure: Failure) -> None:
        self.failure_count += 1
        if len(self.failures) < LISTED:
            self.failures.append(failure)
