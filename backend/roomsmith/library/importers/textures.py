"""The pictures that a model names: found, checked, scaled down and stored."""

import io
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import NamedTuple

from PIL import Image

from ...core.errors import InputError
from ...core.files import MAX_PIXELS
from ..store import Store
from .files import Files

RECENT = 4  # pictures kept at hand, since hundreds of materials may share one atlas
_MAX_SIDE = 2048  # pixels: a room holds dozens of assets, and a worker keeps all their pictures in memory
_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF", "DDS", "PSD", "TGA")  # not EPS, which is a program


class Texture(NamedTuple):
    file: str | None = None
    cutout: bool = False


class Textures:
    """Those of one model. One that is missing or unreadable costs only a note."""

    def __init__(self, files: Files, store: Store) -> None:
        self.files, self._store = files, store
        self.notes: list[str] = []
        self._content = lru_cache(RECENT)(files.read)

    def note(self, reference: str, fault: str) -> None:
        self.notes.append(f"{PureWindowsPath(reference.strip()[-200:]).name[-80:]} {fault}")

    def read(self, reference: str, owner: str) -> bytes | None:
        path = self.files.find(reference, owner)
        if path is None:
            self.note(reference, "is missing")
        return None if path is None else self._content(path)

    def put(self, name: str, data: bytes | None, holes: bytes | None = None) -> Texture:
        """`holes` is the picture whose alpha, or else brightness, cuts holes. It may be `data` itself."""
        if data is None:
            return Texture()
        key = hash(data), hash(holes)  # which bytes work out only once
        if key not in self._store.textures:  # the models of a pack often share theirs
            try:
                content, suffix, cutout = _prepared(data, holes)
            except (InputError, MemoryError):
                raise
            except Exception:  # Pillow's decoders raise many kinds
                self.note(name, "is not a readable picture")
                return Texture()
            self._store.textures[key] = self._store.put(content, suffix), cutout
        return Texture(*self._store.textures[key])


def open_picture(data: bytes) -> Image.Image:
    """Reads only the header, so that a picture past the limit costs no memory."""
    too_large = InputError(f"a texture is over the limit of {MAX_PIXELS // 10**6} megapixels. Scale it down.")
    try:
        picture = Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise too_large from error
    if picture.width * picture.height > MAX_PIXELS:
        raise too_large
    return picture


def within_limits(data: bytes) -> bytes:
    """For Blender: the picture as it is unless it is large. Formats such as EXR pass unchecked."""
    try:
        picture = open_picture(data)
        return data if max(picture.size) <= _MAX_SIDE else _encoded(_scaled(picture), picture.format)[0]
    except (OSError, SyntaxError, ValueError):
        return data


def _prepared(data: bytes, holes: bytes | None) -> tuple[bytes, str, bool]:
    original = open_picture(data)
    picture, alpha = _scaled(original), None
    if holes is not None:
        mask = picture if holes == data else _scaled(open_picture(holes))
        alpha = mask.getchannel("A") if mask.mode == "RGBA" else None if holes == data else mask.convert("L")
    picture = picture.convert("RGB")
    # Holes are all or nothing, so a sheer curtain is kept solid rather than cut away.
    if alpha is not None and any(alpha.histogram()[:128]) and any(alpha.histogram()[128:]):
        picture.putalpha(alpha.resize(picture.size))
    return *_encoded(picture, original.format), picture.mode == "RGBA"


def _scaled(picture: Image.Image) -> Image.Image:
    scale = min(_MAX_SIDE / max(picture.size), 1)
    size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    picture.draft(None, size)  # a JPEG is then decoded at a fraction of its size
    if picture.mode.startswith("I"):  # 16 bits, which a plain conversion would clip to white
        picture = picture.convert("I").point(lambda value: value * (1 / 256))
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    picture = picture if picture.mode == mode else picture.convert(mode)
    # Channel by channel: resizing them together blackens what is clear, and alpha may hold other data.
    return Image.merge(mode, [picture.getchannel(band).resize(size, reducing_gap=2) for band in mode])


def _encoded(picture: Image.Image, came_as: str | None) -> tuple[bytes, str]:
    photo, buffer = came_as == "JPEG" and picture.mode == "RGB", io.BytesIO()
    picture.save(buffer, "JPEG" if photo else "PNG", quality=92, compress_level=2)
    return buffer.getvalue(), ".jpg" if photo else ".png"
