"""The designs of each category.

A category's asset ids number its designs' variations in the order listed, and room files store those ids.
So a new design goes at the end of its list, and none is removed.

In every design `k` is the draft, and `x, y, h = k.extent` are half its width, half its depth and its height.
"""

from . import (
    appliances,
    baths,
    beds,
    chairs,
    desks,
    electronics,
    kitchen,
    lamps,
    office_chairs,
    plants,
    small_things,
    sofas,
    soft_furnishings,
    stools,
    storage,
    tables,
    toilets,
    wall_pieces,
    washbasins,
)

_MODULES = (
    appliances,
    baths,
    beds,
    chairs,
    desks,
    electronics,
    kitchen,
    lamps,
    office_chairs,
    plants,
    small_things,
    sofas,
    soft_furnishings,
    stools,
    storage,
    tables,
    toilets,
    wall_pieces,
    washbasins,
)
DESIGNS = {category: designs for module in _MODULES for category, designs in module.DESIGNS.items()}
