"""The two kinds of operator: those that are done at once, and those that wait without freezing the window."""

from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import bpy

from roomsmith.core.errors import RoomsmithError
from roomsmith.core.steps import Progress, Steps, finish

from . import state
from .tasks import Ending, Task

if TYPE_CHECKING:
    from roomsmith.blender.editor.actions import Outcome

Context: TypeAlias = bpy.types.Context


def selection() -> list[bpy.types.Object]:
    """In Edit Mode, the objects that are being edited."""
    context = bpy.context
    return list(context.objects_in_mode if context.mode.startswith("EDIT") else context.selected_objects)


def select_only(objects: list[bpy.types.Object]) -> None:
    layer = bpy.context.view_layer
    layer.update()
    for thing in layer.objects:
        thing.select_set(thing in objects)
    if bpy.context.mode == "OBJECT":
        layer.objects.active = next((thing for thing in objects if thing.select_get()), layer.objects.active)


def hand_over(chooser: bpy.types.Operator, operator: Any, **properties: object) -> set[str]:
    """Starts an operator from a list or a file browser, as its own button would."""
    try:
        operator("INVOKE_DEFAULT", True, **properties)
    except RuntimeError as error:  # how its report arrives
        chooser.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
    return {"FINISHED"}


class Action(bpy.types.Operator):
    bl_options: ClassVar = {"REGISTER", "UNDO"}

    def act(self) -> "Outcome":
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        try:
            ending = Ending.of(self.act())
        except Exception as error:
            ending = Ending.of_error(error)
        return self.tell(ending)

    def tell(self, ending: Ending) -> set[str]:
        ending.show()
        for level, text in ending.notes:
            self.report({level}, text)
        return {"FINISHED" if ending.succeeded else "CANCELLED"}


class Job(Action):
    """Blocks when a script calls it. From a button it runs on a timer, and Esc stops it."""

    lane = "rooms"  # one job at a time in each
    tick = 0.01  # seconds

    def steps(self) -> Steps["Outcome"]:
        """Reads its properties before it first waits: the work may outlast the operator."""
        raise NotImplementedError

    def _start(self) -> Steps["Outcome"]:
        # Not in `poll`: a button that it greys out stays dead for as long as the pointer rests on it.
        if self.lane in state.jobs:
            raise RoomsmithError("Roomsmith is still at work. Wait, or cancel that in its panel.")
        return self.steps()

    def act(self) -> "Outcome":
        shown: set[str] = set()

        def show(progress: Progress) -> None:
            if progress.fraction is not None and progress.text not in shown:
                shown.add(progress.text)
                print(progress.text, flush=True)

        return finish(self._start(), show)

    def invoke(self, context: Context, event: Any) -> set[str]:
        manager = context.window_manager
        # Closing the preferences must not end a job that was started there.
        window = manager.windows[0] if context.screen.is_temporary else context.window
        try:
            self._task = Task(self.lane, self._start(), self.tick, window)
        except RoomsmithError as error:
            self.report({"WARNING"}, str(error))
            return {"CANCELLED"}
        if ending := self._task.advance():
            return self.tell(ending)
        with context.temp_override(window=window):
            manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Any) -> set[str]:
        task = self._task
        if event.type == "ESC" and event.value == "PRESS":
            task.stop()
        if (task.stopped or event.type == "TIMER") and (ending := task.advance()):
            return self.tell(ending)
        if task.is_long and "UNDO" not in self.bl_options:
            task.go_on_alone()
            return {"FINISHED", "PASS_THROUGH"}
        return {"PASS_THROUGH"}

    def cancel(self, context: Context) -> None:
        """Blender calls this when another file is opened."""
        self._task.stop()
