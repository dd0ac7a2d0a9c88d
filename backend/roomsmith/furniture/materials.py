"""Ways to make materials, and those that are the same in every style."""

from collections.abc import Sequence
from dataclasses import replace

from .colors import blend, darker, linear
from .model import Material
from .textures import texture_key


def plain(name: str, color: str, roughness: float = 0.5, metallic: float = 0.0) -> Material:
    return Material(f"{name} {color}", linear(color), roughness, metallic)


def textured(pattern: str, colors: Sequence[str], roughness: float, seed: int = 0) -> Material:
    """The first colour is the ground, which covers most of the pattern."""
    mean = blend(colors[0], colors[:2][-1], 0.3)
    return Material(
        f"{pattern} {colors[0]}", linear(mean), roughness, texture=texture_key(pattern, colors, seed)
    )


def timber(color: str, roughness: float = 0.42, pattern: str = "wood", seed: int = 0) -> Material:
    return textured(pattern, (color, darker(blend(color, "5a3010", 0.18), 0.3)), roughness, seed)


def fabric(color: str) -> Material:
    return textured("weave", (color,), 0.92)


def leather(color: str) -> Material:
    return textured("mottle", (color,), 0.42)


def glaze(color: str) -> Material:
    return plain("glaze", color, 0.18)


def tinted_glass(color: str) -> Material:
    return Material(f"glass {color}", linear(color), 0.03, transmission=1.0)


def glowing(material: Material, glow: float) -> Material:
    return replace(material, name=f"lit {material.name}", glow=glow)


GLASS = tinted_glass("fafefc")
MIRROR = plain("mirror", "f0f3f2", 0.02, 1.0)
CHROME = plain("chrome", "e2e4e6", 0.1, 1.0)
STEEL = plain("steel", "c4c5c6", 0.34, 1.0)
BRASS = plain("brass", "c9ae7c", 0.33, 1.0)
BRONZE = plain("bronze", "6e5a44", 0.4, 1.0)
IRON = plain("iron", "262628", 0.45)
BLACK = plain("plastic", "19191b", 0.4)
GREY = plain("plastic", "8b8d90", 0.45)
WHITE = plain("enamel", "ebebe8", 0.3)
PORCELAIN = plain("porcelain", "f0f0ed", 0.08)
DARK_GLASS = plain("dark glass", "0b0c0f", 0.08)
SHADOW = plain("recess", "171412", 0.9)
PAPER = plain("paper", "ece8dd", 0.8)
SOIL = textured("granite", ("33261c", "54432f"), 1.0)
TERRACOTTA = plain("terracotta", "b06a45", 0.8)
WICKER = textured("wicker", ("c9a873", "5e4426"), 0.7)
OPAL = glowing(plain("opal glass", "fff1dc", 0.3), 3.0)
DISPLAY = glowing(plain("display", "7fc4d8", 0.2), 0.6)
