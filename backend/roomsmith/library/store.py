"""Writes a library's meshes and pictures. Files are named by content: no name in a source decides a path."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from ..core.files import DRAFT_PREFIX, write_whole
from ..core.library_index import MATERIALS, MESHES, STORED_NAME


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


class Store:
    def __init__(self, library: Path) -> None:
        self._library = library
        self.textures: dict[tuple[int, int], tuple[str, bool]] = {}  # those stored so far, by their sources

    def put(self, data: bytes, suffix: str) -> str:
        name = digest(data) + suffix
        write_whole(self._library / (MESHES if suffix == ".npz" else MATERIALS) / name, data)
        return name

    def keep_only(self, names: Collection[str]) -> None:
        """Also removes the drafts that a killed import has left."""
        stored = [path for folder in (MESHES, MATERIALS) for path in (self._library / folder).glob("*")]
        for path in (*stored, *self._library.glob(f"{DRAFT_PREFIX}*")):
            if path.name.startswith(DRAFT_PREFIX) or (
                STORED_NAME.fullmatch(path.name) and path.name not in names
            ):
                path.unlink()
