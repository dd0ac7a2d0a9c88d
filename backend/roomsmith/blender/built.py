"""A room together with the Blender objects that show it."""

from dataclasses import dataclass

import bpy
import numpy as np

from ..core.room import Room
from . import marks


@dataclass(slots=True)
class BuiltRoom:
    room: Room
    scene: bpy.types.Scene
    pieces: list[bpy.types.Object | None]  # one for each of the room's objects; None where not built
    matrix: np.ndarray  # (4, 4), from the room's coordinates in metres to Blender's world
    collection: bpy.types.Collection | None = None

    def parts(self) -> list[list[bpy.types.Object]]:
        """The objects that make up each piece: a user's own may have children that are no pieces."""
        pieces = set(self.pieces)
        children: dict[bpy.types.Object, list[bpy.types.Object]] = {}
        for thing in self.scene.objects:
            if thing.parent and thing not in pieces and marks.CATEGORY not in thing:
                children.setdefault(thing.parent, []).append(thing)
        families = [[piece] if piece else [] for piece in self.pieces]
        for family in families:
            for member in family:  # grows as it is walked
                family += children.get(member, [])
        return families

    def view_layer(self) -> bpy.types.ViewLayer:
        return bpy.context.view_layer if bpy.context.scene == self.scene else self.scene.view_layers[0]

    def depsgraph(self) -> bpy.types.Depsgraph:
        layer = self.view_layer()
        layer.update()
        return layer.depsgraph
