"""RoIAlign (aligned, adaptive sampling) on a feature pyramid, in plain tensor operations.

Bilinear samples on a grid are separable: a bin is `row weights @ map @ column weights`. A GPU does that
for a whole batch as dense products of fixed shape. A CPU adds up only the cells whose weight is not zero.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import torch
import torch.nn.functional as F
from torch import Tensor

from .boxes import area, sides

_FINEST_SIDE = 56  # pixels: boxes under twice this side are pooled from the finest level


def axis_weights(boxes: Tensor, extent: Tensor, bins: int, length: int) -> Tensor:
    """The share of each column and of each row in each bin, as (..., 2, bins, length).

    `boxes` are (..., 4) in cells of a map whose width and height are `extent`, (..., 2), at most `length`.
    """
    start = (boxes[..., :2] - 0.5)[..., None, None]
    step = (sides(boxes) / bins)[..., None, None]
    last = extent[..., None, None] - 1
    count = step.ceil()
    sample = torch.arange(math.ceil(length / bins) + 1, device=boxes.device)
    spacing = step / count.clamp(min=1)
    position = start + torch.arange(bins, device=boxes.device)[:, None] * step + (sample + 0.5) * spacing
    share = ((sample < count) & (position >= -1) & (position <= last + 1)) / count.clamp(min=1)
    position = position.nan_to_num().clamp(min=0).minimum(last)  # (..., 2, bins, samples)
    below = position.floor()
    upper_share = (position - below) * share
    weights = share.new_zeros(*position.shape[:-1], length)
    weights.scatter_add_(-1, below.long(), share - upper_share)
    return weights.scatter_add_(-1, (below + 1).minimum(last).long(), upper_share)


class Pooler:
    """Pools boxes from (B, C, H, W) maps whose strides double from `stride` on. Made once for a batch."""

    def __init__(self, maps: Sequence[Tensor], stride: int) -> None:
        self.maps = [level.permute(0, 2, 3, 1).contiguous() for level in maps]  # (B, H, W, C)
        self.stride = stride
        self.dense = maps[0].device.type != "cpu"
        extents = torch.tensor([(level.shape[3], level.shape[2]) for level in maps], dtype=torch.float32)
        self.extents = extents.to(maps[0].device, non_blocking=maps[0].is_cuda)

    @cached_property
    def table(self) -> Tensor:
        return torch.cat([level.flatten(1, 2) for level in self.maps], dim=1)  # (B, cells, C)

    def __call__(self, boxes: Tensor, bins: int, merge: int = 1) -> Tensor:
        """(B, R, 4) boxes give (B * R, bins, bins, C). Each bin is the mean of `merge`² smaller ones."""
        level = (area(boxes).sqrt() / _FINEST_SIDE + 1e-6).log2().floor().nan_to_num()
        level = level.clamp(0, len(self.maps) - 1).long()
        cells = boxes / (self.stride * 2**level)[..., None]
        weights = axis_weights(cells, self.extents[level], bins * merge, max(self.maps[0].shape[1:3]))
        if merge > 1:
            weights = weights.unflatten(-2, (bins, merge)).mean(dim=-2)
        with torch.autocast(boxes.device.type, enabled=False):
            return self.multiply(weights, level) if self.dense else self.gather(weights, level)

    def multiply(self, weights: Tensor, level: Tensor) -> Tensor:
        # B images, R boxes, N bins a side. Each box is pooled from every level, with zeros off its own.
        B, R, _, N, _ = weights.shape
        columns, rows = weights.to(self.maps[0].dtype).unbind(2)  # (B, R, N, length)
        pooled = None
        for index, features in enumerate(self.maps):
            _, H, W, C = features.shape
            own = rows[..., :H] * (level == index)[..., None, None]
            strips = torch.bmm(own.reshape(B, R * N, H), features.view(B, H, W * C)).view(B * R * N, W, C)
            across = columns[:, :, None, :, :W].expand(B, R, N, N, W).reshape(B * R * N, N, W)
            part = torch.bmm(across, strips)  # (B * R * N, N, C)
            pooled = part if pooled is None else pooled + part
        assert pooled is not None
        return pooled.view(B * R, N, N, -1)

    def gather(self, weights: Tensor, level: Tensor) -> Tensor:
        B, R, _, N, length = weights.shape
        widths, heights = self.extents.int().unbind(1)
        level_start = (widths * heights).cumsum(0) - widths * heights
        start = (level_start[level] + torch.arange(B)[:, None] * self.table.shape[1]).flatten().int()
        width, weights = widths[level].flatten(), weights.flatten(0, 1)  # (B * R, 2, N, length)
        used = weights > 0
        first = used.max(dim=-1).indices
        spans = used.sum(dim=-1).amax(dim=-1).clamp(min=1)  # (B * R, 2): the most cells that a bin touches
        first = first.minimum((self.extents[level].flatten(0, 1).long() - spans)[..., None])

        # Boxes with equal spans are one block of bags of equal size.
        kinds, order = (spans[:, 0] * (length + 1) + spans[:, 1]).sort(stable=True)
        indices, shares = [], []
        for group in order.split(kinds.unique_consecutive(return_counts=True)[1].tolist()):
            across, down = spans[group[0]].tolist()
            x = first[group, 0, :, None] + torch.arange(across)  # (G, N, across)
            y = first[group, 1, :, None] + torch.arange(down)
            x_share, y_share = weights[group, 0].gather(-1, x), weights[group, 1].gather(-1, y)
            row_start = y.int() * width[group, None, None] + start[group, None, None]
            indices.append((row_start[:, :, None, :, None] + x.int()[:, None, :, None, :]).flatten())
            shares.append((y_share[:, :, None, :, None] * x_share[:, None, :, None, :]).flatten())
        sizes = spans[order].prod(dim=1).repeat_interleave(N * N)
        pooled = F.embedding_bag(
            torch.cat(indices),
            self.table.flatten(0, 1),
            (sizes.cumsum(0) - sizes).int(),
            mode="sum",
            per_sample_weights=torch.cat(shares).to(self.table.dtype),
        )
        return pooled.view(B * R, N, N, -1).index_select(0, order.argsort())
