"""From images to named masks."""

import copy
import threading
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import torch

from ..core.errors import InputError, RoomsmithError
from ..core.names import known_name
from ..device import autocast, choose_device, is_out_of_memory, without_tf32
from .detections import Detection, encode_mask
from .htc import HTC, Instances
from .images import ImageSource, find_images, read_image
from .resizing import Fitted, fit, paste
from .settings import PRECISIONS, THRESHOLD
from .weights import load_model

_GPU_BATCH_PIXELS = 8 * 640 * 480


class Annotator:
    """A model that stays loaded. One may serve several threads."""

    def __init__(
        self,
        weights: str | PathLike[str] | HTC | None = None,
        device: str = "auto",
        threshold: float = 0.05,
        precision: str = "auto",
        keep_empty: bool = False,  # detections whose mask has no pixel, as mmdetection does
    ) -> None:
        if not 0 <= threshold <= 1:
            raise InputError(f"the threshold {threshold} is no probability. Use a number from 0 to 1.")
        self.device = choose_device(device)
        self.threshold, self.keep_empty = threshold, keep_empty
        self.precision = known_name("precision", precision, PRECISIONS)
        model = (
            weights if isinstance(weights, HTC) else load_model(None if weights is None else Path(weights))
        )
        self.model = model.to(self.device).eval()
        self.categories = dict(model.settings.classes)
        self.batch_pixels = 0 if self.device.type == "cpu" else _GPU_BATCH_PIXELS  # less once memory runs out
        self._lock = threading.Lock()

    def at(self, threshold: float) -> "Annotator":
        """The same model, not loaded again. No mask is computed for what scores less."""
        other = copy.copy(self)
        other.threshold = threshold
        return other

    def __call__(self, image: ImageSource) -> list[Detection]:
        """The detections, best first."""
        return self.detect([fit(read_image(image), self.model.settings)])[0]

    def stream(self, images: Iterable[ImageSource]) -> Iterator[list[Detection] | InputError]:
        """One answer for each image, in order. An image that cannot be read costs only itself."""
        batch: list[Fitted] = []
        for image in images:
            try:
                fitted = fit(read_image(image), self.model.settings)
            except InputError as error:
                yield from self.detect(batch)
                yield error
                batch = []
                continue
            # Only equal shapes share a batch: more padding would change an image's answer.
            if batch and batch[0].pixels.shape != fitted.pixels.shape:
                yield from self.detect(batch)
                batch = []
            batch.append(fitted)
            if len(batch) * fitted.pixels[0].numel() >= self.batch_pixels:
                yield from self.detect(batch)
                batch = []
        yield from self.detect(batch)

    def detect(self, batch: Sequence[Fitted]) -> list[list[Detection]]:
        if not batch:
            return []
        try:
            found = self._run(batch)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            if len(batch) == 1:
                raise RoomsmithError(
                    f"{self.device} has too little free memory for one image. Free some, or use --device cpu."
                ) from error
        else:
            return [self._describe(*image) for image in zip(found, batch, strict=True)]
        # Outside the handler, whose traceback holds on to the failed attempt's tensors.
        half = len(batch) // 2
        self.batch_pixels = half * batch[0].pixels[0].numel()
        return self.detect(batch[:half]) + self.detect(batch[half:])

    def _run(self, batch: Sequence[Fitted]) -> list[Instances]:
        with self._lock, autocast(self.device, self.precision), without_tf32():
            pixels = torch.stack([fitted.pixels for fitted in batch]).to(self.device)
            sizes = torch.tensor([fitted.size for fitted in batch], dtype=torch.float32, device=self.device)
            return self.model.detect(pixels, sizes, self.threshold)

    def _describe(self, found: Instances, fitted: Fitted) -> list[Detection]:
        boxes = found.boxes.cpu() * (torch.tensor(fitted.original) / torch.tensor(fitted.size)).repeat(2)
        detections = []
        for box, score, label, cells in zip(
            boxes.tolist(), found.scores.tolist(), found.labels.tolist(), found.masks.cpu(), strict=True
        ):
            mask = paste(cells, box, *fitted.original)
            if (area := int(np.count_nonzero(mask))) or self.keep_empty:
                category_id, name = self.model.settings.classes[label]
                sized = (box[0], box[1], box[2] - box[0], box[3] - box[1])
                detections.append(Detection(name, category_id, score, sized, encode_mask(mask), area))
        return detections


def annotate(
    images: ImageSource | Iterable[ImageSource],
    weights: str | PathLike[str] | None = None,
    device: str = "auto",
    threshold: float = THRESHOLD,
) -> list[list[Detection]]:
    """The detections of each image. `images` is a file, a folder, an array, a Pillow image, or several.

    The first image that cannot be read raises an InputError; `Annotator.stream` goes on past such images.
    """
    several = isinstance(images, Iterable) and not isinstance(images, str | bytes)
    if isinstance(images, np.ndarray):
        several = images.ndim == 4
    sources = images if several else [images]
    expanded = (
        image
        for source in sources  # type: ignore[union-attr]
        for image in (find_images(Path(source)) if isinstance(source, str | PathLike) else [source])
    )
    answers = []
    for answer in Annotator(weights, device, threshold).stream(expanded):  # type: ignore[arg-type]
        if isinstance(answer, InputError):
            raise answer
        answers.append(answer)
    return answers
