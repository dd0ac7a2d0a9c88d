"""HTC's masks for finished rooms. They are kept apart from the exact ones, a file for each room."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from hotcoco import mask as coco_mask

from ..core.errors import InputError
from ..segment.overlay import SHOWN_SCORE
from .classes import Classes
from .folder import Folder, Receipt, predictions_file
from .settings import Settings

if TYPE_CHECKING:
    from ..segment.annotate import Annotator

_MATCH_IOU = 0.5


def predict(
    annotator: "Annotator",
    weights: str,
    folder: Folder,
    receipts: Sequence[Receipt],
    classes: Classes,
    settings: Settings,
) -> None:
    """Annotates the frames of several rooms as one stream, so that a GPU gets full batches.

    `weights` is the digest of the annotator's file.
    """
    paths = (folder.path / "images" / f"{name}.png" for receipt in receipts for _, name in receipt.frames())
    stream = annotator.stream(paths)
    for receipt in receipts:
        start = time.perf_counter()
        frames = []
        for image_id, name in receipt.frames():
            detections = next(stream)
            if isinstance(detections, InputError):
                raise detections
            found = [
                detection.to_coco(image_id, category_id)
                for detection in detections
                if (category_id := classes.predicted(detection.category))
                and detection.area >= settings.min_area
            ]
            score = agreement(folder.frame(name)["objects"], found) if settings.exact else None
            frames.append({"annotations": found, "agreement": score})
        record = {"weights": weights, "seconds": time.perf_counter() - start, "frames": frames}
        folder.write(predictions_file(receipt.number), record)


def agreement(objects: list[dict[str, Any]], found: list[dict[str, Any]]) -> float | None:
    """One frame's panoptic quality, 0 to 1, over the masks that an overlay shows. None if there are none."""
    truth = [entry for entry in objects if entry["category_id"]]
    shown = [entry for entry in found if entry["score"] >= SHOWN_SCORE]
    if not (truth and shown):
        return 0.0 if truth or shown else None
    predicted, exact = ([entry["segmentation"] for entry in side] for side in (shown, truth))
    same_class = np.equal.outer(*([entry["category_id"] for entry in side] for side in (shown, truth)))
    # Exact masks never overlap, so a prediction can pass the threshold with only one of them.
    best = (coco_mask.iou(predicted, exact, [False] * len(exact)) * same_class).max(axis=0)
    return round(float(2 * best[best > _MATCH_IOU].sum() / (len(truth) + len(shown))), 4)
