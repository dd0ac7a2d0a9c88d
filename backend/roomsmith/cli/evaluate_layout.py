"""`roomsmith evaluate layout`"""

import json
import sys
from pathlib import Path

import click

from . import options, training_rooms


@click.command("layout")
@click.argument("data", type=options.PATH)
@options.layout_model
@click.option("--raw", is_flag=True, help="Score the network's samples with no validity handling.")
@click.option("--count", type=click.IntRange(min=1), help="Take this many rooms, evenly spread over DATA.")
@training_rooms.future
@options.seed
@options.device
def command(
    data: Path, model: str, raw: bool, count: int | None, future: Path | None, seed: int, device: str
) -> None:
    """Furnish DATA's floors and print the figures as JSON, beside those of DATA's own furniture."""
    rooms, status = training_rooms.usable(data, future, lambda room, _: room)

    from ..layout.evaluate import evaluate
    from ..layout.furnish import Furnisher

    if count and count < len(rooms):
        rooms = [rooms[number * len(rooms) // count] for number in range(count)]
    figures = evaluate(Furnisher(model, device), rooms, seed, raw=raw)
    click.echo(json.dumps({"data": str(data), "model": model, **figures}, indent=2))
    sys.exit(status)
