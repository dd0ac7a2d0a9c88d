"""Sampling from the default network with cached keys: each step reads only each room's newest token."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ...device import one_thread
from ..prefix import ALIGNMENTS, END, LEVELS, MAX_TOKENS, Prefix, Proposal
from . import mixture
from .anchored import ATTRIBUTES, AnchoredNetwork
from .interface import Ask, proposals, stacked
from .scenes import Scenes, sent

_THE_END = Proposal("end", 0, 0, 0, 0, (0, 0, 0), 0, (0, 0, 0))


class AnchoredSession:
    def __init__(self, network: AnchoredNetwork, slots: int) -> None:
        self.network, settings = network, network.settings
        self.like = like = network.norm.weight
        self.known: list[Prefix | None] = [None] * slots
        self.lengths = [0] * slots  # how many tokens of each have been read
        self.slots = torch.arange(slots, device=like.device)
        self.places = torch.arange(MAX_TOKENS, device=like.device)
        size = (slots, MAX_TOKENS)
        head = settings.width // settings.heads
        self.memory = like.new_zeros(settings.layers, 2, slots, settings.heads, MAX_TOKENS, head)
        self.kinds, self.boxes = self.places.new_zeros(size), like.new_zeros(*size, 7)
        self.states = like.new_zeros(*size, settings.width)
        self.keys, self.around = like.new_zeros(2, *size, settings.surroundings)

    @one_thread()
    def propose(self, asks: Sequence[Ask]) -> list[list[Proposal]]:
        for slot, ask in enumerate(asks):
            if self.known[slot] is not ask.prefix or len(ask.prefix.tokens) > self.lengths[slot] + 1:
                self._read_whole(slot, ask.prefix)
        rows = [
            (
                len(a.prefix.tokens) - 1,
                a.any_order,
                *a.prefix.facts,
                *a.prefix.tokens[-1],
                a.daring / mixture.SHARPNESS,
            )
            for a in asks
        ]
        newest, (bias, noise) = sent(np.array(rows), self.like), stacked(asks, self.like)
        length = max(row[0] for row in rows) + 1
        place, any_order = newest[:, :2].long().unbind(-1)
        sees = (self.places[:length] <= place[:, None])[:, None]  # (B, 1, T)
        # Reading a token again changes nothing, so rooms that placed nothing need no path of their own.
        if (lengths := [row[0] + 1 for row in rows]) != self.lengths[: len(rows)]:
            self._read_newest(place, newest[:, 5:6].long(), newest[:, None, 7:14], newest[:, 2:5], sees)
            self.lengths[: len(rows)] = lengths
        state = (self.states[self.slots[: len(rows)], place] + self.network.order(any_order))[:, None]
        return self._draw(state, sees, newest[:, None, 14:], bias, noise)

    def _read_whole(self, slot: int, prefix: Prefix) -> None:
        scenes, length = Scenes.of([prefix], self.like), len(prefix.tokens)
        states, pairs, memory = self.network.read(scenes)
        self.memory[:, :, slot, :, :length] = torch.stack(memory)[:, :, 0]
        self.kinds[slot, :length], self.boxes[slot, :length] = scenes.kinds[0], scenes.boxes[0]
        self.states[slot, :length], self.keys[slot, :length] = states[0], self.network.key(states[0])
        self.around[slot, :length] = pairs[0].amax(0)
        self.known[slot], self.lengths[slot] = prefix, length

    def _read_newest(self, place: Tensor, kind: Tensor, box: Tensor, facts: Tensor, sees: Tensor) -> None:
        network, (count, _, length) = self.network, sees.shape
        here = self.slots[:count], place
        token = network.embed(kind, box, facts)  # (B, 1, D)
        for block, memory in zip(network.blocks, self.memory, strict=True):
            parts = block.split(token)
            memory[:, here[0], :, place] = parts[1:, :, :, 0].transpose(0, 1)
            token = block(token, parts[0], *memory[:, :count, :, :length], sees[:, None])
        state = network.norm(token)
        self.kinds[here], self.boxes[here] = kind[:, 0], box[:, 0]
        self.states[here], self.keys[here] = state[:, 0], network.key(state[:, 0])

        # The newest token as every anchor sees it, and every token as the newest sees it, in one call.
        kinds, boxes = self.kinds[:count, :length], self.boxes[:count, :length]
        kinds, boxes = torch.stack([kinds, kind.expand_as(kinds)]), torch.stack([boxes, box.expand_as(boxes)])
        seen, sight = network.neighbour(kinds, boxes, kinds.flip(0), boxes.flip(0))
        self.around[:count, :length].clamp_(min=seen)
        self.around[here] = sight.masked_fill_(~sees.mT, -torch.inf).amax(1)

    def _draw(
        self, state: Tensor, sees: Tensor, daring: Tensor, bias: Tensor, noise: Tensor
    ) -> list[list[Proposal]]:
        network, (count, _, length) = self.network, sees.shape
        kind = mixture.choose(network.category(state) + bias, noise[:, :1, :1])  # (B, 1)
        if count == 1 and kind.is_cpu and kind.item() == END:  # nothing to place; a GPU is not kept waiting
            return [[_THE_END] * noise.shape[1]]
        state = state + network.chosen(kind)
        logits = network.anchor_logits(state[:, 0], self.keys[:count, :length], self.around[:count, :length])
        logits = torch.where(sees, logits[:, None] / daring, -torch.inf)
        anchor = mixture.choose(logits, noise[..., 1:2])  # (B, K)
        at = self.slots[:count, None], anchor
        context = network.in_context(
            state.expand(*anchor.shape, -1), self.states[at], self.around[at], self.boxes[at]
        )
        alignment = mixture.choose(network.alignment(context) / daring, noise[..., 2:3])
        context = network.with_alignment(context, alignment)
        values = []
        for number, dice in enumerate(noise[..., 3:14].split([1 + axes for axes in ATTRIBUTES], -1)):
            values.append(mixture.sample(network.attributes[number](context), dice))
            if number < len(network.drawn):
                context = context + network.drawn[number](values[-1])
        across, level = alignment // len(LEVELS), alignment % len(LEVELS)
        choices = [kind.expand_as(anchor), anchor, across // len(ALIGNMENTS), across % len(ALIGNMENTS), level]
        return proposals(torch.stack(choices, -1), torch.cat(values, -1))
