"""Runs many rooms' routines side by side, so that the network answers them in batches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Generic

import torch

from ...core.errors import InputError
from ..networks.interface import Ask, Session
from ..networks.shrinking import ShrinkingBatch
from ..networks.store import Network, open_session
from ..prefix import Proposal
from .placer import Routine, T

SLOTS = 64
_BACKLOG = 2_000  # results held back, at most, while an earlier room is still at work


@dataclass
class _Running(Generic[T]):
    number: int
    routine: Routine[T]
    ask: Ask


class _Batches:
    """Answers any number of asks, as many at a time as the device has memory for."""

    def __init__(self, network: Network, slots: int) -> None:
        self.network, self.batch = network, ShrinkingBatch(slots, "rooms")
        self.session: Session | None = None

    @torch.inference_mode()
    def propose(self, asks: list[Ask]) -> list[list[Proposal]]:
        while True:
            with self.batch.attempt():
                size = self.batch.size
                self.session = self.session or open_session(self.network, size)
                parts = (asks[start : start + size] for start in range(0, len(asks), size))
                return [answer for part in parts for answer in self.session.propose(part)]
            self.session = None


def drive(network: Network, routines: Iterable[Routine[T]]) -> Iterator[T | InputError]:
    """Each routine's result, or the InputError that it raised, in order."""
    numbered = enumerate(routines)
    first = list(islice(numbered, SLOTS))
    waiting = chain(first, numbered)
    batches = _Batches(network, len(first))
    running: list[_Running[T]] = []
    results: dict[int, T | InputError] = {}
    due = 0

    def advance(number: int, routine: Routine[T], answer: list[Proposal] | None) -> _Running[T] | None:
        try:
            return _Running(number, routine, routine.send(answer))  # type: ignore[arg-type]
        except StopIteration as stop:
            results[number] = stop.value
        except InputError as error:
            results[number] = error
        return None

    def start_next() -> _Running[T] | None:
        while len(results) < _BACKLOG and (entry := next(waiting, None)):
            if started := advance(*entry, None):
                return started
        return None

    while True:
        while len(running) < batches.batch.size and (started := start_next()):
            running.append(started)
        if not running and not results:
            return
        if running:
            answers = batches.propose([entry.ask for entry in running])
            refill = len(running) <= batches.batch.size
            # A room keeps its slot, where the network has its keys cached.
            slots = [
                advance(e.number, e.routine, a) or (start_next() if refill else None)
                for e, a in zip(running, answers, strict=True)
            ]
            while None in slots:
                last = slots.pop()
                if last is not None:
                    slots[slots.index(None)] = last
            running = slots  # type: ignore[assignment]
        while due in results:
            yield results.pop(due)
            due += 1
