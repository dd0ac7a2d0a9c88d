"""The getters, setters and item lists of properties.

Blender never lets go of these functions. If their globals led to `bpy`, its 4.2 module would crash on exit,
so they import what they need when they run.
"""

import zlib
from functools import cache
from typing import Any

from roomsmith.core.categories import ROOM_TYPES
from roomsmith.core.errors import InputError

Items = list[tuple[Any, ...]]

# Blender needs the strings of a dynamic list to be kept alive.
offered: Items = []
_styles: Items = []


def title(name: str) -> str:
    return name.replace("_", " ").title().replace("Tv", "TV")


def offered_items(self: Any, context: Any) -> Items:
    return offered


def style_items(self: Any, context: Any) -> Items:
    from roomsmith.furniture.styles import STYLES

    if not _styles:
        # The file stores the number, which must stay when styles are added.
        named = ((name, title(name), "", zlib.crc32(name.encode()) % 10**6 + 1) for name in STYLES)
        _styles.extend([("any", "Any", "The seed chooses one", 0), *named])
    return _styles


def get_height(settings: Any) -> float:
    from roomsmith.blender.editor.space import metres_per_unit

    return settings.height / metres_per_unit(settings.id_data)


def set_height(settings: Any, value: float) -> None:
    from roomsmith.blender.editor.space import metres_per_unit

    settings.height = value * metres_per_unit(settings.id_data)


def get_floor_type(floor: Any) -> int:
    from roomsmith.blender.editor.focus import floor_type

    try:
        return ROOM_TYPES.index(floor_type(floor))
    except InputError:  # a slip in the custom property, which generating names
        return 0


def set_floor_type(floor: Any, index: int) -> None:
    from roomsmith.blender.editor.keys import ROOM_TYPE

    floor[ROOM_TYPE] = ROOM_TYPES[index]


def get_token(preferences: Any) -> str:
    return _stored_token()


def set_token(preferences: Any, token: str) -> None:
    """In a file of its own, since preferences are a .blend that people pass around."""
    from roomsmith.core.private_files import write_private

    from .state import user_folder

    write_private(user_folder() / "token", token)
    _stored_token.cache_clear()


@cache
def _stored_token() -> str:
    from .state import user_folder

    file = user_folder() / "token"
    return file.read_text(encoding="utf-8") if file.exists() else ""
