"""Annotating image files into a COCO file. Records are written as they come, so memory stays flat."""

import json
import os
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tqdm import tqdm

from .. import __version__
from ..core.errors import InputError
from ..core.files import whole_file
from .coco import FORMAT
from .images import find_images, opened_image, read_image
from .overlay import draw_detections

if TYPE_CHECKING:
    from .annotate import Annotator

_OVERLAY_SUFFIX = ".overlay.jpg"  # after the image's whole name, so that a.png and a.jpg stay apart


@dataclass(slots=True)
class Outcome:
    objects: int = 0
    failures: int = 0  # images that could not be read


def list_files(paths: Sequence[Path]) -> dict[str, Path]:
    """The images by their names in the COCO file, which are relative to the folder that holds them all."""
    places = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links keep their own names)
    root = Path(os.path.commonpath([place if place.is_dir() else place.parent for place in places]))
    files = {}
    for path, place in zip(paths, places, strict=True):
        for file in find_images(path):
            if file == path or not file.name.endswith(_OVERLAY_SUFFIX):
                files[(place / file.relative_to(path)).relative_to(root).as_posix()] = file
    if len(files) == 1:  # with nothing else to do, its fault need not wait for the model to load
        with opened_image(*files.values()):
            pass
    return files


def annotate_files(
    annotator: "Annotator", files: dict[str, Path], out: Path, overlay: Path | None
) -> Outcome:
    """An image that cannot be read is named on standard error and left out."""
    outcome, images = Outcome(), []
    waiting: deque[tuple[str, np.ndarray]] = deque()  # read, and not yet answered

    def readable() -> Iterator[np.ndarray]:
        for name, path in tqdm(files.items(), unit="image", disable=len(files) == 1):
            try:
                waiting.append((name, read_image(path)))
                yield waiting[-1][1]
            except InputError as error:
                if len(files) == 1:
                    raise
                outcome.failures += 1
                tqdm.write(f"Error: {error}", file=sys.stderr)

    head = {
        "format": FORMAT,
        "info": {"description": "Masks predicted by HTC", "version": __version__},
        "categories": [{"id": number, "name": name} for number, name in annotator.categories.items()],
    }
    with whole_file(out) as draft, draft.open("w", encoding="utf-8") as file:
        file.write(json.dumps(head)[:-1] + ', "annotations": [')
        for image_id, detections in enumerate(annotator.stream(readable()), 1):
            assert not isinstance(detections, InputError)
            name, pixels = waiting.popleft()
            images.append(
                {"id": image_id, "file_name": name, "width": pixels.shape[1], "height": pixels.shape[0]}
            )
            for detection in detections:
                file.write(",\n" if outcome.objects else "\n")
                outcome.objects += 1
                file.write(json.dumps({"id": outcome.objects, **detection.to_coco(image_id)}))
            if overlay:
                with whole_file(overlay / (name + _OVERLAY_SUFFIX)) as picture:
                    draw_detections(pixels, detections, annotator.threshold).save(picture, quality=90)
        if not images:
            raise InputError(f"none of the {len(files)} images could be read.")
        file.write(f'],\n"images": {json.dumps(images)}}}\n')
    return outcome
