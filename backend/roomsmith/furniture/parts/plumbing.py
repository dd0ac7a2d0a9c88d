"""Taps and basins."""

from collections.abc import Sequence

from ..curves import SIDES, Point, filleted
from ..design import Draft
from ..materials import CHROME
from ..model import Material

Ring = tuple[float, float, float, float, float]  # as for `Kit.loft`

TAP_HEIGHT = 0.14  # what a tap takes of a basin's or a bath's box


def swan_tap(k: Draft, foot: Point, height: float, reach: float) -> None:
    """A bent spout with a lever, or with two cross heads in rooms that have knobs."""
    metal, top = k.palette.tap, height - 0.011
    with k.at(*foot):
        spout = [(0, 0, 0), (0, 0, top), (0, -reach, top), (0, -reach, 0.62 * top)]
        k.tube(metal, filleted(spout, 0.09), 0.011)
        k.rod(metal, (0, 0, 0), (0, 0, 0.055), 0.022, 0.019)
        if k.palette.handle_style == "knob":
            for side in SIDES:
                k.rod(metal, (side * 0.08, 0, 0), (side * 0.08, 0, 0.05), 0.02, 0.009)
                k.rod(metal, (side * 0.08 - 0.028, 0, 0.05), (side * 0.08 + 0.028, 0, 0.05), 0.005)
                k.rod(metal, (side * 0.08, -0.025, 0.05), (side * 0.08, 0.025, 0.05), 0.005)
        else:
            k.rod(metal, (0, 0, 0.035), (0.045, 0, 0.035), 0.014)
            k.rod(metal, (0.038, 0, 0.035), (0.06, 0, 0.11), 0.004)


def mixer_tap(k: Draft, foot: Point, height: float, reach: float) -> None:
    metal = k.palette.tap
    with k.at(*foot):
        k.rod(metal, (0, 0, 0), (0, 0, height - 0.012), 0.021, 0.02)
        k.rod(metal, (0, 0, height - 0.055), (0, -reach, height - 0.04), 0.014, 0.011)
        k.box(metal, (-0.012, 0.012), (-0.08, 0.018), (height - 0.009, height))


def under_bowl(hollow: Ring, deck: float, depth: float) -> list[Ring]:
    """The hidden outside of a bowl that is sunk into a deck of this thickness."""
    a, b, rim, corner, y = hollow
    return [(a, b, rim - down, corner, y) for down in (depth, deck)]


def basin(
    k: Draft, material: Material, outside: Sequence[Ring], hollow: Ring, depth: float, x: float = 0
) -> None:
    """`outside` rises to the rim. `hollow` is the opening in it."""
    a, b, rim, corner, y = hollow
    slope = min(0.3 * depth, 0.25 * b)
    steps = (
        (0, 0),
        (0.005, 0.006),
        (0.012, 0.025),
        (0.5 * slope, 0.6 * depth),
        (slope, 0.87 * depth),
        (1.8 * slope, 0.98 * depth),
        (2.6 * slope, depth),
    )
    inside = [(a - inset, b - inset, rim - down, corner, y) for inset, down in steps]
    k.loft(material, [*outside, *inside], (x, 0), 40)
    k.rod(CHROME, (x, y, rim - depth), (x, y, rim - depth + 0.003), 0.024)
