"""A built mesh with its materials: what `furniture` hands to `blender`."""

from dataclasses import dataclass

import numpy as np

Color = tuple[float, float, float]  # linear RGB, 0 to 1


@dataclass(frozen=True, slots=True)
class Material:
    """Holds only what glTF can carry. Equal materials are shared, so this is a cache key."""

    name: str
    color: Color  # with a texture: the texture's mean colour, for solid views and plans
    roughness: float = 0.5
    metallic: float = 0.0
    transmission: float = 0.0  # 1 is clear glass
    glow: float = 0.0  # emission strength, in its own colour, while the lamps are on
    texture: str | None = None  # `textures.pixels(texture)` draws the base colour


@dataclass(frozen=True, slots=True)
class Bulb:
    position: tuple[float, float, float]  # in the model's frame, in open air
    watts: float  # as a Blender point light
    radius: float = 0.04


@dataclass(frozen=True, slots=True)
class Model:
    """Metres, origin at the bottom centre of its box, Z up, front towards -Y."""

    vertices: np.ndarray  # (V, 3) float32; a hard edge or a texture seam has its vertices twice
    uvs: np.ndarray  # (V, 2) float32; textures repeat
    triangles: np.ndarray  # (T, 3) int32, counter-clockwise from outside, all shaded smooth
    slots: np.ndarray  # (T,) int32 index into `materials`
    materials: tuple[Material, ...]
    bulbs: tuple[Bulb, ...] = ()
