"""Box arithmetic. A box is (x1, y1, x2, y2) in continuous pixels; leading axes broadcast."""

import math

import torch
from torch import Tensor
from torchvision.ops import batched_nms, nms

_MAX_LOG_GROWTH = math.log(1000 / 16)
_SUPPRESSION_ROUNDS = 8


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


def best_of_each_class(boxes: Tensor, scores: Tensor, labels: Tensor, threshold: float, count: int) -> Tensor:
    """The indices of the best `count` of (N, 4) boxes that suppression within each class leaves."""
    # A box is only ever suppressed by a better one, so the worse need no look while the better suffice.
    order = scores.argsort(descending=True, stable=True)
    for limit in (10 * count, 100 * count, len(order)):
        best = order[:limit]
        keep = best[batched_nms(boxes[best], scores[best], labels[best], threshold)]
        if len(keep) >= count or limit >= len(order):
            break
    return keep[:count]


def survivors(boxes: Tensor, valid: Tensor, threshold: float) -> Tensor:
    """Greedy non-maximum suppression in each row of (B, N, 4) boxes, best first. Gives (B, N) bool."""
    keep = torch.zeros_like(valid)
    for row in range(len(boxes)):
        index = valid[row].nonzero()[:, 0]
        keep[row, index[nms(boxes[row, index], -index.float(), threshold)]] = True
    return keep


def survivors_without_waiting(boxes: Tensor, valid: Tensor, threshold: float) -> Tensor:
    """The same as a fixed number of matrix products, so that the host never waits for a GPU.

    Each round settles one more link of every chain of boxes that suppress each other (Zheng et al.'s
    Cluster-NMS). Only the ends of longer chains can differ from `survivors`.
    """
    beats = (overlaps(boxes, boxes) > threshold).triu(diagonal=1).half()  # (B, N, N)
    keep = valid
    with torch.autocast(boxes.device.type, enabled=False):
        for _ in range(_SUPPRESSION_ROUNDS):
            keep = valid & (torch.bmm(keep[:, None].half(), beats)[:, 0] == 0)
    return keep
