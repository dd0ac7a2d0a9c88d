"""The one value that flows through Roomsmith.

Metres, right-handed, Z up, floor at z = 0, in the caller's own coordinates.
"""

from dataclasses import dataclass, field
from typing import Any

from .categories import Size

Point = tuple[float, float]
Ring = tuple[Point, ...]

OPENING_KINDS = ("door", "window", "passage")
DEFAULT_HEIGHT = 2.6
WINDOW_SILL = 0.9
OPENING_TOP = 2.1


@dataclass(frozen=True, slots=True)
class Opening:
    """A door, a window, or a passage (no wall at all) from `a` to `b` on the outline."""

    kind: str
    a: Point
    b: Point
    sill: float | None = None
    top: float | None = None
    extra: dict[str, Any] = field(default_factory=dict)  # the file's other keys

    def heights(self, ceiling: float) -> tuple[float, float]:
        """The lower and upper edge, with the usual ones where none is given."""
        usual_top = ceiling if self.kind == "passage" else min(OPENING_TOP, ceiling - 0.1)
        sill = self.sill if self.sill is not None else WINDOW_SILL if self.kind == "window" else 0.0
        top = self.top if self.top is not None else max(usual_top, sill + 0.4)
        return min(sill, ceiling), min(top, ceiling)


@dataclass(frozen=True, slots=True)
class Piece:
    """An object of a room, as an upright box."""

    category: str
    center: tuple[float, float, float]
    size: Size  # of the placed mesh
    yaw: float = 0.0  # radians, counter-clockwise; at 0 the front faces -Y
    asset: str | None = None
    on: int | None = None  # index of the supporting object
    like: str | None = None  # for a category of the user's own: the built-in one that it is placed like
    extra: dict[str, Any] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        """The category whose rules this piece follows."""
        return self.like or self.category

    @property
    def bottom(self) -> float:
        return self.center[2] - self.size[2] / 2

    @property
    def top(self) -> float:
        return self.center[2] + self.size[2] / 2


@dataclass(frozen=True, slots=True)
class Room:
    floor: Ring  # as the user gave it: either winding, closed or not; `walls.outline` cleans it
    room_type: str
    id: str | int | None = None
    height: float | None = None
    holes: tuple[Ring, ...] = ()
    openings: tuple[Opening, ...] = ()
    objects: tuple[Piece, ...] = ()
    style: str | None = None  # "<name>/<palette number>": with asset and size, it fixes every material
    warnings: tuple[str, ...] = ()
    extra: dict[str, Any] = field(default_factory=dict)

    @property
    def ceiling(self) -> float:
        return self.height or DEFAULT_HEIGHT

    @property
    def name(self) -> str:
        return room_name(self.id)


def room_name(room_id: str | int | None) -> str:
    """A room as messages call it. Quoting keeps an id's control characters off the terminal."""
    quoted = repr(room_id)
    return "the room" if room_id is None else f"room {quoted if len(quoted) <= 120 else quoted[:117] + '...'}"
