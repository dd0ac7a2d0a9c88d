"""Colours, written as sRGB hex digits ("b08a5a")."""

import colorsys

from .model import Color


def srgb(color: str) -> Color:
    red, green, blue = (value / 255 for value in bytes.fromhex(color))
    return red, green, blue


def linear(color: str) -> Color:
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in srgb(color))
    return red, green, blue


def blend(first: str, second: str, share: float) -> str:
    """`first` with a share of `second` mixed in."""
    pairs = zip(bytes.fromhex(first), bytes.fromhex(second), strict=True)
    return bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def darker(color: str, share: float) -> str:
    return blend(color, "000000", share)


def from_hsv(hue: float, saturation: float, value: float) -> str:
    return bytes(round(255 * c) for c in colorsys.hsv_to_rgb(hue % 1, saturation, value)).hex()
