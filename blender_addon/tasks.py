"""Work under way in a window, and how its end is shown."""

import time
import traceback
from typing import TYPE_CHECKING, NamedTuple

import bpy

from roomsmith.core.errors import RoomsmithError
from roomsmith.core.steps import Progress, Steps

from . import state

if TYPE_CHECKING:
    from roomsmith.blender.editor.actions import Outcome

LONG_SECONDS = 60


def redraw() -> None:
    """Our panels, and not the viewport, which may be rendering."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if region.type == "UI" or area.type == "PREFERENCES":
                    region.tag_redraw()


class Ending(NamedTuple):
    notes: list[tuple[str, str]]  # each report's level and text
    succeeded: bool = False

    @classmethod
    def of(cls, outcome: "Outcome") -> "Ending":
        return cls([*(("WARNING", warning) for warning in outcome.warnings), ("INFO", outcome.summary)], True)

    @classmethod
    def of_error(cls, error: Exception) -> "Ending":
        if isinstance(error, RoomsmithError):
            return cls([("ERROR", str(error))])
        with (log := state.log("add-on")).open("a", encoding="utf-8") as file:
            traceback.print_exception(error, file=file)
        return cls([("ERROR", f"Roomsmith failed unexpectedly: {error!r}. The details are in {log}")])

    def show(self) -> None:
        state.notes[:] = self.notes
        redraw()


_CANCELLED = Ending([("INFO", "Cancelled")])


class Task:
    """Steps that hold a lane. A modal operator advances them on the window's timer events."""

    def __init__(self, lane: str, steps: Steps["Outcome"], tick: float, window: bpy.types.Window) -> None:
        self._lane, self._steps, self._tick, self._start = lane, steps, tick, time.monotonic()
        self._events = bpy.context.window_manager.event_timer_add(tick, window=window)
        self._alone = self._advance_alone  # one object, by which Blender knows the timer
        self.progress, self.stopped = Progress("Starting"), False
        state.jobs[lane] = self
        state.notes.clear()

    @property
    def is_long(self) -> bool:
        return time.monotonic() - self._start > LONG_SECONDS

    def advance(self) -> Ending | None:
        if self.stopped:
            return _CANCELLED
        try:
            progress = next(self._steps)
        except StopIteration as end:
            self.stop()
            return Ending.of(end.value)
        except Exception as error:
            self.stop()
            return Ending.of_error(error)
        if progress != self.progress:
            self.progress = progress
            if self._events:
                bpy.context.workspace.status_text_set(f"Roomsmith: {progress.text} (Esc cancels)")
            redraw()
        return None

    def go_on_alone(self) -> None:
        """Blender saves no recovery file for as long as a modal operator runs."""
        self._leave_window()
        bpy.app.timers.register(self._alone, persistent=True)

    def stop(self) -> None:
        if not self.stopped:
            self.stopped = True
            del state.jobs[self._lane]
            self._leave_window()
            if bpy.app.timers.is_registered(self._alone):
                bpy.app.timers.unregister(self._alone)
            self._steps.close()

    def cancel(self) -> None:
        self.stop()
        _CANCELLED.show()

    def _advance_alone(self) -> float | None:
        if ending := self.advance():
            ending.show()
        return None if ending else self._tick

    def _leave_window(self) -> None:
        if self._events:
            bpy.context.window_manager.event_timer_remove(self._events)
            self._events = None
            if bpy.context.workspace:
                bpy.context.workspace.status_text_set(None)
