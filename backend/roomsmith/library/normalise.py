"""Settles an asset's category, units, up axis and front together, since each is evidence for the others."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..core.categories import CATEGORIES, Size
from ..core.library_mesh import Mesh, turn_matrix
from ..core.listings import SMALLEST
from ..core.room_json import UNITS
from .classify import Clue, misfit
from .importers.found import Found

# Each reading of a file costs as much misfit as it is unusual.
_UNIT_COSTS = {"m": 0.0, "cm": 0.05, "mm": 0.06, "in": 0.15}
_NO_UNIT_COST = 0.4  # scaled to a usual size, as models that come in a unit cube must be
_Z_UP_COSTS = {"usual": 0.08, "unknown": 0.02}
_OFF_THE_GROUND_COST = 0.06  # the other axis starts at 0, and this one does not
_SIDEWAYS_COST = 0.06
_TOO_UNLIKE = 1.2
_UNIT_NAMES = {"m": "metres", "cm": "centimetres", "mm": "millimetres", "in": "inches", "ft": "feet"}
_WITH_BACKS = ("chair", "office_chair", "armchair", "sofa", "double_bed", "single_bed", "toilet")


@dataclass(frozen=True, slots=True)
class Normalised:
    mesh: Mesh  # metres, origin at the bottom centre, Z up, front towards -Y
    size: Size
    category: str | None
    notes: list[str]  # every guess that was made


@dataclass(frozen=True, slots=True)
class _Reading:
    cost: float
    category: str | None
    unit: str | None  # None: no unit gives a believable size
    scale: float
    z_up: bool = False
    sideways: bool = False


def normalise(found: Found, clue: Clue, units: str | None = None, up: str | None = None) -> Normalised:
    """`units` and `up` (y or z) are the user's word on files that do not state them."""
    notes = []
    stated = found.frame == "stated"
    units, up = ("m", "y") if stated else (units, up)
    reading = min(_readings(found, clue, units, up), key=lambda r: r.cost, default=None)
    if reading is None:
        notes.append(clue.basis)
    elif reading.cost > _TOO_UNLIKE and not clue.stated:
        notes.append(f"{reading.category} by {clue.basis}, but not by its size or place")
        reading = None
    else:
        notes.append(f"category from {clue.basis}{' and size' if len(clue.costs) > 1 else ''}")
    reading = reading or _plain_reading(found, units, up)
    if reading.unit is None:
        notes.append(f"no unit gives a likely size, so it is scaled by {reading.scale:.3g}")
    elif units is None and (reading.unit != "m" or found.frame == "unknown"):
        notes.append(f"read as {_UNIT_NAMES[reading.unit]}")
    if reading.z_up and up is None:
        notes.append("read as Z up")
    mesh = found.mesh.single_faced().transformed(
        turn_matrix("bottom", "front") if reading.z_up else np.eye(3)
    )
    if not stated and (front := _front(mesh, reading)) != "front":
        mesh = mesh.transformed(turn_matrix(front, "top"))
        notes.append(f"turned, since its front seems to be on the {front}")
    width, depth, height = (max(round(length * reading.scale, 3), SMALLEST) for length in mesh.size)
    return Normalised(mesh.fitted((width, depth, height)), (width, depth, height), reading.category, notes)


def _readings(found: Found, clue: Clue, units: str | None, up: str | None) -> list[_Reading]:
    readings = []
    extents = np.array(found.mesh.size)
    # Modellers stand things on 0. An upright Z-up file arrives here lying on its face, its base at y = 0.
    vertices = found.mesh.vertices
    grounded = abs(np.array([vertices[:, 2].min(), vertices[:, 1].max()])) < 0.01 * extents[[2, 1]]
    turns = (False,) if found.frame == "stated" else (False, True)
    for category, z_up, sideways in product(clue.costs, (up == "z",) if up else (False, True), turns):
        size = extents[[0, 2, 1]] if z_up else extents
        size = size[[1, 0, 2]] if sideways else size
        cost = clue.costs[category] + _SIDEWAYS_COST * sideways
        if up is None:
            cost += _Z_UP_COSTS[found.frame] * z_up
            cost += _OFF_THE_GROUND_COST * bool(grounded[1 - z_up] and not grounded[int(z_up)])
        scales: list[tuple[str | None, float, float]] = [(units, UNITS[units], 0.0)] if units else []
        if not units:
            limits = CATEGORIES[category]
            usual = math.sqrt(math.hypot(*limits.smallest) * math.hypot(*limits.largest))
            scales = [(unit, UNITS[unit], unusual) for unit, unusual in _UNIT_COSTS.items()]
            scales.append((None, usual / math.hypot(*size), _NO_UNIT_COST))
        for unit, scale, unusual in scales:
            width, depth, height = (size * scale).tolist()
            total = cost + unusual + misfit((width, depth, height), category)
            readings.append(_Reading(total, category, unit, scale, z_up, sideways))
    return readings


def _plain_reading(found: Found, units: str | None, up: str | None) -> _Reading:
    """With no category to go by: the first unit in which it would fit into a room."""
    unit = units or next((unit for unit in ("m", "cm") if max(found.mesh.size) * UNITS[unit] <= 4), "mm")
    return _Reading(0.0, None, unit, UNITS[unit], z_up=up == "z")


def _front(mesh: Mesh, reading: _Reading) -> str:
    """The side that a seat or a bed faces: away from where its highest parts are."""
    if reading.category not in _WITH_BACKS:
        return "right" if reading.sideways else "front"
    a, b, c = mesh.fitted((1.0, 1.0, 1.0)).vertices[mesh.triangles].transpose(1, 0, 2)
    centres, areas = (a + b + c) / 3, np.linalg.norm(np.cross(b - a, c - a), axis=1)
    weights = areas * (centres[:, 2] > 0.8)
    x, y = (weights @ centres[:, :2]) / max(weights.sum(), 1e-12)
    if reading.sideways or abs(x) > max(0.25, 2 * abs(y)):
        return "left" if x > 0 else "right"
    return "back" if y < -0.15 else "front"
