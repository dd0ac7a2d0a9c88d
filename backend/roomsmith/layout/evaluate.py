"""Figures for a layout model. docs/layout.md defines each."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely
import torch

from ..core.categories import CATEGORIES
from ..core.errors import InputError
from ..core.request import Wishes
from ..core.room import Room
from .boxes import Box, cutting
from .check import boxes_of, check
from .floor import Floor
from .furnish import Furnisher
from .kinds import mounts

RULES = ("inside", "apart", "supported", "doors", "windows", "reachable")
_ROBOT = 0.3  # metres across, as in PhyScene
_MOVED = 0.3
_FOLDS = 5


def evaluate(
    furnisher: Furnisher, rooms: Sequence[Room], seed: int = 0, *, raw: bool = False
) -> dict[str, Any]:
    """Furnishes each room's bare floor. Rooms that hold objects are the real ones to compare with."""
    floors = [replace(room, objects=(), style=None) for room in rooms]
    made, again = (_furnished(furnisher, floors, each, raw) for each in (seed, seed + 1))
    figures = {"rooms": len(rooms), "seed": seed, "raw": raw, "generated": describe(made)}
    figures["variety"] = variety(made, again)
    if pairs := [(real, ours) for real, ours in zip(rooms, made, strict=True) if real.objects]:
        real, ours = zip(*pairs, strict=True)
        figures |= {"real": describe(real), "category_kl": category_kl(real, ours)}
        if len(pairs) >= 2 * _FOLDS:
            figures["classifier_accuracy"] = classifier_accuracy(real, ours)
    return figures


def _furnished(furnisher: Furnisher, floors: list[Room], seed: int, raw: bool) -> list[Room]:
    rooms = []
    for result in furnisher.furnish(enumerate(floors), seed, Wishes(raw=raw)):
        if isinstance(result, InputError):
            raise result
        rooms.append(result)
    return rooms


def standing(boxes: Iterable[Box]) -> list[Box]:
    """The floor pieces: those that stand on it, rugs aside."""
    return [box for box in boxes if box.z0 < 0.05 and mounts(box.kind)[0] == "floor"]


def describe(rooms: Sequence[Room]) -> dict[str, Any]:
    reports = [check(room) for room in rooms]
    scenes = [(Floor(room), boxes_of(room)) for room in rooms]
    objects = max(1, sum(len(room.objects) for room in rooms))
    breaking = Counter(
        rule
        for report in reports
        for rule, _ in {(fault.rule, index) for fault in report.violations for index in fault.objects}
    )
    return {
        "valid": float(np.mean([report.valid for report in reports])),
        "complete": float(np.mean([report.complete for report in reports])),
        "with_odd_pieces": float(np.mean([bool(report.odd) for report in reports])),
        "objects_per_room": objects / len(rooms),
        "median_floor_pieces": float(np.median([len(standing(boxes)) for _, boxes in scenes])),
        "median_floor_cover": float(np.median([_cover(*scene) for scene in scenes])),
        "objects_breaking": {rule: breaking[rule] / objects for rule in RULES},
        "physcene": _physcene(scenes),
    }


def _cover(floor: Floor, boxes: list[Box]) -> float:
    return shapely.union_all([box.footprint for box in standing(boxes)]).area / floor.area


def _physcene(scenes: list[tuple[Floor, list[Box]]]) -> dict[str, float]:
    """On exact shapes instead of a raster, and over what its data holds: floor pieces and ceiling lamps."""
    count = colliding = outside = 0
    walkable, reachable = [], []
    for floor, boxes in scenes:
        boxes = standing(boxes) + [box for box in boxes if box.kind == "ceiling_lamp"]
        count += len(boxes)
        colliding += sum(bool(cutting(box, boxes, 1e-3)) for box in boxes)
        outside += sum(box.footprint.difference(floor.polygon).area > 1e-4 for box in boxes)
        grown = [box.footprint.buffer(_ROBOT / 2) for box in boxes]
        low = [shape for shape, box in zip(grown, boxes, strict=True) if box.z0 + box.z1 < 3.0]
        inner = floor.polygon.buffer(-_ROBOT / 2)
        areas = shapely.area(shapely.get_parts(inner - shapely.union_all(low)))
        walkable.append(areas.max() / areas.sum() if areas.sum() else 0.0)
        regions = shapely.get_parts(inner - shapely.union_all(grown))
        if grown and (sizes := shapely.area(regions)).sum():
            touched = [shapely.dwithin(region, grown, 1e-3).mean() for region in regions]
            reachable.append(np.average(touched, weights=sizes))
    return {
        "collision": colliding / max(1, count),
        "out_of_bounds": outside / max(1, count),
        "walkable": float(np.mean(walkable)),
        "reachable": float(np.mean(reachable or [0.0])),
    }


def variety(first: Sequence[Room], second: Sequence[Room]) -> float:
    """The share of floor pieces with none of their category within 0.3 m in the other seed's room."""
    moved = [
        all(
            other.kind != box.kind or math.hypot(other.x - box.x, other.y - box.y) >= _MOVED
            for other in others
        )
        for room, twin in zip(first, second, strict=True)
        for others in [standing(boxes_of(twin))]
        for box in standing(boxes_of(room))
    ]
    return float(np.mean(moved or [False]))


def category_kl(real: Sequence[Room], made: Sequence[Room]) -> float:
    p, q = (sum(map(_counts, rooms), start=np.zeros(len(CATEGORIES))) for rooms in (real, made))
    p, q = p / max(1, p.sum()), q / max(1, q.sum())
    return float((p * (np.log(p + 1e-6) - np.log(q + 1e-6))).sum())


def _counts(room: Room) -> np.ndarray:
    counts = Counter(piece.kind for piece in room.objects)
    return np.array([counts[name] for name in CATEGORIES], float)


def classifier_accuracy(real: Sequence[Room], made: Sequence[Room]) -> float:
    """How well a logistic regression tells the two apart on floors that it has not seen; 0.5 is best."""
    features = torch.tensor(
        np.array([[_features(room) for room in rooms] for rooms in (real, made)])
    )  # (2, N, F)
    features = (features - features.mean((0, 1))) / (features.std((0, 1)) + 1e-6)
    sides, folds, right = torch.tensor([[-1.0], [1.0]]), torch.arange(len(real)) % _FOLDS, 0.0
    for fold in range(_FOLDS):
        weights = features.new_zeros(features.shape[-1], requires_grad=True)
        optimiser = torch.optim.Adam([weights], lr=0.05)
        for _ in range(200):
            optimiser.zero_grad()
            loss = torch.nn.functional.softplus(-sides * (features[:, folds != fold] @ weights)).mean()
            (loss + 0.01 * weights.square().sum()).backward()
            optimiser.step()
        right += float((1 + (sides * (features[:, folds == fold] @ weights.detach())).sign()).sum()) / 2
    return right / (2 * len(real))


def _features(room: Room) -> np.ndarray:
    """Category counts, floor cover, and how far floor pieces are from the walls and from each other."""
    floor, boxes = Floor(room), standing(boxes_of(room))
    shapes = [box.footprint for box in boxes]
    to_wall = shapely.distance(floor.polygon.boundary, shapes)
    between: np.ndarray | list[float] = (
        shapely.distance(np.array(shapes)[:, None], shapes)[np.triu_indices(len(shapes), 1)] if shapes else []
    )
    edges = (0, 0.005, 0.05, 0.15, 0.4, 0.8, 1.6, np.inf)
    spreads = [np.histogram(lengths, edges)[0] / max(1, len(lengths)) for lengths in (to_wall, between)]
    return np.concatenate([np.log1p(_counts(room)), [_cover(floor, boxes)], *spreads])
