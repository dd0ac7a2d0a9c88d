import numpy as np
import pytest
from PIL import Image


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\r"), ("utf-16", "\r\n"), ("utf-8-sig", "\n")])
def test_materials_as_exporters_write_them(shop, make, encoding, end):
    faces = "".join(f"usemtl {name}\nf 1/1 2/1 3/1\n" for name in ("red", "wood", "lost"))
    files = {
        "rug.obj": f"mtllib a.mtl b b.mtl\nv 0 0 0\nv 2 0 0\nv 0 0 -1\nvt 0 0\n{faces}",
        "a.mtl": "newmtl red\nKd 0,5 0,25 0,125\n",
        "b b.mtl": "newmtl wood\nmap_Kd ch\u00eane.png\n",
    }
    for name, text in files.items():
        (shop.source / name).write_bytes(text.replace("\n", end).encode(encoding))
    (shop.source / "che\u0302ne.png").write_bytes(make.png())
    (row,) = shop.add().rows
    red, wood, _ = shop.mesh("rug").finishes
    assert red.color == (0.5, 0.25, 0.125) and wood.texture
    assert row["note"].endswith("; no MTL file has the material lost")


def test_a_pictures_scale_and_offset_move_the_coordinates(shop, make):
    make.rug_obj(shop.source / "rug.obj", "map_Kd -o 0.25 0 -s 4 2 1 -clamp off oak.png", "map_Kd oak.png")
    (shop.source / "oak.png").write_bytes(make.png())
    shop.add()
    assert shop.mesh("rug").uvs[:, 0].tolist() == [[2.25, 2], [0.5, 1]]


def test_glass_holes_and_normal_maps(shop, make):
    statements = (
        "Tr 0.4",
        "Tr 1",
        "map_Kd a.png\nmap_d holes.png",
        "map_Bump -bm 1 a_normal.png",
        "bump a.png",
    )
    make.rug_obj(shop.source / "rug.obj", *statements)
    for name in ("a.png", "a_normal.png"):
        (shop.source / name).write_bytes(make.png())
    Image.linear_gradient("L").save(shop.source / "holes.png")
    shop.add()
    glass, opaque, leaf, normals, heights = shop.mesh("rug").finishes
    assert (glass.transmission, opaque.transmission) == (0.6, 0)
    alpha = np.asarray(shop.picture(leaf.texture))[..., 3]
    assert leaf.cutout and alpha[0].max() < 128 < alpha[-1].min()
    assert normals.normal_map and not heights.normal_map


def test_a_renamed_pair_finds_its_materials_and_unused_ones_cost_nothing(shop, make):
    make.rug_obj(shop.source / "old.obj", "Kd 0.5 0 0\nnewmtl unused\nmap_Kd gone.png")
    for suffix in (".obj", ".mtl"):
        (shop.source / f"old{suffix}").rename(shop.source / f"rug{suffix.upper()}")
    assert "missing" not in shop.add().rows[0]["note"]
    assert shop.mesh("rug").finishes[0].color == (0.5, 0, 0)
