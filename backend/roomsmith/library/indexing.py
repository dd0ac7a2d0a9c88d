"""`library add`: reads sources into a library, and keeps the user's corrections of earlier imports."""

import math
import re
import shutil
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from PIL import Image
from tqdm import tqdm

from ..core.errors import InputError, RoomsmithError
from ..core.library import category_and_like, metres_in
from ..core.library_index import INDEX, MATERIALS, MESHES, STORED_NAME, TABLE, Record, read_index, write_index
from ..core.library_mesh import Mesh, mesh_bytes
from ..core.library_table import SIZE_COLUMNS, Row, read_table, write_table
from ..core.listings import LARGEST, USER_PREFIX
from ..core.measure import measure
from .classify import Clue, clue_for
from .importers.discover import SUFFIXES, Source
from .importers.found import Found, Job
from .importers.through_blender import Converter
from .normalise import normalise
from .store import MAX_PIXELS, Store, digest

_LOCK = ".lock"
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


@dataclass(slots=True)
class Outcome:
    rows: list[Row] = field(default_factory=list)  # of the assets that were read, as the table now has them
    skipped: list[tuple[str, str]] = field(default_factory=list)  # file, cause


def add(sources: Sequence[Path], library: Path, settings: Settings | None = None) -> Outcome:
    settings = settings or Settings()
    if settings.like and not settings.category:
        raise InputError("--like says how a category of your own is placed. Name that one with --category.")
    if settings.category:
        category, like = category_and_like(settings.category, settings.like)
        settings = replace(settings, category=category, like=like)
    _check_place(sources, library)
    outcome, store = Outcome(), Store(library)
    with ExitStack() as stack:
        converter = stack.enter_context(closing(Converter(settings.blender, store)))
        found = (job for source in sources for job in Source(source, store, converter, stack).jobs())
        jobs = list({job.origin: job for job in found}.values())
        if not jobs:
            names = ", ".join(map(str, sources))
            raise InputError(f"{names}: holds no model. Give a folder with {', '.join(SUFFIXES)} files.")
        stack.enter_context(_locked(library))
        earlier, _ = _earlier(library)  # a table that cannot be read is refused before the long work
        remembered = {record.origin: record.given for record in earlier.values()}
        records = []
        for job in tqdm(jobs, "Indexing", unit=" files", disable=None):
            for result in _results(job, store, settings, remembered):
                if isinstance(result, Record):
                    records.append(result)
                else:
                    outcome.skipped.append((job.path, result))
        if records:
            outcome.rows = _merge(library, records, store)
    return outcome


def _check_place(sources: Sequence[Path], library: Path) -> None:
    for source in sources:
        if any(
            (library / folder).resolve().is_relative_to(source.resolve()) for folder in (MESHES, MATERIALS)
        ):
            raise InputError(
                f"{library}: overlaps the source {source}, which is never written to. Choose another place."
            )
    # An import that was killed has left stored files, and no index yet.
    ours = all(path.name in (MESHES, MATERIALS) for path in library.glob("[!.]*")) and all(
        STORED_NAME.fullmatch(path.name) for path in library.glob("[!.]*/[!.]*")
    )
    if library.is_file() or not (ours or (library / INDEX).exists()):
        raise InputError(f"{library}: holds other files, and is not a library. Name a new or empty folder.")


@contextmanager
def _locked(library: Path) -> Iterator[None]:
    """One import at a time. A first import that comes to nothing leaves nothing."""
    new = not library.exists()
    try:
        library.mkdir(parents=True, exist_ok=True)
        lock = FileLock(library / _LOCK, timeout=0).acquire()
    except Timeout as error:
        raise InputError(f"{library}: another import is writing to it. Wait for that to end.") from error
    except OSError as error:
        raise InputError(f"{library}: cannot be written: {error.strerror}. Choose another place.") from error
    try:
        with lock:
            yield
    finally:
        if new and not (library / INDEX).exists():
            shutil.rmtree(library, ignore_errors=True)


def _results(job: Job, store: Store, settings: Settings, remembered: Mapping[str, Row]) -> list[Record | str]:
    """A record for each asset, or the cause of its failure."""
    results: list[Record | str] = []
    try:
        with warnings.catch_warnings(action="ignore"):
            for found in job.read():
                results.append(
                    _record(job, found, store, settings, remembered)
                    if isinstance(found, Found)
                    else str(found)
                )
    except InputError as error:
        results.append(str(error))
    except RoomsmithError:
        raise
    except Image.DecompressionBombError:
        results.append(f"a texture is over the limit of {MAX_PIXELS // 10**6} megapixels. Scale it down.")
    except Exception as error:  # readers of other people's formats raise whatever a broken file leads to
        cause = getattr(error, "strerror", None) or f"{type(error).__name__}: {str(error)[:200]}"
        results.append(f"cannot be read ({cause}). Check it, or export it again.")
    return results


def _record(
    job: Job, found: Found, store: Store, settings: Settings, remembered: Mapping[str, Row]
) -> Record:
    """`remembered` has the options of earlier imports, by origin."""
    origin = digest(f"{job.origin} {found.part}".encode(errors="replace"))
    earlier = remembered.get(origin, {})
    given: dict[str, Any] = {
        option: value for option in _REMEMBERED if (value := getattr(settings, option) or earlier.get(option))
    }
    settings = replace(settings, **given)
    stated = Clue({settings.like: 0.0}, "--category", stated=True) if settings.category else None
    asset = normalise(found, stated or clue_for(found, job.folders), settings.units, settings.up)
    category, notes = settings.category or asset.category or "", [*asset.notes, *found.notes]
    if category and max(asset.size) > LARGEST:
        category, notes = "", [f"too large for a {category}: over {LARGEST:g} m", *notes[1:]]
    # Files called model.obj or scene.gltf go by their folder's name.
    name = job.folders[0] if job.folders and found.name.lower() in ("model", "scene", "mesh") else found.name
    slug = "-".join(re.findall(r"[^\W_]+", name.lower()))[:32].strip("-") or "asset"
    asset_id = f"{USER_PREFIX}{slug}-{_mark(f'{job.path} {found.part}', asset.mesh)}"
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
    files = {
        name
        for f in asset.mesh.finishes
        for name in (f.texture, f.normal_map, f.gloss_map, f.original)
        if name
    }
    return Record(
        id=asset_id,
        origin=origin,
        mesh=store.put(mesh_bytes(asset.mesh), ".npz"),
        files=tuple(sorted(files)),
        size=asset.size,
        measures=measure(asset.mesh, asset.size),
        row={column: _one_line(text) for column, text in row.items()},
        given=given,
    )


def _mark(place: str, mesh: Mesh) -> str:
    """Stays when a source moves, and tells red/export/chair.glb from blue/export/chair.glb."""
    finishes = [replace(finish, original=None) for finish in mesh.finishes]  # no two saved .blends are equal
    points = b"".join(
        (1000 * values).round().astype("<i4").tobytes() for values in (mesh.vertices, mesh.colors)
    )
    return digest(f"{place} {finishes}".encode(errors="replace") + points)[:8]


def _one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text[:500]).split())


def _earlier(library: Path) -> tuple[dict[str, Record], list[Row]]:
    if not (library / INDEX).exists():
        return {}, []
    records = read_index(library)
    if not (library / TABLE).exists():
        return records, [{"id": record.id} | record.row for record in records.values()]
    return records, list(read_table(library / TABLE).values())


def _merge(library: Path, imported: list[Record], store: Store) -> list[Row]:
    """Writes index and table, and returns the rows of `imported`."""
    records, rows = _earlier(library)  # read again: the user may have saved the table meanwhile
    ids = {record.origin: record.id for record in records.values()}
    rows_by_id = {row["id"]: row for row in rows}
    fresh = {}
    for record in imported:
        record = replace(record, id=ids.get(record.origin, record.id))
        if record.id not in rows_by_id:
            rows_by_id[record.id] = {"id": record.id}
            rows.append(rows_by_id[record.id])
        row = fresh[record.id] = rows_by_id[record.id]
        row |= _untouched(row, records[record.id].row, record.row) if record.id in records else record.row
        records[record.id] = record
    # The index goes first: it may hold more than the table, but never less.
    write_index(library, records.values())
    write_table(library / TABLE, rows)
    store.keep_only({name for record in records.values() for name in (record.mesh, *record.files)})
    return list(fresh.values())


def _untouched(row: Row, before: Row, now: Row) -> Row:
    """The cells of `now` that may replace those of `row`, since the user has left them as they were."""
    edited = {column for column in now if row.get(column, before.get(column)) != before.get(column)}
    # A spreadsheet respells numbers that nobody has touched.
    edited -= {c for c in edited & {*SIZE_COLUMNS} if math.isclose(metres_in(row[c]), metres_in(before[c]))}
    for together in ({*SIZE_COLUMNS}, {"category", "like"}):
        edited |= together if edited & together else set()
    return {column: cell for column, cell in now.items() if column not in edited}
