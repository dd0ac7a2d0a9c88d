from importlib.util import find_spec

import numpy as np
import pytest
import trimesh
from PIL import Image

from roomsmith.core.library import credits


def test_gltf_nodes_materials_and_credit(shop, make):
    part = make.boxes((0.1, 0.9, 0, 0.8, -0.4, 0.4))
    material = trimesh.visual.material.PBRMaterial(
        baseColorTexture=Image.merge("LA", [Image.linear_gradient("L")] * 2),
        alphaMode="MASK",
        roughnessFactor=0.25,
        metallicFactor=0,
    )
    part.visual = trimesh.visual.TextureVisuals(uv=part.vertices[:, :2], material=material)
    scene = trimesh.Scene()
    scene.add_geometry(part, geom_name="half")
    scene.graph.update("mirrored", matrix=np.diag([-1.0, 1, 1, 1]), geometry="half")
    extras = {"author": "A. Maker", "license": "CC-BY-4.0", "title": "Couch"}
    data = scene.export(file_type="glb", tree_postprocessor=lambda tree: tree["asset"].update(extras=extras))
    (shop.source / "f00.glb").write_bytes(data)
    shop.add()
    asset, mesh = shop.assets()["f00"], shop.mesh("f00")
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


def primitive(header):
    return header["meshes"][0]["primitives"][0]


def sparse(header):
    """The corners arrive as changes to zeros."""
    changes = {"count": 3, "indices": {"bufferView": 3, "componentType": 5121}, "values": {"bufferView": 4}}
    header["buffers"].append({"uri": "data:application/octet-stream;base64,AQID", "byteLength": 3})
    header["bufferViews"] += [
        {"buffer": 1, "byteLength": 3},
        {"buffer": 0, "byteOffset": 12, "byteLength": 36},
    ]
    header["accessors"][0] = {"componentType": 5126, "count": 4, "type": "VEC3", "sparse": changes}


def fan(header):
    del primitive(header)["indices"]
    primitive(header)["mode"] = 6


def short_coordinates(header):
    header["buffers"].append(
        {"uri": "data:application/octet-stream;base64,AP8AAP//AAD/AAAAAAAAAA==", "byteLength": 16}
    )
    header["bufferViews"][1] = {"buffer": 1, "byteLength": 16, "byteStride": 4}
    header["accessors"][1] |= {"componentType": 5121, "normalized": True}


def second_coordinates(header):
    header["accessors"].append({"componentType": 5126, "count": 4, "type": "VEC2"})
    primitive(header)["attributes"] |= {"TEXCOORD_0": 3, "TEXCOORD_1": 1}
    header["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 1


def morphed(header):
    primitive(header)["targets"] = [{"POSITION": 0}]
    header["meshes"][0]["weights"] = [1]
    header["nodes"][0]["scale"] = [0.5] * 3


def under_a_camera(header):
    header["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "aspectRatio": 1}}]
    header["nodes"] = [{"camera": 0, "children": [1], "name": "world"}, {"mesh": 0, "name": "world"}]


def under_lines(header):
    header["meshes"].append({"primitives": [{"attributes": {"POSITION": 0}, "mode": 1}]})
    header["nodes"] = [{"mesh": 1, "children": [1], "scale": [4] * 3}, {"mesh": 0, "scale": [0.25] * 3}]


def specular(header):
    older = {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": {"index": 0}}}
    header |= {"materials": [{"extensions": older}], "extensionsRequired": list(older)}


PLAIN = {
    "as it is": lambda header: None,
    "indices as decimals": lambda header: header["nodes"][0].update(mesh=0.0),
    "no scene": lambda header: header.pop("scenes"),
    "flattened": lambda header: header["nodes"][0].update(scale=[1, 0, 1]),
    "another case": lambda header: header["images"][0].update(uri="C:%5Cmaps%5CWOOL.png"),
    **{change.__name__: change for change in (second_coordinates, under_a_camera, under_lines, specular)},
}
FOR_BLENDER = (sparse, fan, short_coordinates, morphed)


def test_every_form_of_the_specification_gives_the_same_rug(shop, make):
    changes = PLAIN | {change.__name__: change for change in FOR_BLENDER if find_spec("bpy")}
    for name, change in changes.items():
        make.gltf(shop.source / f"{name}.gltf", change)
    assert not shop.add(category="rug", units="m", up="y").skipped
    for name in changes:
        mesh = shop.mesh(name)
        assert mesh.size[:2] == pytest.approx((2, 1)) and make.area(mesh) == pytest.approx(2), name
        assert mesh.uvs == pytest.approx(mesh.vertices[mesh.triangles, :2] / (2, 1) + 0.5), name
        assert mesh.finishes[0].texture, name


def test_dark_colours_and_nameless_materials_keep_their_values(shop, make):
    def change(header):
        dark = {"pbrMetallicRoughness": {"baseColorFactor": [0.001, 0.005, 0.01, 1]}}
        header["materials"] = [
            dark,
            {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}},
        ]
        header["meshes"][0]["primitives"].append(primitive(header) | {"material": 1})

    make.gltf(shop.source / "rug.gltf", change)
    shop.add()
    finishes = {(finish.color, finish.transmission) for finish in shop.mesh("rug").finishes}
    assert finishes == {((0.001, 0.005, 0.01), 0), ((1, 1, 1), 1)}


def test_normals_stay_upright_on_a_stretched_and_mirrored_slope(shop):
    slope = trimesh.Trimesh([(0, 0, 0), (1, 1, 0), (0, 0, -1)], [(0, 1, 2)])
    scene = trimesh.Scene()
    scene.add_geometry(slope, transform=np.diag([-2, 0.5, 1, 1]))
    (shop.source / "rug.glb").write_bytes(scene.export(file_type="glb", include_normals=True))
    shop.add(category="rug", units="m", up="y")
    mesh = shop.mesh("rug")
    (normal,) = trimesh.Trimesh(mesh.vertices, mesh.triangles).face_normals
    assert normal[2] > 0 and mesh.normals[0, 0] == pytest.approx(normal, abs=0.002)


def many(header, nodes):
    header |= {"nodes": [{"mesh": 0}] * nodes, "scenes": [{"nodes": list(range(nodes))}]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda h: h["nodes"][0].update(children=[0]), "form a loop"),
        (
            lambda h: h.update(nodes=[{"children": [n + 1] * 2} for n in range(60)] + [{"mesh": 0}]),
            "share a child",
        ),
        (
            lambda h: h.update(nodes=[{"children": [n + 1]} for n in range(5000)] + [{"mesh": 0}]),
            "nested over",
        ),
        (lambda h: many(h, 30_000), "50,000 parts"),
        (lambda h: (many(h, 1000), h["accessors"][2].update(count=30_000)), "10,000,000 triangles"),
        (lambda h: h["accessors"].extend([{"count": 10**6, "type": "MAT4"}] * 100), "limit of 2,000,000"),
        (lambda h: h["bufferViews"][0].update(byteLength=1000), "cut short"),
        (lambda h: h["asset"].update(version="1.0"), "as glTF 2.0"),
        (lambda h: h["buffers"][0].update(uri="../gone.bin"), "gone.bin is missing"),
    ],
)
def test_bombs_and_faults_are_refused_from_the_header(shop, make, change, cause):
    make.gltf(shop.source / "rug.gltf", change)
    assert cause in shop.add().skipped[0][1]


def test_blender_reads_no_picture_from_outside_and_names_an_extension_that_it_lacks(shop, make, tmp_path):
    pytest.importorskip("bpy")
    (tmp_path / "secret.png").write_bytes(make.png())
    make.gltf(shop.source / "rug.gltf", lambda h: (fan(h), h["images"][0].update(uri="../secret.png")))
    make.gltf(
        shop.source / "mat.gltf", lambda h: h.update(extensionsRequired=["ACME_x"], extensionsUsed=["ACME_x"])
    )
    outcome = shop.add()
    assert outcome.rows[0]["note"].endswith("; secret.png is missing") and "ACME_x" in outcome.skipped[0][1]
    assert not list(shop.library.glob("materials/*.png"))
