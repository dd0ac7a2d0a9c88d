"""Generating rooms, and working with the result."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty

from roomsmith.core.errors import InputError
from roomsmith.core.steps import Steps

from .. import state
from ..jobs import Action, Context, Job, select_only, selection
from ..properties import (
    BUILDING,
    LIKELIHOOD,
    ROOM_TYPE_ITEMS,
    SEED,
    WISHES,
    order_of,
    take_settings,
    with_settings,
)

if TYPE_CHECKING:
    from roomsmith.blender.editor.actions import Outcome

_VARYING = {key: value for key, value in WISHES.items() if key != "seed"}
_MODEL = {"model": BUILDING["model"]}


class _Furnishing(Job):
    room_type: EnumProperty(
        name="Room Type",
        description="For all the floors",
        items=[("auto", "Each Floor's Own", ""), *ROOM_TYPE_ITEMS],
        options={"SKIP_SAVE"},
    )


class _NeedsSelection:
    needed = "Select a generated piece"

    @classmethod
    def poll(cls, context: Context) -> bool:
        if not (context.selected_objects or context.mode.startswith("EDIT")):
            cls.poll_message_set(cls.needed)  # type: ignore[attr-defined]
            return False
        return True


@with_settings(WISHES, BUILDING)
class ROOMSMITH_OT_generate_room(_NeedsSelection, _Furnishing):
    """Furnish the selected floors, around your own objects and the pieces that you have kept"""

    bl_idname, bl_label = "roomsmith.generate_room", "Generate Room"
    needed = "No floor is selected. Select one, or press Add Floor"

    def steps(self) -> Steps["Outcome"]:
        take_settings(self)
        return (yield from state.editor(self.model).generate(selection(), order_of(self)))


class _Varying(_Furnishing):
    seed = 0  # the rooms' own gives the next
    keep = False

    def steps(self) -> Steps["Outcome"]:
        take_settings(self)
        outcome = yield from state.editor(self.model).vary(selection(), order_of(self), keep=self.keep)
        bpy.context.scene.roomsmith.seed = outcome.seed
        return outcome


@with_settings(_VARYING, BUILDING)
class ROOMSMITH_OT_next_variation(_Varying):
    """Furnish the selected rooms again with the next seed. With nothing selected, all rooms"""

    bl_idname, bl_label = "roomsmith.next_variation", "Next Variation"


@with_settings(_VARYING, BUILDING)
class ROOMSMITH_OT_keep_selected(_NeedsSelection, _Varying):
    """Keep the selected pieces from now on, and generate the rest of the room again"""

    bl_idname, bl_label = "roomsmith.keep_selected", "Keep Selected"
    keep = True


class ROOMSMITH_OT_release(_NeedsSelection, Action):
    """Stop keeping the selected pieces"""

    bl_idname, bl_label = "roomsmith.release", "Release"

    def act(self) -> "Outcome":
        from roomsmith.blender.editor.actions import release

        return release(selection())


@with_settings(SEED, _MODEL)
class ROOMSMITH_OT_add(Job):
    """Add one piece of a category where it suits the room"""

    bl_idname, bl_label = "roomsmith.add", "Add Piece"
    category: StringProperty(name="Category", description="Such as floor_lamp, or one of your libraries' own")

    def steps(self) -> Steps["Outcome"]:
        take_settings(self)
        if not self.category:
            raise InputError("No category is named. Give one, such as floor_lamp.")
        return (yield from state.editor(self.model).add(selection(), self.category, self.seed))


@with_settings(SEED, _MODEL)
class ROOMSMITH_OT_suggest(Job):
    """Add whatever belongs at the 3D cursor, or in the active object's box"""

    bl_idname, bl_label = "roomsmith.suggest", "Suggest"
    where: EnumProperty(
        name="Where",
        description="The place to fill",
        items=[("CURSOR", "3D Cursor", ""), ("BOX", "Box", "The active object, such as a cube or an empty")],
    )
    reach: FloatProperty(name="Reach (m)", description="How far from the cursor", default=0.6, min=0.05)

    def steps(self) -> Steps["Outcome"]:
        from roomsmith.blender.editor.focus import around_box, around_cursor

        take_settings(self)
        box = [bpy.context.active_object] if self.where == "BOX" else []
        corners = around_box(*box) if box else around_cursor(self.reach)
        return (yield from state.editor(self.model).suggest(selection(), corners, self.seed, box))


class ROOMSMITH_OT_swap(_NeedsSelection, Job):
    """Give the selected pieces the next asset that fits their place"""

    bl_idname, bl_label = "roomsmith.swap", "Swap"

    def steps(self) -> Steps["Outcome"]:
        return (yield from state.editor().swap(selection()))


class ROOMSMITH_OT_remove(_NeedsSelection, Action):
    """Remove the selected pieces and what rests on them. Your own objects stay"""

    bl_idname, bl_label = "roomsmith.remove", "Remove"

    def act(self) -> "Outcome":
        from roomsmith.blender.editor.actions import remove

        return remove(selection())


@with_settings(LIKELIHOOD, _MODEL)
class ROOMSMITH_OT_check(Job):
    """Select the pieces that collide, float, block the way or stand oddly, and say why"""

    bl_idname, bl_label = "roomsmith.check", "Check"

    def steps(self) -> Steps["Outcome"]:
        take_settings(self)
        outcome = yield from state.editor(self.model).check(selection(), likelihood=self.likelihood)
        if outcome.objects:
            select_only(outcome.objects)
        return outcome


@with_settings(SEED, LIKELIHOOD, _MODEL)
class ROOMSMITH_OT_fix(Job):
    """Move the generated pieces that Check finds to better places"""

    bl_idname, bl_label = "roomsmith.fix", "Fix"

    def steps(self) -> Steps["Outcome"]:
        take_settings(self)
        return (yield from state.editor(self.model).fix(selection(), self.seed, likelihood=self.likelihood))


CLASSES = (
    ROOMSMITH_OT_generate_room,
    ROOMSMITH_OT_next_variation,
    ROOMSMITH_OT_keep_selected,
    ROOMSMITH_OT_release,
    ROOMSMITH_OT_add,
    ROOMSMITH_OT_suggest,
    ROOMSMITH_OT_swap,
    ROOMSMITH_OT_remove,
    ROOMSMITH_OT_check,
    ROOMSMITH_OT_fix,
)
