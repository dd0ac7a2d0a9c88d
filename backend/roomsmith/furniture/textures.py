"""Textures, drawn on demand. A key such as "wood:b08a5a,8a6238:3" holds pattern, colours and seed."""

from collections.abc import Callable, Sequence

import numpy as np

from .colors import srgb
from .patterns import pictures, surfaces, textiles
from .patterns.canvas import Rng

Pattern = Callable[[np.ndarray, Rng], np.ndarray]

_WHOLE = (1.0, 1.0)  # a picture is mapped once, from 0 to 1
_TILE_SIZES: dict[Pattern, tuple[float, float]] = {  # metres along u and v
    surfaces.wood: (1.3, 0.45),
    surfaces.planks: (2.6, 1.6),
    surfaces.herringbone: (1.5, 1.5),
    surfaces.marble: (0.9, 0.9),
    surfaces.granite: (0.5, 0.5),
    surfaces.concrete: (1.8, 1.8),
    surfaces.tiles: (0.8, 0.8),
    surfaces.subway: (0.7, 0.7),
    surfaces.flags: (1.3, 1.3),
    surfaces.chequer: (1.0, 1.0),
    surfaces.brick: (1.15, 1.15),
    surfaces.wicker: (0.11, 0.11),
    surfaces.leaf: _WHOLE,
    textiles.weave: (0.3, 0.3),
    textiles.pile: (0.8, 0.8),
    textiles.mottle: (0.6, 0.6),
    textiles.stripes: (0.32, 0.32),
    textiles.plaid: (0.36, 0.36),
    textiles.geometric: (0.5, 0.5),
    textiles.floral: (0.42, 0.42),
    textiles.patchwork: (0.7, 0.7),
    textiles.lampshade: _WHOLE,
    textiles.persian: _WHOLE,
    textiles.berber: _WHOLE,
    textiles.kilim: _WHOLE,
    textiles.bordered: _WHOLE,
    textiles.distressed: _WHOLE,
    pictures.landscape: _WHOLE,
    pictures.meadow: _WHOLE,
    pictures.skyline: _WHOLE,
    pictures.abstract: _WHOLE,
    pictures.shapes: _WHOLE,
    pictures.botanical: _WHOLE,
    pictures.portrait: _WHOLE,
    pictures.desktop: _WHOLE,
    pictures.keyboard: _WHOLE,
    pictures.spines: _WHOLE,
    pictures.label: _WHOLE,
}
PATTERNS = {pattern.__name__: pattern for pattern in _TILE_SIZES}


def texture_key(pattern: str, colors: Sequence[str], seed: int) -> str:
    return f"{pattern}:{','.join(colors)}:{seed}"


def tile_size(key: str | None) -> tuple[float, float]:
    """The metres that one repeat covers along u and v."""
    return _TILE_SIZES[PATTERNS[key.partition(":")[0]]] if key else _WHOLE


def has_grain(key: str | None) -> bool:
    return key is not None and key.startswith("wood:")


def pixels(key: str) -> np.ndarray:
    """(H, W, 3) uint8 sRGB, top row first."""
    pattern, colors, seed = key.split(":")
    inks = np.array([srgb(color) for color in colors.split(",")], np.float32)
    return (PATTERNS[pattern](inks, Rng(int(seed))).clip(0, 1) * 255 + 0.5).astype(np.uint8, order="C")
