"""`roomsmith train segmenter`"""

from pathlib import Path

import click

from ..segment.settings import LADDER, PRECISIONS, PRESETS, Schedule, on_rung
from . import options

_DEFAULT = Schedule()


@click.command("segmenter")
@click.argument("data", type=options.PATH)
@click.option("-o", "--out", type=options.PATH, required=True, help="The weights to write.")
@click.option("--weights", type=options.PATH, help="Start from these, in place of the shipped weights.")
@click.option(
    "--preset", type=click.Choice(list(PRESETS)), help="Start a new model from a pretrained backbone."
)
@click.option(
    "--backbone", type=options.PATH, help="That backbone's model.safetensors, in place of a download."
)
@click.option("--ladder", type=click.Choice(LADDER), help="Stop at this rung of the paper's ablation.")
@click.option("--val", type=options.PATH, help="COCO data for the AP curve. Default: DATA's own split.")
@click.option("--steps", type=click.IntRange(min=1), help="Default: 30 epochs, and at least 300 steps.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="Fit the schedule into this time.")
@click.option("--batch", type=click.IntRange(min=1), help="Images a step. Default: 16 on CUDA, else 4.")
@click.option(
    "--rate", type=click.FloatRange(0, 1, min_open=True), help="Peak learning rate. Default: by batch."
)
@click.option("--precision", type=click.Choice(PRECISIONS), default="auto", show_default=True)
@click.option("--workers", type=click.IntRange(min=0), help="Processes that prepare batches.")
@click.option("--int8", is_flag=True, help="Store the weights in a quarter of the space.")
@options.seed
@options.device
def command(
    data: Path,
    out: Path,
    weights: Path | None,
    preset: str | None,
    backbone: Path | None,
    ladder: str | None,
    val: Path | None,
    steps: int | None,
    minutes: float | None,
    batch: int | None,
    rate: float | None,
    precision: str,
    workers: int | None,
    int8: bool,
    seed: int,
    device: str,
) -> None:
    """Train HTC on a dataset folder or on any COCO data.

    By default the shipped weights are fine-tuned to DATA's classes. Repeat the command to go on with a run
    that was stopped. Under torchrun, the processes share each batch.
    """
    from ..core.errors import InputError
    from ..segment.coco import find_annotations, open_coco

    if preset and weights:
        raise InputError("--preset starts a new model and --weights an earlier one. Give only one of them.")
    if backbone and not preset:
        raise InputError("--backbone is for a new model. Add --preset.")
    if out.suffix.lower() != ".safetensors":
        raise InputError(f"{out}: weights are written as safetensors. End the name in .safetensors.")
    training = open_coco(data, "train", "all")
    val = val or (find_annotations(data, "val") if data.is_dir() else None)
    validation = open_coco(val, "all", "val") if val else None

    from ..segment.training import Trainer, curves_path, joined, starting_model, train
    from ..segment.weights import load_model

    with joined(device) as process:
        earlier = None if preset else load_model(weights)
        settings = earlier.settings if earlier else PRESETS[str(preset)]
        settings = on_rung(settings, ladder) if ladder else settings
        batch = batch or (_DEFAULT.batch if process.device.type == "cuda" else 4)
        rate = rate or _DEFAULT.rate * (batch / _DEFAULT.batch) ** 0.5 * (1 if preset else 0.4)
        model = starting_model(settings, training, earlier or backbone, seed)
        trainer = Trainer(model, training, Schedule(steps, minutes, batch, rate, precision, seed), process)
        history = train(trainer, out, validation, workers, int8)
    if not process.rank:
        click.echo(f"Wrote {out} and {curves_path(out)}: {history.summary()}")
