"""Changes a library's folder without loss: one import at a time, whole or not at all, edits kept."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..core.errors import InputError
from ..core.files import whole_file
from ..core.library_index import INDEX, MATERIALS, MESHES, STORED_NAME, TABLE, Record, index_bytes, read_index
from ..core.library_table import SIZE_COLUMNS, Row, metres_in, read_table, table_bytes
from .store import Store

_LOCK = ".lock"


def check_place(sources: Sequence[Path], library: Path) -> None:
    try:
        stores = [(library / folder).resolve() for folder in (MESHES, MATERIALS)]
        for source in sources:
            if any(store.is_relative_to(source.resolve()) for store in stores):
                raise InputError(
                    f"{library}: overlaps the source {source}, which is never written to. "
                    "Choose another place."
                )
        if library.is_file() or not ((library / INDEX).exists() or _is_unfinished(library)):
            raise InputError(
                f"{library}: holds other files, and is not a library. Name a new or empty folder."
            )
    except (OSError, RuntimeError) as error:  # the second: links in a loop
        raise InputError(f"{library}: cannot be used: {error}. Check the paths.") from error


def _is_unfinished(library: Path) -> bool:
    """Whether it holds no more than a killed first import leaves."""
    ours = (MESHES, MATERIALS, TABLE) if (library / _LOCK).exists() else (MESHES, MATERIALS)
    return all(path.name in ours for path in library.glob("[!.]*")) and all(
        STORED_NAME.fullmatch(path.name) for path in library.glob("[!.]*/[!.]*")
    )


@contextmanager
def locked(library: Path) -> Iterator[None]:
    """However the import ends, it leaves no file that the index does not name."""
    new = not library.exists()
    try:
        library.mkdir(parents=True, exist_ok=True)
        lock = FileLock(library / _LOCK, timeout=0).acquire()
    except Timeout as error:
        raise InputError(f"{library}: another import is writing to it. Wait for that to end.") from error
    except OSError as error:
        raise InputError(f"{library}: cannot be written: {error.strerror}. Choose another place.") from error
    with lock:
        try:
            yield
        finally:
            _tidy(library, new)


def _tidy(library: Path, new: bool) -> None:
    with suppress(InputError, OSError):  # an index that cannot be read may name anything
        if (library / INDEX).exists():
            Store(library).keep_only(
                {name for r in read_index(library).values() for name in (r.mesh, *r.files)}
            )
        elif not (library / TABLE).exists():
            Store(library).keep_only(())
            for folder in filter(Path.exists, (library / MESHES, library / MATERIALS)):
                folder.rmdir()
            if new:
                (library / _LOCK).unlink()
                library.rmdir()


def read_earlier(library: Path) -> tuple[dict[str, Record], list[Row]]:
    records = read_index(library) if (library / INDEX).exists() else {}
    if not (library / TABLE).exists():
        return records, [{"id": record.id} | record.row for record in records.values()]
    return records, list(read_table(library / TABLE).values())


def merge(library: Path, imported: list[Record]) -> list[Row]:
    """Writes index and table, and returns the rows of `imported`."""
    records, rows = read_earlier(library)  # read again: the user may have saved the table meanwhile
    rows_by_id = {row["id"]: row for row in rows}
    fresh = {}
    for record in imported:
        if record.id not in rows_by_id:
            rows_by_id[record.id] = {"id": record.id}
            rows.append(rows_by_id[record.id])
        row = fresh[record.id] = rows_by_id[record.id]
        row |= _untouched(row, records.get(record.id, record).row, record.row)
        records[record.id] = record
    # Both are written before either takes its place. The table goes first, since a spreadsheet may be holding
    # it, and a new index would make its old cells look like the user's edits.
    with whole_file(library / INDEX) as index:
        index.write_bytes(index_bytes(records.values()))
        with whole_file(library / TABLE) as table:
            table.write_bytes(table_bytes(rows))
    return list(fresh.values())


def _untouched(row: Row, before: Row, now: Row) -> Row:
    """The cells of `now` that may replace those of `row`, since the user has left them as they were."""
    edited = {column for column in now if column in row and row[column] != before.get(column, "")}
    # A spreadsheet respells numbers that nobody has touched.
    sizes = edited & {*SIZE_COLUMNS}
    edited -= {c for c in sizes if math.isclose(metres_in(row[c]), metres_in(before.get(c, "")))}
    for together in ({*SIZE_COLUMNS}, {"category", "like"}):
        edited |= together if edited & together else set()
    return {column: cell for column, cell in now.items() if column not in edited}
