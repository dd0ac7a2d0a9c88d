"""Measures whether anything grows along a run, where a real run of that length would take hours.

python scripts/benchmarks/long_runs.py writing [--frames 5000]
python scripts/benchmarks/long_runs.py memory [--rooms 200]
"""

import tempfile
import time
from dataclasses import replace

import click
import numpy as np
import psutil

from roomsmith.blender.frames import Frame, RenderSettings, Rig, View
from roomsmith.core.room import Room
from roomsmith.dataset.frame_files import encode_frame
from roomsmith.dataset.plan import Order
from roomsmith.dataset.settings import Settings, Shard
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
    """One Blender that is never restarted, after a tenth of the rooms and after all. Linux only."""
    from roomsmith.blender.cameras import choose_views
    from roomsmith.blender.render import Renderer
    from roomsmith.blender.studio import staged

    sizes = []
    for number in range(rooms):
        rng = np.random.default_rng(number)
        with staged(room_of(number), rng) as built, Renderer(built, RenderSettings("draft")) as renderer:
            for view in choose_views(built, 1, rng, Rig((32, 24))):
                renderer.render(view)
        used = psutil.Process().memory_info()
        sizes.append((used.rss - used.shared) / 2**20)  # the system may drop mapped files at any time
    early = max(1, rooms // 10)
    print(f"after room {early}: {sizes[early - 1]:.0f} MB; after room {rooms}: {sizes[-1]:.0f} MB")


if __name__ == "__main__":
    main()
