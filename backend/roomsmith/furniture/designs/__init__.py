"""The designs of each category.

A category's asset ids number its designs' variations in the order listed, and room files store those ids.
So a new design goes at the end of its list, and none is removed.

In every design `k` is the draft, and `x, y, h = k.extent` are half its width, half its depth and its height.
"""

from . import (
    appliances,
    bathroom,
    beds,
    chairs,
    desks,
    electronics,
    kitchen,
    lamps,
    plants,
    small_things,
    sofas,
    soft_furnishings,
    stools,
    storage,
    tables,
    wall_pieces,
)

_MODULES = (
    appliances,
    bathroom,
    beds,
    chairs,
    desks,
    electronics,
    kitchen,
    lamps,
    plants,
    small_things,
    sofas,
    soft_furnishings,
    stools,
    storage,
    tables,
    wall_pieces,
)
DESIGNS = {category: designs for module in _MODULES for category, designs in module.DESIGNS.items()}
