"""Each feature on an open scene: as an operator, as an example script, and as Python with no backend."""

import runpy
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import roomsmith

from . import FRAME, VIEWS, Job, in_python

if TYPE_CHECKING:
    from roomsmith.blender.editor.survey import Survey

SCRIPTS = Path(__file__).parents[2]
_REACH = 0.6  # metres around the 3D cursor


@cache
def install_addon(folder: Path) -> None:
    import bpy

    build = [sys.executable, str(SCRIPTS / "build_addon.py"), "-o", str(folder)]
    extension = subprocess.check_output(build, text=True).strip()
    bpy.ops.extensions.package_install_files(filepath=extension, repo="user_default", enable_on_install=False)


@cache
def enable_addon() -> Any:
    """Gives Roomsmith's operators."""
    import bpy  # isort: skip (it brings addon_utils)
    import addon_utils
    from addon import MODULE

    addon_utils.enable(MODULE, default_set=True)
    return bpy.ops.roomsmith


def open_scene(job: Job) -> None:
    import bpy

    if job.scene.exists():
        bpy.ops.wm.open_mainfile(filepath=str(job.scene))
    evaluate_scene()


def open_sidebar(job: Job) -> None:
    enable_addon()
    open_scene(job)


def evaluate_scene() -> None:
    import bpy

    bpy.context.view_layer.update()


def surveys() -> list["Survey"]:
    """The rooms of the selected floors, as they now stand."""
    import bpy

    from roomsmith.blender.editor.focus import targets_of
    from roomsmith.blender.editor.things import gather

    targets, things = targets_of(bpy.context.selected_objects, editing=True)[0], gather()
    return [target.survey(things) for target in targets]


def generate(job: Job) -> None:
    """Furnishes a room file and builds what the button builds. It reads no floor from the scene."""
    from roomsmith.blender.editor.actions import Order
    from roomsmith.blender.scene import build_room

    for room in in_python.furnished(job):
        build_room(room, shell=Order().shell, surroundings=False)
    evaluate_scene()


def generate_file(job: Job) -> None:
    import bpy

    open_scene(job)
    generate(job)
    bpy.ops.wm.save_as_mainfile(filepath=str(job.out), copy=True)


def check(job: Job) -> None:
    import bpy

    offenders: set[int | None] = set()
    for survey in surveys():
        report = roomsmith.check(survey.room)
        offenders |= {survey.owners[index] for fault in report.violations for index in fault.objects}
        offenders |= {survey.owners[odd.object] for odd in report.odd}
    for thing in bpy.context.view_layer.objects:
        thing.select_set(thing.session_uid in offenders)
    evaluate_scene()


def fix(job: Job) -> None:
    from roomsmith.blender.editor.placing import change

    furnisher = roomsmith.Furnisher()
    for survey in surveys():
        change(survey, furnisher.fix(survey.room, job.seed), {})
    evaluate_scene()


def suggest(job: Job) -> None:
    from roomsmith.blender.editor import focus, placing
    from roomsmith.blender.editor.things import gather

    corners = focus.around_cursor(_REACH)
    target = focus.target_at(corners.mean(axis=0), focus.all_targets())
    survey, points = target.survey(gather()), target.site.local(corners)[:, :2]
    room = roomsmith.Furnisher().add(survey.room, None, job.seed, (*points.min(axis=0), *points.max(axis=0)))
    if len(room.objects) > len(survey.owners):
        placing.add(target, survey, room, {})
    evaluate_scene()


def press(name: str, job: Job) -> None:
    """The operator takes the seed from the panel."""
    import bpy

    bpy.context.scene.roomsmith.seed = job.seed
    getattr(bpy.ops.roomsmith, name)()
    evaluate_scene()


def press_add_library(job: Job) -> None:
    import bpy
    from addon import MODULE

    bpy.ops.roomsmith.add_library(path=str(job.source))
    job.out.symlink_to(bpy.context.preferences.addons[MODULE].preferences.libraries[-1].index)


def press_render_dataset(job: Job) -> None:
    frames = {"views": VIEWS, "size": FRAME, "quality": "draft", "labels": "exact"}
    enable_addon().render_dataset(folder=str(job.out), source="NEW", count=job.count, seed=job.seed, **frames)


def press_annotate(job: Job) -> None:
    """Its report is all that tells what it has found."""
    from addon import MODULE

    summaries = []
    for image in job.images:
        enable_addon().annotate(image=str(image))
        summaries.append(sys.modules[MODULE].state.notes[-1][1])
    found = sum(int(word) for summary in summaries for word in summary.split() if word.isdigit())
    job.out.write_text(f'{{"annotations": {[0] * found}}}')


def run_example(line: str, job: Job) -> None:
    """As `blender --background SCENE --python EXAMPLE -- OPTIONS` does."""
    import bpy

    open_sidebar(job)
    bpy.context.scene.roomsmith.seed = job.seed
    name, *options = (word.format(job=job) for word in line.split())
    sys.argv = [name, "--", *options]
    runpy.run_path(str(SCRIPTS / "examples" / name))
    evaluate_scene()
