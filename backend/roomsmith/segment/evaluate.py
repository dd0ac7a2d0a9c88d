"""COCO's average precision, for masks and for boxes."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from hotcoco import COCO, COCOeval
from hotcoco import mask as run_lengths

from ..core.categories import CATEGORIES
from ..core.names import plain_name
from .detections import Detection

Json = dict[str, Any]
FIGURES = ("AP", "AP50", "AP75", "APs", "APm", "APl")


def score(truth: Json, predictions: Sequence[Json], category_ids: Collection[int] | None = None) -> Json:
    """AP in percent, overall, by size and by class. A figure is None where there is nothing true to find.

    `truth` is a COCO file's content, and `predictions` are COCO annotations with scores.
    """
    names = {
        category["id"]: category["name"]
        for category in sorted(truth["categories"], key=lambda category: category["id"])
        if category_ids is None or category["id"] in category_ids
    }
    true = [found for found in truth["annotations"] if found["category_id"] in names]
    result: Json = {"images": len(truth["images"]), "instances": sum(not a.get("iscrowd") for a in true)}
    reference = _index(truth, true)
    boxes = [{**found, "area": found["bbox"][2] * found["bbox"][3]} for found in predictions]
    for kind, iou_type, found in (("mask", "segm", predictions), ("box", "bbox", boxes)):
        result[kind] = {**dict.fromkeys(FIGURES), "by_class": {}}
        if not result["instances"]:
            continue
        job = COCOeval(reference, _index(truth, found), iou_type)
        job.params.cat_ids = list(names)
        job.evaluate()
        job.accumulate()
        assert job.eval is not None
        table = np.asarray(job.eval["precision"])[..., -1]  # (IoU 0.5 to 0.95, recall, class, size)
        overall = table[..., 0]
        parts = (overall, overall[0], overall[5], table[..., 1], table[..., 2], table[..., 3])
        by_class = {name: _mean(overall[..., index]) for index, name in enumerate(names.values())}
        result[kind] = dict(zip(FIGURES, map(_mean, parts), strict=True))
        result[kind]["by_class"] = {name: value for name, value in by_class.items() if value is not None}
    return result


def _index(truth: Json, annotations: Iterable[Json]) -> COCO:
    # Numbered afresh: the evaluation takes id 0 for "no match".
    numbered = [{"iscrowd": 0, **found, "id": number} for number, found in enumerate(annotations, 1)]
    images = [{key: image[key] for key in ("id", "width", "height")} for image in truth["images"]]
    return COCO({"images": images, "categories": truth["categories"], "annotations": numbered})


def _mean(precisions: np.ndarray) -> float | None:
    known = precisions[precisions >= 0]
    return round(100 * float(known.mean()), 2) if known.size else None


def matching_ids(names: Iterable[str], truth: Json) -> dict[str, int]:
    """For each of a model's class names, the truth's category of that name, or else its COCO class.

    A data set that has `bench` and `chair` but no `armchair`, as COCO does, so takes armchairs as chairs.
    """
    ids = {plain_name(category["name"]): category["id"] for category in truth["categories"]}
    matches = {}
    for name in names:
        covering = CATEGORIES[name].coco if name in CATEGORIES else None
        for candidate in (name, covering):
            if candidate and plain_name(candidate) in ids:
                matches[name] = ids[plain_name(candidate)]
                break
    return matches


def as_predictions(detections: Iterable[Detection], image_id: int, ids: dict[str, int]) -> list[Json]:
    """One image's detections, best first, in the categories that `matching_ids` gave.

    Where two classes become one, an object that was found as both counts once, with both scores.
    """
    kept: list[tuple[str, Json]] = []
    for detection in detections:
        if detection.category not in ids:
            continue
        found = detection.to_coco(image_id, ids[detection.category])
        twins = [
            other
            for name, other in kept
            if name != detection.category
            and other["category_id"] == found["category_id"]
            and run_lengths.bbox_iou([other["bbox"]], [found["bbox"]], [False])[0, 0] > 0.5
        ]
        if twins:
            twins[0]["score"] = min(1.0, twins[0]["score"] + found["score"])
        else:
            kept.append((detection.category, found))
    return [found for _, found in kept]
