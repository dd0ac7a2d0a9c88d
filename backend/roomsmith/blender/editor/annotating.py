"""HTC on an image of the open file."""

import base64
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import bpy

from ...core.client import MAX_REQUEST, Client
from ...core.errors import InputError
from ...core.steps import Steps
from ..labels import overridden
from . import keys

OVERLAY = "Roomsmith Annotation"
# Each limits the values of the next.
_PNG = {"media_type": "IMAGE", "file_format": "PNG", "color_mode": "RGB", "color_depth": "8"}


def annotate(client: Client, source: str, threshold: float) -> Steps[tuple[bpy.types.Image, str]]:
    """A packed picture with coloured masks and names, and what was found. It takes the place of the last one,
    unless the user has renamed that. `source` is an image's name or a file's path; an annotation stands for
    what it was made from."""
    if source in bpy.data.images:
        source = bpy.data.images[source].get(keys.SOURCE, source)
    answer = yield from client.post(
        f"annotate?overlay=true&threshold={threshold:.3f}", _file_of(source), "Annotating"
    )
    picture = base64.b64decode(answer["overlay"])
    overlay = bpy.data.images.new(OVERLAY, 1, 1)
    overlay.pack(data=picture, data_len=len(picture))
    overlay.source = "FILE"
    if (old := bpy.data.images.get((OVERLAY, None))) and keys.SOURCE in old:
        old.user_remap(overlay)
        bpy.data.images.remove(old)
    overlay.name, overlay[keys.SOURCE] = OVERLAY, source
    names = {category["id"]: category["name"] for category in answer["categories"]}
    found = Counter(names[annotation["category_id"]] for annotation in answer["annotations"])
    listed = ", ".join(f"{count} {name}" for name, count in found.most_common())
    return overlay, f"Found {listed or 'nothing'}"


def _file_of(source: str) -> bytes:
    if source in bpy.data.images:
        return _as_shown(bpy.data.images[source])
    try:
        with Path(bpy.path.abspath(source)).expanduser().open("rb") as file:
            return file.read(MAX_REQUEST + 1)  # enough to be refused
    except OSError as error:
        raise InputError(f"{source}: cannot be read: {error.strerror}. Name an image or its file.") from error


def _as_shown(image: bpy.types.Image) -> bytes:
    """A PNG file. Only renders go through the user's view transform."""
    with ExitStack() as undo:
        scene = bpy.context.scene  # the newest Blenders give a render result only to the scene that made it
        if image.type != "RENDER_RESULT" and not image.use_view_as_render:
            scene = bpy.data.scenes.new("Roomsmith")
            undo.callback(bpy.data.scenes.remove, scene)
            scene.view_settings.view_transform = "Standard"
        output = scene.render.image_settings
        undo.enter_context(overridden(output, **{k: v for k, v in _PNG.items() if hasattr(output, k)}))
        file = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix="roomsmith-")), "image.png")
        try:
            image.save_render(str(file), scene=scene)
        except RuntimeError as error:
            raise InputError(
                f"The image {image.name!r} holds no picture. Render first, or open an image."
            ) from error
        return file.read_bytes()
