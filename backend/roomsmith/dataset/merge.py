"""The files that cover a whole dataset, made in one pass over its finished rooms."""

import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ..core.errors import InputError
from ..segment.evaluate import score
from ..segment.overlay import SHOWN_SCORE
from . import locks
from .coco import JsonList, annotations_of, coco_file, images_of
from .credits import write_credits
from .folder import Folder, Receipt, predictions_file
from .report import write_report
from .settings import changes
from .tally import Tally
from .yolo import write_data_file

SCORED_FRAMES = 2_000  # AP needs all of its masks in memory, so larger datasets are scored on a sample


def merge_dataset(path: str | Path, expected: Mapping[str, Any] | None = None) -> Tally:
    """Writes the annotations and the report for the rooms that are finished, even while a run goes on.

    `expected` holds settings, as dataset.json spells them, that the folder must have been made with.
    """
    folder = Folder(Path(path))
    if (manifest := folder.manifest()) is None:
        raise InputError(f"{path}: holds no dataset. Name a folder that `roomsmith dataset` has written to.")
    if changed := changes(manifest["settings"], expected or {}):
        raise InputError(f"{path}: a merge changes no setting, but {changed}. Run again without --merge.")
    with locks.alone(folder):
        return merge(folder)


def merge(folder: Folder) -> Tally:
    """Call while `locks.alone`."""
    manifest, numbers, tally = folder.manifest() or {}, folder.finished(), Tally()
    settings, categories = manifest["settings"], manifest["categories"]
    for receipt in folder.receipts(numbers):
        tally.add_room(receipt)
    for failure in folder.failures():
        if not any(folder.receipts([failure.number])):  # else it was made later, by another shard's copy
            tally.add_failure(failure)
    if settings["labels"] != "htc":
        _merge_exact(folder, numbers, categories, tally)
    if settings["labels"] != "exact":
        annotated = [number for number in numbers if (folder.path / predictions_file(number)).exists()]
        _merge_predicted(folder, annotated, categories, tally)
        if settings["labels"] == "both" and annotated:
            tally.score = _score(folder, annotated, categories, tally.frames)
            folder.write("annotations/htc_score.json", tally.score | {"settings": settings})
    if "yolo" in settings["formats"]:
        write_data_file(folder, numbers, {category["id"]: category["name"] for category in categories})
    write_credits(folder.path / "CREDITS.md", tally.credits)
    write_report(folder, manifest, numbers, tally)
    return tally


def _merge_exact(folder: Folder, numbers: Sequence[int], categories: list[dict], tally: Tally) -> None:
    ids = itertools.count(1)
    with ExitStack() as stack:

        def opened(name: str) -> JsonList:
            receipts = (r for r in folder.receipts(numbers) if name in ("instances", r.split))
            path = folder.path / "annotations" / f"{name}.json"
            return stack.enter_context(coco_file(path, "Roomsmith: exact masks", categories, receipts))

        files = {name: opened(name) for name in ("instances", "train", "val")}
        for receipt in _with_bar(folder, numbers, "Merging exact masks"):
            for image_id, name in receipt.frames():
                annotations = annotations_of(folder.frame(name), image_id, ids)
                tally.add_frame(annotations, receipt.split)
                for text in map(json.dumps, annotations):
                    files["instances"].add(text)
                    files[receipt.split].add(text)


def _merge_predicted(folder: Folder, numbers: Sequence[int], categories: list[dict], tally: Tally) -> None:
    ids = itertools.count(1)
    path, description = folder.path / "annotations" / "htc.json", "Roomsmith: masks predicted by HTC"
    with coco_file(path, description, categories, folder.receipts(numbers)) as file:
        for receipt in _with_bar(folder, numbers, "Merging HTC's masks"):
            predictions = folder.predictions(receipt.number)
            tally.seconds["htc"] += predictions["seconds"]
            for view, frame in enumerate(predictions["frames"]):
                if frame["agreement"] is not None:
                    tally.add_agreement(frame["agreement"], receipt.number, view)
                for annotation in frame["annotations"]:
                    tally.predicted[annotation["category_id"]] += annotation["score"] >= SHOWN_SCORE
                    file.add(json.dumps({"id": next(ids)} | annotation))


def _score(folder: Folder, numbers: Sequence[int], categories: list[dict], frames: int) -> dict[str, Any]:
    if frames > SCORED_FRAMES:
        rooms = max(1, len(numbers) * SCORED_FRAMES // frames)
        numbers = sorted(np.random.default_rng(0).choice(numbers, rooms, replace=False).tolist())
    truth: dict[str, list] = {"categories": categories, "images": [], "annotations": []}
    found, ids = [], itertools.count(1)
    for receipt in folder.receipts(numbers):
        truth["images"] += images_of(receipt)
        for image_id, name in receipt.frames():
            truth["annotations"] += annotations_of(folder.frame(name), image_id, ids)
        for frame in folder.predictions(receipt.number)["frames"]:
            found += frame["annotations"]
    return score(truth, found)


def _with_bar(folder: Folder, numbers: Sequence[int], title: str) -> Iterator[Receipt]:
    return folder.receipts(tqdm(numbers, title, unit="room", delay=3, leave=False))
