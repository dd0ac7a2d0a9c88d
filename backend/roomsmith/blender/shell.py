"""The floor, walls and ceiling of a room, as models around its middle."""

import math
from itertools import pairwise

import numpy as np
from mathutils.geometry import tessellate_polygon

from ..core.room import Room
from ..core.walls import outline
from ..furniture import materials
from ..furniture.dice import Dice
from ..furniture.kit import Kit
from ..furniture.model import Material, Model
from ..furniture.styles import palette
from . import plan
from .frames import SHELL_CLASSES
from .joinery import PROUD, Joiner
from .partitions import Gap, Partition, remainder

HALL_DEPTH = 1.3  # metres of hall behind a passage
SPLASHBACK = (0.9, 1.48)
WORKTOPS = ("counter", "kitchen_sink", "stove", "dishwasher")
FEATURED = ("double_bed", "single_bed", "sofa", "corner_sofa")  # the wall behind one gets its own finish
QUAD = np.array([(0, 1, 2), (0, 2, 3)])

Span = tuple[float, float]


def shell_models(room: Room, partitions: list[Partition], halls: bool) -> dict[str, Model]:
    """One model for each of SHELL_CLASSES that the room has."""
    mason = _Mason(room, partitions)
    mason.lay_floor_and_ceiling()
    for wall in partitions:
        mason.raise_wall(wall)
        for gap in wall.gaps:
            mason.fit(wall, gap, halls)
    return {name: kit.model() for name, kit in mason.kits.items()}


class _Mason:
    def __init__(self, room: Room, partitions: list[Partition]) -> None:
        self.room, self.origin, self.palette = room, plan.middle(room.floor), palette(room.style)
        self.kits: dict[str, Kit] = {}
        self.flooring = self.palette.floor(room.room_type)
        dice = Dice(f"shell {room.style}")
        self.joiner = Joiner(self.palette, dice)
        self.skirting = dice.pick(0.06, 0.08, 0.1, 0.14)
        self.cornice = dice.chance(0.35) and room.room_type not in ("kitchen", "bathroom")
        self.tiled_to = dice.pick(1.25, room.ceiling, room.ceiling) if room.room_type == "bathroom" else 0.0
        self.floor_yaw = max(partitions, key=lambda wall: wall.length).yaw  # boards follow the longest wall
        backed = (wall for wall in partitions if not wall.gaps and self._backed(wall, FEATURED))
        self.featured = next(backed, None)

    def _kit(self, name: str) -> Kit:
        assert name in SHELL_CLASSES
        return self.kits.setdefault(name, Kit())

    def _backed(self, wall: Partition, kinds: tuple[str, ...]) -> list[Span]:
        """The stretches of a wall against which pieces of these kinds stand."""
        cos, sin, found = math.cos(wall.yaw), math.sin(wall.yaw), []
        for piece in self.room.objects:
            if piece.kind in kinds and math.cos(piece.yaw - wall.yaw) < -0.99:
                x, y = piece.center[:2] - self.origin - (wall.x, wall.y)
                along, half = x * cos + y * sin, piece.size[0] / 2
                if 0 < y * cos - x * sin < piece.size[1] / 2 + 0.2 and 0 < along < wall.length:
                    found.append((max(along - half - 0.03, 0), min(along + half + 0.03, wall.length)))
        return found

    def _level(
        self, name: str, material: Material, points: np.ndarray, triangles: np.ndarray, z: float
    ) -> None:
        """A face of the floor, which looks up, or of the ceiling."""
        a, b = (points[triangles[:, 1:]] - points[triangles[:, :1]]).transpose(1, 0, 2)
        upward = a[:, 0] * b[:, 1] > a[:, 1] * b[:, 0]
        triangles = np.where((upward == (name == "floor"))[:, None], triangles, triangles[:, ::-1])
        cos, sin = math.cos(self.floor_yaw), math.sin(self.floor_yaw)
        vertices = np.column_stack([points, np.full(len(points), z)])
        self._kit(name).mesh(material, vertices, triangles, points @ np.array([[cos, -sin], [sin, cos]]))

    def lay_floor_and_ceiling(self) -> None:
        rings = [np.array(ring) - self.origin for ring in outline(self.room)]
        triangles = np.array(tessellate_polygon([[(x, y, 0) for x, y in ring] for ring in rings]))
        self._level("floor", self.flooring, np.concatenate(rings), triangles, 0)
        self._level("ceiling", self.palette.ceiling, np.concatenate(rings), triangles, self.room.ceiling)

    def raise_wall(self, wall: Partition) -> None:
        kit, ceiling, trim = self._kit("wall"), self.room.ceiling, self.palette.trim
        paint = self.palette.feature_wall if wall is self.featured else self.palette.wall_paint
        splashed = self._backed(wall, WORKTOPS)
        cuts = sorted(
            {0, wall.length, *(x for xs in [*splashed, *(gap.xs for gap in wall.gaps)] for x in xs)}
        )
        with kit.at(wall.x, wall.y, yaw=wall.yaw):
            for xs in pairwise(cuts):
                middle = sum(xs) / 2
                holes = [gap.zs for gap in wall.gaps if gap.xs[0] < middle < gap.xs[1]]
                tiled, tiles = (0.0, self.tiled_to), self.palette.tiles
                if any(low < middle < high for low, high in splashed):
                    tiled, tiles = (SPLASHBACK[0], min(SPLASHBACK[1], ceiling)), self.palette.splashback
                for zs in remainder((0, ceiling), [*holes, tiled]):
                    self._block(paint, wall, xs, zs)
                for zs in remainder(tiled, holes):
                    self._block(tiles, wall, xs, zs)
                    if zs[1] == self.tiled_to < ceiling:
                        kit.box(trim, xs, (0, PROUD - 0.002), (zs[1] - 0.02, zs[1] + 0.005))

            if not self.tiled_to:
                doorways = [self.joiner.outer(gap) for gap in wall.gaps if gap.zs[0] < self.skirting + 0.06]
                for xs in remainder((0, wall.length), doorways):
                    kit.box(trim, xs, (0, PROUD - 0.002), (0, self.skirting))
                    self._socket(xs)
            if self.cornice:
                for xs in remainder(
                    (0, wall.length), [gap.xs for gap in wall.gaps if gap.zs[1] > ceiling - 0.15]
                ):
                    kit.box(self.palette.ceiling, xs, (0, PROUD), (ceiling - 0.08, ceiling), 0.004)

    def _socket(self, xs: Span) -> None:
        if xs[1] - xs[0] > 1.6:
            kit, x = self._kit("wall"), xs[0] + 0.45
            kit.box(materials.WHITE, (x, x + 0.14), (0, 0.007), (0.27, 0.35))
            for pin in (0.027, 0.045, 0.095, 0.113):
                kit.box(materials.BLACK, (x + pin - 0.003, x + pin + 0.003), (0, 0.0075), (0.303, 0.317), 0)

    def _block(self, material: Material, wall: Partition, xs: Span, zs: Span) -> None:
        start, end = wall.back
        left = start if xs[0] <= 0 else min(max(xs[0], start), end)
        right = end if xs[1] >= wall.length else min(max(xs[1], start), end)
        base = [(xs[1], 0), (xs[0], 0), (left, -wall.thickness), (right, -wall.thickness)]  # anticlockwise
        low, high = ([(x, y, z) for x, y in base] for z in zs)
        sides = [(low[i - 1], low[i], high[i], high[i - 1]) for i in range(4)]
        corners = np.array([*sides, high, low[::-1]])  # (6 faces, 4, 3)
        x, y, z = corners.transpose(2, 0, 1)
        uvs = np.stack([x + y, z], axis=-1)  # a pattern goes on round a reveal
        uvs[4:] = np.stack([x, z + y], axis=-1)[4:]
        triangles = np.arange(0, 24, 4)[:, None, None] + QUAD
        self._kit("wall").mesh(material, corners.reshape(-1, 3), triangles.reshape(-1, 3), uvs.reshape(-1, 2))

    def fit(self, wall: Partition, gap: Gap, halls: bool) -> None:
        hall = gap.kind == "passage" and halls and not gap.shared and gap.space > 2 * wall.thickness + 0.1
        depth = min(HALL_DEPTH, gap.space / 2) if hall else wall.thickness
        cos, sin, (left, right) = math.cos(wall.yaw), math.sin(wall.yaw), gap.xs
        corners = np.array([(left, 0), (right, 0), (right, -depth), (left, -depth)])
        corners = corners @ np.array([[cos, sin], [-sin, cos]]) + (wall.x, wall.y)
        if gap.zs[0] < 1e-4 or hall:
            self._level("floor", self.flooring, corners, QUAD, 0)
        if gap.zs[1] > self.room.ceiling - 1e-4 or hall:
            self._level("ceiling", self.palette.ceiling, corners, QUAD, self.room.ceiling)

        if gap.kind != "passage" and not gap.fitted:
            kit = self._kit(gap.kind)
            with kit.at(wall.x, wall.y, yaw=wall.yaw):
                (self.joiner.door if gap.kind == "door" else self.joiner.window)(kit, wall, gap)
        with (kit := self._kit("wall")).at(wall.x, wall.y, yaw=wall.yaw):
            if hall:
                self._hall(gap.xs, depth)
            elif gap.kind == "door" and not self.tiled_to:
                self._switch(wall, right + 0.16)

    def _hall(self, xs: Span, depth: float) -> None:
        kit, paint, zs = self._kit("wall"), self.palette.wall_paint, (0, self.room.ceiling)
        kit.box(paint, xs, (-depth - 0.02, -depth), zs, 0)
        kit.box(self.palette.trim, xs, (-depth, PROUD - depth), (0, self.skirting))
        for x, inward in zip(
            xs, (1, -1), strict=True
        ):  # they stand proud of the reveals, lest two faces fight
            kit.box(paint, (x - 0.0005 * inward, x + 0.001 * inward), (-depth, -0.0005), zs, 0)
            kit.box(self.palette.trim, (x, x + PROUD * inward), (PROUD - depth, 0), (0, self.skirting))

    def _switch(self, wall: Partition, x: float) -> None:
        if x + 0.15 < wall.length and not any(gap.xs[0] - 0.2 < x < gap.xs[1] + 0.1 for gap in wall.gaps):
            kit = self._kit("wall")
            kit.box(materials.WHITE, (x, x + 0.082), (0, 0.006), (1.05, 1.132))
            kit.box(materials.WHITE, (x + 0.016, x + 0.066), (0, PROUD), (1.066, 1.116))
