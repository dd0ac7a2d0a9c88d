"""Where rooms are rendered: this machine's workers, or a Ray cluster's."""

import math
import os
import queue
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import psutil

from ..core.errors import RoomsmithError
from .frame_files import Job
from .processes import ATTEMPTS, Greeting, Result, Worker, WorkerLost
from .settings import Machine, Settings

WORKERS_PER_GPU = 2  # one builds its next room while the other renders
_WORKER_BYTES = 2 * 2**30
_PIXEL_BYTES = 500  # passes and the denoiser's buffers
_OWN_BYTES = 2 * 2**30  # this process, with torch
_MOST_WORKERS = 32


class Pool(Protocol):
    slots: int  # rooms that can be rendered at once
    greeting: Greeting
    description: str

    def render(self, job: Job, attempt: int, rooms_left: int) -> Iterator[Result]:
        """Thread-safe. Raises WorkerLost or RoomRefused."""

    def close(self) -> None: ...


class LocalPool:
    """One worker for each core, as far as memory goes: building a room and choosing its views use a single
    thread, so this is faster than one worker on all cores."""

    def __init__(self, machine: Machine, settings: Settings, rooms: int) -> None:
        self._machine, self._cores = machine, usable_cores()
        self._workers = [Worker(machine, settings.libraries)]
        try:
            self.greeting = self._workers[0].start()
        except BaseException:
            self.close()
            raise
        gpus = min(self.greeting.gpus, 1) if ":" in machine.device else self.greeting.gpus
        each = _WORKER_BYTES + _PIXEL_BYTES * math.prod(settings.size)
        fitting = min((_usable_memory() - _OWN_BYTES) // each, _MOST_WORKERS)
        wanted = gpus * WORKERS_PER_GPU or self._cores // (machine.threads or 1)
        self.slots = max(1, min(machine.workers or min(wanted, fitting), rooms))
        self._workers += [Worker(machine, settings.libraries, index) for index in range(1, self.slots)]
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)
        kind = self.greeting.device.partition(":")[0]
        device = (
            f"{min(gpus, self.slots)} {kind} GPUs" if gpus > 1 and self.slots > 1 else self.greeting.device
        )
        self.description = f"Cycles on {device} (workers: {self.slots}, threads each: {self._threads(rooms)})"

    def render(self, job: Job, attempt: int, rooms_left: int) -> Iterator[Result]:
        worker = self._idle.get()
        try:
            yield from worker.render(job, self._threads(rooms_left), attempt)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def _threads(self, rooms_left: int) -> int:
        """The last rooms take over the cores that the other workers are about to leave."""
        return self._machine.threads or math.ceil(self._cores / max(1, min(self.slots, rooms_left)))


def open_pool(machine: Machine, settings: Settings, rooms: int) -> Pool:
    """Returns once a first worker has answered."""
    kind: Callable[[Machine, Settings, int], Pool] = LocalPool
    if machine.ray is not None:
        from .cluster import RayPool

        kind = RayPool
    for _ in range(ATTEMPTS):
        try:
            return kind(machine, settings, rooms)
        except WorkerLost as error:
            cause = error
    raise RoomsmithError(f"no worker could be started: {cause}. Run `roomsmith doctor`, or check --blender.")


def usable_cores() -> int:
    """The cores that this process may use, which under SLURM or in a container are not all there are."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores, math.ceil(quota / period))
    return cores


def _usable_memory() -> int:
    memory = psutil.virtual_memory().available
    with suppress(OSError, ValueError):
        return min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return memory
