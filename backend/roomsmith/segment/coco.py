"""Finding and reading COCO data: our dataset folders, COCO's own layout, and annotation tools' exports."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hotcoco import mask as run_lengths

from ..core.errors import InputError
from .detections import Rle

Json = dict[str, Any]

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
        if len(found := list(folder.glob(pattern))) == 1:
            return found[0]
    return None


def open_coco(path: Path, *splits: str) -> CocoSet:
    """A COCO file, or the first of the splits that a folder has."""
    if path.is_dir():
        found = next(filter(None, (find_annotations(path, split) for split in splits)), None)
        if found is None:
            raise InputError(
                f"{path}: has no annotations/instances.json, nor a single other COCO file. "
                "Name a folder from `roomsmith dataset`, or the COCO file itself."
            )
        path = found
    content = _read(path)
    root = path.parent.parent if path.parent.name == "annotations" else path.parent
    part = path.stem.removeprefix("instances_")  # such as train2017
    names = [Path(image["file_name"]) for image in content["images"]]
    folders = (root / "images", root / "images" / part, root / part, root)
    images = next((f for f in folders if any((f / name).is_file() for name in names)), folders[0])
    if missing := [name for name in names if not (images / name).is_file()]:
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
        categories = {int(entry["id"]): str(entry["name"]) for entry in content["categories"]}
        images, annotations, records = {}, [], content["annotations"]
        for number, entry in enumerate(content["images"], 1):
            where = f"image {number}"
            image = {key: int(entry[key]) for key in ("id", "width", "height")}
            if image["id"] in images:
                raise ValueError(f"the id {image['id']} is used twice")
            images[image["id"]] = {**image, "file_name": entry["file_name"].replace("\\", "/")}
        for number, entry in enumerate(records, 1):
            where = f"annotation {number}"
            annotations.append({"id": number, **_annotation(entry, images, categories)})
    except KeyError as error:
        raise InputError(f"{path}: {where} has no {error}, which COCO files have. Add it.") from error
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"{path}: {where} is not as COCO has it: {error}. Export the file again.") from error
    named = [{"id": number, "name": name} for number, name in categories.items()]
    return {"images": list(images.values()), "categories": named, "annotations": annotations}


def _annotation(entry: Json, images: dict[int, Json], categories: dict[int, str]) -> Json:
    image_id, category_id = int(entry["image_id"]), int(entry["category_id"])
    if image_id not in images:
        raise ValueError(f"there is no image with the id {image_id}")
    if category_id not in categories:
        raise ValueError(f"there is no category with the id {category_id}")
    rle = _as_rle(entry["segmentation"], images[image_id]["height"], images[image_id]["width"])
    return {
        "image_id": image_id,
        "category_id": category_id,
        "segmentation": rle,
        "bbox": [float(value) for value in entry.get("bbox") or run_lengths.to_bbox(rle)],
        "area": float(entry.get("area") or run_lengths.area(rle)),
        "iscrowd": int(entry.get("iscrowd") or 0),
    }


def _as_rle(segmentation: Any, height: int, width: int) -> Rle:
    if not segmentation:
        raise ValueError("it has a box but no mask")
    if isinstance(segmentation, dict):
        if list(segmentation["size"]) != [height, width]:
            raise ValueError(f"its mask's size is {segmentation['size']}, not its image's {[height, width]}")
        parts = [segmentation]
    else:
        parts = [run_lengths.fr_poly(polygon, height, width) for polygon in segmentation]
    return {"size": [height, width], "counts": run_lengths.rle_to_string(run_lengths.merge(parts))}
