"""What the segmenter finds in an image."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from hotcoco import mask as run_lengths

Rle = dict[str, Any]  # COCO's run-length code: {"size": [height, width], "counts": str}


def encode_mask(mask: np.ndarray) -> Rle:
    code = run_lengths.encode(np.asfortranarray(mask, dtype=bool))
    return {"size": list(code["size"]), "counts": code["counts"].decode()}


def decode_mask(rle: Rle) -> np.ndarray:
    """(H, W) bool."""
    return run_lengths.decode(rle).view(bool)


@dataclass(frozen=True, slots=True)
class Detection:
    category: str
    category_id: int  # as in the data that the weights were trained on
    score: float
    box: tuple[float, float, float, float]  # pixels: x, y, width, height
    rle: Rle
    area: int  # pixels of the mask

    @property
    def mask(self) -> np.ndarray:
        """(H, W) bool."""
        return decode_mask(self.rle)

    def to_coco(self, image_id: int, category_id: int | None = None) -> dict[str, Any]:
        """A COCO annotation with a score, but no id of its own."""
        return {
            "image_id": image_id,
            "category_id": self.category_id if category_id is None else category_id,
            "bbox": [round(value, 2) for value in self.box],
            "area": self.area,
            "segmentation": self.rle,
            "score": round(self.score, 5),
            "iscrowd": 0,
        }
