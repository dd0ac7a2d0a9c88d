"""A chest of any kind: a body on a base, divided into columns of compartments."""

from collections.abc import Callable, Sequence

from ..curves import UNDIVIDED, Span, around, bays, length, shrunk
from ..design import Draft
from ..materials import GLASS, MIRROR
from ..model import Material
from .fronts import REACH, THICKNESS, Cell, carcass, doors, shelf
from .legs import Base
from .props import crockery, fill_shelf

Filling = Callable[[Draft, Cell], None]
Column = Sequence[tuple[Filling, float]]  # from the top down, each with its share of the height


def open_shelves(k: Draft, cell: Cell, bookish: float = 0.55) -> None:
    for low, high in bays(cell.zs, 0.34):
        shelf(k, cell, low + THICKNESS)
        ys = (cell.ys[0] + 0.02, cell.ys[1] - 0.015)
        fill_shelf(k, shrunk(cell.xs, 0.022), ys, (low + THICKNESS, high - 0.01), bookish)


def glazed_shelves(k: Draft, cell: Cell, grip: float = 1.05) -> None:
    doors(k, cell, GLASS, grip)
    for low, high in bays(cell.zs, 0.3):
        shelf(k, cell, low + THICKNESS)
        with k.at(z=low + THICKNESS):
            for place in bays(shrunk(cell.xs, 0.03), 0.26):
                crockery(k, place, shrunk(cell.ys, 0.015), high - low - 0.05)


def sliding_doors(k: Draft, cell: Cell) -> None:
    leaves = bays(cell.xs, min(0.85, length(cell.xs) / 2))
    for i, xs in enumerate(leaves):
        face = cell.ys[0] - (0.02 if i % 2 else REACH - 0.003)
        material = MIRROR if i == 1 and k.dice.chance(0.6) else cell.material
        for zs in bays(cell.zs, UNDIVIDED if material is MIRROR else 0.7):
            k.box(material, xs, (face, face + THICKNESS), zs)
        for edge in shrunk(xs, 0.011):
            k.box(k.palette.metal, around(edge, 0.024), (face - 0.003, face + THICKNESS), cell.zs)


def fill(k: Draft, cell: Cell, columns: Sequence[Column]) -> None:
    """Divides a cell into equal columns, with a board between neighbours."""
    for i, (xs, column) in enumerate(
        zip(bays(cell.xs, length(cell.xs) / len(columns)), columns, strict=True)
    ):
        if i:
            k.box(cell.material, around(xs[0], THICKNESS), (cell.ys[0] + 0.001, cell.ys[1] - 0.008), cell.zs)
        top, unit = cell.zs[1], length(cell.zs) / sum(share for _, share in column)
        for filling, share in column:
            filling(k, cell._replace(xs=xs, zs=(top - share * unit, top)))
            top -= share * unit


def chest(
    k: Draft,
    columns: Sequence[Column],
    base: Base,
    lift: float,
    overhang: float = 0,
    fronts: Material | None = None,
    top: Material | None = None,
) -> None:
    """Fills the draft's box. With an overhang it has a moulded top; without, its fronts are set in."""
    x, y, h = k.extent
    body, under = k.palette.carcass, h - 0.024
    xs: Span = (overhang - x, x - overhang)
    face = REACH - y
    ys = (face - THICKNESS - 0.002, y)
    base(k, body, xs, ys, lift)
    carcass(k, Cell(body, xs, ys, (lift, under)))
    k.box(top or body, (-x, x), (ys[0] - overhang, y), (under, h), 0.006 if overhang else 0.002)
    if overhang:
        k.box(body, shrunk((-x, x), overhang / 2), (ys[0] - overhang / 2, y), (under - 0.014, under), 0.005)
    inside = (lift + THICKNESS, under - 0.014 * bool(overhang))
    fill(k, Cell(fronts or body, shrunk(xs, THICKNESS), (face, y), inside), columns)
