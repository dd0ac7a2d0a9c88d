"""The labels of 3D-FUTURE, and the class names that ATISS gives them, as our categories (model-labelled)."""

import json
import re
from pathlib import Path

from ..core.categories import Size
from ..core.errors import InputError

MODEL_INFO, MODEL_FILE = "model_info.json", "raw_model.obj"

_LABELS = {
    "double_bed": "double bed, king-size bed, bed frame",
    "single_bed": "single bed, kids bed, bunk bed",
    "nightstand": "nightstand",
    "wardrobe": "wardrobe",
    "desk": "desk",
    "dressing_table": "dressing table",
    "dining_table": "dining table",
    "tv_stand": "tv stand",
    "coffee_table": "coffee table, tea table",
    "chair": "chair, dining chair, chinese chair, classic chinese chair, dressing chair",
    "armchair": "armchair, lazy sofa, lounge chair, lounge chair/cafe chair/office chair, "
    "lounge chair/book-chair/computer chair",
    "stool": "stool, footstool/sofastool/bed end stool/stool, barstool, pier/stool",
    "sofa": "sofa, loveseat sofa, two-seat sofa, multi seat sofa, three-seat/multi-seat sofa, "
    "three-seat/multi-person sofa, chaise longue sofa",
    "corner_sofa": "l-shaped sofa",
    "side_table": "corner side table, corner/side table, round end table, table",
    "console_table": "console table, sideboard/side cabinet/console table, sideboard/side cabinet/console",
    "cabinet": "cabinet, children cabinet, wine cabinet, wine cooler",
    "dresser": "drawer chest/corner cabinet",
    "bookshelf": "bookshelf, bookcase/jewelry armoire, shelf",
    "ceiling_lamp": "ceiling lamp, pendant lamp",
    "floor_lamp": "floor lamp",
}


def plain_label(label: str) -> str:
    """Editions differ in case and in the spaces around a slash; ATISS writes underscores."""
    return re.sub(r"[\s_-]+", " ", re.sub(r"\s*/\s*", "/", label.strip().lower()))


_CATEGORIES = {plain_label(label): name for name, labels in _LABELS.items() for label in labels.split(",")}


def future_category(label: str, size: Size, bottom: float = 0.0, room_type: str | None = None) -> str | None:
    """Some labels cover several of our categories, which the size (metres) or the place tells apart."""
    label = plain_label(label)
    category = _CATEGORIES.get(label)
    width, depth, height = size
    if label == "bed frame" and width < 1.3:
        return "single_bed"
    if label == "table" and min(width, depth) >= 0.7 and height > 0.65:
        return "dining_table"
    if label == "shelf" and bottom > 0.3:
        return "wall_shelf"
    if category == "stool" and width >= 0.9:
        return "bench"
    if category == "stool" and width >= 0.5 and height < 0.5:
        return "ottoman"
    if category == "console_table" and depth > 0.4:
        return "cabinet"
    if category == "cabinet" and room_type == "bedroom" and height < 1.3:
        return "dresser"
    return category


def read_model_labels(path: Path) -> dict[str, str]:
    """The label of each model in a `model_info.json`, by id; empty where it has none."""
    try:
        entries = json.loads(path.read_bytes())
        if not isinstance(entries, list):
            raise TypeError("3D-FRONT-ToolBox has another file of this name")
        return {str(entry["model_id"]): str(entry.get("category") or "") for entry in entries}
    except OSError as error:
        raise InputError(
            f"{path}: cannot be read: {error.strerror}. It comes with 3D-FUTURE's models."
        ) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(
            f"{path}: is not 3D-FUTURE's list of models. Use the one that comes with them."
        ) from error
