"""From an image's pixels to the network's, and back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor

from .htc import SIZE_STEP
from .settings import Settings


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
    if settings.antialias:
        resized = np.array(Image.fromarray(image).resize(size, Image.Resampling.BILINEAR))
    else:
        resized = _resized_like_opencv(image, size)
    pixels = torch.from_numpy(resized).permute(2, 0, 1)
    return Fitted(F.pad(pixels, (0, -size[0] % SIZE_STEP, 0, -size[1] % SIZE_STEP)), size, (width, height))


def _resized_like_opencv(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Bilinear, in OpenCV's fixed point: one grey level more or less moves mmdetection's scores."""

    def taps(old: int, new: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        position = ((np.arange(new) + 0.5) * (old / new) - 0.5).astype(np.float32)
        below = np.floor(position).astype(np.int32)
        share = np.rint((position - below) * 2048).astype(np.int32)[:, None]
        return below.clip(0, old - 1), (below + 1).clip(0, old - 1), share

    (left, right, across), (top, bottom, down) = taps(image.shape[1], size[0]), taps(image.shape[0], size[1])
    upper, lower = (
        (rows.take(left, axis=1) * (2048 - across) + rows.take(right, axis=1) * across) >> 4
        for rows in (image[top], image[bottom])
    )
    total = (upper * (2048 - down[:, None]) >> 16) + (lower * down[:, None] >> 16)
    return ((total + 2) >> 2).astype(np.uint8)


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
