"""Which rooms an action is about, given some objects: floors, or anything that stands in a room."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import bpy
import numpy as np

from ...core.categories import ROOM_TYPES
from ...core.errors import InputError
from ...core.names import known_name, plain_name
from ...core.room import DEFAULT_HEIGHT
from .. import marks
from . import keys, space
from .floors import FLOOR_TYPES, STOREY, Site, read_floors
from .records import Home, Record, homes
from .survey import Survey, survey
from .things import Thing, root_of

_TYPE_WORDS = {
    "bed": "bedroom",
    "living": "living_room",
    "lounge": "living_room",
    "dining": "dining_room",
    "office": "office",
    "study": "office",
    "kitchen": "kitchen",
    "bath": "bathroom",
    "toilet": "bathroom",
}


@dataclass(frozen=True, slots=True)
class Target:
    """A floor, and what Roomsmith has built on it so far."""

    site: Site
    homes: tuple[Home, ...]  # several, if parts of the floor were furnished one by one
    floor_type: str

    @property
    def record(self) -> Record:
        return self.homes[0].record if self.homes else Record(self.floor_type, DEFAULT_HEIGHT)

    def collections(self) -> list[bpy.types.Collection]:
        known = space.by_uid(bpy.data.collections)
        return [known[home.collection] for home in self.homes if home.collection in known]

    @property
    def pieces(self) -> frozenset[int]:
        return frozenset(uid for home in self.homes for uid in home.pieces)

    def survey(self, things: list[Thing], record: Record | None = None) -> Survey:
        return survey(self.site, record or self.record, things, self.pieces)


def floor_type(floor: bpy.types.Object) -> str:
    """The type set on the floor, or the one in its name, or else a bedroom."""
    if keys.ROOM_TYPE in floor:
        return known_name(f"room type on {floor.name!r}", floor[keys.ROOM_TYPE], ROOM_TYPES)
    return next((kind for word, kind in _TYPE_WORDS.items() if word in plain_name(floor.name)), "bedroom")


def may_be_floor(thing: bpy.types.Object) -> bool:
    root = root_of(thing)
    labelled = marks.CATEGORY in root or keys.OPENING in root or thing.get(marks.PART, "floor") != "floor"
    return thing.type in FLOOR_TYPES and not thing.get(marks.MADE) and not labelled


def all_targets() -> list[Target]:
    return [_of_home(home) for home in homes()]


def targets_of(
    objects: Iterable[bpy.types.Object], *, editing: bool = False
) -> tuple[list[Target], list[str]]:
    """The targets by name, and why some of the meshes are no floors.

    When `editing`, a floor that has rooms stands for those rooms, and objects that point to no room stand
    for all the rooms of the scene.
    """
    objects = {thing.parent if keys.MARKER in thing and thing.parent else thing for thing in objects}
    known = homes()
    found, refusals, pointed = [], [], []
    for thing in sorted(objects, key=lambda thing: thing.name):
        on_it = [home for home in known if home.site.floor == thing.session_uid]
        around = [] if on_it else _homes_around(thing, known)
        if editing and (on_it or around) and thing.mode != "EDIT":
            around += on_it
        elif may_be_floor(thing):
            try:
                found += _floors_of(thing, on_it)
            except InputError as error:
                refusals += [] if around else [str(error)]
        pointed += around
    others = [target.site for target in found] + [home.site for home in known]
    riders = [(t, other) for t in found for other in others if _stands_on(t.site, other)]
    found = [target for target in found if all(target is not rider for rider, _ in riders)]
    taken = {home.collection for target in found for home in target.homes}
    found += [_of_home(home) for home in known if home in pointed and home.collection not in taken]
    if editing and not found:
        found = [_of_home(home) for home in known]
    if not found:
        refusals += [f"{t.site.name!r} lies within the room on {o.name!r}. Move it aside." for t, o in riders]
        raise InputError(refusals[0] if refusals else "No floor is selected. Select one, or press Add Floor.")
    return sorted(found, key=lambda target: target.site.name), refusals


def target_at(point: np.ndarray, among: Collection[Target]) -> Target:
    for target in among:
        if target.site.holds(point, (-0.3, target.record.height + 0.1)):
            return target
    raise InputError("That place is in no room. Put it over a floor that is selected or furnished.")


def around_cursor(reach: float) -> np.ndarray:
    """The corners of a level square, `reach` metres each way from the 3D cursor."""
    scene = bpy.context.scene
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * reach
    return np.array(scene.cursor.location) + corners / space.metres_per_unit(scene)


def around_box(box: bpy.types.Object | None) -> np.ndarray:
    if box is None or box.get(marks.MADE):
        raise InputError("No box is active. Add a cube or an empty over the place, and select it last.")
    bpy.context.view_layer.update()
    return space.corners_of(box, np.array(box.matrix_world))


def _floors_of(thing: bpy.types.Object, its_homes: list[Home]) -> list[Target]:
    sites = read_floors(thing)
    alone = len(sites) == 1 and not sites[0].partial  # then its rooms are this site's, however it was edited
    return [
        Target(
            site, tuple(home for home in its_homes if alone or home.site.overlaps(site)), floor_type(thing)
        )
        for site in sites
    ]


def _of_home(home: Home) -> Target:
    return Target(home.current_site(), (home,), home.record.room_type)


def _homes_around(thing: bpy.types.Object, known: list[Home]) -> list[Home]:
    if hosts := [home for home in known if thing.session_uid in home.pieces]:
        return hosts
    collections = {collection.session_uid for collection in thing.users_collection}
    if thing.get(marks.MADE) and (own := [home for home in known if home.collection in collections]):
        return own
    if thing.type in ("LIGHT", "CAMERA"):
        return []
    centre = space.corners_of(thing, np.array(thing.matrix_world)).mean(axis=0)
    return [home for home in known if home.site.holds(centre, (0.003, home.record.height))]


def _stands_on(site: Site, other: Site) -> bool:
    """A table, a carpet or a box that is selected along with its floor is no room of its own."""
    smaller = site.floor != other.floor and site.area < other.area - 1e-3
    return smaller and other.holds(site.inner_point(), (-STOREY, STOREY))
