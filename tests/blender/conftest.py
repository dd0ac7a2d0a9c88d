from dataclasses import replace

import bpy
import numpy as np
import pytest

from roomsmith.blender.frames import RenderSettings, View
from roomsmith.blender.render import Renderer
from roomsmith.blender.studio import empty_scene
from roomsmith.core.categories import ROOM_TYPES
from roomsmith.furniture.styles import style_name
from roomsmith.layout.floors import random_floor
from roomsmith.layout.teacher import teach
from roomsmith.library.catalogue import Catalogue


@pytest.fixture
def empty():
    """The scene of a new, empty file."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return empty_scene()


@pytest.fixture(scope="session")
def furnished():
    """A furnished room for each number, the room types in turn."""

    def make(number):
        rng = np.random.default_rng(number)
        room = teach(random_floor(rng, ROOM_TYPES[number % len(ROOM_TYPES)]), rng, Catalogue())
        return replace(room, style=style_name(None, number))

    return make


@pytest.fixture(scope="session")
def level_view():
    """A view along +Y from a point."""

    def make(position, size=(64, 48), intrinsics=None):
        fx, fy, cx, cy = intrinsics or (size[0], size[0], (size[0] - 1) / 2, (size[1] - 1) / 2)
        pose = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]], float)
        pose[:3, 3] = -pose[:3, :3] @ position
        return View(size, np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float), pose)

    return make


@pytest.fixture(scope="session")
def shoot():
    def render(built, view, **settings):
        with Renderer(built, RenderSettings(**{"quality": "draft", "threads": 1, **settings})) as renderer:
            return renderer.render(view)

    return render


@pytest.fixture(scope="session")
def block_counts():
    def count():
        kinds = "objects meshes materials images lights cameras collections scenes worlds"
        return {kind: len(getattr(bpy.data, kind)) for kind in kinds.split()}

    return count
