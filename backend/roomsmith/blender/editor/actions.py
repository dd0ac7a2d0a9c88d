"""Generating and editing the rooms of the open scene.

Each action reads the scene, waits for the backend holding only plain values, and then changes the scene in
one go. So a cancelled or failed action has changed nothing.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import bpy
import numpy as np

from ...core.client import Client
from ...core.errors import InputError
from ...core.listings import catalogue_json
from ...core.room import DEFAULT_HEIGHT, Room
from ...core.room_json import room_from_json, room_to_json
from ...core.steps import Steps
from .. import marks
from ..scene import Assets, remove_objects
from . import keys, placing, space
from .focus import Target, all_targets, target_at, targets_of
from .records import Record
from .structure import OBSTACLE
from .survey import Survey
from .things import gather, is_ours

Objects = Iterable[bpy.types.Object]

_PLACE = re.compile(r" at \(-?[\d.]+, -?[\d.]+\)")  # in the room's coordinates, which the user never sees


@dataclass(frozen=True, slots=True)
class Order:
    room_type: str | None = None  # by default each floor's own
    seed: int = 0
    wanted: tuple[str, ...] = ()  # CATEGORY or CATEGORY:N
    unwanted: tuple[str, ...] = ()
    fullness: float = 0.5
    style: str | None = None
    height: float = DEFAULT_HEIGHT  # metres, unless the user has a ceiling of their own
    shell: tuple[str, ...] = ("floor", "wall", "door", "window")  # built where the user has none
    lights: bool = True


@dataclass(slots=True)
class Outcome:
    summary: str
    warnings: list[str] = field(default_factory=list)
    objects: list[bpy.types.Object] = field(default_factory=list)  # those added, changed or at fault
    seed: int | None = None


@dataclass(frozen=True, slots=True)
class Editor:
    client: Client
    assets: Assets = field(default_factory=dict)  # the user's own, from `open_libraries`
    model: str = "default"

    def generate(self, objects: Objects, order: Order) -> Steps[Outcome]:
        """Furnishes the floors among `objects`, and again the rooms that the rest of them stand in."""
        targets, refusals = targets_of(objects)
        types = [order.room_type or target.floor_type for target in targets]
        outcome = yield from self._furnish(targets, types, order, set())
        outcome.warnings += refusals
        return outcome

    def vary(self, objects: Objects, order: Order, *, keep: bool = False) -> Steps[Outcome]:
        """The same rooms with the next seed. With `keep`, our pieces among `objects` stay from now on."""
        objects = list(objects)
        kept = {thing.session_uid for thing in objects if keep and is_ours(thing)}
        if keep and not kept:
            raise InputError("No generated piece is selected. Select those that you want to keep.")
        targets, _ = targets_of(objects, editing=True)
        seed = max(target.record.seed for target in targets) + 1
        types = [order.room_type or target.record.room_type for target in targets]
        return (yield from self._furnish(targets, types, replace(order, seed=seed), kept))

    def add(self, objects: Objects, category: str, seed: int = 0) -> Steps[Outcome]:
        targets, _ = targets_of(objects, editing=True)
        if len(targets) > 1:
            raise InputError("Several rooms could be meant. Select one floor, or a piece in one room.")
        return (yield from self._add(targets[0], targets[0].survey(gather()), seed, category=category))

    def suggest(
        self, objects: Objects, corners: np.ndarray, seed: int = 0, box: Objects = ()
    ) -> Steps[Outcome]:
        """Adds what belongs within the (N, 3) corners, in Blender's world. `box` is no obstacle."""
        box, targets = list(box), all_targets()
        if floors := [thing for thing in objects if thing not in box]:
            targets += targets_of(floors, editing=True)[0]
        target = target_at(corners.mean(axis=0), targets)
        points = target.site.local(corners)[:, :2]
        region = [*points.min(axis=0).tolist(), *points.max(axis=0).tolist()]
        return (yield from self._add(target, target.survey(gather(box)), seed, region=region))

    def swap(self, objects: Objects) -> Steps[Outcome]:
        pieces = _our_pieces(objects)
        uids, surveys = {piece.session_uid for piece in pieces}, _surveys(pieces)
        chosen = [[index for index, uid in enumerate(found.owners) if uid in uids] for found in surveys]
        rooms = yield from self._ask("swap", surveys, "Swapping", objects=chosen)
        return self._change(surveys, rooms, "Pieces changed")

    def fix(self, objects: Objects, seed: int = 0, *, likelihood: bool = False) -> Steps[Outcome]:
        surveys = _surveys(objects)
        rooms = yield from self._ask(
            "fix", surveys, "Looking for better places", seed=seed, likelihood=likelihood
        )
        return self._change(surveys, rooms, "Pieces moved")

    def check(self, objects: Objects, *, likelihood: bool = False) -> Steps[Outcome]:
        """With `likelihood`, also names the pieces that the network finds unlikely."""
        surveys = _surveys(objects)
        answer = yield from self._post("check", surveys, "Checking", likelihood=likelihood)
        faults, offenders = [], []
        for found, report in zip(surveys, answer["reports"], strict=True):
            entries = [(entry["message"], entry["objects"]) for entry in report["violations"]]
            entries += [(entry["message"], [entry["object"]]) for entry in report["odd"]]
            for message, indices in entries:
                if lines := _readable([message], found, len(surveys) > 1):
                    faults += lines
                    offenders += [found.owners[index] for index in indices]
            faults += [f"{found.site.name} lacks {essential}" for essential in report["missing"]]
        known = space.by_uid(bpy.context.scene.objects)
        summary = f"Findings: {len(faults)}" if faults else "Nothing is out of place"
        return Outcome(summary, faults, [known[uid] for uid in dict.fromkeys(offenders) if uid in known])

    def _post(
        self, route: str, surveys: Sequence[Survey], doing: str, **fields: Any
    ) -> Steps[dict[str, Any]]:
        body = {"rooms": [room_to_json(found.room) for found in surveys], "model": self.model} | fields
        if self.assets:
            body["catalogue"] = catalogue_json(self.assets.values())
        return self.client.post(route, body, doing)

    def _ask(self, route: str, surveys: Sequence[Survey], doing: str, **fields: Any) -> Steps[list[Room]]:
        answer = yield from self._post(route, surveys, doing, **fields)
        return [room_from_json(room) for room in answer["rooms"]]

    def _furnish(
        self, targets: list[Target], types: list[str], order: Order, kept: set[int]
    ) -> Steps[Outcome]:
        answers = _clear_out(targets, types, order, kept)
        wishes = {"with": order.wanted, "without": order.unwanted, "fullness": order.fullness}
        surveys = [answer.survey for answer in answers]
        rooms = yield from self._ask(
            "furnish", surveys, "Furnishing", seed=order.seed, style=order.style, **wishes
        )
        warnings, added = [], 0
        for number, (answer, room) in enumerate(zip(answers, rooms, strict=True)):
            style = answer.room.style or room.style
            answers[number] = replace(
                answer, room=replace(room, style=style), record=replace(answer.record, style=style)
            )
            warnings += _readable(room.warnings, answer.survey, len(rooms) > 1)
            added += len(room.objects) - len(answer.survey.owners)
        placing.rebuild(answers, self.assets)
        for thing in bpy.context.scene.objects:
            if thing.session_uid in kept:
                thing[keys.KEPT] = True
        where = answers[0].target.site.name if len(answers) == 1 else f"{len(answers)} rooms"
        return Outcome(f"Placed {added} pieces in {where} (seed {order.seed})", warnings, seed=order.seed)

    def _add(self, target: Target, found: Survey, seed: int, **fields: Any) -> Steps[Outcome]:
        (room,) = yield from self._ask("add", [found], "Looking for a place", seed=seed, **fields)
        if len(room.objects) == len(found.owners):
            return Outcome("Nothing was added", _readable(room.warnings, found))
        thing = placing.add(target, found, room, self.assets)
        return Outcome(f"Added {thing.name}", _readable(room.warnings, found), [thing])

    def _change(self, surveys: list[Survey], rooms: list[Room], title: str) -> Outcome:
        changed, warnings = [], []
        for found, room in zip(surveys, rooms, strict=True):
            changed += placing.change(found, room, self.assets)
            warnings += _readable(room.warnings, found, len(rooms) > 1)
        return Outcome(f"{title}: {len(changed)}", warnings, changed)


def remove(objects: Objects) -> Outcome:
    """Removes our pieces among `objects`, with those of ours that rest on them."""
    pieces = _our_pieces(objects)
    uids, things = {piece.session_uid for piece in pieces}, gather()
    for found in (target.survey(things) for target in all_targets()):
        chosen = {index for index, uid in enumerate(found.owners) if uid in uids}
        uids |= {found.owners[index] for index in found.riders(chosen)}
    doomed = [thing for thing in bpy.context.scene.objects if thing.session_uid in uids and is_ours(thing)]
    remove_objects(doomed)
    return Outcome(f"Pieces removed: {len(doomed)}")


def release(objects: Objects) -> Outcome:
    """Lets generating replace these pieces again."""
    kept = [piece for piece in _our_pieces(objects) if keys.KEPT in piece]
    for piece in kept:
        del piece[keys.KEPT]
    return Outcome(f"Pieces released: {len(kept)}", objects=kept)


def _our_pieces(objects: Objects) -> list[bpy.types.Object]:
    if pieces := [thing for thing in objects if is_ours(thing)]:
        return pieces
    raise InputError("No generated piece is selected. Select one: your own objects are never changed.")


def _surveys(objects: Objects) -> list[Survey]:
    targets, _ = targets_of(objects, editing=True)
    things = gather()
    return [target.survey(things) for target in targets]


def _clear_out(targets: list[Target], types: list[str], order: Order, kept: set[int]) -> list[placing.Answer]:
    """Each room as the backend is to see it: without the pieces that will be replaced."""
    things = gather()
    records = [Record(kind, order.height, order.seed, None, order.shell, order.lights) for kind in types]
    surveys = [target.survey(things, record) for target, record in zip(targets, records, strict=True)]
    parents = {thing.parent for thing in bpy.context.scene.objects if not thing.get(marks.MADE)}
    known = space.by_uid(bpy.context.scene.objects)
    going = {
        uid
        for target in targets
        for uid in target.pieces - kept
        if not (known[uid].get(keys.KEPT) or known[uid] in parents)
    }
    for found in surveys:
        staying = {index for index, uid in enumerate(found.owners) if uid and uid not in going}
        going -= {found.owners[index] for index in found.carriers(staying)}

    answers = []
    for target, record, found in zip(targets, records, surveys, strict=True):
        found = found.only([index for index, uid in enumerate(found.owners) if uid not in going])
        room, style = found.room, target.record.style
        # New pieces match the kept ones, unless another style is asked for.
        if style and any(piece.asset for piece in room.objects) and style.startswith(order.style or ""):
            room = replace(room, style=style)
        answers.append(placing.Answer(target, found, room, record, going))
    return answers


def _readable(messages: Iterable[str], found: Survey, name_room: bool = False) -> list[str]:
    """With Blender's names. What concerns only objects of which we know nothing is left out."""
    names = {f"{piece.category} {n}": found.names[n] for n, piece in enumerate(found.room.objects)}
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, names)) or '$^'})\b")  # as the backend calls them
    lines = []
    for message in messages:
        named = pattern.findall(message)
        if not named or not all(name.startswith(f"{OBSTACLE} ") for name in named):
            line = pattern.sub(lambda match: names[match[0]], _PLACE.sub("", message))
            lines.append(f"{found.site.name}: {line}" if name_room else line[:1].upper() + line[1:])
    return list(dict.fromkeys(lines))
