"""Furnishing rooms with a layout network: the entry point of every interface."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ..core.assets import Fit, Shape
from ..core.categories import CATEGORIES
from ..core.doubts import doubts
from ..core.errors import InputError
from ..core.names import known_name
from ..core.request import Region, Wishes
from ..core.room import Piece, Room
from ..core.room_json import as_room
from ..device import choose_device
from ..furniture.assets import nearest_asset
from ..furniture.styles import palette, style_name
from ..library.catalogue import Catalogue
from .boxes import Box
from .check import Oddity, Report, boxes_of, judge, piece_name, violations
from .essentials import expected, lacking
from .floor import Floor
from .networks.store import Network, load_network
from .rules import TOLERANCE, Rules
from .sampling.brief import Brief
from .sampling.compose import compose
from .sampling.driver import drive
from .sampling.edit import add_piece, move_piece, offenders
from .sampling.likelihood import unlikely_pieces
from .sampling.placer import Placer, Routine, T

_NO_WISHES = Wishes()


class Furnisher:
    """Holds a network and a catalogue. Calls share nothing else, so threads may share one."""

    def __init__(
        self,
        model: str | Path | Network = "default",
        device: str = "auto",
        catalogue: Catalogue | None = None,
    ) -> None:
        network = model if isinstance(model, torch.nn.Module) else load_network(model)[0]
        self.device = choose_device(device)
        if self.device.type == "mps" and network.precision == torch.float64:
            self.device = torch.device("cpu")  # Apple's GPUs have no doubles
        self.network = network.to(self.device).to(network.precision).eval()
        self.catalogue = catalogue or Catalogue()

    def using(self, catalogue: Catalogue) -> "Furnisher":
        """The same network, not loaded again, with another catalogue."""
        return Furnisher(self.network, str(self.device), catalogue)

    def furnish(
        self, jobs: Iterable[tuple[int, Room | dict[str, Any]]], seed: int = 0, wishes: Wishes = _NO_WISHES
    ) -> Iterator[Room | InputError]:
        """Streams furnished rooms in order; a bad room comes as its error. A room's number and the seed make
        its random stream, so it comes out the same among any other rooms."""
        brief = Brief.of(wishes, self.catalogue.labels)
        style_name(wishes.style, 0)  # a wrong name is refused before any work
        routines = (self._furnish(room, _stream(seed, number), brief, wishes) for number, room in jobs)
        return drive(self.network, routines)

    def add(self, room: Room, category: str | None, seed: int = 0, region: Region | None = None) -> Room:
        """Adds one piece, with its centre in the region if there is one. With no category, the network
        suggests one. If nothing fits or belongs, the room's only change is a warning."""
        return _only(self.add_to_each([(0, room)], category, seed, region))

    def add_to_each(
        self,
        jobs: Iterable[tuple[int, Room]],
        category: str | None,
        seed: int = 0,
        region: Region | None = None,
    ) -> Iterator[Room | InputError]:
        """`add`, streamed as `furnish` is."""
        label = category and known_name("category", category, [*CATEGORIES, *self.catalogue.labels])
        if region and not np.isfinite(region).all():
            raise InputError(
                f"the region {list(region)} holds a NaN or infinity. Give X0 Y0 X1 Y1 in metres."
            )
        _check_seed(seed)
        return drive(self.network, (self._add(room, label, region, seed + number) for number, room in jobs))

    def check(self, room: Room) -> Report:
        """As `roomsmith.check`, and the pieces that this network finds unlikely count as odd too."""
        room = as_room(room)
        floor = Floor(room)
        report, unlikely = judge(room, floor), self._run(self._unlikely(room, Rules(floor, strict=True)))
        known = {odd.object for odd in report.odd}
        more = [
            Oddity(i, f"{piece_name(room, i)} is in an unlikely place") for i in unlikely if i not in known
        ]
        return replace(report, odd=report.odd + more)

    def fix(self, room: Room, seed: int = 0, *, likelihood: bool = False) -> Room:
        """Moves each piece that breaks a rule or stands oddly, with what it carries, unless its "locked" key
        is true. Nothing is removed: a piece with no better place stays, and a warning names it."""
        return self._run(self._fix(as_room(room), _stream(seed, 0), likelihood))

    def _run(self, routine: Routine[T]) -> T:
        return _only(drive(self.network, [routine]))

    def _unlikely(self, room: Room, rules: Rules) -> Routine[list[int]]:
        placer = Placer(self.catalogue, _stream(0, 0))
        return unlikely_pieces(self.network, rules, self._boxes(room), room.room_type, placer)

    def _furnish(
        self, room: Room | dict[str, Any], rng: np.random.Generator, brief: Brief, wishes: Wishes
    ) -> Routine[Room]:
        room = as_room(room)
        floor, given = Floor(room), self._boxes(room)
        style = _style(room, wishes.style, rng)
        placer = Placer(self.catalogue, rng, brief.unwanted)
        boxes = yield from compose(
            Rules(floor, strict=True), given, room.room_type, brief, placer, raw=wishes.raw
        )
        added = tuple(box.to_piece() for box in boxes[len(given) :])
        warnings = _given_faults(room, floor, given)
        missing = lacking(expected(room.room_type, floor.area), (box.kind for box in boxes))
        unfit = [str(essential) for essential in missing if not brief.unwanted.issuperset(essential.kinds)]
        unfit += [
            f"{want.label} ({want.count} asked for, {want.count - n} placed)"
            for want in brief.wants
            if (n := want.short(boxes))
        ]
        if unfit and not wishes.raw:
            warnings.append(f"Did not fit: {'; '.join(unfit)}.")
        return replace(
            room,
            objects=room.objects + added,
            style=style,
            warnings=(*doubts(room), *warnings, *self.catalogue.warnings(added)),
        )

    def _add(self, room: Room, label: str | None, region: Region | None, seed: int) -> Routine[Room]:
        room = as_room(room)
        rng = _stream(seed, len(room.objects))
        rules, placer = Rules(Floor(room), strict=True), Placer(self.catalogue, rng)
        given = self._boxes(room)
        warnings = (*doubts(room), *_given_faults(room, rules.floor, given))
        box = yield from add_piece(rules, given, room.room_type, placer, label, region)
        if box is None:
            cause = f"Did not fit: {label}." if label else "Nothing belongs there."
            return replace(room, warnings=(*warnings, cause))
        piece, style = box.to_piece(), _style(room, None, rng)
        return replace(
            room,
            objects=(*room.objects, piece),
            style=style,
            warnings=(*warnings, *self.catalogue.warnings([piece])),
        )

    def _fix(self, room: Room, rng: np.random.Generator, likelihood: bool) -> Routine[Room]:
        rules, placer = Rules(Floor(room), strict=True), Placer(self.catalogue, rng)
        # One misplaced piece makes its companions unlikely too, so only the least likely is moved.
        unlikely = (yield from self._unlikely(room, rules))[:1] if likelihood else []
        tried: set[int] = set()
        while (index := next(offenders(room, rules.floor, unlikely, tried), None)) is not None:
            tried.add(index)
            moved = yield from move_piece(rules, self._boxes(room), index, room.room_type, placer)
            pieces = (
                _moved(piece, moved[i]) if i in moved else piece for i, piece in enumerate(room.objects)
            )
            room = replace(room, objects=tuple(pieces))
        if not tried:
            return room
        report = judge(room, rules.floor)
        stuck = [*(v.message for v in report.violations), *(odd.message for odd in report.odd)]
        return replace(room, warnings=tuple(f"Found no better place: {message}." for message in stuck))

    def _boxes(self, room: Room) -> list[Box]:
        boxes = boxes_of(room)
        for box, piece in zip(boxes, room.objects, strict=True):
            box.fit = Fit(piece.asset or "", piece.category, piece.size, self._shape(piece))
        return boxes

    def _shape(self, piece: Piece) -> Shape:
        """Of a mesh that we do not know, only a top as high as its box can be trusted."""
        if piece.asset and (shape := self.catalogue.shape(piece.asset, piece.size)):
            return shape
        if piece.kind not in CATEGORIES:
            return Shape()
        usual = self.catalogue.shape(nearest_asset(piece.kind, piece.size), piece.size) or Shape()
        return Shape(tuple(top for top in usual.surfaces if abs(top.z - piece.size[2]) < TOLERANCE / 2))


def _given_faults(room: Room, floor: Floor, given: list[Box]) -> list[str]:
    """A bare floor breaks a rule only if one of its doors cannot be reached from another."""
    faults = violations(room, floor, given) if given or len(floor.doors) > 1 else []
    return [f"As given, {fault.message}." for fault in faults]


def _style(room: Room, wish: str | None, rng: np.random.Generator) -> str:
    drawn = style_name(wish, int(rng.integers(1_000_000)))
    if wish or not room.style:
        return drawn
    try:
        palette(room.style)
    except InputError as error:
        raise InputError(f"{room.name}: {error}") from error
    return room.style


def _moved(piece: Piece, box: Box) -> Piece:
    placed = box.to_piece()
    return replace(piece, center=placed.center, yaw=placed.yaw, on=placed.on)


def _check_seed(seed: object) -> None:
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise InputError(f"the seed is {seed!r}. Use a whole number, 0 or more.")


def _stream(seed: int, number: int) -> np.random.Generator:
    _check_seed(seed)
    return np.random.default_rng([seed, number])


def _only(results: Iterator[T | InputError]) -> T:
    (result,) = results
    if isinstance(result, InputError):
        raise result
    return result


@cache
def _shipped(model: str, device: str) -> Furnisher:
    return Furnisher(model, device)


def furnish(
    room: Room | dict[str, Any],
    seed: int = 0,
    *,
    model: str = "default",
    device: str = "auto",
    **wishes: object,
) -> Room:
    """Furnishes one room around what it already holds. `wishes` are the fields of `Wishes`.

    A shipped network stays loaded between calls. For many rooms, `Furnisher.furnish` is faster.
    """
    furnisher = _shipped(model, device) if model in ("default", "atiss") else Furnisher(model, device)
    return _only(furnisher.furnish([(0, room)], seed, Wishes(**wishes)))  # type: ignore[arg-type]
