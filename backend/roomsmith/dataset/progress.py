"""A run's progress in frames: a bar on standard error and, for a program that waits on us, a file."""

import json
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from ..core.errors import InputError
from ..core.files import write_whole


class Progress:
    """Thread-safe. A retried room takes back the frames that it had counted."""

    def __init__(self, total: int, done: int, path: Path | None) -> None:
        self._path, self._guard = path, threading.Lock()
        self._start, self._first = time.monotonic(), done
        self._rooms: dict[int, int] = {}  # frames of the rooms in progress
        self._done, self._total = done, total
        self._bar = tqdm(
            desc="Frames",
            total=total,
            initial=done,
            unit="frame",
            smoothing=0,  # rooms differ: the mean of the whole run predicts best
            mininterval=0.1 if sys.stderr.isatty() else 10,  # a night's log stays readable
            miniters=1,
        )
        self._publish()

    def reach(self, room: int, frames: int, final: bool = False) -> None:
        with self._guard:
            step = frames - self._rooms.pop(room, 0)
            if not final:
                self._rooms[room] = frames
            self._done += step
            self._bar.update(step)
            with suppress(InputError):  # on Windows, while its reader has it open
                self._publish()

    def close(self) -> None:
        self._bar.close()

    def _publish(self) -> None:
        if self._path:
            made, left = self._done - self._first, self._total - self._done
            seconds = (time.monotonic() - self._start) / made * left if made else None
            state = {"done": self._done, "total": self._total, "seconds_left": seconds}
            write_whole(self._path, json.dumps(state))


def note(text: str) -> None:
    tqdm.write(text, file=sys.stderr)
