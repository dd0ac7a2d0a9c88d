"""ATISS's way to find a misplaced piece: its likelihood given all the others."""

import torch

from ..boxes import Box
from ..kinds import mounts
from ..networks.scenes import Scenes
from ..networks.store import Network
from ..rules import Rules
from .edit import draft_near, without
from .placer import Placer, Routine
from .settle import located

# Nats below the network's own usual choice. A fixed threshold on the likelihood itself would not carry over
# from one category or one set of weights to the next.
MARGIN = 14.0


def unlikely_pieces(
    network: Network, rules: Rules, boxes: list[Box], room_type: str, placer: Placer
) -> Routine[list[int]]:
    """The floor pieces that the network would hardly ever put where they are, the least likely first."""
    shortfalls = {}
    for index, box in enumerate(boxes):
        if box.z0 > 0.05 or mounts(box.kind) not in (("floor",), ("floor", "surface"), ("floor", "wall")):
            continue
        assert box.fit is not None
        draft = draft_near(rules, without(boxes, index), room_type, 0.0, (box.x, box.y))
        proposals = yield placer.ask(draft, frozenset({box.kind}), True, 1.0)
        rivals = [located(p, draft.prefix.boxes[p.anchor], box.fit, rules.floor.ceiling) for p in proposals]
        prefixes = [draft.prefix.with_pieces(draft.pieces) for _ in range(1 + len(rivals))]
        for prefix, last in zip(prefixes, [box, *rivals], strict=True):
            prefix.append(last)
        with torch.inference_mode():
            scores = network.last_likelihood(Scenes.of(prefixes, next(network.parameters())))
        shortfalls[index] = float(scores[1:].median() - scores[0])
    return sorted((index for index in shortfalls if shortfalls[index] > MARGIN), key=lambda i: -shortfalls[i])
