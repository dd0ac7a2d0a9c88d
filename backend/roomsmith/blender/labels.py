"""Giving every object the index by which a render tells it apart, and taking it back afterwards."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np
from mathutils import Matrix

from . import marks
from .built import BuiltRoom
from .frames import SHELL_CLASSES

SHELL_BASE = 32_000  # Blender's indices end at 32,767


@contextmanager
def overridden(owner: object, **values: object) -> Iterator[None]:
    """Sets attributes for the length of the block."""
    before = {name: getattr(owner, name) for name in values}
    try:
        for name, value in values.items():
            setattr(owner, name, value)
        yield
    finally:
        for name, value in before.items():
            setattr(owner, name, value)


@contextmanager
def indexed(built: BuiltRoom, stage: bpy.types.Scene) -> Iterator[list[list[bpy.types.Object]]]:
    """Yields the objects that show each piece in `stage`, a linked copy of the room's scene."""
    with ExitStack() as undo:
        families = built.parts()
        indices = {part: index + 1 for index, family in enumerate(families) for part in family}
        # Instances take their source's index. Where that is the wrong one, they give way to real objects.
        for holder in [thing for thing in stage.objects if thing.instance_type == "COLLECTION"]:
            sources = [] if holder.hide_render else list(_sources(holder, holder.matrix_world))
            if holder not in indices and not any(source in indices for source, _ in sources):
                continue
            undo.enter_context(overridden(holder, hide_render=True))
            for source, place in sources:
                copy = source.copy()
                undo.callback(bpy.data.objects.remove, copy)
                copy.parent, copy.matrix_world = None, place
                stage.collection.objects.link(copy)
                if holder in indices:
                    indices[copy] = indices[holder]
                    families[indices[holder] - 1].append(copy)

        for thing in bpy.data.objects:  # the sources of instances need not be in the scene
            part = thing.get(marks.PART)
            index = indices.get(
                thing, SHELL_BASE + 1 + SHELL_CLASSES.index(part) if part in SHELL_CLASSES else 0
            )
            if thing.pass_index != index:
                undo.enter_context(overridden(thing, pass_index=index))
        yield families


def _sources(holder: bpy.types.Object, matrix: Matrix) -> Iterator[tuple[bpy.types.Object, Matrix]]:
    """The objects that a collection instance shows, and where."""
    collection = holder.instance_collection
    for source in collection.all_objects if collection else ():
        place = matrix @ Matrix.Translation(-collection.instance_offset) @ _world_matrix(source)
        if source.hide_render:
            continue
        if source.instance_type == "COLLECTION":
            yield from _sources(source, place)
        else:
            yield source, place


def _world_matrix(thing: bpy.types.Object) -> Matrix:
    """`matrix_world` is kept up to date only for objects in a scene."""
    if thing.parent is None:
        return thing.matrix_basis
    return _world_matrix(thing.parent) @ thing.matrix_parent_inverse @ thing.matrix_basis


def split(index: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An index pass as instance ids and shell classes."""
    ids = np.rint(index).astype(np.int32)
    shell = ids > SHELL_BASE
    return np.where(shell, 0, ids).astype(np.uint16), np.where(shell, ids - SHELL_BASE, 0).astype(np.uint8)
