"""Box arithmetic. A box is (x1, y1, x2, y2) in continuous pixels; leading axes broadcast.

Suppression is not torchvision's, whose import takes as long as torch's own.
"""

import math

import numpy as np
import torch
from torch import Tensor

_MAX_LOG_GROWTH = math.log(1000 / 16)


def sides(boxes: Tensor) -> Tensor:
    return boxes[..., 2:] - boxes[..., :2]


def _centres(boxes: Tensor) -> Tensor:
    return (boxes[..., :2] + boxes[..., 2:]) * 0.5


def area(boxes: Tensor) -> Tensor:
    width, height = sides(boxes).unbind(-1)
    return width * height


def overlaps(first: Tensor, second: Tensor) -> Tensor:
    """The IoU of (..., M, 4) boxes with (..., N, 4) boxes, as (..., M, N)."""
    a = first.movedim(-1, 0).contiguous()[..., :, None]
    b = second.movedim(-1, 0).contiguous()[..., None, :]
    width = torch.minimum(a[2], b[2]).sub_(torch.maximum(a[0], b[0])).clamp_(min=0)
    shared = torch.minimum(a[3], b[3]).sub_(torch.maximum(a[1], b[1])).clamp_(min=0).mul_(width)
    union = (area(first)[..., :, None] + area(second)[..., None, :]).sub_(shared)
    return shared.div_(union.clamp_(min=1e-6))


def encode(reference: Tensor, target: Tensor, stds: tuple[float, float]) -> Tensor:
    """The deltas that turn `reference` into `target`, in units of the stds for position and size."""
    size = sides(reference).clamp(min=1e-6)  # padding has no size
    shift = (_centres(target) - _centres(reference)) / size
    growth = (sides(target).clamp(min=1e-6) / size).log()
    return torch.cat([shift / stds[0], growth / stds[1]], dim=-1)


def decode(reference: Tensor, deltas: Tensor, stds: tuple[float, float], sizes: Tensor) -> Tensor:
    """(B, N, 4) boxes moved by their deltas and clipped to the images' (B, 2) widths and heights."""
    size = sides(reference)
    centre = _centres(reference) + size * (deltas[..., :2] * stds[0])
    half = 0.5 * size * (deltas[..., 2:] * stds[1]).clamp(-_MAX_LOG_GROWTH, _MAX_LOG_GROWTH).exp()
    return torch.cat([centre - half, centre + half], dim=-1).clamp(min=0).minimum(sizes.repeat(1, 2)[:, None])


def take(values: Tensor, index: Tensor) -> Tensor:
    """The rows of (B, N, C) values that a (B, K) index names."""
    return values.gather(1, index[..., None].expand(-1, -1, values.shape[-1]))


def survivors(boxes: Tensor, valid: Tensor, threshold: float, rounds: int | None = None) -> Tensor:
    """Greedy non-maximum suppression in each row of (B, N, 4) boxes, best first. Gives (B, N) bool.

    Each round settles one more link of every chain of boxes that suppress each other (Zheng et al.'s
    Cluster-NMS). With a fixed number of `rounds` the host never waits, but longer chains stay unsettled.
    """
    beats = (overlaps(boxes, boxes) > threshold).triu_(diagonal=1).float()  # (B, N, N)
    keep = valid
    with torch.autocast(boxes.device.type, enabled=False):
        for _ in range(rounds or boxes.shape[1]):
            before, keep = keep, valid & (torch.bmm(keep[:, None].float(), beats)[:, 0] == 0)
            if not rounds and torch.equal(before, keep):
                break
    return keep


def best_of_each_class(
    boxes: Tensor, scores: Tensor, floor: float, threshold: float, count: int
) -> tuple[Tensor, Tensor]:
    """The rows and classes of the best `count` of (N, K) scores above `floor` that suppression leaves.

    All classes share the (N, 4) boxes, so one table of overlaps serves them all.
    """
    pairs = (scores > floor).nonzero()
    pairs = pairs[scores[pairs.unbind(1)].argsort(descending=True, stable=True)]
    close = (overlaps(boxes, boxes) > threshold).cpu().numpy()
    suppressed = np.zeros(scores.shape[::-1], bool)
    kept: list[int] = []
    for number, (row, label) in enumerate(pairs.cpu().numpy()):
        if len(kept) == count:
            break
        if not suppressed[label, row]:
            kept.append(number)
            suppressed[label] |= close[row]
    rows, labels = pairs[kept].unbind(1)
    return rows, labels
