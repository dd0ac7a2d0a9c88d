"""Adds frames that the add-on rendered in the user's own Blender to a dataset."""

import itertools
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from ..core.errors import InputError
from ..core.room_files import read_rooms
from . import raw
from .frame_files import FrameFiles, Job, encode_frame
from .plan import Order, own_categories, split_of
from .progress import Progress
from .settings import MAX_VIEWS, Settings, Shard
from .writer import Summary, Writer


def add_frames(
    path: str | Path,
    sources: Sequence[Path],
    settings: Settings,
    device: str = "auto",
    progress_file: Path | None = None,
) -> Summary:
    """Each source is a folder that `raw.save_room` and `raw.save_frame` wrote, and becomes the next room."""
    writer = Writer(path, settings, "blender", device)
    rooms = [read_rooms(source / raw.ROOM_FILE)[0] for source in sources]
    counts = [_count_frames(source) for source in sources]
    own = set(writer.labels).union(*map(own_categories, rooms))
    writer.check(own)
    if settings.htc:
        _ = writer.annotator
    blender = (sources[0] / raw.VERSION_FILE).read_text(encoding="utf-8")
    with writer.joined(Shard(), own, blender), closing(Progress(sum(counts), 0, progress_file)) as progress:
        earlier = writer.folder.finished()
        writer.catch_up(earlier)
        numbers = itertools.count(max(earlier, default=-1) + 1)
        for number, source, room, views in zip(numbers, sources, rooms, counts, strict=False):
            order = Order(number, room, "", split_of(number, settings.val_share))
            writer.label([writer.store(order, _frames(writer.job(order), source, views), views)])
            writer.summary.made += 1
            progress.reach(number, views, final=True)
    return writer.summary


def _count_frames(source: Path) -> int:
    count = next(view for view in itertools.count() if not raw.frame_path(source, view).exists())
    if not 1 <= count <= MAX_VIEWS:
        raise InputError(f"{source}: holds {count} frames. Render 1 to {MAX_VIEWS} for each room.")
    return count


def _frames(job: Job, source: Path, views: int) -> Iterator[FrameFiles]:
    for view in range(views):
        try:
            yield encode_frame(job, view, raw.load_frame(source, view))
        except (zipfile.BadZipFile, EOFError, KeyError, IndexError, ValueError) as error:
            raise InputError(
                f"{raw.frame_path(source, view)}: is damaged, or belongs to another room. Render it again."
            ) from error
