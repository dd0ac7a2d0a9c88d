"""Roomsmith's panels and operators. The work itself is done by `roomsmith.blender.editor`, which is imported
only on first use, so that Blender starts no slower."""

import bpy

from . import panels, preferences, properties, state
from .operators import backend, drafting, labels, rooms

_CLASSES = tuple(
    kind
    for module in (preferences, properties, backend, drafting, rooms, labels, panels)
    for kind in module.CLASSES
)


def register() -> None:
    for kind in _CLASSES:
        bpy.utils.register_class(kind)
    properties.attach()


def unregister() -> None:
    state.shut_down()
    properties.detach()
    for kind in reversed(_CLASSES):
        bpy.utils.unregister_class(kind)
