"""The designs of each category, gathered from the `DESIGNS` of every module here.

A category's asset ids number its designs' variations in the order listed, and room files store those ids.
So a new design goes at the end of its list, and none is removed.

In every design `k` is the draft, and `x, y, h = k.extent` are half its width, half its depth and its height.
"""

import importlib
import pkgutil

from ..design import Design

DESIGNS: dict[str, tuple[Design, ...]] = {
    category: designs
    for module in pkgutil.iter_modules(__path__)
    for category, designs in importlib.import_module(f".{module.name}", __name__).DESIGNS.items()
}
