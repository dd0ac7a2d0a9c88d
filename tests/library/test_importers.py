import io
import json
import struct
import zipfile
import zlib

import numpy as np
import pytest
import trimesh
from PIL import Image

from roomsmith.core.library import credits

CUBE = trimesh.creation.box().export(file_type="obj")
ENTRY = "id#{0}=a#{0}\nname#{0}={1}\nmodel#{0}=/{2}\nwidth#{0}=45\ndepth#{0}=50\nheight#{0}=90\n"


def png(size=(4, 4), mode="RGB"):
    buffer = io.BytesIO()
    Image.new(mode, size).save(buffer, "PNG")
    return buffer.getvalue()


def stored(shop, name):
    asset = shop.assets()[name]
    return asset.mesh(asset.size)


def area(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False).area


def test_a_concave_face_keeps_its_notch_and_its_side(shop):
    ring = [(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)]
    (shop.source / "rug.obj").write_text("".join(f"v {x} 0 {-y}\n" for x, y in ring) + "f 1 2 3 4 5 6\n")
    shop.add()
    mesh = stored(shop, "rug")
    assert area(mesh) == pytest.approx(3)
    assert (trimesh.Trimesh(mesh.vertices, mesh.triangles).face_normals[:, 2] > 0.99).all()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_obj_as_exporters_write_it(shop, encoding):
    text = (
        "v 0 0 0\r\nv\t1 0 0 # café\r\n  v 0 0 -1\r\nvt 0.5 3e9\r\nvn 0 1 0\r\n"
        "f -3/1/1 -2/1/1 \\\r\n -1/1/1\r\n"
        "o second\r\nv 2 0 0\r\nv 2 0 -1\r\nv 1 0 -1\r\nv 99 99 99\r\n"
        "f -4//1 -3//1 -2//1\r\nl 1 7\r\nf 1 1 2\r\n"
    )
    (shop.source / "RUG.OBJ").write_bytes(text.encode(encoding))
    shop.add()
    mesh = stored(shop, "RUG")
    assert mesh.size[:2] == pytest.approx((2, 1)) and area(mesh) == pytest.approx(1)
    assert mesh.uvs.max() == 0.5


def test_textures_are_found_beside_the_model_and_missing_ones_named(shop):
    (shop.source / "Textures").mkdir()
    (shop.source / "Textures" / "OAK.png").write_bytes(png())
    (shop.source.parent / "secret.png").write_bytes(png())
    maps = ["-s 2 2 1 -clamp on C:\\Users\\me\\oak.png", "gone.jpg", "../secret.png"]
    (shop.source / "my rug.mtl").write_text("".join(f"newmtl m{i}\nmap_Kd {m}\n" for i, m in enumerate(maps)))
    faces = "".join(f"usemtl m{i}\nf 1/1 2/1 3/1\n" for i in range(3))
    (shop.source / "rug.obj").write_text(f"mtllib my rug.mtl\nv 0 0 0\nv 2 0 0\nv 0 0 -1\nvt 0 0\n{faces}")
    shop.add()
    assert [bool(finish.texture) for finish in stored(shop, "rug").finishes] == [True, False, False]
    assert "gone.jpg is missing; secret.png is missing" in shop.rows()[0]["note"]


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\r"), ("utf-16", "\r\n"), ("utf-8-sig", "\n")])
def test_materials_as_exporters_write_them(shop, encoding, end):
    faces = "".join(f"usemtl {name}\nf 1/1 2/1 3/1\n" for name in ("red", "wood", "lost"))
    files = {
        "rug.obj": f"mtllib a.mtl b b.mtl\nv 0 0 0\nv 2 0 0\nv 0 0 -1\nvt 0 0\n{faces}",
        "a.mtl": "newmtl red\nKd 0,5 0,25 0,125\n",
        "b b.mtl": "newmtl wood\nmap_Kd ch\u00eane.png\n",
    }
    for name, text in files.items():
        (shop.source / name).write_bytes(text.replace("\n", end).encode(encoding))
    (shop.source / "che\u0302ne.png").write_bytes(png())
    (row,) = shop.add().rows
    red, wood, _ = stored(shop, "rug").finishes
    assert red.color == (0.5, 0.25, 0.125) and wood.texture
    assert row["note"].endswith("; no MTL file has the material lost")


def test_a_gltf_texture_that_is_no_picture_is_named(shop, make):
    path = make.save(make.chair(), shop.source / "chair.gltf")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"images": [{"uri": "oak.png"}]}))
    (shop.source / "oak.png").write_text("version https://git-lfs.github.com/spec/v1")
    assert "oak.png is not a readable picture" in shop.add().rows[0]["note"]


@pytest.mark.parametrize("side", [11_000, 30_000])  # Pillow itself refuses only the second
def test_an_image_bomb_inside_a_glb_is_refused(shop, make, side):
    chair = make.chair()
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=Image.new("RGB", (4, 4)))
    chair.visual = trimesh.visual.TextureVisuals(uv=chair.vertices[:, :2], material=material)
    data = bytearray(chair.export(file_type="glb"))
    at = data.index(b"IHDR")
    struct.pack_into(">2I", data, at + 4, side, side)
    struct.pack_into(">I", data, at + 17, zlib.crc32(data[at : at + 17]))
    (shop.source / "chair.glb").write_bytes(data)
    assert "100 megapixels" in dict(shop.add().skipped)["source/chair.glb"]


def test_gltf_nodes_materials_and_credit(shop, make):
    part = make.boxes((0.1, 0.9, 0, 0.8, -0.4, 0.4))
    material = trimesh.visual.material.PBRMaterial(
        baseColorTexture=Image.new("RGBA", (4, 4)), alphaMode="MASK", roughnessFactor=0.25, metallicFactor=0
    )
    part.visual = trimesh.visual.TextureVisuals(uv=part.vertices[:, :2], material=material)
    scene = trimesh.Scene()
    scene.add_geometry(part, geom_name="half")
    scene.graph.update("mirrored", matrix=np.diag([-1.0, 1, 1, 1]), geometry="half")
    extras = {"author": "A. Maker", "license": "CC-BY-4.0", "title": "Couch"}
    data = scene.export(file_type="glb", tree_postprocessor=lambda tree: tree["asset"].update(extras=extras))
    (shop.source / "f00.glb").write_bytes(data)
    shop.add()
    asset, mesh = shop.assets()["f00"], stored(shop, "f00")
    assert (asset.category, asset.size) == ("sofa", (1.8, 0.8, 0.8))
    assert trimesh.Trimesh(mesh.vertices, mesh.triangles).volume == pytest.approx(2 * 0.8**3)
    (finish,) = mesh.finishes
    assert finish.texture and finish.cutout and finish.roughness == 0.25
    assert credits({asset.id: asset}, [asset.id, "builtin/sofa/00"]) == [
        ("f00", "A. Maker", "CC-BY-4.0", "source/f00.glb")
    ]


def test_vertex_colours_are_kept(shop, make):
    chair = make.chair()
    chair.visual.vertex_colors = (255, 0, 0, 255)
    asset = shop.only("chair.glb", chair)
    mesh = asset.mesh(asset.size)
    assert mesh.finishes[0].painted and (mesh.colors == (1, 0, 0)).all()


def test_sweet_home_sizes_rotation_and_credit_come_from_the_catalogue(shop, make):
    catalogue = "license=CC BY \\u00a9\n" + ENTRY.format(1, "Café \\\n  chair", "m/c.obj")
    catalogue += "creator#1=Zoë\nmodelRotation#1=1 0 0 0 0 1 0 -1 0\n"
    model = make.chair().apply_scale((3, 7, 5)).export(file_type="obj")
    make.sh3f(shop.source / "set.sh3f", catalogue, {"m/c.obj": model})
    shop.add()
    asset, points = shop.assets()["Café chair"], stored(shop, "Café chair").vertices
    assert (asset.category, asset.size, asset.author, asset.licence) == (
        "chair",
        (0.45, 0.5, 0.9),
        "Zoë",
        "CC BY ©",
    )
    assert points[points[:, 2] > 0.8, 1].min() == pytest.approx(0.21)


def test_no_sweet_home_entry_or_archive_is_passed_over_in_silence(shop, make):
    twins = "".join(ENTRY.format(n, "Chair", "c.obj") for n in (1, 2)).replace("a#2", "a#1")
    make.sh3f(shop.source / "twins.sh3f", twins.replace("\n", "\r"), {"c.obj": CUBE})
    make.sh3f(shop.source / "void.sh3f", "", {})
    outcome = shop.add()
    assert len(outcome.rows) == 2
    assert "lists no furniture" in dict(outcome.skipped)["source/void.sh3f"]


def test_3d_future_models_take_their_labels(shop, make):
    labels = {"a1": "Lounge Chair / Cafe Chair / Office Chair", "b2": "Bed Frame", "c3": None}
    for model, mesh in zip(labels, (make.chair(), make.bed(1.0), make.table()), strict=True):
        make.save(mesh, shop.source / model / "raw_model.obj")
        make.save(mesh.apply_scale(2), shop.source / model / "normalized_model.obj")
    info = [{"model_id": model, "super-category": None, "category": label} for model, label in labels.items()]
    (shop.source / "model_info.json").write_text(json.dumps(info))
    rows = shop.add().rows
    assert [(row["category"], row["width"]) for row in rows] == [
        ("armchair", "0.45"),
        ("single_bed", "1"),
        ("", "1.6"),
    ]
    assert "3D-FUTURE" in rows[0]["licence"]


def test_a_licence_file_covers_the_models_below_it(shop, make):
    (shop.source / "LICENSE.txt").write_text("Creative Commons Zero\n\nby A. Maker")
    assert shop.only("seats/chair.glb", make.chair()).licence.startswith("Creative Commons Zero by A. Maker")


def test_each_broken_file_is_named_with_its_cause_and_the_rest_are_indexed(shop, make):
    whole = make.save(make.chair(), shop.source / "chair.glb").read_bytes()
    make.save(make.sofa(), shop.source / "parts" / "sofa.gltf")
    for path in shop.source.glob("parts/*.bin"):
        path.unlink()
    header = {"asset": {"version": "2.0"}, "accessors": [{"count": 10**10}]}
    broken = {
        "cut.glb": (whole[: len(whole) - 200], "Export it again|export it again"),
        "empty.glb": (b"", "not a glTF"),
        "huge.gltf": (json.dumps(header).encode(), "over the limit of 2,000,000"),
        "points.obj": (b"v 0 0 0\nv 1 1 1\n", "no faces"),
        "nan.obj": (b"v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "not finite"),
        "loose.obj": (b"v 0 0 0\nf 1 2 3\n", "makes no sense"),
        "text.sh3f": (b"hello", "not a whole zip"),
        "old.3ds": (b"", "Export it as one of"),
    }
    for name, (content, _) in broken.items():
        (shop.source / name).write_bytes(content)
    causes = dict(shop.add().skipped)
    assert list(shop.assets()) == ["chair"]
    assert ".bin is missing" in causes.pop("source/parts/sofa.gltf")
    assert len(causes) == len(broken)
    for name, (_, words) in broken.items():
        assert any(word in causes[f"source/{name}"] for word in words.split("|"))


def test_an_archive_writes_nothing_outside_the_library(shop, make, tmp_path):
    model = "mtllib ../../evil.mtl\nusemtl m\n" + CUBE
    members = {"../../evil.obj": model, "../../evil.mtl": "newmtl m\nmap_Kd ../x.png", "../x.png": png()}
    make.sh3f(shop.source / "set.sh3f", ENTRY.format(1, "../../chair", "../../evil.obj"), members)
    before = set(tmp_path.parent.rglob("*evil*"))
    assert len(shop.add().rows) == 1
    outside = {path for path in tmp_path.rglob("*") if not path.is_relative_to(shop.library)}
    assert outside == {shop.source, shop.source / "set.sh3f"}
    assert set(tmp_path.parent.rglob("*evil*")) == before


def test_bombs_are_refused_by_their_stated_size(shop, make):
    members = {
        "big.obj": CUBE,
        "a.obj": "mtllib a.mtl\n" + CUBE,
        "a.mtl": "newmtl m\nmap_Kd a.png",
        "b.obj": CUBE,
    }
    members["a.png"] = png((12_000, 10_000), "1")
    catalogue = "".join(
        ENTRY.format(n, "Chair", f"{name}.obj") for n, name in enumerate(("big", "a", "b"), 1)
    )
    path = make.sh3f(shop.source / "set.sh3f", catalogue, members)
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"big.obj") - 22, 3 * 1024**3)  # its size in the directory
    path.write_bytes(data)
    assert zipfile.ZipFile(path).getinfo("big.obj").file_size == 3 * 1024**3
    outcome = shop.add()
    assert len(outcome.rows) == 1
    assert "limit of 2 GiB" in outcome.skipped[0][1] and "100 megapixels" in outcome.skipped[1][1]
