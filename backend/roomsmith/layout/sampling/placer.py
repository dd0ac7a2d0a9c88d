"""Asking the network for one piece until a valid one comes.

Each routine is a generator that yields an Ask and is sent the proposals, so that `driver` can answer many
rooms in one batch while each is written as a plain loop.
"""

from collections.abc import Callable, Collection, Generator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from ...core.assets import Fit
from ...core.room_json import MAX_OBJECTS
from ...library.catalogue import Catalogue
from ..arrangement import Arrangement
from ..boxes import Box
from ..networks.interface import NOISE, Ask
from ..prefix import END, KINDS, MAX_TOKENS, Prefix, Proposal
from .settle import located, settled

T = TypeVar("T")
Routine = Generator[Ask, list[Proposal], T]
Test = Callable[[Box], bool]

CANDIDATES = 4  # for each ask
_SETS = frozenset(
    {"chair", "stool", "nightstand", "armchair", "side_table", "table_lamp", "pillow", "curtain"}
)


@dataclass
class Draft:
    """A room so far, as the rules and as the network see it."""

    room: Arrangement
    prefix: Prefix

    @property
    def pieces(self) -> list[Box]:
        """Those that the network sees: on a tiled floor, the tile's."""
        return self.prefix.boxes[self.prefix.shell :]

    @property
    def full(self) -> bool:
        return len(self.prefix.tokens) >= MAX_TOKENS or len(self.room.boxes) >= MAX_OBJECTS

    def copy(self) -> "Draft":
        return Draft(self.room.fork(), self.prefix.with_pieces(self.pieces))

    def take_back(self, count: int) -> None:
        if count:
            self.room.truncate(len(self.room.boxes) - count)
            self.prefix = self.prefix.with_pieces(self.pieces[:-count])


@dataclass
class Placer:
    catalogue: Catalogue
    rng: np.random.Generator
    unwanted: Collection[str] = ()

    def place(
        self,
        draft: Draft,
        kinds: frozenset[str],
        *,
        asks: int = 1,
        any_order: bool = False,
        daring: float = 1.0,
        accept: Test | None = None,
        labels: Mapping[str, str] | None = None,
        fit: Fit | None = None,
    ) -> Routine[tuple[str, Box | None]]:
        """Draws one of `kinds` (which may hold "end") and adds it. Returns it, and its box if it fitted.

        `labels` says which of the user's own categories a kind has to be; `fit` asks for exactly this asset.
        """
        kind = "end"
        for number in range(asks if kinds and not draft.full else 0):
            proposals = yield self.ask(draft, kinds, any_order, daring + 0.3 * number)
            kind = proposals[0].kind
            if kind == "end":
                break
            for proposal in proposals:
                asset = fit or self._retrieve(proposal, draft, labels.get(kind) if labels else None)
                if asset.category in self.unwanted:
                    continue
                anchor = draft.prefix.boxes[proposal.anchor]
                box = settled(proposal, anchor, asset, draft.room, None if fit else self.catalogue)
                if box and (accept is None or accept(box)) and draft.room.add(box):
                    draft.prefix.append(box)
                    return kind, box
            kinds = frozenset({kind})
        return kind, None

    def place_raw(self, draft: Draft, kinds: frozenset[str]) -> Routine[Box | None]:
        """The network's first proposal, untested and unmoved."""
        proposal = (yield self.ask(draft, kinds, False, 1.0))[0]
        if proposal.kind == "end":
            return None
        fit = self.catalogue.retrieve(proposal.kind, proposal.size, self.rng.random())
        box = located(proposal, draft.prefix.boxes[proposal.anchor], fit, draft.room.floor.ceiling)
        draft.room.force(box)
        draft.prefix.append(box)
        return box

    def ask(self, draft: Draft, kinds: frozenset[str], any_order: bool, daring: float) -> Ask:
        return Ask(
            draft.prefix, _mask(kinds), any_order, self.rng.random((CANDIDATES, NOISE)), min(daring, 3.0)
        )

    def _retrieve(self, proposal: Proposal, draft: Draft, label: str | None) -> Fit:
        """A piece that is much like an earlier one is of its set: the chairs of a table, a pair of lamps."""
        if proposal.kind in _SETS:
            fits = (box.fit for box in reversed(draft.pieces) if box.kind == proposal.kind and box.fit)
            for twin in (fit for fit in fits if label in (None, fit.category)):
                if proposal.kind == "curtain" and (
                    matching := self.catalogue.refit(twin.asset, proposal.size)
                ):
                    return matching
                alike = all(abs(a - b) < 0.18 * a for a, b in zip(twin.size, proposal.size, strict=True))
                if twin.asset and (alike or proposal.kind in ("chair", "nightstand")):
                    return twin
        return self.catalogue.retrieve(proposal.kind, proposal.size, self.rng.random(), label)


@lru_cache(maxsize=4096)
def _mask(kinds: frozenset[str]) -> np.ndarray:
    return np.array([kind in kinds for kind in KINDS[: END + 1]])
