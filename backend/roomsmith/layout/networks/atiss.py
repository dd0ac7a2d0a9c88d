"""ATISS (Paschalidou et al., NeurIPS 2021), written from the paper's description.

It sees the floor as a mask, and neither doors nor windows. B rooms, N objects, K candidates, D channels.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...core.categories import ROOM_TYPES
from ..prefix import END, FIRST_ROOM_TYPE, FROM_FLOOR, OTHER, WALL, Prefix, Proposal
from . import mixture
from .interface import Ask, proposals, stacked
from .scenes import Scenes

_WINDOWS = (3.1, 6.2, 12.4)  # metres from the centre: the mask shows the smallest that holds the floor
_MASK = 64
_TALLEST, _LARGEST = 3.4, 5.0  # metres that map to 1: heights over the floor, and sizes
_HALF_BIN = 1 / 255
_GROUPS = (3, 1, 3)  # drawn in turn: position, yaw, size


@dataclass(frozen=True)
class AtissSettings:
    """The paper's size, 35 M parameters. Tokens are 8 codes wide."""

    code: int = 64
    layers: int = 4
    heads: int = 8
    resnet_width: int = 64


SHIPPED_SIZE = AtissSettings(code=22, resnet_width=20)


class FixedNorm(nn.Module):
    """Batch norm with its statistics held at 0 and 1."""

    def __init__(self, channels: int, gain: float = 1.0) -> None:
        super().__init__()
        self.gain = nn.Parameter(torch.full((channels, 1, 1), gain))
        self.bias = nn.Parameter(torch.zeros(channels, 1, 1))

    def forward(self, maps: Tensor) -> Tensor:
        return torch.addcmul(self.bias, maps, self.gain)


def _convolution(inputs: int, outputs: int, kernel: int, stride: int, gain: float = 1.0) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
    return nn.Sequential(layer, FixedNorm(outputs, gain))


class Residual(nn.Module):
    """ResNet's basic block. torchvision's is tied to 64 channels, which the shipped size cannot afford."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.branch = nn.Sequential(
            _convolution(inputs, outputs, 3, stride),
            nn.ReLU(),
            _convolution(outputs, outputs, 3, 1, gain=0.2),
        )
        self.shortcut = nn.Identity() if stride == 1 else _convolution(inputs, outputs, 1, stride)

    def forward(self, maps: Tensor) -> Tensor:
        return (self.branch(maps) + self.shortcut(maps)).relu()


class Atiss(nn.Module):
    precision = torch.float32
    frequencies: Tensor
    windows: Tensor

    def __init__(self, settings: AtissSettings) -> None:
        super().__init__()
        self.settings = settings
        code, width, base = settings.code, 8 * settings.code, settings.resnet_width
        channels = [base * factor for factor in (1, 1, 1, 2, 2, 4, 4, 8, 8)]
        self.layout_encoder = nn.Sequential(
            *(_convolution(1, base, 7, 2), nn.ReLU(), nn.MaxPool2d(3, 2, 1)),
            *map(Residual, channels, channels[1:]),
            *(
                nn.AdaptiveAvgPool2d(1),
                nn.Flatten(),
                nn.Linear(8 * base, width),
                nn.ReLU(),
                nn.Linear(width, code),
            ),
        )
        # The paper has a model for each room type. One code for the type and window lets ours serve all six.
        self.room = nn.Embedding(len(ROOM_TYPES) * len(_WINDOWS), code)
        self.floor_token, self.query = nn.Linear(code, width), nn.Parameter(torch.randn(width))
        self.register_buffer(
            "frequencies", math.tau * torch.logspace(0, 1, code // 2 + 1)[:-1], persistent=False
        )
        self.register_buffer("windows", torch.tensor(_WINDOWS), persistent=False)
        self.category_code, self.project = nn.Embedding(OTHER + 1, code), nn.Linear(width, width)
        layer = nn.TransformerEncoderLayer(width, settings.heads, 2 * width, 0.1, "gelu", batch_first=True)
        self.transformer = nn.TransformerEncoder(layer, settings.layers, nn.LayerNorm(width), False)
        self.category, self.chosen = nn.Linear(width, END + 1), nn.Embedding(END + 1, code)
        inputs = [width + code * known for known in (1, 1, 1, 4, 5, 5, 5)]
        self.scalars = nn.ModuleList(
            nn.Sequential(
                *(nn.Linear(d, 2 * d), nn.ReLU(), nn.Linear(2 * d, d), nn.ReLU()),
                nn.Linear(d, mixture.parameter_count(1)),
            )
            for d in inputs
        )

    def waves(self, scalars: Tensor) -> Tensor:
        angles = scalars[..., None] * self.frequencies
        return torch.cat([angles.sin(), angles.cos()], -1).flatten(-2)

    def encode_floor(self, scenes: Scenes) -> tuple[Tensor, Tensor]:
        """The floor's token (B, D), and the half width (B,) of the window that it was drawn in."""
        shell = int(scenes.shell.max())
        x, y, yaw, half, *_ = scenes.boxes[:, :shell].unbind(-1)
        half = half * (scenes.kinds[:, :shell] == WALL)
        dx, dy = half * yaw.cos(), half * yaw.sin()
        windows = self.windows
        reach = torch.maximum(x.abs() + dx.abs(), y.abs() + dy.abs()).masked_fill(half == 0, 0).amax(1)
        zoom = torch.bucketize(reach, windows[:-1])
        # A pixel is floor if the walls to its right wind round it; partly covered pixels are grey.
        steps = (torch.arange(2 * _MASK, device=x.device) + 0.5) / _MASK - 1
        lines = (windows[zoom][:, None] * steps)[..., None]  # (B, 2 x 64, 1)
        x, y, dx, dy = x[:, None], y[:, None], dx[:, None], dy[:, None]
        winding = -dy.sign() * ((lines - y).abs() < dy.abs())  # (B, 128 rows, walls)
        crossing = x + (lines - y) * dx / dy.where(dy.abs() > 1e-6, 1.0)
        pixel = (crossing / windows[zoom][:, None, None] + 1) * _MASK
        cover = (pixel[..., None] - 2 * torch.arange(_MASK, device=x.device)).clamp(0, 2) / 2
        mask = F.avg_pool2d((winding[..., None] * cover).sum(2)[:, None], (2, 1)).clamp(0, 1)
        room_type = scenes.kinds.gather(1, scenes.shell[:, None] - 1)[:, 0] - FIRST_ROOM_TYPE
        feature = self.layout_encoder(mask) + self.room(room_type * len(_WINDOWS) + zoom)
        return self.floor_token(feature), windows[zoom]

    def scaled(self, boxes: Tensor, window: Tensor) -> Tensor:
        """Position, yaw and size, each from -1 to 1: (B, N, 7)."""
        x, y, yaw, hx, hy, bottom, top = boxes.unbind(-1)
        turn = (yaw + 0.75 * math.pi) % math.tau / math.pi - 1  # the seam lies between quarter turns
        sizes = [2 * size / _LARGEST - 1 for size in (2 * hx, 2 * hy, top - bottom)]
        position = [x / window[:, None], y / window[:, None], (bottom + top) / _TALLEST - 1]
        return torch.stack([*position, turn, *sizes], -1).clamp(-1, 1)

    def state(self, floor: Tensor, kinds: Tensor, scalars: Tensor, shown: Tensor) -> Tensor:
        # No order encoding: the objects are a set. Only the query's output is read.
        objects = torch.cat(
            [self.category_code(kinds.clamp(max=OTHER)), self.waves(scalars)], -1
        )  # (B, N, D)
        tokens = torch.cat([self.query.expand(len(floor), 1, -1), floor[:, None], objects], 1)
        hidden = F.pad(~shown, (2, 0), value=False)
        return self.transformer(self.project(tokens), src_key_padding_mask=hidden)[:, 0]  # (B, D)

    def log_likelihoods(self, scenes: Scenes, target: Tensor) -> tuple[Tensor, Tensor]:
        """Of the category and placement (B,) of the token at `target`, given the pieces before it."""
        floor, window = self.encode_floor(scenes)
        scalars, first = self.scaled(scenes.boxes, window), int(scenes.shell.min())
        shown = scenes.pieces & (scenes.places < target[:, None])
        state = self.state(floor, scenes.kinds[:, first:], scalars[:, first:], shown[:, first:])
        kind = scenes.kinds.gather(1, target[:, None])[:, 0].clamp(max=END)
        category = -F.cross_entropy(self.category(state), kind, reduction="none")
        state, heads = torch.cat([state, self.chosen(kind)], -1), iter(self.scalars)
        placement = torch.zeros_like(category)
        for group in scalars.take_along_dim(target[:, None, None], 1)[:, 0].split(_GROUPS, -1):
            for value in group.split(1, -1):
                placement = placement + mixture.log_likelihood(next(heads)(state), value, _HALF_BIN)
            state = torch.cat([state, self.waves(group)], -1)
        return category, placement * (kind < END)

    def loss(self, scenes: Scenes) -> Tensor:
        """A random order, a random number of objects shown, and one target: the next, or the end."""
        count = scenes.pieces.sum(1)
        scenes, _ = scenes.shuffled(torch.full_like(count, 2))
        target = scenes.shell + (torch.rand(count.shape, device=count.device) * (count + 1)).long()
        category, placement = self.log_likelihoods(scenes, target)
        return -((category + placement) * (scenes.kinds.gather(1, target[:, None])[:, 0] != OTHER)).mean()

    def last_likelihood(self, scenes: Scenes) -> Tensor:
        return self.log_likelihoods(scenes, scenes.present.sum(1) - 1)[1]


class AtissSession:
    """Attention runs both ways, so only the floor's token can be kept from step to step."""

    def __init__(self, network: Atiss) -> None:
        self.network = network
        self.floors: dict[int, tuple[Prefix, Tensor, Tensor]] = {}

    def propose(self, asks: Sequence[Ask]) -> list[list[Proposal]]:
        # One room at a time, as in the paper, which also makes each room independent of its batch.
        return [self._propose(slot, ask) for slot, ask in enumerate(asks)]

    def _propose(self, slot: int, ask: Ask) -> list[Proposal]:
        network, prefix = self.network, ask.prefix
        scenes = Scenes.of([prefix], network.query)
        if slot not in self.floors or self.floors[slot][0].frame is not prefix.frame:
            self.floors[slot] = (prefix, *network.encode_floor(scenes))
        _, floor, window = self.floors[slot]
        kinds, scalars = (
            scenes.kinds[:, prefix.shell :],
            network.scaled(scenes.boxes[:, prefix.shell :], window),
        )
        state = network.state(floor, kinds, scalars, torch.ones_like(kinds, dtype=torch.bool))[:, None]
        bias, noise = stacked([ask], state)
        kind = mixture.choose(network.category(state) + bias, noise[:, :1, :1])  # (1, 1)
        state = torch.cat([state, network.chosen(kind)], -1).expand(*noise.shape[:2], -1)  # (1, K, ...)
        heads, dice, values = iter(network.scalars), iter(noise[..., 2:].split(2, -1)), []
        for count in _GROUPS:
            drawn = [mixture.sample(next(heads)(state), next(dice)) for _ in range(count)]
            values.append(torch.cat(drawn, -1).clamp(-1, 1))
            state = torch.cat([state, network.waves(values[-1])], -1)
        position, turn, size = values
        size = (size + 1) * _LARGEST / 2
        bottom = (position[..., 2:] + 1) * _TALLEST / 2 - size[..., 2:] / 2
        absolute = torch.cat([position[..., :2] * window, bottom, (turn + 0.25) * math.pi, size], -1)
        # The anchor is the room's own token, so offsets are plain coordinates.
        choices = torch.cat([kind, kind.new_tensor([[prefix.shell - 1, 0, 0, FROM_FLOOR]])], -1)
        return proposals(choices.expand(*noise.shape[:2], 5), absolute)[0]
