"""Daylight and lamps. Every light costs noise, so there are few, and each shines straight into the room."""

import math
from collections.abc import Sequence, Set

import bpy
import numpy as np
from mathutils import Vector

from ..core.room import Room
from ..core.walls import outline, signed_area
from ..furniture.dice import Dice
from ..furniture.model import Bulb, Color
from . import marks, plan
from .joinery import glazing_depth
from .materials import add_node, clear_nodes, set_surface
from .meshes import add_object, placement
from .optics import units_per_metre
from .partitions import Gap, Partition

WATTS_PER_AREA = 0.9  # for each m² of floor, wall and ceiling: well exposed at Blender's default exposure
BRIGHTEST_WINDOW = 60.0  # watts for each m² of it; a room that needs more gets its lamps switched on
FILL_SPACING = 4.5  # metres between the unseen ceiling lights of a room with too few lamps
DAYLIGHT = (0.93, 0.97, 1.0)
SUNLIGHT = (1.0, 0.9, 0.76)
LAMPLIGHT = (1.0, 0.87, 0.72)
FILL_LIGHT = (1.0, 0.93, 0.84)


def _windows(partitions: list[Partition]) -> list[tuple[Partition, Gap]]:
    return [
        (wall, gap) for wall in partitions for gap in wall.gaps if gap.kind == "window" and not gap.shared
    ]


def watts_needed(room: Room, partitions: list[Partition]) -> float:
    floor = sum(map(signed_area, outline(room)))
    return WATTS_PER_AREA * (2 * floor + room.ceiling * sum(wall.length for wall in partitions))


def daylight_watts(room: Room, partitions: list[Partition]) -> float:
    """What the windows can give by day."""
    area = sum(gap.width * gap.height for _, gap in _windows(partitions))
    return min(watts_needed(room, partitions), BRIGHTEST_WINDOW * area)


def _add_light(
    collection: bpy.types.Collection, name: str, kind: str, watts: float, color: Color, matrix: np.ndarray
) -> bpy.types.Object:
    light, scale = bpy.data.lights.new(name, kind), units_per_metre(matrix)
    light.energy, light.color = watts * scale**2, color
    thing = add_object(collection, name, light, matrix @ np.diag([1 / scale] * 3 + [1]))
    thing[marks.PART] = "light"
    thing.visible_camera = thing.visible_transmission = False
    return thing


def _add_panel(
    collection: bpy.types.Collection,
    name: str,
    watts: float,
    color: Color,
    frame: np.ndarray,
    direction: Sequence[float],
    size: tuple[float, float],
) -> bpy.types.Object:
    turn = np.array(Vector(direction).to_track_quat("-Z", "Y").to_matrix().to_4x4())
    thing = _add_light(collection, name, "AREA", watts, color, frame @ turn)
    thing.data.shape = "RECTANGLE"
    thing.data.size, thing.data.size_y = (side * units_per_metre(frame) for side in size)
    return thing


def add_daylight(
    collection: bpy.types.Collection, room: Room, partitions: list[Partition], matrix: np.ndarray
) -> None:
    """A light inside each window's glass, and on some days the sun through the largest."""
    windows, dice = _windows(partitions), Dice(f"daylight {room.style}")
    if not windows:
        return
    mirrored = any(piece.kind == "mirror" for piece in room.objects)
    per_area = daylight_watts(room, partitions) / sum(gap.width * gap.height for _, gap in windows)
    for wall, gap in windows:
        frame = _window_frame(wall, gap, 0.03 - glazing_depth(wall), matrix)
        watts = per_area * gap.width * gap.height
        panel = _add_panel(collection, "Daylight", watts, DAYLIGHT, frame, (0, 1, 0), (gap.width, gap.height))
        if mirrored:
            _hide_from_mirrors(panel.data)

    wall, gap = max(windows, key=lambda window: window[1].width * window[1].height)
    if dice.chance(0.55) and gap.space > 3:
        # A parallel beam, since a real sun would shine on the user's whole scene.
        rise, side = math.radians(dice.between(25, 48)), math.radians(dice.between(-40, 40))
        beam = np.array([math.sin(side) * math.cos(rise), math.cos(side) * math.cos(rise), -math.sin(rise)])
        size = (
            gap.width * math.cos(side),
            gap.height * math.cos(rise) + gap.width * abs(math.sin(side) * math.sin(rise)),
        )
        frame = _window_frame(wall, gap, 0, matrix) @ placement(
            *(-(0.6 + gap.width / 2 + gap.height / 2) * beam)
        )
        sun = _add_panel(collection, "Sun", 9 * size[0] * size[1], SUNLIGHT, frame, beam.tolist(), size)
        sun.data.spread, sun.visible_glossy = math.radians(2), False


def _hide_from_mirrors(light: bpy.types.Light) -> None:
    """So that they show the window and its view. A light with nodes is slower."""
    clear_nodes(light, "Light")
    sharp = add_node(light, "LightPath", (-400, 0), {}).outputs["Is Singular Ray"]
    strength = add_node(light, "Math", (-200, 0), {0: 1.0, 1: sharp}, operation="SUBTRACT")
    set_surface(light, add_node(light, "Emission", (0, 0), {"Strength": strength.outputs[0]}))


def _window_frame(wall: Partition, gap: Gap, inward: float, matrix: np.ndarray) -> np.ndarray:
    return (
        matrix @ placement(wall.x, wall.y, 0, wall.yaw) @ placement(sum(gap.xs) / 2, inward, sum(gap.zs) / 2)
    )


def add_bulbs(collection: bpy.types.Collection, lamp: bpy.types.Object, bulbs: Sequence[Bulb]) -> None:
    matrix = np.array(lamp.matrix_world)
    scale = units_per_metre(matrix)
    for bulb in bulbs:
        thing = _add_light(collection, "Bulb", "POINT", bulb.watts, LAMPLIGHT, matrix)
        thing.data.shadow_soft_size = bulb.radius * scale
        thing.parent, thing.location = lamp, bulb.position
        thing.rotation_euler, thing.scale = (0, 0, 0), [1 / scale] * 3


def is_bulb(thing: bpy.types.Object) -> bool:
    return (
        thing.type == "LIGHT"
        and thing.parent is not None
        and marks.CATEGORY in thing.parent
        and marks.MADE in thing
    )


def balance_lamps(
    collection: bpy.types.Collection,
    kept: Set[bpy.types.Object],
    room: Room,
    watts: float,
    matrix: np.ndarray,
) -> None:
    """Makes the new bulbs give `watts`, as far as is believable, and unseen lights the rest."""
    scale = units_per_metre(matrix)
    lamps = list(filter(is_bulb, collection.objects))
    bulbs, needed = [thing.data for thing in lamps if thing not in kept], watts
    watts -= sum(thing.data.energy for thing in lamps if thing in kept) / scale**2
    given = sum(bulb.energy for bulb in bulbs) / scale**2
    factor = min(max(1.3 * watts / given, 0.3), 1.3) if given else 0  # shades swallow some
    for bulb in bulbs:
        bulb.energy *= factor
    missing = watts - factor * given
    if missing < 0.3 * needed:
        return
    spots = _fill_spots(room)
    for x, y, side in spots:
        frame = matrix @ placement(x, y, room.ceiling - 0.02)
        panel = _add_panel(
            collection, "Fill", missing / len(spots), FILL_LIGHT, frame, (0, 0, -1), (side, side)
        )
        panel.visible_glossy = False


def _fill_spots(room: Room) -> list[tuple[float, float, float]]:
    """Open places on the ceiling, from the room's middle, each with the side of a panel that fits there."""
    points, room_to_spare = plan.open_places(room)
    spots: list[tuple[float, float, float]] = []
    for (x, y), spare in zip(points.tolist(), room_to_spare, strict=True):
        if spare > 0.4 * room_to_spare.max() and all(
            math.dist((x, y), spot[:2]) > FILL_SPACING for spot in spots
        ):
            spots.append((x, y, min(spare, 1.0)))
    return spots
