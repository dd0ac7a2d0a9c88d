"""Reading images of any size and mode as people see them."""

import io
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from ..core.errors import InputError
from ..core.files import MAX_PIXELS

ImageSource = str | PathLike[str] | bytes | np.ndarray | Image.Image

MAX_SIDE = 65_500  # JPEG's own; the cost of resizing and of masks grows with the side
SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".bmp", ".tif", ".tiff")
_UNREAD_SUFFIXES = (
    ".heic",
    ".heif",
    ".avif",
    ".jxl",
    ".gif",
)  # found, so that they are named, not passed over
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
_TOO_LARGE = (
    f"is over the limit of {MAX_PIXELS // 10**6} megapixels or {MAX_SIDE:,} pixels a side. "
    "Reduce it or cut it into tiles."
)
_TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def find_images(path: Path) -> list[Path]:
    """The file itself, or the images in a folder and below it, by name. Hidden files are left out."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"{path}: no such file or folder.")
    found = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in SUFFIXES + _UNREAD_SUFFIXES
        and not file.is_dir()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    if not found:
        raise InputError(f"{path}: holds no images. Name a folder of JPEG, PNG or WebP files.")
    return found


def is_too_large(width: int, height: int) -> bool:
    return width * height > MAX_PIXELS or max(width, height) > MAX_SIDE


@contextmanager
def opened_image(source: str | PathLike[str] | bytes | Image.Image) -> Iterator[Image.Image]:
    """The image, not yet decoded. Whatever goes wrong with it in the block becomes an InputError."""
    name = "the image" if isinstance(source, bytes | Image.Image) else f"{source}:"
    try:
        with ExitStack() as opened:
            if not isinstance(source, Image.Image):
                file = io.BytesIO(source) if isinstance(source, bytes) else source
                with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                    source = opened.enter_context(Image.open(file, formats=_FORMATS))
            if is_too_large(*source.size):
                raise InputError(f"{name} {_TOO_LARGE}")
            yield source
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"{name} {_TOO_LARGE}") from error
    except Image.UnidentifiedImageError as error:
        raise InputError(f"{name} is not an image that can be read. Save it as JPEG, PNG or WebP.") from error
    except Exception as error:  # Pillow's decoders fail on a damaged file with errors of any kind
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        raise InputError(
            f"{name} cannot be read: {cause}. Check it, or save it again as JPEG or PNG."
        ) from error


def read_image(source: ImageSource) -> np.ndarray:
    """(H, W, 3) uint8 RGB, turned as its EXIF data says, with white behind what is transparent."""
    if isinstance(source, np.ndarray):
        return _from_array(source)
    with opened_image(source) as image:
        return _from_image(image)


def _from_image(image: Image.Image) -> np.ndarray:
    image.load()  # which turns a TIFF by itself
    # Not `exif_transpose`, which writes all tags anew and fails on those that cameras get wrong.
    if (turn := _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))) is not None:
        image = image.transpose(turn)
    if image.mode[0] in "IF":  # deep grey, which `convert` would clip at 255
        image = Image.fromarray(_in_8_bits(np.asarray(image)))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image if image.mode == "RGB" else image.convert("RGB"))


def _from_array(array: np.ndarray) -> np.ndarray:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not array.size or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))):
        raise InputError(f"an array of shape {array.shape} is no image. Pass (height, width[, 3 or 4]).")
    if is_too_large(*array.shape[:2]):
        raise InputError(f"the image {_TOO_LARGE}")
    try:
        array = _in_8_bits(array)
    except ValueError as error:
        raise InputError(f"the image cannot be read: {error}. Pass uint8, uint16, or 0 to 1.") from error
    return array if array.shape[2:] == (3,) else _from_image(Image.fromarray(array))


def _in_8_bits(array: np.ndarray) -> np.ndarray:
    if array.dtype == np.uint8:
        return array
    if array.dtype.kind == "u" and array.itemsize == 2:
        return (array >> 8).astype(np.uint8)
    if array.dtype.kind == "f" and array.min() >= 0 and array.max() <= 1:
        return (array * 255).round().astype(np.uint8)
    raise ValueError(f"the range of its {array.dtype} pixels is unclear")
