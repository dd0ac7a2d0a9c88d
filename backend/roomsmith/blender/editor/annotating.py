"""HTC on an image of the open file."""

import base64
import tempfile
from collections import Counter
from pathlib import Path

import bpy

from ...core.client import Client
from ...core.errors import InputError
from ...core.steps import Steps
from .. import marks

OVERLAY = "Roomsmith Annotation"


def annotate(
    client: Client, image: bpy.types.Image | Path, threshold: float = 0.5
) -> Steps[tuple[bpy.types.Image, str]]:
    """A packed picture with coloured masks and names, in place of the last one, and what was found."""
    answer = yield from client.post(
        f"annotate?overlay=true&threshold={threshold:.3f}", _file_of(image), "Annotating"
    )
    picture = base64.b64decode(answer["overlay"])
    overlay = bpy.data.images.new(OVERLAY, 1, 1)
    overlay.pack(data=picture, data_len=len(picture))
    overlay.source = "FILE"
    for old in [old for old in bpy.data.images if old.get(marks.PART) == "annotation"]:
        old.user_remap(overlay)
        bpy.data.images.remove(old)
    overlay.name, overlay[marks.PART] = OVERLAY, "annotation"
    names = {category["id"]: category["name"] for category in answer["categories"]}
    found = Counter(names[annotation["category_id"]] for annotation in answer["annotations"])
    listed = ", ".join(f"{count} {name}" for name, count in found.most_common())
    return overlay, f"Found {listed or 'nothing'}"


def _file_of(image: bpy.types.Image | Path) -> bytes:
    if not isinstance(image, Path):
        return _as_shown(image)
    try:
        return image.read_bytes()
    except OSError as error:
        raise InputError(f"{image}: cannot be read: {error.strerror}. Name an image or its file.") from error


def _as_shown(image: bpy.types.Image) -> bytes:
    """A PNG file."""
    if image.get(marks.PART) == "annotation":
        raise InputError("This picture is an annotation. Choose the image that it was made from.")
    # A scene of our own holds the file format. Only renders go through the user's view transform.
    scene, shown = bpy.data.scenes.new("Roomsmith"), bpy.context.scene.view_settings
    try:
        scene.view_settings.view_transform = "Standard"
        if image.type == "RENDER_RESULT" or image.use_view_as_render:
            for name in ("view_transform", "look", "exposure", "gamma"):
                setattr(scene.view_settings, name, getattr(shown, name))
        scene.render.image_settings.color_mode = "RGB"
        with tempfile.TemporaryDirectory(prefix="roomsmith-") as folder:
            image.save_render(str(Path(folder) / "image.png"), scene=scene)
            return (Path(folder) / "image.png").read_bytes()
    except RuntimeError as error:
        raise InputError(
            f"The image {image.name!r} holds no picture. Render first, or open an image."
        ) from error
    finally:
        bpy.data.scenes.remove(scene)
