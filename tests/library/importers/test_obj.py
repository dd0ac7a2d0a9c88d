import numpy as np
import pytest
import trimesh


def test_a_concave_face_keeps_its_notch_and_its_side(shop, make):
    ring = [(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)]
    (shop.source / "rug.obj").write_text("".join(f"v {x} 0 {-y}\n" for x, y in ring) + "f 1 2 3 4 5 6\n")
    shop.add()
    mesh = shop.mesh("rug")
    assert make.area(mesh) == pytest.approx(3)
    assert (trimesh.Trimesh(mesh.vertices, mesh.triangles).face_normals[:, 2] > 0.99).all()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_obj_as_exporters_write_it(shop, make, encoding):
    text = (
        "v 0 0 0\r\nv\t1 0 0 # café\r\n  v 0 0 -1\r\nvt 0.5 3e9\r\nvn 0 1 0\r\n"
        "f -3/1/1 -2/1/1 \\\r\n -1/1/1\r\n"
        "o second\r\nv 2 0 0\r\nv 2 0 -1\r\nv 1 0 -1\r\nv 99 99 99\r\n"
        "f -4//1 -3//1 -2//1\r\nl 1 7\r\nf 1 1 2\r\n"
    )
    (shop.source / "RUG.OBJ").write_bytes(text.encode(encoding))
    shop.add()
    mesh = shop.mesh("RUG")
    assert mesh.size[:2] == pytest.approx((2, 1)) and make.area(mesh) == pytest.approx(1)
    assert mesh.uvs.max() == 0.5


@pytest.mark.parametrize(
    "text",
    [
        "v 0,0 0,0 0,0\nv 2,0 0 0\nv 0 0 -1,0\nf 1 2 3",
        "v 0 0 0 1\nv 2 0 0 1\nv 0 0 -1 1\nvt 0.5\nf 1/1/ 2/1/ 3// # w, a lone u, and empty places",
        "v 0 0 0\nv 2 0 0\nv 0 0 -1\nvn -1.#IND00 1.#QNAN0 -nan(ind)\nusemtl\nf 1//1 2//1 3//1",
        "".join(f"v {x} 0 {z}\nvt 0 0\n" for x, z in ((0, 0), (2, 0), (0, -1))) + "f 1 2 3\nf 1 2\nv 9 9 9",
    ],
)
def test_rarer_forms_give_the_same_triangle(shop, make, text):
    (shop.source / "rug.obj").write_text(text)
    assert not shop.add().skipped
    assert make.area(shop.mesh("rug")) == pytest.approx(1) and shop.assets()["rug"].size[:2] == (2, 1)


def test_relative_indices_and_materials_hold_over_thousands_of_faces(shop, make):
    strips = [
        f"v {n / 1000} 0 0\nv {(n + 1) / 1000} 0 0\nv {n / 1000} 0 -1\nf -3 -2 -1\n" for n in range(2000)
    ]
    more = [f"v {n / 10_000} 0 -2\nf 1 2 -1\n" for n in range(2500)]
    (shop.source / "rug.obj").write_text("".join([*strips, "usemtl b\n", *more]))
    shop.add()
    mesh = shop.mesh("rug")
    assert np.bincount(mesh.slots).tolist() == [2000, 2500] and make.area(mesh) == pytest.approx(
        3.5, abs=1e-3
    )


@pytest.mark.parametrize("top", [1, 255])
def test_vertex_colours_are_read_on_either_scale(shop, top):
    points = "".join(f"v {point} {top} {top / 2} 0\n" for point in ("0 0 0", "2 0 0", "0 0 -1"))
    (shop.source / "rug.obj").write_text(points + "f 1 2 3")
    shop.add()
    assert shop.mesh("rug").colors[0, 0] == pytest.approx((1, 0.218, 0), abs=0.001)


@pytest.mark.parametrize(
    ("faces", "cause"),
    [
        ("f 0 1 2", "makes no sense"),
        ("f 1 2 -9", "makes no sense"),
        ("f" + " 1 2 3" * 4000, "over 10,000 corners"),
        ("f 1 2 3\n" * 2_000_001, "limit of 2,000,000"),
    ],
    ids=["zero", "before the first", "corners", "faces"],
)
def test_faces_that_make_no_sense_or_are_past_a_limit_are_refused(shop, faces, cause):
    (shop.source / "rug.obj").write_text(f"v 0 0 0\nv 2 0 0\nv 0 0 -1\n{faces}")
    assert cause in shop.add().skipped[0][1]
