"""Contact sheets: which assets they show, and their captions. Blender draws the pictures."""

import math
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from tqdm import tqdm

from ..core.assets import Shape
from ..core.categories import CATEGORIES, Size
from ..core.errors import InputError
from ..core.files import whole_file
from ..core.library import UserAsset, read_library
from ..core.library_index import MESHES, read_index
from ..core.names import known_name
from ..furniture.assets import asset_ids, find_asset, native_size

_CELL = 176  # pixels
_COLUMNS, _PER_PAGE = 14, 280
_PAPER, _INK, _FAINT = (226, 226, 223), (25, 25, 25), (95, 95, 95)

# Draws assets at their sizes into a PNG, in so many columns of cells so many pixels wide.
Draw = Callable[[Sequence[tuple[UserAsset | str, Size]], int, int, Path], None]


@dataclass(frozen=True, slots=True)
class Tile:
    asset: UserAsset | str  # a built-in one by its id
    category: str
    size: Size

    @property
    def captions(self) -> tuple[str, str]:
        name = self.asset.id if isinstance(self.asset, UserAsset) else self.asset
        size = "x".join(f"{length * 100:.0f}" for length in self.size)
        return f"{self.category or '?'}  {size} cm", name.partition("/")[2]


def choose_tiles(
    libraries: Sequence[Path], categories: Sequence[str], each: int | None, unclassified: bool
) -> list[Tile]:
    """With no library: each built-in design once. `each` takes so many from all over a category."""
    if libraries:
        tiles = [Tile(a, a.category, a.size) for path in libraries for a in _assets(path, unclassified)]
        tiles.sort(key=lambda tile: tile.category)
    else:
        tiles = [
            Tile(asset, name, native_size(asset)) for name in CATEGORIES for asset in _built_in(name, each)
        ]
    known = dict.fromkeys([*CATEGORIES, *(tile.category for tile in tiles)])
    wanted = {known_name("category", category, known) for category in categories}
    chosen = []
    for category, group in groupby(tiles, key=lambda tile: tile.category):
        members = list(group) if not wanted or category in wanted else []
        count = min(each or len(members), len(members))
        chosen += [members[(2 * number + 1) * len(members) // (2 * count)] for number in range(count)]
    if not chosen or (unclassified and not libraries):
        raise InputError("there is no such asset to draw. `roomsmith library list` shows what there is.")
    return chosen


def _built_in(category: str, each: int | None) -> list[str]:
    if each:
        return asset_ids(category)
    designs = [
        list(ids) for _, ids in groupby(asset_ids(category), key=lambda asset: find_asset(asset).design)
    ]
    return [ids[len(ids) // 2] for ids in designs]


def _assets(library: Path, unclassified: bool) -> list[UserAsset]:
    assets, rows = read_library(library)
    if not unclassified:
        return assets
    index = read_index(library)
    records = (index[row["id"]] for row in rows)
    return [
        UserAsset(r.id, "", "", r.size, Shape(), "", "", "", "", library / MESHES / r.mesh, "front", "top")
        for r in records
    ]


def write_sheets(tiles: Sequence[Tile], output: Path, draw: Draw) -> Iterator[Path]:
    """Pages after the first are numbered: sheet.png, sheet-2.png."""
    if output.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise InputError(f"{output}: a sheet is written as .png or .jpg. Use one of those endings.")
    for number, start in enumerate(
        tqdm(range(0, len(tiles), _PER_PAGE), "Drawing", unit=" pages", disable=None)
    ):
        path = output.with_stem(f"{output.stem}-{number + 1}") if number else output
        with whole_file(path) as draft:
            _page(tiles[start : start + _PER_PAGE], draw).save(draft, quality=88)
        yield path


def _page(tiles: Sequence[Tile], draw: Draw) -> Image.Image:
    columns = min(_COLUMNS, len(tiles), round((2 * len(tiles)) ** 0.5))
    page = Image.new("RGB", (columns * _CELL, math.ceil(len(tiles) / columns) * _CELL), _PAPER)
    # The user's meshes and pictures can be large, so those are drawn a row at a time.
    step = len(tiles) if isinstance(tiles[0].asset, str) else columns
    with tempfile.TemporaryDirectory(prefix="roomsmith-") as folder:
        for start in range(0, len(tiles), step):
            strip = Path(folder, "strip.png")
            draw([(tile.asset, tile.size) for tile in tiles[start : start + step]], columns, _CELL, strip)
            with Image.open(strip) as render:
                page.paste(render, (0, start // columns * _CELL), mask=render)
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(11)
    for number, tile in enumerate(tiles):
        row, column = divmod(number, columns)
        for text, rise, color in zip(tile.captions, (17, 4), (_INK, _FAINT), strict=True):
            # The end of an id is what tells it from its namesakes.
            while pen.textlength(text, font) > _CELL - 4:
                text = text[: len(text) // 2 - 2] + ".." + text[len(text) // 2 + 1 :]
            pen.text(((column + 0.5) * _CELL, (row + 1) * _CELL - rise), text, color, font, anchor="ms")
    return page
