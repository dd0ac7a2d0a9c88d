"""Uses the add-on with mouse and keyboard in a real Blender, checks what happens, and takes the manual's
screenshots. Exits 1 if a check fails.

    export BLENDER_USER_RESOURCES=$(mktemp -d) ROOMSMITH_PYTHON=<a Python that has Roomsmith>
    xvfb-run -a -s "-nocursor -screen 0 1400x900x24 -fbdir $BLENDER_USER_RESOURCES" \\
        blender --enable-event-simulate --python scripts/addon_in_window.py -- dist/*.zip docs/images
"""

import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Euler

MODULE = "bl_ext.user_default.roomsmith"
SCREEN = (1400, 900)
FIRST_BUTTON = 50  # pixels below the top of the sidebar
PATIENCE = 600  # seconds

Script = Iterator[None]  # yields whenever Blender should have a turn


def window() -> bpy.types.Window:
    return bpy.context.window_manager.windows[0]


def main_area() -> bpy.types.Area:
    return max(window().screen.areas, key=lambda area: area.width * area.height)


def region(kind: str) -> bpy.types.Region:
    return next(region for region in main_area().regions if region.type == kind)


def call(operator: Any, how: str = "INVOKE_DEFAULT", **properties: object) -> None:
    with bpy.context.temp_override(window=window(), area=main_area(), region=region("WINDOW")):
        operator(how, True, **properties)


def pause(turns: int = 4) -> Script:
    yield from [None] * turns


def until(condition: Callable[[], object]) -> Script:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "nothing happened"
        yield
    yield from pause()


def press(key: str, at: tuple[int, int] = (500, 300), **modifiers: Any) -> Script:
    for kind, value in (("MOUSEMOVE", "NOTHING"), (key, "PRESS"), (key, "RELEASE")):
        window().event_simulate(kind, value, x=at[0], y=at[1], **(modifiers if value == "PRESS" else {}))
        yield from pause(2)


def click_first_button() -> Script:
    sidebar = region("UI")
    spot = (sidebar.x + sidebar.width // 2, sidebar.y + sidebar.height - FIRST_BUTTON)
    window().event_simulate("MOUSEMOVE", "NOTHING", x=spot[0] - 3, y=spot[1])
    yield from pause()
    yield from press("LEFTMOUSE", spot)


def finished() -> Script:
    state = sys.modules[MODULE].state
    yield from until(lambda: not state.jobs)
    assert not [text for level, text in state.notes if level == "ERROR"], state.notes


def pieces(ending: str = "") -> list[bpy.types.Object]:
    found = (thing for thing in bpy.data.objects if "roomsmith_category" in thing)
    return [thing for thing in found if thing["roomsmith_category"].endswith(ending)]


def layout() -> list[tuple[str, tuple[float, ...]]]:
    return [(piece.name, tuple(piece.location)) for piece in pieces()]


def select(*things: bpy.types.Object) -> None:
    for thing in bpy.context.view_layer.objects:
        thing.select_set(thing in things)
    bpy.context.view_layer.objects.active = things[0] if things else None


def look_at(point: tuple[float, float, float], distance: float) -> None:
    view = main_area().spaces.active.region_3d
    view.view_location, view.view_distance = point, distance
    view.view_rotation = Euler((0.5, 0, 0.3)).to_quaternion()


def screenshot(path: Path) -> Script:
    """From Xvfb's own buffer, since Blender's screenshots are black under software OpenGL."""
    for area in window().screen.areas:
        area.tag_redraw()
    yield from pause(10)
    width, height = SCREEN
    raw = Path(os.environ["BLENDER_USER_RESOURCES"], "Xvfb_screen0").read_bytes()[-4 * width * height :]
    pixels = np.frombuffer(raw, np.uint8).reshape(height, width, 4)[::-1, :, [2, 1, 0, 3]] / np.float32(255)
    pixels[..., 3] = 1
    image = bpy.data.images.new("Screenshot", width, height)
    image.pixels.foreach_set(pixels.ravel())
    image.file_format = "JPEG"
    image.save(filepath=str(path), quality=85)
    bpy.data.images.remove(image)


def install(extension: str) -> Script:
    yield from press("ESC")  # the splash screen
    call(bpy.ops.extensions.package_install_files, "EXEC_DEFAULT", filepath=extension, repo="user_default")
    bpy.context.preferences.view.show_tooltips = False
    bpy.data.batch_remove(list(bpy.data.objects))
    space = main_area().spaces.active
    space.show_region_ui = True
    space.shading.color_type, space.shading.show_cavity = "TEXTURE", True
    space.overlay.show_extras = space.overlay.show_relationship_lines = False
    space.shading.studio_light = "paint.sl"
    yield from pause(8)
    region("UI").active_panel_category = "Roomsmith"


def generate_cancel_and_undo(folder: Path) -> Script:
    call(bpy.ops.roomsmith.add_floor, shape="L", width=5.5, depth=5)
    look_at((0.9, 0, 0.8), 11)
    state, before = sys.modules[MODULE].state, len(bpy.data.objects)
    yield from click_first_button()
    assert state.jobs, "the click started nothing"  # the backend is cold, so there is time to cancel
    yield from press("ESC")
    yield from finished()
    assert len(bpy.data.objects) == before and state.notes == [("INFO", "Cancelled")]

    yield from click_first_button()
    yield from finished()
    first = layout()
    assert pieces("_bed")
    yield from screenshot(folder / "addon-room.jpg")
    yield from press("Z", ctrl=True)
    assert len(bpy.data.objects) == before, "one undo step did not take the room away"
    yield from press("Z", ctrl=True, shift=True)
    assert layout() == first
    for _ in range(2):  # the second time, the pointer has not left the button
        earlier = pieces()[0].session_uid
        yield from click_first_button()
        yield from finished()
        assert layout() == first and pieces()[0].session_uid != earlier, "the click was lost"
    call(bpy.ops.roomsmith.next_variation)
    yield from finished()
    assert layout() != first
    yield from press("Z", ctrl=True)
    assert layout() == first


def add_and_check(folder: Path) -> Script:
    before = len(pieces("plant"))
    call(bpy.ops.roomsmith.choose_category, purpose="ADD")
    yield from pause()
    for letter in "plant":
        yield from press(letter.upper(), unicode=letter)
    yield from press("RET")
    yield from finished()
    assert len(pieces("plant")) == before + 1
    yield from press("Z", ctrl=True)
    assert len(pieces("plant")) == before

    moved = pieces("wardrobe") or pieces("dresser")
    moved[0].location.xy, moved[0].rotation_euler.z = (-1.6, -1.7), 0
    call(bpy.ops.roomsmith.check)
    yield from finished()
    assert moved[0].select_get()
    yield from screenshot(folder / "addon-check.jpg")


def undo_in_edit_mode(folder: Path) -> Script:
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections[1:]])
    call(bpy.ops.mesh.primitive_plane_add, "EXEC_DEFAULT", size=3)
    yield from press("TAB")
    yield from click_first_button()
    yield from finished()
    assert pieces() and bpy.data.objects["Plane"].mode == "EDIT"
    yield from press("Z", ctrl=True)
    assert not pieces() and bpy.data.objects["Plane"].mode == "EDIT", "one undo step left the room there"
    yield from press("Z", ctrl=True, shift=True)
    assert pieces()
    yield from press("TAB")


def furnish_a_flat(folder: Path) -> Script:
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections[1:]])
    plans: dict[str, tuple[Any, ...]] = {
        "Living Room": ((0, 0), (6, 4.5), [("window", 3, 0), ("door", 0, 3.6), ("passage", 6, 1.4)]),
        "Kitchen": ((6.12, 0), (3.2, 4.5), [("window", 7.7, 0)]),
        "Bedroom": ((0, 4.62), (4.6, 3.8), [("door", 3.8, 4.62), ("window", 2.3, 8.42)]),
        "Bathroom": ((4.72, 4.62), (2.2, 3.8), [("door", 5.4, 4.62)]),
        "Office": ((7.04, 4.62), (2.28, 3.8), [("door", 7.7, 4.62), ("window", 8.2, 8.42)]),
    }
    for name, ((x, y), (width, depth), openings) in plans.items():
        call(
            bpy.ops.mesh.primitive_plane_add,
            "EXEC_DEFAULT",
            size=1,
            location=(x + width / 2, y + depth / 2, 0),
        )
        floor = bpy.context.view_layer.objects.active
        floor.name, floor.scale = name, (width, depth, 1)
        for kind, *place in openings:
            bpy.context.scene.cursor.location.xy = place
            call(bpy.ops.roomsmith.add_opening, kind=kind)
    select(*(bpy.data.objects[name] for name in plans))
    bpy.context.scene.roomsmith.style = "scandinavian"
    look_at((6, 4.2, 0.8), 17.5)
    yield from click_first_button()
    yield from finished()
    assert pieces("sofa") and pieces("stove") and pieces("toilet")
    yield from screenshot(folder / "addon-flat.jpg")


def render_and_annotate(folder: Path) -> Script:
    select(bpy.data.objects["Living Room"])
    call(bpy.ops.roomsmith.generate_room, ceiling=True)
    yield from finished()
    call(bpy.ops.roomsmith.add_cameras, views=1, camera="person")
    yield from finished()
    data = Path(os.environ["BLENDER_USER_RESOURCES"], "dataset")
    options: dict[str, Any] = {"folder": str(data), "size": (480, 360), "labels": "exact"}
    call(bpy.ops.roomsmith.render_dataset, **options)
    yield from press("ESC")
    yield from finished()
    assert not data.exists()
    call(bpy.ops.roomsmith.render_dataset, **options)
    yield from finished()
    main_area().ui_type = "IMAGE_EDITOR"
    call(bpy.ops.roomsmith.annotate, image=str(data / "images" / "000000_00.png"))
    yield from finished()
    assert tuple(main_area().spaces.active.image.size) == (480, 360)
    main_area().spaces.active.show_region_ui = True
    yield from pause(8)
    region("UI").active_panel_category = "Roomsmith"
    call(bpy.ops.image.view_all, fit_view=True)
    yield from screenshot(folder / "addon-annotate.jpg")


def outlast_the_preferences(folder: Path) -> Script:
    """Set Up takes minutes, and the window that it was started in gets closed."""
    state = sys.modules[MODULE].state
    state.shut_down()
    call(bpy.ops.screen.userpref_show)
    yield from pause()
    other = bpy.context.window_manager.windows[-1]
    with bpy.context.temp_override(window=other):
        bpy.ops.roomsmith.start_backend("INVOKE_DEFAULT")
        bpy.ops.wm.window_close()
    assert state.jobs and len(bpy.context.window_manager.windows) == 1
    running = dict(state.jobs)
    call(bpy.ops.roomsmith.check)
    assert state.jobs == running, "a second job pushed in"
    yield from finished()
    assert state.backend_device()


def outlast_the_operator(folder: Path) -> Script:
    """A long run must not keep Blender from saving its recovery file."""
    addon: Any = sys.modules[MODULE]
    data = Path(os.environ["BLENDER_USER_RESOURCES"], "long")
    addon.tasks.LONG_SECONDS = 0
    options: dict[str, Any] = {
        "count": 1,
        "views": 1,
        "size": (64, 48),
        "quality": "draft",
        "labels": "exact",
    }
    call(bpy.ops.roomsmith.render_dataset, source="NEW", folder=str(data), **options)
    yield from until(lambda: not window().modal_operators)
    assert addon.state.jobs, "the run ended with its operator"
    yield from finished()
    assert (data / "report.html").exists()


def show_preferences(folder: Path) -> Script:
    state = sys.modules[MODULE].state
    state.shut_down()
    del os.environ["ROOMSMITH_PYTHON"]
    state.preferences().folder = "~/.roomsmith"
    main_area().ui_type = "PREFERENCES"
    yield from pause()
    bpy.context.preferences.active_section = "ADDONS"
    bpy.context.window_manager.addon_search = "Roomsmith"
    call(bpy.ops.preferences.addon_expand, "EXEC_DEFAULT", module=MODULE)
    yield from screenshot(folder / "addon-set-up.jpg")


def session(extension: str, folder: Path) -> Script:
    yield from install(extension)
    for part in (
        generate_cancel_and_undo,
        add_and_check,
        outlast_the_preferences,
        undo_in_edit_mode,
        furnish_a_flat,
        render_and_annotate,
        outlast_the_operator,
        show_preferences,
    ):
        yield from part(folder)
        print(f"Passed: {part.__name__}", flush=True)


def run(script: Script) -> float:
    try:
        next(script)
        return 0.1
    except StopIteration:
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)


if __name__ == "__main__":
    zip_file, output = (Path(argument).resolve() for argument in sys.argv[sys.argv.index("--") + 1 :])
    steps = session(str(zip_file), output)
    bpy.app.timers.register(lambda: run(steps), first_interval=1, persistent=True)
