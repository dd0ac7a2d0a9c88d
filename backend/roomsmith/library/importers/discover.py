"""Finds the models in a source, and the importer for each."""

import os
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NoReturn

from ...core.errors import InputError
from ...core.library_index import is_library
from ..future_labels import MODEL_FILE, MODEL_INFO, future_category, read_model_labels
from ..store import Store
from .files import Archive, Folder
from .found import Y_UP_TO_Z_UP, Found, Job
from .gltf import GltfFile
from .obj import read_obj
from .sweet_home import sweet_home_jobs
from .through_blender import Converter

SUFFIXES = (".glb", ".gltf", ".obj", ".fbx", ".blend", ".sh3f")
_OTHER_MODELS = (".3ds", ".c4d", ".dae", ".max", ".ply", ".skp", ".stl", ".usd", ".usdc", ".usdz")
_LICENCE_FILES = ("license", "licence", "copying")


class Source:
    """A file or a folder of them. Archives stay open until `stack` closes."""

    def __init__(self, path: Path, store: Store, converter: Converter, stack: ExitStack) -> None:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder. Check the path.")
        self._path = path.resolve()
        self._root = self._path if path.is_dir() else self._path.parent
        self._files = Folder(self._root)
        self._store, self._converter, self._stack = store, converter, stack
        self._licence = cache(self._read_licence)
        self._labels = cache(self._read_labels)

    def jobs(self) -> Iterator[Job]:
        for path in self._models():
            inner = path.relative_to(self._root)
            shown = (self._root.name / inner).as_posix().encode(errors="replace").decode()
            folders = (*reversed(inner.parts[:-1]), self._root.name)
            job = Job(shown, str(path), partial(self._read, path), folders, self._licence(path.parent))
            yield from self._archive_jobs(path, job) if path.suffix.lower() == ".sh3f" else [job]

    def _models(self) -> Iterator[Path]:
        if self._path != self._root:
            yield self._path
            return
        visited = set()
        for folder, folders, names in os.walk(self._root, followlinks=True):
            if (real := Path(folder).resolve()) in visited or is_library(real):
                folders.clear()
                continue
            visited.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
            paths = [Path(folder, name) for name in sorted(names) if not name.startswith(".")]
            if MODEL_FILE in names:  # 3D-FUTURE keeps a rescaled copy beside each model
                paths = [Path(folder, MODEL_FILE)]
            readable = {path.stem for path in paths if path.suffix.lower() in SUFFIXES}
            for path in paths:
                suffix = path.suffix.lower()
                if suffix in SUFFIXES or (suffix in _OTHER_MODELS and path.stem not in readable):
                    yield path

    def _read_licence(self, folder: Path) -> str:
        for path in sorted(folder.glob("[LlCc]*")):
            if path.stem.lower() in _LICENCE_FILES and path.is_file():
                with path.open(encoding="utf-8-sig", errors="replace") as file:
                    return " ".join(file.read(2000).split())[:200] + f" ({path.name})"
        return "" if folder == self._root else self._licence(folder.parent)

    def _read_labels(self, folder: Path) -> dict[str, str]:
        if (folder / MODEL_INFO).is_file():
            return read_model_labels(folder / MODEL_INFO)
        return self._labels(folder.parent) if folder.is_relative_to(self._root) and folder.name else {}

    def _archive_jobs(self, path: Path, job: Job) -> Iterable[Job]:
        try:
            archive = Archive(self._stack.enter_context(zipfile.ZipFile(path)))
            return list(sweet_home_jobs(archive, job.path, job.origin, self._store))
        except InputError as error:
            return [replace(job, read=partial(_refuse, str(error)))]
        except Exception as error:  # zipfile raises a dozen kinds, by where the damage lies
            return [
                replace(job, read=partial(_refuse, f"is not a whole zip archive ({error}). Get it again."))
            ]

    def _read(self, path: Path) -> Iterable[Found | InputError]:
        inner, suffix = path.relative_to(self._root).as_posix(), path.suffix.lower()
        if suffix not in SUFFIXES:
            _refuse(f"is of a kind that cannot be read. Export it as one of: {', '.join(SUFFIXES[:5])}.")
        if not path.is_file():
            _refuse("is not a plain file, or is a link to none. Check it.")
        if suffix == ".obj":
            mesh, notes = read_obj(self._files, inner, self._store)
            found = Found(mesh.transformed(Y_UP_TO_Z_UP), path.stem, frame="unknown", notes=tuple(notes))
            return [self._with_future_label(found, path.parent) if path.name == MODEL_FILE else found]
        if suffix in (".fbx", ".blend"):
            return self._converter.read(path)
        gltf = GltfFile(self._files, inner)
        if not gltf.needs_blender:
            return [gltf.described(gltf.mesh(self._store), path.stem)]
        converted = self._converter.read(path)
        return [gltf.described(f.mesh, path.stem) if isinstance(f, Found) else f for f in converted]

    def _with_future_label(self, found: Found, folder: Path) -> Found:
        label = self._labels(folder.parent).get(folder.name)
        if label is None:
            return replace(found, name=folder.name)
        return replace(
            found,
            name=label or folder.name,
            frame="stated",
            category=future_category(label, found.mesh.size),
            author="Alibaba (3D-FUTURE)",
            licence="3D-FUTURE terms of use",
        )


def _refuse(cause: str) -> NoReturn:
    raise InputError(cause)
