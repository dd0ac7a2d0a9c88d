"""Reads a model and the files that it names, from a folder or an archive, and from nowhere else."""

import json
import posixpath
import re
import unicodedata
import zipfile
from abc import ABC, abstractmethod
from pathlib import Path

from ...core.errors import InputError

MAX_MEMBER_BYTES = 2 * 1024**3
MAX_FILE_BYTES = 512 * 1024**2


def statement_lines(data: bytes) -> bytes:
    """An OBJ or MTL file, one statement a line. Its names are bytes in no stated encoding, and stay so."""
    text = data.decode(json.detect_encoding(data), errors="surrogateescape").encode(errors="surrogateescape")
    return re.sub(rb"\r\n?", b"\n", text).replace(b"\\\n", b" ")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()  # macOS stores accents apart from their letters


class Files(ABC):
    """Paths are relative, with forward slashes."""

    @abstractmethod
    def _names(self, folder: str) -> list[str]:
        """The files directly in `folder`."""

    @abstractmethod
    def _size(self, path: str) -> int: ...

    @abstractmethod
    def _bytes(self, path: str) -> bytes: ...

    def read(self, path: str) -> bytes:
        if (size := self._size(path)) > MAX_FILE_BYTES:
            raise InputError(
                f"{posixpath.basename(path)} has {size >> 20:,} MiB, over the limit of "
                f"{MAX_FILE_BYTES >> 20} MiB for a model's file. Decimate it."
            )
        return self._bytes(path)

    def find(self, reference: str, owner: str) -> str | None:
        """The file that `owner` names. Exporters often write paths of their own machine, in any case."""
        reference = reference.strip().strip('"').replace("\\", "/")
        home, wanted = posixpath.dirname(owner), _folded(posixpath.basename(reference))
        for place in (posixpath.dirname(reference), "", "textures", "Textures", "../textures"):
            folder = posixpath.normpath(posixpath.join(home, place))
            if not (folder.startswith("/") or ":" in place or ".." in folder.split("/")):
                names = [name for name in self._names(folder) if _folded(name) == wanted]
                if names:
                    exact = posixpath.basename(reference)
                    return posixpath.normpath(posixpath.join(folder, exact if exact in names else min(names)))
        # Renamed on packing: "Living room rug.jpg" has become "rug.jpg".
        names = [name for name in self._names(home or ".") if wanted.endswith(f" {_folded(name)}")]
        return posixpath.join(home, max(names, key=len)) if names else None


class Folder(Files):
    def __init__(self, root: Path) -> None:
        self._root = root
        self._listings: dict[str, list[str]] = {}

    def _names(self, folder: str) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = [path.name for path in (self._root / folder).glob("*") if path.is_file()]
        return self._listings[folder]

    def _size(self, path: str) -> int:
        return (self._root / path).stat().st_size

    def _bytes(self, path: str) -> bytes:
        return (self._root / path).read_bytes()


class Archive(Files):
    """Members are read into memory and never unpacked, so their names cannot lead anywhere."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {m.filename.lstrip("/"): m for m in archive.infolist() if not m.is_dir()}
        self._listings: dict[str, list[str]] = {}
        for path in self._members:
            folder, name = posixpath.split(path)
            self._listings.setdefault(folder or ".", []).append(name)

    def _names(self, folder: str) -> list[str]:
        return self._listings.get(folder, [])

    def _size(self, path: str) -> int:
        if path not in self._members:
            raise InputError(f"the archive has no {path}. Get a whole copy of it.")
        if (size := self._members[path].file_size) > MAX_MEMBER_BYTES:
            raise InputError(
                f"{path} unpacks to {size / 1024**3:.1f} GiB, over the limit of {MAX_MEMBER_BYTES >> 30} GiB "
                "for one archive member. Remove it from the archive."
            )
        return size

    def _bytes(self, path: str) -> bytes:
        member = self._members[path]
        with self._archive.open(member) as stream:
            return stream.read(member.file_size)  # bounded, even if the archive lies about the size
