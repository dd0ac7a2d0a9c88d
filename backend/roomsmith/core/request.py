"""What a user can ask of the generator, the same through every interface."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from .errors import InputError

Region = tuple[float, float, float, float]  # metres, in the room's coordinates: x0, y0, x1, y1


@dataclass(frozen=True, slots=True)
class Wishes:
    wanted: Mapping[str, int] = field(default_factory=dict)  # category -> the least number in the room
    unwanted: tuple[str, ...] = ()
    fullness: float = 0.5  # 0 is sparse, 1 is packed
    style: str | None = None  # by default the room's own, or else one drawn by the seed
    raw: bool = False  # the network's samples as they come, with no validity handling


def parse_wanted(entries: Iterable[str]) -> dict[str, int]:
    """Reads `CATEGORY[:N]` entries; a repeated category adds up."""
    wanted: dict[str, int] = {}
    for entry in entries:
        category, colon, count = (part.strip() for part in entry.partition(":"))
        if colon and not (count.isdecimal() and len(count) < 5 and int(count) > 0):
            raise InputError(f"{entry!r} is not CATEGORY or CATEGORY:N. Write, say, chair:4.")
        wanted[category] = wanted.get(category, 0) + (int(count) if colon else 1)
    return wanted
