"""Floors and openings to start from, and labels on the user's objects."""

from typing import TYPE_CHECKING, Any, ClassVar

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty

from roomsmith.core.errors import InputError

from .. import callbacks, state
from ..jobs import Action, Context, hand_over, select_only, selection
from ..properties import CATEGORY_ITEMS, ROOM_TYPE_ITEMS, entries, items_of
from ..tasks import redraw

if TYPE_CHECKING:
    from roomsmith.blender.editor.actions import Outcome

_OPENINGS = items_of(("door", "window", "passage"))
_LABELS = [*_OPENINGS, *items_of(("wall", "floor", "ceiling")), ("none", "No Label", "")]


class _InObjectMode(Action):
    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Switch to Object Mode")
        return context.mode == "OBJECT"


class ROOMSMITH_OT_add_floor(_InObjectMode):
    """Add a floor with a door and a window at the 3D cursor"""

    bl_idname, bl_label = "roomsmith.add_floor", "Add Floor"
    shape: EnumProperty(
        name="Shape", description="Of the outline", items=[("RECTANGLE", "Rectangle", ""), ("L", "L", "")]
    )
    room_type: EnumProperty(name="Room Type", description="What it is furnished as", items=ROOM_TYPE_ITEMS)
    width: FloatProperty(name="Width (m)", description="Along X", default=5, min=1.5, max=40)
    depth: FloatProperty(name="Depth (m)", description="Along Y", default=4, min=1.5, max=40)

    def act(self) -> "Outcome":
        from roomsmith.blender.editor.actions import Outcome
        from roomsmith.blender.editor.drafting import add_floor

        floor = add_floor(self.room_type, self.width, self.depth, self.shape == "L")
        select_only([floor])
        return Outcome(f"Added {floor.name}")


class ROOMSMITH_OT_add_opening(_InObjectMode):
    """Add one to the wall nearest the 3D cursor. G slides it along the wall, and S resizes it"""

    bl_idname, bl_label = "roomsmith.add_opening", "Add Opening"
    kind: EnumProperty(name="Kind", description="A passage has no wall at all", items=_OPENINGS)
    width: FloatProperty(name="Width (m)", description="0 is the usual one", min=0, options={"SKIP_SAVE"})

    def act(self) -> "Outcome":
        from roomsmith.blender.editor.actions import Outcome
        from roomsmith.blender.editor.drafting import add_opening

        marker = add_opening(selection(), self.kind, self.width)
        select_only([marker])
        return Outcome(f"Added {marker.name}. Slide it with G, then generate the room")


class ROOMSMITH_OT_label(Action):
    """Say what the selected objects of your own are"""

    bl_idname, bl_label = "roomsmith.label", "Label Selected"
    category: StringProperty(
        name="Category", description="A category, or door, window, passage, wall, floor, ceiling or none"
    )
    like: StringProperty(
        name="Like",
        description="For a category of your own, the built-in one whose rules it follows",
        options={"SKIP_SAVE"},
    )

    def act(self) -> "Outcome":
        from roomsmith.blender.editor.actions import Outcome
        from roomsmith.blender.editor.drafting import label

        like = self.like or state.own_categories().get(self.category, "")
        count = label(selection(), None if self.category == "none" else self.category, like)
        return Outcome(f"Objects labelled {self.category}: {count}")


class ROOMSMITH_OT_choose_category(bpy.types.Operator):
    """Choose a category from a list"""

    bl_idname, bl_label, bl_property = "roomsmith.choose_category", "Choose Category", "category"
    bl_options: ClassVar = {"INTERNAL"}
    purpose: EnumProperty(
        name="Purpose",
        description="What is done with the category",
        items=items_of(("ADD", "LABEL", "WANTED", "UNWANTED")),
    )
    category: EnumProperty(name="Category", description="Type to search", items=callbacks.offered_items)

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        operators = {"ADD": bpy.types.ROOMSMITH_OT_add, "LABEL": ROOMSMITH_OT_label}
        return operators.get(properties.purpose, cls).__doc__ or ""

    def invoke(self, context: Context, event: Any) -> set[str]:
        labels = _LABELS if self.purpose == "LABEL" else []
        try:
            callbacks.offered[:] = [*labels, *items_of(state.own_categories()), *CATEGORY_ITEMS]
        except InputError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Context) -> set[str]:
        key, settings = self.purpose.lower(), context.scene.roomsmith
        if key in ("wanted", "unwanted"):
            setattr(settings, key, ", ".join([*entries(getattr(settings, key)), self.category]))
            bpy.ops.ed.undo_push(message=self.bl_label)
            redraw()
            return {"FINISHED"}
        return hand_over(self, getattr(bpy.ops.roomsmith, key), category=self.category)


CLASSES = (ROOMSMITH_OT_add_floor, ROOMSMITH_OT_add_opening, ROOMSMITH_OT_label, ROOMSMITH_OT_choose_category)
