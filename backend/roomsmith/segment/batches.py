"""Training batches: class balance, scale jitter, flips and copy-paste (Ghiasi et al., 2021).

A batch depends on the seed, the step and the process's rank alone, so a resumed run sees the same ones.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from hotcoco import mask as run_lengths
from PIL import Image
from torch import Tensor

from ..core.errors import InputError
from .coco import CocoSet, Json, check_size
from .detections import decode_mask
from .htc import IGNORED, SIZE_STEP
from .images import opened_image, read_image
from .matching import Truth
from .settings import Settings

_STRETCH = 1.15
_PASTE_SHARE, _MOST_PASTED = 0.5, 5
_COMMON_SHARE = 0.15  # images with a class that is in fewer than this share of them are drawn more often
_SEMANTIC_STRIDE = 8


class Batch(NamedTuple):
    pixels: Tensor  # (B, H, W, 3) uint8
    sizes: Tensor  # (B, 2) width and height without padding
    boxes: Tensor  # (B, G, 4)
    labels: Tensor  # (B, G)
    mask_bits: Tensor  # (M, H, W / 8) uint8: eight pixels a byte, for the trip between processes
    semantic: Tensor  # (B, H / 8, W / 8) uint8

    def on(self, device: torch.device) -> tuple[Tensor, Tensor, Truth]:
        """The (B, 3, H, W) images, their sizes and their labels."""
        eager = device.type == "cuda"  # MPS may read the source after it has been freed
        pixels, sizes, boxes, labels, bits, semantic = (part.to(device, non_blocking=eager) for part in self)
        shifts = torch.arange(8, dtype=torch.uint8, device=device)
        masks = ((bits[..., None] >> shifts) & 1).flatten(2).float()
        return pixels.permute(0, 3, 1, 2).float(), sizes, Truth(boxes, labels, masks, semantic)

    def split(self, size: int) -> Iterator["Batch"]:
        """Batches of at most this many images."""
        ends = [0, *(self.labels >= 0).sum(dim=1).cumsum(dim=0).tolist()]
        for first in range(0, len(self.pixels), size):
            last = min(first + size, len(self.pixels))
            own = Batch(*(part[first:last] for part in self))
            yield own._replace(mask_bits=self.mask_bits[ends[first] : ends[last] + 1])  # with a spare one


@dataclass(slots=True)
class Example:
    pixels: np.ndarray  # (H, W, 3) uint8, at the top left of the canvas
    size: tuple[int, int]  # width and height without padding
    masks: np.ndarray  # (N, H, W) bool
    labels: np.ndarray  # (N,)
    semantic: np.ndarray  # (H / 8, W / 8) uint8


class Batches(torch.utils.data.Dataset[Batch | InputError]):
    """Indexed by the step. An error is returned, since one raised in a loader comes with a traceback."""

    def __init__(self, data: CocoSet, settings: Settings, size: int, seed: int, rank: int = 0) -> None:
        self.data, self.settings, self.size, self.seed, self.rank = data, settings, size, seed, rank
        self.width, self.height = (side + -side % SIZE_STEP for side in settings.crop)
        self.label_of = {category_id: label for label, (category_id, _) in enumerate(settings.classes)}
        self.images = data.content["images"]
        self.objects: dict[int, list[Json]] = defaultdict(list)
        for found in data.content["annotations"]:
            if not found["iscrowd"]:
                self.objects[found["image_id"]].append(found)
        contents = [{found["category_id"] for found in self.objects[image["id"]]} for image in self.images]
        self.images_with = Counter(category_id for content in contents for category_id in content)
        # Repeat factors, as for LVIS (Gupta et al., 2019)
        rarest = np.array([min(map(self.images_with.__getitem__, c), default=np.inf) for c in contents])
        self.running_weights = np.sqrt(_COMMON_SHARE * len(contents) / rarest).clip(min=1).cumsum()

    def __getitem__(self, step: int) -> Batch | InputError:
        rng = np.random.default_rng([self.seed, self.rank, step])
        try:
            return _stacked([self.example(rng) for _ in range(self.size)])
        except InputError as error:
            return error

    def example(self, rng: np.random.Generator) -> Example:
        image = self._draw(rng)
        example = self._jittered(image, self.objects[image["id"]], rng)
        if rng.random() < _PASTE_SHARE:
            image = self._draw(rng)
            if donors := [found for found in self.objects[image["id"]] if _clear_of_border(found, image)]:
                rarity = np.array([1 / self.images_with[found["category_id"]] for found in donors])
                count = min(len(donors), rng.integers(1, _MOST_PASTED + 1))
                chosen = rng.choice(len(donors), count, replace=False, p=rarity / rarity.sum())
                _paste(example, self._jittered(image, [donors[index] for index in chosen], rng))
        return example

    def _draw(self, rng: np.random.Generator) -> Json:
        return self.images[np.searchsorted(self.running_weights, rng.random() * self.running_weights[-1])]

    def _jittered(self, image: Json, objects: Sequence[Json], rng: np.random.Generator) -> Example:
        """The image at a random scale, cropped to the canvas, and perhaps mirrored. Pairs are (x, y)."""
        whole = np.array([image["width"], image["height"]])
        zoom, stretch = math.exp(rng.uniform(*np.log(self.settings.zoom))), _STRETCH ** rng.uniform(-0.5, 0.5)
        scale = self.settings.fitting_scale(*whole) * zoom * np.array([stretch, 1 / stretch])
        scaled = (whole * scale).round().clip(min=1).astype(int)
        scale = scaled / whole
        size = np.minimum(scaled, (self.width, self.height))
        origin = rng.integers(scaled - size + 1)
        mirrored = rng.random() < 0.5

        def draw(canvas: np.ndarray, source: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
            """Fills the canvas from `low` to `high` with what `source` has there."""
            start, end = (origin + low) / scale, np.minimum((origin + high) / scale, whole)
            corner, far = np.maximum(start - 2, 0).astype(int), np.ceil(end + 2).astype(int)
            window = Image.fromarray(source[corner[1] : far[1], corner[0] : far[0]])
            box = (*(start - corner), *(end - corner))
            method = Image.Resampling.BICUBIC if source.ndim == 3 else Image.Resampling.BILINEAR
            # A mask of 0 and 1 is rounded to the nearer, which cuts it at one half.
            part = np.asarray(window.resize(tuple(high - low), method, box))
            left = size[0] - high[0] if mirrored else low[0]
            canvas[low[1] : high[1], left : left + part.shape[1]] = part[:, ::-1] if mirrored else part

        pixels = np.zeros((self.height, self.width, 3), np.uint8)
        path = self.data.image_path(image)
        photo = read_image(path)
        check_size(photo.shape, image, path)
        draw(pixels, photo, np.zeros(2, int), size)
        masks = np.zeros((len(objects), self.height, self.width), np.uint8)
        for mask, found in zip(masks, objects, strict=True):
            corner, sides = np.reshape(run_lengths.to_bbox(found["segmentation"]), (2, 2))
            low = ((corner - 1) * scale - origin).clip(0, size).astype(int)
            high = np.ceil((corner + sides + 1) * scale - origin).clip(0, size).astype(int)
            if (high > low).all():
                draw(mask, decode_mask(found["segmentation"]).view(np.uint8), low, high)

        semantic = np.full(
            (self.height // _SEMANTIC_STRIDE, self.width // _SEMANTIC_STRIDE), IGNORED, np.uint8
        )
        if (classes := self._semantic_map(image)) is not None:
            x, y = (np.arange(_SEMANTIC_STRIDE // 2, side, _SEMANTIC_STRIDE) for side in size)
            x = size[0] - 1 - x if mirrored else x
            rows, columns = ((y + origin[1] + 0.5) / scale[1]), ((x + origin[0] + 0.5) / scale[0])
            semantic[: len(y), : len(x)] = classes[np.ix_(rows.astype(int), columns.astype(int))]
        labels = np.array([self.label_of[found["category_id"]] for found in objects], dtype=np.int64)
        return Example(pixels, (size[0], size[1]), masks.view(bool), labels, semantic)

    def _semantic_map(self, image: Json) -> np.ndarray | None:
        if self.data.semantic is None:
            return None
        path = (self.data.semantic / image["file_name"]).with_suffix(".png")
        if not path.is_file():
            return None
        with opened_image(path) as file:
            if file.mode not in ("L", "P"):
                raise InputError(f"{path}: is no semantic map. Save class ids as an 8-bit grey PNG.")
            check_size((file.height, file.width), image, path)
            return np.asarray(file)


def _clear_of_border(found: Json, image: Json) -> bool:
    """An object that the frame cuts off would give itself away by a straight edge."""
    x, y, width, height = run_lengths.to_bbox(found["segmentation"])
    return min(x, y, image["width"] - x - width, image["height"] - y - height) >= 1


def _paste(example: Example, donor: Example) -> None:
    donor.masks[:, example.size[1] :] = donor.masks[:, :, example.size[0] :] = False
    cover = donor.masks.any(axis=0)
    np.copyto(example.pixels, donor.pixels, where=cover[..., None])
    cells = np.s_[_SEMANTIC_STRIDE // 2 :: _SEMANTIC_STRIDE]
    np.copyto(example.semantic, donor.semantic, where=cover[cells, cells])
    example.masks &= ~cover
    example.masks = np.concatenate([example.masks, donor.masks])
    example.labels = np.concatenate([example.labels, donor.labels])


def _stacked(examples: Sequence[Example]) -> Batch:
    most = max(1, *(len(example.labels) for example in examples))
    boxes, labels = np.zeros((len(examples), most, 4), np.float32), np.full((len(examples), most), -1)
    bits = []
    for row, example in enumerate(examples):
        rows, columns = example.masks.any(axis=2), example.masks.any(axis=1)
        far = [seen.shape[1] - seen[:, ::-1].argmax(axis=1) for seen in (columns, rows)]
        own = np.stack([columns.argmax(axis=1), rows.argmax(axis=1), *far], axis=1)
        visible = (rows.sum(axis=1) > 1) & (columns.sum(axis=1) > 1)
        count = visible.sum()
        boxes[row, :count], labels[row, :count] = own[visible], example.labels[visible]
        bits.append(np.packbits(example.masks, axis=2, bitorder="little")[visible])
    bits.append(np.zeros((1, *bits[0].shape[1:]), np.uint8))  # so that there is one even with no object
    parts = (
        np.stack([example.pixels for example in examples]),
        np.array([example.size for example in examples], np.float32),
        boxes,
        labels,
        np.concatenate(bits),
        np.stack([example.semantic for example in examples]),
    )
    return Batch(*map(torch.from_numpy, parts))
