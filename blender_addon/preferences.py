"""Settings that belong to the machine."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, StringProperty

from . import callbacks, state, widgets

_BUILDS = [
    ("auto", "Automatic", "The one that suits this machine's graphics card and driver"),
    ("cpu", "CPU", "The smallest"),
    ("cu126", "CUDA 12.6", "For NVIDIA cards before Turing, or drivers before 580"),
    ("cu128", "CUDA 12.8", "For Blackwell cards with a driver before 580"),
    ("cu130", "CUDA 13.0", "For NVIDIA cards from Turing on"),
    ("pypi", "PyPI's", "What pip installs by default: CUDA on Linux, Metal on macOS, CPU on Windows"),
]


class RoomsmithLibrary(bpy.types.PropertyGroup):
    source: StringProperty(name="Source", description="The folder of assets")
    index: StringProperty(name="Index", description="The folder that holds its index and table")
    use: BoolProperty(name="Use", description="Take furniture from this library", default=True)


class RoomsmithPreferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    place: EnumProperty(
        name="Backend",
        description="Where the networks run",
        items=[
            ("LOCAL", "Started by Blender", "It starts when needed, and ends with Blender"),
            ("REMOTE", "By Address", "A `roomsmith serve` that you run, here or elsewhere"),
        ],
    )
    folder: StringProperty(
        name="Environment Folder",
        description="Where Set Up puts the backend. On Windows, keep it short",
        subtype="DIR_PATH",
        default=str(Path.home() / ".roomsmith"),
    )
    torch_build: EnumProperty(name="torch Build", description="Which one Set Up installs", items=_BUILDS)
    python: StringProperty(
        name="Own Python",
        description="An interpreter that already has Roomsmith, in place of Set Up",
        subtype="FILE_PATH",
    )
    device: StringProperty(name="Device", description="auto, cpu, cuda, cuda:N or mps", default="auto")
    idle_minutes: FloatProperty(
        name="Stop When Idle (min)",
        description="Stop the backend, and free its GPU memory, after this long. 0 is never",
        default=10,
        min=0,
        precision=1,
    )
    url: StringProperty(name="Address", description="The url in the backend's connection file")
    token: StringProperty(
        name="Token",
        description="The token in the backend's connection file",
        subtype="PASSWORD",
        get=callbacks.get_token,
        set=callbacks.set_token,
    )
    libraries: CollectionProperty(type=RoomsmithLibrary)

    def draw(self, context: bpy.types.Context) -> None:
        layout = widgets.split(self.layout)
        layout.row().prop(self, "place", expand=True)
        if self.place == "REMOTE":
            layout.prop(self, "url")
            layout.prop(self, "token")
            layout.label(text="Datasets and library indexing also need a backend on this machine:")
        for name in ("folder", "torch_build", "python", "device", "idle_minutes"):
            layout.prop(self, name)
        if not state.given_python():
            widgets.set_up(layout, context)
        widgets.backend(layout)
        widgets.activity(layout, context)


CLASSES = (RoomsmithLibrary, RoomsmithPreferences)
