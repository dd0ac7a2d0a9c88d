"""Nightstands, chests, wardrobes, TV stands, cabinets and bookshelves."""

from collections.abc import Callable
from functools import partial

from ...core.categories import Size
from ..curves import SIDES, around, bays, corners, shrunk
from ..design import Design, Draft, flat_top
from ..parts.cases import Column, Filling, chest, glazed_shelves, open_shelves, sliding_doors
from ..parts.fronts import cane_doors, doors, drawer, mirrored_doors
from ..parts.legs import block_feet, bun_feet, peg_feet, plinth, square_leg, steel_feet
from ..parts.props import fill_shelf
from .tables import drawer_console

Plan = Callable[[Draft], list[Column]]  # what a chest holds, at the draft's size

_book_shelves = partial(open_shelves, bookish=0.78)


def _count(k: Draft, width: float, least: int = 1) -> int:
    return max(least, round(2 * k.extent[0] / width))


def _drawers(k: Draft) -> list[Column]:
    rows = max(2, round((k.extent[2] - 0.15) / k.dice.between(0.19, 0.25)))
    return [[(drawer, 1 + 0.1 * row) for row in range(rows)]] * _count(k, k.dice.pick(0.55, 0.75))


def _drawer_over_niche(k: Draft) -> list[Column]:
    return [[(drawer, 1), (open_shelves, 1.6)]] * _count(k, 0.6)


def _drawer_over_doors(k: Draft) -> list[Column]:
    return [[(drawer, 0.15), (doors, max(0.25, k.extent[2] - 0.3))]] * _count(k, 0.6)


def _doors(k: Draft) -> list[Column]:
    return [[(doors, 1)]] * _count(k, 0.9)


def _cane(k: Draft) -> list[Column]:
    return [[(cane_doors, 1)]] * _count(k, 0.8)


def _flanked(k: Draft, centre: Column, width: float = 0.48) -> list[Column]:
    """Doors on each side of the middle columns."""
    count = _count(k, width, 2)
    return [centre if 0 < i < max(2, count - 1) else [(doors, 1)] for i in range(count)]


def _sideboard(k: Draft) -> list[Column]:
    return _flanked(k, [(drawer, 1)] * 3) if k.extent[0] > 0.35 else _doors(k)


def _media(k: Draft) -> list[Column]:
    return _flanked(k, [(open_shelves, 1)])


def _niches_over_drawers(k: Draft) -> list[Column]:
    return [[(open_shelves, 1), (drawer, 1.1)]] * _count(k, 0.6)


def _doors_over_drawers(k: Draft) -> list[Column]:
    return [[(doors, 7), (drawer, 1), (drawer, 1)]] * _count(k, 0.9)


def _doors_with_lockers(k: Draft) -> list[Column]:
    return [[(doors, 1), (doors, 4)]] * _count(k, 0.9)


def _mirrored(k: Draft) -> list[Column]:
    return _flanked(k, [(mirrored_doors, 6), (drawer, 1)], 0.5)


def _sliding(k: Draft) -> list[Column]:
    return [[(sliding_doors, 1)]]


def _display(k: Draft) -> list[Column]:
    if k.extent[2] < 1.3:
        return [[(glazed_shelves, 1)]] * _count(k, 0.85)
    return [[(glazed_shelves, k.extent[2] - 0.85), (drawer, 0.15), (doors, 0.6)]] * _count(k, 0.85)


def _books(k: Draft) -> list[Column]:
    return [[(_book_shelves, 1)]] * _count(k, 0.75)


def _books_over_doors(k: Draft) -> list[Column]:
    return [[(_book_shelves, k.extent[2] - 0.4), (doors, 0.25 * k.extent[2] + 0.1)]] * _count(k, 0.8)


def _cubbies(k: Draft) -> list[Column]:
    rows = max(2, round(k.extent[2] / 0.37))
    fillings: tuple[Filling, ...] = (_book_shelves, open_shelves, open_shelves, doors)
    return [[(k.dice.pick(*fillings), 1) for _ in range(rows)] for _ in range(_count(k, 0.37))]


def plain_chest(plan: Plan, k: Draft) -> None:
    chest(k, plan(k), plinth, 0.06)


def moulded_chest(plan: Plan, k: Draft) -> None:
    base = k.dice.pick(bun_feet, block_feet, plinth)
    chest(k, plan(k), base, 0.08, 0.018, top=k.palette.wood)


def legged_chest(plan: Plan, k: Draft) -> None:
    chest(k, plan(k), peg_feet, 0.15, fronts=k.dice.pick(k.palette.wood, k.palette.wood, k.palette.paint))


def steel_chest(plan: Plan, k: Draft) -> None:
    chest(k, plan(k), steel_feet, 0.14, fronts=k.palette.wood)


def steel_shelving(k: Draft) -> None:
    x, y, h = k.extent
    metal = k.palette.metal
    for place in corners(x - 0.011, y - 0.011):
        square_leg(k, metal, (*place, h - 0.002), 0.011)
    levels = bays((0.1, h), 0.37)
    for z in (0.1, *(high for _, high in levels)):
        k.box(k.palette.wood, (0.003 - x, x - 0.003), (0.003 - y, y - 0.003), (z - 0.026, z))
    for low, high in levels:
        fill_shelf(k, (0.03 - x, x - 0.03), (0.025 - y, y - 0.025), (low, high - 0.03), 0.6)
    for side in SIDES:
        k.rod(metal, (side * (x - 0.01), y - 0.006, 0.1), (side * (0.01 - x), y - 0.006, h - 0.03), 0.004)


def staggered_shelving(k: Draft) -> None:
    """Long boards held apart by short uprights."""
    x, y, h = k.extent
    body = k.palette.carcass
    k.box(body, (-x, x), (-y, y), (0, 0.03))
    for row, (low, high) in enumerate(bays((0.03, h), 0.36)):
        k.box(body, (-x, x), (-y, y), (high - 0.03, high))
        uprights = (0.015 - x, 0.45 * x) if row % 2 else (-0.45 * x, x - 0.015)
        for place in uprights:
            k.box(body, around(place, 0.028), (0.002 - y, y - 0.002), (low, high - 0.03))
        for xs in zip((-x, *uprights), (*uprights, x), strict=True):
            if xs[1] - xs[0] > 0.15:
                fill_shelf(k, shrunk(xs, 0.02), (0.02 - y, y - 0.02), (low, high - 0.03), 0.6)


def _chests(
    *recipes: tuple[Callable[[Plan, Draft], None], Plan], suits: tuple[Size, Size] | None = None
) -> list[Design]:
    return [Design(partial(body, plan), flat_top, suits, crockery=plan is _display) for body, plan in recipes]


DESIGNS = {
    "nightstand": (
        *_chests(
            (plain_chest, _drawers),
            (legged_chest, _drawers),
            (moulded_chest, _drawer_over_doors),
            (steel_chest, _drawer_over_niche),
        ),
        Design(drawer_console, flat_top),
    ),
    "dresser": tuple(
        _chests(*((body, _drawers) for body in (plain_chest, moulded_chest, legged_chest, steel_chest)))
    ),
    "wardrobe": (
        *_chests(
            (plain_chest, _doors),
            (plain_chest, _doors_with_lockers),
            (moulded_chest, _doors_over_drawers),
            (plain_chest, _mirrored),
        ),
        *_chests((plain_chest, _sliding), suits=((1.3, 0.55, 1.95), (3.0, 0.65, 2.3))),
        *_chests((legged_chest, _cane), suits=((0.6, 0.48, 1.8), (1.5, 0.6, 2.0))),
    ),
    "tv_stand": tuple(
        _chests(
            (legged_chest, _media),
            (plain_chest, _niches_over_drawers),
            (steel_chest, _cane),
            (moulded_chest, _media),
            (plain_chest, _drawers),
        )
    ),
    "cabinet": (
        *_chests(
            (legged_chest, _sideboard),
            (moulded_chest, _drawer_over_doors),
            (steel_chest, _cane),
            (plain_chest, _doors),
            suits=((0.35, 0.3, 0.7), (1.9, 0.52, 1.15)),
        ),
        *_chests(
            (moulded_chest, _display),
            (plain_chest, _doors_with_lockers),
            (steel_chest, _display),
            suits=((0.35, 0.3, 1.3), (1.5, 0.6, 2.1)),
        ),
    ),
    "bookshelf": (
        *_chests((plain_chest, _books), (moulded_chest, _books_over_doors), (plain_chest, _cubbies)),
        Design(steel_shelving, flat_top),
        Design(staggered_shelving, flat_top),
    ),
}
