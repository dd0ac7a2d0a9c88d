"""All that a run writes: its rooms, the labels that follow from them, and the merged files at the end."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from ..core.files import write_whole
from ..core.library import credits, fingerprint, open_libraries
from ..core.listings import own_categories
from ..core.room import Room
from ..core.room_files import read_rooms
from ..core.room_json import room_to_json
from . import locks
from .folder import Failure, Folder, Receipt, predictions_file, room_file
from .frame_files import FrameFiles, Job
from .merge import merge
from .plan import Order
from .predictions import predict
from .processes import Result
from .settings import Settings, Shard, digest
from .tally import Tally
from .yolo import write_labels

if TYPE_CHECKING:
    from ..segment.annotate import Annotator

_CATCH_UP_ROOMS = 16


@dataclass(slots=True)
class Summary:
    """What one call has done."""

    made: int = 0  # rooms
    failures: list[Failure] = field(default_factory=list)
    total: Tally | None = None  # the whole folder; None if the merge is left to a shard that still runs


class Writer:
    def __init__(self, path: str | Path, settings: Settings, source: str, device: str) -> None:
        """Touches nothing yet. `source` is as in `Settings.to_json`."""
        self.folder, self.settings, self._device = Folder(Path(path)), settings, device
        self._assets = open_libraries(settings.libraries)
        self.labels = own_categories(self._assets.values())
        self._record = settings.to_json(source, fingerprint(self._assets) if self._assets else None)
        self.summary = Summary()

    def check(self, own: Iterable[str]) -> None:
        """Refuses a folder that this run could not join."""
        self.folder.classes_for(self._record, own)

    @cached_property
    def annotator(self) -> "Annotator":
        from ..segment.annotate import Annotator

        return Annotator(self.settings.weights, self._device)

    @contextmanager
    def joined(self, shard: Shard, own: Iterable[str], blender: str) -> Iterator[None]:
        """The folder is ours to write to within the block. The last run to leave it merges."""
        with locks.join(self.folder, shard, self._record, own, blender) as self.classes:
            yield
        with locks.alone(self.folder):
            if not locks.running(self.folder):
                self.folder.sweep()
                self.summary.total = merge(self.folder)

    def job(self, order: Order) -> Job:
        return Job(order.number, order.room, self.settings, self.classes)

    def store(self, order: Order, results: Iterable[Result], views: int) -> Receipt:
        """Writes a room's files as they come, and then its receipt. `views` were asked for. Thread-safe."""
        self.folder.forget(order.number)
        files, sizes, seconds = {}, [], {"furnish": order.seconds, "write": 0.0}
        for result in results:
            start = time.perf_counter()
            if isinstance(result, FrameFiles):
                sizes.append(list(result.size))
                for name, content in result.files.items():
                    write_whole(self.folder.path / name, content)
                    files[name] = len(content)
            else:
                seconds = result | {stage: result.get(stage, 0.0) + spent for stage, spent in seconds.items()}
            seconds["write"] += time.perf_counter() - start
        room = order.room
        if len(sizes) < views:
            warning = f"only {len(sizes)} of {views} views were found: the room is too cramped or too bare."
            room = replace(room, warnings=(*room.warnings, warning))
        name, content = room_file(order.number), f"{json.dumps(room_to_json(room))}\n".encode()
        write_whole(self.folder.path / name, content)
        receipt = Receipt(
            number=order.number,
            origin=order.origin,
            split=order.split,
            room_type=room.room_type,
            sizes=sizes,
            files=files | {name: len(content)},
            seconds=seconds,
            warnings=list(room.warnings),
            credits=self._credits(room),
        )
        self.folder.commit(receipt)
        return receipt

    def _credits(self, room: Room) -> list[list[str]]:
        return list(map(list, credits(self._assets, (piece.asset for piece in room.objects if piece.asset))))

    def _credit_anew(self, receipt: Receipt) -> None:
        """Authors and licences may have been corrected in the library's table since the room was made."""
        now = self._credits(read_rooms(self.folder.path / room_file(receipt.number))[0])
        if now != receipt.credits:
            self.folder.commit(replace(receipt, credits=now))

    def fail(self, failure: Failure) -> None:
        self.folder.fail(failure)
        self.summary.failures.append(failure)

    def label(self, receipts: Sequence[Receipt]) -> None:
        """Adds what these rooms lack of YOLO labels and HTC's masks."""
        if self.settings.yolo:
            for receipt in receipts:
                write_labels(self.folder, receipt, self.classes.names)
        if self.settings.htc:
            lacking = [receipt for receipt in receipts if not self._is_annotated(receipt)]
            if lacking:
                predict(self.annotator, self._weights, self.folder, lacking, self.classes, self.settings)

    def _is_annotated(self, receipt: Receipt) -> bool:
        """By these very weights: an update may have brought new ones, and a score is for one model."""
        return (self.folder.read(predictions_file(receipt.number)) or {}).get("weights") == self._weights

    @cached_property
    def _weights(self) -> str:
        from ..segment.weights import SHIPPED_WEIGHTS

        return digest(self.settings.weights or SHIPPED_WEIGHTS)

    def catch_up(self, numbers: Sequence[int]) -> None:
        """Labels rooms that an earlier run stored but did not label, or was not asked to."""
        with tqdm(desc="Labelling earlier rooms", total=len(numbers), unit="room", delay=3) as bar:
            for start in range(0, len(numbers), _CATCH_UP_ROOMS):
                batch = numbers[start : start + _CATCH_UP_ROOMS]
                receipts = list(self.folder.receipts(batch))
                self.label(receipts)
                for receipt in receipts:
                    if receipt.credits and "libraries" in self._record:  # the very ones that it was made from
                        self._credit_anew(receipt)
                bar.update(len(batch))
