"""Worker processes as their parent sees them: started on demand, watched, and replaced when they fail."""

import json
import math
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..core.errors import InputError, RoomsmithError
from ..core.launcher import blender_command
from ..core.room_json import room_to_json
from . import raw
from .frame_files import FrameFiles, Job, encode_frame
from .settings import Machine, Settings
from .worker import MARK

ATTEMPTS = 3  # at a room, or at starting the first worker
ROOMS_PER_PROCESS = 40  # whatever Blender and its heap hold on to is given back this often
_START_SECONDS = 120
_COLD_SECONDS = 900  # for a start from a slow network disk, or to compile GPU kernels
_SLOWEST_PIXEL = {"draft": 2e-4, "standard": 6e-4, "high": 4e-3}  # seconds: far beyond any real machine
_PATIENCE = 20  # a frame may take this many times as long as the slowest so far,
_LEAST_SECONDS = 60  # and never has less than this

# Loads this very package, without showing the rest of our environment to a Blender with its own Python.
_BOOT = """
import importlib.util, sys
spec = importlib.util.spec_from_file_location("roomsmith", {init!a})
sys.modules["roomsmith"] = package = importlib.util.module_from_spec(spec)
spec.loader.exec_module(package)
importlib.import_module("roomsmith.dataset.worker").main()
"""


class WorkerLost(RoomsmithError):
    """A worker crashed, hung or met a fault. Its room is worth another try."""


class RoomRefused(InputError):
    """The room cannot be built as it is, and another try would end alike."""


@dataclass(frozen=True, slots=True)
class Greeting:
    blender: str  # its version
    device: str  # Cycles'
    gpus: int


Result = FrameFiles | dict[str, float]  # each frame, and last the seconds by stage


class Worker:
    """One Blender process. Used by one thread at a time; any thread may `close` it."""

    def __init__(self, machine: Machine, libraries: tuple[Path, ...], index: int = 0) -> None:
        self._machine, self._libraries, self._index = machine, libraries, index
        self._process: subprocess.Popen[bytes] | None = None
        self._guard = threading.Lock()
        self._closed = False
        self._slowest = 0.0

    def start(self, seconds: float = _COLD_SECONDS) -> Greeting:
        """Starts the process, unless a healthy one is waiting."""
        if self._process and self._process.poll() is None and self._rooms < ROOMS_PER_PROCESS:
            return self._greeting
        self._stop()
        self._launch()
        try:
            libraries = [str(path.resolve()) for path in self._libraries]
            device = self._machine.device
            self._send(scratch=str(self._scratch), device=device, index=self._index, libraries=libraries)
            self._greeting: Greeting = Greeting(**self._receive(seconds))
        except RoomRefused as error:  # no room was involved: the device or a library is at fault
            raise InputError(str(error)) from None
        return self._greeting

    def render(self, job: Job, threads: int, attempt: int) -> Iterator[Result]:
        # A room may simply be harder than those before it, so each new attempt waits longer.
        patience = 4**attempt
        self.start(_START_SECONDS * patience)
        settings = job.settings
        keys = ("seed", "views", "size", "camera", "intrinsics", "time", "quality", "normals", "amodal")
        request = {key: getattr(settings, key) for key in keys}
        self._send(**request, number=job.number, room=room_to_json(job.room), threads=threads)
        encoding = 0.0
        while True:
            asked = time.perf_counter()
            message = self._receive(self._machine.timeout or self._time_limit(settings) * patience)
            answered = time.perf_counter()
            self._slowest = max(self._slowest, answered - asked)
            if "seconds" in message:
                break
            try:
                frame = raw.load_frame(self._scratch, message["view"])
                raw.frame_path(self._scratch, message["view"]).unlink()
            except FileNotFoundError as error:
                self._stop()
                raise WorkerLost(f"the temporary file {error.filename} was removed") from error
            files = encode_frame(job, message["view"], frame)
            encoding += time.perf_counter() - answered
            yield files
        self._rooms += 1
        yield message["seconds"] | {"write": message["seconds"].get("write", 0.0) + encoding}

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _time_limit(self, settings: Settings) -> float:
        if self._slowest:
            return max(_LEAST_SECONDS, _PATIENCE * self._slowest)
        warm_up = _START_SECONDS if self._greeting.device == "cpu" else _COLD_SECONDS
        return warm_up + math.prod(settings.size) * _SLOWEST_PIXEL[settings.quality]

    def _launch(self) -> None:
        program = self._machine.blender or Path(sys.executable)
        if program.exists():  # else it is looked up on the PATH
            program = program.absolute()
        boot = _BOOT.format(init=str(Path(__file__).parents[1] / "__init__.py"))
        with self._guard:
            if self._closed:
                raise RoomsmithError("the run has ended.")
            self._scratch = _scratch_folder()
            # Blender's own temporary files go there too, so that a killed worker leaves none behind.
            environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._scratch))
            environment["OPENBLAS_NUM_THREADS"] = "1"  # numpy's threads would only compete with other workers
            try:
                self._process = subprocess.Popen(
                    blender_command(program, boot),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    env=environment,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            except OSError as error:
                self._scratch.rmdir()
                raise InputError(
                    f"{program}: cannot be started: {error.strerror}. Name Blender's executable."
                ) from error
            self._rooms: int = 0
            self._messages: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
            self._output: deque[str] = deque(maxlen=4)
            streams = (self._process.stdout, self._messages, self._output)
            threading.Thread(target=_read, args=streams, daemon=True).start()

    def _send(self, **message: Any) -> None:
        process = self._process
        if process and process.stdin:
            with suppress(OSError, ValueError):  # a dead worker is noticed by `_receive`
                process.stdin.write(f"{json.dumps(message)}\n".encode())
                process.stdin.flush()

    def _receive(self, seconds: float) -> dict[str, Any]:
        try:
            message = self._messages.get(timeout=seconds)
        except queue.Empty:
            self._stop()
            raise WorkerLost(f"Blender gave no answer for {seconds:.0f} s (see --timeout)") from None
        if message is not None and "error" not in message:
            return message
        status = self._stop()
        if message is None:
            last = f", after: {' | '.join(self._output)}" if self._output else ""
            raise WorkerLost(f"Blender ended with status {status}{last}")
        if message["cause"] == "disk":
            raise RoomsmithError(f"{self._scratch.parent}: is full. Free some space and run again.")
        raise (RoomRefused if message["cause"] == "input" else WorkerLost)(message["error"])

    def _stop(self) -> int | None:
        with self._guard:
            process, self._process = self._process, None
            if process is None:
                return None
            process.kill()
            status = process.wait()
            with suppress(OSError):
                if process.stdin:
                    process.stdin.close()
            shutil.rmtree(self._scratch, ignore_errors=True)
            return status


def _scratch_folder() -> Path:
    try:
        return Path(tempfile.mkdtemp(prefix="roomsmith-"))
    except OSError as error:
        raise RoomsmithError(
            f"no temporary folder can be made: {error.strerror}. Free some space, or set TMPDIR."
        ) from error


def _read(stream: IO[bytes], messages: queue.SimpleQueue[dict[str, Any] | None], output: deque[str]) -> None:
    with stream:
        for line in stream:
            text = line.decode(errors="replace").strip()
            if text.startswith(MARK):
                messages.put(json.loads(text.removeprefix(MARK)))
            elif text:
                output.append(text[:200])
    messages.put(None)
