"""Settings that belong to the file. Operators have the same ones, and take from the scene those not given."""

import inspect
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)

from roomsmith.core.categories import CATEGORIES, ROOM_TYPES
from roomsmith.core.room import DEFAULT_HEIGHT
from roomsmith.segment import settings as segmenter

from . import callbacks
from .callbacks import Items, title

if TYPE_CHECKING:
    from roomsmith.blender.editor.actions import Order

# From 4.5, Blender warns of a path that starts with // unless its property says that it takes one.
RELATIVE = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


def items_of(names: Any) -> Items:
    return [(name, title(name), "") for name in names]


ROOM_TYPE_ITEMS = items_of(ROOM_TYPES)
CATEGORY_ITEMS = items_of(sorted(CATEGORIES))


def fields(options: set[str], **properties: tuple[Any, str, str, dict[str, Any]]) -> dict[str, Any]:
    return {
        key: kind(
            name=name, description=description, **more | {"options": options | more.get("options", set())}
        )
        for key, (kind, name, description, more) in properties.items()
    }


_SEED = (IntProperty, "Seed", "The same seed gives the same result", {"min": 0})
WISHES: dict[str, Any] = {
    "seed": _SEED,
    "style": (EnumProperty, "Style", "Materials and colours", {"items": callbacks.style_items}),
    "fullness": (
        FloatProperty,
        "Fullness",
        "From sparse to packed",
        {"default": 0.5, "min": 0, "max": 1, "subtype": "FACTOR"},
    ),
    "wanted": (StringProperty, "With", "Categories to include, such as: desk, chair:2", {}),
    "unwanted": (StringProperty, "Without", "Categories to leave out, such as: rug, tv", {}),
}
BUILDING: dict[str, Any] = {
    "walls": (
        BoolProperty,
        "Walls",
        "Build walls, doors and windows, unless you have walls",
        {"default": True},
    ),
    "ceiling": (BoolProperty, "Ceiling", "Build a ceiling and a view outside, unless you have a ceiling", {}),
    "flooring": (BoolProperty, "Flooring", "Cover a floor that has no material", {"default": True}),
    "lights": (
        BoolProperty,
        "Lights",
        "Light the room through its windows, or by its lamps",
        {"default": True},
    ),
    "height": (
        FloatProperty,
        "Height (m)",
        "Of the room, unless you have a ceiling",
        {"default": DEFAULT_HEIGHT, "min": 2, "max": 30, "soft_max": 5},
    ),
    "model": (
        EnumProperty,
        "Model",
        "The network that places the furniture",
        {"items": [("default", "Roomsmith", "Sees doors and windows"), ("atiss", "ATISS", "For comparison")]},
    ),
}
CAMERAS: dict[str, Any] = {
    "views": (IntProperty, "Views", "Cameras in each room", {"default": 4, "min": 1, "max": 100}),
    "camera": (
        EnumProperty,
        "Held By",
        "The height and tilt of the cameras",
        {"items": items_of(("mixed", "person", "robot", "ceiling"))},
    ),
    "size": (
        IntVectorProperty,
        "Size",
        "Width and height of a frame, in pixels",
        {"size": 2, "default": (640, 480), "min": 16, "max": 10_000, "subtype": "XYZ"},
    ),
}
DATASET: dict[str, Any] = {
    "folder": (
        StringProperty,
        "Folder",
        "Where the dataset goes",
        {"default": "//dataset", "subtype": "DIR_PATH", "options": RELATIVE},
    ),
    "source": (
        EnumProperty,
        "Rooms",
        "What to render",
        {
            "items": [
                ("SCENE", "This Scene", "The cameras in the selected rooms, with your edits and objects"),
                ("NEW", "New Rooms", "Generated floors, furnished and rendered in the background"),
            ]
        },
    ),
    "count": (IntProperty, "Count", "How many new rooms", {"default": 20, "min": 1}),
    "quality": (
        EnumProperty,
        "Quality",
        "Of the pictures. Labels are exact at each",
        {"items": items_of(("draft", "standard", "high")), "default": "standard"},
    ),
    "labels": (
        EnumProperty,
        "Labels",
        "Which masks to write",
        {"items": [("both", "Both", ""), ("exact", "Exact", "The renderer's"), ("htc", "HTC", "Predicted")]},
    ),
    "yolo": (BoolProperty, "YOLO", "Write YOLO's format as well as COCO", {}),
}
THRESHOLD: dict[str, Any] = {
    "threshold": (
        FloatProperty,
        "Threshold",
        "Show what scores at least this",
        {"default": segmenter.THRESHOLD, "min": 0.05, "max": 1, "subtype": "FACTOR"},
    )
}
LIKELIHOOD: dict[str, Any] = {
    "likelihood": (
        BoolProperty,
        "Ask the Network",
        "Check and Fix also take up pieces in places that the network finds unlikely. Slower",
        {},
    )
}
SEED = {"seed": _SEED}


def with_settings(*groups: dict[str, Any]) -> Any:
    """A class decorator that gives an operator these settings as properties."""

    def decorate(operator: type) -> type:
        shared = {key: value for group in groups for key, value in group.items()}
        operator.__annotations__ = inspect.get_annotations(operator) | fields({"SKIP_SAVE"}, **shared)
        operator.settings = tuple(shared)  # type: ignore[attr-defined]
        return operator

    return decorate


def take_settings(operator: Any) -> None:
    for key in operator.settings:
        if not operator.properties.is_property_set(key):
            setattr(operator, key, getattr(bpy.context.scene.roomsmith, key))


def entries(text: str) -> tuple[str, ...]:
    return tuple(entry.strip() for entry in text.split(",") if entry.strip())


def order_of(operator: Any) -> "Order":
    from dataclasses import replace

    from roomsmith.blender.editor.actions import Order

    order = Order(
        room_type=None if operator.room_type == "auto" else operator.room_type,
        seed=operator.seed,
        wanted=entries(operator.wanted),
        unwanted=entries(operator.unwanted),
        fullness=round(operator.fullness, 3),
        style=None if operator.style == "any" else operator.style,
    )
    if "walls" not in operator.settings:
        return order
    parts = {"floor": operator.flooring, "ceiling": operator.ceiling}
    parts |= dict.fromkeys(("wall", "door", "window"), operator.walls)
    shell = tuple(part for part, built in parts.items() if built)
    return replace(order, shell=shell, lights=operator.lights, height=round(operator.height, 3))


class RoomsmithSettings(bpy.types.PropertyGroup):
    __annotations__ = fields(set(), **WISHES, **BUILDING, **CAMERAS, **DATASET, **THRESHOLD, **LIKELIHOOD) | {
        "image": PointerProperty(
            type=bpy.types.Image, name="Image", description="By default the render result"
        ),
        "shown_height": FloatProperty(
            name="Height",
            description=BUILDING["height"][2],
            unit="LENGTH",
            get=callbacks.get_height,
            set=callbacks.set_height,
        ),
    }


def attach() -> None:
    bpy.types.Scene.roomsmith = PointerProperty(type=RoomsmithSettings)
    bpy.types.Object.roomsmith_floor_type = EnumProperty(
        name="Room Type",
        description="What this floor is furnished as",
        items=ROOM_TYPE_ITEMS,
        get=callbacks.get_floor_type,
        set=callbacks.set_floor_type,
        options=set(),
    )


def detach() -> None:
    del bpy.types.Scene.roomsmith, bpy.types.Object.roomsmith_floor_type


CLASSES = (RoomsmithSettings,)
