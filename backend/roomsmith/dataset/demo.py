"""The whole path on one built-in floor, ending in pictures."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from ..core.files import whole_file, write_whole
from ..core.room import Opening, Room
from ..core.room_files import read_rooms
from ..layout.plan import draw_plan
from . import locks
from .folder import Folder, frame_name, room_file, room_name
from .overlays import overlays
from .run import Summary, make_dataset
from .settings import Machine, Settings

# An L with a bay window.
FLOOR = Room(
    id="demo",
    room_type="living_room",
    height=2.7,
    floor=(
        (0.0, 0.0), (5.6, 0.0), (5.6, 2.5), (3.9, 2.5), (3.9, 4.1), (3.3, 4.1),
        (2.8, 4.6), (1.1, 4.6), (0.6, 4.1), (0.0, 4.1),
    ),
    openings=(
        Opening("door", (4.5, 0.0), (5.4, 0.0)),
        Opening("window", (2.7, 4.6), (1.2, 4.6), sill=0.6, top=2.3),
        Opening("window", (3.24, 4.16), (2.86, 4.54), sill=0.6, top=2.3),
        Opening("window", (1.04, 4.54), (0.66, 4.16), sill=0.6, top=2.3),
        Opening("window", (5.6, 1.0), (5.6, 2.1), sill=0.9, top=2.3),
    ),
)  # fmt: skip
SETTINGS = Settings(
    views=3, camera="person", time="day", fullness=0.7, wanted={"rug": 1, "armchair": 1, "plant": 1}
)

_OPTIONS = {"seed", "style", "size", "quality", "weights"}  # in which two demos may differ
_TITLES = {"render": "Render", "exact": "Exact masks", "htc": "HTC's masks"}
_CELL_WIDTH = 420
_GAP = 8
_HEAD = 44
_PAPER, _INK = "#ffffff", "#23211e"


def make_demo(path: Path, settings: Settings, machine: Machine) -> Summary:
    """An earlier demo in the folder gives way, once the new one is whole. Other files there stay."""
    folder = Folder(path)
    if not _holds_demo(folder):
        return _made(path, settings, machine)
    with locks.alone(folder), tempfile.TemporaryDirectory(prefix="roomsmith-") as scratch:
        summary = _made(Path(scratch), settings, machine)
        if not summary.failures:
            folder.forget(0)
            for overlay in path.glob(f"overlays/{room_name(0)}_*.png"):
                overlay.unlink()
            for file in Path(scratch).rglob("*"):
                if file.is_file() and file.suffix != ".lock":
                    write_whole(path / file.relative_to(scratch), file.read_bytes())
    return summary


def _holds_demo(folder: Folder) -> bool:
    """Also one that was interrupted, but no dataset of the user's own."""
    manifest, ours = folder.manifest(), SETTINGS.to_json("given", None)
    return (
        manifest is not None
        and all(manifest["settings"].get(key) == ours[key] for key in ours.keys() - _OPTIONS)
        and folder.finished() in ([], [0])
        and (folder.read(room_file(0)) or {"id": FLOOR.id}).get("id") == FLOOR.id
    )


def _made(path: Path, settings: Settings, machine: Machine) -> Summary:
    summary = make_dataset(path, settings, [FLOOR], machine=machine)
    if not summary.failures:
        _draw_pictures(path)
    return summary


def _draw_pictures(path: Path) -> None:
    """Adds plan.png, overlays/ and overview.jpg to the dataset of the demo's room."""
    folder = Folder(path)
    manifest = folder.manifest() or {}
    plan = draw_plan(read_rooms(path / room_file(0))[0])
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
