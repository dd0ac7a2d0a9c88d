"""Floors, doors and windows to start from, and labels on the user's own objects."""

import math
from collections.abc import Iterable, Iterator

import bpy
import numpy as np
from mathutils import Matrix

from ...core.categories import CATEGORIES
from ...core.errors import InputError
from ...core.library import category_and_like
from ...core.names import known_name, plain_name
from ...core.room import OPENING_KINDS, OPENING_TOP, WINDOW_SILL, Room
from ...core.walls import Wall, walls_of
from .. import marks
from ..frames import SHELL_CLASSES
from ..partitions import remainder
from . import keys, space
from .floors import Site, read_floors
from .focus import target_at, targets_of
from .things import gather

WIDTHS = {"door": 0.9, "window": 1.4, "passage": 1.2}  # metres
_MARGIN = 0.1  # metres of wall beside an opening
_BEND = 1.03  # a curve that takes an opening is at most this much longer than its chord
_DEPTH = 0.4  # metres: a marker shows on both sides of its wall
_QUADS = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def add_floor(room_type: str, width: float, depth: float, l_shaped: bool = False) -> bpy.types.Object:
    """A floor with a door and a window, centred on the 3D cursor. Metres."""
    x, y, scene = width / 2, depth / 2, bpy.context.scene
    notch = [(x, 0.2 * y), (0.2 * x, 0.2 * y), (0.2 * x, y)] if l_shaped else [(x, y)]
    corners = np.pad([(-x, -y), (x, -y), *notch, (-x, y)], ((0, 0), (0, 1))) / space.metres_per_unit(scene)
    floor = _new_mesh_object("Floor", corners, [range(len(corners))], bpy.context.collection)
    floor.location, floor[keys.ROOM_TYPE] = scene.cursor.location, room_type
    bpy.context.view_layer.update()
    (site,) = read_floors(floor)
    walls = walls_of(Room(site.rings[0], room_type))
    _add_marker(site, walls[0], "door", _MARGIN + 0.1 + WIDTHS["door"] / 2, WIDTHS["door"])
    _add_marker(site, walls[-1], "window", walls[-1].length / 2, min(WIDTHS["window"], depth / 2))
    return floor


def add_opening(
    objects: Iterable[bpy.types.Object], kind: str, width: float | None = None
) -> bpy.types.Object:
    """A marker in the free stretch of wall nearest to the 3D cursor. Moving it slides it along that wall."""
    targets, _ = targets_of(objects, editing=True)
    cursor, width = np.array(bpy.context.scene.cursor.location), width or WIDTHS[kind]
    target = targets[0] if len(targets) == 1 else target_at(cursor, targets)
    point, places = target.site.local(cursor)[:2], []
    walls = walls_of(target.survey(gather()).room)
    for wall in (*walls, *_chords(walls, width + 2 * _MARGIN)):
        along = float((point - wall.a) @ (math.cos(wall.angle), math.sin(wall.angle)))
        for start, end in remainder((0, wall.length), [(span.start, span.end) for span in wall.spans]):
            if end - start >= width + 2 * _MARGIN:
                middle = min(max(along, start + _MARGIN + width / 2), end - _MARGIN - width / 2)
                places.append((math.dist(wall.point(middle), point), middle, wall))
    if not places:
        raise InputError(
            f"{target.site.name!r} has no free wall for a {kind} {width:g} m wide. Make it narrower."
        )
    _, middle, wall = min(places, key=lambda place: place[0])
    return _add_marker(target.site, wall, kind, middle, width)


def _chords(walls: list[Wall], length: float) -> Iterator[Wall]:
    """Straight lines across free stretches of gently curved wall, of this length where there is room."""
    short = {wall.a: wall for wall in walls if wall.length < length and not wall.spans}
    for start in short:
        end, way = start, 0.0
        while end in short and way < length * _BEND:
            end, way = short[end].b, way + short[end].length
        if way < math.dist(start, end) * _BEND:
            yield Wall(start, end)


def label(objects: Iterable[bpy.types.Object], name: str | None, like: str = "") -> int:
    """Says what the user's objects are: a category, a kind of opening, or wall, floor or ceiling. None takes
    the label off. A category of the user's own needs `like`, the built-in one whose rules it follows."""
    own = [thing for thing in objects if not thing.get(marks.MADE) and thing.type not in ("LIGHT", "CAMERA")]
    if not own:
        raise InputError("None of your own objects is selected. Select those that you want to label.")
    if linked := [thing for thing in own if thing.library]:  # a label on it would not be saved
        raise InputError(f"{linked[0].name!r} is linked from another file. Make a library override of it.")
    values = {} if name is None else _label_values(name, like)
    for thing in own:
        for key in (marks.CATEGORY, marks.LIKE, marks.PART, keys.OPENING):
            thing.pop(key, None)
        for key, value in values.items():
            thing[key] = value
    return len(own)


def _label_values(name: str, like: str) -> dict[str, str]:
    if like and plain_name(name) not in CATEGORIES:
        return dict(zip((marks.CATEGORY, marks.LIKE), category_and_like(name, like), strict=True))
    name = known_name("category", name, [*CATEGORIES, *dict.fromkeys(OPENING_KINDS + SHELL_CLASSES)])
    lists = {marks.CATEGORY: CATEGORIES, keys.OPENING: OPENING_KINDS, marks.PART: SHELL_CLASSES}
    return {key: name for key, names in lists.items() if name in names}


def _add_marker(site: Site, wall: Wall, kind: str, along: float, width: float) -> bpy.types.Object:
    floor = space.by_uid(bpy.data.objects)[site.floor]
    sill = WINDOW_SILL if kind == "window" else 0.0
    units = site.matrix[2, 2]
    corners = (np.indices((2, 2, 2)).reshape(3, -1).T - (0.5, 0.5, 0)) * (width, _DEPTH, OPENING_TOP - sill)
    marker = _new_mesh_object(f"{kind.title()} Marker", corners * units, _QUADS, floor.users_collection[0])
    marker[keys.OPENING], marker[keys.MARKER] = kind, True
    marker.display_type, marker.hide_render = "WIRE", True
    for ray in ("camera", "diffuse", "glossy", "transmission", "shadow"):  # of a rendered viewport
        setattr(marker, f"visible_{ray}", False)
    # Its location counts in the wall's frame, where the locks leave X, and for a window its height.
    frame = site.matrix @ space.frame(np.array([*wall.a, 0]), wall.angle, 1 / units)
    marker.parent = floor
    marker.matrix_parent_inverse = Matrix((np.linalg.pinv(np.array(floor.matrix_world)) @ frame).tolist())
    marker.location = (along * units, 0, sill * units)
    marker.lock_location, marker.lock_rotation = (False, True, kind != "window"), (True, True, True)
    marker.lock_scale[1] = True
    return marker


def _new_mesh_object(
    name: str, vertices: np.ndarray, faces: Iterable[Iterable[int]], collection: bpy.types.Collection
) -> bpy.types.Object:
    """The user's from now on, so it is not marked as ours to remove."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices.tolist(), [], [list(face) for face in faces])
    thing = bpy.data.objects.new(name, mesh)
    collection.objects.link(thing)
    return thing
