"""Builds a built-in asset's mesh at a wanted size."""

from dataclasses import replace

import numpy as np

from ..core.categories import Size
from .assets import find_asset
from .design import Draft
from .model import Model


def build_model(asset: str, size: Size, style: str | None) -> Model:
    """The same three arguments always give the same model, and it fills its box exactly."""
    found = find_asset(asset)
    draft = Draft(asset, found.drawn_size(size), style)
    found.design.draw(draft)
    return _fitted(draft.model(), size)


def _fitted(model: Model, size: Size) -> Model:
    """Designs with a `Shape` are drawn to the millimetre; leaves, cloth and the like need this stretch."""
    axes = np.ascontiguousarray(model.vertices.T)  # numpy reduces long rows far quicker than columns
    low, high = axes.min(axis=1), axes.max(axis=1)
    scale = np.array(size, np.float32) / (high - low)
    shift = -np.array([(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, low[2]], np.float32) * scale
    bulbs = tuple(
        replace(bulb, position=tuple((bulb.position * scale + shift).tolist())) for bulb in model.bulbs
    )
    return replace(model, vertices=model.vertices * scale + shift, bulbs=bulbs)
