"""Each function fills a job's source folder from its count and seed."""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import TYPE_CHECKING

import roomsmith

from . import Job, in_blender

if TYPE_CHECKING:
    from roomsmith.core.room import Room

_APART = 12  # metres between a scene's floors


def nothing(job: Job) -> None:
    pass


def floors(job: Job) -> None:
    import numpy as np

    from roomsmith.layout.floors import random_floor

    rng = np.random.default_rng(job.seed)
    roomsmith.write_rooms((random_floor(rng) for _ in range(job.count)), job.rooms)


def rooms(job: Job) -> None:
    from scene import generated_rooms

    roomsmith.write_rooms(generated_rooms(job.count, job.seed), job.rooms)


def faulty_rooms(job: Job) -> None:
    import numpy as np
    from layout import disturbed
    from scene import generated_rooms

    def faulty() -> Iterator["Room"]:
        rng = np.random.default_rng(job.seed)
        for room in generated_rooms(job.count, job.seed):
            tries = (disturbed(room, 0, rng) for _ in range(30))
            yield next((changed for changed in tries if not roomsmith.check(changed).valid), room)

    roomsmith.write_rooms(faulty(), job.rooms)


def bare_scene(job: Job) -> None:
    """Selected floors, and the rooms that the add-on reads from them."""
    import bpy
    import numpy as np
    from addon import SIZES

    from roomsmith.blender.editor.drafting import add_floor

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    rng, made = np.random.default_rng(job.seed), []
    for number, kind in enumerate(islice(cycle(SIZES), job.count)):
        bpy.context.scene.cursor.location.x = _APART * number
        width, depth = SIZES[kind] * rng.uniform(0.9, 1.3, 2)
        made.append(add_floor(kind, width, depth, l_shaped=rng.random() < 0.4))
    bpy.context.view_layer.update()
    for floor in made:
        floor.select_set(True)
    roomsmith.write_rooms((survey.room for survey in in_blender.surveys()), job.rooms)
    bpy.ops.wm.save_as_mainfile(filepath=str(job.scene))


def faulty_scene(job: Job) -> None:
    """Furnished, with each room's first piece pushed backwards."""
    import bpy
    from mathutils import Matrix

    bare_scene(job)
    in_blender.enable_addon()
    bpy.ops.roomsmith.generate_room(seed=job.seed)
    for thing in bpy.data.objects:
        if thing.name.startswith("000_"):
            thing.matrix_world @= Matrix.Translation((0, 0.4, 0))
    bpy.ops.wm.save_as_mainfile(filepath=str(job.scene))


def assets(job: Job) -> None:
    import numpy as np
    import trimesh

    from roomsmith.core.categories import CATEGORIES
    from roomsmith.furniture.assets import asset_ids, native_size
    from roomsmith.furniture.build import build_model

    rng = np.random.default_rng(job.seed)
    for number, category in enumerate(rng.choice(list(CATEGORIES), job.count)):
        asset = str(rng.choice(asset_ids(category)))
        model = build_model(asset, native_size(asset), None)
        y_up = model.vertices[:, (0, 2, 1)] * (1, 1, -1)
        trimesh.Trimesh(y_up, model.triangles, process=False).export(job.source / f"{category}_{number}.glb")


def frames(job: Job) -> None:
    """Views of one room."""
    from roomsmith.dataset.run import Settings, make_dataset

    settings = Settings(job.seed, job.count, quality="draft", types=("living_room",), labels="exact")
    make_dataset(job.source, settings, count=1)
