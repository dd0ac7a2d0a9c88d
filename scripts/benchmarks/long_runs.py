"""Measures whether anything grows along a run, where a real run of that length would take hours.

python scripts/benchmarks/long_runs.py writing [--frames 5000]
python scripts/benchmarks/long_runs.py memory [--rooms 200]
"""

import tempfile
import time
from contextlib import closing
from dataclasses import replace

import click
import numpy as np
import psutil

from roomsmith.blender.frames import Frame, View
from roomsmith.core.room import Room
from roomsmith.dataset.classes import classes_of
from roomsmith.dataset.frame_files import Job, encode_frame
from roomsmith.dataset.plan import Order
from roomsmith.dataset.processes import Worker
from roomsmith.dataset.settings import Machine, Settings, Shard
from roomsmith.dataset.writer import Writer
from roomsmith.furniture.styles import style_name
from roomsmith.layout.floors import random_floor
from roomsmith.layout.teacher import teach
from roomsmith.library.catalogue import Catalogue


def room_of(number: int) -> Room:
    rng = np.random.default_rng(number)
    return replace(teach(random_floor(rng), rng, Catalogue()), style=style_name(None, number))


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--frames", type=click.IntRange(min=200), default=5000, show_default=True)
def writing(frames: int) -> None:
    """The first and the last 100 frames of the real writer, with a stub for the renderer."""
    room, seconds = room_of(0), []
    ids = (np.indices((48, 64))[1] // 8 % (len(room.objects) + 1)).astype(np.uint16)
    view, image = View((64, 48), np.eye(3), np.eye(4)), np.zeros((48, 64, 3), np.uint8)
    frame = Frame(view, image, ids, (ids == 0).astype(np.uint8), np.ones(ids.shape, np.float32))
    with tempfile.TemporaryDirectory() as folder:
        writer = Writer(folder, Settings(views=1, labels="exact"), "given", "cpu")
        with writer.joined(Shard(), [], "none"):
            for number in range(frames):
                start, order = time.perf_counter(), Order(number, room, "", "train")
                writer.store(order, [encode_frame(writer.job(order), 0, frame)], 1)
                seconds.append(time.perf_counter() - start)
    first, last = sum(seconds[:100]), sum(seconds[-100:])
    print(f"first 100 frames {first:.2f} s, last 100 of {frames:,} {last:.2f} s: {last / first:.2f} times")


@main.command()
@click.option("--rooms", type=click.IntRange(min=2), default=200, show_default=True)
def memory(rooms: int) -> None:
    """A real worker, after a tenth of the rooms, at its largest and after all. Linux only."""
    settings = Settings(views=1, size=(32, 24), quality="draft", labels="exact")
    sizes = []
    with closing(Worker(Machine("cpu"), ())) as worker:
        for number in range(rooms):
            list(worker.render(Job(number, room_of(number), settings, classes_of([])), 1, 0))
            (process,) = psutil.Process().children()
            used = process.memory_info()
            sizes.append((used.rss / 2**20, (used.rss - used.shared) / 2**20))
    early = max(1, rooms // 10)
    for name, own in zip(("resident", "private"), np.array(sizes).T, strict=True):
        print(f"{name}: room {early} {own[early - 1]:.0f} MB, most {own.max():.0f}, last {own[-1]:.0f}")


if __name__ == "__main__":
    main()
