"""Rendering on a Ray cluster that the user has started. Files come back to this process, which writes them,
so the nodes need no shared disk. Only libraries must lie at the same path on each."""

import logging
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from .. import __version__
from ..core.errors import InputError, RoomsmithError
from .frame_files import Job
from .pools import WORKERS_PER_GPU
from .processes import Greeting, Result, Worker, WorkerLost
from .settings import Machine, Settings

try:
    import ray
except ImportError as error:
    raise InputError("--ray needs Ray, which is not installed. Install Roomsmith as `.[all]`.") from error

_THREADS = 2  # for each worker: one for each CPU could exhaust a node's memory


class RayPool:
    def __init__(self, machine: Machine, settings: Settings, rooms: int) -> None:
        self._closed = False
        if not ray.is_initialized():
            _connect(machine.ray or "")
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        gpus = 0 if machine.device == "cpu" else int(sum(node.get("GPU", 0) for node in nodes))
        cores = [int(node.get("CPU", 0)) for node in nodes]
        self._threads = machine.threads or min([_THREADS, *filter(None, cores)])
        capacity = gpus * WORKERS_PER_GPU or sum(count // self._threads for count in cores)
        if not (capacity or machine.workers):
            raise InputError(
                f"{machine.ray}: no node of the cluster has {self._threads} CPUs. Lower --threads, or, "
                "if the cluster grows on demand, say how many --workers to ask for."
            )
        self.slots = min(machine.workers or capacity, rooms)
        self._where = (
            replace(machine, device="auto" if gpus else "cpu"),  # Ray shows each task only its own GPU
            tuple(path.resolve() for path in settings.libraries),
        )
        # Retries are ours, so that they are counted; max_calls=0 keeps a process, and its Blender, warm.
        share = 1 / WORKERS_PER_GPU if gpus else 0
        self._task = ray.remote(num_cpus=self._threads, num_gpus=share, max_retries=0, max_calls=0)(_call)
        self.greeting: Greeting = self._run()
        self.description = (
            f"Cycles on {'GPUs' if gpus else 'cpu'} through Ray "
            f"(nodes: {len(nodes)}, workers: {self.slots}, threads each: {self._threads})"
        )

    def render(self, job: Job, attempt: int, rooms_left: int) -> Iterator[Result]:
        return iter(self._run(job, self._threads, attempt))

    def close(self) -> None:
        self._closed = True

    def _run(self, *request: Any) -> Any:
        task = self._task.remote(__version__, *self._where, request)
        while not ray.wait([task], timeout=0.5)[0]:
            if self._closed:
                ray.cancel(task, force=True)
                raise RoomsmithError("the run has ended.")
        try:
            result = ray.get(task)
        except ray.exceptions.RayError as error:
            raise WorkerLost(f"Ray: {type(error).__name__}: {str(error).strip()[-300:]}") from error
        if isinstance(result, RoomsmithError):
            raise result
        return result


def _connect(address: str) -> None:
    if address.strip().lower() in ("", "local"):  # Ray would start a cluster, open to the network
        raise InputError("--ray joins a running cluster and starts none. Give its HOST:PORT, or auto.")
    try:
        ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"{address}: no Ray cluster could be joined: {error} Check the address with `ray status`."
        ) from error


def _call(version: str, machine: Machine, libraries: tuple[Path, ...], request: tuple[Any, ...]) -> Any:
    """On a node: renders a room, or with an empty request only greets. Errors travel as values."""
    from .. import __version__ as installed

    if installed != version:
        return InputError(f"a node has Roomsmith {installed}, not {version}. Install the same on all.")
    try:
        worker = _warm_worker(machine, libraries, os.environ.get("CUDA_VISIBLE_DEVICES"))
        return list(worker.render(*request)) if request else worker.start()
    except RoomsmithError as error:
        return error


@lru_cache(maxsize=1)
def _warm_worker(machine: Machine, libraries: tuple[Path, ...], _gpus: str | None) -> Worker:
    """One for each of Ray's processes. Its Blender ends when the pipe to it closes."""
    return Worker(machine, libraries)
