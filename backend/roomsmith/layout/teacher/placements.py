"""Placements in the open and relative to a parent. Each yields its options, the best first."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import shapely

from ...core.assets import Fit
from ..boxes import Box, cutting
from ..tiles import tiles
from ..walkway import is_obstacle
from . import walls
from .site import Option, Site

# For each side of a parent: the way out of it, and the turn that faces it from there.
_SIDES = {
    "left": (-1, 0, math.pi / 2),
    "right": (1, 0, -math.pi / 2),
    "front": (0, -1, math.pi),
    "back": (0, 1, 0.0),
}


def _next_to(site: Site, fit: Fit, side: str, gap: float, along: float = 0.0) -> Box:
    parent, (out_x, out_y, facing) = site.parent, _SIDES[side]
    turn = facing if site.recipe.face else 0.0
    ex, ey = fit.size[0] / 2, fit.size[1] / 2
    if out_x and site.recipe.face:
        ex, ey = ey, ex
    if out_x and site.recipe.align[0] == "back":
        along = parent.hy - ey
    x = out_x * (parent.hx + gap + ex) if out_x else along
    y = out_y * (parent.hy + gap + ey) if out_y else along
    return site.box(fit, parent, x, y, turn)


def beside(site: Site) -> Iterator[Option]:
    """At `sides` of the parent, `gap` away (below 0: tucked in). `align = ["back"]` lines up their backs."""
    recipe, fit, gap = site.recipe, site.fit(), site.between(site.recipe.gap)
    for distance in (gap, 0.03) if gap < 0 else (gap, recipe.gap[0]):
        boxes = [_next_to(site, fit, side, distance) for side in site.shuffled(recipe.sides)]
        yield from [boxes] if recipe.together else ([box] for box in boxes)


def around(site: Site) -> Iterator[Option]:
    """Seats along `sides` of the parent, `gap` away, wherever there is room to pull them out."""
    parent, fit, gap = site.parent, site.fit(), site.between(site.recipe.gap)
    room, pitch = site.room, fit.size[0] + 0.13
    for distance in (gap, 0.03):
        seats: list[Box] = []
        for side in site.recipe.sides:
            length = 2 * (parent.hy if _SIDES[side][0] else parent.hx)
            if _SIDES[side][0] and length < 0.84 and len(seats) > 2:
                continue
            count = 1 if _SIDES[side][0] else max(1, int((length - 0.08) / pitch))
            for number in range(count):
                along = (number - (count - 1) / 2) * (length - 0.14) / count
                seat = _next_to(site, fit, side, distance, along)
                behind = seat.part(-seat.hx, 0, 0, seat.hx, seat.hy + 0.05 + 0.15 * room.comfort, 1)
                if room.floor.polygon.covers(behind.footprint):
                    seats.append(seat)
        yield seats


def in_angle(site: Site) -> Iterator[Option]:
    """In the open angle of a corner sofa, `gap` from both of its arms."""
    parent, fit, gap = site.parent, site.fit(), site.between(site.recipe.gap)
    solids = parent.fit.shape.solids if parent.fit else ()
    if len(solids) < 2:
        return
    arm = min(solids, key=lambda solid: solid.y0)
    seat_edge = min(solid.y0 for solid in solids if solid is not arm)
    side = -1 if arm.x0 + arm.x1 > 0 else 1
    x = (arm.x0 if side < 0 else arm.x1) + side * (gap + fit.size[0] / 2)
    yield [site.box(fit, parent, x, seat_edge - gap - fit.size[1] / 2)]


def in_the_open(site: Site) -> Iterator[Option]:
    """In the middle of the largest free floor, with `margin` free on all sides."""
    room, (width, depth, height) = site.room, site.size()
    margin = site.recipe.margin * (0.65 + 0.35 * room.comfort)
    standing = [box for box in room.boxes if box.on is None and is_obstacle(box, ())]
    taken = room.floor.walls + standing + [box for box in room.boxes if box.kind == "rug"]
    core = room.walkway.area.buffer(room.walkway.radius - margin - depth / 2, quad_segs=2)
    if core.is_empty:
        return
    part = max(shapely.get_parts(core), key=lambda polygon: polygon.area)
    middle = shapely.maximum_inscribed_circle(part, 0.1)
    spots = [part.centroid.coords[0], middle.coords[0]]
    frame = Box("", spots[0][0], spots[0][1], room.floor.heading, 0, 0, 0, 0)
    extent = np.ptp(shapely.get_coordinates(part) @ [[frame.cos, -frame.sin], [frame.sin, frame.cos]], axis=0)
    turns = (0.0, math.pi / 2) if extent[0] >= extent[1] else (math.pi / 2, 0.0)
    flip = site.dice.choice((0.0, math.pi))
    for shrunk in dict.fromkeys((width, width if site.recipe.square else max(site.widths()[0], 0.7 * width))):
        fit = site.fit((round(shrunk, 2), depth, height))
        for spot, turn in ((spot, turn) for spot in spots for turn in turns):
            box = Box.of_fit(fit.category, fit, spot, frame.yaw + turn + flip, 0.0)
            hx, hy = box.hx + margin, box.hy + margin
            if not cutting(box.part(-hx, -hy, -1, hx, hy, 1), taken, 0.0):
                yield [box]


def under(site: Site) -> Iterator[Option]:
    """A rug that reaches `gap` beyond the parent, moved forward by `margin`; smaller if it has to be."""
    parent, recipe, reach = site.parent, site.recipe, site.between(site.recipe.gap)
    for beyond in (reach, 0.65 * reach, 0.35 * reach):
        depth = 2 * (parent.hy + beyond) - 2 * recipe.margin
        fit = site.fit((round(2 * (parent.hx + beyond), 2), round(depth, 2), 0.008))
        yield [site.box(fit, parent, 0.0, -recipe.margin)]


def on(site: Site) -> Iterator[Option]:
    """On the parent, at one of `spots`: -1 to 1 across its surface and from front to back."""
    parent, recipe = site.parent, site.recipe
    if parent.fit is None or not parent.fit.shape.surfaces:
        return
    top = max(parent.fit.shape.surfaces, key=lambda s: (s.x1 - s.x0) * (s.y1 - s.y0))
    fit, boxes = site.fit(), []
    for across, back in site.shuffled(recipe.spots):
        turn = math.radians(site.dice.uniform(-recipe.turn, recipe.turn))
        cos, sin, (width, depth, _) = abs(math.cos(turn)), abs(math.sin(turn)), fit.size
        play_x = (top.x1 - top.x0 - cos * width - sin * depth) / 2
        play_y = (top.y1 - top.y0 - sin * width - cos * depth) / 2
        if min(play_x, play_y) < 0:
            continue
        x = (top.x0 + top.x1) / 2 + across * max(0.0, play_x - 0.025)
        y = (top.y0 + top.y1) / 2 + back * max(0.0, play_y - 0.025)
        boxes.append(site.box(fit, parent, x, y, turn, parent.z0 + top.z))
        boxes[-1].on = site.room.boxes.index(parent)
    yield from [boxes] if recipe.together else ([box] for box in boxes)


def _from_ceiling(site: Site, spots: list[tuple[float, float]], yaw: float) -> Option:
    ceiling, (width, depth, height) = site.room.floor.ceiling, site.size()
    lowest = site.between(site.recipe.z) if site.recipe.z else 2.1
    fit = site.fit(
        (width, depth, round(ceiling - lowest if site.recipe.z else min(height, ceiling - lowest), 2))
    )
    return [Box.of_fit(fit.category, fit, spot, yaw, ceiling - fit.size[2]) for spot in spots]


def over(site: Site) -> Iterator[Option]:
    """From the ceiling over the parent, down to `z`."""
    yield _from_ceiling(site, [(site.parent.x, site.parent.y)], site.parent.yaw)


def ceiling(site: Site) -> Iterator[Option]:
    """From the ceiling, clear of heads, in the middle of each part of the room that has no lamp yet."""
    floor, spots = site.room.floor, []
    lamps = [(box.x, box.y) for box in site.room.boxes if box.kind == site.recipe.category]
    for part in tiles(floor.polygon, floor.heading, largest=24):
        spot = part.centroid.coords[0]
        if not part.contains(part.centroid.buffer(0.55, quad_segs=1)):
            spot = shapely.maximum_inscribed_circle(part, 0.05).coords[0]
        if all(math.dist(spot, lamp) > 1.7 for lamp in lamps):
            spots.append((spot[0], spot[1]))
    yield _from_ceiling(site, spots, floor.heading)


PLACES: dict[str, Callable[[Site], Iterator[Option]]] = {
    place.__name__: place
    for place in (
        *(walls.wall, walls.row, walls.above, walls.curtains),
        *(beside, around, in_angle, in_the_open, under, on, over, ceiling),
    )
}
