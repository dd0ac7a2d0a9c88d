"""What only a window shows, judged against this Blender's own description of its API."""

import re
from pathlib import Path
from types import SimpleNamespace

import bpy
import pytest

MANUAL = Path(__file__).parents[3] / "docs" / "addon.md"
ops = bpy.ops.roomsmith


def properties_of(operator):
    return [entry for entry in operator.get_rna_type().properties if entry.identifier != "rna_type"]


class Checked:
    """Stands for a layout or an operator's properties, and takes only what the real one would."""

    def __init__(self, rna, drawn):
        vars(self).update(rna=rna, drawn=drawn)

    def __setattr__(self, name, value):
        self.check(self.rna.properties[name], value)

    def check(self, entry, value):
        assert not getattr(entry, "is_deprecated", False), entry.identifier
        assert entry.type != "ENUM" or value in entry.enum_items, value

    def __getattr__(self, name):
        def call(*arguments, **options):
            for key, value in options.items():
                self.check(self.rna.functions[name].parameters[key], value)
            if name == "prop":
                self.drawn.add(arguments[1])
                assert not getattr(arguments[0].bl_rna.properties[arguments[1]], "is_deprecated", False)
                getattr(*arguments)
            if name.startswith("operator"):
                self.drawn.add(arguments[0])
                return Checked(getattr(ops, arguments[0].split(".")[1]).get_rna_type(), self.drawn)
            return self

        assert name in self.rna.functions
        return call


def draw_all(addon, preferences):
    drawn = set()
    layout, real = Checked(bpy.types.UILayout.bl_rna, drawn), bpy.context
    context = SimpleNamespace(
        **{name: getattr(real, name) for name in ("scene", "mode", "selected_objects")},
        preferences=SimpleNamespace(system=SimpleNamespace(ui_scale=1), filepaths=real.preferences.filepaths),
        region=SimpleNamespace(width=280),
        space_data=SimpleNamespace(image=None),
    )
    for panel in addon.panels.CLASSES:
        panel.draw(SimpleNamespace(layout=layout), context)
    values = {
        entry.identifier: getattr(preferences, entry.identifier) for entry in preferences.bl_rna.properties
    }
    type(preferences).draw(
        SimpleNamespace(**values | {"layout": layout, "bl_rna": preferences.bl_rna}), context
    )
    return drawn


@pytest.fixture
def task(scene, addon):
    from roomsmith.blender.editor.actions import Outcome
    from roomsmith.core.steps import Progress

    def steps():
        yield Progress("Frame 1 of 2", 0.5)
        return Outcome("Done", ["A warning"])

    task = addon.tasks.Task("dataset", steps(), 0.25, bpy.context.window_manager.windows[0])
    yield task
    task.stop()


def test_the_panels_ask_only_for_what_this_blender_has(scene, addon, preferences, task, monkeypatch):
    drawn = draw_all(addon, preferences)
    scene.floor()["roomsmith_room_type"] = "bedrom"
    preferences.libraries.add()
    addon.state.notes[:] = [(level, "A note") for level in ("INFO", "WARNING", "ERROR")] * 3
    monkeypatch.setenv("ROOMSMITH_PYTHON", "")
    drawn |= draw_all(addon, preferences)
    preferences.libraries.clear()
    buttons = ("add_floor", "generate_room", "set_up", "cancel", "open_table", "annotate")
    assert drawn >= {"roomsmith_floor_type", "shown_height", *(f"roomsmith.{name}" for name in buttons)}


def test_a_long_task_goes_on_without_its_operator_and_leaves_no_timer(addon, task, notes):
    task.go_on_alone()
    assert bpy.app.timers.is_registered(task._alone)
    assert task._alone() == 0.25 and addon.state.jobs["dataset"].progress.fraction == 0.5
    assert task._alone() is None and notes() == "A warning\nDone"
    assert not addon.state.jobs and not bpy.app.timers.is_registered(task._alone)


def test_cancel_ends_a_task_that_goes_on_alone(addon, task, notes):
    task.go_on_alone()
    ops.cancel(lane="dataset")
    assert notes() == "Cancelled" and not addon.state.jobs and not bpy.app.timers.is_registered(task._alone)


def test_the_manual_lists_each_operator_with_exactly_its_properties(preferences):
    text, listed = MANUAL.read_text(encoding="utf-8"), {}
    operators, properties = text.split("### Operators")[1].split("### Properties")
    for names, _, has in re.findall(r"^\| (`\w+`.*?) \| (.*?) \|(.*)\|$", operators, re.MULTILINE):
        listed |= {name: set(re.findall(r"`(\w+)`", has)) for name in re.findall(r"`(\w+)`", names)}
    actual = {name: properties_of(getattr(ops, name)) for name in dir(ops)}
    assert listed == {name: {entry.identifier for entry in entries} for name, entries in actual.items()}
    entries = [entry for entries in actual.values() for entry in entries]
    assert all(entry.description for entry in entries)
    entries += [entry for entry in preferences.bl_rna.properties if entry.is_runtime]
    assert [entry.identifier for entry in entries if f"`{entry.identifier}`" not in text] == []
    assert [name for name in set().union(*listed.values()) if f"`{name}`" not in properties] == []
