"""The built-in assets: their ids, native sizes and shapes. No mesh is built here."""

import math
from typing import NamedTuple

from ..core.assets import Shape, Solid, Surface
from ..core.categories import CATEGORIES, Category, Size
from ..core.errors import InputError, unknown_name
from .design import Design
from .designs import DESIGNS


class Asset(NamedTuple):
    category: Category
    design: Design
    size: Size

    def drawn_size(self, size: Size) -> Size:
        """The nearest size at which such things are made. Past it, a mesh is stretched."""
        low, high = self.category.smallest, self.category.largest
        return (
            min(max(size[0], low[0]), high[0]),
            min(max(size[1], low[1]), high[1]),
            min(max(size[2], low[2]), high[2]),
        )


def _native_size(category: Category, design: Design, variation: int, number: int) -> Size:
    """Widths step through the design's range. Depths follow loosely, and heights are scattered."""
    smallest, largest = design.suits or (category.smallest, category.largest)
    wide = (variation + 0.2 + 0.6 * (number * 0.618 % 1)) / design.variations
    shares = (wide, 0.5 * wide + 0.5 * (number * 0.755 % 1), (0.5 + number * 0.57) % 1)
    if design.in_scale:
        shares = (wide, wide, wide)
    width, depth, height = (
        round(low + (high - low) * share, 3)
        for low, high, share in zip(smallest, largest, shares, strict=True)
    )
    if design.square:
        depth = min(max(width, category.smallest[1]), category.largest[1])
    return width, depth, height


def _assets_of(category: Category) -> dict[str, Asset]:
    variations = [(design, i) for design in DESIGNS[category.name] for i in range(design.variations)]
    return {
        f"builtin/{category.name}/{number:02}": Asset(
            category, design, _native_size(category, design, i, number)
        )
        for number, (design, i) in enumerate(variations)
    }


_BY_CATEGORY = {name: _assets_of(category) for name, category in CATEGORIES.items()}
_ASSETS = {name: asset for assets in _BY_CATEGORY.values() for name, asset in assets.items()}


def is_builtin(asset: str) -> bool:
    return asset in _ASSETS


def suits_room(asset: str, room_type: str) -> bool:
    crockery = is_builtin(asset) and _ASSETS[asset].design.crockery
    return not crockery or room_type in ("kitchen", "dining_room", "living_room")


def find_asset(asset: str) -> Asset:
    if asset not in _ASSETS:
        raise InputError(
            f"{asset[:80]!r} is not a built-in asset of this release. "
            "Upgrade Roomsmith, or remove the object's 'asset' to get the nearest one."
        )
    return _ASSETS[asset]


def asset_ids(category: str) -> list[str]:
    if category not in _BY_CATEGORY:
        raise unknown_name("category", category, CATEGORIES)
    return list(_BY_CATEGORY[category])


def native_size(asset: str) -> Size:
    return find_asset(asset).size


def nearest_asset(category: str, size: Size) -> str:
    return min(asset_ids(category), key=lambda asset: math.dist(_ASSETS[asset].size, size))


def shape_of(asset: str, size: Size) -> Shape:
    found = find_asset(asset)
    drawn = found.drawn_size(size)
    shape = found.design.shape(drawn[0] / 2, drawn[1] / 2, drawn[2])
    if drawn == size:
        return shape
    x, y, z = size[0] / drawn[0], size[1] / drawn[1], size[2] / drawn[2]
    return Shape(
        tuple(Surface(s.x0 * x, s.y0 * y, s.x1 * x, s.y1 * y, s.z * z) for s in shape.surfaces),
        tuple(Solid(s.x0 * x, s.y0 * y, s.z0 * z, s.x1 * x, s.y1 * y, s.z1 * z) for s in shape.solids),
    )
