import pytest
from PIL import Image


def finish_with(shop, make, content):
    make.rug_obj(shop.source / "rug.obj", "Kd 0.5 0 0\nmap_Kd a.png")
    (shop.source / "a.png").write_bytes(content)
    assert not shop.add().skipped
    return shop.mesh("rug").finishes[0]


@pytest.mark.parametrize("side", [11_000, 30_000])  # Pillow itself refuses only the second
def test_a_picture_past_the_limit_costs_only_its_asset(shop, make, side):
    make.gltf(shop.source / "rug.gltf")
    make.rug_obj(shop.source / "mat.obj", "map_Kd wool.png")
    (shop.source / "wool.png").write_bytes(make.png(claims=side))
    make.save(make.chair(), shop.source / "chair.glb")
    outcome = shop.add()
    assert (
        len(outcome.rows) == 1 and ["100 megapixels" in cause for _, cause in outcome.skipped] == [True] * 2
    )


@pytest.mark.parametrize("kind", ["pointer", "cut short", "program"])
def test_what_is_no_picture_is_named_and_the_colour_stays(shop, make, kind):
    content = {
        "pointer": b"version https://git-lfs.github.com/spec/v1",
        "cut short": make.png(Image.linear_gradient("L"))[:200],
        "program": b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 4 4\n%%EndComments\n",
    }[kind]
    assert finish_with(shop, make, content).color == (0.5, 0, 0)
    assert "a.png is not a readable picture" in shop.rows()[0]["note"]


@pytest.mark.parametrize(
    ("mode", "color"), [("I;16", 128 * 256), ("LA", (128, 255)), ("RGBA", (128, 128, 128, 0))]
)
def test_a_large_picture_is_scaled_down_and_keeps_its_colour(shop, make, mode, color):
    finish = finish_with(shop, make, make.png(Image.new(mode, (4096, 8), color)))
    picture = shop.picture(finish.texture)
    assert picture.size == (2048, 4) and picture.getpixel((0, 0)) == (128, 128, 128) and not finish.cutout
