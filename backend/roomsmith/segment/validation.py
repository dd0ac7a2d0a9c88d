"""A model's AP on a COCO set."""

from collections.abc import Iterable

from tqdm import tqdm

from ..core.errors import InputError
from .annotate import Annotator
from .coco import CocoSet, Json, check_size
from .evaluate import as_predictions, matching_ids, score


def shared_classes(names: Iterable[str], data: CocoSet) -> dict[str, int]:
    """The data's id for each of a model's classes that it has. There must be one."""
    if ids := matching_ids(names, data.content):
        return ids
    raise InputError(
        f"{data.path}: has none of the classes that the weights know. Name other data or weights."
    )


def predict(annotator: Annotator, data: CocoSet, images: list[Json], progress: bool = False) -> list[Json]:
    ids = shared_classes(annotator.categories.values(), data)
    answers = annotator.stream(map(data.image_path, images))
    predictions = []
    for image, answer in zip(tqdm(images, unit="image", disable=not progress), answers, strict=True):
        if isinstance(answer, InputError):
            raise answer
        if answer:
            check_size(tuple(answer[0].rle["size"]), image, data.image_path(image))
        predictions += as_predictions(answer, image["id"], ids)
    return predictions


def evaluate(annotator: Annotator, data: CocoSet, most: int | None = None, progress: bool = False) -> Json:
    """Over the classes that both know, and on `most` images, evenly spread, where the set has more."""
    images = data.content["images"]
    if most and len(images) > most:
        images = [images[number * len(images) // most] for number in range(most)]
    chosen = {image["id"] for image in images}
    true = [found for found in data.content["annotations"] if found["image_id"] in chosen]
    truth = {**data.content, "images": images, "annotations": true}
    shared = set(matching_ids(annotator.categories.values(), truth).values())
    return score(truth, predict(annotator, data, images, progress), shared)
