"""What the sampler and the training loop ask of a layout network."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from ..prefix import KINDS, Prefix, Proposal
from .scenes import sent

NOISE = 16  # uniform numbers that one proposal uses up


class Ask(NamedTuple):
    """A request for K placements of one category, which the network draws from `allowed`."""

    prefix: Prefix  # between two asks it may grow; after any other change it is a new object
    allowed: np.ndarray  # (categories + 1,) bool, the last for "end"
    any_order: bool  # some piece that the room lacks, rather than the next in a designer's order
    noise: np.ndarray  # (K, NOISE), from the room's own random stream
    daring: float = 1.0  # above 1, unlikely anchors and alignments are drawn more often


class Session(Protocol):
    def propose(self, asks: Sequence[Ask]) -> list[list[Proposal]]:
        """Keeping a room at the same place in the list lets the network reuse its work."""


def stacked(asks: Sequence[Ask], like: Tensor) -> tuple[Tensor, Tensor]:
    """The bias (B, 1, END + 1) that bars categories, and the noise (B, K, NOISE)."""
    bias = np.where([ask.allowed for ask in asks], 0.0, -np.inf)[:, None]
    return sent(bias, like), sent(np.array([ask.noise for ask in asks]), like)


def proposals(choices: Tensor, values: Tensor) -> list[list[Proposal]]:
    """From (B, K, 5) kind, anchor, two alignments and level, and (B, K, 7) offset, turn and size."""
    table = torch.cat([choices, values], -1).numpy(force=True).astype(float)  # the step's one wait for a GPU
    # Rounding drops the last bits, which depend on the batch and the device.
    numbers, lengths = table[..., :5].astype(int), table[..., 5:].round(3)
    lengths[..., 4:].clip(0.001, None, out=lengths[..., 4:])  # a mixture's tail reaches below 0
    return [
        [
            Proposal(KINDS[kind], anchor, align_x, align_y, level, (x, y, z), turn, (width, depth, height))
            for (kind, anchor, align_x, align_y, level), (x, y, z, turn, width, depth, height) in zip(
                *room, strict=True
            )
        ]
        for room in zip(numbers.tolist(), lengths.tolist(), strict=True)
    ]
