import math

import numpy as np
import pytest
from trimesh.transformations import rotation_matrix

CHAIR = (0.45, 0.5, 0.9)


def back_is_behind(asset):
    points = asset.mesh(asset.size).vertices
    return points[points[:, 2] > 0.9 * asset.size[2], 1].min() > 0.1


@pytest.mark.parametrize("suffix", [".obj", ".glb", ".gltf"])
def test_units_axes_and_origin_do_not_change_the_placed_mesh(shop, make, suffix):
    make.save(make.chair(), shop.source / "a" / f"chair_metres{suffix}")
    odd = make.chair().apply_scale(100).apply_translation((12_000, -3_500, 800))
    make.save(odd, shop.source / "b" / f"chair_centimetres{suffix}", y_up=False)
    shop.add()
    plain, odd = shop.assets()["chair_metres"], shop.assets()["chair_centimetres"]
    assert plain.size == odd.size == CHAIR
    wanted = (0.47, 0.52, 0.88)
    a, b = (np.unique(asset.mesh(wanted).vertices.round(3), axis=0) for asset in (plain, odd))
    assert a == pytest.approx(b, abs=0.0011)
    assert a.min(axis=0) == pytest.approx((-0.235, -0.26, 0)) and np.ptp(a, axis=0) == pytest.approx(wanted)
    assert "read as centimetres; read as Z up" in shop.rows()[1]["note"]


@pytest.mark.parametrize(("scale", "unit"), [(1000, "millimetres"), (1 / 0.0254, "inches"), (1, "metres")])
def test_units_are_found_by_size_and_noted(shop, make, scale, unit):
    assert shop.only("chair.obj", make.chair().apply_scale(scale)).size == CHAIR
    assert f"read as {unit}" in shop.rows()[0]["note"]


def test_a_model_in_no_unit_gets_a_usual_size_and_a_note(shop, make):
    asset = shop.only("sofa.glb", make.sofa().apply_scale(7))
    assert 1.5 < asset.size[0] < 2.5
    assert asset.size[0] / asset.size[1] == pytest.approx(1.9 / 0.9, rel=0.01)
    assert "no unit gives a likely size" in shop.rows()[0]["note"]


def test_the_users_word_on_units_and_axis_holds(shop, make):
    make.save(make.chair().apply_scale(50), shop.source / "chair.obj", y_up=False)
    shop.add(units="cm", up="z", category="chair")
    assert shop.assets()["chair"].size == (0.225, 0.25, 0.45)


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("kind", ["chair", "sofa", "bed"])
def test_seats_and_beds_are_turned_to_face_forward(shop, make, kind, quarters):
    mesh = getattr(make, kind)()
    turned = mesh.copy().apply_transform(rotation_matrix(quarters * math.pi / 2, (0, 0, 1)))
    asset = shop.only(f"{kind}.glb", turned)
    assert asset.size == pytest.approx(mesh.extents)
    assert back_is_behind(asset)
    assert ("turned" in shop.rows()[0]["note"]) == bool(quarters)


def test_a_face_that_is_stored_twice_is_kept_once(shop):
    corners = "v 0 0 0\nv 2 0 0\nv 2 0 -1.4\nv 0 0 -1.4\n"
    (shop.source / "rug.obj").write_text(2 * corners + "f 1 2 3\nf 1 3 4\nf 7 6 5\nf 4 3 1\n")
    shop.add()
    asset = shop.assets()["rug"]
    assert len(asset.mesh(asset.size).triangles) == 2


def test_a_rug_with_no_thickness_lies_above_the_floor(shop):
    (shop.source / "rug.obj").write_text("v 0 0 0\nv 2 0 0\nv 2 0 -1.4\nv 0 0 -1.4\nf 1 2 3 4\n")
    shop.add()
    asset = shop.assets()["rug"]
    assert asset.size == (2, 1.4, 0.002)
    assert asset.mesh(asset.size).vertices[:, 2] == pytest.approx(0.002)
