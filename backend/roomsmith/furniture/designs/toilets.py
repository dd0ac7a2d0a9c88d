"""Toilets."""

from ..curves import QUARTER
from ..design import Design, Draft
from ..kit import ROUND
from ..materials import CHROME, PORCELAIN, WHITE
from ..parts.plumbing import basin

_PAN = 0.4  # the height of the rim


def _pan(k: Draft, back: float, outside: list[tuple[float, float, float]], corner: float = ROUND) -> None:
    """A bowl from the front of the box to `back`. Rings are (share of its width, front setback, z)."""
    x, y, h = k.extent
    a, b = min(x, 0.19), (back + y) / 2
    centre = b - y
    rings = [(a * share, b - setback / 2, z, corner, centre + setback / 2) for share, setback, z in outside]
    basin(k, PORCELAIN, rings, (a - 0.05, b - 0.065, _PAN, ROUND, centre - 0.015), 0.2)
    seat = k.decor.pick(WHITE, WHITE, WHITE, WHITE, k.palette.wood)
    edge = ((0.006, 0.003), (0, 0.01), (0.004, 0.02), (0.03, 0.023), (0.058, 0.018), (0.062, 0.003))
    k.loft(
        seat, [(a - inset, b - inset, _PAN + z, corner, centre) for inset, z in edge], sides=40, capped=False
    )
    k.rod(CHROME, (-0.09, back - 0.02, _PAN + 0.025), (0.09, back - 0.02, _PAN + 0.025), 0.011)
    raised = k.decor.chance(0.45)
    reach = min(b, (h - _PAN - 0.04) / 2) if raised else b
    with k.at(0, back - 0.012, _PAN + 0.025, tilt=-QUARTER * raised):
        lid = ((0.004, 0), (0, 0.006), (0.005, 0.014), (0.04, 0.02))
        k.loft(
            seat, [(a - inset, reach - 0.006 - inset, z, corner, 0.006 - reach) for inset, z in lid], sides=40
        )


def _cistern(k: Draft, taper: float, corner: float) -> None:
    x, y, h = k.extent
    top = h - 0.006
    body = (
        (taper + 0.02, _PAN),
        (taper, _PAN + 0.03),
        (0.008, top - 0.035),
        (0, top - 0.034),
        (0, top - 0.012),
        (0.005, top - 0.003),
        (0.02, top),
    )
    k.loft(PORCELAIN, [(x - inset, 0.09 - inset / 2, z, corner) for inset, z in body], (0, y - 0.09), 32)
    k.rod(CHROME, (0, y - 0.09, top), (0, y - 0.09, h), 0.024)


def pedestal_toilet(k: Draft) -> None:
    x, y, h = k.extent
    _pan(
        k,
        y - 0.19,
        [
            (0.62, 0.1, 0),
            (0.6, 0.11, 0.03),
            (0.52, 0.15, 0.1),
            (0.58, 0.13, 0.18),
            (0.82, 0.055, 0.27),
            (0.95, 0.015, 0.34),
            (0.98, 0.005, 0.385),
            (0.95, 0.012, _PAN),
        ],
    )
    trap = (
        (0.105, 0.17, 0),
        (0.09, 0.16, 0.05),
        (0.085, 0.15, 0.25),
        (0.13, 0.17, 0.35),
        (0.14, 0.17, _PAN + 0.001),
    )
    k.loft(PORCELAIN, [(*ring, 0.06) for ring in trap[:3]], (0, y - 0.22))
    k.loft(PORCELAIN, [(a, b - 0.055, z, 0.05) for a, b, z in trap[2:]], (0, y - 0.125))
    _cistern(k, 0.03, 0.04)
    k.rod(CHROME, (0.06 - x, y - 0.188, h - 0.09), (0.13 - x, y - 0.192, h - 0.1), 0.008, 0.005)


def _skirted_pan(k: Draft, back: float, low: float) -> None:
    _pan(
        k,
        back,
        [
            (0.66, 0.15, low),
            (0.72, 0.12, low + 0.03),
            (0.88, 0.05, 0.25),
            (0.97, 0.01, 0.35),
            (0.98, 0.005, 0.39),
            (0.95, 0.012, _PAN),
        ],
        0.17,
    )


def skirted_toilet(k: Draft) -> None:
    y = k.extent[1]
    _skirted_pan(k, y - 0.19, 0)
    k.loft(
        PORCELAIN,
        [(0.125, 0.15, 0, 0.03), (0.15, 0.135, 0.25, 0.03), (0.165, 0.125, _PAN + 0.001, 0.03)],
        (0, y - 0.15),
    )
    _cistern(k, 0.012, 0.06)


def boxed_toilet(k: Draft) -> None:
    """The pan hangs from a unit that hides the cistern."""
    x, y, h = k.extent
    _skirted_pan(k, y - 0.14, 0.09)
    k.loft(PORCELAIN, [(0.11, 0.06, 0.1, 0.02), (0.165, 0.05, _PAN + 0.001, 0.02)], (0, y - 0.17))
    k.box(k.dice.pick(WHITE, k.palette.fronts), (0.004 - x, x - 0.004), (y - 0.125, y), (0, h - 0.02))
    k.box(WHITE, (-x, x), (y - 0.135, y), (h - 0.02, h), 0.004)
    for xs in ((-0.09, 0.018), (0.022, 0.09)):
        k.box(k.palette.tap, xs, (y - 0.131, y - 0.12), (h - 0.17, h - 0.07))


DESIGNS = {
    "toilet": (
        Design(pedestal_toilet, variations=8),
        Design(skirted_toilet),
        Design(boxed_toilet, variations=4),
    ),
}
