"""Batches of token sequences, and the ways in which training varies them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from ..prefix import PADDING, Prefix


def sent(array: np.ndarray, like: Tensor) -> Tensor:
    """In the precision and on the device of `like`. It is cast first, since MPS takes no doubles."""
    return torch.from_numpy(array).to(like.dtype).to(like.device)


@dataclass(frozen=True)
class Scenes:
    """B rooms of T tokens: the shell, whose last token stands for the room, then pieces, then padding."""

    kinds: Tensor  # (B, T)
    on: Tensor  # (B, T): the support's token, or -1
    boxes: Tensor  # (B, T, 7): x, y, yaw, half width, half depth, bottom, top
    shell: Tensor  # (B,): how many tokens the shell has
    facts: Tensor  # (B, 3): area, ceiling and fullness, each about 0 for a usual room

    @classmethod
    def of(cls, prefixes: Sequence[Prefix], like: Tensor) -> "Scenes":
        """With the device and precision of `like`."""
        tokens = np.zeros((len(prefixes), max(len(prefix.tokens) for prefix in prefixes), 9))
        tokens[..., :2] = PADDING, -1
        for row, prefix in zip(tokens, prefixes, strict=True):
            row[: len(prefix.tokens)] = prefix.tokens
        heads = np.array([(prefix.shell, *prefix.facts) for prefix in prefixes])
        return cls.of_arrays(sent(tokens, like), sent(heads, like))

    @classmethod
    def of_arrays(cls, tokens: Tensor, heads: Tensor) -> "Scenes":
        return cls(
            tokens[..., 0].long(), tokens[..., 1].long(), tokens[..., 2:], heads[:, 0].long(), heads[:, 1:]
        )

    @property
    def places(self) -> Tensor:
        return torch.arange(self.kinds.shape[1], device=self.kinds.device)

    @property
    def present(self) -> Tensor:
        return self.kinds != PADDING

    @property
    def pieces(self) -> Tensor:
        return self.present & (self.places >= self.shell[:, None])

    @property
    def room_token(self) -> Tensor:
        return self.places == self.shell[:, None] - 1

    def turned(self) -> "Scenes":
        """Each room mirrored or not, and turned by some quarter turns."""
        count, device = len(self.kinds), self.kinds.device
        mirror = torch.randint(2, (count, 1), device=device) * 2 - 1
        angle = torch.randint(4, (count, 1), device=device) * (math.pi / 2)
        x, y, yaw, *rest = self.boxes.unbind(-1)
        cos, sin, x = angle.cos(), angle.sin(), x * mirror
        yaw = (yaw * mirror + angle).masked_fill(self.room_token, 0.0)
        return replace(self, boxes=torch.stack([x * cos - y * sin, x * sin + y * cos, yaw, *rest], -1))

    def shuffled(self, share: Tensor) -> tuple["Scenes", Tensor]:
        """Moves about `share` (B,) of each room's pieces to the front in a random order, supports first.

        Also returns which tokens were moved, (B, T).
        """
        keys = torch.rand(self.kinds.shape, device=self.kinds.device)
        for _ in range(2):
            keys = torch.where(self.on < 0, keys, keys.maximum(keys.gather(1, self.on.clamp(min=0)) + 1e-4))
        moved = self.pieces & (keys < share[:, None])
        ranks = torch.where(self.places < self.shell[:, None], self.places - 1000, self.places + 2)
        order = torch.where(moved, keys, ranks).argsort(1)
        on = self.on.gather(1, order)
        on = torch.where(on < 0, on, order.argsort(1).gather(1, on.clamp(min=0)))
        boxes = self.boxes.take_along_dim(order[..., None], 1)
        return replace(self, kinds=self.kinds.gather(1, order), on=on, boxes=boxes), moved.gather(1, order)
