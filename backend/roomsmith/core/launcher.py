"""Starts the backend, and other programs of its environment, from inside Blender."""

import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .errors import InputError, RoomsmithError
from .steps import Progress, Steps

START_SECONDS = 180  # a first start under a virus scanner is slow


def launch(
    command: Sequence[str | Path], log: Path, variables: Mapping[str, str] = {}, **options: Any
) -> subprocess.Popen[bytes]:
    """Starts a program that adds its output to `log`; a pipe that nobody reads would fill and block it."""
    environment = {key: value for key, value in os.environ.items() if key not in ("PYTHONHOME", "PYTHONPATH")}
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("ab") as output:
            return subprocess.Popen(
                command,
                env=environment | {"PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", **variables},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                **{"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output, **options},
            )
    except OSError as error:
        raise InputError(
            f"{error.filename or command[0]}: cannot be used: {error.strerror}. "
            "Check the paths in Roomsmith's preferences, or press Set Up there."
        ) from error


def end_with_parent() -> None:
    """For the program that was started: it ends when the pipe on its standard input closes, which happens
    even if the parent crashes."""
    # Off descriptor 0, since on Windows a pending read there blocks the loading of libraries.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        while os.read(pipe, 4096):
            pass
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def blender_command(program: str | Path, code: str) -> list[str | Path]:
    """Runs Python code with no window, in a Blender or in a Python that has bpy."""
    if Path(program).name.lower().startswith("python"):
        return [program, "-P", "-c", code]
    flags = ("--background", "--factory-startup", "--disable-autoexec", "--python-exit-code", "1")
    return [program, *flags, "--python-expr", code]


def roomsmith_command(python: Path, *arguments: object) -> list[str | Path]:
    # -P: a file in the working folder must not stand in for a module.
    return [python, "-P", "-m", "roomsmith", *map(str, arguments)]


def wait_for(process: subprocess.Popen[bytes], progress: Callable[[], Progress]) -> Steps[int]:
    """Gives the exit status. Cancelling ends the process."""
    try:
        while process.poll() is None:
            yield progress()
        return process.returncode
    finally:
        process.kill()
        process.wait()


def log_size(log: Path) -> int:
    return log.stat().st_size if log.exists() else 0


def log_lines(log: Path, start: int = 0) -> list[str]:
    """The lines written from byte `start` on, or the last of them if there are very many."""
    with log.open("rb") as file:
        file.seek(max(start, log_size(log) - 200_000))
        return [line.strip() for line in file.read().decode(errors="replace").splitlines() if line.strip()]


def last_words(log: Path, start: int = 0) -> str:
    """Why a program failed, as far as its log tells."""
    lines = log_lines(log, start)
    errors = [line.split(": ", 1)[1] for line in lines if line.lower().startswith("error: ")]
    return (errors or lines or ["it left no message"])[-1][:500].rstrip(".")


class LocalBackend:
    """A backend of our own. It starts when it is needed, and ends when idle or when this process does."""

    def __init__(self, python: Path, log: Path, device: str = "auto", idle_minutes: float = 15) -> None:
        self.python, self.log = python, log
        self._options = ("--device", device, "--idle-minutes", idle_minutes)
        self._process: subprocess.Popen[bytes] | None = None
        self._address: tuple[str, str] | None = None

    @property
    def pid(self) -> int | None:
        """None unless it is running."""
        return self._process.pid if self._process and self._process.poll() is None else None

    def address(self) -> Steps[tuple[str, str]]:
        """The URL and the token."""
        if self._address is None or self.pid is None:
            self.stop()
            try:
                self._address = yield from self._start()
            except BaseException:
                self.stop()
                raise
        return self._address

    def stop(self) -> None:
        process, self._process, self._address = self._process, None, None
        if process and process.stdin:
            process.stdin.close()
            process.kill()  # it holds nothing that needs saving
            process.wait()

    def remedy(self) -> str:
        return f"Try again, which starts a new one. Its log is {self.log}"

    def _start(self) -> Steps[tuple[str, str]]:
        start, deadline = log_size(self.log), time.monotonic() + START_SECONDS
        with tempfile.TemporaryDirectory(prefix="roomsmith-") as folder:
            file = Path(folder) / "connection.json"
            command = roomsmith_command(self.python, "serve", "--attached", "--connection-file", file)
            self._process = launch([*command, *map(str, self._options)], self.log, stdin=subprocess.PIPE)
            while not file.exists():
                if self.pid is None or time.monotonic() > deadline:
                    raise RoomsmithError(
                        f"The backend did not start: {last_words(self.log, start)}. Check Roomsmith's "
                        f"preferences, or press Set Up there. The log is {self.log}"
                    )
                yield Progress("Starting the backend")
            connection = json.loads(file.read_bytes())
        return connection["url"], connection["token"]
