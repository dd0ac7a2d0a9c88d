"""Sofas, corner sofas and armchairs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...core.assets import Shape, Solid, Surface
from ..curves import QUARTER, SIDES, UNDIVIDED, Span, arc, around, bays, length, middle, shrunk
from ..design import Design, Draft
from ..model import Material
from ..parts.cloth import slumped, tufting, welt
from ..parts.legs import Base, block_feet, bun_feet, hidden_feet, peg_feet, splayed_legs, steel_feet

_SEAT = 0.45
_DECK = 0.3  # what the seat cushions lie on
_BACK = 0.33  # from the back of the box to the foot of the back cushions
_RUN = 0.92  # the depth of each arm of a corner sofa
_LEAN = 0.2


@dataclass(frozen=True, slots=True)
class Build:
    arm: Callable[[Draft, Material, Span, Span, float], None]  # over a plan, from a height up
    arm_width: float
    back: Callable[[Draft, Material, Span, float, float], None]  # across a span, against y, from a height up
    base: Base
    lift: float

    def arm_for(self, x: float) -> float:
        return min(self.arm_width, 0.3 * x)


def _box_arm(k: Draft, cover: Material, xs: Span, ys: Span, lift: float) -> None:
    top = min(0.62, k.extent[2] - 0.12)
    k.soft(cover, xs, ys, (lift, top), 0.025, (0.006, 0, 0.004), 0.002)
    with k.at(y=min(ys), tilt=QUARTER):
        welt(k, cover, shrunk(xs, 0.013), (lift + 0.012, top - 0.012), -0.008, 0.025)


def _plump_arm(k: Draft, cover: Material, xs: Span, ys: Span, lift: float) -> None:
    k.soft(cover, xs, ys, (lift, 0.57), 0.075, (0.015, 0.01, 0.015), 0.008)


def _rolled_arm(k: Draft, cover: Material, xs: Span, ys: Span, lift: float, top: float = 0.64) -> None:
    radius = length(xs) / 2
    inner = min(xs, key=abs)
    k.soft(
        cover,
        (inner, inner + 1.5 * (middle(xs) - inner)),
        (ys[0] + 0.008, ys[1]),
        (lift, top - radius),
        0.025,
    )
    roll = [
        (0.7 * radius, 0),
        (0.93 * radius, 0.005),
        (radius, 0.025),
        (radius, length(ys) - 0.025),
        (0.93 * radius, length(ys) - 0.005),
        (0.75 * radius, length(ys)),
        (0.72 * radius, length(ys) - 0.006),
    ]
    with k.at(middle(xs), ys[1], top - radius, tilt=QUARTER):
        k.lathe(cover, roll)


def _high_rolled_arm(k: Draft, cover: Material, xs: Span, ys: Span, lift: float) -> None:
    _rolled_arm(k, cover, xs, ys, lift, min(0.74, k.extent[2] - 0.005))


def _wooden_arm(k: Draft, cover: Material, xs: Span, ys: Span, lift: float) -> None:
    wood, x = k.palette.wood, middle(xs)
    k.slab(wood, xs, ys, (0.565, 0.59), 0.02, 0.006)
    k.box(wood, around(x, 0.028), shrunk(ys, 0.04), (lift, lift + 0.06))
    for y in shrunk(ys, 0.05):
        k.rod(wood, (x, y, 0), (x, y, 0.57), 0.015, 0.022)
    for place in bays(shrunk(ys, 0.08), 0.12):
        k.rod(wood, (x, middle(place), lift + 0.05), (x, middle(place), 0.57), 0.008)


def _back_cushion(k: Draft, cover: Material, xs: Span, foot: float, thickness: float) -> None:
    """Leans back from y = foot on the seat, and reaches the top of the box."""
    low = _SEAT - 0.03
    tall = (k.extent[2] - low + 0.4 * thickness * math.sin(_LEAN)) / math.cos(_LEAN)
    with k.at(0, foot, low, tilt=-_LEAN):
        slumped(k, cover, shrunk(xs, 0.003), thickness, tall)


def _loose_back(k: Draft, cover: Material, xs: Span, y: float, lift: float) -> None:
    k.soft(cover, xs, (y - 0.13, y), (lift, k.extent[2] - 0.09), 0.035)
    for place in bays(xs, 0.72):
        _back_cushion(k, cover, place, y - _BACK, 0.21)


def _fluted_back(k: Draft, cover: Material, xs: Span, y: float, lift: float) -> None:
    k.soft(cover, xs, (y - 0.14, y), (lift, k.extent[2] - 0.03), 0.04)
    for place in bays(xs, 0.17):
        with k.at(0, y - _BACK + 0.03, _DECK, tilt=-0.14):
            k.soft(cover, place, (0, 0.19), (0, (k.extent[2] - _DECK + 0.008) / math.cos(0.14)), 0.055)


def _buttoned_back(k: Draft, cover: Material, xs: Span, y: float, lift: float) -> None:
    h = k.extent[2]
    k.soft(cover, xs, (y - 0.25, y), (lift, h), 0.08)
    tufting(k, cover, shrunk(xs, 0.02), y - 0.25, (_SEAT - 0.05, h - 0.06), 0.05)


def _railed_back(k: Draft, cover: Material, xs: Span, y: float, lift: float) -> None:
    top = k.extent[2] - 0.1
    for z in (lift + 0.03, top):
        k.box(k.palette.wood, shrunk(xs, -0.02), (y - 0.035, y), around(z, 0.06), 0.006)
    for side in shrunk(xs, -0.012):
        k.bar(k.palette.wood, (side, y - 0.018, lift), (side, y - 0.018, top), 0.015)
    for place in bays(xs, 0.13):
        k.rod(k.palette.wood, (middle(place), y - 0.018, lift), (middle(place), y - 0.018, top), 0.009)
    for place in bays(xs, 0.72):
        _back_cushion(k, cover, place, y - _BACK + 0.04, 0.18)


def _seat_cushion(k: Draft, cover: Material, xs: Span, ys: Span) -> None:
    k.soft(cover, xs, ys, (_DECK - 0.012, _SEAT), 0.035, (0.003, 0.008, 0.018), 0.004)
    welt(k, cover, shrunk(xs, 0.013), shrunk(ys, 0.016), _SEAT - 0.027, 0.04)


def _deck(k: Draft, build: Build, cover: Material, xs: Span, ys: Span) -> None:
    if build.arm is _wooden_arm:
        k.box(k.palette.wood, shrunk(xs, -0.01), ys, (build.lift, _DECK), 0.005)
    else:
        k.soft(cover, shrunk(xs, -0.02), ys, (build.lift, _DECK), 0.02)


def _seat_surface(x0: float, y0: float, x1: float, y: float) -> Surface:
    return Surface(x0 + 0.02, y0 + 0.07, x1 - 0.02, y - _BACK - 0.01, _SEAT - 0.008)


def _straight(build: Build, k: Draft) -> None:
    x, y, _ = k.extent
    cover = k.palette.upholstery if x > 0.55 else k.palette.accent
    inner = x - build.arm_for(x)
    if build.arm is not _wooden_arm:
        build.base(k, k.palette.wood, (0.03 - x, x - 0.03), (0.02 - y, y - 0.01), build.lift + 0.005)
    _deck(k, build, cover, (-inner, inner), (0.015 - y, y - 0.02))
    build.back(k, cover, (-inner - 0.01, inner + 0.01), y, build.lift)
    for side in SIDES:
        build.arm(k, cover, (side * inner, side * x), (0.008 - y, y - 0.004), build.lift)
    for xs in bays((-inner, inner), k.dice.pick(0.72, 0.72, 0.72, UNDIVIDED)):
        _seat_cushion(k, cover, xs, (-y, y - 0.2))


def _straight_shape(build: Build, x: float, y: float, h: float) -> Shape:
    inner = x - build.arm_for(x)
    return Shape((_seat_surface(-inner, -y, inner, y),))


def _corner(build: Build, side: int, chaise: bool, k: Draft) -> None:
    """The short arm is on the given side: a chaise, or more seats with a back of their own."""
    x, y, _ = k.extent
    cover, arm, lift = k.palette.upholstery, build.arm_width, build.lift
    front, inner = y - _RUN, side * (x - _RUN)
    far, near = -side * (x - arm), side * (x - (arm if chaise else 0.2))
    for xs, ys in (((-x, x), (front, y)), ((inner, side * x), (-y, front + 0.1))):
        build.base(k, k.palette.wood, shrunk(xs, 0.04), shrunk(ys, 0.03), lift + 0.005)
    _deck(k, build, cover, (far, near), (front + 0.015, y - 0.02))
    build.arm(k, cover, (far, -side * x), (front + 0.008, y - 0.004), lift)
    for xs in bays((far, inner), 0.72):
        _seat_cushion(k, cover, xs, (front, y - 0.2))
    start = -y if chaise else arm - y
    _deck(k, build, cover, (inner + side * 0.035, near), (start + 0.015, front + 0.05))
    if chaise:
        build.back(k, cover, shrunk((far, near), -0.01), y, lift)
        build.arm(k, cover, (near, side * x), (front + 0.008, y - 0.004), lift)
        _seat_cushion(k, cover, (inner, near), (-y, y - 0.2))
        return
    build.back(k, cover, shrunk((far, side * x), 0), y, lift)
    for ys in (*bays((start, front), 0.72), (front, y - 0.2)):
        _seat_cushion(k, cover, (inner, near), ys)
    with k.at(yaw=-side * QUARTER):  # the short arm's back is now at +y
        build.back(k, cover, shrunk((-side * start, -side * (y - 0.13)), 0), x, lift)
        build.arm(k, cover, (-side * start, side * y), (x - _RUN + 0.008, x - 0.004), lift)


def _corner_shape(build: Build, side: int, chaise: bool, x: float, y: float, h: float) -> Shape:
    front = y - _RUN
    left, right = sorted((-side * (x - build.arm_width), side * (x - (build.arm_width if chaise else _BACK))))
    x0, x1 = sorted((side * (x - _RUN), side * x))
    solids = (Solid(-x, front, 0, x, y, h), Solid(x0, -y, 0, x1, front, _SEAT + 0.005 if chaise else h))
    return Shape((_seat_surface(left, front, right, y),), solids)


def wing_chair(k: Draft) -> None:
    x, y, h = k.extent
    cover, inner = k.palette.accent, x - _WINGED.arm_for(x)
    _straight(_WINGED, k)
    for side in SIDES:
        with k.at(side * (inner + 0.03), y - 0.06, 0.55, yaw=side * 0.12):
            k.soft(cover, (-0.04, 0.04), (-0.3, 0.04), (0, h - 0.56), 0.04, (0.012, 0.03, 0.02))


def tub_chair(k: Draft) -> None:
    x, y, h = k.extent
    cover, lift = k.palette.accent, k.dice.pick(0.06, 0.17)
    # One padded wall runs round from arm to arm and rises towards the back.
    bend = arc(x - 0.055, 0.8 * y - 0.055, 0, 0, math.pi, 14) + np.array([0, 0.2 * y, 0])
    ends = [(x - 0.055, run - y, 0) for run in (0, 0.004, 0.03, 0.5 * y)]
    path = np.concatenate([ends, bend, np.array(ends[::-1]) * (-1, 1, 1)])
    outward = path * (1, 0, 0) + np.maximum(path - (0, 0.2 * y, 0), 0) * (0, 1, 0)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    thickness = np.full(len(path), 0.055)
    thickness[[0, -1]], thickness[[1, -2]] = 0.001, 0.035
    top = 0.6 + (h - 0.6) * np.sin(QUARTER * (path[:, 1] + y) / (2 * y - 0.055)) ** 2
    out, down = np.array(
        [(0.8, 9), (1, 0.3), (1, 0.055), (0.7, 0.016), (0, 0), (-0.7, 0.016), (-1, 0.055), (-1, 9)]
    ).T
    points = path[:, None] + outward[:, None] * (thickness[:, None] * out)[..., None]
    points[..., 2] = np.maximum(top[:, None] - down, lift)
    travelled = np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1).cumsum()
    k.sheet(
        cover, points[::-1], np.stack([travelled[:, None] + 0 * out, points[..., 2] + 0.05 * out], axis=-1)
    )
    k.slab(cover, (0.04 - x, x - 0.04), (0.02 - y, 0.4 * y), (lift, _DECK), 0.04, 0.01)
    k.slab(cover, (0.04 - x, x - 0.04), (-0.55 * y, y - 0.04), (lift + 0.001, _SEAT - 0.02))
    k.soft(cover, (0.1 - x, x - 0.1), (-y, 0.62 * y), (_DECK - 0.01, _SEAT), 0.05, (0, 0.01, 0.018), 0.005)
    splayed_legs(k, k.palette.wood, (0.72 * x, 0.66 * y, lift + 0.01), 0.2 * lift, 0.022)


_TRACK = Build(_box_arm, 0.16, _loose_back, block_feet, 0.07)
_SLIM = Build(_box_arm, 0.09, _loose_back, peg_feet, 0.18)
_ROLLED = Build(_rolled_arm, 0.2, _loose_back, bun_feet, 0.09)
_CHESTERFIELD = Build(_high_rolled_arm, 0.2, _buttoned_back, bun_feet, 0.08)
_LOUNGE = Build(_plump_arm, 0.24, _loose_back, hidden_feet, 0.03)
_FLUTED = Build(_box_arm, 0.11, _fluted_back, steel_feet, 0.15)
_WOODEN = Build(_wooden_arm, 0.06, _railed_back, peg_feet, 0.23)
_WINGED = Build(_rolled_arm, 0.13, _buttoned_back, block_feet, 0.17)


def _designs(*builds: Build) -> tuple[Design, ...]:
    return tuple(Design(partial(_straight, build), partial(_straight_shape, build)) for build in builds)


DESIGNS = {
    "sofa": _designs(_TRACK, _SLIM, _ROLLED, _CHESTERFIELD, _LOUNGE, _FLUTED, _WOODEN),
    "armchair": (
        *_designs(_TRACK, _SLIM, _ROLLED, _WOODEN),
        Design(wing_chair, partial(_straight_shape, _WINGED), ((0.7, 0.72, 0.92), (0.9, 0.92, 1.05))),
        Design(tub_chair, partial(_straight_shape, _LOUNGE), ((0.65, 0.68, 0.72), (0.85, 0.82, 0.84))),
    ),
    "corner_sofa": tuple(
        Design(
            partial(_corner, build, side, chaise), partial(_corner_shape, build, side, chaise), variations=4
        )
        for build, chaise in (
            (_TRACK, True),
            (_SLIM, True),
            (_LOUNGE, False),
            (_ROLLED, False),
            (_FLUTED, True),
        )
        for side in SIDES
    ),
}
