"""The teacher's recipes, read from the TOML files beside this module."""

import math
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

Range = tuple[float, float]
_FOLDER = Path(__file__).parent / "recipes"


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to place one piece, or one matching set, and what comes with it.

    `needs`, `then` and a scheme's steps name recipes. "a | b" tries both in a random order, and "a > b"
    tries b only if a does not fit. The piece just placed is the parent of those that it names.
    """

    place: str  # a function in `placements.PLACES`
    category: str = ""
    # Sizes in metres. Left out: the category's whole range. Larger rooms draw larger pieces.
    width: Range | None = None
    depth: Range | None = None
    height: Range | None = None
    share: Range | None = None  # width as a share of the parent's
    aspect: Range | None = None  # height as a share of the width
    square: bool = False  # as deep as it is wide
    # When. A chance below 1 rises and falls with the room's fullness.
    chance: float = 1.0
    weight: float = 1.0  # against the other recipes of an "a | b"
    area: Range = (0.0, math.inf)  # m² of floor
    every: float = math.inf  # once more for each so many m²
    # Where. Each placement's docstring says which of these it reads.
    align: tuple[str, ...] = ("middle",)
    prefer: tuple[str, ...] = ()
    sides: tuple[str, ...] = ("left", "right")
    spots: tuple[tuple[float, float], ...] = ((0.0, 0.0),)
    units: tuple[str, ...] = ()
    gap: Range = (0.0, 0.0)
    z: Range | None = None
    margin: float = 0.0
    turn: float = 0.0  # degrees, at most, either way
    face: bool = False  # towards the parent
    together: bool = False  # every side or spot gets a matching piece, instead of one of them
    fill: bool = False  # takes a whole stretch of wall if it can be that wide
    least: int = 1  # of a set
    # With it.
    needs: tuple[str, ...] = ()  # if one of these does not fit, the piece is tried elsewhere
    then: tuple[str, ...] = ()
    worth: float = 0.0  # added to the room's score, for each piece of a set


@dataclass(frozen=True, slots=True)
class Scheme:
    """One way to furnish a room type."""

    essentials: tuple[str, ...]
    extras: tuple[str, ...]
    area: Range = (0.0, math.inf)
    weight: float = 1.0


@cache
def recipes() -> dict[str, Recipe]:
    files = sorted(path for path in _FOLDER.glob("*.toml") if path.stem != "rooms")
    return {name: Recipe(**fields) for path in files for name, fields in _read(path).items()}


@cache
def schemes() -> dict[str, list[Scheme]]:
    return {name: [Scheme(**s) for s in listed] for name, listed in _read(_FOLDER / "rooms.toml").items()}


@cache
def choices(step: str) -> list[list[Recipe]]:
    """A step's recipes, as tiers of equals."""
    return [[recipes()[name.strip()] for name in tier.split("|")] for tier in step.split(">")]


def _read(path: Path) -> dict:
    return tomllib.loads(path.read_text(encoding="utf-8"))
