"""Renders many assets side by side in one picture, each seen from the front left and a little above."""

import math
from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Matrix

from ..core.categories import Size
from ..core.library import UserAsset
from ..furniture.build import build_model
from ..furniture.styles import style_name
from .cycles import assign, can_denoise
from .devices import choose_device, use_device
from .meshes import mesh_of
from .quiet import quiet
from .user_assets import user_mesh

_POSE = Matrix.Rotation(math.radians(20), 3, "X") @ Matrix.Rotation(math.radians(28), 3, "Z")
_FILL = np.array([0.9, 0.76])  # of a cell's width and height; captions go below


def draw_grid(
    assets: Sequence[tuple[UserAsset | str, Size]],
    columns: int,
    cell: int,
    path: Path,
    style: str | None,
    device: str,
) -> None:
    """Writes a PNG with a clear background. Empties the open file.

    Each built-in asset gets a palette of its own, from `style` or else from any.
    """
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, rows = bpy.context.scene, math.ceil(len(assets) / columns)
    with quiet():
        use_device(scene, choose_device(device))
    # The camera looks along +Y at cells of 1 × 1. The assets are turned, so all are seen and lit alike.
    for number, (asset, size) in enumerate(assets):
        mesh = (
            mesh_of(asset, build_model(asset, size, style_name(style, number)))
            if isinstance(asset, str)
            else user_mesh(asset, size)
        )
        points = np.empty(3 * len(mesh.vertices), dtype=np.float32)
        mesh.vertices.foreach_get("co", points)
        seen = (points.reshape(-1, 3) @ np.array(_POSE).T)[:, [0, 2]]
        scale = float((_FILL / np.ptp(seen, axis=0)).min())
        x, z = scale * (seen.min(axis=0) + seen.max(axis=0)) / 2
        row, column = divmod(number, columns)
        place = Matrix.Translation((column + 0.5 - x, 0, -row - 0.43 - z))
        _add(scene, mesh).matrix_world = place @ (_POSE * scale).to_4x4()
    scene.camera = _add(scene, bpy.data.cameras.new("Camera"))
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", max(columns, rows)
    scene.camera.location, scene.camera.rotation_euler = (columns / 2, -10, -rows / 2), (math.pi / 2, 0, 0)
    _light(scene)
    scene.render.engine = "CYCLES"
    assign(scene.cycles, samples=8 if can_denoise() else 32, diffuse_bounces=1, use_light_tree=False)
    assign(scene.cycles, use_denoising=can_denoise(), denoising_prefilter="FAST", denoising_quality="FAST")
    scene.view_settings.view_transform = "Standard"
    scene.render.film_transparent = True
    scene.render.resolution_x, scene.render.resolution_y = columns * cell, rows * cell
    scene.render.filepath = str(path)
    with quiet():
        bpy.ops.render.render(write_still=True)


def _add(scene: bpy.types.Scene, data: bpy.types.ID) -> bpy.types.Object:
    obj = bpy.data.objects.new(data.name, data)
    scene.collection.objects.link(obj)
    return obj


def _light(scene: bpy.types.Scene) -> None:
    scene.world = bpy.data.worlds.new("World")
    scene.world.color = (0.42, 0.42, 0.42)
    if scene.world.node_tree is not None:  # since Blender 5, every world has nodes
        scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.42, 0.42, 0.42, 1)
    sun = _add(scene, bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.angle = 2.6, math.radians(15)
    sun.rotation_euler = Euler((math.radians(48), 0, math.radians(-18)))
