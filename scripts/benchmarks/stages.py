"""Time and peak memory of each stage, from a floor to HTC's masks, and of a dataset worker.

    python scripts/benchmarks/stages.py [--rooms 6] [--views 2] [--size 640x480] [--quality standard]

Layout, Blender and HTC each get a process, as in the product. A stage's peak is that of its process while
the stage runs, so it includes what the process has loaded. Linux only.
"""

import multiprocessing
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
from dataset import peak_memory, watch_dataset

from roomsmith.blender.frames import RenderSettings, Rig
from roomsmith.cli import options
from roomsmith.cli.dataset import quality_option, size_option
from roomsmith.core.categories import ROOM_TYPES
from roomsmith.core.room import Room
from roomsmith.core.room_files import read_rooms, write_rooms
from roomsmith.dataset.settings import Settings, room_rng

_measured: dict[str, list[tuple[float, float]]] = defaultdict(list)  # stage -> seconds and MB of each time


@contextmanager
def stage(name: str) -> Iterator[None]:
    Path("/proc/self/clear_refs").write_text("5")  # resets the high-water mark
    start = time.perf_counter()
    yield
    _measured[name].append((time.perf_counter() - start, peak_memory()))


def layout(scratch: Path, count: int, device: str) -> None:
    with stage("load torch and the layout model"):
        from roomsmith.layout.check import check
        from roomsmith.layout.floors import random_floor
        from roomsmith.layout.furnish import Furnisher
        from roomsmith.layout.plan import draw_plan

        furnisher = Furnisher(device=device)
    rooms = []
    for number in range(count):
        with stage("draw a floor"):
            floor = random_floor(room_rng(0, number, "floor"), ROOM_TYPES[number % len(ROOM_TYPES)])
        with stage("furnish a room"):
            (room,) = furnisher.furnish([(number, floor)])
        assert isinstance(room, Room)
        with stage("check a room"):
            check(room)
        with stage("draw a plan"):
            draw_plan(room)
        rooms.append(room)
    write_rooms(rooms, scratch / "rooms.jsonl")


def blender(scratch: Path, settings: Settings, device: str) -> None:
    with stage("load Blender"):
        from roomsmith.blender.cameras import choose_views
        from roomsmith.blender.devices import choose_device
        from roomsmith.blender.render import Renderer
        from roomsmith.blender.studio import staged
    from roomsmith.dataset.classes import classes_of
    from roomsmith.dataset.frame_files import Job, encode_frame

    rendering = RenderSettings(settings.quality, device=choose_device(device))
    for number, room in enumerate(read_rooms(scratch / "rooms.jsonl")):
        rng = room_rng(0, number, "scene")
        with ExitStack() as stack:
            with stage("build a room"):
                built = stack.enter_context(staged(room, rng))
            with stage("choose a room's views"):
                views = choose_views(built, settings.views, rng, Rig(settings.size))
            with stage("prepare a room for rendering"):
                renderer = stack.enter_context(Renderer(built, rendering))
            for index, view in enumerate(views):
                with stage("render a frame with its labels"):
                    frame = renderer.render(view)
                with stage("encode and write a frame"):
                    encoded = encode_frame(Job(number, room, settings, classes_of([])), index, frame)
                    for name, content in encoded.files.items():
                        (scratch / name.replace("/", "-")).write_bytes(content)


def segmenter(scratch: Path, weights: Path | None, device: str) -> None:
    with stage("load torch and HTC"):
        from roomsmith.segment.annotate import Annotator

        annotator = Annotator(weights, device)
    for path in sorted(scratch.glob("images-*.png")):
        with stage("annotate a frame with HTC"):
            annotator(path)


def _report(work: Callable[..., None], *arguments: object) -> None:
    work(*arguments)
    for name, runs in _measured.items():
        seconds, peaks = zip(*runs, strict=True)
        print(f"{name:<34}{len(runs):>6}{sum(seconds) / len(runs):>10.3f}{max(peaks):>10.0f}", flush=True)


@click.command(help=__doc__)
@click.option("--rooms", default=6, show_default=True)
@click.option("--views", default=2, show_default=True)
@size_option
@quality_option
@options.weights
@options.device
def main(
    rooms: int, views: int, size: tuple[int, int], quality: str, weights: Path | None, device: str
) -> None:
    settings = Settings(views=views, size=size, quality=quality)
    print(f"{'stage':<34}{'times':>6}{'mean s':>10}{'peak MB':>10}", flush=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for work, argument in (layout, rooms), (blender, settings), (segmenter, weights):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                process.submit(_report, work, scratch, argument, device).result()
        given = ("--rooms", scratch / "rooms.jsonl", "--labels", "exact", "--workers", 1, "--device", device)
        frames = ("--views", views, "--size", "x".join(map(str, size)), "--quality", quality)
        watch = watch_dataset(scratch / "dataset", *given, *frames)
    print(f"a dataset worker on these rooms: peak {watch.worker_peak:.0f} MB")


if __name__ == "__main__":
    main()
