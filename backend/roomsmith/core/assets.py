"""What the generator needs to know of an asset without opening its mesh.

An asset's own frame: metres, origin at the bottom centre of its box, Z up, front towards -Y.
"""

from dataclasses import dataclass
from typing import NamedTuple

from .categories import Size


class Surface(NamedTuple):
    """A level rectangle that things can rest on, with nothing of the mesh above it."""

    x0: float
    y0: float
    x1: float
    y1: float
    z: float


class Solid(NamedTuple):
    """An upright box around a part of a mesh."""

    x0: float
    y0: float
    z0: float
    x1: float
    y1: float
    z1: float


@dataclass(frozen=True, slots=True)
class Shape:
    """An asset at one size."""

    surfaces: tuple[Surface, ...] = ()
    # A few boxes that hold the whole mesh, so that a seat can go under a table or a table into the
    # angle of a corner sofa. None given: the asset counts as filling its box.
    solids: tuple[Solid, ...] = ()


@dataclass(frozen=True, slots=True)
class Fit:
    """An asset as retrieved for a wanted size."""

    asset: str
    category: str  # its label, which may be the user's own
    size: Size  # the size that the mesh will have, in whole millimetres
    shape: Shape
