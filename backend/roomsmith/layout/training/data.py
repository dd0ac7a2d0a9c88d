"""Rooms as one array of tokens, and batches of them."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import torch

from ...core.errors import InputError
from ...core.room import Room
from ..boxes import Box
from ..check import boxes_of
from ..floor import Floor
from ..kinds import mounts
from ..networks.scenes import Scenes
from ..prefix import MAX_TOKENS, PADDING, Prefix


@dataclass(frozen=True)
class TrainingSet:
    tokens: np.ndarray  # (all tokens, 9), room after room
    heads: np.ndarray  # (rooms, 5): the number of tokens, the shell's, and the three facts

    @classmethod
    def of(cls, prefixes: Iterable[Prefix]) -> "TrainingSet":
        tokens, heads = [np.zeros((0, 9), np.float32)], []
        for prefix in prefixes:
            tokens.append(np.array(prefix.tokens, np.float32))
            heads.append((len(prefix.tokens), prefix.shell, *prefix.facts))
        return cls(np.concatenate(tokens), np.array(heads, np.float32).reshape(-1, 5))

    @classmethod
    def joined(cls, parts: list["TrainingSet"]) -> "TrainingSet":
        return cls(np.concatenate([p.tokens for p in parts]), np.concatenate([p.heads for p in parts]))

    def digest(self) -> str:
        return hashlib.sha256(self.tokens.tobytes() + self.heads.tobytes()).hexdigest()

    def __len__(self) -> int:
        return len(self.heads)

    def batches(self, tokens_each: int, rng: np.random.Generator, device: torch.device) -> Iterator[Scenes]:
        """One pass. A batch holds rooms of about one length, each followed by at least one padding token."""
        lengths = self.heads[:, 0].astype(np.int64)
        order = np.argsort(lengths * rng.uniform(0.88, 1.12, len(lengths)))
        groups = np.split(order, np.flatnonzero(np.diff(lengths[order].cumsum() // tokens_each)) + 1)
        padding = np.array([[PADDING, -1, 0, 0, 0, 0, 0, 0, 0]], np.float32)
        tokens = torch.from_numpy(np.concatenate([self.tokens, padding])).to(device)
        heads = torch.from_numpy(self.heads).to(device)
        starts = torch.from_numpy(lengths.cumsum() - lengths).to(device)
        on_device = torch.from_numpy(order).to(device).split([len(group) for group in groups])
        for number in rng.permutation(len(groups)):
            rooms = on_device[number]
            places = torch.arange(int(lengths[groups[number]].max()) + 1, device=device)
            rows = torch.where(places < heads[rooms, :1], starts[rooms, None] + places, len(tokens) - 1)
            yield Scenes.of_arrays(tokens[rows], heads[rooms, 1:]).turned()


def training_prefix(room: Room, floor: Floor | None = None) -> Prefix:
    """A furnished room's tokens. Raises InputError for a room that is too full."""
    floor, boxes = floor or Floor(room), boxes_of(room)
    fullness = room.extra.get("fullness")
    # The teacher's rooms say how full they are, and are in a designer's order already.
    ordered = isinstance(fullness, int | float) and 0 <= fullness <= 1
    ordered = ordered and all(box.on is None or box.on < index for index, box in enumerate(boxes))
    prefix = Prefix(floor.polygon, floor, room.room_type, fullness if ordered else 0.5)  # type: ignore[arg-type]
    if prefix.shell + len(boxes) >= MAX_TOKENS:
        raise InputError(f"{room.name}: {len(boxes)} objects are too many to train on. Split the room.")
    order = range(len(boxes)) if ordered else sorted(range(len(boxes)), key=lambda i: _rank(boxes[i], boxes))
    token_of = {index: prefix.shell + place for place, index in enumerate(order)}
    for box in map(boxes.__getitem__, order):
        prefix.append(box, -1 if box.on is None else token_of[box.on])
    return prefix


def _rank(box: Box, boxes: list[Box]) -> tuple[int, float]:
    """Standing pieces first and large before small, so that parents and supports come before the rest."""
    stage = 0 if mounts(box.kind)[0] == "floor" else 1
    if box.on is not None:
        stage = _rank(boxes[box.on], boxes)[0] + 1
    return stage, -box.hx * box.hy
