"""Doors, drawers and handles, in the room's style."""

from typing import NamedTuple

from ..curves import QUARTER, Span, bays, filleted, length, middle, shrunk, split
from ..design import Draft
from ..materials import GLASS, MIRROR, SHADOW, WICKER
from ..model import Material

THICKNESS = 0.018
GRIP = 0.027  # how far every handle stands out
REACH = THICKNESS + GRIP


class Cell(NamedTuple):
    """A compartment. Its door lies in front of ys[0]."""

    material: Material
    xs: Span
    ys: Span
    zs: Span


def frame(k: Draft, material: Material, xs: Span, ys: Span, zs: Span, width: float) -> None:
    """Two stiles and two rails round an upright opening."""
    for outer, inner in zip(xs, shrunk(xs, width), strict=True):
        k.box(material, (outer, inner), ys, zs)
    for outer, inner in zip(zs, shrunk(zs, width), strict=True):
        k.box(material, shrunk(xs, width), ys, (outer, inner))


def panel(k: Draft, cell: Cell, inset: Material | None = None) -> None:
    """A door or drawer front without its handle, perhaps framing a pane of another material."""
    material, style, back = cell.material, k.palette.front_style, cell.ys[0]
    xs, zs, face = shrunk(cell.xs, 0.002), shrunk(cell.zs, 0.002), back - THICKNESS
    narrow = min(length(xs), length(zs))
    if inset is not GLASS:  # keeps the gaps between fronts dark
        k.box(SHADOW, shrunk(cell.xs, 0.0005), (back - 0.001, back), shrunk(cell.zs, 0.0005), 0)
    if inset is None and (style == "flat" or narrow < 0.13):
        k.box(material, xs, (face, back), zs)
    elif inset is None and style == "slatted":
        k.box(material, xs, (face + 0.005, back), zs, 0)
        for slat in bays(xs, 0.045):
            k.box(material, shrunk(slat, 0.002), (face, face + 0.006), zs, 0)
    else:
        width = min(0.06, 0.2 * narrow)
        frame(k, material, xs, (face, back), zs, width)
        k.box(inset or material, shrunk(xs, width), (face + 0.01, face + 0.014), shrunk(zs, width), 0)
        if inset is None and style == "raised":
            k.box(material, shrunk(xs, width + 0.014), (face + 0.001, back), shrunk(zs, width + 0.014), 0.008)


def bar_handle(k: Draft, material: Material, half: float, reach: float, radius: float) -> None:
    """Along x, on a face at y = 0."""
    k.rod(material, (-half, radius - reach, 0), (half, radius - reach, 0), radius)
    for x in (0.02 - half, half - 0.02):
        k.rod(material, (x, 0, 0), (x, radius - reach, 0), 0.8 * radius)


def handle(k: Draft, x: float, y: float, z: float, width: float, upright: bool = False) -> None:
    metal, style, half = k.palette.metal, k.palette.handle_style, width / 2
    with k.at(x, y, z, roll=QUARTER * upright):
        if style == "bar":
            bar_handle(k, metal, half, GRIP, 0.005)
        elif style == "edge":
            k.box(metal, (-half, half), (-GRIP, 0), (-0.003, 0.003), 0)
        elif style == "bow":
            half, out = min(half, 0.055), 0.005 - GRIP
            k.tube(
                metal, filleted([(-half, 0, 0), (-half, out, 0), (half, out, 0), (half, 0, 0)], 0.02), 0.005
            )
        else:
            k.rod(metal, (0, 0, 0), (0, -0.014, 0), 0.007, 0.005)
            k.rod(metal, (0, -0.013, 0), (0, -0.021, 0), 0.007, 0.016)
            k.rod(metal, (0, -0.021, 0), (0, -GRIP, 0), 0.016, 0.01)


def drawer(k: Draft, cell: Cell) -> None:
    panel(k, cell)
    z = middle(cell.zs) if length(cell.zs) < 0.27 else cell.zs[1] - 0.05
    for part in split(cell.xs, 2 if length(cell.xs) > 0.72 else 1):
        handle(k, middle(part), cell.ys[0] - THICKNESS, z, min(0.18, 0.45 * length(part)))


def doors(k: Draft, cell: Cell, inset: Material | None = None, grip: float = 1.05) -> None:
    """One door, or a pair if the cell is wide. Handles are as near to the height `grip` as fits."""
    leaves = split(cell.xs, 2 if length(cell.xs) > 0.62 else 1)
    width = min(0.26, 0.07 + 0.12 * length(cell.zs))
    low, high = shrunk(cell.zs, min(0.04 + width / 2, length(cell.zs) / 2))
    for leaf in leaves:
        panel(k, cell._replace(xs=leaf), inset)
        opens_left = middle(leaf) > (middle(cell.xs) if len(leaves) > 1 else 0.01)
        x = leaf[0] + 0.032 if opens_left else leaf[1] - 0.032
        handle(k, x, cell.ys[0] - THICKNESS, min(max(grip, low), high), width, upright=True)


def mirrored_doors(k: Draft, cell: Cell) -> None:
    doors(k, cell, MIRROR)


def cane_doors(k: Draft, cell: Cell) -> None:
    doors(k, cell, WICKER)


def carcass(k: Draft, cell: Cell, thickness: float = THICKNESS) -> None:
    """Sides, bottom and back; open at the front and the top."""
    material, xs, ys, zs = cell
    inner = shrunk(xs, thickness)
    for side in zip(xs, inner, strict=True):
        k.box(material, side, ys, zs)
    k.box(material, inner, ys, (zs[0], zs[0] + thickness))
    k.box(material, inner, (ys[1] - 0.008, ys[1]), (zs[0] + thickness, zs[1]), 0)


def shelf(k: Draft, cell: Cell, top: float) -> None:
    """A hair proud, since it may lie on a carcass's bottom."""
    k.box(
        cell.material,
        shrunk(cell.xs, 0.002),
        (cell.ys[0] + 0.002, cell.ys[1] - 0.008),
        (top - THICKNESS + 0.001, top + 0.0005),
    )
