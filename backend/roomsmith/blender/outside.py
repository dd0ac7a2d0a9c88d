"""The view from the windows.

A sheet behind each window shows a panorama by the direction from which it is seen, so the view lies at
infinity, yet needs no change to the scene's world and no space between the rooms of a flat.
"""

import bpy
import numpy as np

from .materials import add_node, image_of, node_material, set_surface, shared
from .partitions import Partition

WIDTH, HEIGHT = 1536, 768
VARIANTS = 4
BRIGHTNESS = {"day": 2.0, "night": 0.5}


def outside_mesh(partitions: list[Partition], time: str, variant: int) -> bpy.types.Mesh | None:
    corners = []
    for wall in partitions:
        cos, sin, y = np.cos(wall.yaw), np.sin(wall.yaw), -wall.thickness
        for gap in wall.gaps:
            if gap.kind == "window" and not gap.shared:
                (left, right), (low, high) = gap.xs, gap.zs
                sheet = ((right, low), (left, low), (left, high), (right, high))
                corners += [(wall.x + x * cos - y * sin, wall.y + x * sin + y * cos, z) for x, z in sheet]
    if not corners:
        return None
    mesh = bpy.data.meshes.new("Outside")
    mesh.from_pydata(corners, [], np.arange(len(corners)).reshape(-1, 4).tolist())
    key = f"{time}/{variant % VARIANTS}"
    mesh.materials.append(shared(bpy.data.materials, "outside", key, lambda name: _material(name, key)))
    return mesh


def _material(name: str, key: str) -> bpy.types.Material:
    material = node_material(name)
    geometry = add_node(material, "NewGeometry", (-700, 0), {}).outputs
    ahead = add_node(material, "VectorMath", (-500, 0), {0: geometry["Incoming"], 1: (-1, -1, -1)})
    ahead.operation = "MULTIPLY"
    picture = add_node(material, "TexEnvironment", (-300, 0), {"Vector": ahead.outputs[0]})
    picture.image = image_of("outside", panorama, key)
    strength = BRIGHTNESS[key.partition("/")[0]]
    glow = add_node(material, "Emission", (0, 0), {"Color": picture.outputs["Color"], "Strength": strength})
    clear = add_node(material, "BsdfTransparent", (0, -200), {})  # from outside, one looks in
    inputs = {0: geometry["Backfacing"], 1: glow.outputs[0], 2: clear.outputs[0]}
    set_surface(material, add_node(material, "MixShader", (300, 0), inputs))
    return material


def _noise(rng: np.random.Generator, cells: tuple[int, int], octaves: int) -> np.ndarray:
    """(HEIGHT, WIDTH) smooth noise about 0 that wraps round."""
    total = np.zeros((HEIGHT, WIDTH), np.float32)
    for octave in range(octaves):
        field = rng.standard_normal((cells[0] << octave, cells[1] << octave), np.float32) * 0.6**octave
        for axis, size in enumerate((HEIGHT, WIDTH)):
            share, cell = np.modf(np.arange(size, dtype=np.float32) * field.shape[axis] / size)
            before, after = (field.take(cell.astype(int) + step, axis, mode="wrap") for step in (0, 1))
            field = before + (after - before) * np.expand_dims(share, 1 - axis)
        total += field
    return total


def panorama(key: str) -> np.ndarray:
    """(HEIGHT, WIDTH, 3) uint8 sRGB: sky, houses and trees all round, for a key such as "day/2"."""
    time, variant = key.split("/")
    rng, night = np.random.default_rng(int(variant)), time == "night"
    degrees = np.linspace(90, -90, HEIGHT, dtype=np.float32)[:, None]
    tint = np.array((0.1, 0.12, 0.18) if night else (1, 1, 1), np.float32)

    sky = np.array([(0.9, 0.93, 0.96), (0.45, 0.64, 0.92)], np.float32)
    canvas = sky[0] + (sky[1] - sky[0]) * np.clip(degrees / 35, 0, 1)[..., None] ** 0.7
    clouds = np.clip(0.7 * _noise(rng, (24, 16), 4) + rng.uniform(-0.2, 0.5), 0, 1)[..., None]
    canvas = (canvas + (0.97 - canvas) * clouds) * tint * (2 if night else 1)
    canvas[HEIGHT // 2 :] = np.multiply((0.5, 0.53, 0.46), tint)

    for _ in range(14 + 14 * (int(variant) % 2)):
        _paint_house(canvas, rng, tint, night)

    leaves, crowns = _noise(rng, (96, 192), 3), _noise(rng, (12, 24), 3)
    for color, height in (((0.4, 0.46, 0.39), -1), ((0.31, 0.37, 0.25), -9)):
        crowns = np.roll(crowns, WIDTH // 3, axis=1)
        covered = degrees < height + 7 * crowns + 1.2 * leaves
        canvas[covered] = (1 + 0.24 * leaves[covered] - 0.08 * crowns[covered])[:, None] * (color * tint)
    return (np.clip(canvas, 0, 1) * 255).astype(np.uint8)


def _paint_house(canvas: np.ndarray, rng: np.random.Generator, tint: np.ndarray, night: bool) -> None:
    bay, bays, storeys = int(rng.integers(8, 14)), int(rng.integers(4, 9)), int(rng.integers(6, 11))
    left, foot = int(rng.integers(WIDTH - bay * bays)), HEIGHT // 2 + 5 * bay
    house = canvas[foot - bay * storeys : foot, left : left + bay * bays]
    finish = rng.choice([(0.8, 0.77, 0.7), (0.66, 0.5, 0.43), (0.7, 0.71, 0.72), (0.82, 0.74, 0.6)])
    house[:] = finish * rng.uniform(0.8, 1) * tint
    house[:2] *= 0.6
    panes = rng.uniform(0.7, 1.2, (storeys, bays, 1)) * (0.36, 0.42, 0.48) * tint
    if night:
        panes[rng.random((storeys, bays)) < 0.3] = (0.95, 0.8, 0.5)
    for row in range(bay // 3 + 1, bay - 1):
        for column in range(bay // 4, bay - bay // 4):
            house[row::bay, column::bay] = panes
