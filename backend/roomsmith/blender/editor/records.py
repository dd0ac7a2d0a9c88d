"""Which rooms a scene holds. Each is a collection that knows its floor, so the state travels in the file."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields, replace

import bpy
import numpy as np

from ...core.errors import InputError
from . import keys, space
from .floors import Site, read_floors, site_of_rings
from .things import is_ours

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Record:
    """How a room was last made."""

    room_type: str
    height: float  # metres
    seed: int = 0
    style: str | None = None
    shell: tuple[str, ...] = ()  # the parts of `frames.SHELL_CLASSES` that were built
    lights: bool = False


@dataclass(frozen=True, slots=True)
class Home:
    """A room that is in the scene."""

    collection: int  # `session_uid`
    site: Site  # as it was last furnished, following its floor object since
    partial: bool
    record: Record
    pieces: frozenset[int] = frozenset()  # one that is carried into another room becomes that room's

    def holds_each(self, points: np.ndarray) -> np.ndarray:
        return self.site.holds_each(points, (-0.3, self.record.height))

    def current_site(self) -> Site:
        """With the edits that the floor's mesh has had since."""
        floor = space.by_uid(bpy.data.objects)[self.site.floor]
        if self.partial or floor.mode == "EDIT":
            return self.site
        sites = read_floors(floor)
        return next((site for site in sites if site.overlaps(self.site)), sites[0])


def homes() -> list[Home]:
    """The rooms whose floors are still there. One whose collection the user has unticked is put aside."""
    layer, scene = bpy.context.view_layer, bpy.context.scene
    layer.update()
    rooms = [
        collection
        for collection in dict.fromkeys(_ticked(layer.layer_collection))
        if keys.RECORD in collection and not collection.library and collection.get(keys.FLOOR)
    ]
    rooms = [collection for collection in rooms if scene in collection[keys.FLOOR].users_scene]
    found = [_home(collection) for collection in rooms]
    members: list[set[int]] = [set() for _ in found]
    for number, collection in enumerate(rooms):
        pieces = [thing for thing in collection.objects if is_ours(thing)]
        places = np.array([piece.matrix_world.translation for piece in pieces]).reshape(-1, 3)
        for piece, place, at_home in zip(pieces, places, found[number].holds_each(places), strict=True):
            hosts = (n for n, home in enumerate(found) if home.holds_each(place[None])[0])
            members[number if at_home else next(hosts, number)].add(piece.session_uid)
    return [replace(home, pieces=frozenset(uids)) for home, uids in zip(found, members, strict=True)]


def _ticked(layer: bpy.types.LayerCollection) -> Iterator[bpy.types.Collection]:
    for child in layer.children:
        if not child.exclude:
            yield child.collection
        yield from _ticked(child)


def _home(collection: bpy.types.Collection) -> Home:
    data = json.loads(collection[keys.RECORD])
    if data["format"] > FORMAT:
        raise InputError(
            f"{collection.name!r}: format {data['format']} is newer than {FORMAT}. Update Roomsmith."
        )
    site = site_of_rings(collection[keys.FLOOR], data["name"], [np.array(ring) for ring in data["rings"]])
    stored = {field.name: data[field.name] for field in fields(Record)}
    stored["shell"] = tuple(stored["shell"])
    return Home(collection.session_uid, site, data["partial"], Record(**stored))


def store(collection: bpy.types.Collection, site: Site, record: Record) -> None:
    floor = space.by_uid(bpy.data.objects)[site.floor]
    to_floor = np.linalg.pinv(np.array(floor.matrix_world))  # a floor may be scaled flat
    rings = [space.moved(ring, to_floor).tolist() for ring in site.world_rings()]
    data = {"format": FORMAT, "name": site.name, "partial": site.partial, "rings": rings} | asdict(record)
    collection[keys.RECORD], collection[keys.FLOOR] = json.dumps(data), floor
