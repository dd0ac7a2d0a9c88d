"""Reading images of any size and mode as people see them."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ..core.errors import InputError

ImageSource = str | PathLike[str] | bytes | np.ndarray | Image.Image

MAX_PIXELS = 100_000_000
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
_TOO_LARGE = f"is over the limit of {MAX_PIXELS // 10**6} megapixels. Reduce it or cut it into tiles."


def find_images(path: Path) -> list[Path]:
    """The file itself, or the images in a folder and below it, by name. Hidden files are left out."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"{path}: no such file or folder.")
    found = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in SUFFIXES
        and not file.is_dir()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    if not found:
        raise InputError(f"{path}: holds no images. Name a folder of JPEG, PNG or WebP files.")
    return found


@contextmanager
def opened_image(source: str | PathLike[str] | bytes) -> Iterator[Image.Image]:
    """The image, not yet decoded. Whatever goes wrong with it in the block becomes an InputError."""
    name = "the image" if isinstance(source, bytes) else f"{source}:"
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(source) if isinstance(source, bytes) else source, formats=_FORMATS)
        with image:
            if image.width * image.height > MAX_PIXELS:
                raise InputError(f"{name} {_TOO_LARGE}")
            yield image
    except Image.DecompressionBombError as error:
        raise InputError(f"{name} {_TOO_LARGE}") from error
    except Image.UnidentifiedImageError as error:
        raise InputError(f"{name} is not an image that can be read. Save it as JPEG, PNG or WebP.") from error
    except (OSError, SyntaxError, ValueError) as error:  # Pillow's decoders raise all three
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"{name} cannot be read: {cause}. Check that the file is there and whole."
        ) from error


def read_image(source: ImageSource) -> np.ndarray:
    """(H, W, 3) uint8 RGB, turned as its EXIF data says, with white behind what is transparent."""
    if isinstance(source, np.ndarray):
        return _from_array(source)
    if isinstance(source, Image.Image):
        return _from_image(source)
    with opened_image(source) as image:
        return _from_image(image)


def _from_image(image: Image.Image) -> np.ndarray:
    image = ImageOps.exif_transpose(image)
    if image.mode == "F":
        return _from_array(np.asarray(image))
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip at 255
        return _from_array(np.asarray(image).astype(np.uint16))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image.convert("RGB"))


def _from_array(array: np.ndarray) -> np.ndarray:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not array.size or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))):
        raise InputError(f"an array of shape {array.shape} is no image. Pass (height, width[, 3 or 4]).")
    if array.shape[0] * array.shape[1] > MAX_PIXELS:
        raise InputError(f"the image {_TOO_LARGE}")
    if array.dtype == np.uint16:
        array = (array >> 8).astype(np.uint8)
    elif array.dtype.kind == "f" and array.min() >= 0 and array.max() <= 1:
        array = (array * 255).round().astype(np.uint8)
    elif array.dtype != np.uint8:
        raise InputError(f"the range of this {array.dtype} image is unclear. Pass uint8, uint16 or 0 to 1.")
    return _from_image(Image.fromarray(array))
