import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest

from roomsmith.blender.frames import Frame, View
from roomsmith.core.room import Piece
from roomsmith.core.room_files import write_rooms
from roomsmith.dataset.frame_files import encode_frame
from roomsmith.dataset.plan import Order, own_categories, split_of
from roomsmith.dataset.settings import Settings, Shard
from roomsmith.dataset.writer import Writer


@pytest.fixture(scope="session")
def room_with(bedroom):
    def make(*categories):
        return replace(bedroom, objects=tuple(Piece(name, (1, 1, 0.5), (1, 1, 1)) for name in categories))

    return make


@pytest.fixture(scope="session")
def frame_of():
    """A frame with these instance ids, before a wall 3 m away."""

    def make(ids, **fields):
        height, width = ids.shape
        usual = {
            "view": View((width, height), np.eye(3), np.eye(4)),
            "image": np.full((height, width, 3), 128, np.uint8),
            "instances": ids.astype(np.uint16),
            "shell": (ids == 0).astype(np.uint8),
            "depth": np.full(ids.shape, 3.0, np.float32),
        }
        return Frame(**(usual | fields))

    return make


@pytest.fixture(scope="session")
def write_dataset():
    """The real writers, fed with (room, frames) pairs in place of the renderer."""

    def write(path, rooms, failures=(), **options):
        settings = Settings(**({"labels": "exact"} | options))
        writer = Writer(path, settings, "given", "cpu")
        own = set(writer.labels).union(*(own_categories(room) for room, _ in rooms))
        with writer.joined(Shard(), own, "0.0"):
            for number, (room, frames) in enumerate(rooms):
                order = Order(number, room, "", split_of(number, settings.val_share))
                files = [encode_frame(writer.job(order), view, frame) for view, frame in enumerate(frames)]
                writer.label([writer.store(order, files, len(frames))])
            for failure in failures:
                writer.fail(failure)
        return writer.summary

    return write


@pytest.fixture(scope="session")
def tiny_weights(tmp_path_factory):
    from roomsmith.segment.weights import write_random_weights

    path = tmp_path_factory.mktemp("weights") / "tiny.safetensors"
    write_random_weights(path)
    return path


@pytest.fixture(scope="session")
def rooms(bedroom):
    """Six lightly furnished rooms, which are quick to build."""

    def pieces(shift):
        return (
            Piece("coffee_table", (2 + shift, 2.4, 0.2), (1.0, 0.6, 0.4)),
            Piece("vase", (2 + shift, 2.4, 0.55), (0.15, 0.15, 0.3), on=0),
            Piece("stool", (0.9, 2.8 - shift, 0.25), (0.4, 0.4, 0.5), yaw=shift),
            Piece("piano", (3.2, 3.1, 0.6), (1.2, 0.6, 1.2)),
        )

    return [replace(bedroom, id=f"r{n}", objects=pieces(n / 10), style=f"random/{n}") for n in range(6)]


@pytest.fixture(scope="session")
def arguments(rooms, tmp_path_factory):
    """What follows `roomsmith dataset OUT` for a small run on those rooms."""
    path = tmp_path_factory.mktemp("given") / "rooms.jsonl"
    write_rooms(rooms, path)
    small = "--views 2 --size 64x48 --quality draft --labels exact --format yolo --device cpu"
    return ["--rooms", str(path), *small.split()]


@pytest.fixture(scope="session")
def undisturbed(arguments, run_cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("undisturbed") / "set"
    result = run_cli("dataset", path, *arguments, "--workers", 1)
    assert result.returncode == 0, result.stderr
    return path


@pytest.fixture(scope="session")
def labels_in():
    """Every file that must be byte-equal between runs; of pictures and the report, that they are there."""

    def read(path):
        files = {p.relative_to(path).as_posix(): p for p in path.rglob("*") if p.is_file()}
        return {
            name: None if name.startswith(("images/", "report")) else file.read_bytes()
            for name, file in files.items()
            if not name.startswith(".state/")
        }

    return read


@pytest.fixture(scope="session")
def wait_for():
    def wait(condition, seconds=300):
        deadline = time.monotonic() + seconds
        while not (found := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.01)
        return found

    return wait


@pytest.fixture
def start(arguments):
    """Starts the small run in the background."""
    started = []

    def start(path, *more, **options):
        command = [sys.executable, "-m", "roomsmith", "dataset", path, *arguments, *more]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(psutil.Popen(list(map(str, command)), **pipes, **options))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
            process.communicate()
