"""Which candidate boxes learn from which true ones.

Every function works on a whole padded batch and gives tensors of fixed shape, so the host never waits.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from .boxes import overlaps, take


@dataclass(frozen=True, slots=True)
class Truth:
    """The labels of B images, padded to G objects each."""

    boxes: Tensor  # (B, G, 4)
    labels: Tensor  # (B, G); -1 on padding
    masks: Tensor  # (M, H, W) of 0 and 1: all objects, image after image
    semantic: Tensor | None = None  # (B, H / 8, W / 8); 255 is ignored


@dataclass(frozen=True, slots=True)
class Samples:
    """S candidates of each image, the positive ones first."""

    index: Tensor  # (B, S) among the candidates
    boxes: Tensor  # (B, S, 4)
    match: Tensor  # (B, S) among the image's true objects; meaningful where positive
    positive: Tensor  # (B, S) bool
    valid: Tensor  # (B, S) bool; False on padding


def assign(
    candidates: Tensor, valid: Tensor, truth: Truth, positive_from: float, negative_below: float
) -> tuple[Tensor, Tensor, Tensor]:
    """For (B, N, 4) candidates: the matching true object, and whether each is positive, or negative."""
    iou = overlaps(truth.boxes, candidates).mul_(valid[:, None])  # (B, G, N); true padding overlaps nothing
    best, match = iou.max(dim=1)
    # Each true object also claims the candidates that fit it best. Of two claims, the later wins.
    closest = iou.amax(dim=2, keepdim=True)
    claims = iou == closest.masked_fill(closest < negative_below, -1)
    number = torch.arange(1, iou.shape[1] + 1, device=iou.device, dtype=torch.int16)
    claimant = (claims * number[:, None]).amax(dim=1).long() - 1
    positive = (best >= positive_from) | (claimant >= 0)
    return match.where(claimant < 0, claimant), positive, valid & ~positive & (best < negative_below)


def priorities(like: Tensor) -> Tensor:
    """In [0, 1): the candidates with the highest are sampled."""
    return torch.rand(like.shape, device=like.device)


def sample(
    candidates: Tensor, match: Tensor, positive: Tensor, negative: Tensor, count: int, most_positive: int
) -> Samples:
    """Uniformly, without replacement. Negatives fill what the positives leave."""
    priority = priorities(positive)
    available = priority.shape[1]
    drawn = priority.where(positive, -1).topk(min(most_positive, available), sorted=False).indices
    chosen = torch.zeros_like(positive).scatter_(1, drawn, True) & positive
    rank, index = (priority + 2).where(chosen, priority.where(negative, -1)).topk(min(count, available))
    return Samples(index, take(candidates, index), match.gather(1, index), rank >= 2, rank >= 0)


def sample_with_truth(
    proposals: Tensor, valid: Tensor, truth: Truth, threshold: float, count: int, most_positive: int
) -> Samples:
    """Samples among the true boxes, which take the first G indices, and the proposals."""
    match, positive, negative = assign(proposals, valid, truth, threshold, threshold)
    real = truth.labels >= 0
    themselves = torch.arange(real.shape[1], device=real.device).expand_as(real)
    return sample(
        torch.cat([truth.boxes, proposals], dim=1),
        torch.cat([themselves, match], dim=1),
        torch.cat([real, positive], dim=1),
        torch.cat([torch.zeros_like(real), negative], dim=1),
        count,
        most_positive,
    )


def mask_targets(boxes: Tensor, match: Tensor, truth: Truth, cells: int) -> Tensor:
    """For (B, S, 4) boxes: the part of its true object's mask that each covers, as (B * S, cells, cells)."""
    from torchvision.ops import roi_align  # slow to import, and only training needs it

    objects = (truth.labels >= 0).sum(dim=1, keepdim=True)
    mask_number = (objects.cumsum(dim=0) - objects + match).clamp(max=len(truth.masks) - 1)
    rois = torch.cat([mask_number[..., None], boxes], dim=-1).flatten(0, 1)
    shares = roi_align(truth.masks[:, None], rois, cells, sampling_ratio=0, aligned=True)[:, 0]
    return (shares >= 0.5).float()
