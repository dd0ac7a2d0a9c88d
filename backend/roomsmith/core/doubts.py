"""What is allowed in a room, and kept, but is probably not what its author meant."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

from .categories import CATEGORIES
from .names import plain_name
from .room import Room

# Keys that other tools use for what we call otherwise.
_ROOM_KEYS = {
    **dict.fromkeys(("door", "doors", "window", "windows"), "openings"),
    **dict.fromkeys(("furniture", "items", "pieces"), "objects"),
    **dict.fromkeys(("columns", "pillars"), "holes"),
    **dict.fromkeys(("ceiling", "ceiling_height", "wall_height"), "height"),
}
_OPENING_KEYS = {"bottom": "sill", "sill_height": "sill", "head": "top", "height": "top"}
_YAW_KEYS = {"angle", "heading", "orientation", "rot", "rotation", "theta", "jaw", "yaws", "yew"}


def doubts(room: Room) -> Iterator[str]:
    """One line for each, to be shown as a warning."""
    for key in room.extra:
        meant = _ROOM_KEYS.get(plain_name(key))
        if meant and not getattr(room, meant):
            yield f"The key {key!r} is not read. Did you mean {meant!r}?"
    for index, opening in enumerate(room.openings):
        for key in opening.extra:
            meant = _OPENING_KEYS.get(plain_name(key))
            if meant and getattr(opening, meant) is None:
                yield f"Opening {index}: the key {key!r} is not read. Did you mean {meant!r}?"
    for index, piece in enumerate(room.objects):
        if piece.kind not in CATEGORIES:
            nearest = _nearest_category(piece.category[:80])
            if nearest:
                yield f"Object {index}: {piece.category[:80]!r} is an obstacle. Did you mean {nearest!r}?"
        if abs(piece.yaw) >= 30 and piece.yaw % 15 == 0:
            yield f"Object {index}: a yaw of {piece.yaw:g} is read as radians. If it is degrees, convert it."
        for key in piece.extra:
            if plain_name(key) in _YAW_KEYS and not piece.yaw:
                yield f"Object {index}: the key {key!r} is not read. Did you mean 'yaw'?"


@lru_cache(maxsize=1024)
def _nearest_category(name: str) -> str | None:
    name = plain_name(name)
    longer = (category for category in CATEGORIES if category.endswith(f"_{name}"))  # "bed"
    return next(iter(get_close_matches(name, CATEGORIES, n=1, cutoff=0.75)), None) or next(longer, None)
