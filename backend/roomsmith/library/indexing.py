"""`library add`: reads sources into a library, and keeps the user's corrections of earlier imports."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from ..core.errors import InputError, RoomsmithError
from ..core.library import category_and_like
from ..core.library_index import Record
from ..core.library_table import Row
from .folder import check_place, locked, merge, read_earlier
from .importers.discover import SUFFIXES, Source
from .importers.found import Found, Job
from .importers.through_blender import Converter
from .records import Recorder, Settings, one_line
from .store import Store

__all__ = ["Outcome", "Settings", "add"]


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
    check_place(sources, library)
    outcome, store = Outcome(), Store(library)
    with ExitStack() as stack:
        converter = stack.enter_context(closing(Converter(settings.blender, store)))
        found = (job for source in sources for job in Source(source, store, converter, stack).jobs())
        jobs = list({job.origin: job for job in found}.values())
        if not jobs:
            names = ", ".join(map(str, sources))
            raise InputError(f"{names}: holds no model. Give a folder with {', '.join(SUFFIXES)} files.")
        stack.enter_context(locked(library))
        earlier, _ = read_earlier(library)  # a table that cannot be read is refused before the long work
        recorder, records = Recorder(store, settings, earlier.values(), jobs), []
        for job in tqdm(jobs, "Indexing", unit=" files", disable=None):
            with warnings.catch_warnings(action="ignore"):
                for result in _results(job, recorder):
                    if isinstance(result, Record):
                        records.append(result)
                    else:
                        outcome.skipped.append((one_line(job.path), one_line(result)))
        if records:
            outcome.rows = merge(library, records)
    return outcome


def _results(job: Job, recorder: Recorder) -> Iterator[Record | str]:
    """A record for each asset, or the cause of its failure."""
    try:
        for found in job.read():
            yield recorder.record(job, found) if isinstance(found, Found) else str(found)
    except InputError as error:
        yield str(error)
    except RoomsmithError:
        raise
    except Exception as error:  # readers of other people's formats raise whatever a broken file leads to
        cause = getattr(error, "strerror", None) or f"{type(error).__name__}: {str(error)[:200]}"
        yield f"cannot be read ({cause}). Check it, or export it again."
