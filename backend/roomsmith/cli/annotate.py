"""`roomsmith annotate`"""

import sys
from pathlib import Path

import click

from ..core.errors import InputError
from ..segment.settings import PRECISIONS, THRESHOLD
from . import options


@click.command("annotate")
@click.argument("images", type=options.PATH, nargs=-1, required=True)
@click.option("-o", "--out", type=options.PATH, required=True, help="The COCO file to write.")
@options.weights
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=THRESHOLD,
    show_default=True,
    help="The lowest score kept.",
)
@click.option("--overlay", type=options.PATH, help="Also draw each image's masks, into this folder.")
@click.option("--precision", type=click.Choice(PRECISIONS), default="auto", show_default=True)
@options.device
def command(
    images: tuple[Path, ...],
    out: Path,
    weights: Path | None,
    threshold: float,
    overlay: Path | None,
    precision: str,
    device: str,
) -> None:
    """Find furniture in image files and folders, and write its masks as a COCO file with scores."""
    from ..segment.annotation_files import annotate_files, list_files

    if out.suffix.lower() != ".json":
        raise InputError(f"{out}: annotations are written as JSON. End the name in .json.")
    files = list_files(images)

    from ..segment.annotate import Annotator

    outcome = annotate_files(Annotator(weights, device, threshold, precision), files, out, overlay)
    click.echo(f"Wrote {out}: {outcome.objects} objects in {len(files) - outcome.failures} images.")
    if outcome.failures:
        sys.exit(2)
