"""Beds, made up with a duvet. The head of the mattress stays clear for pillows."""

from functools import partial

from ...core.assets import Shape, Surface
from ..curves import QUARTER, SIDES, UNDIVIDED, around, bays, filleted, spaced
from ..design import Design, Draft
from ..model import Material
from ..parts.cloth import drape, hanging, tufting
from ..parts.fronts import Cell, frame, panel
from ..parts.legs import block_feet, hidden_feet, square_leg, tapered_leg

_HEAD = 0.1  # the depth that a headboard may take
_PILLOWS = 0.52


def _mattress_top(h: float) -> float:
    return min(0.55, 0.25 + 0.28 * h)


def _shape(x: float, y: float, h: float) -> Shape:
    back = y - _HEAD - 0.02
    return Shape((Surface(0.095 - x, back - _PILLOWS, x - 0.095, back, _mattress_top(h)),))


def _make_up(k: Draft, head: float, footboard: float = 0) -> None:
    """Mattress, duvet, turned-down sheet and perhaps a throw, between boards of these thicknesses."""
    x, y, h = k.extent
    palette, top = k.palette, _mattress_top(h)
    foot = footboard - y + (0.07 if footboard else 0.088)
    k.soft(palette.sheets, (0.055 - x, x - 0.055), (foot - 0.04, y - head), (top - 0.22, top), 0.04)
    xs, edge = (0.1 - x, x - 0.1), y - _HEAD - _PILLOWS - 0.11
    drop = k.decor.between(0.22, top - 0.14)

    duvet = partial(drape, k, xs=xs, top=top + 0.04, bend=0.06, folds=0.028, rumple=0.032)
    duvet(palette.bedding, ys=(foot, edge), drops=(drop, 0.1 if footboard else drop, 0.09))
    if k.decor.chance(0.85):
        lining, ys = (
            k.decor.pick(palette.sheets, palette.sheets, palette.bedding),
            (edge - k.decor.between(0.14, 0.3), edge),
        )
        duvet(lining, ys=ys, drops=(drop - 0.02, 0.06, 0.095), lift=0.012, askew=k.decor.between(-0.07, 0.07))
    if k.decor.chance(0.6):
        throw, ys = k.decor.pick(*palette.cushions[:3]), (foot + 0.2, foot + k.decor.between(0.5, 0.75))
        duvet(throw, ys=ys, drops=(drop + 0.04, 0.05, 0.05), lift=0.012, askew=k.decor.between(-0.09, 0.09))


def _side_rails(k: Draft, material: Material, depth: float, foot: float) -> None:
    x, y, h = k.extent
    top = _mattress_top(h) - 0.16
    k.box(material, (0.05 - x, x - 0.05), (foot - y, y - 0.03), (top - depth, top), 0.005)


def panelled(k: Draft) -> None:
    x, y, h = k.extent
    wood = k.palette.carcass
    for face, top in ((y - 0.06, h), (0.01 - y, min(h - 0.15, _mattress_top(h) + 0.1))):
        for side in SIDES:
            square_leg(k, wood, (side * (x - 0.04), face + 0.025, top - 0.025), 0.028)
        k.box(k.palette.wood, (-x, x), (face - 0.01, face + 0.06), (top - 0.025, top), 0.006)
        for xs in bays((0.068 - x, x - 0.068), k.dice.pick(0.4, 0.7)):
            frame(k, wood, xs, (face + 0.008, face + 0.042), (0.16, top - 0.025), 0.05)
        k.box(wood, (0.07 - x, x - 0.07), (face + 0.02, face + 0.03), (0.18, top - 0.04), 0)
    _side_rails(k, wood, 0.15, 0.05)
    _make_up(k, 0.05, 0.05)


def _padded_base(k: Draft, lift: float) -> None:
    x, y, h = k.extent
    xs, ys = (0.045 - x, x - 0.045), (0.045 - y, y - 0.02)
    k.soft(k.palette.upholstery, xs, ys, (lift, _mattress_top(h) - 0.17), 0.02)
    block_feet(k, k.palette.wood, xs, ys, lift)
    _make_up(k, 0.08)


def buttoned(k: Draft) -> None:
    x, y, h = k.extent
    cover = k.palette.upholstery
    k.soft(cover, (-x, x), (y - 0.065, y), (0.06, h), 0.025)
    tufting(k, cover, (0.03 - x, x - 0.03), y - 0.066, (_mattress_top(h) - 0.1, h - 0.03), 0.033)
    _padded_base(k, 0.06)


def channelled(k: Draft) -> None:
    x, y, h = k.extent
    for xs in bays((-x, x), k.dice.pick(0.16, 0.25, x)):
        k.soft(k.palette.upholstery, xs, (y - _HEAD, y), (0.1, h), 0.04)
    _padded_base(k, 0.1)


def spindled(k: Draft) -> None:
    x, y, h = k.extent
    wood, slats = k.palette.wood, k.dice.chance(0.5)
    for side in SIDES:
        square_leg(k, wood, (side * (x - 0.024), y - 0.024, h), 0.024)
    for z in (0.36, h - 0.045):
        k.box(wood, (0.04 - x, x - 0.04), (y - 0.04, y - 0.008), around(z, 0.07), 0.006)
    for place in spaced((0.05 - x, x - 0.05), 0.11):
        if slats:
            k.box(wood, around(place, 0.055), (y - 0.03, y - 0.016), (0.36, h - 0.05))
        else:
            k.rod(wood, (place, y - 0.024, 0.36), (place, y - 0.024, h - 0.05), 0.011, 0.008)
    _side_rails(k, wood, 0.11, 0.05)
    for side in SIDES:
        tapered_leg(k, wood, (side * (x - 0.082), 0.082 - y, _mattress_top(h) - 0.26), 0.03)
    _make_up(k, 0.045)


def iron(k: Draft) -> None:
    x, y, h = k.extent
    metal, post, corner = k.dice.pick(k.palette.metal, k.palette.paint), x - 0.015, k.dice.pick(0.05, 0.22)
    for end, top in ((y - 0.015, h - 0.015), (0.015 - y, min(h - 0.12, _mattress_top(h) + 0.2))):
        k.tube(
            metal,
            filleted([(-post, end, 0), (-post, end, top), (post, end, top), (post, end, 0)], corner),
            0.015,
        )
        k.rod(metal, (-post, end, 0.3), (post, end, 0.3), 0.011)
        for place in spaced((0.06 - x, x - 0.06), 0.13):
            k.rod(metal, (place, end, 0.3), (place, end, top - 0.008), 0.006)
            k.rod(metal, (place, end, top - 0.14), (place, end, top - 0.115), 0.011)
    _side_rails(k, metal, 0.06, 0.02)
    _make_up(k, 0.035, 0.035)


def platform(k: Draft) -> None:
    """With drawers in its foot and a headboard of wide boards."""
    x, y, h = k.extent
    wood, deck = k.palette.carcass, _mattress_top(h) - 0.17
    for zs in bays((0, h), k.dice.pick(0.2, UNDIVIDED)):
        k.box(wood, (-x, x), (y - 0.05, y), zs, 0.004)
    xs, ys = (0.045 - x, x - 0.045), (0.063 - y, y - 0.05)
    k.box(wood, xs, ys, (0.04, deck))
    hidden_feet(k, wood, xs, ys, 0.04)
    for bay in bays(xs, 0.8):
        panel(k, Cell(wood, bay, ys, (0.04, deck)))
    _make_up(k, 0.05)


def divan(k: Draft) -> None:
    """A gathered valance hides its base, and its headboard is arched."""
    x, y, h = k.extent
    cloth, zs = k.decor.pick(k.palette.sheets, k.palette.curtain), (0.005, _mattress_top(h) - 0.19)
    board = k.dice.pick(k.palette.wood, k.palette.upholstery)
    with k.at(0, y, h / 2, tilt=QUARTER):
        k.slab(board, (-x, x), (-h / 2, h / 2), (0, 0.05), k.dice.pick(0.12, 0.32), 0.012)
    k.box(board, (-x, x), (y - 0.049, y - 0.001), (0, h / 2))
    hanging(k, cloth, (0.055 - x, x - 0.055), (0.035 - y, 0.065 - y), zs, 0.13)
    for side in SIDES:
        with k.at(side * (x - 0.06), yaw=QUARTER):
            hanging(k, cloth, (0.05 - y, y - 0.05), (-0.015, 0.015), zs, 0.13)
    _make_up(k, 0.05)


_BEDS = tuple(
    Design(draw, _shape) for draw in (panelled, buttoned, channelled, spindled, iron, platform, divan)
)
DESIGNS = {"double_bed": _BEDS, "single_bed": _BEDS}
