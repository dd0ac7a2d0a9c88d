"""Finds the models in a source, and the importer for each."""

import json
import os
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NoReturn

from ...core.errors import InputError
from ...core.library_index import is_library
from ..future_labels import MODEL_FILE, MODEL_INFO, future_category, read_model_labels
from ..store import Store
from .files import Archive, Folder
from .found import Found, Job
from .gltf_file import GltfFile
from .gltf_mesh import gltf_mesh
from .meshes import Y_UP_TO_Z_UP
from .obj import read_obj
from .sweet_home import sweet_home_jobs
from .through_blender import Converter

SUFFIXES = (".glb", ".gltf", ".obj", ".fbx", ".blend", ".sh3f")
_OTHER_MODELS = (".3ds", ".c4d", ".dae", ".max", ".ply", ".skp", ".stl", ".usd", ".usdc", ".usdz")
_PACKED = (".7z", ".gz", ".rar", ".tar", ".zip")
_LICENCE_FILES = ("license", "licence", "copying")


class Source:
    """A file or a folder of them. Archives stay open until `stack` closes."""

    def __init__(self, path: Path, store: Store, converter: Converter, stack: ExitStack) -> None:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on some paths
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
            licence = self._licence(self._root / inner.parent)
            job = Job(shown, str(path), partial(self._read, path), folders, licence)
            archive = path.suffix.lower() == ".sh3f" and path.is_file()
            yield from self._archive_jobs(path, job) if archive else [job]

    def _models(self) -> Iterator[Path]:
        if self._path != self._root:
            yield self._path
            return
        visited = set()
        closed: list[OSError] = []
        for folder, folders, names in os.walk(self._root, onerror=closed.append, followlinks=True):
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
        yield from (Path(error.filename) for error in closed)

    def _read_licence(self, folder: Path) -> str:
        for path in sorted(folder.glob("[LlCc]*")):
            inner = path.relative_to(self._root)
            beside = (inner.parent / "model").as_posix()
            if path.stem.lower() in _LICENCE_FILES and self._files.offers(inner.as_posix(), beside):
                with suppress(OSError), path.open("rb") as file:
                    start = file.read(4000)
                    text = start.decode(json.detect_encoding(start), errors="replace")
                    return " ".join(text.split())[:200] + f" ({path.name})"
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
        if path.is_dir():
            _refuse("is a folder that cannot be opened. Check its permissions.")
        if suffix in _PACKED:
            _refuse("is an archive. Unpack it, and add the folder.")
        if suffix not in SUFFIXES:
            _refuse(f"is of a kind that cannot be read. Export it as one of: {', '.join(SUFFIXES[:5])}.")
        if not path.is_file():
            _refuse("is not a plain file, or is a link to none. Check it.")
        if suffix == ".obj":
            mesh, notes = read_obj(self._files, inner, self._store)
            found = Found(mesh.transformed(Y_UP_TO_Z_UP), path.stem, frame="unknown", notes=notes)
            return [self._with_future_label(found, path.parent) if path.name == MODEL_FILE else found]
        if suffix in (".fbx", ".blend"):
            return self._converter.read(self._files, inner)
        gltf = GltfFile(self._files, inner, self._store)
        mesh = self._converter.read_gltf(gltf) if gltf.needs_blender else gltf_mesh(gltf)
        return [gltf.described(mesh, path.stem)]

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
