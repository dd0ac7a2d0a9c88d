"""Turns what an importer has found into a record of the index, and knows the assets of earlier imports."""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.library_index import Record
from ..core.library_mesh import FILES, mesh_bytes
from ..core.library_table import SIZE_COLUMNS, Row
from ..core.listings import LARGEST, USER_PREFIX
from ..core.measure import measure
from .classify import Clue, clue_for
from .importers.found import Found, Job
from .normalise import Normalised, normalise
from .store import Store, digest

_REMEMBERED = ("category", "like", "units", "up", "author", "licence")


@dataclass(frozen=True, slots=True)
class Settings:
    """The user's word on all the assets of one import."""

    category: str = ""
    like: str = ""
    units: str | None = None
    up: str | None = None  # y or z
    author: str = ""
    licence: str = ""
    blender: Path | None = None


class Recorder:
    """An asset that was imported before keeps its id, and the options that were given for it."""

    def __init__(self, store: Store, settings: Settings, earlier: Iterable[Record], jobs: list[Job]) -> None:
        self._store, self._settings = store, settings
        self._in_place: dict[tuple[str, str], Record] = {}
        self._elsewhere: dict[str, list[Record]] = {}  # by content: those that may have moved
        origins = {_origin(job) for job in jobs}
        for record in earlier:
            if record.origin in origins:
                self._in_place[record.origin, record.part] = record
            elif settings.category in ("", record.given.get("category", settings.category)):
                self._elsewhere.setdefault(record.content, []).append(record)

    def record(self, job: Job, found: Found) -> Record:
        content = _content(found)
        before = self._in_place.get((_origin(job), found.part)) or self._moved(content, job.path)
        remembered = before.given if before else {}
        given: dict[str, Any] = {
            option: value
            for option in _REMEMBERED
            if (value := getattr(self._settings, option) or remembered.get(option))
        }
        settings = replace(self._settings, **given)
        stated = Clue({settings.like: 0.0}, "--category", stated=True) if settings.category else None
        asset = normalise(found, stated or clue_for(found, job.folders), settings.units, settings.up)
        row = _row(job, found, asset, settings)
        slug = "-".join(re.findall(r"[^\W_]+", row["name"].lower()))[:32].strip("-") or "asset"
        # The mark tells red/export/chair.glb from blue/export/chair.glb.
        mark = digest(f"{job.path} {content}".encode(errors="replace"))[:8]
        files = {name for finish in asset.mesh.finishes for key in FILES if (name := getattr(finish, key))}
        return Record(
            id=before.id if before else f"{USER_PREFIX}{slug}-{mark}",
            origin=_origin(job),
            mesh=self._store.put(mesh_bytes(asset.mesh), ".npz"),
            files=tuple(sorted(files)),
            size=asset.size,
            measures=measure(asset.mesh, asset.size),
            row=row,
            given=given,
            part=found.part,
            content=content,
        )

    def _moved(self, content: str, path: str) -> Record | None:
        """Of equal models, the one whose path ended most alike."""

        def shared_ending(record: Record) -> int:
            pairs = zip(record.row.get("source", "").split("/")[::-1], path.split("/")[::-1], strict=False)
            return sum(old == new for old, new in pairs)

        candidates = self._elsewhere.get(content, [])
        record = max(candidates, key=shared_ending, default=None)
        if record is not None:
            candidates.remove(record)
        return record


def one_line(text: str) -> str:
    """Also safe to print: a file's name may hold a terminal's control codes."""
    printable = "".join(c if c.isprintable() else " " for c in text[:500])
    return " ".join(unicodedata.normalize("NFC", printable).split())


def _origin(job: Job) -> str:
    return digest(os.fsencode(job.origin))


def _content(found: Found) -> str:
    mesh = found.mesh
    finishes = [replace(finish, original=None) for finish in mesh.finishes]  # no two saved .blends are equal
    points = b"".join(values.astype(np.float32).tobytes() for values in (mesh.vertices, mesh.colors))
    return digest(f"{one_line(found.name)} {finishes}".encode(errors="replace") + points)


def _row(job: Job, found: Found, asset: Normalised, settings: Settings) -> Row:
    category, notes = settings.category or asset.category or "", [*asset.notes, *dict.fromkeys(found.notes)]
    if category and max(asset.size) > LARGEST:
        category, notes = "", [f"too large for a {category}: over {LARGEST:g} m", *notes[1:]]
    # Files called model.obj or scene.gltf go by their folder's name.
    name = job.folders[0] if job.folders and found.name.lower() in ("model", "scene", "mesh") else found.name
    row = {
        "name": name,
        "category": category,
        "like": settings.like if category not in ("", settings.like) else "",
        **{column: f"{length:g}" for column, length in zip(SIZE_COLUMNS, asset.size, strict=True)},
        "front": "front",
        "up": "top",
        "author": settings.author or found.author,
        "licence": settings.licence or found.licence or job.licence,
        "source": job.path,
        "note": "; ".join(notes),
    }
    return {column: one_line(text) for column, text in row.items()}
