"""Who may write to a dataset folder. The system lets go of a lock when its process dies, so none is stale."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

from filelock import FileLock, Timeout

from ..core.errors import InputError
from .classes import Classes
from .folder import Folder
from .settings import Shard


@contextmanager
def join(
    folder: Folder, shard: Shard, settings: dict[str, Any], own: Iterable[str], blender: str
) -> Iterator[Classes]:
    """Makes the folder or takes it up again, and keeps other runs from this shard's rooms meanwhile."""
    folder.classes_for(settings, own)  # before anything is made
    with ExitStack() as mine:
        with alone(folder):
            classes, ordered = folder.classes_for(settings, own)
            for other in running(folder):
                if other == shard or other.count != shard.count:
                    raise InputError(
                        f"{folder.path}: another run is writing to it (shard {other}). Wait for it to end, "
                        "or give each run its own --shard of one count."
                    )
            mine.enter_context(_held(folder, f"shard-{shard.index}-{shard.count}"))
            folder.write_manifest(settings, classes, ordered, blender)
        yield classes


def alone(folder: Folder) -> AbstractContextManager[None]:
    """Held to join and to merge, which are done by one process at a time."""
    return _held(folder, "folder")


def running(folder: Folder) -> list[Shard]:
    """The shards at work. Ask while `alone`."""
    shards = []
    for path in sorted((folder.state / "locks").glob("shard-*.lock")):
        try:
            with FileLock(path).acquire(blocking=False):
                pass
        except Timeout:
            shards.append(Shard(*map(int, path.stem.split("-")[1:])))
    return shards


@contextmanager
def _held(folder: Folder, name: str) -> Iterator[None]:
    try:
        (folder.state / "locks").mkdir(parents=True, exist_ok=True)
        held = FileLock(folder.state / "locks" / f"{name}.lock").acquire()
    except OSError as error:
        raise InputError(
            f"{folder.path}: cannot be written: {error.strerror}. Choose another place."
        ) from error
    with held:
        yield
