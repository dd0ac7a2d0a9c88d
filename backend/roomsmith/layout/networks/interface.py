"""What the sampler and the training loop ask of a layout network."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from ..prefix import END, KINDS, Prefix, Proposal

NOISE = 16  # uniform numbers that one proposal uses up


class Ask(NamedTuple):
    """A request for K placements of one category, which the network draws from `allowed`."""

    prefix: Prefix  # between two asks it may grow by one piece; after any other change it is a new object
    allowed: np.ndarray  # (categories + 1,) bool, the last for "end"
    any_order: bool  # some piece that the room lacks, rather than the next in a designer's order
    noise: np.ndarray  # (K, NOISE), from the room's own random stream
    daring: float = 1.0  # above 1, unlikely anchors and alignments are drawn more often


class Session(Protocol):
    def propose(self, asks: Sequence[Ask]) -> list[list[Proposal]]:
        """Keeping a room at the same place in the list lets the network reuse its work."""


def stacked(asks: Sequence[Ask], like: Tensor) -> tuple[Tensor, Tensor]:
    """The bias (B, 1, END + 1) that bars categories, and the noise (B, K, NOISE)."""
    bias = np.where(np.stack([ask.allowed for ask in asks]), 0.0, -np.inf)[:, None, : END + 1]
    return torch.from_numpy(bias).to(like), torch.from_numpy(np.stack([ask.noise for ask in asks])).to(like)


def proposals(choices: Tensor, values: Tensor) -> list[list[Proposal]]:
    """From (B, K, 5) kind, anchor, two alignments and level, and (B, K, 7) offset, turn and size."""
    values = (values * 1000).round() / 1000  # drops the last bits, which depend on the batch
    return [
        [
            Proposal(KINDS[kind], anchor, align_x, align_y, level, (x, y, z), turn, (width, depth, height))
            for (kind, anchor, align_x, align_y, level), (x, y, z, turn, width, depth, height) in zip(
                *room, strict=True
            )
        ]
        for room in zip(choices.tolist(), values.tolist(), strict=True)
    ]
