"""Between a view, in OpenCV's conventions and the room's coordinates, and a Blender camera."""

import bpy
import numpy as np
from mathutils import Matrix

from ..core.errors import InputError
from .frames import View

FLIP = np.diag([1.0, -1.0, -1.0, 1.0])  # Blender's cameras look along -Z, with Y up
SENSOR = 36.0  # millimetres
NEAREST, FARTHEST = 0.02, 2000.0  # metres


def units_per_metre(matrix: np.ndarray) -> float:
    """The scale of a matrix that takes a room into Blender's world."""
    return float(np.linalg.norm(matrix[:3, 0]))


def place_camera(camera: bpy.types.Object, view: View, matrix: np.ndarray) -> None:
    """Gives `camera` the view's pose and lens. Pixels that are not square also need `size_picture`."""
    (width, height), scale = view.size, units_per_metre(matrix)
    (fx, _, cx), (_, fy, cy) = view.K[:2]
    pose = matrix @ np.linalg.inv(view.world_to_camera) @ FLIP
    pose[:3, :3] /= scale
    camera.matrix_world = Matrix(pose.tolist())
    lens = camera.data
    lens.type, lens.sensor_fit, lens.sensor_width = "PERSP", "HORIZONTAL", SENSOR
    lens.lens = fx * SENSOR / width
    lens.shift_x = ((width - 1) / 2 - cx) / width
    lens.shift_y = (cy - (height - 1) / 2) * (fx / fy) / width
    lens.clip_start, lens.clip_end = NEAREST * scale, FARTHEST * scale


def place_panorama_camera(camera: bpy.types.Object, centre: np.ndarray, matrix: np.ndarray) -> None:
    """Equirectangular, with the world's +Y in the middle and its +Z at the top."""
    camera.matrix_world = Matrix.Translation(centre) @ Matrix.Rotation(np.pi / 2, 4, "X")
    lens, scale = camera.data, units_per_metre(matrix)
    lens.type, lens.panorama_type, lens.shift_x, lens.shift_y = "PANO", "EQUIRECTANGULAR", 0, 0
    lens.clip_start, lens.clip_end = NEAREST * scale, FARTHEST * scale


def size_picture(scene: bpy.types.Scene, view: View) -> None:
    render, tallness = scene.render, view.K[0, 0] / view.K[1, 1]
    render.resolution_x, render.resolution_y = view.size
    render.resolution_percentage = 100
    render.pixel_aspect_x, render.pixel_aspect_y = max(1 / tallness, 1), max(tallness, 1)


def view_of(camera: bpy.types.Object, size: tuple[int, int], matrix: np.ndarray) -> View:
    """What `camera` shows in a picture of this size, with square pixels."""
    lens, (width, height) = camera.data, size
    if lens.type != "PERSP":
        raise InputError(
            f"the camera {camera.name!r} is not a perspective one, so it has no intrinsics. "
            "Set its Type to Perspective, or leave it out."
        )
    fitted = {"AUTO": max(size), "HORIZONTAL": width, "VERTICAL": height}[lens.sensor_fit]
    focal = lens.lens * fitted / (lens.sensor_height if lens.sensor_fit == "VERTICAL" else lens.sensor_width)
    cx, cy = (width - 1) / 2 - lens.shift_x * fitted, (height - 1) / 2 + lens.shift_y * fitted

    bpy.context.view_layer.update()  # matrix_world is stale after a move
    pose = np.linalg.inv(matrix) @ np.array(camera.matrix_world) @ FLIP
    pose[:3, :3] /= np.linalg.norm(pose[:3, :3], axis=0)  # a camera's scale does not change its picture
    return View(size, np.array([[focal, 0, cx], [0, focal, cy], [0, 0, 1]]), np.linalg.inv(pose))
