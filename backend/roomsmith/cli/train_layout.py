"""`roomsmith train layout`"""

import math
import sys
from pathlib import Path

import click

from ..core.errors import InputError
from ..core.files import same_file
from ..core.room import Room
from ..core.room_files import SUFFIXES
from ..layout.floor import Floor
from . import options, training_rooms


@click.command("layout")
@click.argument("data", type=options.PATH)
@click.option("-o", "--out", type=options.PATH, required=True, help="The weights to write (.safetensors).")
@click.option(
    "--model", default="default", show_default=True, help="Fine-tune default, atiss, or a weight file."
)
@click.option(
    "--scratch",
    type=click.Choice(["default", "atiss", "atiss-paper"]),
    help="Instead, train a new network of this kind.",
)
@click.option("--steps", type=click.IntRange(min=1), default=600, show_default=True)
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="Train this long instead.")
@click.option(
    "--batch-tokens", type=click.IntRange(min=1), default=600, show_default=True, help="About 35 a room."
)
@click.option(
    "--rate", type=click.FloatRange(0, min_open=True), help="Default: 0.001, or 0.002 with --scratch."
)
@training_rooms.future
@options.seed
@options.device
def command(
    data: Path,
    out: Path,
    model: str,
    scratch: str | None,
    steps: int,
    minutes: float | None,
    batch_tokens: int,
    rate: float | None,
    future: Path | None,
    seed: int,
    device: str,
) -> None:
    """Train a layout model on room files, 3D-FRONT or ATISS's folders. The same command resumes."""
    if out.suffix.lower() in SUFFIXES or same_file(out, data):
        raise InputError(f"{out}: is the name of a room file. End the weights' name in .safetensors.")
    if scratch and model != "default":
        raise InputError("--scratch starts a new network and --model an earlier one. Give only one of them.")
    rate = rate or (2e-3 if scratch else 1e-3)  # faster, fine-tuning on a few similar rooms can blow up
    if not math.isfinite(rate + (minutes or 0)):
        raise InputError("--rate and --minutes take finite numbers. Correct them.")

    import torch

    from ..device import choose_device
    from ..layout.networks.store import load_network, new_network
    from ..layout.training.cleaning import cleaned
    from ..layout.training.data import TrainingSet, training_prefix
    from ..layout.training.loop import Schedule, train

    chosen, seed = choose_device(device), seed % 2**32  # torch takes no endless seed
    torch.manual_seed(seed)
    network = new_network(scratch) if scratch else load_network(model)[0]

    def tokens_of(given: Room, floor: Floor) -> TrainingSet:
        room, faults = cleaned(given, floor)
        if faults:
            dropped, more = len(given.objects) - len(room.objects), " and more" * (len(faults) > 1)
            click.echo(f"Pieces left out of {room.name}: {dropped}, as {faults[0]}{more}.", err=True)
        return TrainingSet.of([training_prefix(room, floor)])

    parts, status = training_rooms.usable(data, future, tokens_of)
    rooms = TrainingSet.joined(parts)
    start = f"new {scratch}" if scratch else Path(model).name
    train(
        network,
        lambda: rooms,
        out,
        Schedule(steps, minutes, batch_tokens, rate, seed, start, rooms.digest()),
        chosen,
    )
    click.echo(f"Trained on {len(rooms):,} rooms. Use it with: roomsmith furnish --model {out}")
    sys.exit(status)
