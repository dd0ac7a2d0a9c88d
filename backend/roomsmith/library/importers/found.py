"""What every importer returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from ...core.errors import InputError
from ...core.library_mesh import Mesh


@dataclass(frozen=True, slots=True)
class Found:
    mesh: Mesh  # turned so that the format's usual up axis is Z
    name: str
    # "stated": surely in metres, upright and facing -Y. "usual": so by the format's rules.
    frame: Literal["stated", "usual", "unknown"]
    category: str | None = None  # where the source states one
    tags: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()  # what the source files it under, the narrowest first
    elevation: float | None = None  # metres from the floor to its underside
    author: str = ""
    licence: str = ""
    notes: tuple[str, ...] = ()
    part: str = ""  # tells it from the other assets that one job finds


@dataclass(frozen=True, slots=True)
class Job:
    """One file, or one entry of an archive: it is read, or skipped, as a whole."""

    path: str  # as the user sees it, from the source's own name on
    origin: str  # the same for the same file, from whichever folder it is reached
    read: Callable[[], Iterable[Found | InputError]]
    folders: tuple[str, ...] = ()  # the names of those that hold it, the innermost first
    licence: str = ""  # from a licence file beside or above it
