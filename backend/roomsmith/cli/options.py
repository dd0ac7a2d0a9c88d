"""Options that several commands share."""

from pathlib import Path

import click

from ..core.request import parse_wanted
from ..core.room_json import UNITS

# Readers judge paths themselves, so that every interface gives the same message.
PATH = click.Path(path_type=Path, readable=False)

device = click.option("--device", default="auto", show_default=True, help="auto, cpu, cuda[:N] or mps.")
seed = click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="The same seed, the same result."
)
units = click.option(
    "--units",
    type=click.Choice(list(UNITS), case_sensitive=False),
    default="m",
    show_default=True,
    help="Units of the room file. Output is in metres.",
)
room_type = click.option("--type", "room_type", metavar="TYPE", help="Take every room as this room type.")
wanted = click.option(
    "--with",
    "wanted",
    multiple=True,
    metavar="CATEGORY[:N]",
    callback=lambda _context, _option, entries: parse_wanted(entries),
    help="Ask for at least N of a category. Repeatable.",
)
unwanted = click.option(
    "--without", "unwanted", multiple=True, metavar="CATEGORY", help="Leave a category out. Repeatable."
)
fullness = click.option(
    "--fullness", type=click.FloatRange(0, 1), default=0.5, show_default=True, help="0 is sparse, 1 packed."
)
style = click.option("--style", help="A named style for the materials. By default each room draws its own.")
layout_model = click.option(
    "--model", default="default", show_default=True, help="default, atiss, or a file of layout weights."
)
libraries = click.option(
    "--library", "libraries", type=PATH, multiple=True, help="Take meshes from this library. Repeatable."
)
weights = click.option("--weights", type=PATH, help="HTC weights, in place of the shipped ones.")
