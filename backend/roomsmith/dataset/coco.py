"""COCO files, written as a stream: a dataset's annotations are never all in memory."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from ..core.files import whole_file
from .folder import Receipt

_COPIED = (
    "category_id",
    "bbox",
    "area",
    "segmentation",
    "instance_id",
    "amodal_segmentation",
    "visible_share",
)


class JsonList:
    """The entries of a JSON list in an open file, one a line."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._separator = file, "\n"

    def add(self, text: str) -> None:
        self._file.write(self._separator + text)
        self._separator = ",\n"


@contextmanager
def coco_file(
    path: Path, description: str, categories: list[dict[str, Any]], receipts: Iterable[Receipt]
) -> Iterator[JsonList]:
    """Lists the rooms' frames as images, and yields the list of annotations to fill."""
    head = {"info": {"description": description}, "licenses": [], "categories": categories}
    with whole_file(path) as draft, draft.open("w", encoding="ascii", newline="\n") as file:
        file.write(json.dumps(head).removesuffix("}") + ',\n"images": [')
        images = JsonList(file)
        for receipt in receipts:
            for image in images_of(receipt):
                images.add(json.dumps(image))
        file.write('\n],\n"annotations": [')
        yield JsonList(file)
        file.write("\n]}\n")


def images_of(receipt: Receipt) -> list[dict[str, Any]]:
    return [
        {"id": image_id, "file_name": f"{name}.png", "width": width, "height": height, "room": receipt.number}
        for (image_id, name), (width, height) in zip(receipt.frames(), receipt.sizes, strict=True)
    ]


def annotations_of(frame: dict[str, Any], image_id: int, ids: Iterator[int]) -> list[dict[str, Any]]:
    """The exact annotations in a frame's record."""
    return [
        {"id": next(ids), "image_id": image_id, "iscrowd": 0} | {k: entry[k] for k in _COPIED if k in entry}
        for entry in frame["objects"]
        if entry["category_id"]
    ]
