"""The Roomsmith tab of the sidebar."""

from typing import ClassVar

import bpy

from . import state, widgets
from .jobs import Context

_FLOORS_SHOWN = 12


class _Sidebar:
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "Roomsmith"
    layout: bpy.types.UILayout


class _Section(_Sidebar):
    bl_parent_id = "ROOMSMITH_PT_main"


class _Closed(_Section):
    bl_options: ClassVar = {"DEFAULT_CLOSED"}


class ROOMSMITH_PT_main(_Sidebar, bpy.types.Panel):
    bl_label = "Roomsmith"

    def draw(self, context: Context) -> None:
        from roomsmith.blender.editor.focus import may_be_floor

        layout = widgets.split(self.layout)
        if widgets.needs_set_up():
            widgets.set_up(layout, context)
        column = layout.column(align=True)
        row = column.row()
        row.scale_y = 1.6
        if context.selected_objects or context.mode != "OBJECT":
            row.operator("roomsmith.generate_room", icon="HOME")
        else:
            row.operator_menu_enum("roomsmith.add_floor", "shape", icon="MESH_PLANE")
        column.operator("roomsmith.next_variation", icon="FILE_REFRESH")
        floors = [thing for thing in context.selected_objects[:100] if may_be_floor(thing)][:_FLOORS_SHOWN]
        column = layout.column(align=True)
        for floor in floors:
            several = len(floors) > 1
            column.prop(
                floor, "roomsmith_floor_type", text=floor.name if several else "Type", translate=not several
            )
        layout.prop(context.scene.roomsmith, "seed")
        widgets.backend(layout)
        widgets.activity(layout, context)


class ROOMSMITH_PT_edit(_Section, bpy.types.Panel):
    bl_label = "Edit"

    def draw(self, context: Context) -> None:
        column = self.layout.column(align=True)
        row = column.row(align=True)
        row.operator("roomsmith.keep_selected", icon="PINNED")
        row.operator("roomsmith.release", text="", icon="UNPINNED")
        row = column.row(align=True)
        row.operator("roomsmith.swap", icon="UV_SYNC_SELECT")
        row.operator("roomsmith.remove", icon="TRASH")
        column = self.layout.column(align=True)
        column.operator("roomsmith.choose_category", text="Add...", icon="ADD").purpose = "ADD"
        row = column.row(align=True)
        row.operator("roomsmith.suggest", text="Suggest", icon="PIVOT_CURSOR").where = "CURSOR"
        row.operator("roomsmith.suggest", text="In Box", icon="CUBE").where = "BOX"
        row = self.layout.row(align=True)
        row.operator("roomsmith.check", icon="VIEWZOOM")
        row.operator("roomsmith.fix", icon="MODIFIER")
        self.layout.prop(context.scene.roomsmith, "likelihood")


class ROOMSMITH_PT_furniture(_Section, bpy.types.Panel):
    bl_label = "Furniture"

    def draw(self, context: Context) -> None:
        layout, settings = widgets.split(self.layout), context.scene.roomsmith
        layout.prop(settings, "style")
        layout.prop(settings, "fullness")
        for key in ("wanted", "unwanted"):
            row = layout.row(align=True)
            row.prop(settings, key)
            row.operator("roomsmith.choose_category", text="", icon="ADD").purpose = key.upper()


class ROOMSMITH_PT_shell(_Closed, bpy.types.Panel):
    bl_label = "Floor and Walls"

    def draw(self, context: Context) -> None:
        layout, settings = widgets.split(self.layout), context.scene.roomsmith
        layout.operator_menu_enum("roomsmith.add_floor", "shape", icon="MESH_PLANE")
        row = layout.row(align=True)
        for kind in ("door", "window", "passage"):
            row.operator("roomsmith.add_opening", text=kind.title()).kind = kind
        layout.operator(
            "roomsmith.choose_category", text="Label Selected...", icon="BOOKMARKS"
        ).purpose = "LABEL"
        column = layout.column(heading="Build")
        for key in ("walls", "ceiling", "flooring", "lights"):
            column.prop(settings, key)
        layout.prop(settings, "shown_height")


class ROOMSMITH_MT_libraries(bpy.types.Menu):
    bl_label = "Add Library"

    def draw(self, context: Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        for library in context.preferences.filepaths.asset_libraries:
            entry = self.layout.operator("roomsmith.add_library", text=library.name, icon="ASSET_MANAGER")
            entry.path = library.path
        self.layout.operator("roomsmith.browse_library", text="Folder...", icon="FILE_FOLDER")


class ROOMSMITH_PT_libraries(_Closed, bpy.types.Panel):
    bl_label = "Asset Libraries"

    def draw(self, context: Context) -> None:
        for library in state.preferences().libraries:
            row = self.layout.row(align=True)
            row.prop(library, "use", text=library.name, translate=False)
            row.operator("roomsmith.open_table", text="", icon="SPREADSHEET").path = library.source
            row.operator("roomsmith.add_library", text="", icon="FILE_REFRESH").path = library.source
            row.operator("roomsmith.remove_library", text="", icon="X").path = library.source
        self.layout.menu("ROOMSMITH_MT_libraries", icon="ADD")
        widgets.split(self.layout).prop(context.scene.roomsmith, "model")


class ROOMSMITH_PT_labels(_Closed, bpy.types.Panel):
    bl_label = "Labels"

    def draw(self, context: Context) -> None:
        layout, settings = widgets.split(self.layout), context.scene.roomsmith
        layout.prop(settings, "source")
        new = ("count",) if settings.source == "NEW" else ()
        for key in (*new, "views", "camera", "size", "quality", "labels", "yolo", "folder"):
            layout.prop(settings, key)
        if not new:
            layout.operator("roomsmith.add_cameras", icon="CAMERA_DATA")
        layout.operator("roomsmith.render_dataset", icon="RENDER_ANIMATION")
        layout.separator()
        layout.prop(settings, "image")
        layout.prop(settings, "threshold")
        layout.operator("roomsmith.annotate", icon="MOD_MASK")


class ROOMSMITH_PT_image(_Sidebar, bpy.types.Panel):
    bl_label, bl_space_type = "Roomsmith", "IMAGE_EDITOR"

    def draw(self, context: Context) -> None:
        layout, image = widgets.split(self.layout), context.space_data.image
        layout.operator("roomsmith.annotate", icon="MOD_MASK").image = image.name if image else ""
        layout.prop(context.scene.roomsmith, "threshold")
        widgets.activity(layout, context)


CLASSES = (
    ROOMSMITH_MT_libraries,
    ROOMSMITH_PT_main,
    ROOMSMITH_PT_edit,
    ROOMSMITH_PT_furniture,
    ROOMSMITH_PT_shell,
    ROOMSMITH_PT_libraries,
    ROOMSMITH_PT_labels,
    ROOMSMITH_PT_image,
)
