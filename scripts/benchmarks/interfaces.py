"""Times each feature through each interface that offers it, beside the Python call that does the same work.

    python scripts/benchmarks/interfaces.py [FEATURE]... [--seed N] [--repeat N]

Each interface gets a process of its own, and all get the same inputs, made from the seed. Their results must
agree. No input comes twice, and the interfaces take turns at each.

Cold is a new process's first call, on a small input: imports, networks and the backend included. Only the
opening of Blender before an operator, and before its Python equivalent, is left out.

Small and large are later calls, which is how start-up is set aside: the command's `main` and the example
scripts run again in their process, and the networks stay loaded, except for training. A ratio is the median
over the inputs of the interface's time over Python's. An interface marked * launches the command for each
call, so its ratio is that of the time that the large input takes beyond the small one.

Peak is the sum over the interface's processes. Operators run with no window, so with no timer or undo step.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import median

import click
from calls import Call, Job, in_blender, inputs
from calls.features import FEATURES, Feature
from calls.worker import Worker, time_call

GOAL, START_UP_GOAL = 1.2, 1.5


class Bench:
    """The scratch folder, and the inputs in it, which features share."""

    def __init__(self, folder: Path, maker: Worker, seed: int, repeat: int, most: int | None) -> None:
        self.folder, self.maker, self.seed, self.repeat, self.most = folder, maker, seed, repeat, most

    def job(self, make: Call, count: int, number: int) -> Job:
        count = min(count, self.most or count)
        source = self.folder / f"{make.__name__}-{count}-{number}"
        job = Job(source, count, 1000 * self.seed + number, source)
        if not source.exists():
            source.mkdir()
            self.maker.run(make, job)
        return job

    def jobs(self, feature: Feature) -> list[list[Job]]:
        """The cold one, the small ones and the large ones."""
        small, large = (min(self.repeat * rounds, self.most or 499) for rounds in feature.rounds)
        return [
            [self.job(feature.make, 1, 0)],
            [self.job(feature.make, 1, 1 + number) for number in range(small)],
            [self.job(feature.make, feature.large, 500 + number) for number in range(large)],
        ]

    def rows(self, name: str) -> Iterator[str]:
        feature = FEATURES[name]
        if feature.make is inputs.faulty_scene or {"operator", "script"} & {
            i.name for i in feature.interfaces
        }:
            self.maker.run(in_blender.install_addon, self.folder)
        groups = self.jobs(feature)
        with ExitStack() as stack:
            workers = [stack.enter_context(Worker(self.folder / "log")) for _ in feature.interfaces]
            cold, small, large = (
                list(zip(*(self.round(name, workers, job, jobs is groups[0]) for job in jobs), strict=True))
                for jobs in groups
            )
        for number, interface in enumerate(feature.interfaces):
            ratios = [ratio(times[number], times[0]) if number else "" for times in (small, large)]
            if interface.launches:
                own, python = ([each - median(small[n]) for each in large[n]] for n in (number, 0))
                ratios = ["", ratio(own, python)]
            yield row(
                "" if number else f"{name}, {groups[2][0].count} {feature.unit}",
                interface.name + "*" * interface.launches,
                f"{cold[number][0]:.2f}",
                *(milliseconds(small[number]), ratios[0], milliseconds(large[number]), ratios[1]),
                f"{workers[number].peak:,.0f}",
            )

    def round(self, name: str, workers: list[Worker], job: Job, cold: bool) -> list[float]:
        """Each interface's seconds on one input."""
        feature, outcomes = FEATURES[name], {}
        # Who goes first changes with the input, since that one finds the processor's caches cold.
        turns = list(zip(feature.interfaces, workers, strict=True))
        for interface, worker in reversed(turns) if job.seed % 2 else turns:
            (folder := self.folder / "out").mkdir()
            own, launched = replace(job, out=folder / feature.out), time.monotonic() if cold else None
            outcomes[interface.name] = worker.run(time_call, interface, own, feature.result, launched)
            shutil.rmtree(folder)
        for who, (_, result) in outcomes.items():
            if result != (expected := outcomes["Python"][1]):
                shown = f"{result!s:.2000} from {who}, but {expected!s:.2000} from Python"
                raise click.ClickException(f"{name} on {job.source.name} gives {shown}")
        return [outcomes[interface.name][0] for interface in feature.interfaces]

    def start_up_rows(self) -> Iterator[str]:
        """Whole processes, from launch to exit."""
        from addon import seconds

        floor, room = self.job(inputs.floors, 1, 0), self.job(inputs.rooms, 1, 0)
        commands: dict[str, list[str | Path]] = {
            "import torch": ["-c", "import torch"],
            "roomsmith --help": ["-m", "roomsmith", "--help"],
            "roomsmith check": ["-m", "roomsmith", "check", room.rooms],
            "roomsmith furnish": ["-m", "roomsmith", "furnish", floor.rooms, "-o", self.folder / "room.json"],
        }
        times: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(min(3 * self.repeat, self.most or 499)):
            for name, words in commands.items():
                options = {"args": [sys.executable, *words], "check": True, "capture_output": True}
                times[name].append(seconds(subprocess.run, **options))
        for name, own in times.items():
            yield row(f"`{name}`", f"{median(own):.2f}", ratio(own, times["import torch"], START_UP_GOAL))


def ratio(own: Sequence[float], reference: Sequence[float], goal: float = GOAL) -> str:
    value = round(median(a / b for a, b in zip(own, reference, strict=True)), 2)
    return f"**{value:.2f}**" if value > goal else f"{value:.2f}"


def milliseconds(times: Sequence[float]) -> str:
    value = 1000 * median(times)
    return f"{value:,.{int(value < 20)}f}"


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def head(*titles: str) -> None:
    print(f"\n{row(*titles)}\n{'|---' * len(titles)}|", flush=True)


def peer(script: str, *arguments: object) -> None:
    print(f"\n{script}:", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(script), *map(str, arguments)], check=True)


@click.command(help=f"{__doc__}\nFeatures: start-up, {', '.join(FEATURES)}.")
@click.argument("features", nargs=-1, metavar="[FEATURE]...", type=click.Choice(["start-up", *FEATURES]))
@click.option("--seed", type=click.IntRange(0, 10**6), default=0, help="Of all inputs.")
@click.option("--repeat", type=click.IntRange(1, 50), default=1, help="So many times the warm calls.")
@click.option("--most", type=click.IntRange(min=2), help="A limit on all counts, for a quick trial.")
@click.option("--atiss", is_flag=True, help="Also run layout.py speed.")
@click.option("--blenderproc", metavar="PYTHON", help="Also run blenderproc.py with this interpreter.")
@click.option("--mmdet", metavar="PYTHON", help="Also run segmenter.py mmdet with this interpreter.")
def main(
    features: tuple[str, ...],
    seed: int,
    repeat: int,
    most: int | None,
    atiss: bool,
    blenderproc: str | None,
    mmdet: str | None,
) -> None:
    features = features or ("start-up", *FEATURES)
    with tempfile.TemporaryDirectory(prefix="roomsmith-") as name, Worker(Path(name, "log")) as maker:
        os.environ |= {"BLENDER_USER_RESOURCES": f"{name}/profile", "ROOMSMITH_PYTHON": sys.executable}
        os.environ["TMPDIR"] = name
        bench = Bench(Path(name), maker, seed, repeat, most)
        try:
            if timed := [feature for feature in features if feature in FEATURES]:
                head(
                    "Feature, large input",
                    "Interface",
                    "Cold s",
                    "Small ms",
                    "Ratio",
                    "Large ms",
                    "Ratio",
                    "Peak MB",
                )
            for feature in timed:
                print(*bench.rows(feature), sep="\n", flush=True)
        except Exception:
            click.echo(Path(name, "log").read_text(errors="replace")[-2000:], err=True)
            raise
        if "start-up" in features:
            head("A new process", "Seconds", "Over `import torch`")
            print(*bench.start_up_rows(), sep="\n", flush=True)
        if atiss:
            peer("layout.py", "speed", bench.job(inputs.floors, 600, 0).rooms)
        if blenderproc:
            peer("blenderproc.py", blenderproc, Path(name, "blenderproc"), "--count", 2, "--samples", 128)
        if mmdet:
            peer("segmenter.py", "mmdet", bench.job(inputs.frames, 4, 0).source / "images", "--peer", mmdet)


if __name__ == "__main__":
    main()
