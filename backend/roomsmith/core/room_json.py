"""Rooms to and from their JSON form. Every room from outside enters through `room_from_json`."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from .categories import CATEGORIES, ROOM_TYPES
from .errors import InputError
from .names import known_name, plain_name
from .room import DEFAULT_HEIGHT, OPENING_KINDS, Opening, Piece, Ring, Room, room_name
from .walls import clean_ring

FORMAT = 1
UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
MAX_POINTS = 10_000
MAX_OBJECTS = 2_000
MIN_AREA, MAX_AREA = 1.0, 2_000.0  # m²
MAX_OPENINGS = 1_000
MAX_COORDINATE = 1e9  # metres: far beyond any survey grid, and millimetres are still exact
MAX_SIZE = 100.0  # metres, of an object
MAX_YAW = 1e4
MAX_NESTING = 64  # of the values under other keys
HEIGHTS = (1.0, 30.0)

_ROOM_KEYS = (
    "format", "id", "room_type", "height", "style", "floor", "holes", "openings", "objects", "warnings",
)  # fmt: skip
_OPENING_KEYS = ("kind", "a", "b", "sill", "top")
_PIECE_KEYS = ("category", "center", "size", "yaw", "asset", "on", "like")
_OUTPUT_KEYS = ("format", "warnings")  # nothing is lost if these are not read
# Other tools' words for keys that we require.
_SYNONYMS = {
    **dict.fromkeys(("boundary", "corners", "outline", "points", "polygon", "vertices"), "floor"),
    **dict.fromkeys(("location", "pos", "position", "translation"), "center"),
    **dict.fromkeys(("dimensions", "extents"), "size"),
    **dict.fromkeys(("class", "label"), "category"),
    "type": "kind",
    "start": "a",
    "end": "b",
}
_UNUSABLE = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]")  # in Blender's names, or on a terminal


def room_from_json(data: Any, *, room_type: str | None = None, units: str = "m") -> Room:
    """`room_type`, if given, replaces the room's own. The floor's shape is judged by `layout.floor`."""
    reader = _Reader(UNITS[known_name("unit", units, UNITS)])
    name = data.get("id") if isinstance(data, dict) else None
    with _about(room_name(name if isinstance(name, str | int) else None)):
        try:
            return reader.room(data, room_type)
        except RecursionError:
            raise InputError("a value is nested too deeply. Correct it.") from None


def as_room(room: Room | dict[str, Any]) -> Room:
    """A room that was made in Python, with the checks and the tidying that a file's gets."""
    if not isinstance(room, Room | dict):
        raise InputError(f"expected one room, not a {type(room).__name__}. Pass one of `read_rooms(path)`.")
    return room_from_json(room_to_json(room) if isinstance(room, Room) else room)


def room_to_json(room: Room) -> dict[str, Any]:
    return _without_none(
        format=FORMAT,
        id=room.id,
        room_type=room.room_type,
        height=room.height,
        style=room.style,
        floor=[list(point) for point in room.floor],
        holes=[[list(point) for point in hole] for hole in room.holes],
        openings=[
            _without_none(kind=o.kind, a=list(o.a), b=list(o.b), sill=o.sill, top=o.top) | o.extra
            for o in room.openings
        ],
        objects=[_piece_to_json(piece) for piece in room.objects],
        warnings=list(room.warnings),
    ) | room.extra  # fmt: skip


def _piece_to_json(piece: Piece) -> dict[str, Any]:
    box = {"category": piece.category, "center": list(piece.center), "size": list(piece.size)}
    return box | _without_none(yaw=piece.yaw, asset=piece.asset, on=piece.on, like=piece.like) | piece.extra


def _without_none(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


@contextmanager
def _about(subject: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None


def _shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def _fields(data: Any, keys: tuple[str, ...], required: tuple[str, ...]) -> tuple[dict, dict]:
    """The known fields, and the others, which are carried along unless they look like a slip."""
    if not isinstance(data, dict):
        raise InputError(f"expected a JSON object with {' and '.join(required)}, not {_shown(data)}.")
    known, extra = {}, {}
    for key, value in data.items():
        plain = key if key in keys else plain_name(key)
        if plain not in keys or (plain != key and plain in data):
            extra[key] = value
        elif value is not None:
            known[plain] = value
    for key in extra:
        for meant in keys:
            if meant not in known and _is_slip(plain_name(key), meant, required=meant in required):
                raise InputError(
                    f"the key {_shown(key)} looks like a slip for {meant!r}. Correct or rename it."
                )
    for key in required:
        if key not in known:
            raise InputError(f"{key!r} is missing. Add it.")
    if extra:
        _refuse_deep_nesting(extra)
    return known, extra


def _is_slip(key: str, meant: str, *, required: bool) -> bool:
    """Short words are often near one another by chance, as "weight" and "height" are."""
    if required and _SYNONYMS.get(key) == meant:
        return True
    if meant in _OUTPUT_KEYS or abs(len(key) - len(meant)) > 1:
        return False
    if key[:1] != meant[0] and key != meant[1:] and not required:
        return False
    swapped = sorted(key) == sorted(meant)
    return swapped or (
        len(meant) > 3 and bool(get_close_matches(key, [meant], cutoff=0.7 if required else 0.8))
    )


def _refuse_deep_nesting(extra: dict) -> None:
    """What can just be read may be too deep to write."""
    level: list = [extra]
    for _ in range(MAX_NESTING):
        values = (value for node in level for value in (node.values() if isinstance(node, dict) else node))
        if not (level := [value for value in values if isinstance(value, dict | list)]):
            return
    raise InputError(f"a value is nested deeper than the limit of {MAX_NESTING}. Flatten or remove it.")


def _items(value: Any, what: str, limit: int) -> list | tuple:
    if not isinstance(value, list | tuple):
        raise InputError(f"{what} must be a list, not {_shown(value)}.")
    if len(value) > limit:
        raise InputError(f"{what} has {len(value):,} entries, over the limit of {limit:,}. Use fewer.")
    return value


def _number(value: Any, what: str) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{what} holds {_shown(value)}. Write a finite number, such as 2.5.")
    return number


def _text(value: Any, what: str) -> str | None:
    if value is not None and not (isinstance(value, str) and value.strip()):
        raise InputError(f"{what} must be text, not {_shown(value)}.")
    if value and _UNUSABLE.search(value):
        raise InputError(f"{what} holds a control character or a broken one: {_shown(value)}. Remove it.")
    return value


@dataclass(frozen=True, slots=True)
class _Reader:
    metres: float  # in one unit of the file

    def length(self, value: Any, what: str) -> float:
        number = _number(value, what)
        if abs(number) * self.metres > MAX_COORDINATE:
            raise InputError(
                f"{what} holds {number:g}, over the limit of {MAX_COORDINATE:g} m. Check its units."
            )
        return number if self.metres == 1 else round(number * self.metres, 9)

    def vector(self, value: Any, what: str, sizes: tuple[int, ...]) -> Any:
        if not isinstance(value, list | tuple) or len(value) not in sizes:
            raise InputError(f"{what} must be a list of {sizes[0]} numbers, not {_shown(value)}.")
        return tuple(self.length(number, what) for number in value[: sizes[0]])

    def ring(self, value: Any, what: str) -> Ring:
        ring = tuple(self.vector(p, f"a point of {what}", (2, 3)) for p in _items(value, what, MAX_POINTS))
        if len(ring) < 3:
            raise InputError(f"{what} has {len(ring)} points. Give at least 3.")
        return ring

    def room(self, data: Any, room_type: str | None) -> Room:
        # First of all, since a newer format may have other keys.
        if isinstance(data, dict) and _number(data.get("format") or FORMAT, "'format'") > FORMAT:
            raise InputError(f"format {_shown(data['format'])} is newer than {FORMAT}. Update Roomsmith.")
        fields, extra = _fields(data, _ROOM_KEYS, ("floor",))
        if isinstance(fields.get("id"), bool) or not isinstance(fields.get("id", ""), str | int):
            raise InputError("'id' must be text or a whole number. Put it in quotes.")
        if not (room_type or fields.get("room_type")):
            raise InputError(f"'room_type' is missing. Add it, or pass --type: {', '.join(ROOM_TYPES)}.")
        floor = self.ring(fields["floor"], "the floor")
        holes = [
            _items(h, "a hole", MAX_POINTS) for h in _items(fields.get("holes", []), "'holes'", MAX_POINTS)
        ]
        if (points := len(floor) + sum(map(len, holes))) > MAX_POINTS:
            raise InputError(
                f"the outline has {points:,} points, over the limit of {MAX_POINTS:,}. Use fewer."
            )
        if len(clean_ring(floor)) < 3:
            raise InputError(
                "the floor's points enclose no area. List its corners in order, as [x, y] with Z up. "
                "If they are in other units than metres, correct --units."
            )
        height = self.length(fields["height"], "'height'") if "height" in fields else None
        if height is not None and not HEIGHTS[0] <= height <= HEIGHTS[1]:
            raise InputError(
                f"a height of {height:g} m is outside {HEIGHTS[0]:g} to {HEIGHTS[1]:g} m. "
                "If the file is in other units, pass --units."
            )
        openings = _items(fields.get("openings", []), "'openings'", MAX_OPENINGS)
        objects = _items(fields.get("objects", []), "'objects'", MAX_OBJECTS)
        pieces = tuple(self.piece(entry, index, len(objects)) for index, entry in enumerate(objects))
        _refuse_support_cycles(pieces)
        return Room(
            floor=floor,
            room_type=known_name("room type", room_type or fields["room_type"], ROOM_TYPES),
            id=fields.get("id"),
            height=height,
            holes=tuple(self.ring(hole, "a hole") for hole in holes),
            openings=tuple(
                self.opening(entry, index, height or DEFAULT_HEIGHT) for index, entry in enumerate(openings)
            ),
            objects=pieces,
            style=_text(fields.get("style"), "'style'"),
            warnings=tuple(map(str, _items(fields.get("warnings", []), "'warnings'", 100_000))),
            extra=extra,
        )

    def opening(self, data: Any, index: int, ceiling: float) -> Opening:
        with _about(f"opening {index}"):
            fields, extra = _fields(data, _OPENING_KEYS, ("kind", "a", "b"))
            a, b = (self.vector(fields[end], repr(end), (2, 3)) for end in "ab")
            sill, top = (self.length(fields[k], repr(k)) if k in fields else None for k in ("sill", "top"))
            if math.dist(a, b) < 0.01:
                raise InputError("'a' and 'b' are the same point. Give its two ends.")
            opening = Opening(
                known_name("opening kind", fields["kind"], OPENING_KINDS), a, b, sill, top, extra
            )
            lower, upper = opening.heights(ceiling)
            if not -0.5 <= lower < upper or (top or 0) > HEIGHTS[1]:
                raise InputError(
                    f"from its 'sill' ({lower if sill is None else sill:g} m) to its 'top' "
                    f"({upper if top is None else top:g} m) it does not fit a wall {ceiling:g} m high. "
                    "Give both as heights over the floor. If the file is in other units, pass --units."
                )
            return opening

    def piece(self, data: Any, index: int, count: int) -> Piece:
        with _about(f"object {index}"):
            fields, extra = _fields(data, _PIECE_KEYS, ("category", "center", "size"))
            size = self.vector(fields["size"], "'size'", (3,))
            if min(size) <= 0:
                raise InputError(f"'size' is {list(size)}. Width, depth and height must be above 0.")
            if max(size) > MAX_SIZE:
                raise InputError(f"'size' is {list(size)}, over the limit of {MAX_SIZE:g} m. Check --units.")
            on = _number(fields["on"], "'on'") if "on" in fields else None
            if on is not None and not (on.is_integer() and 0 <= on < count):
                raise InputError(f"'on' is {on:g}. Give the index of another object, from 0 to {count - 1}.")
            yaw = _number(fields.get("yaw", 0), "'yaw'")
            if abs(yaw) > MAX_YAW:
                raise InputError(f"'yaw' is {yaw:g}. Give radians, from -π to π.")
            category = str(_text(fields["category"], "'category'"))
            return Piece(
                category=plain_name(category) if plain_name(category) in CATEGORIES else category,
                center=self.vector(fields["center"], "'center'", (3,)),
                size=size,
                yaw=yaw,
                asset=_text(fields.get("asset"), "'asset'"),
                on=None if on is None else int(on),
                like=known_name("category", fields["like"], CATEGORIES) if "like" in fields else None,
                extra=extra,
            )


def _refuse_support_cycles(pieces: tuple[Piece, ...]) -> None:
    grounded: set[int | None] = {None}
    for start in range(len(pieces)):
        chain: set[int | None] = set()
        index: int | None = start
        while index is not None and index not in grounded:
            if index in chain:
                raise InputError(f"object {index} rests on itself through 'on'. Remove one of those links.")
            chain.add(index)
            index = pieces[index].on
        grounded |= chain
