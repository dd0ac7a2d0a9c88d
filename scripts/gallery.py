"""Renders docs/images/rooms.jpg: the first two generated rooms of each type, each from its first view."""

from pathlib import Path

import click
import numpy as np
from PIL import Image
from tqdm import tqdm

from roomsmith.blender.cameras import choose_views
from roomsmith.blender.frames import QUALITIES, RenderSettings, Rig
from roomsmith.blender.render import Renderer
from roomsmith.blender.studio import staged
from roomsmith.core.categories import ROOM_TYPES
from roomsmith.layout.floors import random_floor
from roomsmith.layout.furnish import Furnisher

COLUMNS = 4
GUTTER = 4  # pixels


@click.command(help=__doc__)
@click.argument("out", type=Path, default=Path(__file__).parents[1] / "docs/images/rooms.jpg")
@click.option("--width", default=480, help="Of each picture.")
@click.option("--quality", type=click.Choice(QUALITIES), default="standard")
def main(out: Path, width: int, quality: str) -> None:
    types, size = [name for name in ROOM_TYPES for _ in range(2)], (width, width * 3 // 4)
    floors = [
        (number, random_floor(np.random.default_rng(number), name)) for number, name in enumerate(types)
    ]
    across, down = size[0] + GUTTER, size[1] + GUTTER
    sheet = Image.new("RGB", (COLUMNS * across - GUTTER, len(types) // COLUMNS * down - GUTTER), "white")
    for number, room in enumerate(tqdm(Furnisher(device="cpu").furnish(floors), total=len(floors))):
        if isinstance(room, Exception):
            raise room
        with staged(room, rng := np.random.default_rng(number)) as built:
            (view,) = choose_views(built, 1, rng, Rig(size, "person"))
            with Renderer(built, RenderSettings(quality)) as renderer:
                picture = Image.fromarray(renderer.render(view).image)
        sheet.paste(picture, (number % COLUMNS * across, number // COLUMNS * down))
    sheet.save(out, quality=84, optimize=True)


if __name__ == "__main__":
    main()
