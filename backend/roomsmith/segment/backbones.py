"""Backbones: a normalised image in, feature maps of strides 4, 8, 16 and 32 out."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class ResNet(nn.Module):
    """torchvision's, with its stem and first stage frozen, and BatchNorm at its stored statistics."""

    def __init__(self, name: str) -> None:
        from torchvision.models import (
            resnet18,
            resnet50,
        )  # slow to import, and the shipped weights do without

        super().__init__()
        whole = {"resnet18": resnet18, "resnet50": resnet50}[name]()
        self.conv1, self.bn1 = whole.conv1, whole.bn1
        self.layer1, self.layer2 = whole.layer1, whole.layer2
        self.layer3, self.layer4 = whole.layer3, whole.layer4
        self.widths = [whole.fc.in_features // share for share in (8, 4, 2, 1)]
        for frozen in (self.conv1, self.bn1, self.layer1):
            frozen.requires_grad_(False)

    def forward(self, images: Tensor) -> list[Tensor]:
        x = F.max_pool2d(_folded(images, self.conv1, self.bn1).relu_(), 3, stride=2, padding=1)
        maps = []
        for layer in (self.layer1, self.layer2, self.layer3, self.layer4):
            for block in layer:
                y = _folded(_folded(x, block.conv1, block.bn1).relu_(), block.conv2, block.bn2)
                if hasattr(block, "conv3"):
                    y = _folded(y.relu_(), block.conv3, block.bn3)
                x = y.add_(_folded(x, *block.downsample) if block.downsample else x).relu_()
            maps.append(x)
        return maps

    def pretrained_rates(self) -> dict[nn.Parameter, float]:
        """The pretrained parameters, each with its share of the learning rate."""
        return dict.fromkeys(self.parameters(), 0.08)


def _folded(x: Tensor, conv: nn.Conv2d, norm: nn.BatchNorm2d) -> Tensor:
    """Scaling the kernel costs far less than normalising the map."""
    assert norm.running_mean is not None and norm.running_var is not None
    scale = norm.weight * (norm.running_var + norm.eps).rsqrt()
    bias = norm.bias - norm.running_mean * scale
    return F.conv2d(x, conv.weight * scale[:, None, None, None], bias, conv.stride, conv.padding)


def _attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    if query.is_cpu and query.dtype == torch.bfloat16:  # torch's fused kernel takes over twice as long there
        images = zip(query * query.shape[-1] ** -0.5, key, value, strict=True)
        return torch.stack([(q @ k.mT).softmax(dim=-1) @ v for q, k, v in images])
    return F.scaled_dot_product_attention(query, key, value)


class Block(nn.Module):
    def __init__(self, width: int, drop_rate: float) -> None:
        super().__init__()
        self.drop_rate = drop_rate
        self.norm1, self.norm2 = nn.LayerNorm(width, eps=1e-6), nn.LayerNorm(width, eps=1e-6)
        self.qkv, self.project = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.fc1, self.fc2 = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.gain1, self.gain2 = nn.Parameter(torch.ones(width)), nn.Parameter(torch.ones(width))

    def forward(self, x: Tensor) -> Tensor:
        B, T, D = x.shape
        query, key, value = self.qkv(self.norm1(x)).view(B, T, 3, -1, 64).permute(2, 0, 3, 1, 4)
        attended = _attend(query, key, value).transpose(1, 2).reshape(B, T, D)
        x = x.addcmul(self.project(attended), self._dropped(self.gain1, B))
        return x.addcmul(self.fc2(F.gelu(self.fc1(self.norm2(x)))), self._dropped(self.gain2, B))

    def _dropped(self, gain: Tensor, images: int) -> Tensor:
        """Stochastic depth: in training, some images skip the branch."""
        if self.training and gain.requires_grad:
            return gain * F.dropout(gain.new_ones(images, 1, 1), self.drop_rate)
        return gain


class Dinov2(nn.Module):
    """DINOv2's ViT-S/14 (Oquab et al., 2023), beside a small convolutional stem for the fine detail."""

    WIDTH, DEPTH, PATCH, GRID = 384, 12, 14, 37

    def __init__(self) -> None:
        super().__init__()
        width = self.WIDTH
        self.patches = nn.Conv2d(3, width, self.PATCH, stride=self.PATCH)
        self.class_token = nn.Parameter(torch.zeros(1, 1, width))
        self.positions = nn.Parameter(nn.init.normal_(torch.empty(self.GRID**2, width), std=0.02))
        self.blocks = nn.ModuleList(Block(width, 0.1 * (1 + n) / self.DEPTH) for n in range(self.DEPTH))

        self.norms = nn.ModuleList(nn.LayerNorm(width, eps=1e-6) for _ in range(3))
        self.stem4 = nn.Sequential(*_stem_layer(3, 24, 2), *_stem_layer(24, 48, 2), *_stem_layer(48, 48, 1))
        self.stem8 = nn.Sequential(*_stem_layer(48, 64, 2))
        self.enlarge = nn.ConvTranspose2d(2 * width, 96, 2, stride=2)
        self.widths = [48, 64 + 96, 2 * width, width]

    def forward(self, images: Tensor) -> list[Tensor]:
        B, rows, columns = len(images), images.shape[2] // 16, images.shape[3] // 16
        # Reduced so that one patch is 16 of the image's pixels, as the pyramid's strides need.
        reduced = F.interpolate(images, (rows * self.PATCH, columns * self.PATCH), mode="bilinear")
        grid = self.positions.view(1, self.GRID, self.GRID, -1).permute(0, 3, 1, 2)
        x = self.patches(reduced) + F.interpolate(grid, (rows, columns), mode="bilinear")
        x = torch.cat([self.class_token.expand(B, -1, -1), x.flatten(2).mT], dim=1)  # (B, 1 + patches, D)
        taps = []
        for number, block in enumerate(self.blocks, 1):
            x = block(x)
            if number in (5, 9, 12):
                taps.append(x[:, 1:])
        fine = self.stem4(images)
        early, middle, late = (
            norm(tap).to(fine.dtype).view(B, rows, columns, -1).permute(0, 3, 1, 2)
            for norm, tap in zip(self.norms, taps, strict=True)
        )
        enlarged = self.enlarge(torch.cat([early, late], dim=1))
        coarse = F.avg_pool2d(late, 2)
        return [fine, torch.cat([self.stem8(fine), enlarged], 1), torch.cat([middle, late], 1), coarse]

    def pretrained_rates(self) -> dict[nn.Parameter, float]:
        """Lower towards the input: what the early layers learnt from photos, renders cannot teach again."""
        embedding = [*self.patches.parameters(), self.class_token, self.positions]
        layers = [embedding, *(list(block.parameters()) for block in self.blocks)]
        return {p: 0.02 * 0.8 ** (self.DEPTH - depth) for depth, layer in enumerate(layers) for p in layer}


def _stem_layer(inputs: int, outputs: int, stride: int) -> tuple[nn.Module, nn.Module]:
    # A kernel of 4 keeps the cells centred where RoIAlign takes them to be.
    conv = nn.Conv2d(inputs, outputs, 2 + stride, stride, padding=1)
    nn.init.kaiming_normal_(conv.weight, nonlinearity="relu")
    return conv, nn.ReLU(inplace=True)


def build_backbone(name: str) -> ResNet | Dinov2:
    return Dinov2() if name == "dinov2_small" else ResNet(name)
