import numpy as np
import pytest

from roomsmith.core.categories import ROOM_TYPES
from roomsmith.core.errors import InputError
from roomsmith.furniture.styles import STYLES, palette, style_name
from roomsmith.furniture.tastes import TASTES
from roomsmith.furniture.textures import PATTERNS, pixels, texture_key, tile_size

INKS = ("d9bd94", "8a5a3a", "2c666c", "b0614a")


def test_numbers_draw_every_named_style_but_never_the_random_one():
    assert {style_name(None, number).split("/")[0] for number in range(200)} == set(STYLES) - {"random"}


def test_a_new_style_leaves_stored_random_palettes_as_they_are(monkeypatch):
    styles, uncached = [f"random/{number}" for number in range(5)], palette.__wrapped__
    before = list(map(uncached, styles))
    monkeypatch.setitem(TASTES, "coastal", TASTES["farmhouse"])
    assert list(map(uncached, styles)) == before


def test_names_are_read_as_people_type_them():
    assert style_name("Mid-Century", 4) == "mid_century/4"
    assert palette("Mid Century/4") == palette("mid_century/4")


@pytest.mark.parametrize(
    ("style", "message"), [("modren/1", "Did you mean 'modern'"), ("modern/x", "whole number")]
)
def test_a_wrong_style_is_explained(style, message):
    with pytest.raises(InputError, match=message):
        palette(style)


@pytest.mark.parametrize("name", STYLES)
def test_rooms_of_one_style_differ_and_their_shells_can_be_drawn(name):
    palettes = [palette(style_name(name, number)) for number in range(8)]
    assert len({(p.wood.color, p.upholstery.color, p.wall_paint.color) for p in palettes}) > 5
    for p in palettes:
        assert p.floor("bathroom").roughness < 0.5 and p.floor("kitchen").roughness < 0.9  # no carpet there
        finishes = {p.feature_wall, *map(p.floor, ROOM_TYPES), *map(p.wall, ROOM_TYPES)}
        for key in filter(None, (finish.texture for finish in finishes)):
            assert pixels(key).dtype == np.uint8


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("pattern", PATTERNS)
def test_every_pattern_has_content_that_depends_on_its_seed(pattern):
    pictures = [pixels(texture_key(pattern, INKS, seed)) for seed in range(6)]
    assert all(picture.shape[2] == 3 and picture.std(axis=(0, 1)).min() > 1 for picture in pictures)
    assert len({picture.tobytes() for picture in pictures}) > 1


@pytest.mark.parametrize("pattern", [name for name in PATTERNS if tile_size(f"{name}:") != (1, 1)])
def test_repeating_patterns_have_no_seam(pattern):
    picture = pixels(texture_key(pattern, INKS, 1)).astype(float)
    for lines in (picture, picture.transpose(1, 0, 2)):
        steps = np.abs(lines - np.roll(lines, 1, axis=0)).mean(axis=(1, 2))
        assert steps[0] <= 1.25 * steps[1:].max()
