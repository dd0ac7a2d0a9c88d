"""From images to named masks."""

import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from ..core.errors import InputError
from ..core.names import known_name
from ..device import choose_device
from .detections import Detection, encode_mask
from .htc import HTC, SIZE_STEP, Instances
from .images import ImageSource, find_images, read_image
from .settings import PRECISIONS, Settings
from .weights import load_model

_GPU_BATCH_PIXELS = 8 * 640 * 480


def autocast(device: torch.device, precision: str) -> torch.autocast:
    """`auto` is bf16 where the hardware does it natively, and fp32 elsewhere."""
    if device.type == "cuda":
        native = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    wanted = precision == "bf16" or (precision == "auto" and native)
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted)


@dataclass(frozen=True, slots=True)
class Fitted:
    pixels: Tensor  # (3, H, W) uint8, padded on the right and at the bottom
    size: tuple[int, int]  # width and height without the padding
    original: tuple[int, int]  # width and height before resizing


def fit(image: np.ndarray, settings: Settings) -> Fitted:
    """An (H, W, 3) image, resized for the network."""
    height, width = image.shape[:2]
    factor = settings.fitting_scale(width, height)
    size = max(1, int(width * factor + 0.5)), max(1, int(height * factor + 0.5))
    pixels = torch.from_numpy(image).permute(2, 0, 1)[None]
    pixels = F.interpolate(pixels, size[::-1], mode="bilinear", antialias=settings.antialias)[0]
    return Fitted(F.pad(pixels, (0, -size[0] % SIZE_STEP, 0, -size[1] % SIZE_STEP)), size, (width, height))


def paste(mask: Tensor, box: Sequence[float], width: int, height: int) -> np.ndarray:
    """(M, M) probabilities over a box, as a (height, width) mask: bilinear, with zeros around them."""

    def spread(low: float, high: float, length: int) -> tuple[slice, Tensor]:
        window = slice(max(0, math.floor(low) - 1), min(length, math.ceil(high) + 1))
        centres = torch.arange(window.start, max(window.start, window.stop)) + 0.5
        cells = (centres - low) / max(high - low, 1e-9) * len(mask) - 0.5
        return window, (1 - (cells[:, None] - torch.arange(len(mask))).abs()).clamp(min=0)  # (pixels, M)

    (columns, across), (rows, down) = spread(box[0], box[2], width), spread(box[1], box[3], height)
    whole = np.zeros((height, width), dtype=bool, order="F")  # the order that run-length codes follow
    whole[rows, columns] = (across @ mask.T @ down.T >= 0.5).numpy().T
    return whole


class Annotator:
    """A model that stays loaded. One may serve several threads."""

    def __init__(
        self,
        weights: str | PathLike[str] | HTC | None = None,
        device: str = "auto",
        threshold: float = 0.05,
        precision: str = "auto",
    ) -> None:
        if not 0 <= threshold <= 1:
            raise InputError(f"the threshold {threshold} is no probability. Use a number from 0 to 1.")
        self.device = choose_device(device)
        self.threshold = threshold
        self.precision = known_name("precision", precision, PRECISIONS)
        model = (
            weights if isinstance(weights, HTC) else load_model(None if weights is None else Path(weights))
        )
        self.model = model.to(self.device).eval()
        self.categories = dict(model.settings.classes)
        self._lock = threading.Lock()

    def __call__(self, image: ImageSource) -> list[Detection]:
        """The detections, best first."""
        return self.detect([fit(read_image(image), self.model.settings)])[0]

    def stream(self, images: Iterable[ImageSource]) -> Iterator[list[Detection] | InputError]:
        """One answer for each image, in order. An image that cannot be read costs only itself."""
        most_pixels = 0 if self.device.type == "cpu" else _GPU_BATCH_PIXELS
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
            if len(batch) * fitted.pixels[0].numel() >= most_pixels:
                yield from self.detect(batch)
                batch = []
        yield from self.detect(batch)

    def detect(self, batch: Sequence[Fitted]) -> list[list[Detection]]:
        if not batch:
            return []
        with self._lock, autocast(self.device, self.precision):
            pixels = torch.stack([fitted.pixels for fitted in batch]).to(self.device)
            sizes = torch.tensor([fitted.size for fitted in batch], dtype=torch.float32, device=self.device)
            found = self.model.detect(pixels, sizes, self.threshold)
        return [self._describe(*image) for image in zip(found, batch, strict=True)]

    def _describe(self, found: Instances, fitted: Fitted) -> list[Detection]:
        boxes = found.boxes.cpu() * (torch.tensor(fitted.original) / torch.tensor(fitted.size)).repeat(2)
        detections = []
        for box, score, label, cells in zip(
            boxes.tolist(), found.scores.tolist(), found.labels.tolist(), found.masks.cpu(), strict=True
        ):
            mask = paste(cells, box, *fitted.original)
            if area := int(np.count_nonzero(mask)):
                category_id, name = self.model.settings.classes[label]
                sized = (box[0], box[1], box[2] - box[0], box[3] - box[1])
                detections.append(Detection(name, category_id, score, sized, encode_mask(mask), area))
        return detections


def annotate(
    images: ImageSource | Iterable[ImageSource],
    weights: str | PathLike[str] | None = None,
    device: str = "auto",
    threshold: float = 0.3,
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
