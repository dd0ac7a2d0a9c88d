"""Puts the backend's answers into the scene."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import bpy
import numpy as np
from mathutils import Matrix

from ...core.errors import RoomsmithError
from ...core.room import Piece, Ring, Room
from .. import marks
from ..lights import is_bulb
from ..meshes import placement
from ..scene import Assets, add_piece, build_room, remove_objects, remove_room
from . import keys, space
from .floors import Site, as_ring
from .focus import Target, all_targets
from .records import Record, store
from .survey import Survey
from .things import gather, is_ours

_ADJOINING = 0.7  # metres between two floors that share a wall, at most
_FLOORING = 0.003  # metres over the user's floor, lest the two flicker


@dataclass(frozen=True, slots=True)
class Answer:
    """A room to build. Its first objects are those of the survey, which are in the scene already."""

    target: Target
    survey: Survey
    room: Room
    record: Record
    replaced: Collection[int] = ()  # the `session_uid` of each piece that goes


def rebuild(answers: Sequence[Answer], assets: Assets) -> None:
    """Builds all the rooms, or none. What they replace goes last, so that its materials serve again."""
    require(*(answer.target.site.floor for answer in answers))
    taken = {home.collection for answer in answers for home in answer.target.homes}
    others = [target for target in all_targets() if target.homes[0].collection not in taken]
    sites = [answer.target.site for answer in answers] + [target.site for target in others]
    answers = [*answers, *_crowded(others, [a.target.site for a in answers if not a.target.homes])]

    objects, collections = set(bpy.data.objects), set(bpy.data.collections)
    try:
        built = [_build(answer, sites, assets) for answer in answers]
    except BaseException:
        remove_objects(set(bpy.data.objects) - objects)
        bpy.data.batch_remove(set(bpy.data.collections) - collections)
        raise

    replaced = {uid for answer in answers for uid in answer.replaced}
    old = [t for a in answers for c in a.target.collections() for t in c.objects if t in objects]
    shell = [thing for thing in old if marks.PART in thing and not is_bulb(thing)]
    remove_objects([*shell, *(thing for thing in objects if thing.session_uid in replaced)])
    for answer, collection in zip(answers, built, strict=True):
        store(collection, answer.target.site, answer.record)
        for merged in answer.target.collections()[1:]:
            _merge(merged, collection)
    for thing in set(bpy.data.objects) - objects:
        _drop_suffix(thing)


def require(*uids: int | None) -> dict[int, bpy.types.Object]:
    """The scene's objects, if those that an answer is about are still among them."""
    objects = space.by_uid(bpy.context.scene.objects)
    if any(uid not in objects for uid in uids):
        raise RoomsmithError("The floor or a piece was removed while the backend worked. Try again.")
    return objects


def add(target: Target, survey: Survey, room: Room, assets: Assets) -> bpy.types.Object:
    """Adds the room's last object."""
    require(target.site.floor)
    collections = target.collections()
    collection = collections[0] if collections else _new_collection(target.site)
    numbers = [int(n[0]) for t in collection.objects if is_ours(t) and (n := re.match(r"\d{3}", t.name))]
    index, lit = max(numbers, default=-1) + 1, _is_lit(collection)
    thing = add_piece(collection, room.objects[-1], index, room.style, survey.site.matrix, assets, lit)
    store(collection, target.site, replace(target.record, style=room.style))
    return thing


def change(survey: Survey, room: Room, assets: Assets) -> list[bpy.types.Object]:
    """Moves our pieces, and changes their meshes, to match the room. Each stays the object that it was."""
    pairs = zip(survey.owners, survey.room.objects, room.objects, strict=True)
    changes = [
        (uid, old, new)
        for uid, old, new in pairs
        if replace(new, on=None) != old and "locked" not in old.extra
    ]
    objects = require(*(uid for uid, _, _ in changes if uid))
    matrix, changed = survey.site.matrix, []
    for uid, old, new in changes:
        if uid is None:
            continue
        changed.append(thing := objects[uid])
        if (new.asset, new.size) == (old.asset, old.size):
            step = matrix @ _place(new) @ np.linalg.inv(matrix @ _place(old))
            thing.matrix_world = Matrix((step @ np.array(thing.matrix_world)).tolist())
        else:
            collection = thing.users_collection[0]
            _become(thing, add_piece(collection, new, 0, room.style, matrix, assets, _is_lit(collection)))
    return changed


def _place(piece: Piece) -> np.ndarray:
    return placement(piece.center[0], piece.center[1], piece.bottom, piece.yaw)


def _become(thing: bpy.types.Object, model: bpy.types.Object) -> None:
    """Gives a piece another's mesh, place and bulbs, and removes that other."""
    old_bulbs, new_bulbs = list(filter(is_bulb, thing.children)), model.children
    own = {child: child.matrix_world.copy() for child in thing.children if not child.get(marks.MADE)}
    thing.data, model.data = model.data, thing.data
    thing.matrix_world = model.matrix_world
    for key in (marks.ASSET, marks.SIZE):
        thing[key] = model[key]
    for bulb in new_bulbs:
        bulb.parent = thing
    remove_objects([model, *old_bulbs])
    thing.data.name = thing.name
    for child, place in own.items():
        child.matrix_world = place


def _is_lit(collection: bpy.types.Collection) -> bool:
    return any(is_bulb(thing) for thing in collection.objects)


def _new_collection(site: Site) -> bpy.types.Collection:
    collection = bpy.data.collections.new(site.name if "room" in site.name.lower() else f"{site.name} Room")
    collection[marks.MADE] = True
    bpy.context.scene.collection.children.link(collection)
    return collection


def _build(answer: Answer, sites: list[Site], assets: Assets) -> bpy.types.Collection:
    site, record, collections = answer.target.site, answer.record, answer.target.collections()
    collection = collections[0] if collections else _new_collection(site)
    floor = space.by_uid(bpy.data.objects)[site.floor]
    has_material = any(slot.material for slot in floor.material_slots)
    shell = set(record.shell) - answer.survey.present - ({"floor"} if has_material else set())
    before = set(collection.objects)
    build_room(
        answer.room,
        matrix=site.matrix,
        assets=assets,
        shell=shell,
        surroundings="ceiling" in shell,  # only then is the view from a window all that shows of it
        neighbours=[ring for other in sites if other is not site and (ring := _beside(site, other))],
        time="day" if record.lights else None,
        collection=collection,
        skip=range(len(answer.survey.owners)),
    )
    for thing in set(collection.objects) - before:
        if thing.get(marks.PART) == "floor":
            thing.name = thing.data.name = "Flooring"
            thing.location.z += _FLOORING * site.matrix[2, 2]
            thing.hide_select = True  # a click on it reaches the user's floor
    return collection


def _beside(site: Site, other: Site) -> Ring | None:
    """The other's outline in this room's coordinates, if they may share a wall."""
    points = site.local(other.world_rings()[0])
    low, high = np.min(site.rings[0], axis=0) - _ADJOINING, np.max(site.rings[0], axis=0) + _ADJOINING
    near = (points.max(axis=0) > (*low, -1)).all() and (points.min(axis=0) < (*high, 1)).all()
    return as_ring(points[:, :2]) if near else None


def _crowded(others: list[Target], newcomers: list[Site]) -> list[Answer]:
    """Earlier rooms whose walls must make way for a new neighbour. Their furniture stays."""
    crowded = [
        t for t in others if "wall" in t.record.shell and any(_beside(t.site, new) for new in newcomers)
    ]
    things = gather() if crowded else []
    surveys = [target.survey(things) for target in crowded]
    return [Answer(t, found, found.room, t.record) for t, found in zip(crowded, surveys, strict=True)]


def _merge(merged: bpy.types.Collection, into: bpy.types.Collection) -> None:
    for thing in [thing for thing in merged.objects if thing.get(marks.MADE)]:
        merged.objects.unlink(thing)
        if thing.name not in into.objects:
            into.objects.link(thing)
    del merged[keys.RECORD], merged[keys.FLOOR]
    remove_room(merged)


def _drop_suffix(thing: bpy.types.Object) -> None:
    """It was named `.001` while the object that it replaces still existed."""
    plain = re.sub(r"\.\d{3}$", "", thing.name)
    if plain not in bpy.data.objects:
        thing.name = thing.data.name = plain
