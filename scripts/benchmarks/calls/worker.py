"""A process that makes one interface's calls, and is watched from outside. Linux only."""

import multiprocessing
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from . import Call, Job
from .features import Interface


class Worker(ProcessPoolExecutor):
    def __init__(self, log: Path) -> None:
        super().__init__(1, multiprocessing.get_context("spawn"), _begin, (log,))
        self.peak = 0.0  # MB, with the processes that it starts

    def __exit__(self, *_: object) -> None:
        self.submit(os._exit, 0)  # torch takes half a second to unload
        self.shutdown()

    def run(self, work: Callable[..., Any], *arguments: object) -> Any:
        future = self.submit(work, *arguments)
        while not wait([future], 0.25).done:
            self._note_peak()
        self._note_peak()
        return future.result()

    def _note_peak(self) -> None:
        from dataset import peak_memory

        with suppress(psutil.Error, OSError):
            own = psutil.Process(next(iter(self._processes)))
            # A child that has just been forked still shows its parent's memory.
            children = [c for c in own.children(True) if c.cmdline() != psutil.Process(c.ppid()).cmdline()]
            self.peak = max(self.peak, sum(peak_memory(each.pid) for each in (own, *children)))


def _begin(log: Path) -> None:
    multiprocessing.set_start_method(None, force=True)  # as in any other process
    with log.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)


def time_call(interface: Interface, job: Job, result: Call, launched: float | None) -> tuple[float, object]:
    """The seconds and the result. A cold call also counts the time since its process was `launched`."""
    waited = 0.0 if launched is None else time.monotonic() - launched
    interface.prepare(job)
    start = time.perf_counter()
    interface.call(job)
    seconds, made = waited + time.perf_counter() - start, result(job)
    if launched is not None:
        interface.settle(job)
    return seconds, made
