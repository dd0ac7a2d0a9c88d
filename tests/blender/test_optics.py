import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from roomsmith.blender.frames import Rig
from roomsmith.blender.meshes import placement
from roomsmith.blender.optics import place_camera, view_of
from roomsmith.core.errors import InputError


@pytest.fixture
def camera(empty):
    thing = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    thing.data.lens = thing.data.sensor_width = 36
    empty.collection.objects.link(thing)
    return thing


def project(view, point):
    x, y, z = view.K @ (view.world_to_camera @ (*point, 1))[:3]
    return x / z, y / z


@pytest.mark.parametrize(("size", "centre"), [((640, 480), (319.5, 239.5)), ((480, 640), (239.5, 319.5))])
def test_intrinsics_are_in_pixels_with_centres_at_whole_numbers(camera, size, centre):
    expected = [[640, 0, centre[0]], [0, 640, centre[1]], [0, 0, 1]]
    np.testing.assert_allclose(view_of(camera, size, np.eye(4)).K, expected)


def test_pose_has_opencv_axes_and_follows_a_moved_camera(camera):
    view = view_of(camera, (640, 480), np.eye(4))
    np.testing.assert_allclose(view.world_to_camera, np.diag([1, -1, -1, 1]))
    assert project(view, (0.5, 0.25, -2)) == pytest.approx((479.5, 159.5))
    camera.location = (1, 2, 3)
    assert project(view_of(camera, (640, 480), np.eye(4)), (1.5, 2.25, 1)) == pytest.approx((479.5, 159.5))


@pytest.mark.parametrize("fit", ["AUTO", "HORIZONTAL", "VERTICAL"])
@pytest.mark.parametrize("size", [(64, 48), (48, 80)])
def test_a_read_camera_projects_as_blender_does(empty, camera, fit, size):
    camera.data.sensor_fit, camera.data.shift_x, camera.data.shift_y = fit, 0.1, -0.2
    camera.location, camera.rotation_euler, camera.scale = (1, -2, 1), (1.2, 0.1, 0.4), (2, 2, 2)
    empty.render.resolution_x, empty.render.resolution_y = size
    view = view_of(camera, size, np.eye(4))
    u, v, _ = world_to_camera_view(empty, camera, Vector((0.3, 1, 0.4)))
    assert project(view, (0.3, 1, 0.4)) == pytest.approx(
        (u * size[0] - 0.5, (1 - v) * size[1] - 0.5), abs=1e-3
    )


def test_a_placed_camera_reads_back_in_a_turned_scene_of_centimetres(camera, level_view):
    matrix = placement(300, -200, 50, 0.5) @ np.diag([100, 100, 100, 1])
    view = level_view((1, 2, 1.5), intrinsics=(50, 50, 40, 20))
    place_camera(camera, view, matrix)
    read = view_of(camera, view.size, matrix)
    np.testing.assert_allclose(read.K, view.K, atol=1e-4)
    np.testing.assert_allclose(read.world_to_camera, view.world_to_camera, atol=1e-5)


def test_an_orthographic_camera_is_refused_by_name(camera):
    camera.data.type = "ORTHO"
    with pytest.raises(InputError, match="'Camera' is not a perspective"):
        view_of(camera, (64, 48), np.eye(4))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"preset": "robbot"}, "Did you mean 'robot'"),
        ({"size": (20_000, 20_000)}, "100 megapixels"),
        ({"intrinsics": (0.9, 1.2, 0.5, 0.5)}, "in pixels"),
        ({"intrinsics": (float("nan"), 500, 320, 240)}, "in pixels"),
    ],
)
def test_a_rig_that_cannot_be_rendered_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        Rig(**options)
