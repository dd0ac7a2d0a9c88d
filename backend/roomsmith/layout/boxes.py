"""Upright boxes in plain floats. The sampler tests a few at a time, where arrays would only add overhead."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from ..core.assets import Fit
from ..core.room import Piece, Point


class Box:
    """A piece, a wall (no depth) or a stretch of floor to keep clear. Its own -Y is its front."""

    __slots__ = (
        "_footprint", "cos", "fit", "hx", "hy", "kind", "on", "sin",
        "x", "x0", "x1", "y", "y0", "y1", "yaw", "z0", "z1",
    )  # fmt: skip

    def __init__(
        self,
        kind: str,
        x: float,
        y: float,
        yaw: float,
        hx: float,  # half the width
        hy: float,  # half the depth
        z0: float,
        z1: float,
        on: int | None = None,
        fit: Fit | None = None,
    ) -> None:
        self.kind, self.x, self.y, self.yaw, self.hx, self.hy = kind, x, y, yaw, hx, hy
        self.z0, self.z1, self.on, self.fit = z0, z1, on, fit
        self.cos, self.sin = cos, sin = math.cos(yaw), math.sin(yaw)
        reach_x, reach_y = abs(cos) * hx + abs(sin) * hy, abs(sin) * hx + abs(cos) * hy
        self.x0, self.x1, self.y0, self.y1 = x - reach_x, x + reach_x, y - reach_y, y + reach_y
        self._footprint: shapely.Polygon | None = None

    @classmethod
    def of_piece(cls, piece: Piece, fit: Fit | None = None) -> "Box":
        (x, y, _), (width, depth, _) = piece.center, piece.size
        return cls(piece.kind, x, y, piece.yaw, width / 2, depth / 2, piece.bottom, piece.top, piece.on, fit)

    @classmethod
    def of_fit(cls, kind: str, fit: Fit, at: Point, yaw: float, z: float, on: int | None = None) -> "Box":
        width, depth, height = fit.size
        return cls(kind, at[0], at[1], yaw, width / 2, depth / 2, z, z + height, on, fit)

    @classmethod
    def of_edge(cls, kind: str, a: Point, b: Point, z0: float, z1: float) -> "Box":
        """A flat box from a to b that faces left, where an outline has its room."""
        yaw = math.atan2(a[1] - b[1], a[0] - b[0])
        return cls(kind, (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, yaw, math.dist(a, b) / 2, 0.0, z0, z1)

    def to_piece(self) -> Piece:
        assert self.fit is not None
        return Piece(
            category=self.fit.category,
            center=(round(self.x, 4) + 0.0, round(self.y, 4) + 0.0, round((self.z0 + self.z1) / 2, 4)),
            size=self.fit.size,
            yaw=round(math.remainder(self.yaw, math.tau), 6) + 0.0,  # + 0.0 turns -0.0 into 0.0
            asset=self.fit.asset,
            on=self.on,
            like=None if self.fit.category == self.kind else self.kind,
        )

    def at(self, x: float, y: float) -> Point:
        """A point of the box's own frame, in the room's."""
        return self.x + x * self.cos - y * self.sin, self.y + x * self.sin + y * self.cos

    def sees(self, other: "Box") -> tuple[float, float, float, float]:
        """The other's centre and half extents in this box's frame."""
        dx, dy = other.x - self.x, other.y - self.y
        cos = abs(self.cos * other.cos + self.sin * other.sin)
        sin = abs(self.cos * other.sin - self.sin * other.cos)
        return (
            dx * self.cos + dy * self.sin,
            dy * self.cos - dx * self.sin,
            cos * other.hx + sin * other.hy,
            sin * other.hx + cos * other.hy,
        )

    def agreement(self, other: "Box") -> float:
        """1 when both face the same way, -1 when they face opposite ways."""
        return self.cos * other.cos + self.sin * other.sin

    def holds(self, other: "Box", slack: float) -> bool:
        x, y, ex, ey = self.sees(other)
        return abs(x) + ex <= self.hx + slack and abs(y) + ey <= self.hy + slack

    def moved(self, dx: float, dy: float, dz: float = 0.0) -> "Box":
        """Shifted along the room's axes."""
        x, y = self.x + dx, self.y + dy
        return Box(self.kind, x, y, self.yaw, self.hx, self.hy, self.z0 + dz, self.z1 + dz, self.on, self.fit)

    def part(self, x0: float, y0: float, z0: float, x1: float, y1: float, z1: float) -> "Box":
        """The box with these bounds in this one's frame; heights are over the floor."""
        x, y = self.at((x0 + x1) / 2, (y0 + y1) / 2)
        return Box(self.kind, x, y, self.yaw, (x1 - x0) / 2, (y1 - y0) / 2, z0, z1)

    def front(self, depth: float, z0: float = 0.0, z1: float = 1.0, inset: float = 0.0) -> "Box":
        """The strip before this box, narrower by `inset` at each end."""
        return self.part(inset - self.hx, -self.hy - depth, z0, self.hx - inset, -self.hy, z1)

    def solids(self) -> list["Box"]:
        """Boxes that hold the mesh."""
        if self.fit is None or not self.fit.shape.solids:
            return [self]
        z = self.z0
        return [self.part(s.x0, s.y0, z + s.z0, s.x1, s.y1, z + s.z1) for s in self.fit.shape.solids]

    @property
    def footprint(self) -> shapely.Polygon:
        if self._footprint is None:
            hx, hy = self.hx, self.hy
            corners = (self.at(-hx, -hy), self.at(hx, -hy), self.at(hx, hy), self.at(-hx, hy))
            self._footprint = shapely.polygons(corners)
        return self._footprint


class Boxes(list[Box]):
    """A list in which `near` finds neighbours without reading it all. Only what is appended may change."""

    _FEW = 64  # reading this many costs no more than a look-up

    def __init__(self, boxes: Iterable[Box] = ()) -> None:
        super().__init__(boxes)
        self._tree = None
        if len(self) > self._FEW:
            self._tree = shapely.STRtree(shapely.box(*np.transpose([(b.x0, b.y0, b.x1, b.y1) for b in self])))

    def copy(self) -> "Boxes":
        twin = Boxes()
        twin[:], twin._tree = self, self._tree
        return twin


def near(box: Box, others: Sequence[Box], reach: float) -> Sequence[Box]:
    """In order, all that may be within `reach` of the footprint, and perhaps more."""
    tree = getattr(others, "_tree", None)
    if tree is None:
        return others
    hits = tree.query(shapely.box(box.x0 - reach, box.y0 - reach, box.x1 + reach, box.y1 + reach))
    return [*map(others.__getitem__, np.sort(hits).tolist()), *others[len(tree) :]]


def riders_of(boxes: list[Box], index: int) -> list[int]:
    """The indices of all that a piece carries, supports first."""
    found = [index]
    for support in found:
        found += [number for number, box in enumerate(boxes) if box.on == support]
    return found[1:]


def overlap(a: Box, b: Box) -> float:
    """How far two footprints reach into each other; below 0, a lower bound on the gap between them."""
    dx, dy = b.x - a.x, b.y - a.y
    cos, sin = abs(a.cos * b.cos + a.sin * b.sin), abs(a.cos * b.sin - a.sin * b.cos)
    return min(
        a.hx + cos * b.hx + sin * b.hy - abs(dx * a.cos + dy * a.sin),
        a.hy + sin * b.hx + cos * b.hy - abs(dy * a.cos - dx * a.sin),
        b.hx + cos * a.hx + sin * a.hy - abs(dx * b.cos + dy * b.sin),
        b.hy + sin * a.hx + cos * a.hy - abs(dy * b.cos - dx * b.sin),
    )


def cutting(box: Box, others: Sequence[Box], slack: float) -> list[Box]:
    """Those that reach into `box` by more than `slack`. A negative slack finds its neighbours too."""
    x0, x1, y0, y1 = box.x0 + slack, box.x1 - slack, box.y0 + slack, box.y1 - slack
    z0, z1 = box.z0 + slack, box.z1 - slack
    return [
        other
        for other in near(box, others, -slack if slack < 0 else 0.0)
        if other.x0 < x1
        and other.x1 > x0
        and other.y0 < y1
        and other.y1 > y0
        and other.z0 < z1
        and other.z1 > z0
        and other is not box
        and overlap(box, other) > slack
    ]


def free_stretches(strip: Box, blockers: Iterable[Box], pad: float = 0.0) -> list[tuple[float, float]]:
    """The stretches of a strip's own X that none of the blockers covers."""
    stretches, start = [], -strip.hx
    for low, high in sorted(_covered(strip, blocker) for blocker in blockers):
        if min(low - pad, strip.hx) > start:
            stretches.append((start, min(low - pad, strip.hx)))
        start = max(start, high + pad)
    return [*stretches, (start, strip.hx)] if start < strip.hx else stretches


def _covered(strip: Box, box: Box) -> tuple[float, float]:
    x, y, ex, _ = strip.sees(box)
    sin = strip.cos * box.sin - strip.sin * box.cos
    cos = strip.agreement(box)
    if abs(sin * cos) < 1e-3:
        return x - ex, x + ex
    # A slanted box covers only what its edges enclose within the strip's depth.
    signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    corners = [
        (x + i * box.hx * cos - j * box.hy * sin, y + i * box.hx * sin + j * box.hy * cos) for i, j in signs
    ]
    xs = [cx for cx, cy in corners if abs(cy) <= strip.hy]
    for (ax, ay), (bx, by) in zip(corners, corners[1:] + corners[:1], strict=True):
        xs += [ax + (bx - ax) * (e - ay) / (by - ay) for e in (-strip.hy, strip.hy) if (ay < e) != (by < e)]
    return (min(xs), max(xs)) if xs else (x - ex, x + ex)
