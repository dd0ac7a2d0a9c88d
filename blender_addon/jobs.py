"""The two kinds of operator: those that are done at once, and those that wait without freezing the window."""

import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import bpy

from roomsmith.core.errors import RoomsmithError
from roomsmith.core.steps import Progress, Steps, finish

from . import state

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


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if (
                    region.type == "UI" or area.type == "PREFERENCES"
                ):  # not the viewport, which may be rendering
                    region.tag_redraw()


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
        return self.conclude(self.act)

    def conclude(self, work: Callable[[], "Outcome"]) -> set[str]:
        try:
            outcome = work()
        except Exception as error:
            return self.fail(error)
        self.tell([*(("WARNING", warning) for warning in outcome.warnings), ("INFO", outcome.summary)])
        return {"FINISHED"}

    def fail(self, error: Exception) -> set[str]:
        message = str(error)
        if not isinstance(error, RoomsmithError):
            with (log := state.log("add-on")).open("a", encoding="utf-8") as file:
                traceback.print_exception(error, file=file)
            message = f"Roomsmith failed unexpectedly: {error!r}. The details are in {log}"
        self.tell([("ERROR", message)])
        return {"CANCELLED"}

    def tell(self, notes: list[tuple[str, str]]) -> None:
        state.notes[:] = notes
        for level, text in notes:
            self.report({level}, text)
        redraw()


class Job(Action):
    """Blocks when a script calls it. From a button it runs on a timer, and Esc stops it."""

    lane = "rooms"  # one job at a time in each
    tick = 0.01  # seconds

    def steps(self) -> Steps["Outcome"]:
        raise NotImplementedError

    def _start(self) -> Steps["Outcome"]:
        # Not in `poll`: a button that it greys out stays dead for as long as the pointer rests on it.
        if self.lane in state.jobs:
            raise RoomsmithError("Roomsmith is still at work. Wait, or press Esc.")
        return self.steps()

    def act(self) -> "Outcome":
        shown: set[str] = set()

        def show(progress: Progress) -> None:
            if progress.fraction is not None and progress.text not in shown:
                shown.add(progress.text)
                print(progress.text, flush=True)

        return finish(self._start(), show)

    def invoke(self, context: Context, event: Any) -> set[str]:
        try:
            self._steps, self._stopping, self.progress = self._start(), False, Progress("Starting")
        except RoomsmithError as error:
            self.report({"WARNING"}, str(error))
            return {"CANCELLED"}
        manager = context.window_manager
        # Closing the preferences must not end a job that was started there.
        window = manager.windows[0] if context.screen.is_temporary else context.window
        self._timer = manager.event_timer_add(self.tick, window=window)
        state.jobs[self.lane] = self
        state.notes.clear()
        if (result := self._advance(context)) != {"PASS_THROUGH"}:
            return result
        with context.temp_override(window=window):
            manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Any) -> set[str]:
        if self._stopping or (event.type == "ESC" and event.value == "PRESS"):
            self.cancel(context)
            self.tell([("INFO", "Cancelled")])
            return {"CANCELLED"}
        return self._advance(context) if event.type == "TIMER" else {"PASS_THROUGH"}

    def stop(self) -> None:
        self._stopping = True

    def cancel(self, context: Context) -> None:
        """Blender calls this too, when another file is opened."""
        if state.jobs.get(self.lane) is self:
            del state.jobs[self.lane]
            self._stopping = True
            context.window_manager.event_timer_remove(self._timer)
            if context.workspace:
                context.workspace.status_text_set(None)
            self._steps.close()

    def _advance(self, context: Context) -> set[str]:
        try:
            progress = next(self._steps)
        except StopIteration as end:
            outcome = end.value
            self.cancel(context)
            return self.conclude(lambda: outcome)
        except Exception as error:
            self.cancel(context)
            return self.fail(error)
        if progress != self.progress:
            self.progress = progress
            context.workspace.status_text_set(f"Roomsmith: {progress.text} (Esc cancels)")
            redraw()
        return {"PASS_THROUGH"}
