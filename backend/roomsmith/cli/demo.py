"""`roomsmith demo`: the whole path on a built-in floor."""

from dataclasses import replace
from pathlib import Path

import click

from ..dataset.settings import Machine
from . import options
from .dataset import blender_option, quality_option, raise_for_failures, size_option


@click.command()
@click.argument("out", type=options.PATH, default="roomsmith-demo")
@options.seed
@options.style
@size_option
@quality_option
@options.weights
@options.device
@blender_option
def command(
    out: Path,
    seed: int,
    style: str | None,
    size: tuple[int, int],
    quality: str,
    weights: Path | None,
    device: str,
    blender: Path | None,
) -> None:
    """Furnish a built-in floor, render it and label it, into the folder OUT (roomsmith-demo).

    An earlier demo in that folder is replaced.
    """
    from ..dataset import demo

    settings = replace(demo.SETTINGS, seed=seed, style=style, size=size, quality=quality, weights=weights)
    raise_for_failures(demo.make_demo(out, settings, Machine(device, blender=blender)))
    for title, name in (
        ("All in one picture", "overview.jpg"),
        ("Plan", "plan.png"),
        ("Renders", "images"),
        ("Exact and HTC's masks", "overlays"),
        ("COCO annotations", "annotations"),
        ("Report", "report.html"),
    ):
        click.echo(f"{title + ':':<23}{out.absolute() / name}")
