"""`roomsmith evaluate segmenter`"""

import json
from pathlib import Path
from typing import Any

import click

from .. import __version__
from ..segment.settings import PRECISIONS
from . import options


@click.command("segmenter")
@click.argument("data", type=options.PATH)
@options.weights
@click.option("--count", type=click.IntRange(min=1), help="Score only this many images, evenly spread.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of tables.")
@click.option("--precision", type=click.Choice(PRECISIONS), default="auto", show_default=True)
@options.device
def command(
    data: Path, weights: Path | None, count: int | None, as_json: bool, precision: str, device: str
) -> None:
    """Give HTC's mask and box AP on a dataset folder or on any COCO data.

    A dataset folder is scored whole. For weights that were trained on it, name its annotations/val.json.
    """
    from ..core.errors import InputError
    from ..segment.coco import open_coco

    truth = open_coco(data, "all", "val")

    from ..segment.annotate import Annotator
    from ..segment.validation import evaluate

    annotator = Annotator(weights, device, precision=precision)
    result = evaluate(annotator, truth, count, progress=True)
    if not result["instances"]:
        raise InputError(f"{truth.path}: has no object of a class that the weights know. Name other data.")
    method = {
        "data": str(truth.path),
        "weights": str(weights or "shipped"),
        "threshold": annotator.threshold,
        "precision": precision,
        "device": str(annotator.device),
        "version": __version__,
    }
    click.echo(json.dumps(method | result, indent=1) if as_json else _tables(method, result))


def _tables(method: dict[str, Any], result: dict[str, Any]) -> str:
    from ..segment.evaluate import FIGURES

    classes = result["mask"]["by_class"]
    width = max(map(len, ["class", *classes]))

    def row(name: str, *cells: object) -> str:
        texts = (f"{cell:.1f}" if isinstance(cell, float) else str(cell or "-") for cell in cells)
        return name.ljust(width) + "".join(text.rjust(9) for text in texts)

    return "\n".join(
        [
            row("class", "mask AP", "box AP"),
            *(row(name, value, result["box"]["by_class"][name]) for name, value in classes.items()),
            "",
            row("", *FIGURES),
            *(row(kind, *(result[kind][figure] for figure in FIGURES)) for kind in ("mask", "box")),
            "",
            f"{result['images']} images, {result['instances']} instances, {len(classes)} classes",
            ", ".join(f"{key} {value}" for key, value in method.items()),
        ]
    )
