"""The whole path on one built-in floor, ending in pictures."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from ..core.files import whole_file
from ..core.room import Opening, Room
from ..core.room_files import read_rooms
from ..layout.plan import draw_plan
from .folder import Folder, frame_name, room_name
from .overlays import overlays

# An L with a bay window.
FLOOR = Room(
    id="demo",
    room_type="living_room",
    height=2.7,
    floor=(
        (0.0, 0.0), (6.4, 0.0), (6.4, 3.0), (4.4, 3.0), (4.4, 4.6), (3.7, 4.6),
        (3.1, 5.2), (1.3, 5.2), (0.7, 4.6), (0.0, 4.6),
    ),
    openings=(
        Opening("door", (5.2, 0.0), (6.1, 0.0)),
        Opening("window", (3.0, 5.2), (1.4, 5.2), sill=0.6, top=2.3),
        Opening("window", (3.62, 4.68), (3.18, 5.12), sill=0.6, top=2.3),
        Opening("window", (1.22, 5.12), (0.78, 4.68), sill=0.6, top=2.3),
        Opening("window", (6.4, 1.3), (6.4, 2.6), sill=0.9, top=2.3),
    ),
)  # fmt: skip
VIEWS = 3

_TITLES = {"render": "Render", "exact": "Exact masks", "htc": "HTC's masks"}
_CELL_WIDTH = 420
_GAP = 8
_HEAD = 44
_PAPER, _INK = "#ffffff", "#23211e"


def draw_pictures(path: Path) -> None:
    """Adds plan.png, overlays/ and overview.jpg to the dataset of the demo's room."""
    folder = Folder(path)
    manifest = folder.manifest() or {}
    plan = draw_plan(read_rooms(path / "rooms" / f"{room_name(0)}.json")[0])
    _save(plan, path / "plan.png")
    views = range(len(next(folder.receipts([0])).sizes))
    for view in views:
        for kind, picture in overlays(folder, manifest, 0, view).items():
            if kind != "render":
                _save(picture, path / "overlays" / f"{frame_name(0, view)}_{kind}.png")
    rows = [overlays(folder, manifest, 0, view, _CELL_WIDTH) for view in views]
    _save(_overview(plan, rows), path / "overview.jpg")


def _overview(plan: Image.Image, rows: Sequence[dict[str, Image.Image]]) -> Image.Image:
    """The plan on the left; beside it a row for each view."""
    width, height = rows[0]["render"].size
    grid_height = len(rows) * (height + _GAP) - _GAP
    plan = ImageOps.contain(plan.convert("RGB"), (round(1.8 * _CELL_WIDTH), grid_height))
    left = plan.width + 2 * _GAP
    sheet = Image.new("RGB", (left + len(_TITLES) * (width + _GAP), _HEAD + grid_height + _GAP), _PAPER)
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(24)
    sheet.paste(plan, (_GAP, _HEAD + (grid_height - plan.height) // 2))
    draw.text((left / 2, _HEAD / 2), "Furnished floor", _INK, font, anchor="mm")
    for column, (kind, title) in enumerate(_TITLES.items()):
        x = left + column * (width + _GAP)
        draw.text((x + width / 2, _HEAD / 2), title, _INK, font, anchor="mm")
        for row, pictures in enumerate(rows):
            sheet.paste(pictures[kind], (x, _HEAD + row * (height + _GAP)))
    return sheet


def _save(picture: Image.Image, path: Path) -> None:
    with whole_file(path) as draft:
        picture.convert("RGB").save(draft, quality=85)
