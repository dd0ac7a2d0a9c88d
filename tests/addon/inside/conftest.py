"""Installs the zip. These tests use the operators as a user's script would, and need only bpy and pytest."""

import os
import sys

import bpy
import numpy as np
import pytest

MODULE = "bl_ext.user_default.roomsmith"


@pytest.fixture(scope="session", autouse=True)
def addon():
    zip_file = os.environ["ROOMSMITH_TEST_ZIP"]
    bpy.ops.extensions.package_install_files(filepath=zip_file, repo="user_default", enable_on_install=True)
    assert sys.modules["roomsmith"].__file__.startswith(os.environ["BLENDER_USER_RESOURCES"])
    return sys.modules[MODULE]


@pytest.fixture
def preferences():
    return bpy.context.preferences.addons[MODULE].preferences


class Scene:
    def mesh(self, name, points, faces, **attributes):
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata([(*point, 0)[:3] for point in points], [], faces)
        thing = bpy.data.objects.new(name, mesh)
        bpy.context.scene.collection.objects.link(thing)
        for key, value in attributes.items():
            setattr(thing, key, value)
        return thing

    def floor(self, corners=((0, 0), (4, 0), (4, 3), (0, 3)), name="Plan", **attributes):
        floor = self.mesh(name, corners, [list(range(len(corners)))], **attributes)
        self.select(floor)
        return floor

    def cube(self, name, location, size):
        bpy.ops.mesh.primitive_cube_add(size=1, location=location, scale=size)
        bpy.context.object.name = name
        return bpy.context.object

    def select(self, *things):
        bpy.context.view_layer.update()
        for thing in bpy.context.view_layer.objects:
            thing.select_set(thing in things)
        bpy.context.view_layer.objects.active = things[0] if things else None

    def pieces(self, *endings):
        found = [thing for thing in bpy.context.scene.objects if "roomsmith_category" in thing]
        found = [thing for thing in found if thing["roomsmith_category"].endswith(endings or "")]
        return sorted(found, key=lambda thing: thing.name)

    def points(self, thing):
        bpy.context.view_layer.update()
        points = np.empty(3 * len(thing.data.vertices), np.float32)
        thing.data.vertices.foreach_get("co", points)
        matrix = np.array(thing.matrix_world)
        return points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]

    def layout(self, things=None):
        bpy.context.view_layer.update()
        things = self.pieces() if things is None else things
        return [(t.name, t.get("roomsmith_asset"), np.round(t.matrix_world, 3).tolist()) for t in things]

    def blocks(self):
        kinds = ("objects", "meshes", "materials", "images", "lights", "cameras", "collections", "scenes")
        return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}


@pytest.fixture
def scene():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return Scene()


@pytest.fixture
def notes(addon):
    """What the last operator reported."""
    return lambda: "\n".join(text for _, text in addon.state.notes)
