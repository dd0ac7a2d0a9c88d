"""The backend's own Python environment, made with the Python that runs this code."""

import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError, RoomsmithError
from .files import write_whole
from .launcher import last_words, launch, log_lines, log_size, wait_for
from .steps import Progress, Steps
from .torch_builds import TorchBuild, is_intel_mac, torch_builds

WINDOWS_PATH_LIMIT = 259
DEEPEST_FILE = 200  # characters below the environment: torch's headers and licences reach nearly this far
_UNPACKED = 3  # room needed on disk, as a multiple of the download
_INSTALL = ("-m", "pip", "install", "--no-input", "--progress-bar=off", "--only-binary=:all:")
_TORCH = ("torch", "torchvision")
_DOWNLOAD = re.compile(r"(?:Downloading|Using cached) \S+\.whl \(([\d.]+) ([MG])B\)")


@dataclass(frozen=True, slots=True)
class Environment:
    folder: Path  # the user's choice; only the subfolder `root` is ours
    wheel: Path  # Roomsmith with its weights, and without its dependency on bpy

    @property
    def root(self) -> Path:
        """Each Python has its own, so that two Blenders do not undo each other's set-up."""
        return self.folder / f"py{sys.version_info.major}{sys.version_info.minor}"

    @property
    def python(self) -> Path:
        return self.root / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    @property
    def _stamp(self) -> Path:
        return self.root / "roomsmith-wheel.txt"

    def state(self) -> str:
        """One of missing, outdated and ready."""
        installed = self.python.exists() and self._stamp.exists() and self._stamp.read_text(encoding="utf-8")
        return "missing" if not installed else "ready" if installed == self.wheel.name else "outdated"

    def set_up(self, build: TorchBuild, log: Path) -> Steps[TorchBuild]:
        """Gives the build that was installed. May be repeated after a failure or a cancellation, and keeps
        what is already there."""
        self._check_place(build.megabytes)
        write_whole(self._stamp, "")  # ours, and unfinished
        for link in self.python.parent.glob("python*"):
            if link.is_symlink():  # perhaps to a Blender that has gone, and `venv` would not replace it
                link.unlink()
        yield from self._run([sys.executable, "-m", "venv", self.root], "Making the environment", log)
        build = yield from self._prepare_torch(build, log)
        yield from self._run([self.python, *_INSTALL, self.wheel], "Packages from PyPI", log, build.megabytes)
        proof = "import roomsmith.server.app, roomsmith.layout.furnish, roomsmith.segment.annotate"
        yield from self._run([self.python, "-P", "-c", proof], "Testing the backend", log)
        write_whole(self._stamp, self.wheel.name)
        return build

    def _prepare_torch(self, build: TorchBuild, log: Path) -> Steps[TorchBuild]:
        """Installs a build that has an index of its own, or makes way for PyPI's. pip takes any build for any
        other, so a file says which one is there."""
        note = self.root / "roomsmith-torch.txt"
        present = note.read_text(encoding="utf-8") if note.exists() else None
        if build.index:
            again = [] if present in (None, build.label) else ["--force-reinstall"]
            command = [*_INSTALL, *again, "--retries", "1", "--index-url", build.index, *_TORCH]
            try:
                yield from self._run(
                    [self.python, *command], f"torch for {build.label}", log, build.megabytes
                )
            except RoomsmithError:  # many company networks let only PyPI through
                build = torch_builds()["pypi"]
                self._check_place(build.megabytes)
        if not build.index and present not in (None, build.label):
            removal = ("-m", "pip", "uninstall", "--yes", *_TORCH)
            yield from self._run([self.python, *removal], "Removing the other torch", log)
        write_whole(note, build.label)
        return build

    def _check_place(self, megabytes: int) -> None:
        if is_intel_mac():
            raise InputError(
                "torch is no longer built for Intel Macs. Run `roomsmith serve` on another machine, and give "
                "its address in the preferences."
            )
        check_length(self.root, sys.platform)
        if not self.folder.is_absolute():
            raise InputError(f"{str(self.folder)!r} is not a full path. Choose an environment folder.")
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            if any(self.root.iterdir()) and not self._stamp.exists():
                raise InputError(f"{self.root}: holds files that are not Roomsmith's. Choose another folder.")
        except OSError as error:
            raise InputError(
                f"{self.root}: cannot be made: {error.strerror}. Choose another folder."
            ) from error
        free, needed = shutil.disk_usage(self.root).free / 1e9, _UNPACKED * megabytes / 1000
        if free < needed and not any(self.root.glob("[Ll]ib/**/site-packages/torchvision")):
            raise InputError(
                f"{self.root}: has {free:.1f} GB free, and set-up needs {needed:.1f} GB. Free some space or "
                "choose another folder."
            )

    def _run(self, command: Sequence[str | Path], doing: str, log: Path, megabytes: int = 0) -> Steps[None]:
        start = log_size(log)
        # Beside the environment, since the system's temporary folder may be too small for torch.
        with tempfile.TemporaryDirectory(dir=self.folder, prefix="t", ignore_cleanup_errors=True) as scratch:
            process = launch(command, log, {"TMPDIR": scratch, "PIP_DISABLE_PIP_VERSION_CHECK": "1"})
            status = yield from wait_for(process, lambda: _progress(doing, log_lines(log, start), megabytes))
        if status:
            advice = "Install your system's python3-venv" if "venv" in command else "Check the network"
            raise RoomsmithError(
                f"Set-up failed ({doing}): {last_words(log, start)}. {advice}, then press Set Up again. "
                f"The log is {log}"
            )


def check_length(root: Path, system: str) -> None:
    longest = (WINDOWS_PATH_LIMIT if system == "win32" else 1023) - DEEPEST_FILE
    if len(str(root)) > longest:
        raise InputError(
            f"{root}: is too long a path for torch's files, which leave room for {longest} characters. "
            "Choose a shorter environment folder."
        )


def _progress(doing: str, lines: list[str], megabytes: int) -> Progress:
    if not megabytes:
        return Progress(doing)
    if any(line.startswith("Installing collected packages") for line in lines):
        return Progress(f"{doing}: installing", 0.8)
    sizes = (_DOWNLOAD.search(line) for line in lines)
    fetched = sum(float(size[1]) * (1000 if size[2] == "G" else 1) for size in sizes if size)
    return Progress(f"{doing}: {fetched:,.0f} of about {megabytes:,} MB", 0.8 * min(fetched / megabytes, 1))
