"""Reads a model and the files that it names, from a folder or an archive, and from nowhere else."""

import posixpath
import unicodedata
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...core.errors import InputError

MAX_MEMBER_BYTES = 2 * 1024**3
MAX_FILE_BYTES = 512 * 1024**2
_MAX_PACKING = 100  # models shrink about fivefold in a zip, and bombs a thousandfold
_HARMLESS_BYTES = 16 * 1024**2
_MAX_DEPTH = 32  # of the folders in a reference


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()  # macOS stores accents apart from their letters


def _places(parts: list[str], home: list[str]) -> Iterator[list[str]]:
    """Where the file may be that a model in the folder `home` calls `parts`, the likeliest first."""
    tails = [parts[start:] for start in range(len(parts))]
    yield from (home + tail for tail in tails)
    yield from ([*home, *usual, parts[-1]] for usual in (["textures"], ["..", "textures"]))
    # Further up, a bare name such as diffuse.png could be another model's.
    yield from (home[:depth] + tail for depth in reversed(range(len(home))) for tail in tails[:-1])


class Files(ABC):
    """Paths are relative, with forward slashes."""

    def __init__(self) -> None:
        self._listings: dict[str, dict[str, list[str]]] = {}

    @abstractmethod
    def _names(self, folder: str) -> Iterable[str]:
        """The files and folders directly in `folder`."""

    @abstractmethod
    def offers(self, path: str, owner: str) -> bool:
        """Whether `path` is a file that `owner` may read."""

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
        parts = [part for part in reference.strip().strip('"').replace("\\", "/").split("/") if part]
        if not parts:
            return None
        home = owner.split("/")[:-1]
        for place in _places(parts[-_MAX_DEPTH:], home):
            if (path := self._as_stored(place)) and self.offers(path, owner):
                return path
        # Renamed on packing: "Living room rug.jpg" has become "rug.jpg".
        words = parts[-1].split(" ")[-_MAX_DEPTH:]
        endings = (self._as_stored([*home, " ".join(words[start:])]) for start in range(1, len(words)))
        return next((path for path in endings if path and self.offers(path, owner)), None)

    def _as_stored(self, place: list[str]) -> str | None:
        """Only listed names are followed, so no path leads out."""
        path = ""
        for part in posixpath.normpath("/".join(place)).split("/"):
            names = self._listing(path).get(_folded(part))
            if not names:
                return None
            path = posixpath.join(path, part if part in names else min(names))
        return path

    def _listing(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            for name in self._names(folder):
                if not name.startswith("."):
                    listing.setdefault(_folded(name), []).append(name)
        return self._listings[folder]


class Folder(Files):
    def __init__(self, root: Path) -> None:
        super().__init__()
        self.root = root

    def _names(self, folder: str) -> Iterable[str]:
        return (path.name for path in (self.root / folder).glob("*"))

    def offers(self, path: str, owner: str) -> bool:
        # A link must stay in the source, or in a folder that the model itself is reached through.
        inside = [self.root / folder for folder in Path(owner).parents]
        file, model = self.root / path, self.root / owner
        return file.is_file() and any(
            file.resolve().is_relative_to(folder.resolve()) for folder in (*inside, model.resolve().parent)
        )

    def _size(self, path: str) -> int:
        return (self.root / path).stat().st_size

    def _bytes(self, path: str) -> bytes:
        return (self.root / path).read_bytes()


class Archive(Files):
    """Members are read into memory and never unpacked, so their names cannot lead anywhere."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        super().__init__()
        self._archive = archive
        members = (member for member in archive.infolist() if not member.is_dir())
        self._members = {member.filename.replace("\\", "/").lstrip("/"): member for member in members}
        self._folders: dict[str, set[str]] = {}
        for path in self._members:
            parts = path.split("/", _MAX_DEPTH)
            for depth, name in enumerate(parts):
                self._folders.setdefault("/".join(parts[:depth]), set()).add(name)

    def _names(self, folder: str) -> Iterable[str]:
        return self._folders.get(folder, ())

    def offers(self, path: str, owner: str) -> bool:
        return path in self._members

    def _size(self, path: str) -> int:
        member, remedy = self._members[path], "Remove it from the archive."
        size = member.file_size
        if size > MAX_MEMBER_BYTES:
            raise InputError(
                f"{path} unpacks to {size / 1024**3:.1f} GiB, over the limit of {MAX_MEMBER_BYTES >> 30} GiB "
                f"for one archive member. {remedy}"
            )
        if size > max(_HARMLESS_BYTES, _MAX_PACKING * member.compress_size):
            raise InputError(
                f"{path} unpacks to {size >> 20:,} MiB, over the limit of {_MAX_PACKING} times its packed "
                f"size. {remedy}"
            )
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others know no bound
            raise InputError(f"{path} is not packed as in a plain zip. Pack it again with Deflate.")
        return size

    def _bytes(self, path: str) -> bytes:
        member = self._members[path]
        try:
            with self._archive.open(member) as stream:
                return stream.read(member.file_size)  # bounded, even if the archive lies about the size
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(
                f"{path} is damaged or locked in the archive. Get a whole copy of it."
            ) from error
