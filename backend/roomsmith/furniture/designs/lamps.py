"""Floor, table and ceiling lamps. Each bulb lies in open air, so that its light gets out."""

import numpy as np

from ..curves import Span, arc, middle, smoothed, spokes
from ..design import Design, Draft
from ..kit import ROUND
from ..materials import BLACK, OPAL, WICKER, glowing, plain
from ..model import Material
from ..parts.cloth import flat_grid
from ..parts.props import VASES, pottery

_TABLE_WATTS, _FLOOR_WATTS, _CEILING_WATTS = 7.0, 14.0, 40.0
_DOME = smoothed([(1, 0), (0.97, 0.4), (0.65, 0.8), (0.16, 0.9), (0.14, 1)])
_CONE = np.array([(1, 0), (0.2, 0.72), (0.17, 1)])


def _glowing_skin(k: Draft, profile: np.ndarray, x: float, y: float) -> None:
    """Cloth or paper round (share of x and y, z) points, with the shade's picture from hem to hem."""
    ring = arc(x, y, 0, steps=40)
    points = profile[:, :1, None] * ring + profile[:, 1:, None] * (0, 0, 1)
    k.sheet(
        k.palette.shade,
        points,
        flat_grid(np.linspace(0, 4, 41), np.linspace(0.01, 0.99, len(profile)))[..., :2],
    )


def _shade(k: Draft, x: float, y: float, zs: Span, taper: float, watts: float) -> None:
    """Cloth, open at both ends, round a bulb."""
    _glowing_skin(k, np.array([(1, zs[0]), (taper, zs[1])]), x, y)
    for share, z in ((1, zs[0] + 0.002), (taper, zs[1] - 0.002)):
        k.tube(plain("binding", "d9d0bd", 0.9), arc(x * share - 0.001, y * share - 0.001, z, steps=32), 0.002)
    k.bulb((0, 0, middle(zs)), watts, 0.022)


def _reflector(
    k: Draft, material: Material, profile: np.ndarray, x: float, y: float, tall: float, watts: float
) -> None:
    """A metal shade with its mouth at z = 0."""
    rings = profile[:, [0, 0, 1]] * (x, y, tall)
    k.loft(material, rings, sides=32, capped=False)
    k.loft(glowing(plain("enamel", "f5ead6"), 0.6), rings[::-1] * (0.97, 0.97, 0.97), sides=32, capped=False)
    k.ball(OPAL, (0, 0, 0.5 * tall), min(0.028, 0.25 * x))
    k.rod(material, (0, 0, 0.7 * tall), (0, 0, tall), 0.17 * max(x, y))
    k.bulb((0, 0, 0.05 * tall), watts, 0.015)


def _stands_on_floor(k: Draft) -> bool:
    return k.extent[2] > 1


def _top_shade(k: Draft) -> float:
    """Returns the height at which the stem should end."""
    x, y, h = k.extent
    tall = min(0.42 * h, 0.3)
    _shade(
        k,
        x,
        y,
        (h - tall, h),
        k.dice.pick(1, 0.85, 0.6),
        _FLOOR_WATTS if _stands_on_floor(k) else _TABLE_WATTS,
    )
    return h - 0.85 * tall


def stem_lamp(k: Draft) -> None:
    radius, top = 0.65 * min(k.extent[:2]), _top_shade(k)
    if k.dice.chance(0.5):
        k.lathe(
            k.palette.metal,
            [(radius, 0), (radius, 0.014), (0.012, 0.022), (0.008, 0.04), (0.008, top)],
            sides=28,
        )
        return
    turning = [
        (radius, 0),
        (radius, 0.015),
        (0.025, 0.04),
        (0.01, 0.2 * top),
        (0.03, 0.3 * top),
        (0.01, 0.42 * top),
        (0.011, 0.8 * top),
        (0.022, 0.86 * top),
        (0.008, top),
    ]
    k.lathe(k.dice.pick(k.palette.wood, k.palette.metal), smoothed(turning, 1))


def tripod_lamp(k: Draft) -> None:
    x, y, _ = k.extent
    top = _top_shade(k)
    for dx, dy in spokes(3):
        k.rod(
            k.palette.wood,
            (0.9 * x * dx, 0.9 * y * dy, 0),
            (0.012 * dx, 0.012 * dy, top - 0.02),
            0.004 + 0.004 * top,
            0.006 + 0.005 * top,
        )
    k.rod(k.palette.metal, (0, 0, top - 0.05), (0, 0, top), 0.022)


def jar_lamp(k: Draft) -> None:
    top = _top_shade(k)
    k.lathe(pottery(k), k.dice.pick(*VASES[:3]) * (0.62 * min(k.extent[:2]), top - 0.045))
    k.rod(k.palette.metal, (0, 0, top - 0.05), (0, 0, top), 0.011)


def globe_lamp(k: Draft) -> None:
    x, y, h = k.extent
    tall = min(x + y, 0.7 * h)
    k.lathe(
        k.palette.metal,
        [(0.7 * x, 0), (0.7 * x, 0.014), (0.009, 0.02), (0.009, h - tall - 0.01), (0.3 * x, h - tall + 0.01)],
        sides=28,
    )
    globe = arc(1, 1, 0, -1.3, 1.15, 12)[:, [0, 0, 1]]
    k.loft(OPAL, globe * (x, y, tall / 1.88) + (0, 0, h - 0.485 * tall), sides=28, capped=False)
    k.bulb((0, 0, h - 0.08 * tall), _FLOOR_WATTS if _stands_on_floor(k) else _TABLE_WATTS, 0.02)


def reading_lamp(k: Draft) -> None:
    """A jointed arm that holds a reflector out to the front."""
    x, y, h = k.extent
    metal, radius = k.dice.pick(k.palette.metal, k.palette.paint), 0.6 * min(x, y)
    foot, head, tall = (
        (x - 1.2 * radius, y - 1.2 * radius),
        (radius - x, radius - y),
        min(1.5 * radius, 0.35 * h),
    )
    k.lathe(metal, [(1.2 * radius, 0), (1.2 * radius, 0.014), (0.012, 0.024)], foot, 28)
    elbow = (x - 0.015, y - 0.015, 0.55 * h) if h < 1 else (*foot, h - 0.2)
    k.rod(metal, (*foot, 0.01), elbow, 0.007)
    k.rod(metal, elbow, (*head, h - 0.008), 0.006)
    k.ball(BLACK, elbow, 0.014)
    with k.at(*head, h - tall):
        _reflector(k, metal, _DOME, radius, radius, tall, _FLOOR_WATTS * 0.6 if h > 1 else _TABLE_WATTS * 0.6)


def _cord(k: Draft, x: float, low: float) -> None:
    h = k.extent[2]
    k.rod(BLACK, (x, 0, low), (x, 0, h), 0.003)
    k.rod(k.palette.metal, (x, 0, h - 0.022), (x, 0, h), 0.045, 0.05)


def flush_dome(k: Draft) -> None:
    x, y, h = k.extent
    top, corner = min(h, 0.14), k.dice.pick(ROUND, ROUND, 0.04)
    bowl = smoothed([(0.05, 0), (0.6, 0.05), (0.93, 0.4), (0.94, 0.8)])
    k.loft(OPAL, [(x * r, y * r, top * z, corner) for r, z in bowl], sides=32)
    k.slab(k.palette.metal, (-x, x), (-y, y), (0.75 * top, top), corner)
    if h > top:
        _cord(k, 0, top)
    k.bulb((0, 0, -0.14), _CEILING_WATTS, 0.08)


def drum_pendant(k: Draft) -> None:
    x, y, h = k.extent
    tall = min(0.8 * h, 0.24)
    _shade(k, x, y, (0, tall), k.dice.pick(1, 1, 0.7), _CEILING_WATTS)
    k.ball(OPAL, (0, 0, 0.85 * tall), 0.14 * tall)
    _cord(k, 0, 0.9 * tall)


def spot_bar(k: Draft) -> None:
    x, y, h = k.extent
    size = min(0.6 * h, 0.09)
    k.slab(k.palette.metal, (-x, x), (-y, y), (h - 0.018, h))
    for dx, dy in spokes(3):
        with k.at(0.55 * x * dx, 0.55 * y * dy):
            k.rod(k.palette.metal, (0, 0, size), (0, 0, h - 0.01), 0.006)
            k.rod(k.palette.metal, (0.02 * dx, 0.02 * dy, 0.002), (0, 0, size), 0.034, 0.026)
            k.rod(OPAL, (0.02 * dx, 0.02 * dy, 0), (0.02 * dx, 0.02 * dy, 0.003), 0.028)
    k.bulb((0, 0, -0.14), _CEILING_WATTS, 0.08)


def metal_pendants(k: Draft) -> None:
    """One reflector, or a row of them in a long box."""
    x, y, h = k.extent
    material, profile = (
        k.dice.pick(k.palette.metal, k.palette.paint, WICKER),
        k.dice.pick(_DOME, _DOME, _CONE),
    )
    count = max(1, round(x / y - 0.3))
    radius, tall = x if count == 1 else 0.8 * x / count, min(1.15 * y, 0.75 * h, 0.3)
    for place in np.linspace(radius - x, x - radius, count).tolist():
        with k.at(place):
            _reflector(k, material, profile, radius, y, tall, _CEILING_WATTS / count)
        _cord(k, place, tall)


def globe_pendant(k: Draft) -> None:
    x, y, h = k.extent
    tall = min(x + y, 0.8 * h)
    _glowing_skin(k, arc(1, tall / 1.782, 0, -1.1, 1.1, 14)[:, :2] + np.array([0, tall / 2]), x, y)
    _cord(k, 0, 0.5 * tall)
    k.ball(OPAL, (0, 0, 0.42 * tall), min(0.045, 0.2 * tall))
    k.bulb((0, 0, 0.08 * tall), _CEILING_WATTS, 0.03)


def chandelier(k: Draft) -> None:
    x, y, h = k.extent
    metal, tall, shaded = k.palette.metal, min(0.8 * h, 0.32), k.dice.chance(0.5)
    k.lathe(
        metal,
        smoothed([(0.004, 0), (0.04, 0.12), (0.01, 0.3), (0.028, 0.55), (0.006, 1)], 1) * (1, tall),
        sides=12,
    )
    _cord(k, 0, tall)
    radius = min(0.06, 0.3 * y)
    for dx, dy in spokes(k.dice.pick(4, 6, 8), 0):
        tip = (dx * (x - radius), dy * (y - radius))
        arm = smoothed([(0, 0.3), (0.3, 0.4), (0.6, 0), (1, 0.1), (1, 0.5)])
        k.tube(metal, np.stack([arm[:, 0] * tip[0], arm[:, 0] * tip[1], arm[:, 1] * tall], axis=1), 0.005)
        if shaded:
            with k.at(*tip):
                _glowing_skin(k, np.array([(1, 0.5 * tall), (0.6, 0.85 * tall)]), radius, radius)
        else:
            k.ball(OPAL, (*tip, min(0.5 * tall + 0.8 * radius, h - radius)), radius)
    k.bulb((0, 0, -0.1), _CEILING_WATTS, 0.06)


_FLUSH = ((0.2, 0.2, 0.07), (0.6, 0.6, 0.22))
_PENDANT = ((0.25, 0.25, 0.3), (0.6, 0.6, 1.1))
DESIGNS = {
    "floor_lamp": (
        *(Design(draw, square=True) for draw in (stem_lamp, tripod_lamp, reading_lamp)),
        Design(globe_lamp, suits=((0.28, 0.28, 1.3), (0.36, 0.36, 1.7)), square=True, variations=3),
    ),
    "table_lamp": tuple(
        Design(draw, in_scale=True) for draw in (jar_lamp, stem_lamp, tripod_lamp, reading_lamp, globe_lamp)
    ),
    "ceiling_lamp": (
        *(Design(draw, suits=_FLUSH, square=True) for draw in (flush_dome, drum_pendant, spot_bar)),
        *(
            Design(draw, suits=_PENDANT, square=True)
            for draw in (drum_pendant, metal_pendants, globe_pendant)
        ),
        Design(chandelier, suits=((0.45, 0.45, 0.4), (0.75, 0.75, 1.1)), square=True),
        Design(metal_pendants, suits=((0.65, 0.2, 0.5), (1.0, 0.35, 1.1))),
    ),
}
