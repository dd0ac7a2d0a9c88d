"""The region proposal network (Ren et al., 2015)."""

from collections.abc import Sequence
from functools import lru_cache

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from . import boxes as box_ops
from .boxes import take
from .heads import initialised
from .matching import Samples, Truth, assign, sample
from .settings import Settings

_RATIOS = (0.5, 1.0, 2.0)  # height over width
_STDS = (1.0, 1.0)
_SAMPLES, _POSITIVES = 256, 128
_GPU_TRAINING_ROUNDS = 8  # of suppression


@lru_cache(maxsize=20)
def level_anchors(rows: int, columns: int, stride: int, scale: float, device: torch.device) -> Tensor:
    """(rows * columns * ratios, 4), in that order."""
    with torch.inference_mode(False):  # the cache also serves training
        tallness = torch.tensor(_RATIOS).sqrt()
        half = 0.5 * torch.stack([stride / tallness * scale, stride * tallness * scale], dim=1)
        y, x = torch.meshgrid(torch.arange(rows) * stride, torch.arange(columns) * stride, indexing="ij")
        centres = torch.stack([x, y], dim=-1)[:, :, None]
        return torch.cat([centres - half, centres + half], dim=-1).view(-1, 4).to(device)


class Proposer(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        channels = settings.channels
        self.conv = initialised(nn.Conv2d(channels, channels, 3, padding=1), 0.01)
        self.logits = initialised(nn.Conv2d(channels, len(_RATIOS), 1), 0.01)
        self.deltas = initialised(nn.Conv2d(channels, 4 * len(_RATIOS), 1), 0.01)

    def forward(
        self, levels: Sequence[Tensor], sizes: Tensor, truth: Truth | None = None
    ) -> tuple[Tensor, Tensor, dict[str, Tensor]]:
        """(B, R, 4) proposals, best first; which of them are not padding; and, given truth, the losses."""
        B, scale = len(sizes), self.settings.anchor_scale
        anchors, logits, deltas = [], [], []
        for number, level in enumerate(levels):
            hidden = self.conv(level).relu_()
            anchors.append(level_anchors(*level.shape[2:], 4 << number, scale, level.device))
            logits.append(self.logits(hidden).permute(0, 2, 3, 1).reshape(B, -1).float())
            deltas.append(self.deltas(hidden).permute(0, 2, 3, 1).reshape(B, -1, 4).float())
        proposals, valid = self._propose(anchors, logits, deltas, sizes, training=truth is not None)
        if truth is None:
            return proposals, valid, {}
        losses = self._losses(torch.cat(anchors), torch.cat(logits, 1), torch.cat(deltas, 1), sizes, truth)
        return proposals, valid, losses

    @torch.no_grad()
    def _propose(
        self, anchors: list[Tensor], logits: list[Tensor], deltas: list[Tensor], sizes: Tensor, training: bool
    ) -> tuple[Tensor, Tensor]:
        # B images, L levels, K candidates a level.
        settings = self.settings
        K = settings.train_candidates if training else settings.proposals
        best = []
        for level_boxes, level_logits, level_deltas in zip(anchors, logits, deltas, strict=True):
            top, index = level_logits.topk(min(K, len(level_boxes)))
            rows = torch.cat([level_boxes[index], take(level_deltas, index), top[..., None]], dim=-1)
            best.append(F.pad(rows, (0, 0, 0, K - rows.shape[1])))  # padding has no size, so it is dropped
        references, shifts, scores = torch.cat(best, dim=1).split(4, dim=-1)  # (B, L * K, ...)
        boxes = box_ops.decode(references, shifts, _STDS, sizes)
        sound = (box_ops.sides(boxes) > 0).all(dim=-1)
        rounds = _GPU_TRAINING_ROUNDS if training and boxes.is_cuda else None
        keep = box_ops.survivors(boxes.view(-1, K, 4), sound.view(-1, K), 0.7, rounds).view_as(sound)
        count = min(settings.train_proposals if training else settings.proposals, keep.shape[1])
        index = scores[..., 0].where(keep, -torch.inf).topk(count).indices
        return take(boxes, index), keep.gather(1, index)

    def _losses(
        self, anchors: Tensor, logits: Tensor, deltas: Tensor, sizes: Tensor, truth: Truth
    ) -> dict[str, Tensor]:
        if self.settings.inner_anchors:
            valid = ((anchors[:, :2] >= 0) & (anchors[:, 2:] < sizes[:, None])).all(dim=-1)
        else:
            valid = (anchors[:, :2] + anchors[:, 2:] <= 2 * sizes[:, None]).all(dim=-1)
        assigned = assign(anchors[None], valid, truth, positive_from=0.7, negative_below=0.3)
        samples = sample(anchors.expand(len(sizes), -1, -1), *assigned, _SAMPLES, _POSITIVES)
        positive, negative = samples.positive, samples.valid & ~samples.positive
        count = (positive.sum(dim=1).clamp(min=1) + negative.sum(dim=1).clamp(min=1)).sum()
        objectness = F.binary_cross_entropy_with_logits(
            logits.gather(1, samples.index), positive.float(), samples.valid.float(), reduction="sum"
        )
        regression = box_loss(take(deltas, samples.index), samples, truth, _STDS, beta=1 / 9)
        return {"proposal_class": objectness / count, "proposal_box": regression / count}


def box_loss(
    deltas: Tensor, samples: Samples, truth: Truth, stds: tuple[float, float], beta: float
) -> Tensor:
    """Smooth L1, summed over the positive samples."""
    wanted = box_ops.encode(samples.boxes, take(truth.boxes, samples.match), stds)
    errors = F.smooth_l1_loss(deltas, wanted, reduction="none", beta=beta)
    return errors.where(samples.positive[..., None], 0).sum()
