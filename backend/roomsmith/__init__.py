"""Roomsmith: furnished rooms and labelled indoor images from a floor plan."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that `import roomsmith` brings in neither torch nor bpy.
_HOMES = {
    "InputError": "core.errors",
    "RoomsmithError": "core.errors",
    "Opening": "core.room",
    "Piece": "core.room",
    "Room": "core.room",
    "read_rooms": "core.room_files",
    "write_rooms": "core.room_files",
    "check": "layout.check",
    "furnish": "layout.furnish",
    "Furnisher": "layout.furnish",
    "Wishes": "core.request",
    "annotate": "segment.annotate",
}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
