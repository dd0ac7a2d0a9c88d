"""Placements along walls."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import shapely

from ..arrangement import WALL_GAP
from ..boxes import Box, cutting, free_stretches, overlap
from ..kinds import KITCHEN_UNITS
from ..rules import TALL, WIDE_DOOR
from ..walkway import is_obstacle
from .recipe import recipes
from .site import Option, Site


class Stretch(NamedTuple):
    wall: Box
    start: float  # along the wall's own X
    end: float

    def corners(self, walls: list[Box]) -> list[int]:
        """The ends, -1 and 1, at which another wall closes it."""
        ends = ((-1, self.start), (1, self.end))
        probes = ((side, self.wall.part(x - 0.05, -0.2, 0, x + 0.05, -0.1, 1)) for side, x in ends)
        return [side for side, probe in probes if cutting(probe, walls, 0.001)]


def stretches(site: Site, kind: str, least: float, depth: float, z0: float, z1: float) -> list[Stretch]:
    """Where a piece can have its back to a wall, with room before it."""
    room, hung = site.room, z0 > 0
    rules, clear = room.rules, 0.0 if z0 > 1 else room.elbow_room(kind)
    pieces = [box for box in room.boxes if box.kind != "rug"]
    in_the_way = pieces + _door_strips(site) + (room.zones_against(kind) if z0 < 1 else [])
    if hung:
        in_the_way += rules.panes
    elif z1 > TALL - 0.02:
        in_the_way += rules.window_strips
    standing = [
        box
        for box in pieces
        if box.on is None and is_obstacle(box, ()) and not (kind == "counter" and box.kind in KITCHEN_UNITS)
    ]
    found = []
    for wall in room.floor.backs:
        if 2 * wall.hx < least:
            continue
        whole = wall.front(depth + clear + WALL_GAP)
        blockers = cutting(wall.front(depth + WALL_GAP, z0, z1), in_the_way, 0.001)
        blockers += cutting(whole, room.floor.walls + standing if clear else room.floor.walls, 0.001)
        free = free_stretches(whole, blockers)
        found += [Stretch(wall, a + WALL_GAP, b - WALL_GAP) for a, b in free if b - a >= least + 2 * WALL_GAP]
    return found


def _door_strips(site: Site) -> list[Box]:
    """A cramped room gives up all of a wide door but one end."""
    strips = []
    for strip in site.room.rules.door_strips:
        if site.room.comfort < 0.5 and 2 * strip.hx > WIDE_DOOR + 0.05:
            x = site.dice.choice((-1, 1)) * (strip.hx - 0.42)
            strip = strip.part(x - 0.42, -strip.hy, strip.z0, x + 0.42, strip.hy, strip.z1)
        strips.append(strip.part(-strip.hx - 0.03, -strip.hy, strip.z0, strip.hx + 0.03, strip.hy, strip.z1))
    return strips


def _distance(box: Box, others: list[Box], cap: float) -> float:
    return min([cap, *(max(0.0, -overlap(box, other)) for other in others)]) / cap


def _before(box: Box, openings: list[Box]) -> bool:
    return any(box.agreement(opening) > 0.9 and overlap(box, opening) > -0.05 for opening in openings)


# What `prefer` can name. Each gives about 0 to 1 for a piece on a stretch; chance adds up to 0.5.
_PREFERENCES: dict[str, Callable[[Site, Stretch, Box], float]] = {
    "long": lambda site, stretch, box: min(1.2, (stretch.end - stretch.start) / 4),
    "snug": lambda site, stretch, box: 2 * box.hx / (stretch.end - stretch.start),
    "window": lambda site, stretch, box: 1 - _distance(box, site.room.floor.windows, 1.5),
    "solid": lambda site, stretch, box: 0.0 if _before(box, site.room.floor.windows) else 0.7,
    "far": lambda site, stretch, box: _distance(box, site.room.floor.doors, 2.5),
    "door": lambda site, stretch, box: 1 - _distance(box, site.room.floor.doors, 2.0),
    "near": lambda site, stretch, box: 2 - 2 * _distance(box, [site.parent], 3.0),
    "clear": lambda site, stretch, box: (
        0.0 if cutting(box.moved(0, 0, -box.z0), site.room.boxes, 0.0) else 1.0
    ),
    "company": lambda site, stretch, box: 1 - _distance(box, [b for b in site.room.boxes if b.z0 == 0], 0.5),
    "alone": lambda site, stretch, box: _distance(box, [b for b in site.room.boxes if b.z0 == 0], 3.0),
}


def _ranked(site: Site, candidates: list[tuple[float, Stretch, Option]]) -> Iterator[Option]:
    def score(bonus: float, stretch: Stretch, option: Option) -> float:
        liking = sum(_PREFERENCES[name](site, stretch, option[0]) for name in site.recipe.prefer)
        return bonus + liking - _before(option[0], site.room.floor.doors) + 0.5 * site.dice.random()

    return (option for _, _, option in sorted(candidates, key=lambda entry: -score(*entry)))


def _spots(site: Site, stretch: Stretch, width: float) -> Iterator[tuple[float, float]]:
    """Centres on a stretch, each with a bonus: earlier entries of `align` are liked better."""
    wall, margin = stretch.wall, site.recipe.margin * min(1.0, 0.5 + site.room.comfort)
    low, high = stretch.start + width / 2, stretch.end - width / 2
    for rank, align in enumerate(site.recipe.align):
        xs: list[float] = []
        if align == "middle":
            xs = [0.0 if low + margin <= 0 <= high - margin else (low + high) / 2]
        elif align in ("corner", "end"):
            sides = stretch.corners(site.room.floor.walls) if align == "corner" else [-1, 1]
            xs = [low + margin if side < 0 else high - margin for side in sides]
        elif align == "window":
            seen = (wall.sees(window) for window in site.room.floor.windows)
            xs = [x for x, y, _, ey in seen if abs(y) + ey < 0.01 and low <= x <= high]
        elif align == "opposite" and wall.agreement(site.parent) < -0.9:
            x, y, _, ey = wall.sees(site.parent)
            nearest = min(max(x, low), high)
            if abs(nearest - x) < 0.45 + 0.6 * (1 - site.room.comfort) and 1.3 < -y - ey < 4.2:
                xs = [nearest] if _in_sight(site, wall.at(nearest, -0.3)) else []
        elif align == "ahead":
            for x in (low, (low + high) / 2, high):
                spot = Box("", *wall.at(x, -0.3), wall.yaw, 0, 0, 0, 1)
                (across, ahead, _, _), (sideways, back, _, _) = site.parent.sees(spot), spot.sees(site.parent)
                facing = -ahead > max(1.2, 0.8 * abs(across)) and -back > 0.45 * abs(sideways)
                xs += [x] if facing and -ahead < 4.5 and _in_sight(site, (spot.x, spot.y)) else []
        yield from ((x, -0.4 * rank) for x in xs if low + margin - 1e-6 <= x <= high - margin + 1e-6)


def _in_sight(site: Site, point: tuple[float, float]) -> bool:
    return site.room.floor.polygon.covers(shapely.linestrings([point, (site.parent.x, site.parent.y)]))


def wall(site: Site) -> Iterator[Option]:
    """Back to a wall; hung if `z` gives the height of its centre.

    `align`: middle, corner, end, window (centred on one), opposite (the parent) or ahead (in its view).
    `margin` is kept free at both sides. Also reads `prefer` and `fill`.
    """
    recipe = site.recipe
    fit = site.fit()
    (wanted, depth, height), (least, most) = fit.size, site.widths()
    z = site.between(recipe.z) - height / 2 if recipe.z else 0.0
    rigid = recipe.square or recipe.aspect is not None
    margins = 2 * recipe.margin * min(1.0, 0.5 + site.room.comfort)
    y = -depth / 2 - (0.0 if recipe.z else WALL_GAP)
    candidates = []
    for stretch in stretches(
        site, fit.category, (wanted if rigid else least) + margins, depth, z, z + height
    ):
        room = math.floor((stretch.end - stretch.start - margins) * 100) / 100
        width = room if room < wanted or (recipe.fill and room <= most) else wanted
        fitted = fit if width == wanted else site.fit((width, depth, height))
        for x, bonus in _spots(site, stretch, fitted.size[0]):
            box = site.box(fitted, stretch.wall, x, y, z=z)
            candidates.append((bonus + 0.8 * min(1.0, width / wanted), stretch, [box]))
    return _ranked(site, candidates)


def row(site: Site) -> Iterator[Option]:
    """The recipes of `units` side by side, in either direction. Those with `fill` take up the slack."""
    units = [recipes()[name] for name in site.recipe.units]
    sizes = [site.size(unit) for unit in units]
    ranges = [site.widths(unit) for unit in units]
    depth = 0.6
    candidates = []
    for stretch in stretches(site, "counter", sum(low for low, _ in ranges), depth, 0.0, 0.9):
        length = stretch.end - stretch.start
        widths = _share_out(length, [size[0] for size in sizes], ranges, [unit.fill for unit in units])
        spare = length - sum(widths)
        starts = _closed_ends(site, stretch) or [-1, 1]
        for side in starts if spare > 0.02 else (-1, 1):
            x, boxes = stretch.start if side < 0 else stretch.end, []
            for unit, width, (_, own_depth, height) in zip(units, widths, sizes, strict=True):
                fit = site.fit((width, own_depth, height), unit.category)
                centre = x - side * fit.size[0] / 2
                boxes.append(site.box(fit, stretch.wall, centre, -fit.size[1] / 2 - WALL_GAP))
                x -= side * fit.size[0]
            stove_clear = not any(_before(b, site.room.floor.windows) for b in boxes if b.kind == "stove")
            candidates.append((0.5 * stove_clear + 0.3 * (spare < 0.02), stretch, boxes))
    return _ranked(site, candidates)


def _closed_ends(site: Site, stretch: Stretch) -> list[int]:
    """A row starts at another row, so that the two make an L, or else in a corner."""
    units = [box for box in site.room.boxes if box.kind in KITCHEN_UNITS]
    return stretch.corners(units) or stretch.corners(site.room.floor.walls)


def _share_out(
    length: float, wanted: list[float], ranges: list[tuple[float, float]], fills: list[bool]
) -> list[float]:
    """Widths in whole centimetres that come as near to `length` as the ranges allow."""
    spare = length - sum(wanted)
    if spare >= 0:
        give = [(high - w) * fill for w, (_, high), fill in zip(wanted, ranges, fills, strict=True)]
    else:
        give = [w - low for w, (low, _) in zip(wanted, ranges, strict=True)]
    share = max(-1.0, min(1.0, spare / sum(give))) if sum(give) else 0.0
    return [math.floor((w + share * g) * 100 + 1e-6) / 100 for w, g in zip(wanted, give, strict=True)]


def above(site: Site) -> Iterator[Option]:
    """Hung on the wall behind the parent: `gap` over its top, or with its underside at `z`.

    With `together`, a set side by side at the `spots`, counted in its own widths.
    """
    parent, recipe = site.parent, site.recipe
    for behind in cutting(parent, site.room.floor.walls, -0.12):
        if behind.agreement(parent) > 0.99:
            fit = site.fit()
            z = site.between(recipe.z) if recipe.z else round(parent.z1 + site.between(recipe.gap), 3)
            x, (width, depth, _) = behind.sees(parent)[0], fit.size
            fits = [fit if number == 0 else site.fit(fit.size) for number in range(len(recipe.spots))]
            yield [
                site.box(each, behind, x + step * width, -depth / 2, z=z)
                for each, (step, _) in zip(fits, recipe.spots, strict=True)
            ]


def curtains(site: Site) -> Iterator[Option]:
    """At every window: down to the floor where nothing stands in the way, else to the sill."""
    floor, (_, depth, _) = site.room.floor, site.size()
    lengths = (True, False) if site.dice.random() < 0.8 else (False,)
    boxes, first = [], None
    for window in floor.windows:
        top = min(floor.ceiling - 0.03, window.z1 + 0.16)
        for overhang, long in ((overhang, long) for overhang in (0.22, 0.03) for long in lengths):
            bottom = 0.03 if long else max(0.03, window.z0 - 0.06)
            size = (round(2 * (window.hx + overhang), 2), depth, round(top - bottom, 2))
            fit = (first and site.catalogue.refit(first.asset, size)) or site.fit(size)
            first = first or fit
            boxes.append(site.box(fit, window, 0.0, -fit.size[1] / 2, z=top - fit.size[2]))
    yield boxes
