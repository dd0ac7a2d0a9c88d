"""Hybrid Task Cascade (Chen et al., 2019): the shared features, one stage's two branches, testing, training.

With P for pooling, x the pyramid, S the semantic branch and r the boxes, stage t of the paper's section 3 is

    r[t] = B[t](P(x, r[t-1]) + P(S(x), r[t-1]))      the box branch
    m[t] = M[t](P(x, r[t]) + P(S(x), r[t]), f[t-1])   the mask branch, on the boxes that were just refined

where f[t-1] are the features of the mask branch before it, on the same boxes.

B images, R boxes an image, C channels, K classes. Boxes are in pixels of the network's input.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from . import boxes as box_ops
from .backbones import build_backbone
from .heads import BOX_GRID, BoxHead, MaskHead, Pyramid, SemanticHead
from .matching import Samples, Truth, mask_targets, sample_with_truth
from .pooling import Pooler
from .proposals import Proposer, box_loss
from .settings import Settings

SIZE_STEP = 32  # pixels: inputs are padded to a multiple of the backbone's largest stride
IGNORED = 255  # in semantic maps


@dataclass(frozen=True, slots=True)
class Stage:
    iou: float  # from which a candidate is positive
    stds: tuple[float, float]  # of the deltas for position and for size
    weight: float  # of its losses


STAGES = (Stage(0.5, (0.1, 0.2), 1.0), Stage(0.6, (0.05, 0.1), 0.5), Stage(0.7, (0.033, 0.067), 0.25))


@dataclass(frozen=True, slots=True)
class Instances:
    """What was found in one image, best first."""

    boxes: Tensor  # (D, 4)
    scores: Tensor  # (D,)
    labels: Tensor  # (D,) among the settings' classes
    masks: Tensor  # (D, M, M) probabilities, over each box


class Regions:
    """A batch's features, ready to be pooled for any boxes."""

    def __init__(self, levels: Sequence[Tensor], semantic: Tensor | None) -> None:
        self.pyramid = Pooler(levels[:4], stride=4)
        self.semantic = None if semantic is None else Pooler([semantic], stride=8)

    def pool(self, boxes: Tensor, bins: int, merge: int = 1) -> Tensor:
        """(B * R, bins, bins, C). For boxes, the paper pools the semantic map finer and then merges bins."""
        pooled = self.pyramid(boxes, bins)
        return pooled if self.semantic is None else pooled.add_(self.semantic(boxes, bins, merge))


class HTC(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        C, K = settings.channels, len(settings.classes)
        self.backbone = build_backbone(settings.backbone)
        if settings.frozen_backbone:
            for parameter in self.backbone.pretrained_rates():
                parameter.requires_grad_(False)
        self.pyramid = Pyramid(self.backbone.widths, C)
        self.proposer = Proposer(settings)
        self.semantic = SemanticHead(C, settings.semantic_classes) if settings.semantic else None
        self.box_heads = nn.ModuleList(BoxHead(C, settings.box_hidden, K) for _ in STAGES)
        self.mask_heads = nn.ModuleList(
            MaskHead(C, K if settings.class_masks else 1, follows=settings.mask_flow and number > 0)
            for number in range(len(STAGES))
        )
        self.mean: Tensor
        self.std: Tensor
        for name, values in (("mean", [123.675, 116.28, 103.53]), ("std", [58.395, 57.12, 57.375])):
            self.register_buffer(name, torch.tensor(values, device="cpu")[:, None, None], persistent=False)
        self.to(memory_format=torch.channels_last)

    def _features(self, images: Tensor, sizes: Tensor) -> tuple[list[Tensor], Regions, Tensor | None]:
        """The pyramid, the regions, and the semantic branch's fused map."""
        rows = torch.arange(images.shape[2], device=images.device) < sizes[:, 1:]
        columns = torch.arange(images.shape[3], device=images.device) < sizes[:, :1]
        inside = rows[:, None, :, None] & columns[:, None, None, :]
        normalised = ((images - self.mean) / self.std * inside).contiguous(memory_format=torch.channels_last)
        levels = self.pyramid(self.backbone(normalised))
        if self.semantic is None:
            return levels, Regions(levels, None), None
        fused = self.semantic(levels)
        return levels, Regions(levels, self.semantic.embedding(fused)), fused

    def _refine(
        self, stage: int, regions: Regions, boxes: Tensor, sizes: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One box head's (B, R, K + 1) logits, its (B, R, 4) deltas, and the boxes that they lead to."""
        logits, deltas = self.box_heads[stage](regions.pool(boxes, BOX_GRID, merge=2))
        logits, deltas = logits.unflatten(0, boxes.shape[:2]), deltas.view_as(boxes)
        return logits, deltas, box_ops.decode(boxes, deltas.detach(), STAGES[stage].stds, sizes)

    def _mask_logits(
        self, pooled: Tensor, owners: Tensor | None, labels: Tensor, stages: range
    ) -> Iterator[Tensor]:
        """These stages' masks, one for each label, of its own pooled box or the one that `owners` names.

        With information flow, the earlier stages' convolutions run too.
        """
        features = None
        first = 0 if self.settings.mask_flow else stages.start
        for number, head in islice(enumerate(self.mask_heads), first, stages.stop):
            assert isinstance(head, MaskHead)
            features = head(pooled.permute(0, 3, 1, 2), features)
            if number in stages:
                yield head.masks(features if owners is None else features[owners], labels)

    @torch.inference_mode()
    def detect(self, images: Tensor, sizes: Tensor, threshold: float) -> list[Instances]:
        """`images` is (B, 3, H, W) RGB from 0 to 255, `sizes` (B, 2) their unpadded widths and heights."""
        levels, regions, _ = self._features(images, sizes)
        boxes, valid, _ = self.proposer(levels, sizes)
        count = max(1, int(valid.sum(dim=1).max()))
        boxes, valid = boxes[:, :count], valid[:, :count]
        votes = []
        for stage in range(len(STAGES)):
            logits, _, boxes = self._refine(stage, regions, boxes, sizes)
            votes.append(logits)
        scores = torch.stack(votes).mean(dim=0).softmax(dim=-1)[..., :-1] * valid[..., None]
        best = [
            box_ops.best_of_each_class(*image, threshold, 0.5, self.settings.detections)
            for image in zip(boxes, scores, strict=True)
        ]
        counts = [len(rows) for rows, _ in best]
        image = torch.arange(len(best)).repeat_interleave(torch.tensor(counts)).to(boxes.device)
        rows, labels = map(torch.cat, zip(*best, strict=True))
        masks = self._masks(regions, boxes, image, rows, labels)
        found = (boxes[image, rows], scores[image, rows, labels], labels, masks)
        return [Instances(*own) for own in zip(*(part.split(counts) for part in found), strict=True)]

    def _masks(self, regions: Regions, boxes: Tensor, image: Tensor, rows: Tensor, labels: Tensor) -> Tensor:
        """Those of `boxes[image, rows]`. A box that is found as several classes is computed once."""
        grid = self.settings.mask_grid
        if not len(labels):
            return boxes.new_zeros(0, 2 * grid, 2 * grid)
        chosen = torch.zeros_like(boxes[..., 0], dtype=torch.bool)
        chosen[image, rows] = True
        padded = nn.utils.rnn.pad_sequence([own[keep] for own, keep in zip(boxes, chosen, strict=True)], True)
        owners = image * padded.shape[1] + chosen.cumsum(dim=1)[image, rows] - 1
        stages = range(0 if self.settings.average_masks else len(STAGES) - 1, len(STAGES))
        logits = self._mask_logits(regions.pool(padded, grid), owners, labels, stages)
        return torch.stack(list(logits)).sigmoid().mean(dim=0)

    def forward(self, images: Tensor, sizes: Tensor, truth: Truth) -> dict[str, Tensor]:
        """The weighted losses of a batch. On a GPU, nothing here waits for a result."""
        settings = self.settings
        levels, regions, fused = self._features(images, sizes)
        boxes, valid, losses = self.proposer(levels, sizes, truth)
        if self.semantic is not None and self.semantic.logits is not None and truth.semantic is not None:
            logits = self.semantic.logits(fused).float()
            errors = F.cross_entropy(logits, truth.semantic.long(), ignore_index=IGNORED, reduction="none")
            losses["semantic"] = settings.semantic_weight * errors.mean()

        for number, stage in enumerate(STAGES):
            quota = (stage.iou, settings.samples, settings.positives)
            samples = sample_with_truth(boxes, valid, truth, *quota)
            logits, deltas, boxes = self._refine(number, regions, samples.boxes, sizes)
            labels = truth.labels.gather(1, samples.match).where(samples.positive, len(settings.classes))
            errors = F.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="none")
            share = stage.weight / samples.valid.sum().clamp(min=1)
            losses[f"class{number}"] = share * (errors * samples.valid.flatten()).sum()
            losses[f"box{number}"] = share * box_loss(deltas, samples, truth, stage.stds, settings.box_beta)

            valid = samples.valid & (samples.index >= truth.labels.shape[1])  # without the true boxes
            if settings.interleaved:
                samples = sample_with_truth(boxes, valid, truth, *quota)
            losses[f"mask{number}"] = stage.weight * self._mask_loss(number, regions, samples, truth)
        return losses

    def _mask_loss(self, stage: int, regions: Regions, samples: Samples, truth: Truth) -> Tensor:
        count, grid = self.settings.mask_samples, self.settings.mask_grid
        if not samples.boxes.is_cuda:  # where waiting is free, padding is not worth computing
            count = min(count, max(1, int(samples.positive.sum(dim=1).max())))
        boxes, match = samples.boxes[:, :count], samples.match[:, :count]
        positive, labels = samples.positive[:, :count].flatten(), truth.labels.gather(1, match).flatten()
        wanted = mask_targets(boxes, match, truth, 2 * grid)
        (logits,) = self._mask_logits(regions.pool(boxes, grid), None, labels, range(stage, stage + 1))
        errors = F.binary_cross_entropy_with_logits(logits, wanted, reduction="none").mean(dim=(1, 2))
        return (errors * positive).sum() / positive.sum().clamp(min=1)
