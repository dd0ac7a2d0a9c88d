"""What lasts as long as this Blender runs, and is never saved: the backend, and the jobs under way."""

import os
import sys
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy

from roomsmith.core.errors import InputError

if TYPE_CHECKING:
    from roomsmith.blender.editor.actions import Editor
    from roomsmith.core.client import Client
    from roomsmith.core.environment import Environment
    from roomsmith.core.library import UserAsset
    from roomsmith.core.torch_builds import TorchBuild

    from .tasks import Task

_LONGEST_LOG = 5_000_000  # bytes

jobs: dict[str, "Task"] = {}  # by lane
notes: list[tuple[str, str]] = []  # the last action's reports, as their level and text
_clients: dict[tuple, "Client"] = {}  # at most one, by the preferences that it was made for


def preferences() -> Any:
    return bpy.context.preferences.addons[__package__].preferences


def user_folder() -> Path:
    return Path(bpy.utils.extension_path_user(__package__, create=True))


def log(name: str) -> Path:
    path = user_folder() / f"{name}.log"
    if path.exists() and path.stat().st_size > _LONGEST_LOG:
        path.write_bytes(b"")
    return path


def full_path(text: str) -> Path:
    return Path(bpy.path.abspath(text)).expanduser()


def environment() -> "Environment":
    from roomsmith.core.environment import Environment

    return Environment(full_path(preferences().folder), next(Path(__file__).parent.glob("backend/*.whl")))


@cache
def environment_state(folder: str) -> str:
    """Remembered for each folder, since panels ask on every redraw."""
    return environment().state()


def torch_build() -> "TorchBuild":
    from roomsmith.core.torch_builds import torch_builds

    chosen = preferences().torch_build
    return torch_builds()[_suitable_build() if chosen == "auto" else chosen]


@cache
def _suitable_build() -> str:
    from roomsmith.core import torch_builds

    return torch_builds.suitable_build(sys.platform, torch_builds.nvidia_gpu())


def given_python() -> str:
    return os.environ.get("ROOMSMITH_PYTHON") or preferences().python


def python() -> Path:
    if given := given_python():
        return full_path(given)
    if (state := environment().state()) != "ready":
        cause = "was set up for another version of the add-on" if state == "outdated" else "is not set up"
        raise InputError(f"The backend {cause}. Press Set Up in Roomsmith's panel or preferences.")
    return environment().python


def require_online(purpose: str) -> None:
    if not bpy.app.online_access:
        remedy = "Turn on Allow Online Access under Preferences > System > Network."
        if bpy.app.online_access_override:
            remedy = "Start Blender without --offline-mode."
        raise InputError(f"{purpose} needs online access, which is off. {remedy}")


def client() -> "Client":
    from roomsmith.core.client import Backend, Client, RemoteBackend
    from roomsmith.core.launcher import LocalBackend

    chosen, backend = preferences(), None
    if chosen.place == "REMOTE":
        backend = RemoteBackend(chosen.url.strip(), chosen.token.strip())
        if not backend.is_loopback:
            require_online("A backend on another machine")
    key = (backend,) if backend else (python(), chosen.device, chosen.idle_minutes)
    if key not in _clients:
        stop_backend()
        used: Backend = backend or LocalBackend(python(), log("backend"), chosen.device, chosen.idle_minutes)
        _clients[key] = Client(used)
    return _clients[key]


def backend_device() -> str | None:
    """None unless a backend has answered and, if it is ours, still runs."""
    for known in _clients.values():
        if known.last_status and getattr(known.backend, "pid", True):
            return known.last_status["device"] or "a device yet to be chosen"
    return None


def stop_backend() -> None:
    while _clients:
        _clients.popitem()[1].backend.stop()


def libraries() -> tuple[Path, ...]:
    return tuple(Path(library.index) for library in preferences().libraries if library.use)


def editor(model: str = "default") -> "Editor":
    from roomsmith.blender.editor.actions import Editor

    return Editor(client(), assets(), model)


def own_categories() -> dict[str, str]:
    from roomsmith.core import listings

    return listings.own_categories(assets().values())


def assets() -> dict[str, "UserAsset"]:
    from roomsmith.core.library_index import TABLE

    tables = (library / TABLE for library in libraries())
    stamps = tuple(table.stat().st_mtime_ns if table.exists() else 0 for table in tables)
    return _assets(libraries(), stamps)


@lru_cache(maxsize=1)
def _assets(paths: tuple[Path, ...], stamps: tuple[int, ...]) -> dict[str, "UserAsset"]:
    """`stamps` makes an edited table be read again."""
    from roomsmith.core.library import open_libraries

    return open_libraries(paths)


def shut_down() -> None:
    for job in list(jobs.values()):
        job.stop()
    stop_backend()
    notes.clear()
