"""Pieces of layout that the sidebar and the preferences share. They only read."""

import textwrap
from typing import TypeAlias

import bpy

from . import state

Layout: TypeAlias = bpy.types.UILayout

_ICONS = {"INFO": "CHECKMARK", "WARNING": "ERROR", "ERROR": "CANCEL"}
_NOTES_SHOWN = 8


def split(layout: Layout) -> Layout:
    layout.use_property_split, layout.use_property_decorate = True, False
    return layout


def paragraph(layout: Layout, context: bpy.types.Context, text: str, icon: str = "INFO") -> None:
    column = layout.column(align=True)
    column.scale_y = 0.8
    letters = int((context.region.width / context.preferences.system.ui_scale - 80) / 6)
    for number, line in enumerate(textwrap.wrap(text, max(letters, 16))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


def needs_set_up() -> bool:
    chosen = state.preferences()
    local = chosen.place == "LOCAL" and not state.given_python()
    return local and state.environment_state(chosen.folder) != "ready"


def set_up(layout: Layout, context: bpy.types.Context) -> None:
    chosen, build = state.preferences(), state.torch_build()
    label, text = {
        "missing": (
            "Set Up",
            f"Downloads about {build.megabytes / 1000:.1f} GB, once (torch: {build.label}).",
        ),
        "outdated": ("Update Backend", "The backend is from another version. Updating downloads little."),
        "ready": ("Set Up Again", "The backend is installed."),
    }[state.environment_state(chosen.folder)]
    row = layout.row()
    row.scale_y = 1.4
    row.operator("roomsmith.set_up", text=label, icon="IMPORT")
    paragraph(layout, context, text)


def backend(layout: Layout) -> None:
    device, remote = state.backend_device(), state.preferences().place == "REMOTE"
    idle = "Not connected yet" if remote else "Not set up" if needs_set_up() else "Starts when needed"
    row = layout.row(align=True)
    row.label(text=f"Running on {device}" if device else idle, icon="LINKED" if device else "UNLINKED")
    if device and not remote:
        row.operator("roomsmith.stop_backend", text="", icon="QUIT")
    else:
        row.operator("roomsmith.start_backend", text="", icon="PLAY")
    row.operator("roomsmith.open_logs", text="", icon="TEXT")


def activity(layout: Layout, context: bpy.types.Context) -> None:
    """The jobs under way, or what the last one reported."""
    for lane, job in state.jobs.items():
        row = layout.row(align=True)
        row.progress(factor=job.progress.fraction or 0, text=job.progress.text)
        row.operator("roomsmith.cancel", text="", icon="X").lane = lane
    notes = sorted(state.notes, key=lambda note: note[0] != "INFO")
    for level, text in notes[:_NOTES_SHOWN]:
        paragraph(layout, context, text, _ICONS[level])
    if len(notes) > _NOTES_SHOWN:
        paragraph(layout, context, f"{len(notes) - _NOTES_SHOWN} more in the Info editor", "BLANK1")
