"""Reads floors from the user's objects."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import bpy
import numpy as np
from mathutils.geometry import tessellate_polygon

from ...core.errors import InputError
from ...core.room import Ring
from ...core.room_json import MAX_AREA, MIN_AREA
from ...core.walls import clean_ring
from .. import plan
from . import space
from .regions import WELD, Polygon, area, polygons_of_loops, polygons_of_triangles

FLOOR_TYPES = ("MESH", "CURVE", "SURFACE", "FONT")
STOREY = 1.9  # metres: faces nearer above one another are the two sides of a slab
_LEVEL = math.cos(math.radians(1))
_STEP = 0.002  # metres between the heights of two levels
_COARSEST = 0.008  # metres between neighbouring 32-bit numbers: 130 km from the origin
_NARROW = 0.35  # metres: a strip as thin as this is the top of a wall, or a threshold


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    """One room's floor. It holds no Blender data, so it may be kept while the user works or undoes."""

    floor: int  # the object's `session_uid`
    name: str
    matrix: np.ndarray  # (4, 4), from the room's coordinates in metres to Blender's world
    rings: Polygon
    partial: bool  # only some of the object's faces

    @property
    def area(self) -> float:
        return area(self.rings)

    @property
    def edges(self) -> np.ndarray:
        return plan.edges_of(self.rings)

    def world_rings(self) -> list[np.ndarray]:
        return [space.moved(np.pad(ring, ((0, 0), (0, 1))), self.matrix) for ring in self.rings]

    def local(self, points: np.ndarray) -> np.ndarray:
        """Points of Blender's world, in the room's coordinates."""
        return space.moved(points, np.linalg.inv(self.matrix))

    def holds(self, point: np.ndarray, heights: tuple[float, float] = (-0.3, STOREY)) -> bool:
        """Is this point of Blender's world over the floor?"""
        return bool(self.holds_each(point[None], heights)[0])

    def holds_each(self, points: np.ndarray, heights: tuple[float, float]) -> np.ndarray:
        local = self.local(points)
        return (
            (heights[0] <= local[:, 2]) & (local[:, 2] <= heights[1]) & plan.inside(local[:, :2], self.edges)
        )

    def inner_point(self) -> np.ndarray:
        """A point of Blender's world that is well within the floor."""
        return space.moved(np.append(_inner_point(self.rings), 0), self.matrix)

    def overlaps(self, other: "Site", heights: tuple[float, float] = (-0.3, 0.3)) -> bool:
        return self.holds(other.inner_point(), heights) or other.holds(self.inner_point(), heights)


class _Level(NamedTuple):
    z: float
    polygon: Polygon


def read_floors(thing: bpy.types.Object) -> list[Site]:
    """A site for each separate floor of the object, or of its selected faces in Edit Mode."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    axes = _axes(thing)
    try:
        partial, levels = _levels(thing, depsgraph, np.linalg.inv(axes) @ np.array(thing.matrix_world))
        floors = _floors_among(levels)
    except InputError as error:
        raise InputError(f"{thing.name!r} is not a floor: {error}") from None
    names = [thing.name] if len(floors) == 1 else [f"{thing.name} {n + 1}" for n in range(len(floors))]
    sites = [_site(thing, name, axes, level, partial) for name, level in zip(names, floors, strict=True)]
    for site in sites:
        _refuse_if_far(site)
    return sites


def site_of_rings(thing: bpy.types.Object, name: str, rings: list[np.ndarray]) -> Site:
    """The site whose rings are known, as (N, 3) points in the object's own coordinates."""
    axes = _axes(thing)
    points = [space.moved(ring, np.linalg.inv(axes) @ np.array(thing.matrix_world)) for ring in rings]
    level = _Level(float(points[0][:, 2].max()), tuple(as_ring(ring[:, :2]) for ring in points))
    return _site(thing, name, axes, level, partial=True)


def as_ring(points: np.ndarray) -> Ring:
    """To a tenth of a millimetre, so that a floor is the same floor wherever it stands."""
    return tuple((round(x, 4) + 0.0, round(y, 4) + 0.0) for x, y in points.tolist())


def _axes(thing: bpy.types.Object) -> np.ndarray:
    """Level, in metres, at the object's origin and turned as it is."""
    matrix = np.array(thing.matrix_world)
    return space.frame(matrix[:3, 3], space.heading(matrix), 1 / space.metres_per_unit(bpy.context.scene))


def _refuse_if_far(site: Site) -> None:
    units, metres = np.abs(site.matrix[:3, 3]).max(), 1 / site.matrix[2, 2]
    if (step := np.spacing(np.float32(units)) * metres) > _COARSEST:
        raise InputError(
            f"{site.name!r} lies {units * metres / 1000:,.0f} km from the origin, where Blender places "
            f"objects only in steps of {100 * step:.0f} cm. Move it to the origin."
        )


def _site(thing: bpy.types.Object, name: str, axes: np.ndarray, level: _Level, partial: bool) -> Site:
    corner = np.min(level.polygon[0], axis=0)
    rings = (clean_ring(as_ring(ring - corner), clockwise=n > 0) for n, ring in enumerate(level.polygon))
    matrix = axes @ space.frame(np.append(corner, level.z), 0)
    return Site(thing.session_uid, name, matrix, tuple(rings), partial)


def _levels(
    thing: bpy.types.Object, depsgraph: bpy.types.Depsgraph, matrix: np.ndarray
) -> tuple[bool, list[_Level]]:
    if thing.type not in FLOOR_TYPES:
        raise InputError("it is no mesh or curve. Select a floor, or press Add Floor.")
    if thing.type == "MESH" and thing.mode == "EDIT":
        thing.update_from_editmode()
        selected = space.column(thing.data.polygons, "select", bool)
        if len(selected) and not selected.any():
            raise InputError("none of its faces is selected. Select the floor's faces, or leave Edit Mode.")
        if not selected.all():
            thing.data.calc_loop_triangles()
            return True, list(_face_levels(thing.data, matrix, selected))
    evaluated = thing.evaluated_get(depsgraph)
    mesh = evaluated.to_mesh()
    try:
        if mesh is None or not len(mesh.edges):
            raise InputError("it has no faces or edges. Select a floor, or press Add Floor.")
        if not np.isfinite(space.vertices_of(mesh, matrix)).all():
            raise InputError("the place of a vertex is not a number (NaN). Delete that vertex.")
        if len(mesh.polygons):
            return False, list(_face_levels(mesh, matrix, np.ones(len(mesh.polygons), bool)))
        segments = space.vertices_of(mesh, matrix)[space.column(mesh.edges, "vertices", np.int32, 2)]
    finally:
        evaluated.to_mesh_clear()
    if np.ptp(segments[..., 2]) > 5 * _STEP:
        raise InputError("its outline is not level. Flatten it.")
    z = float(segments[..., 2].max())
    return False, [_Level(z, polygon) for polygon in polygons_of_loops(segments[..., :2])]


def _face_levels(mesh: bpy.types.Mesh, matrix: np.ndarray, chosen: np.ndarray) -> Iterator[_Level]:
    """`chosen` has a flag for each face."""
    triangles = space.triangles_of(mesh, matrix)
    faces = space.column(mesh.loop_triangles, "polygon_index", np.int32)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    flat = np.abs(normals[:, 2]) > _LEVEL * np.linalg.norm(normals, axis=1)
    # The least unevenness tilts a sliver, so there the heights of its corners decide.
    used = chosen[faces] & (flat | (np.ptp(triangles[..., 2], axis=1) < WELD / 2))
    # Whole faces are turned up. A triangle that then faces down cancels what another covers in error.
    flipped = np.bincount(faces, np.where(used, normals[:, 2], 0))[faces] < 0
    triangles = np.where(flipped[:, None, None], triangles[:, ::-1], triangles)[used]
    triangles = triangles[np.argsort(triangles[..., 2].min(axis=1))]
    low, high = triangles[..., 2].min(axis=1), np.maximum.accumulate(triangles[..., 2].max(axis=1))
    for level in np.split(triangles, np.flatnonzero(low[1:] > high[:-1] + _STEP) + 1):
        if len(level):
            z = float(level[..., 2].max())
            yield from (_Level(z, polygon) for polygon in polygons_of_triangles(level[..., :2]))


def _floors_among(levels: list[_Level]) -> list[_Level]:
    """Leaves out scraps, the undersides of slabs, and ceilings."""
    if not levels:
        raise InputError("it has no level face. Select a level floor, or press Add Floor.")
    largest = max(area(level.polygon) for level in levels)
    remedy = "set Unit Scale under Scene Properties > Units"
    if largest > MAX_AREA:
        unit, scale = ("millimetres", 0.001) if largest > 1.5e6 else ("centimetres", 0.01)
        scale *= space.metres_per_unit(bpy.context.scene)
        raise InputError(
            f"it covers {largest:,.0f} m², over the limit of {MAX_AREA:,.0f} m². If it is drawn in {unit}, "
            f"{remedy} to {scale:g}."
        )
    if largest < MIN_AREA - 1e-6:
        raise InputError(
            f"its largest level face covers {largest:.2g} m², under the limit of {MIN_AREA:g} m². If it is "
            f"drawn in other units, {remedy}, or scale it up."
        )
    wide = [
        level for level in levels if area(level.polygon) >= MIN_AREA - 1e-6 and not _narrow(level.polygon)
    ]
    if not wide:
        raise InputError("its level faces are only narrow strips. Select the floor between the walls.")
    tops = [level for level in wide if not _is_underside(level, wide)]
    return [high for high in tops if not any(low.z < high.z and _share_ground(low, high) for low in tops)]


def _narrow(polygon: Polygon) -> bool:
    edges = plan.edges_of(polygon)
    return bool(2 * area(polygon) < _NARROW * np.linalg.norm(edges[:, 1] - edges[:, 0], axis=1).sum())


def _is_underside(low: _Level, levels: list[_Level]) -> bool:
    """A slab's top covers most of its underside, even if walls divide it. A table does not."""
    over = (high for high in levels if 0 < high.z - low.z < STOREY and _share_ground(low, high))
    return sum(area(high.polygon) for high in over) > area(low.polygon) / 2


def _share_ground(a: _Level, b: _Level) -> bool:
    pairs = ((a.polygon, b.polygon), (b.polygon, a.polygon))
    return any(plan.inside(_inner_point(one)[None], plan.edges_of(other))[0] for one, other in pairs)


def _inner_point(polygon: Polygon) -> np.ndarray:
    """The centre of its largest triangle."""
    indices = tessellate_polygon([[(x, y, 0) for x, y in ring] for ring in polygon])
    triangles = np.concatenate(polygon)[np.array(indices)]
    return triangles[np.abs(np.linalg.det(triangles[:, 1:] - triangles[:, :1])).argmax()].mean(axis=0)
