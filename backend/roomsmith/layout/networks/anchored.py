"""The default network: a causal set transformer that places each piece relative to an anchor.

B rooms, T tokens, K candidates, D channels; H channels for what surrounds a token.
"""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...core.categories import ROOM_TYPES
from ...device import autocast
from ..prefix import END, FIRST_ROOM_TYPE, KINDS
from . import mixture
from .relations import ALIGNMENT_COUNT, placements, seen_from
from .scenes import Scenes

ATTRIBUTES = (3, 1, 1, 2)  # drawn in turn: offset; turn; width; depth and height
_HALF_BINS = (0.003, 0.004, 0.005, 0.005)  # metres, or radians


@dataclass(frozen=True)
class AnchoredSettings:
    width: int = 96
    layers: int = 3
    heads: int = 4
    surroundings: int = 64
    head_width: int = 128


class Waves(nn.Module):
    """Lengths with their sines and cosines, at periods from 16 m down to half a metre."""

    frequencies: Tensor

    def __init__(self, lengths: int, width: int) -> None:
        super().__init__()
        self.register_buffer("frequencies", torch.pi / 8 * 2.0 ** torch.arange(6), persistent=False)
        self.mix = nn.Linear(13 * lengths, width)

    def forward(self, lengths: Tensor) -> Tensor:
        angles = (lengths[..., None] * self.frequencies).flatten(-2)
        return self.mix(torch.cat([lengths, angles.sin(), angles.cos()], -1))


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.attend = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.merge = nn.Linear(width, width)
        self.feed = _mlp(width, 3 * width, width)

    def split(self, tokens: Tensor) -> Tensor:
        return (
            self.attend(tokens).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        )  # (3, B, heads, T, d)

    def forward(self, tokens: Tensor, queries: Tensor, keys: Tensor, values: Tensor, sees: Tensor) -> Tensor:
        mixed = F.scaled_dot_product_attention(queries, keys, values, attn_mask=sees)
        tokens = tokens + self.merge(mixed.transpose(1, 2).flatten(2))
        return tokens + self.feed(tokens)


class Neighbour(nn.Module):
    """Describes one box as seen from another. The maximum over all boxes so far tells where there is room."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.anchor_kind, self.kind = nn.Embedding(len(KINDS), width), nn.Embedding(len(KINDS), width)
        self.first, self.second = nn.Linear(28, width), nn.Linear(width, width)
        nn.init.normal_(self.anchor_kind.weight, std=0.2)
        nn.init.normal_(self.kind.weight, std=0.2)

    def forward(self, anchor_kinds: Tensor, anchors: Tensor, kinds: Tensor, boxes: Tensor) -> Tensor:
        anchors, boxes = torch.broadcast_tensors(anchors, boxes)
        centres, extents, turn = seen_from(anchors, boxes)
        halves, low, high, turn = anchors[..., 3:5], centres - extents, centres + extents, turn[..., None]
        edges = torch.cat([low - halves, low + halves, high - halves, high + halves], -1)
        plain = [centres / 2, extents, anchors[..., 3:], boxes[..., 5:], turn.cos(), turn.sin()]
        features = torch.cat([*plain, edges.tanh(), (6 * edges).tanh()], -1)
        mixed = self.first(features)
        mixed = (mixed + self.anchor_kind(anchor_kinds).to(mixed)).add_(self.kind(kinds).to(mixed))
        return self.second(mixed.relu_())


class AnchoredNetwork(nn.Module):
    precision = torch.float64  # when sampling: rounded to millimetres, a room is then the same in any batch

    def __init__(self, settings: AnchoredSettings) -> None:
        super().__init__()
        self.settings = settings
        width, around, head = settings.width, settings.surroundings, settings.head_width
        self.kind, self.shape, self.facts = (
            nn.Embedding(len(KINDS), width),
            Waves(10, width),
            nn.Linear(3, width),
        )
        self.blocks: Any = nn.ModuleList(Block(width, settings.heads) for _ in range(settings.layers))
        self.norm = nn.LayerNorm(width)
        self.neighbour = Neighbour(around)

        self.order = nn.Embedding(2, width)
        self.category = _mlp(width, head, END + 1)
        self.chosen = nn.Embedding(END + 1, width)
        self.query, self.key, self.room_at = (
            _mlp(width, head, around),
            nn.Linear(width, around),
            nn.Linear(around, around),
        )
        self.context, self.anchor_size = nn.Linear(2 * width + around, head), Waves(4, head)
        self.ponder = _mlp(head, 2 * head, head)
        self.alignment, self.aligned = _mlp(head, head, ALIGNMENT_COUNT), nn.Embedding(ALIGNMENT_COUNT, head)
        self.reconsider = _mlp(head, 2 * head, head)
        self.attributes = nn.ModuleList(_mlp(head, head, mixture.parameter_count(n)) for n in ATTRIBUTES)
        self.drawn = nn.ModuleList(Waves(n, head) for n in ATTRIBUTES[:-1])
        for table in (self.kind, self.order, self.chosen, self.aligned):
            nn.init.normal_(table.weight, std=0.5)

    def embed(self, kinds: Tensor, boxes: Tensor, facts: Tensor) -> Tensor:
        # No order encoding: the tokens are a set. A box is given by the two ends of its middle line.
        direction = torch.stack([boxes[..., 2].cos(), boxes[..., 2].sin()], -1)
        reach = direction * boxes[..., 3:4]
        shape = torch.cat([boxes[..., :2] - reach, boxes[..., :2] + reach, direction, boxes[..., 3:]], -1)
        return self.kind(kinds) + self.shape(shape) + self.facts(facts)[:, None]

    def read(self, scenes: Scenes) -> tuple[Tensor, Tensor, list[Tensor]]:
        """The tokens' states (B, T, D), the pairs' descriptions (B, T, T anchors, H), keys and values."""
        places, kinds, boxes = scenes.places, scenes.kinds, scenes.boxes
        sees = (places[:, None] >= places) | (places < scenes.shell[:, None, None])  # the shell is seen whole
        tokens, memory = self.embed(kinds, boxes, scenes.facts), []
        for block in self.blocks:
            parts = block.split(tokens)
            tokens = block(tokens, *parts, sees[:, None])
            memory.append(parts[1:])
        with self.coarsely(boxes):
            pairs = self.neighbour(kinds[:, None], boxes[:, None], kinds[:, :, None], boxes[:, :, None])
        return self.norm(tokens), pairs, memory

    def coarsely(self, like: Tensor) -> torch.autocast:
        """Pairs are most of training's work, and can do with fewer bits than positions."""
        return autocast(like.device, "auto" if self.training else "fp32")

    def anchor_logits(self, state: Tensor, keys: Tensor, around: Tensor) -> Tensor:
        """For states (..., D) that know their category, over anchors (..., T, H)."""
        offers = (self.room_at(around) + keys.to(around)).relu_()
        return (offers @ self.query(state)[..., None])[..., 0] / 4

    def in_context(self, state: Tensor, anchor_state: Tensor, around: Tensor, anchor_box: Tensor) -> Tensor:
        context = self.context(torch.cat([state, anchor_state, around], -1)) + self.anchor_size(
            anchor_box[..., 3:]
        )
        return context + self.ponder(context)

    def with_alignment(self, context: Tensor, alignment: Tensor) -> Tensor:
        context = context + self.aligned(alignment)
        return context + self.reconsider(context)

    def log_likelihoods(
        self, scenes: Scenes, any_order: Tensor, at: tuple[Tensor, ...]
    ) -> tuple[Tensor, Tensor]:
        """Of the category and of the placement of N tokens, given by room and place, in one pass."""
        states, pairs, _ = self.read(scenes)
        room, place = at
        kinds, target = scenes.kinds[at].clamp(max=END), placements(scenes)
        state = states[room, place - 1] + self.order(any_order[at].long())  # (N, D)
        category = _log_odds(self.category(state), kinds)

        so_far = torch.cat(list(accumulate(pairs.unbind(1), torch.maximum)))  # far quicker than cummax
        around = so_far.index_select(0, (place - 1) * len(pairs) + room)  # (N, T, H): about each anchor
        state, anchor = state + self.chosen(kinds), target.anchor[at]
        with self.coarsely(state):
            logits = self.anchor_logits(state, self.key(states).index_select(0, room), around).to(state)
        placement = _log_odds(logits.masked_fill(scenes.places >= place[:, None], -1e4), anchor)
        around = around.take_along_dim(anchor[:, None, None], 1)[:, 0]
        context = self.in_context(state, states[room, anchor], around, scenes.boxes[room, anchor])
        placement = placement + _log_odds(self.alignment(context), target.alignment[at])
        context = self.with_alignment(context, target.alignment[at])
        values = torch.cat([target.offset, target.turn[..., None], target.size], -1)[at]
        for number, value in enumerate(values.split(ATTRIBUTES, -1)):
            parameters = self.attributes[number](context)
            placement = placement + mixture.log_likelihood(parameters, value, _HALF_BINS[number])
            if number < len(self.drawn):
                context = context + self.drawn[number](value)
        return category, placement

    def loss(self, scenes: Scenes) -> Tensor:
        """Most rooms come in their own order. The others start with a random part, as a user's room does."""
        dice = torch.rand(len(scenes.kinds), 3, device=scenes.kinds.device)
        scenes, moved = scenes.shuffled(torch.where(dice[:, 0] < 0.6, 0.0, 1.3 * dice[:, 1]))
        # A few rooms pose as another type, so that any category can be asked for in any room.
        posing = (dice[:, :1] > 0.94) & scenes.room_token
        other_type = FIRST_ROOM_TYPE + (dice[:, 2:] * len(ROOM_TYPES)).long()
        scenes = replace(scenes, kinds=torch.where(posing, other_type, scenes.kinds))

        pieces, ends = scenes.pieces, scenes.places == scenes.present.sum(1, keepdim=True)
        any_order = moved | (ends & (moved == pieces).all(1, keepdim=True) & moved.any(1, keepdim=True))
        at = ((pieces & (scenes.kinds < END)) | ends).nonzero(as_tuple=True)  # a step's one wait for a GPU
        category, placement = self.log_likelihoods(scenes, any_order, at)
        return -(category * ~posing.any(1)[at[0]] + placement * pieces[at]).mean()

    def last_likelihood(self, scenes: Scenes) -> Tensor:
        """The log-likelihood (B,) of where each room's last piece stands, given the rest."""
        last = scenes.places == scenes.present.sum(1, keepdim=True) - 1
        return self.log_likelihoods(scenes, last, last.nonzero(as_tuple=True))[1]


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.LayerNorm(inputs), nn.Linear(inputs, hidden), nn.SiLU(), nn.Linear(hidden, outputs)
    )


def _log_odds(logits: Tensor, index: Tensor) -> Tensor:
    return logits.log_softmax(-1).gather(-1, index[..., None])[..., 0]
