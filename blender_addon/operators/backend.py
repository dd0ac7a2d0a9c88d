"""Set-up, the backend's process, and asset libraries. None of these changes the open file."""

import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import bpy
from bpy.props import StringProperty

from roomsmith.core.errors import InputError
from roomsmith.core.steps import Steps

from .. import state
from ..jobs import Action, Context, Job, hand_over

if TYPE_CHECKING:
    from roomsmith.blender.editor.actions import Outcome


def _done(summary: str) -> "Outcome":
    from roomsmith.blender.editor.actions import Outcome

    return Outcome(summary)


class _Machine:
    bl_options: ClassVar[set[str]] = set()


class ROOMSMITH_OT_set_up(_Machine, Job):
    """Download torch and the rest of the backend into an environment of its own"""

    bl_idname, bl_label = "roomsmith.set_up", "Set Up"
    tick = 0.25

    def steps(self) -> Steps["Outcome"]:
        state.require_online("Set-up")
        state.stop_backend()
        build = state.torch_build()
        try:
            installed = yield from state.environment().set_up(build, state.log("set-up"))
        finally:
            state.environment_state.cache_clear()
        outcome = _done("The backend is ready. Select a floor and press Generate Room")
        if installed != build:
            outcome.warnings.append(
                f"torch for {build.label} could not be fetched, so {installed.label} is used. "
                "Set Up Again, in the preferences, tries once more"
            )
        return outcome


class ROOMSMITH_OT_start_backend(_Machine, Job):
    """Start the backend, or connect to it, and load the model"""

    bl_idname, bl_label = "roomsmith.start_backend", "Start Backend"
    tick = 0.1

    def steps(self) -> Steps["Outcome"]:
        yield from state.client().post("furnish", {"rooms": []})
        return _done(f"The backend runs on {state.backend_device()}")


class ROOMSMITH_OT_stop_backend(_Machine, Action):
    """Stop the backend and free its memory. It starts again when it is needed"""

    bl_idname, bl_label = "roomsmith.stop_backend", "Stop Backend"

    def act(self) -> "Outcome":
        if job := state.jobs.get(Job.lane):
            job.stop()
        state.stop_backend()
        return _done("The backend has stopped")


class ROOMSMITH_OT_cancel(_Machine, bpy.types.Operator):
    """Stop this work"""

    bl_idname, bl_label = "roomsmith.cancel", "Cancel"
    lane: StringProperty(name="Lane", description="rooms, dataset or library", default=Job.lane)

    def execute(self, context: Context) -> set[str]:
        if job := state.jobs.get(self.lane):
            job.cancel()
        return {"FINISHED"}


class ROOMSMITH_OT_open_logs(_Machine, bpy.types.Operator):
    """Open the folder that holds the logs of set-up and the backend"""

    bl_idname, bl_label = "roomsmith.open_logs", "Open Logs"

    def execute(self, context: Context) -> set[str]:
        return bpy.ops.wm.path_open(filepath=str(state.user_folder()))


def _sources() -> list[str]:
    return [library.source for library in state.preferences().libraries]


class _OnLibrary(_Machine):
    path: StringProperty(
        name="Path", description="A folder of assets, or a library that Roomsmith has indexed"
    )

    def listed_number(self) -> int:
        if (source := str(state.full_path(self.path).resolve())) not in _sources():
            raise InputError(f"{self.path} is not among the libraries. Add it first.")
        return _sources().index(source)


class ROOMSMITH_OT_add_library(_OnLibrary, Job):
    """Read the assets of a folder, or read them again, and furnish with them. The folder is never changed"""

    bl_idname, bl_label = "roomsmith.add_library", "Add Library"
    lane, tick = "library", 0.25

    def steps(self) -> Steps["Outcome"]:
        from roomsmith.blender.editor.libraries import index_library
        from roomsmith.core.library_index import is_library

        if not self.path:
            raise InputError("No folder is named. Choose the one that holds your assets.")
        index = source = state.full_path(self.path).resolve()
        outcome = _done(f"Added {source.name}")
        if not is_library(source):
            index = state.user_folder() / "libraries" / f"{zlib.crc32(bytes(source)):08x}"
            outcome = yield from index_library(state.python(), source, index, state.log("library"))
        if str(source) not in _sources():
            library = state.preferences().libraries.add()
            library.name, library.source, library.index = source.name, str(source), str(index)
            bpy.context.preferences.is_dirty = True
        return outcome


class ROOMSMITH_OT_browse_library(_Machine, bpy.types.Operator):
    """Choose a folder of assets: .blend, glTF, OBJ or FBX files"""

    bl_idname, bl_label = "roomsmith.browse_library", "Add Library"
    directory: StringProperty(name="Folder", description="The folder of assets", subtype="DIR_PATH")

    def invoke(self, context: Context, event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Context) -> set[str]:
        return hand_over(self, bpy.ops.roomsmith.add_library, path=self.directory)


class ROOMSMITH_OT_remove_library(_OnLibrary, Action):
    """Take this library off the list. Its files and its table stay"""

    bl_idname, bl_label = "roomsmith.remove_library", "Remove Library"

    def act(self) -> "Outcome":
        state.preferences().libraries.remove(self.listed_number())
        bpy.context.preferences.is_dirty = True
        return _done("The library is off the list")


class ROOMSMITH_OT_open_table(_OnLibrary, Action):
    """Open the library's table, where each asset's category, size and front can be corrected"""

    bl_idname, bl_label = "roomsmith.open_table", "Edit Table"

    def act(self) -> "Outcome":
        from roomsmith.core.library_index import TABLE

        table = Path(state.preferences().libraries[self.listed_number()].index) / TABLE
        bpy.ops.wm.path_open(filepath=str(table))
        return _done(f"Opened {table}")


CLASSES = (
    ROOMSMITH_OT_set_up,
    ROOMSMITH_OT_start_backend,
    ROOMSMITH_OT_stop_backend,
    ROOMSMITH_OT_cancel,
    ROOMSMITH_OT_open_logs,
    ROOMSMITH_OT_add_library,
    ROOMSMITH_OT_browse_library,
    ROOMSMITH_OT_remove_library,
    ROOMSMITH_OT_open_table,
)
