"""Writes a library's meshes and pictures. Files are named by content: no name in a source decides a path."""

import hashlib
import io
from collections.abc import Collection
from pathlib import Path

from PIL import Image

from ..core.errors import InputError
from ..core.files import write_whole
from ..core.library_index import MATERIALS, MESHES, STORED_NAME

MAX_PIXELS = 100_000_000
_MAX_SIDE = 2048  # pixels: a room holds dozens of assets, and a worker keeps all their pictures in memory


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def check_pixels(picture: Image.Image) -> None:
    if picture.width * picture.height > MAX_PIXELS:
        raise InputError(
            f"a texture of {picture.width} × {picture.height} is over the limit of "
            f"{MAX_PIXELS // 10**6} megapixels. Scale it down."
        )


class Store:
    def __init__(self, library: Path) -> None:
        self._library = library

    def put(self, data: bytes, suffix: str) -> str:
        name = digest(data) + suffix
        write_whole(self._library / (MESHES if suffix == ".npz" else MATERIALS) / name, data)
        return name

    def put_picture(self, picture: Image.Image) -> str:
        """`picture` may be still unread, so that one past the limit costs no memory."""
        check_pixels(picture)
        photo = picture.format == "JPEG"
        if picture.mode.startswith("I"):  # 16 bits, which a plain conversion would clip to white
            picture = picture.point(lambda value: value * (1 / 256))
        picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
        picture.thumbnail((_MAX_SIDE, _MAX_SIDE))
        buffer = io.BytesIO()
        picture.save(buffer, "JPEG" if photo else "PNG", quality=92, compress_level=2)
        return self.put(buffer.getvalue(), ".jpg" if photo else ".png")

    def keep_only(self, names: Collection[str]) -> None:
        for folder in (MESHES, MATERIALS):
            for path in (self._library / folder).glob("*"):
                if STORED_NAME.fullmatch(path.name) and path.name not in names:
                    path.unlink()
