"""Furnishing and annotating on a GPU, beside the same machine's processor. Needs no Blender.

python scripts/benchmarks/gpu.py IMAGES [--rooms 256] [--images 64]
"""

import itertools
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch

from roomsmith.device import choose_device
from roomsmith.layout.floors import random_floor
from roomsmith.layout.furnish import Furnisher
from roomsmith.segment.annotate import Annotator
from roomsmith.segment.images import find_images

SINGLES = 12


def report(title: str, work: Callable[[list[Any]], Iterable[object]], inputs: list[Any]) -> None:
    def seconds(some: list[Any]) -> float:
        start = time.perf_counter()
        list(work(some))
        return time.perf_counter() - start

    first = seconds(inputs[:SINGLES])
    alone = statistics.median(seconds([one]) for one in inputs[:SINGLES])
    each = seconds(inputs) / len(inputs)
    print(
        f"{title}: {1000 * alone:.0f} ms alone, {1000 * each:.1f} ms each in a batch; warm-up {first:.1f} s"
    )


@click.command(help=__doc__)
@click.argument("folder", metavar="IMAGES", type=click.Path(path_type=Path))
@click.option("--rooms", default=256)
@click.option("--images", default=64)
@click.option("--device", "devices", multiple=True, default=["auto", "cpu"])
def main(folder: Path, rooms: int, images: int, devices: list[str]) -> None:
    floors = [(number, random_floor(np.random.default_rng([9, number]))) for number in range(rooms)]
    pictures = list(itertools.islice(itertools.cycle(find_images(folder)), images))
    print(f"torch {torch.__version__}, {torch.get_num_threads()} threads")
    for device in (str(choose_device(name)) for name in devices):
        report(f"furnish on {device}", Furnisher(device=device).furnish, floors)
        report(f"annotate on {device}", Annotator(device=device).stream, pictures)
    if torch.cuda.is_available():
        print(f"{torch.cuda.get_device_name()}: {torch.cuda.max_memory_allocated() / 2**20:.0f} MB at most")


if __name__ == "__main__":
    main()
