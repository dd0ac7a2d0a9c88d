"""Masks with their names, drawn over an image."""

import colorsys
import zlib
from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .detections import Detection

SHOWN_SCORE = 0.5
_OPACITY = 0.42

Colour = tuple[int, int, int]
Rectangle = tuple[float, float, float, float]  # left, top, right, bottom


def draw_detections(
    image: np.ndarray, detections: Iterable[Detection], threshold: float = SHOWN_SCORE
) -> Image.Image:
    shown = [found for found in detections if found.score >= threshold]
    names, scores = [found.category for found in shown], [found.score for found in shown]
    return draw_overlay(image, (found.mask for found in shown), names, scores)


def draw_overlay(
    image: np.ndarray,
    masks: Iterable[np.ndarray],
    names: Iterable[str],
    scores: Iterable[float] | None = None,
) -> Image.Image:
    """`image` is (H, W, 3) uint8 and each mask (H, W) bool. A name has the same colour in every picture."""
    names = list(names)
    notes = [""] * len(names) if scores is None else [f" {score:.0%}" for score in scores]
    pixels = image.copy()
    line = max(1, round(max(image.shape) / 900))
    labels = []
    for mask, name, note in zip(masks, names, notes, strict=True):
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        if not rows.size:
            continue
        window = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        inside, colour = mask[window].astype(bool), colour_of(name)
        pixels[window][inside] = image[window][inside] * (1 - _OPACITY) + np.multiply(colour, _OPACITY)
        pixels[window][inside & ~_eroded(inside, line)] = colour
        y, x = _middle(inside)
        labels.append((inside.sum(), columns[0] + x, rows[0] + y, name.replace("_", " ") + note, colour))

    picture = Image.fromarray(pixels)
    draw = ImageDraw.Draw(picture)
    font = ImageFont.load_default(max(10, round(max(picture.size) / 58)))
    taken: list[Rectangle] = []
    for _, x, y, text, colour in sorted(labels, reverse=True):
        _, _, width, height = draw.textbbox((4, 2), text, font)
        place = _free_place(x, y, width, height, picture.size, taken)
        taken.append(place)
        draw.rectangle(place, fill=colour)
        draw.text((place[0] + 2, place[1]), text, fill="black", font=font)
    return picture


def colour_of(name: str) -> Colour:
    """Light enough for black text."""
    hue, saturation = divmod(zlib.crc32(name.encode(errors="replace")) % 1440, 4)
    red, green, blue = colorsys.hsv_to_rgb(hue / 360, 0.4 + 0.1 * saturation, 255)
    return round(red), round(green), round(blue)


def _eroded(mask: np.ndarray, pixels: int) -> np.ndarray:
    for _ in range(pixels):
        wide = np.pad(mask, 1)
        mask = mask & wide[:-2, 1:-1] & wide[2:, 1:-1] & wide[1:-1, :-2] & wide[1:-1, 2:]
    return mask


def _middle(mask: np.ndarray) -> tuple[int, int]:
    """A pixel of the mask, unlike its centroid: the median of its median row."""
    filled = mask.sum(axis=1).cumsum()
    row = int(np.searchsorted(filled, filled[-1] / 2))
    columns = np.flatnonzero(mask[row])
    return row, int(columns[len(columns) // 2])


def _free_place(
    x: float, y: float, width: float, height: float, size: tuple[int, int], taken: list[Rectangle]
) -> Rectangle:
    """In the picture, on (x, y) or the nearest line above or below that covers the fewest other labels."""
    left = max(0, min(x - width / 2, size[0] - width))
    tops = [max(0, min(y + (shift - 0.5) * (height + 1), size[1] - height)) for shift in (0, -1, 1, -2, 2)]

    def covered(top: float) -> int:
        return sum(left < r and lf < left + width and top < b and t < top + height for lf, t, r, b in taken)

    top = min(tops, key=covered)
    return left, top, left + width, top + height
