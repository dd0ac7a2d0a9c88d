"""The dataset folder: whose it is, and which rooms in it are finished.

Beside the files that users read, `.state/` holds a receipt for each room, written after all of the room's
files. A room without a receipt does not exist as far as any later step is concerned.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .. import __version__
from ..core.errors import InputError
from ..core.files import DRAFT_PREFIX, write_whole
from .classes import Classes, classes_of
from .settings import MAX_VIEWS, changes, continued

FORMAT = 1
_PRODUCT = "roomsmith"
_MANIFEST = {"format": int, "settings": dict, "categories": list, "own_categories": list}
_STATE = ".state"
_LITTER = (_STATE, ".DS_Store", "Thumbs.db", "desktop.ini", "lost+found")  # leaves a folder empty
_FRAME_KINDS = dict.fromkeys(("images", "instances", "semantic", "depth", "normals"), ".png") | {
    "frames": ".json",
    "labels": ".txt",
}


def room_name(number: int) -> str:
    return f"{number:06d}"


def frame_name(number: int, view: int) -> str:
    return f"{room_name(number)}_{view:02d}"


@dataclass(frozen=True, slots=True)
class Receipt:
    """A finished room."""

    number: int
    origin: str  # a digest of the room as it was given; empty for a generated one
    split: str  # train or val
    room_type: str
    sizes: list[list[int]]  # width and height of each view
    files: dict[str, int]  # path -> bytes
    seconds: dict[str, float]  # by stage
    warnings: list[str] = field(default_factory=list)
    credits: list[list[str]] = field(default_factory=list)  # name, author, licence, source

    def frames(self) -> Iterator[tuple[int, str]]:
        """Each frame's COCO image id and name."""
        for view in range(len(self.sizes)):
            yield self.number * MAX_VIEWS + view + 1, frame_name(self.number, view)


@dataclass(frozen=True, slots=True)
class Failure:
    number: int
    message: str
    bad_input: bool


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.state = path / _STATE

    # dataset.json

    def manifest(self) -> dict[str, Any] | None:
        """The content of dataset.json; None if the folder is new or empty. Any other folder is refused."""
        try:
            names = sorted(entry.name for entry in self.path.iterdir()) if self.path.exists() else []
            others = [name for name in names if name not in _LITTER and not name.startswith(DRAFT_PREFIX)]
            if not others:
                return None
            manifest = self.read("dataset.json") if "dataset.json" in names else None
        except OSError as error:
            raise InputError(
                f"{self.path}: cannot be used: {error.strerror}. Name another folder."
            ) from error
        if not isinstance(manifest, dict) or manifest.get("product") != _PRODUCT:
            raise InputError(
                f"{self.path}: is not a Roomsmith dataset, and holds other files, such as {others[0]!r}. "
                "Name a new or empty folder."
            )
        version = manifest.get("format")
        if isinstance(version, int) and version > FORMAT:
            raise InputError(
                f"{self.path}: dataset format {version} is newer than {FORMAT}. Update Roomsmith."
            )
        for key, kind in _MANIFEST.items():
            if not isinstance(manifest.get(key), kind):
                raise InputError(
                    f"{self.path / 'dataset.json'}: {key!r} was altered. Restore it, or name a new folder."
                )
        return manifest

    def classes_for(self, settings: dict[str, Any], own: Iterable[str]) -> tuple[Classes, list[str]]:
        """The classes and the user's own categories once a run has joined. Refuses changed settings."""
        manifest = self.manifest()
        if manifest and (changed := changes(continued(manifest["settings"], settings), settings)):
            raise InputError(
                f"{self.path}: was made with other settings: {changed}. "
                "Repeat the earlier settings, or name a new folder."
            )
        earlier = manifest["own_categories"] if manifest else []
        ordered = list(dict.fromkeys([*earlier, *sorted(own)]))  # ids that were given out stay
        return classes_of(ordered, settings["classes"]), ordered

    def write_manifest(
        self, settings: dict[str, Any], classes: Classes, own: list[str], blender: str
    ) -> None:
        versions = {"roomsmith_version": __version__, "blender_version": blender}
        first: dict[str, Any] = self.manifest() or versions
        later = first.get("continued_with", [])
        manifest = first | {
            "format": FORMAT,
            "product": _PRODUCT,
            "settings": settings,
            "categories": [{"id": index, "name": name} for index, name in classes.names.items()],
            "semantic_classes": [{"id": index, "name": name} for name, index in classes.semantic.items()],
            "own_categories": own,
        }
        if not (versions.items() <= first.items() or versions in later):
            manifest["continued_with"] = [*later, versions]
        if manifest != first:
            write_whole(self.path / "dataset.json", json.dumps(manifest, indent=1) + "\n")

    def sweep(self) -> None:
        """Removes the drafts that killed runs have left. Only while `locks.alone`, with no shard running."""
        for draft in self.path.rglob(f"{DRAFT_PREFIX}*"):
            draft.unlink(missing_ok=True)

    # Rooms

    def finished(self) -> list[int]:
        return sorted(int(path.stem) for path in (self.state / "done").glob("[0-9]*.json"))

    def receipts(self, numbers: Iterable[int]) -> Iterator[Receipt]:
        for number in numbers:
            if entry := self.read(_state_file("done", number)):
                yield Receipt(**entry)

    def is_whole(self, receipt: Receipt) -> bool:
        """False if a file of the room was deleted, or cut short by a power failure."""
        try:
            return all((self.path / name).stat().st_size == size for name, size in receipt.files.items())
        except FileNotFoundError:
            return False

    def commit(self, receipt: Receipt) -> None:
        self.write(_state_file("done", receipt.number), asdict(receipt))
        (self.path / _state_file("failed", receipt.number)).unlink(missing_ok=True)

    def forget(self, number: int) -> None:
        """Removes all of a room that is about to be made again, or that has failed."""
        names = [_state_file("done", number), predictions_file(number), room_file(number)]
        for name in names:
            (self.path / name).unlink(missing_ok=True)
        for view in range(MAX_VIEWS):
            name = frame_name(number, view)
            paths = [self.path / kind / (name + suffix) for kind, suffix in _FRAME_KINDS.items()]
            if not (present := [path for path in paths if path.exists()]):
                break
            for path in present:
                path.unlink()

    def fail(self, failure: Failure) -> None:
        self.forget(failure.number)
        self.write(_state_file("failed", failure.number), asdict(failure))

    def failures(self) -> Iterator[Failure]:
        for path in sorted((self.state / "failed").glob("[0-9]*.json")):
            if entry := self.read(_state_file("failed", int(path.stem))):
                yield Failure(**entry)

    def frame(self, name: str) -> dict[str, Any]:
        return self._needed(f"frames/{name}.json")

    def predictions(self, number: int) -> dict[str, Any]:
        return self._needed(predictions_file(number))

    def _needed(self, name: str) -> dict[str, Any]:
        record = self.read(name)
        if record is None:
            raise InputError(
                f"{self.path / name}: is missing or damaged. "
                "Repeat the command that made the dataset, and its room is made again."
            )
        return record

    def read(self, name: str) -> Any:
        """A JSON file's content; None if it is missing or damaged."""
        try:
            return json.loads((self.path / name).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def write(self, name: str, content: Any) -> None:
        write_whole(self.path / name, json.dumps(content))


def room_file(number: int) -> str:
    return f"rooms/{room_name(number)}.json"


def predictions_file(number: int) -> str:
    return _state_file("htc", number)


def _state_file(kind: str, number: int) -> str:
    return f"{_STATE}/{kind}/{room_name(number)}.json"
