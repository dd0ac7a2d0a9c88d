"""Figures of the layout models on a file of rooms. Each command prints its own."""

import math
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import click
import numpy as np
import psutil
import torch

from roomsmith import Furnisher, Opening, Piece, Room, check, read_rooms, write_rooms
from roomsmith.layout.boxes import Box
from roomsmith.layout.check import boxes_of
from roomsmith.layout.essentials import expected
from roomsmith.layout.evaluate import evaluate, standing
from roomsmith.layout.floor import Floor
from roomsmith.layout.floors import random_floor
from roomsmith.layout.networks.interface import NOISE, Ask
from roomsmith.layout.networks.store import Network, new_network, open_session
from roomsmith.layout.prefix import END, Prefix
from roomsmith.layout.teacher import teach
from roomsmith.library.catalogue import Catalogue

main = click.Group(help=__doc__)
floors = click.argument("floors", type=click.Path(exists=True))


def spread(path: str, count: int) -> list[Room]:
    rooms = read_rooms(path)
    count = min(count, len(rooms))
    return [replace(rooms[number * len(rooms) // count], objects=()) for number in range(count)]


def furnished(furnisher: Furnisher, rooms: list[Room]) -> list[Room]:
    return [room for room in furnisher.furnish(enumerate(rooms)) if isinstance(room, Room)]


def as_in_the_paper(network: Network, room: Room, objects: int) -> None:
    """One pass an object, one sample of each attribute, and no validity test. The floor is encoded once."""
    floor, rng = Floor(room), np.random.default_rng(0)
    prefix, allowed = Prefix(floor.polygon, floor, room.room_type, 0.5), np.arange(END + 1) != END
    with torch.inference_mode():
        session = open_session(network, 1)
        for _ in range(objects):
            ((proposal,),) = session.propose([Ask(prefix, allowed, False, rng.random((1, NOISE)))])
            (x, y, z), (width, depth, height) = proposal.offset, proposal.size
            prefix.append(
                Box(proposal.kind, *prefix.frame.at(x, y), proposal.turn, width / 2, depth / 2, z, z + height)
            )


@main.command()
@floors
@click.option("--count", default=600)
@click.option("--device", default="auto")
def speed(floors: str, count: int, device: str) -> None:
    """Beside paper-size ATISS, made to place as many objects."""
    rooms, furnisher = spread(floors, count), Furnisher(device=device)
    atiss = new_network("atiss-paper").eval().to(furnisher.device)
    furnished(furnisher, rooms[:3])
    as_in_the_paper(atiss, rooms[0], 3)
    start = time.perf_counter()
    placed = sum(len(room.objects) for room in furnished(furnisher, rooms))
    in_a_file = (time.perf_counter() - start) / placed
    ours, theirs, objects = [], [], 0
    for room in rooms[:: max(1, len(rooms) // 60)]:
        start = time.perf_counter()
        (alone,) = furnished(furnisher, [room])
        middle = time.perf_counter()
        as_in_the_paper(atiss, room, len(alone.objects))
        ours.append(middle - start)
        theirs.append(time.perf_counter() - middle)
        objects += len(alone.objects)
    each = sum(theirs) / objects
    print(f"{len(rooms)} rooms, {placed} objects, {furnisher.device}, {torch.get_num_threads()} threads")
    print(
        f"an object, in a file: {in_a_file * 1e3:.2f} ms; ATISS {each * 1e3:.2f} ms; {each / in_a_file:.1f}x"
    )
    one, other = statistics.mean(ours), statistics.mean(theirs)
    print(
        f"one room, mean of {len(ours)}: {one * 1e3:.0f} ms; ATISS {other * 1e3:.0f} ms; {other / one:.1f}x"
    )


def run_python(*arguments: str | Path) -> tuple[float, float, float]:
    """Seconds on the clock, CPU seconds and peak MB of a new process."""
    start, peak = time.perf_counter(), 0
    child = psutil.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    # A child's own `ru_maxrss` would start from this process's.
    while (ended := os.wait4(child.pid, os.WNOHANG))[0] == 0:
        peak = max(peak, child.memory_info().rss)
        time.sleep(0.01)
    if ended[1]:
        raise click.ClickException(f"failed: {arguments}")
    return time.perf_counter() - start, ended[2].ru_utime + ended[2].ru_stime, peak / 2**20


@main.command()
@floors
@click.option("--checked", default=100_000, help="Rooms in the longer file for `check`.")
@click.option("--furnished", default=10_000, help="The same for `furnish`.")
@click.option("--ending", default=".jsonl", type=click.Choice([".jsonl", ".json"]))
def files(floors: str, checked: int, furnished: int, ending: str) -> None:
    """The commands' time and peak memory on a file of rooms, and on one ten times as long."""
    rooms = spread(floors, 10_000)
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, f"in{ending}"), Path(folder, f"out{ending}")
        for command, most in ((["check"], checked), (["furnish", "-o", str(out)], furnished)):
            for count in (most // 10, most) if most else ():
                write_rooms(islice(cycle(rooms), count), source)
                seconds, cpu, peak = run_python("-m", "roomsmith", *command, source)
                print(
                    f"{command[0]}, {count:,} rooms: {seconds:.1f} s, {cpu:.1f} s of CPU, peak {peak:.0f} MB"
                )


def square(area: float, room_type: str) -> Room:
    side = math.sqrt(area)
    floor = ((0, 0), (side, 0), (side, side), (0, side))
    return Room(floor, room_type, openings=(Opening("door", (0.1, 0), (0.9, 0)),))


def open_plan(objects: int) -> Room:
    """An office with rows of desks, each with a chair, a monitor and a book. The last chair faces away."""
    columns, pieces = math.ceil(math.sqrt(objects / 4)), []
    for desk in range(objects // 4):
        x, y = 1.5 + 1.85 * (desk % columns), 1.6 + 1.85 * (desk // columns)
        pieces += [
            Piece("desk", (x, y, 0.375), (1.2, 0.6, 0.75)),
            Piece("monitor", (x, y + 0.1, 0.95), (0.5, 0.2, 0.4)),
            Piece("book", (x + 0.45, y, 0.77), (0.15, 0.2, 0.04)),
            Piece("chair", (x, y - 0.5, 0.45), (0.45, 0.5, 0.9), math.pi * (desk < objects // 4 - 1)),
        ]
    return replace(square((1.85 * columns + 1) ** 2, "office"), objects=tuple(pieces))


@main.command()
@click.option("--runs", default=3)
def growth(runs: int) -> None:
    """CPU time and peak memory of one room, warm, at one, ten and a hundred times the usual size."""
    furnisher = Furnisher(device="cpu")

    def furnish(room: Room, seed: int) -> Room:
        (result,) = furnisher.furnish([(0, room)], seed)
        assert isinstance(result, Room), result
        return result

    def measure(name: str, room: Room, job: Callable[[Room, int], Room]) -> None:
        start = time.process_time()
        results = [job(room, seed) for seed in range(runs)]
        each, objects = (time.process_time() - start) / runs, np.mean([len(r.objects) for r in results])
        valid = "valid" if all(check(result).valid for result in results) else "INVALID"
        print(
            f"{name}, {Floor(room).area:,.0f} m², {len(room.objects):,} objects in, {objects:,.0f} out, "
            f"{valid}: {each * 1e3:,.1f} ms, {each / objects * 1e3:.2f} ms an object, "
            f"peak so far {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"
        )

    def checked(room: Room, _: int) -> Room:
        check(room)
        return room

    furnish(square(20, "office"), 0)
    for size in (20, 200, 2_000):
        measure("furnish", square(size - 1e-6, "office"), furnish)
        measure(
            "furnish", open_plan(min(size, 1_600)), furnish
        )  # 2,000 is the limit, and would leave no room
        measure("check", open_plan(size), checked)
        measure("fix", open_plan(size), furnisher.fix)


@main.command()
@floors
@click.option("--count", default=10_000)
@click.option("--effort", default=60, help="The teacher's drafts at each level of comfort.")
def complete(floors: str, count: int, effort: int) -> None:
    """Validity, and completeness on the floors where essentials are expected."""
    rooms = furnished(Furnisher(), spread(floors, count))
    reports = [check(room) for room in rooms]
    due = [
        (r, report) for r, report in zip(rooms, reports, strict=True) if expected(r.room_type, Floor(r).area)
    ]
    short = [replace(room, objects=()) for room, report in due if not report.complete]
    rng, catalogue = np.random.default_rng(0), Catalogue()
    feasible = sum(check(teach(room, rng, catalogue, effort=effort)).complete for room in short)
    done = len(due) - len(short)
    print(f"valid: {sum(report.valid for report in reports)} of {len(rooms)}")
    print(f"complete: {done} of {len(due)} ({done / len(due):.2%}) at or above the essentials' area")
    print(f"the teacher fits them on {feasible} of the other {len(short)}: {done / (done + feasible):.2%}")


@main.command()
@floors
@click.option("--count", default=300)
def raw(floors: str, count: int) -> None:
    """Each network's own samples, and what the sampler makes of untrained weights."""
    torch.manual_seed(0)
    rooms, untrained = spread(floors, count), new_network("default")
    for name, model in (("default", "default"), ("atiss", "atiss"), ("untrained", untrained)):
        for as_is, some in ((True, rooms), (False, rooms[:: 1 if name == "default" else 6])):
            figures = evaluate(Furnisher(model), some, raw=as_is)["generated"]
            shares = {key: figures[key] for key in ("valid", "complete", "with_odd_pieces")}
            shares |= {rule: figures["objects_breaking"][rule] for rule in ("apart", "inside")}
            print(
                f"{name}, {'raw' if as_is else 'sampler'}, {len(some)} rooms:",
                *(f"{k} {v:.1%}," for k, v in shares.items()),
            )


def disturbed(room: Room, index: int, rng: np.random.Generator) -> Room:
    """One piece moved by 0.5 to 1.5 m or turned by 90° to 270°, with all that it carries."""
    x, y, _ = room.objects[index].center
    distance, heading, turn = rng.uniform(0.5, 1.5), rng.uniform(0, math.tau), rng.uniform(0.5, 1.5) * math.pi
    turn = turn if rng.random() < 0.5 else int(rng.integers(1, 4)) * math.pi / 2  # square turns hide best
    distance, turn = (distance, 0.0) if rng.random() < 0.5 else (0.0, turn)
    old = Box("", x, y, 0, 0, 0, 0, 0)
    new = Box("", x + distance * math.cos(heading), y + distance * math.sin(heading), turn, 0, 0, 0, 0)
    pieces = [
        replace(p, center=(*new.at(*old.sees(Box.of_piece(p))[:2]), p.center[2]), yaw=p.yaw + turn)
        if index in (number, p.on)
        else p
        for number, p in enumerate(room.objects)
    ]
    return replace(room, objects=tuple(pieces))


@main.command()
@click.option("--count", default=600)
@click.option("--likelihood", is_flag=True)
def odd(count: int, likelihood: bool) -> None:
    """Finding one misplaced piece in new teacher rooms."""
    rng, catalogue = np.random.default_rng(2027), Catalogue()
    judge = Furnisher().check if likelihood else check
    found, flagged = [], []
    for _ in range(count):
        room = teach(random_floor(rng), rng, catalogue)
        boxes = boxes_of(room)
        flagged.append(bool(judge(room).odd))
        for _ in range(30 if standing(boxes) else 0):
            index = boxes.index(rng.choice(np.array(standing(boxes))))
            if check(changed := disturbed(room, index, rng)).valid:
                found.append(index in [entry.object for entry in judge(changed).odd])
                break
    print(
        f"named: {np.mean(found):.1%} of {len(found)}; untouched, flagged: {np.mean(flagged):.1%} of {count}"
    )


if __name__ == "__main__":
    main()
