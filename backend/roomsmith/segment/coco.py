"""Finding and reading COCO data: our dataset folders, COCO's own layout, and annotation tools' exports."""

import json
import math
import os
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from hotcoco import mask as run_lengths

from ..core.errors import InputError
from ..core.files import MAX_PIXELS
from ..core.names import plain_name
from .detections import Rle
from .images import MAX_SIDE, is_too_large

Json = dict[str, Any]
_is_file = os.path.isfile  # unlike Path's, it also answers for names that are too long

FORMAT = 1  # of the COCO files that `annotate` writes
_LONGEST_OUTLINE = 1_000_000  # pixels: filling a polygon takes 40 bytes for each

# Where a folder's annotations may lie. The first pattern that fits one file wins.
_PLACES = {
    "train": ("annotations/train.json", "annotations/instances_[Tt]rain*.json", "train.json", "train/*.json"),
    "val": ("annotations/val.json", "annotations/instances_[Vv]al*.json", "val.json", "val*/*.json"),
    "all": ("annotations/instances.json", "instances.json", "annotations/*.json", "*.json"),
}


@dataclass(frozen=True, slots=True)
class CocoSet:
    path: Path  # of the annotations
    content: Json  # with every segmentation as a run-length code, and every bbox and area given
    images: Path  # the folder that file names are relative to
    semantic: Path | None  # the folder of semantic maps, if there is one

    @property
    def classes(self) -> tuple[tuple[int, str], ...]:
        return tuple(sorted((category["id"], category["name"]) for category in self.content["categories"]))

    def image_path(self, image: Json) -> Path:
        return self.images / image["file_name"]


def find_annotations(folder: Path, split: str) -> Path | None:
    """`split` is train, val, or all."""
    for pattern in _PLACES[split]:
        files = folder.glob(pattern.replace(".json", ".[Jj][Ss][Oo][Nn]"))
        if len(found := [file for file in files if not file.name.startswith(".")]) == 1:
            return found[0]
    return None


def open_coco(path: Path, *splits: str) -> CocoSet:
    """A COCO file, or the first of the splits that a folder has."""
    if searched := path.is_dir():
        found = next(filter(None, (find_annotations(path, split) for split in splits)), None)
        if found is None:
            raise InputError(
                f"{path}: has no annotations/instances.json, nor a single other COCO file. "
                "Name a folder from `roomsmith dataset`, or the COCO file itself."
            )
        path = found
    content = _read(path)
    if content.pop("predicted") and searched:
        raise InputError(
            f"{path}: holds a model's predictions, not true masks. To use them, name the file itself."
        )
    root = path.parent.parent if path.parent.name == "annotations" else path.parent
    part = path.stem.removeprefix("instances_")  # such as train2017
    names = [Path(image["file_name"]) for image in content["images"]]
    folders = (root / "images", root / "images" / part, root / part, root)
    images = next((f for f in folders if any(_is_file(f / name) for name in names)), folders[0])
    if missing := [name for name in names if not _is_file(images / name)]:
        raise InputError(
            f"{path}: {len(missing)} of its {len(names)} images are missing, such as {images / missing[0]}. "
            "Put them there, or take them out of the file."
        )
    map_folders = (root / "semantic", root / "stuffthingmaps" / part)
    maps = (f for f in map_folders if any((f / name.with_suffix(".png")).is_file() for name in names))
    return CocoSet(path, content, images, next(maps, None))


def check_size(shape: tuple[int, ...], image: Json, path: Path) -> None:
    """Refuses a file whose height and width are not those of its record."""
    if shape[:2] != (image["height"], image["width"]):
        raise InputError(
            f"{path}: is {shape[1]}x{shape[0]} when upright, but annotated as "
            f"{image['width']}x{image['height']}. Annotate the image as it is shown."
        )


def _read(path: Path) -> Json:
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check the path.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: is not JSON: {error}. Name a COCO annotation file.") from error

    where = "the file"
    try:
        if not isinstance(content, dict):
            raise ValueError("it needs the keys images, annotations and categories")
        if isinstance(content.get("format"), int) and content["format"] > FORMAT:
            raise InputError(f"{path}: format {content['format']} is newer than {FORMAT}. Update Roomsmith.")
        categories: dict[int, str] = {}
        images: dict[int, Json] = {}
        annotations = []
        lists = {key: list(content[key]) for key in ("categories", "images", "annotations")}
        for number, entry in enumerate(lists["categories"], 1):
            where = f"category {number}"
            categories[_new_id(entry, categories)] = _name(entry)
        for number, entry in enumerate(lists["images"], 1):
            where = f"image {number}"
            images[_new_id(entry, images)] = _image(entry)
        for number, entry in enumerate(lists["annotations"], 1):
            where = f"annotation {number}"
            annotations.append({"id": number, **_annotation(entry, images, categories)})
        where = "the file"
        if annotations and all(run_lengths.area(found["segmentation"]) <= 1 for found in annotations):
            raise ValueError("its masks are all empty, as they are when coordinates are not in pixels")
        return {
            "images": list(images.values()),
            "categories": _distinct(categories, {found["category_id"] for found in annotations}),
            "annotations": annotations,
            "predicted": any(entry.get("score") not in (None, 1) for entry in lists["annotations"]),
        }
    except KeyError as error:
        raise InputError(f"{path}: {where} has no {error}, which COCO files have. Add it.") from error
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"{path}: {where} is not as COCO has it: {error}. Export the file again.") from error


def _whole(entry: Json, key: str) -> int:
    """From 7, 7.0 or "7"."""
    value = entry[key]
    with suppress(TypeError, ValueError):
        if float(value).is_integer() and 0 <= float(value) < 2**53:
            return int(float(value))
    raise ValueError(f"its {key} is {value!r}, not a whole number from 0 on")


def _name(entry: Json) -> str:
    if entry["name"] is None or not (name := str(entry["name"]).strip()):
        raise ValueError("its name is empty")
    return name.encode(errors="replace").decode()  # JSON can hold half a character


def _new_id(entry: Json, earlier: Container[int]) -> int:
    if (number := _whole(entry, "id")) in earlier:
        raise ValueError(f"the id {number} is used twice")
    return number


def _distinct(categories: dict[int, str], used: set[int]) -> list[Json]:
    """Classes are matched by name. Some tools repeat one in an unused heading, which is dropped."""
    owners: dict[str, int] = {}
    for number in sorted(used):
        if owners.setdefault(plain_name(categories[number]), number) != number:
            raise ValueError(f"two of its categories are named {categories[number]!r}")
    own = [number for number, name in categories.items() if owners.get(plain_name(name), number) == number]
    return [{"id": number, "name": categories[number]} for number in own]


def _image(entry: Json) -> Json:
    image = {key: _whole(entry, key) for key in ("id", "width", "height")}
    if not image["width"] * image["height"] or is_too_large(image["width"], image["height"]):
        limit = f"{MAX_PIXELS // 10**6} megapixels or {MAX_SIDE:,} pixels a side"
        raise ValueError(f"its size of {image['width']}x{image['height']} is empty, or over {limit}")
    return {**image, "file_name": entry["file_name"].replace("\\", "/")}


def _annotation(entry: Json, images: dict[int, Json], categories: dict[int, str]) -> Json:
    image_id, category_id = _whole(entry, "image_id"), _whole(entry, "category_id")
    if image_id not in images:
        raise ValueError(f"there is no image with the id {image_id}")
    if category_id not in categories:
        raise ValueError(f"there is no category with the id {category_id}")
    rle = _as_rle(entry["segmentation"], images[image_id]["height"], images[image_id]["width"])
    box = [float(value) for value in entry.get("bbox") or run_lengths.to_bbox(rle)]
    area = float(entry.get("area") or run_lengths.area(rle))
    if len(box) != 4 or not math.isfinite(sum(box) + area) or min(*box[2:], area) < 0:
        raise ValueError("its bbox must be x, y, width and height, and its area a count of pixels")
    crowd = float(entry.get("iscrowd") or 0) != 0
    ids = {"image_id": image_id, "category_id": category_id}
    return {**ids, "segmentation": rle, "bbox": box, "area": area, "iscrowd": int(crowd)}


def _as_rle(segmentation: Any, height: int, width: int) -> Rle:
    if not segmentation:
        raise ValueError("it has a box but no mask")
    if isinstance(segmentation, dict):
        if [float(side) for side in segmentation["size"]] != [height, width]:
            raise ValueError(f"its mask's size is {segmentation['size']}, not its image's {[height, width]}")
        counts = segmentation["counts"]
        counts = counts if isinstance(counts, str) else [int(float(count)) for count in counts]
        parts = [{"size": [height, width], "counts": counts}]
    else:
        polygons = [_polygon(numbers) for numbers in segmentation]
        if max(map(len, polygons)) < 6:
            raise ValueError("none of its polygons has three points")
        parts = [run_lengths.fr_poly(polygon, height, width) for polygon in polygons]
    return {"size": [height, width], "counts": run_lengths.rle_to_string(run_lengths.merge(parts))}


def _polygon(numbers: Any) -> list[float]:
    flat = np.asarray(numbers, dtype=float)
    if flat.ndim != 1 or len(flat) % 2 or not np.isfinite(flat).all():
        raise ValueError("its segmentation must be a list of polygons, each as [x, y, x, y, ...]")
    if np.abs(flat[2:] - flat[:-2]).sum() > _LONGEST_OUTLINE:
        raise ValueError(f"a polygon's outline is over the limit of {_LONGEST_OUTLINE:,} pixels")
    return flat.tolist()
