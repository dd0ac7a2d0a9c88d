"""A frame of a dataset with its masks drawn on it."""

from typing import Any

import numpy as np
from PIL import Image

from ..segment.detections import decode_mask
from ..segment.images import read_image
from ..segment.overlay import SHOWN_SCORE, draw_overlay
from .folder import Folder, frame_name, predictions_file


def overlays(
    folder: Folder, manifest: dict[str, Any], room: int, view: int, width: int | None = None
) -> dict[str, Image.Image]:
    """The "render", and "exact" and "htc" where the dataset has those masks, scaled to `width`."""
    names = {category["id"]: category["name"] for category in manifest["categories"]}
    name = frame_name(room, view)
    render = Image.fromarray(read_image(folder.path / "images" / f"{name}.png"))
    if width:  # before drawing, so that the names can be read at any size of frame
        scale = width / max(render.size)
        render = render.resize((max(1, round(render.width * scale)), max(1, round(render.height * scale))))

    def drawn(entries: list[dict[str, Any]], scores: list[float] | None) -> Image.Image:
        masks = (Image.fromarray(decode_mask(entry["segmentation"])) for entry in entries)
        scaled = [np.asarray(mask.resize(render.size, Image.Resampling.NEAREST)) for mask in masks]
        return draw_overlay(np.asarray(render), scaled, [names[e["category_id"]] for e in entries], scores)

    pictures = {"render": render}
    if manifest["settings"]["labels"] != "htc":
        pictures["exact"] = drawn([e for e in folder.frame(name)["objects"] if e["category_id"]], None)
    if predictions := folder.read(predictions_file(room)):
        shown = [e for e in predictions["frames"][view]["annotations"] if e["score"] >= SHOWN_SCORE]
        pictures["htc"] = drawn(shown, [entry["score"] for entry in shown])
    return pictures
