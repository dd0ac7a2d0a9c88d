"""Remakes the shipped layout weights from generated floors alone.

    python scripts/train_layout.py WORK --minutes 25

The teacher furnishes floors on all but a few cores while both networks train, each for the same time, on the
rooms made so far. WORK keeps the rooms and checkpoints, so a stopped run goes on where it was.
"""

import multiprocessing
import os
import time
from functools import partial
from pathlib import Path

import click
import numpy as np
import torch

from roomsmith.core.categories import ROOM_TYPES
from roomsmith.core.files import whole_file
from roomsmith.device import choose_device
from roomsmith.layout.floors import random_floor
from roomsmith.layout.networks.store import load_network, new_network
from roomsmith.layout.teacher import teach
from roomsmith.layout.training.data import TrainingSet, training_prefix
from roomsmith.layout.training.loop import Schedule, train
from roomsmith.library.catalogue import Catalogue

STREAM = 0x7EAC4E5  # with a shard's number, the seed of its rooms; no command draws from it
SHARD = 200
TYPE_SHARES = (0.22, 0.24, 0.09, 0.11, 0.19, 0.15)  # more of the types that are harder to learn
MOST_PIECES = 75  # the cost of a room grows with the square of its length
BATCH_TOKENS = {"default": 1200, "atiss": 2400}  # ATISS learns from one object of each room
RATES = {"default": 7e-3, "atiss": 3e-3}


def make_shard(work: Path, number: int) -> None:
    path = work / f"rooms-{number:05}.npz"
    if path.exists():
        return
    rng, catalogue = np.random.default_rng([STREAM, number, 1]), Catalogue()
    types = rng.choice(len(ROOM_TYPES), SHARD, p=TYPE_SHARES)
    rooms = (teach(random_floor(rng, ROOM_TYPES[index]), rng, catalogue) for index in types)
    shard = TrainingSet.of(training_prefix(r) for r in rooms if 0 < len(r.objects) <= MOST_PIECES)
    with whole_file(path) as draft:
        np.savez(draft, tokens=shard.tokens, heads=shard.heads)


def train_one(model: str, work: Path, schedule: Schedule, device: str, start: str | None) -> None:
    shards: dict[Path, TrainingSet] = {}

    def rooms_so_far() -> TrainingSet:
        while not (paths := sorted(work.glob("rooms-*.npz"))):
            time.sleep(0.5)
        shards.update({path: TrainingSet(**np.load(path)) for path in paths if path not in shards})
        return TrainingSet.joined(list(shards.values()))

    torch.set_num_threads(1)
    torch.manual_seed(schedule.seed)
    network = load_network(Path(start, f"layout-{model}.safetensors"))[0] if start else new_network(model)
    print(
        model,
        train(network, rooms_so_far, work / f"layout-{model}.safetensors", schedule, choose_device(device)),
    )


@click.command(help=__doc__)
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--minutes", default=25.0, show_default=True, help="Training time of each network.")
@click.option("--rooms", default=30_000, show_default=True, help="The teacher stops at this many.")
@click.option("--first-shard", default=0, help="Start here, so that a later stage sees new rooms.")
@click.option("--start", type=click.Path(), help="A folder with the weights of an earlier stage.")
@click.option("--batch-tokens", type=int, help="For a GPU, raise this and --rooms about tenfold.")
@click.option("--model", "models", multiple=True, default=list(RATES), type=click.Choice(list(RATES)))
@click.option("--device", default="auto")
def main(
    work: Path,
    minutes: float,
    rooms: int,
    first_shard: int,
    start: str | None,
    batch_tokens: int | None,
    models: list[str],
    device: str,
) -> None:
    work.mkdir(parents=True, exist_ok=True)
    context = multiprocessing.get_context("spawn")
    with context.Pool(max(1, (os.cpu_count() or 1) - len(models) - 1)) as pool:
        teaching = pool.map_async(
            partial(make_shard, work), range(first_shard, first_shard + rooms // SHARD), 1
        )
        trainers = []
        for model in models:
            schedule = Schedule(
                minutes=minutes,
                batch_tokens=batch_tokens or BATCH_TOKENS[model],
                rate=RATES[model],
                seed=first_shard,
            )
            trainers.append(context.Process(target=train_one, args=(model, work, schedule, device, start)))
            trainers[-1].start()
        for trainer in trainers:
            trainer.join()
        if teaching.ready():
            teaching.get()  # raises what went wrong in the teacher
    if any(trainer.exitcode for trainer in trainers):
        raise click.ClickException("training failed")
    print(f"Copy {work}/layout-*.safetensors to backend/roomsmith/weights/ to ship them.")


if __name__ == "__main__":
    main()
