"""Boxes as seen from one another, and each piece restated relative to the anchor that explains it best.

Anchors are worked out from the boxes alone, so users' rooms train in the same way as the teacher's.
"""

import math
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor

from ...core.categories import CATEGORIES
from ..kinds import BEDS, SOFAS
from ..prefix import ALIGNMENTS, END, FROM_ANCHOR, FROM_CEILING, FROM_FLOOR, KIND_NUMBERS, KINDS, LEVELS, WALL
from .scenes import Scenes

ALIGNMENT_COUNT = len(ALIGNMENTS) ** 2 * len(LEVELS)

_STANDING = {name for name, category in CATEGORIES.items() if category.mounts[0] == "floor"}
_SAT_AT = {"dining_table", "desk", "dressing_table", "counter"}
# Pieces, the parents that they go with, and the widest gap to one in metres.
_FAMILIES: tuple[tuple[set[str], set[str] | frozenset[str], float], ...] = (
    ({"nightstand", "bench"}, BEDS, 0.2),
    ({"chair", "office_chair", "stool", "bench"}, _SAT_AT, 0.3),
    ({"coffee_table"}, SOFAS, 0.7),
    ({"armchair", "ottoman"}, {"coffee_table"}, 0.8),
    ({"ottoman"}, {"armchair"}, 0.38),
    ({"side_table", "floor_lamp", "console_table"}, SOFAS | {"armchair"}, 0.15),
    ({"trash_can"}, {"desk"}, 0.12),
    ({"plant"}, {"tv_stand"}, 0.22),
    ({"rug"}, BEDS | {"dining_table", "coffee_table", "desk", "washbasin", "kitchen_sink"}, 0.12),
    ({"picture", "mirror", "wall_cabinet", "wall_shelf", "tv"}, _STANDING - {"plant", "floor_lamp"}, 0.0),
    ({"curtain", "radiator"}, {"window"}, 0.02),
    ({"ceiling_lamp"}, {"dining_table", "counter"}, 0.0),
)


def seen_from(anchors: Tensor, boxes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The centres (..., 2), half extents (..., 2) and turns (...) of `boxes` in the frames of `anchors`."""
    yaw, turn = anchors[..., 2], boxes[..., 2] - anchors[..., 2]
    cos, sin = yaw.cos(), yaw.sin()
    dx, dy = (boxes[..., :2] - anchors[..., :2]).unbind(-1)
    halves = boxes[..., 3:5]
    extents = turn.cos().abs()[..., None] * halves + turn.sin().abs()[..., None] * halves.flip(-1)
    return torch.stack([dx * cos + dy * sin, dy * cos - dx * sin], -1), extents, turn


@dataclass(frozen=True)
class Placements:
    """What the network has to predict of each token, (B, T, ...). Only those of pieces mean anything."""

    anchor: Tensor
    alignment: Tensor
    offset: Tensor
    turn: Tensor
    size: Tensor


def placements(scenes: Scenes) -> Placements:
    boxes = scenes.boxes
    anchor = _anchor_costs(scenes).argmin(-1)
    anchors = boxes.take_along_dim(anchor[..., None], 1)
    centres, extents, turn = seen_from(anchors, boxes)

    multiples, bias = _alignment_table(boxes.device)
    spots = anchors[..., 3:5, None] * multiples[:, 0] + extents[..., None] * multiples[:, 1]  # (B, T, 2, 5)
    offsets = centres[..., None] - spots
    aligned = (offsets.abs() + bias).argmin(-1)  # (B, T, 2)
    across = offsets.take_along_dim(aligned[..., None], -1)[..., 0]

    bottom, top, ceiling = boxes[..., 5], boxes[..., 6], scenes.facts[:, 1:2] + 2.6
    rise = bottom - anchors[..., 6]
    stacked = (scenes.kinds.gather(1, anchor) < END) & (rise > -0.01) & (rise < 0.45)
    hanging = ((top - ceiling).abs() < 0.02) & (bottom > 1.2)
    level = torch.where(hanging, FROM_CEILING, torch.where(stacked, FROM_ANCHOR, FROM_FLOOR))
    up = torch.where(hanging, top - ceiling, torch.where(stacked, rise, bottom))
    return Placements(
        anchor=anchor,
        alignment=(aligned[..., 0] * len(ALIGNMENTS) + aligned[..., 1]) * len(LEVELS) + level,
        offset=torch.cat([across, up[..., None]], -1),
        turn=(turn + 0.75 * math.pi) % math.tau - 0.75 * math.pi,  # the seam lies between quarter turns
        size=torch.cat([2 * boxes[..., 3:5], (top - bottom)[..., None]], -1),
    )


def _anchor_costs(scenes: Scenes) -> Tensor:
    # (B, T pieces, T anchors). In rising cost: the support, the last picture of a row, a parent, a piece or
    # door right beside it, the wall behind it, a parent across the room, the room itself.
    pieces, anchors = scenes.boxes[:, :, None], scenes.boxes[:, None]
    centres, extents, turn = seen_from(anchors, pieces)
    gaps = centres.abs() - extents - anchors[..., 3:5]
    gap, kinds = gaps.clamp(min=0).sum(-1), scenes.kinds[:, None]
    parallel, facing = turn.cos() > 0.999, turn.cos() < -0.99
    never = torch.full_like(gap, 100.0)

    cost = torch.where((kinds == WALL) & (centres[..., 1] < 0), 0.5 + gap + 0.2 * ~parallel, never)
    cost = cost + 0.01 * (centres[..., 0].abs() > anchors[..., 3])  # of two walls in line, the one behind it
    cost = torch.where(scenes.room_token[:, None], 0.9, cost)
    seating = _family_table(cost.device)[1][scenes.kinds[:, :, None], kinds]
    cost = torch.where(seating & facing & (gaps[..., 0] < -0.5) & (gap < 3), 0.6, cost)

    standing = (
        (pieces[..., 5] < 0.02) & (pieces[..., 6] > 0.1) & (anchors[..., 5] < 0.02) & (anchors[..., 6] > 0.1)
    )
    neighbour = standing & parallel & (gaps[..., 0] > -0.01) & (gap < 0.1) & (gaps[..., 1] < 0.03)
    cost = torch.where(neighbour & (kinds != WALL) & ~scenes.room_token[:, None], 0.3 + gap, cost)

    reach = _family_table(cost.device)[0][scenes.kinds[:, :, None], kinds]
    over = (centres[..., 0].abs() < anchors[..., 3]) & (parallel | (pieces[..., 6] > 2.2))
    related = (gap <= reach) & (over | (pieces[..., 5] < 0.02))
    cost = torch.where(related, 0.1 * gap + 0.02 * centres.norm(dim=-1), cost)
    picture = scenes.kinds == KIND_NUMBERS["picture"]
    in_a_row = picture[:, :, None] & picture[:, None] & parallel & (gaps[..., 0] > 0) & (gap < 0.15)
    cost = torch.where(in_a_row, -0.5, cost)
    cost = torch.where(scenes.on[..., None] == scenes.places, -1.0, cost)
    return torch.where(scenes.places[:, None] > scenes.places, cost, 2 * never)


@cache
def _alignment_table(device: torch.device) -> tuple[Tensor, Tensor]:
    # The bias settles ties, such as between centred and flush for pieces of one width.
    return torch.tensor(ALIGNMENTS, device=device), torch.tensor([0, 4, 4, 8, 8], device=device) / 1000


@cache
def _family_table(device: torch.device) -> tuple[Tensor, Tensor]:
    reach = torch.full((len(KINDS), len(KINDS)), -1.0)
    for children, parents, gap in _FAMILIES:
        for child in children:
            reach[KIND_NUMBERS[child], [KIND_NUMBERS[parent] for parent in parents]] = gap
    across = torch.zeros(reach.shape, dtype=torch.bool)
    sofa, stand = KIND_NUMBERS["sofa"], KIND_NUMBERS["tv_stand"]
    across[sofa, stand] = across[stand, sofa] = True
    return reach.to(device), across.to(device)
