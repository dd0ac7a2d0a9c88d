"""Cloth that drapes, hangs or is stuffed."""

import numpy as np

from ..curves import QUARTER, SIDES, Span, filleted, length, middle, ripples
from ..design import Draft
from ..model import Material


def flat_grid(us: np.ndarray, vs: np.ndarray) -> np.ndarray:
    """(rows, columns, 3) points on z = 0."""
    points = np.zeros((len(vs), len(us), 3))
    points[..., 0], points[..., 1] = us, vs[:, None]
    return points


def _stations(span: Span, before: float, after: float, step: float) -> np.ndarray:
    """Places along a cloth, closer together where it bends over an edge."""

    def overhang(drop: float) -> np.ndarray:
        return drop * np.linspace(0, 1, 11 if drop > 0.1 else 5)[1:] ** 1.3

    top = np.linspace(*span, 2 + int(length(span) / step))
    return np.concatenate([span[0] - overhang(before)[::-1], top, span[1] + overhang(after)])


def _rumples(flat: np.ndarray, seed: int) -> np.ndarray:
    """The height, about 0 to 1.5, of bedding that has been slept in: swells with patches of creases."""
    swell = ripples(flat, 0.9, seed + 1).clip(-1, 1)
    height = 0.55 + 0.5 * swell
    for slant, salt in ((0.6, 2), (-0.9, 4)):
        turned = flat @ np.array([(0.3, slant, 0), (-0.3 * slant, 1, 0), (0, 0, 0)])
        ridges = np.exp(-9 * ripples(turned, 0.42, seed + salt) ** 2)
        height = height + 0.55 * ridges * (0.25 + 1.3 * ripples(flat, 1.1, seed + salt + 1)).clip(0, 1)
    return height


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
    askew: float = 0,
) -> None:
    """Cloth over a rectangle, hanging by `drops` at the sides, front and back.

    It reaches `bend + folds + lift` past the rectangle. A layer with a `lift` follows the one below,
    and its front edge may lie `askew`.
    """
    side, front, back = drops
    seed = k.palette.seed
    flat = flat_grid(_stations(xs, side, side, 0.025), _stations(ys, front, back, 0.025))
    points = flat.clip((xs[0], ys[0], 0), (xs[1], ys[1], 0))
    over = flat - points
    reach = np.linalg.norm(over, axis=2)
    outward = over / (reach[..., None] + 1e-9)
    # Corners are rounded off, and the hem wanders.
    corner = np.abs(outward[..., 0] * outward[..., 1])
    reach *= 1 - 0.36 * corner + 2 * rumple * ripples(points, 0.7, seed + 7) * (reach > 0.1)
    drift = askew * (points[..., 0] / xs[1] + 0.3 * ripples(points * (1, 0, 0), 0.7, seed))
    points[..., 1] += drift * (ys[1] - points[..., 1]) / length(ys)
    turn, hanging = np.minimum(reach / bend, QUARTER), np.maximum(reach - bend * QUARTER, 0)
    waves = 0.5 + 0.5 * np.tanh(2.5 * ripples(points + 0.2 * outward + 0.1 * over, 0.26, seed))
    radius = bend + lift + (rumple * np.cos(turn) * _rumples(points + over, seed) if rumple else 0)
    points += outward * (radius * np.sin(turn) + folds * waves * np.minimum(hanging / 0.12, 1))[..., None]
    points[..., 2] = np.maximum(top - bend + radius * np.cos(turn) - hanging, 0.01)
    k.sheet(material, points, flat[..., :2])


def welt(k: Draft, material: Material, xs: Span, ys: Span, z: float, corner: float) -> None:
    """The corded seam round a cushion."""
    (left, right), (front, back) = xs, ys
    start = (middle(xs), back, z)
    k.tube(
        material,
        filleted(
            [start, (left, back, z), (left, front, z), (right, front, z), (right, back, z), start], corner
        ),
        0.0042,
    )


def slumped(k: Draft, material: Material, xs: Span, thickness: float, tall: float) -> None:
    """A loose back cushion that stands on z = 0 in front of y = thickness: full below, dented above."""
    x, seed = length(xs) / 2, k.dice.below(64)
    line = np.sin(np.linspace(-QUARTER, QUARTER, 23))
    flat = flat_grid(line, line)
    u, v = flat[..., 0], flat[..., 1]
    full = ((1 - np.abs(u) ** 3) * (1 - np.abs(v) ** 3)) ** 0.4
    rim = flat / np.maximum(np.abs(flat).max(axis=2, keepdims=True), 0.3)
    dents = 0.13 * ripples(flat, 1.6, seed) + 0.4 * (1 - full) * ripples(rim, 0.5, seed) - 0.15 * v
    corner = 0.022 * (u * v) ** 10
    across = middle(xs) + u * (x * (0.98 + 0.02 * v**2) - corner)
    sag = (1 - u**2) ** 2 * (0.02 + 0.02 * ripples(flat * (1, 0, 0), 1.5, seed))
    up = tall * (1 + v) / 2 * (1 - sag) - corner * v
    seam = 0.4 * thickness
    face = np.stack([across, seam - seam * full * (1 + dents), up], axis=-1)
    back = np.stack([across, thickness - 0.02 + 0.02 * full, up], axis=-1)[:, ::-1]
    edge = np.concatenate([face[0], face[1:, -1], face[-1, -2::-1], face[-2::-1, 0]])
    gusset = np.stack([edge * (1, 0, 1) + (0, thickness - 0.02, 0), edge])
    for points in (face, back):
        k.sheet(material, points, points[..., ::2])
    k.sheet(material, gusset, np.stack([gusset[..., 0] + gusset[..., 2], gusset[..., 1]], axis=-1))
    k.tube(material, edge[::2], 0.004)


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
    dents = 0.1 * ripples(flat, 1.7, seed) + 0.4 * (1 - full) * ripples(rim, 0.55, seed)
    across, along = x * u * (0.95 + 0.05 * v**2), y * v * (0.93 + 0.07 * u**2)
    for side in SIDES:
        swell = side * (
            thickness / 2 * full * (1 + dents) + 0.002 * (u**2 < 1) * (v**2 < 1)
        ) + 0.008 * ripples(flat, 1.5, seed)
        points = np.stack([across, along, swell], axis=-1)[:, ::side]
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
    for a, b, c in points[4:-1:4, 4:-1:4].reshape(-1, 3)[::2].tolist():
        k.rod(material, (a, b, c), (a, b - 0.009, c), 0.013, 0.008)


def hanging(
    k: Draft, material: Material, xs: Span, ys: Span, zs: Span, pitch: float, tied: float = 0
) -> None:
    """Folds that hang from zs[1]. `tied` gathers them towards xs[0], a third of the way up."""
    count = max(2, round(length(xs) / pitch))
    flat = flat_grid(np.linspace(0, 1, 8 * count + 1), np.linspace(0, 1, 14 if tied else 8))
    u, v = flat[..., 0], flat[..., 1]
    seed = k.dice.below(64)
    wander = ripples(flat * (count, 0.9, 1), 3.0, seed) * (1 - v)
    phase = 2 * np.pi * count * u + 3.2 * wander
    gather = tied * np.where(v > 0.385, ((1 - v) / 0.615) ** 2, 0.6 + 0.4 * (v / 0.385) ** 3)
    across = (u + 0.1 / count * np.sin(2 * phase) * np.sin(np.pi * u)) * (1 - gather)
    sway = np.sin(phase) * (0.85 - 0.3 * v**3) + 0.15 * wander.clip(-1, 1)
    points = np.stack(
        [xs[0] + (xs[1] - xs[0]) * across, middle(ys) + length(ys) / 2 * sway, zs[0] + length(zs) * v],
        axis=-1,
    )
    k.sheet(material, points[:, :: 1 if xs[0] < xs[1] else -1], flat[..., :2] * (2 * length(xs), length(zs)))
