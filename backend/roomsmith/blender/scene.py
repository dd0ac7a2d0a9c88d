"""Building a room in a Blender scene, and removing it again."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType

import bpy
import numpy as np

from ..core.categories import CATEGORIES
from ..core.errors import InputError
from ..core.library import UserAsset
from ..core.room import Piece, Ring, Room
from ..furniture.assets import nearest_asset
from ..furniture.build import build_model
from ..furniture.kit import Kit
from ..furniture.materials import plain
from ..furniture.model import Bulb, Model
from ..furniture.styles import palette
from . import lights, marks, plan
from .built import BuiltRoom
from .frames import SHELL_CLASSES
from .meshes import add_object, mesh_of, placement, remove_objects
from .outside import outside_mesh
from .partitions import Partition, partitions_of
from .shell import shell_models
from .user_assets import user_bulbs, user_mesh

__all__ = ["BuiltRoom", "add_piece", "build_room", "remove_objects", "remove_room"]

Assets = Mapping[str, UserAsset]
NO_ASSETS: Assets = MappingProxyType({})


def build_room(
    room: Room,
    *,
    scene: bpy.types.Scene | None = None,
    matrix: np.ndarray | None = None,
    assets: Assets = NO_ASSETS,
    shell: Collection[str] = SHELL_CLASSES,
    surroundings: bool = True,
    neighbours: Sequence[Ring] = (),
    time: str | None = "day",
    collection: bpy.types.Collection | None = None,
    skip: Collection[int] = (),
) -> BuiltRoom:
    """Builds the room whole or not at all.

    Args:
        matrix: from the room's coordinates to Blender's world.
        assets: the user's own, by id.
        shell: which of SHELL_CLASSES to build.
        surroundings: whether windows get a view, and passages a stretch of hall.
        neighbours: the outlines of other floors, in this room's coordinates. Walls stop halfway to them.
        time: "day", "night", or None for no lights.
        collection: a new one is made if none is given.
        skip: indices of objects that are in the scene already.
    """
    scene, matrix = scene or bpy.context.scene, np.eye(4) if matrix is None else np.asarray(matrix, float)
    partitions = partitions_of(room, neighbours)
    centred = matrix @ placement(*plan.middle(room.floor))
    needed = lights.watts_needed(room, partitions)
    daylight = lights.daylight_watts(room, partitions) if time == "day" else 0.0
    lit = time is not None and daylight < 0.5 * needed

    target = collection or _new_collection(room, scene)
    found = set(target.objects)
    try:
        pieces = [
            None if index in skip else add_piece(target, piece, index, room.style, matrix, assets, lit)
            for index, piece in enumerate(room.objects)
        ]
        _add_shell(target, room, partitions, shell, surroundings, centred)
        if surroundings and "window" in shell:
            _add_outside(target, room, partitions, time or "day", centred)
        if daylight:
            lights.add_daylight(target, room, partitions, centred)
        if lit:
            lights.balance_lamps(target, found, room, needed - daylight, centred)
    except BaseException:
        remove_objects(set(target.objects) - found)
        if collection is None:
            bpy.data.collections.remove(target)
        raise
    return BuiltRoom(room, scene, pieces, matrix, target)


def _new_collection(room: Room, scene: bpy.types.Scene) -> bpy.types.Collection:
    collection = bpy.data.collections.new(room.room_type.replace("_", " ").title())
    collection[marks.MADE] = True
    scene.collection.children.link(collection)
    return collection


def _add_shell(
    collection: bpy.types.Collection,
    room: Room,
    partitions: list[Partition],
    wanted: Collection[str],
    surroundings: bool,
    matrix: np.ndarray,
) -> None:
    for part, model in shell_models(room, partitions, surroundings and "wall" in wanted).items():
        if part in wanted:
            thing = add_object(collection, part.title(), mesh_of(part.title(), model), matrix)
            thing[marks.PART] = part
            if part == "ceiling":  # so that one can look in from above, here and in a glTF viewer
                thing.display_type = "BOUNDS"
                thing.data.materials[0].use_backface_culling = True


def _add_outside(
    collection: bpy.types.Collection, room: Room, partitions: list[Partition], time: str, matrix: np.ndarray
) -> None:
    if mesh := outside_mesh(partitions, time, palette(room.style).seed):
        thing = add_object(collection, "Outside", mesh, matrix)
        thing[marks.PART] = "outside"
        thing.display_type = "WIRE"
        thing.visible_diffuse = thing.visible_shadow = False


def add_piece(
    collection: bpy.types.Collection,
    piece: Piece,
    index: int,
    style: str | None,
    matrix: np.ndarray,
    assets: Assets = NO_ASSETS,
    lit: bool = False,
) -> bpy.types.Object:
    """One mesh object, with its origin at the bottom centre of its box. If `lit`, a lamp is switched on."""
    name, asset = f"{index:03}_{piece.category}", piece.asset
    if asset is None and piece.kind in CATEGORIES:
        asset = nearest_asset(piece.kind, piece.size)
    bulbs: tuple[Bulb, ...]
    if asset is None or asset.startswith("builtin/"):
        model = build_model(asset, piece.size, style) if asset else _plain_box(piece)
        mesh, bulbs = mesh_of(name, model, lit), model.bulbs
    elif asset in assets:
        mesh, bulbs = user_mesh(assets[asset], piece.size), user_bulbs(assets[asset], piece.size)
    else:
        raise InputError(
            f"object {index} ({piece.category}) is the asset {asset[:80]!r}, which is in none of the given "
            "libraries. Name the library that it came from, with --library or in the add-on's preferences."
        )

    place = placement(piece.center[0], piece.center[1], piece.bottom, piece.yaw)
    thing = add_object(collection, name, mesh, matrix @ place)
    known = {marks.CATEGORY: piece.category, marks.LIKE: piece.like, marks.ASSET: asset}
    for key, value in known.items():
        if value is not None:
            thing[key] = value
    thing[marks.SIZE] = [float(side) for side in piece.size]
    if lit:
        lights.add_bulbs(collection, thing, bulbs)
    return thing


def _plain_box(piece: Piece) -> Model:
    """All that is known of a piece with no asset and a category that is not ours."""
    kit, (width, depth, height) = Kit(), piece.size
    kit.box(plain("unknown", "b4b2ad", 0.6), (-width / 2, width / 2), (-depth / 2, depth / 2), (0, height), 0)
    return kit.model()


def remove_room(collection: bpy.types.Collection) -> None:
    """Removes what we made in the collection, and the collection itself unless the user has things in it."""
    remove_objects(list(collection.objects))
    if collection.get(marks.MADE) and not collection.objects and not collection.children:
        bpy.data.collections.remove(collection)
