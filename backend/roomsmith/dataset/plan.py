"""Which rooms a run has to make, and their furniture. A room depends on its number and on nothing else."""

import hashlib
import itertools
import json
import math
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.categories import CATEGORIES, ROOM_TYPES
from ..core.doubts import doubts
from ..core.errors import InputError, RoomsmithError
from ..core.names import known_name
from ..core.request import Wishes
from ..core.room import Room
from ..core.room_files import iter_rooms
from ..core.room_json import room_to_json
from ..furniture.styles import style_name
from ..layout.floor import Floor
from ..layout.sampling.brief import Brief
from .folder import Failure, Folder, Receipt, room_name
from .settings import DEFAULT_COUNT, MAX_ROOMS, Settings, room_rng

if TYPE_CHECKING:
    from ..layout.furnish import Furnisher

_BATCH = 16  # rooms furnished at once
_GOLDEN = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True, slots=True)
class RoomFile:
    """A file's rooms, read anew for each pass, so that they are never all in memory."""

    path: Path
    types: tuple[str, ...] = ()  # a room of none of these types takes them in turn
    units: str = "m"

    def __iter__(self) -> Iterator[Room | InputError]:
        types = [known_name("room type", name, ROOM_TYPES) for name in self.types]
        rooms = iter_rooms(self.path, room_type=types[0] if types else None, units=self.units)
        as_written = iter_rooms(self.path, units=self.units) if len(types) > 1 else itertools.repeat(None)
        for index, (room, own) in enumerate(zip(rooms, as_written, strict=False)):
            if isinstance(room, InputError) or not types:
                yield room
            elif isinstance(own, Room) and own.room_type in types:
                yield own
            else:
                yield replace(room, room_type=types[index % len(types)])


@dataclass(frozen=True, slots=True)
class Order:
    """A room on its way to the renderer."""

    number: int
    room: Room
    origin: str  # a digest of the room as it was given
    split: str
    seconds: float = 0.0  # spent on furnishing it


def split_of(index: int, val_share: float) -> str:
    """Steps of the golden ratio spread validation rooms evenly over any stretch or stride of a run, and a
    room keeps its side when the run grows. Room 1 is the first of them."""
    return "val" if (index - 1) * _GOLDEN % 1 < val_share else "train"


def own_categories(room: Room) -> set[str]:
    return {piece.category for piece in room.objects} - CATEGORIES.keys()


class Plan:
    """Reads the given rooms once on construction, and refuses what no run could use."""

    def __init__(
        self,
        settings: Settings,
        rooms: Iterable[Room | InputError] | None,
        count: int | None,
        labels: Mapping[str, str],
        device: str,
    ) -> None:
        """`labels` maps the libraries' own categories to built-in ones."""
        self.settings, self.device = settings, device
        self.rooms = list(rooms) if isinstance(rooms, Iterator) else rooms
        self.types = [known_name("room type", name, ROOM_TYPES) for name in settings.types]
        self.wishes = Wishes(settings.wanted, settings.unwanted, settings.fullness, settings.style)
        Brief.of(self.wishes, labels)  # these two refuse wrong names before a model is loaded
        style_name(settings.style, 0)
        self.own = set(labels)
        self.origins: list[str] = []  # of each given room
        self.needs_model = rooms is None
        if rooms is None and settings.as_is:
            raise InputError("--as-is would leave the generated floors empty. Use it with --rooms.")
        self._survey(min(count or math.inf, MAX_ROOMS + 1))
        self.count = count or len(self.origins) or DEFAULT_COUNT
        if self.count > MAX_ROOMS:
            raise InputError(f"a dataset holds at most {MAX_ROOMS:,} rooms. Lower --count.")

    def _survey(self, most: float) -> None:
        if self.rooms is None:
            return
        usable, errors = False, []
        for room in itertools.islice(self.rooms, int(most)):
            self.origins.append(_origin(room))
            if isinstance(room, Room):
                self.own |= own_categories(room)
                self.needs_model |= not self._is_ready(room)
            if not usable:
                error = _fault(room)
                usable = error is None
                errors.append(error)
        if not usable:
            raise InputError(self._located(errors[0]) if errors else "no room was given. Give at least one.")

    def pending(self, folder: Folder, numbers: range) -> set[int]:
        """Those of `numbers` that the folder lacks. Refuses rooms other than those it was made from."""
        pending = set(numbers)
        for receipt in folder.receipts(n for n in folder.finished() if n < self.count):
            self._refuse_changed(folder, receipt)
            if receipt.number in pending and folder.is_whole(receipt):
                pending.remove(receipt.number)
        return pending

    def _refuse_changed(self, folder: Folder, receipt: Receipt) -> None:
        if self.origins and receipt.origin != self.origins[receipt.number % len(self.origins)]:
            raise InputError(
                f"{folder.path}: was made with other --rooms: room {receipt.number} is no longer the same. "
                "Add new rooms at the end of the earlier file, or name a new folder."
            )

    @cached_property
    def furnisher(self) -> "Furnisher":
        from ..layout.furnish import Furnisher
        from ..library.catalogue import Catalogue

        return Furnisher(self.settings.model, self.device, Catalogue.open(self.settings.libraries))

    def orders(self, numbers: Collection[int]) -> Iterator[Order | Failure]:
        """The furnished rooms with these numbers."""
        entries = self._entries(numbers)
        while batch := list(itertools.islice(entries, _BATCH)):
            bare = [(n, room) for n, room in batch if isinstance(room, Room) and not self._is_ready(room)]
            start = time.perf_counter()
            made = self._furnished(bare) if bare else []
            furnished = {number: room for (number, _), room in zip(bare, made, strict=True)}
            seconds = (time.perf_counter() - start) / len(batch)
            for number, given in batch:
                room = furnished[number] if number in furnished else self._styled(number, given)
                if isinstance(room, RoomsmithError):
                    yield Failure(number, self._located(room), bad_input=isinstance(room, InputError))
                    continue
                # A floor that is used twice stays on one side of the split.
                index = number % len(self.origins) if self.origins else number
                origin = self.origins[index] if self.origins else ""
                yield Order(number, room, origin, split_of(index, self.settings.val_share), seconds)

    def _furnished(self, bare: list[tuple[int, Room]]) -> list[Room | RoomsmithError]:
        furnisher = self.furnisher
        try:
            return list(furnisher.furnish(bare, self.settings.seed, self.wishes))
        except Exception as error:  # unforeseen; left alone, it would end every later run at the same room
            if len(bare) > 1:
                return [room for job in bare for room in self._furnished([job])]
            return [RoomsmithError(f"{bare[0][1].name} could not be furnished: {error!r}")]

    def _entries(self, numbers: Collection[int]) -> Iterator[tuple[int, Room | InputError]]:
        if self.rooms is None:
            yield from ((number, self._drawn(number)) for number in sorted(numbers))
            return
        again_and_again = itertools.chain.from_iterable(itertools.repeat(self.rooms))
        for number, room in zip(range(max(numbers, default=-1) + 1), again_and_again, strict=False):
            if number not in numbers:
                continue
            if _origin(room) != self.origins[number % len(self.origins)]:
                raise InputError(self._located("the rooms changed during the run. Repeat the command."))
            yield number, room

    def _drawn(self, number: int) -> Room:
        from ..layout.floors import random_floor

        room_type = self.types[number % len(self.types)] if self.types else None
        room = random_floor(room_rng(self.settings.seed, number, "floor"), room_type)
        return replace(room, id=room_name(number))

    def _is_ready(self, room: Room) -> bool:
        """Whether a room is rendered as it came: on request, or because Roomsmith has furnished it."""
        furnished = bool(room.objects) and "/" in (room.style or "")  # a user writes a style with no number
        return self.settings.as_is or (furnished and not self.wishes.wanted)

    def _styled(self, number: int, room: Room | InputError) -> Room | InputError:
        if isinstance(room, InputError):
            return room
        if error := _fault(room):
            return error
        room = replace(room, warnings=tuple(dict.fromkeys([*room.warnings, *doubts(room)])))
        if room.style and not self.settings.style:
            return room
        draw = int(room_rng(self.settings.seed, number, "style").integers(2**31))
        return replace(room, style=style_name(self.settings.style, draw))

    def _located(self, error: object) -> str:
        return f"{self.rooms.path}: {error}" if isinstance(self.rooms, RoomFile) else str(error)


def _fault(room: Room | InputError) -> InputError | None:
    if isinstance(room, InputError):
        return room
    try:
        Floor(room)
    except InputError as error:
        return error
    return None


def _origin(room: Room | InputError) -> str:
    if isinstance(room, InputError):
        return "bad"
    return hashlib.sha256(json.dumps(room_to_json(room), sort_keys=True).encode()).hexdigest()[:16]
