"""Cameras, datasets and annotation."""

from typing import TYPE_CHECKING, ClassVar

import bpy
from bpy.props import EnumProperty, StringProperty

from roomsmith.core.errors import InputError
from roomsmith.core.steps import Steps

from .. import state
from ..jobs import Job, selection
from ..properties import (
    CAMERAS,
    DATASET,
    ROOM_TYPE_ITEMS,
    SEED,
    THRESHOLD,
    WISHES,
    order_of,
    take_settings,
    with_settings,
)

if TYPE_CHECKING:
    from roomsmith.blender.editor.actions import Outcome


@with_settings(CAMERAS, SEED)
class ROOMSMITH_OT_add_cameras(Job):
    """Put cameras in the selected rooms where they see the furniture, in place of those added before"""

    bl_idname, bl_label = "roomsmith.add_cameras", "Add Cameras"

    def steps(self) -> Steps["Outcome"]:
        from roomsmith.blender.editor.views import add_cameras
        from roomsmith.blender.frames import Rig

        take_settings(self)
        rig = Rig(tuple(self.size), self.camera)
        return (yield from add_cameras(selection(), self.views, rig, self.seed))


@with_settings(DATASET, CAMERAS, WISHES)
class ROOMSMITH_OT_render_dataset(Job):
    """Render frames with their masks, depth and cameras into a dataset folder, in the background"""

    bl_idname, bl_label = "roomsmith.render_dataset", "Render Dataset"
    bl_options: ClassVar = set()  # it changes nothing in the file
    lane, tick = "dataset", 0.25
    room_type: EnumProperty(
        name="Room Type",
        description="Of new rooms",
        items=[("auto", "All Types", ""), *ROOM_TYPE_ITEMS],
        options={"SKIP_SAVE"},
    )

    def steps(self) -> Steps["Outcome"]:
        from roomsmith.dataset.from_blender import DatasetMaker, Shoot

        take_settings(self)
        if not self.folder or (self.folder.startswith("//") and not bpy.data.filepath):
            raise InputError(
                "The dataset has no folder yet. Choose one, or save the file so that it goes beside it."
            )
        folder = state.full_path(self.folder).resolve()
        shoot = Shoot(folder, tuple(self.size), self.quality, self.labels, self.yolo)
        maker = DatasetMaker(
            state.python(), state.log("dataset"), state.preferences().device, state.libraries()
        )
        if self.source == "SCENE":
            return (yield from maker.render_scene(selection(), shoot))
        return (yield from maker.render_new_rooms(shoot, order_of(self), self.count, self.views, self.camera))


@with_settings(THRESHOLD)
class ROOMSMITH_OT_annotate(Job):
    """Find the furniture in the render result or an image, and show its masks and names"""

    bl_idname, bl_label = "roomsmith.annotate", "Annotate"
    image: StringProperty(
        name="Image", description="An image's name, or the path of an image file", options={"SKIP_SAVE"}
    )

    def steps(self) -> Steps["Outcome"]:
        from roomsmith.blender.editor.actions import Outcome
        from roomsmith.blender.editor.annotating import annotate

        take_settings(self)
        renders = (image for image in bpy.data.images if image.type == "RENDER_RESULT")
        chosen = bpy.context.scene.roomsmith.image or next(renders, None)
        if not (source := self.image or (chosen and chosen.name)):
            raise InputError("There is nothing to annotate. Render first, or choose an image.")
        overlay, found = yield from annotate(state.client(), source, self.threshold)
        if not bpy.app.background:
            _image_editor().image = overlay
        return Outcome(found)


def _image_editor() -> bpy.types.SpaceImageEditor:
    """One that is open, or else a new window's."""
    windows = bpy.context.window_manager.windows
    editors = [area for window in windows for area in window.screen.areas if area.ui_type == "IMAGE_EDITOR"]
    if not editors:
        bpy.ops.wm.window_new()
        editors = [windows[-1].screen.areas[0]]
        editors[0].ui_type = "IMAGE_EDITOR"
    return editors[0].spaces.active


CLASSES = (ROOMSMITH_OT_add_cameras, ROOMSMITH_OT_render_dataset, ROOMSMITH_OT_annotate)
