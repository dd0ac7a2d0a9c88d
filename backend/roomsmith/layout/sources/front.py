"""Raw 3D-FRONT: one JSON file a house, whose furniture is 3D-FUTURE's models."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ...core.errors import InputError
from ...core.room import Opening, Room
from ...core.room_json import as_room
from ...core.walls import Wall, walls_of
from ...library.future_labels import MODEL_FILE, MODEL_INFO, read_model_labels
from ...library.importers.obj import read_points
from .conversion import LabelledBox, Tally, furnished_room, room_type_of, to_plan

_OPENING_KINDS = {"Door": "door", "Window": "window", "BayWindow": "window", "Hole": "passage"}
_MALFORMED = (LookupError, TypeError, ValueError, OverflowError, AttributeError, shapely.errors.GEOSException)
_TOUCHING = 0.1  # metres between an opening's mesh and the floor's edge
_NARROWEST = 0.35  # metres: less is the thickness of a door in the wall round the corner


class FutureModels:
    def __init__(self, folder: Path) -> None:
        self.labels = read_model_labels(folder / MODEL_INFO)
        self._folders = {path.name: path for path in folder.iterdir()}
        self._bounds: dict[str, np.ndarray | None] = {}

    def bounds(self, model: str) -> np.ndarray | None:
        """(2, 3), from the mesh: the sizes that houses give are not reliable. None if there is no mesh."""
        if model not in self._bounds:
            try:
                points = read_points((self._folders[model] / MODEL_FILE).read_bytes())
                self._bounds[model] = np.array([points.min(axis=0), points.max(axis=0)])
            except (KeyError, OSError, ValueError):
                self._bounds[model] = None
        return self._bounds[model]


@dataclass(frozen=True, slots=True)
class _Gap:
    """A door, window or hole of the house, which fills the thickness of its wall."""

    kind: str
    plan: np.ndarray  # (P, 2)
    heights: tuple[float, float]


def load_house(file: Path) -> dict[str, Any] | None:
    """None if the file is something else, or broken: the reader of room files then says what is wrong."""
    try:
        data = file.read_bytes()
        house = json.loads(data) if b'"furniture"' in data else None
    except (OSError, ValueError, RecursionError):
        return None
    return house if isinstance(house, dict) and "scene" in house and "floor" not in house else None


def rooms_of_house(
    house: dict[str, Any], file: Path, models: FutureModels, tally: Tally
) -> Iterator[Room | InputError]:
    try:
        furniture = {entry["uid"]: entry for entry in house["furniture"] if entry.get("valid")}
        meshes = {entry["uid"]: entry for entry in house["mesh"]}
        gaps = _gaps(house["mesh"])
        entries = [(str(entry["instanceid"]), entry) for entry in house["scene"]["room"]]
    except _MALFORMED as error:
        raise InputError(f"{file}: is not a whole 3D-FRONT house ({error!r}). Get it again.") from error
    seen: Counter[str] = Counter()
    for instance, entry in entries:
        seen[instance] += 1
        name = f"{file.stem}_{instance}" + (f"_{seen[instance]}" if seen[instance] > 1 else "")
        try:
            room_type = room_type_of(entry["type"])
            placed = [(furniture[c["ref"]], c) for c in entry["children"] if c["ref"] in furniture]
            if room_type is None or not placed:
                tally.add("rooms of other types" if room_type is None else "unfurnished rooms", entry["type"])
                continue
            parts = [meshes[child["ref"]] for child in entry["children"] if child["ref"] in meshes]
            floor, ceiling = (_triangles(parts, kind) for kind in ("Floor", "Ceiling"))
            boxes = [box for piece, child in placed if (box := _box(piece, child, models, tally))]
            top = float(ceiling[..., 1].max()) if ceiling.size else None
            room = furnished_room(name, file.stem, room_type, floor, boxes, tally, top)
            level = float(floor[..., 1].min())
            openings = (_opening(gap, wall, level) for wall in walls_of(room) for gap in gaps)
            yield as_room(replace(room, openings=tuple(opening for opening in openings if opening)))
        except InputError as error:
            yield InputError(f"{file}: {error}")
        except _MALFORMED as error:
            yield InputError(f"{file}: room {name!r}: is malformed ({error!r}). Leave it out.")


def _points(mesh: dict[str, Any]) -> np.ndarray:
    return np.array(mesh["xyz"], dtype=float).reshape(-1, 3)


def _triangles(meshes: list[dict[str, Any]], kind: str) -> np.ndarray:
    parts = [
        _points(m)[np.array(m["faces"], dtype=int).reshape(-1, 3)] for m in meshes if m.get("type") == kind
    ]
    return np.concatenate([np.zeros((0, 3, 3)), *parts])


def _box(
    piece: dict[str, Any], child: dict[str, Any], models: FutureModels, tally: Tally
) -> LabelledBox | None:
    label = models.labels.get(piece["jid"]) or str(piece.get("category") or piece.get("title") or "")
    bounds = models.bounds(piece["jid"])
    x, y, z, w = np.array(child["rot"], dtype=float).tolist()
    if bounds is None or math.hypot(x, z) > 0.05 * math.hypot(y, w):
        tally.add("objects whose model is missing" if bounds is None else "tilted objects", label)
        return None
    yaw = 2 * math.atan2(y, w)
    scale = np.array(child["scale"], dtype=float)
    # `pos` is the model's origin, which is not the centre of its box.
    dx, dy, dz = bounds.mean(axis=0) * scale
    offset = (dx * math.cos(yaw) + dz * math.sin(yaw), dy, dz * math.cos(yaw) - dx * math.sin(yaw))
    facing = math.remainder(yaw + math.pi * (scale[2] < 0), math.tau)  # mirrored front to back
    extents = abs(np.ptp(bounds, axis=0) * scale)
    return LabelledBox(label, np.array(child["pos"], dtype=float) + offset, extents, facing)


def _gaps(meshes: list[dict[str, Any]]) -> list[_Gap]:
    """One opening may be drawn as several meshes, which touch."""
    gaps = []
    for mesh_type, kind in _OPENING_KINDS.items():
        parts = [_points(mesh) for mesh in meshes if mesh.get("type") == mesh_type and mesh["xyz"]]
        hulls = [shapely.MultiPoint(to_plan(points)).convex_hull.buffer(0.01) for points in parts]
        for cluster in shapely.get_parts(shapely.union_all(hulls)):
            points = np.concatenate(
                [p for p, hull in zip(parts, hulls, strict=True) if hull.intersects(cluster)]
            )
            gaps.append(_Gap(kind, to_plan(points), (points[:, 1].min(), points[:, 1].max())))
    return gaps


def _opening(gap: _Gap, wall: Wall, level: float) -> Opening | None:
    """Houses list an opening under one room at most, so each room finds its own by geometry."""
    cos, sin = math.cos(wall.angle), math.sin(wall.angle)
    along, inward = ((gap.plan - wall.a) @ np.array([[cos, -sin], [sin, cos]])).T
    start, end = max(float(along.min()), 0.0), min(float(along.max()), wall.length)
    if end - start < _NARROWEST or abs(inward.max()) > _TOUCHING:
        return None
    sill, top = (round(float(height) - level, 4) for height in gap.heights)
    if top - sill < 0.1 or (gap.kind != "window" and np.ptp(inward) > end - start):
        return None
    (ax, ay), (bx, by) = wall.point(start), wall.point(end)
    ends = (round(ax, 4), round(ay, 4)), (round(bx, 4), round(by, 4))
    if gap.kind == "window" or sill > 0.3:  # a hole that nobody can walk through is a hatch
        return Opening("window", *ends, max(sill, 0.0), top)
    return Opening(gap.kind, *ends, top=top)
