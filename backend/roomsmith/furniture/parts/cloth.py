"""Cloth that drapes, hangs or is stuffed."""

import numpy as np

from ..curves import QUARTER, SIDES, Span, length, middle, ripples
from ..design import Draft
from ..model import Material


def flat_grid(us: np.ndarray, vs: np.ndarray) -> np.ndarray:
    """(rows, columns, 3) points on z = 0."""
    points = np.zeros((len(vs), len(us), 3))
    points[..., 0], points[..., 1] = us, vs[:, None]
    return points


def _stations(span: Span, before: float, after: float, step: float) -> np.ndarray:
    """Places along a cloth, closer together where it bends over an edge."""
    bend = np.array([0.15, 0.3, 0.45, 0.7, 1]) if max(before, after) > 0.1 else np.array([0.35, 0.7, 1])
    top = np.linspace(*span, 2 + int(length(span) / step))
    return np.concatenate([span[0] - before * bend[::-1], top, span[1] + after * bend])


def drape(
    k: Draft,
    material: Material,
    xs: Span,
    ys: Span,
    top: float,
    drops: tuple[float, float, float],
    bend: float,
    folds: float,
    rumple: float = 0,
    lift: float = 0,
) -> None:
    """Cloth over a rectangle, hanging by `drops` at the sides, front and back.

    It reaches `bend + folds + lift` past the rectangle. A layer with a `lift` follows the one below.
    """
    side, front, back = drops
    flat = flat_grid(_stations(xs, side, side, 0.03), _stations(ys, front, back, 0.03))
    points = flat.clip((xs[0], ys[0], 0), (xs[1], ys[1], 0))
    over = flat - points
    reach = np.linalg.norm(over, axis=2)
    outward = over / (reach[..., None] + 1e-9)
    turn, hanging = np.minimum(reach / bend, QUARTER), np.maximum(reach - bend * QUARTER, 0)
    seed = k.palette.seed
    waves = 0.5 + 0.5 * np.tanh(2 * ripples(points + 0.15 * outward + 0.1 * over, 0.24, seed))
    radius = bend + lift
    if rumple:
        swell = ripples(flat, 0.8, seed + 1)
        creases = (1 - np.abs(ripples(flat * (0.55, 1.2, 1), 0.5, seed + 2)).clip(0, 1)) ** 4
        radius = radius + rumple * np.cos(turn) * (0.5 + 0.6 * swell + creases * (0.5 - 0.4 * swell))
    points += outward * (radius * np.sin(turn) + folds * waves * np.minimum(hanging / 0.12, 1))[..., None]
    points[..., 2] = np.maximum(top - bend + radius * np.cos(turn) - hanging, 0.01)
    k.sheet(material, points, flat[..., :2])


def pillow(k: Draft, material: Material, x: float, y: float, thickness: float, flange: float = 0) -> None:
    """Lies in the plane z = 0, within ±x and ±y. Its sides are drawn in and its corners stand out."""
    line = np.sin(np.linspace(-QUARTER, QUARTER, 21))
    flat = flat_grid(line, line)
    u, v = flat[..., 0], flat[..., 1]
    inner = np.minimum(np.abs(flat[..., :2]) / (1 - flange), 1) ** 2.4
    full = ((1 - inner[..., 0]) * (1 - inner[..., 1])) ** 0.42
    seed = k.decor.below(64)
    # Creases run in from the seam.
    rim = flat / np.maximum(np.abs(flat).max(axis=2, keepdims=True), 0.3)
    dents = 0.07 * ripples(flat, 1.7, seed) + 0.22 * (1 - full) * ripples(rim, 0.55, seed)
    points = np.stack([x * u * (0.93 + 0.07 * v**2), y * v * (0.92 + 0.08 * u**2), full], axis=-1)
    for side in SIDES:
        points = points[:, ::-1].copy() if side > 0 else points[:, ::-1]
        order = slice(None, None, side)
        points[..., 2] = (
            side * thickness / 2 * (full * (1 + dents) + 0.02) + 0.006 * ripples(flat, 1.5, seed)
        )[:, order]
        k.sheet(material, points, points[..., :2])


def tufting(k: Draft, material: Material, xs: Span, y: float, zs: Span, depth: float) -> None:
    """A deep-buttoned face, swelling forwards from y."""
    across, up = max(2, round(length(xs) / 0.2)), max(1, round(length(zs) / 0.22))
    flat = flat_grid(np.linspace(0, across, 8 * across + 1), np.linspace(0, up, 8 * up + 1))
    u, v = flat[..., 0], flat[..., 1]
    first, second = np.abs(np.sin(np.pi * (u + v))), np.abs(np.sin(np.pi * (u - v)))
    swell = 0.45 * np.sqrt(first * second) + 0.55 * np.sqrt(np.hypot(first, second) / 1.42)
    border = np.minimum(np.minimum(u, across - u), np.minimum(v, up - v))
    points = np.stack(
        [
            xs[0] + u * length(xs) / across,
            y - depth * swell * np.minimum(border * 6, 1),
            zs[0] + v * length(zs) / up,
        ],
        axis=-1,
    )
    k.sheet(material, points, points[..., ::2])


def hanging(
    k: Draft, material: Material, xs: Span, ys: Span, zs: Span, pitch: float, tied: float = 0
) -> None:
    """Folds that hang from zs[1]. `tied` gathers them towards xs[0], a third of the way up."""
    count = max(2, round(length(xs) / pitch))
    flat = flat_grid(np.linspace(0, 1, 8 * count + 1), np.linspace(0, 1, 14 if tied else 8))
    u, v = flat[..., 0], flat[..., 1]
    seed = k.dice.below(64)
    wander = ripples(flat * (count, 0.9, 1), 3.0, seed) * (1 - v)
    phase = 2 * np.pi * count * u + 2.2 * wander
    gather = tied * np.where(v > 0.385, ((1 - v) / 0.615) ** 2, 0.6 + 0.4 * (v / 0.385) ** 3)
    across = (u + 0.07 / count * np.sin(2 * phase) * np.sin(np.pi * u)) * (1 - gather)
    sway = np.sin(phase) * (0.85 - 0.3 * v**3) + 0.15 * wander.clip(-1, 1)
    points = np.stack(
        [xs[0] + (xs[1] - xs[0]) * across, middle(ys) + length(ys) / 2 * sway, zs[0] + length(zs) * v],
        axis=-1,
    )
    k.sheet(material, points, flat[..., :2] * (2 * length(xs), length(zs)))
