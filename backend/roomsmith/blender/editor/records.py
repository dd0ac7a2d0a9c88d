"""Which rooms a scene holds. Each is a collection that knows its floor, so the state travels in the file."""

import json
from dataclasses import asdict, dataclass, fields

import bpy
import numpy as np

from ...core.errors import InputError
from . import keys, space
from .floors import Site, read_floors, site_of_rings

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

    def current_site(self) -> Site:
        """With the edits that the floor's mesh has had since."""
        floor = space.by_uid(bpy.data.objects)[self.site.floor]
        if self.partial or floor.mode == "EDIT":
            return self.site
        sites = read_floors(floor)
        return next((site for site in sites if site.overlaps(self.site)), sites[0])


def homes(scene: bpy.types.Scene) -> list[Home]:
    """The rooms whose floors are still there."""
    found = []
    for collection in scene.collection.children_recursive:
        floor = collection.get(keys.FLOOR)
        if (
            collection.library
            or keys.RECORD not in collection
            or floor is None
            or scene not in floor.users_scene
        ):
            continue
        data = json.loads(collection[keys.RECORD])
        if data["format"] > FORMAT:
            raise InputError(
                f"{collection.name!r}: format {data['format']} is newer than {FORMAT}. Update Roomsmith."
            )
        site = site_of_rings(floor, data["name"], [np.array(ring) for ring in data["rings"]])
        stored = {field.name: data[field.name] for field in fields(Record)}
        stored["shell"] = tuple(stored["shell"])
        found.append(Home(collection.session_uid, site, data["partial"], Record(**stored)))
    return found


def store(collection: bpy.types.Collection, site: Site, record: Record) -> None:
    floor = space.by_uid(bpy.data.objects)[site.floor]
    to_floor = np.linalg.pinv(np.array(floor.matrix_world))  # a floor may be scaled flat
    rings = [space.moved(ring, to_floor).tolist() for ring in site.world_rings()]
    data = {"format": FORMAT, "name": site.name, "partial": site.partial, "rings": rings} | asdict(record)
    collection[keys.RECORD], collection[keys.FLOOR] = json.dumps(data), floor
