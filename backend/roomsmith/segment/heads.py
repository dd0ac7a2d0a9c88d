"""The layers between the backbone and the answers. Maps are (B, C, H, W), stored channels last."""

from collections.abc import Sequence
from typing import TypeVar

import torch
import torch.nn.functional as F
from torch import Tensor, nn

BOX_GRID = 7

Layer = TypeVar("Layer", nn.Conv2d, nn.Linear)


def initialised(layer: Layer, std: float | None = None) -> Layer:
    """With no bias, and normal weights of this std, or else Xavier's."""
    if std is None:
        nn.init.xavier_uniform_(layer.weight)
    else:
        nn.init.normal_(layer.weight, std=std)
    assert layer.bias is not None
    nn.init.zeros_(layer.bias)
    return layer


class Rectified(nn.Module):
    """A convolution that keeps the map's shape, and a ReLU."""

    def __init__(self, channels: int, kernel: int) -> None:
        super().__init__()
        kaiming = (2 / channels) ** 0.5 / kernel
        self.conv = initialised(nn.Conv2d(channels, channels, kernel, padding=kernel // 2), kaiming)

    def forward(self, x: Tensor) -> Tensor:
        return self.conv(x).relu_()


class Pyramid(nn.Module):
    """FPN (Lin et al., 2017): C2 to C5 in, P2 to P6 out."""

    def __init__(self, widths: Sequence[int], channels: int) -> None:
        super().__init__()
        self.laterals = nn.ModuleList(initialised(nn.Conv2d(width, channels, 1)) for width in widths)
        self.outputs = nn.ModuleList(initialised(nn.Conv2d(channels, channels, 3, padding=1)) for _ in widths)

    def forward(self, maps: Sequence[Tensor]) -> list[Tensor]:
        sums = [lateral(level) for lateral, level in zip(self.laterals, maps, strict=True)]
        for n in reversed(range(len(sums) - 1)):
            sums[n] += F.interpolate(sums[n + 1], sums[n].shape[2:]).to(sums[n].dtype)
        levels = [output(level) for output, level in zip(self.outputs, sums, strict=True)]
        return [*levels, F.max_pool2d(levels[-1], 1, stride=2)]


class SemanticHead(nn.Module):
    """Fuses the pyramid at stride 8. `embedding` of that serves boxes and masks, `logits` only the loss."""

    def __init__(self, channels: int, classes: int) -> None:
        super().__init__()
        self.laterals = nn.ModuleList(Rectified(channels, 1) for _ in range(5))
        self.convs = nn.Sequential(*(Rectified(channels, 3) for _ in range(4)))
        self.embedding = Rectified(channels, 1)
        self.logits = initialised(nn.Conv2d(channels, classes, 1), 0.01) if classes else None

    def forward(self, levels: Sequence[Tensor]) -> Tensor:
        fused = self.laterals[1](levels[1])
        for n in (0, 2, 3, 4):
            resized = F.interpolate(levels[n], fused.shape[2:], mode="bilinear", align_corners=True)
            fused = fused + self.laterals[n](resized)
        return self.convs(fused)


class BoxHead(nn.Module):
    def __init__(self, channels: int, hidden: int, classes: int) -> None:
        super().__init__()
        self.fc1 = initialised(nn.Linear(BOX_GRID**2 * channels, hidden))
        self.fc2 = initialised(nn.Linear(hidden, hidden))
        self.logits = initialised(nn.Linear(hidden, classes + 1), 0.01)  # the background is the last
        self.deltas = initialised(nn.Linear(hidden, 4), 0.001)

    def forward(self, pooled: Tensor) -> tuple[Tensor, Tensor]:
        x = pooled.flatten(1)  # from (R, 7, 7, C)
        for layer in (self.fc1, self.fc2):
            x = _multiplied(x, layer).relu_()
        return self.logits(x).float(), self.deltas(x).float()


def _multiplied(x: Tensor, layer: nn.Linear) -> Tensor:
    """In fp32, torch would use MKL, which takes twice as long as oneDNN on AMD's processors."""
    if x.is_cpu and torch.backends.mkldnn.is_available() and not torch.is_autocast_enabled("cpu"):
        return layer(x.to_mkldnn()).to_dense()
    return layer(x)


class MaskHead(nn.Module):
    def __init__(self, channels: int, classes: int, follows: bool) -> None:
        super().__init__()
        self.flow = Rectified(channels, 1) if follows else None
        self.convs = nn.Sequential(*(Rectified(channels, 3) for _ in range(4)))
        self.enlarge = nn.ConvTranspose2d(channels, channels, 2, stride=2)
        self.logits = nn.Conv2d(channels, classes, 1)

    def forward(self, pooled: Tensor, earlier: Tensor | None) -> Tensor:
        """(R, C, N, N) features, from the pooled ones and those of the stage before."""
        return self.convs(pooled if self.flow is None else pooled + self.flow(earlier))

    def masks(self, features: Tensor, labels: Tensor) -> Tensor:
        """(R, 2N, 2N) logits, of each box's own class alone."""
        cells = self.enlarge(features).relu_().permute(0, 2, 3, 1)  # (R, 2N, 2N, C)
        channel = labels.clamp(0, self.logits.out_channels - 1)
        assert self.logits.bias is not None
        logits = cells.flatten(1, 2) @ self.logits.weight.index_select(0, channel)[..., 0]
        return logits.float().view(cells.shape[:3]) + self.logits.bias.index_select(0, channel)[:, None, None]
