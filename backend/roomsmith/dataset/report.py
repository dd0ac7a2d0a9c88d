"""report.html: one file, with no script or outside reference, that stays small for any dataset."""

import base64
import io
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import jinja2
import numpy as np
from PIL import Image

from ..core.files import write_whole
from ..segment.overlay import SHOWN_SCORE
from .folder import Folder, frame_name, room_name
from .overlays import overlays
from .settings import options_of
from .tally import SIDES, Tally

SAMPLES = 12
_PICTURE_WIDTH = 512
_CROWDS = (1, 3, 6, 10, 15, 25)  # bounds of the bins for objects in a frame
STAGES = {
    "furnish": "Furnishing",
    "build": "Building the scene",
    "cameras": "Choosing views",
    "render": "Rendering",
    "write": "Writing files",
    "htc": "HTC",
}


def write_report(folder: Folder, manifest: dict[str, Any], numbers: Sequence[int], tally: Tally) -> None:
    def shown(room: int, view: int, note: str) -> dict[str, Any]:
        pictures = overlays(folder, manifest, room, view, _PICTURE_WIDTH)
        encoded = {kind: _data_url(picture) for kind, picture in pictures.items()}
        return {"name": frame_name(room, view), "note": note, "pictures": encoded}

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html").render(
        manifest=manifest,
        options=options_of(manifest["settings"]),
        tally=tally,
        shown_score=SHOWN_SCORE,
        room_name=room_name,
        samples=[shown(*sample) for sample in _samples(folder, numbers)],
        worst=[
            shown(room, view, f"agreement {-x:.0%}") for x, room, view in sorted(tally.worst, reverse=True)
        ],
        classes=_class_rows(manifest["categories"], tally),
        sizes=[(name, tally.sizes[index]) for index, name in enumerate(_bin_names(SIDES))],
        crowding=_crowding(tally),
        stages=[(title, tally.seconds[stage]) for stage, title in STAGES.items() if tally.seconds.get(stage)],
    )
    write_whole(folder.path / "report.html", page.encode(errors="replace"))


def _samples(folder: Folder, numbers: Sequence[int]) -> list[tuple[int, int, str]]:
    """Frames from all over the dataset, of as many rooms as possible."""
    chosen = np.random.default_rng(0).choice(numbers, min(SAMPLES, len(numbers)), replace=False)
    receipts = list(folder.receipts(chosen.tolist()))
    frames = [
        (receipt.number, view, f"{receipt.room_type.replace('_', ' ')}, {receipt.split}")
        for view in range(SAMPLES)
        for receipt in receipts
        if view < len(receipt.sizes)
    ]
    return sorted(frames[:SAMPLES])


def _class_rows(categories: list[dict[str, Any]], tally: Tally) -> list[dict[str, Any]]:
    precision = tally.score["mask"]["by_class"] if tally.score else {}
    rows = [
        category
        | {
            "instances": tally.instances[category["id"]],
            "val": tally.val_instances[category["id"]],
            "area": tally.pixels[category["id"]] / max(1, tally.instances[category["id"]]),
            "predicted": tally.predicted[category["id"]],
            "ap": precision.get(category["name"]),
        }
        for category in categories
    ]
    return sorted(rows, key=lambda row: (-row["instances"], -row["predicted"]))


def _crowding(tally: Tally) -> list[tuple[str, int]]:
    frames = [0] * (len(_CROWDS) + 1)
    for objects, count in tally.crowding.items():
        frames[sum(objects >= bound for bound in _CROWDS)] += count
    return list(zip(_bin_names(_CROWDS), frames, strict=True))


def _bin_names(bounds: Sequence[int]) -> list[str]:
    first = "none" if bounds[0] == 1 else f"under {bounds[0]}"
    return [first, *(f"{low} to {high - 1}" for low, high in pairwise(bounds)), f"{bounds[-1]} or more"]


def _data_url(picture: Image.Image) -> str:
    buffer = io.BytesIO()
    picture.convert("RGB").save(buffer, "JPEG", quality=82)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
