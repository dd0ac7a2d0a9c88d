import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from roomsmith.core.errors import InputError
from roomsmith.segment.images import find_images, read_image
from roomsmith.segment.overlay import colour_of, draw_overlay


def saved(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("mode", "kind"), [("RGB", "JPEG"), ("RGB", "WEBP"), ("RGBA", "PNG"), ("CMYK", "JPEG"), ("P", "PNG")]
)
def test_colour_modes_read_as_they_look(picture, mode, kind):
    image = Image.fromarray(picture).convert(mode, palette=Image.Palette.ADAPTIVE)
    assert np.abs(read_image(saved(image, kind)) - picture.astype(int)).mean() < 8


def test_grey_reads_the_same_in_8_and_16_bits(picture):
    grey = picture[..., 0]
    deep = grey.astype(np.uint16) * 257
    for source in (
        saved(Image.fromarray(grey), "PNG"),
        saved(Image.fromarray(deep), "PNG"),
        deep,
        grey / 255,
    ):
        assert np.array_equal(read_image(source), np.dstack([grey] * 3))


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_turns_the_image(picture, kind, orientation):
    image = Image.fromarray(picture)
    image.getexif()[0x0112] = orientation
    assert np.array_equal(
        read_image(saved(image, kind, exif=image.getexif())), ImageOps.exif_transpose(image)
    )


def test_what_is_transparent_is_white():
    assert (read_image(np.zeros((2, 3, 4), np.uint8)) == 255).all()


@pytest.mark.parametrize("size", [(10_001, 10_001), (60_000, 60_000), (1, 90_000_000)])
def test_a_bomb_is_refused_before_it_is_decoded(size):
    header = b"IHDR" + struct.pack(">IIBBBBB", *size, 8, 0, 0, 0, 0)
    small = saved(Image.new("L", (1, 1)), "PNG")
    with pytest.raises(InputError, match="100 megapixels"):
        read_image(small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])


def test_what_is_no_image_is_refused(picture):
    cut = saved(Image.fromarray(picture), "PNG")[:500]
    for source in (b"", b"text", cut, "missing.png", np.zeros((3, 8, 9)), picture * 1.0, np.zeros((0, 4))):
        with pytest.raises(InputError):
            read_image(source)


def test_a_folders_unread_formats_are_named_not_passed_over(tmp_path):
    for name in ("IMG_1.HEIC", "notes.txt"):
        (tmp_path / name).write_text("ftypheic")
    (found,) = find_images(tmp_path)
    with pytest.raises(InputError, match=r"IMG_1\.HEIC.*Save it as JPEG"):
        read_image(found)


def test_an_overlay_tints_and_outlines_only_its_masks():
    image, mask = np.zeros((200, 300, 3), np.uint8), np.zeros((200, 300), bool)
    mask[50:150, 100:250] = True
    drawn = np.asarray(draw_overlay(image, [mask, np.zeros_like(mask)], ["sofa", "hidden"], [0.9, 0.8]))
    assert not drawn[~mask].any() and not image.any()
    assert tuple(drawn[50, 120]) == colour_of("sofa")
    assert 0 < drawn[60, 120].max() < 128


def test_drawing_and_scoring_need_no_torch():
    code = (
        "import sys, roomsmith.segment.overlay, roomsmith.segment.evaluate; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
