import csv
import io
import json
import struct
import zipfile
import zlib
from types import SimpleNamespace

import numpy as np
import pytest
import trimesh
from PIL import Image

from roomsmith.core.library import open_libraries
from roomsmith.library.indexing import Settings, add

Z_UP_TO_Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], dtype=float)


def boxes(*spans):
    """A mesh of boxes (x0, x1, y0, y1, z0, z1), in metres with Z up and its front towards -Y."""
    return trimesh.util.concatenate([trimesh.creation.box(bounds=np.reshape(s, (3, 2)).T) for s in spans])


def legs(width, depth, height):
    ends = [[(-side / 2, -side / 2 + 0.04), (side / 2 - 0.04, side / 2)] for side in (width, depth)]
    return [(*xs, *ys, 0, height) for xs in ends[0] for ys in ends[1]]


def chair():
    seat, back = (-0.225, 0.225, -0.25, 0.25, 0.42, 0.46), (-0.225, 0.225, 0.21, 0.25, 0.46, 0.9)
    return boxes(seat, back, *legs(0.45, 0.5, 0.42))


def table(width=1.6, depth=0.9):
    return boxes((-width / 2, width / 2, -depth / 2, depth / 2, 0.71, 0.75), *legs(width, depth, 0.71))


def bed(width=1.6):
    return boxes((-width / 2, width / 2, -1.05, 0.97, 0, 0.55), (-width / 2, width / 2, 0.97, 1.05, 0, 1.1))


def sofa():
    return boxes((-0.95, 0.95, -0.45, 0.25, 0, 0.45), (-0.95, 0.95, 0.25, 0.45, 0, 0.85))


def save(mesh, path, y_up=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    (mesh.copy().apply_transform(Z_UP_TO_Y_UP) if y_up else mesh).export(path)
    return path


def sh3f(path, catalogue, members):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("PluginFurnitureCatalog.properties", catalogue.encode("latin-1"))
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def entry(number, name, model):
    """Of a Sweet Home 3D catalogue."""
    cells = {"id": f"a#{number}", "name": name, "model": f"/{model}", "width": 45, "depth": 50, "height": 90}
    return "".join(f"{key}#{number}={value}\n" for key, value in cells.items())


def png(picture=None, claims=None):
    """With `claims`, its header gives that side in place of the true one."""
    buffer = io.BytesIO()
    (picture or Image.new("RGB", (4, 4))).save(buffer, "PNG")
    data = bytearray(buffer.getvalue())
    if claims:
        struct.pack_into(">2I", data, 16, claims, claims)
        struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    return bytes(data)


def gltf(path, change=lambda header: None):
    """A textured rug of 2 × 1 m, with its data beside it. `change` edits the header."""
    corners = np.array([(0, 0, 0), (2, 0, 0), (2, 0, -1), (0, 0, -1)], "<f4")
    uvs, indices = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], "<f4"), np.array([0, 1, 2, 0, 2, 3], "<u2")
    spans = [(0, 48), (48, 32), (80, 12)]
    header = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "rug.bin", "byteLength": 92}],
        "bufferViews": [{"buffer": 0, "byteOffset": start, "byteLength": length} for start, length in spans],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC2"},
            {"bufferView": 2, "componentType": 5123, "count": 6, "type": "SCALAR"},
        ],
        "images": [{"uri": "wool.png"}],
        "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}
        ],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    }
    change(header)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_name("rug.bin").write_bytes(corners.tobytes() + uvs.tobytes() + indices.tobytes())
    path.with_name("wool.png").write_bytes(png())
    path.write_text(json.dumps(header))
    return path


def rug_obj(path, *materials):
    """A triangle for each of the MTL statements in `materials`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".mtl").write_text(
        "".join(f"newmtl m{i}\n{m}\n" for i, m in enumerate(materials)), "utf-8"
    )
    faces = "".join(f"v {i / 10} 0 -1\nusemtl m{i}\nf 1/1 2/1 {3 + i}/1\n" for i in range(len(materials)))
    path.write_text(f"mtllib {path.stem}.mtl\nv 0 0 0\nv 2 0 0\nvt 0.5 1\n{faces}", "utf-8")


def area(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False).area


@pytest.fixture(scope="session")
def make():
    """Small models and files."""
    makers = (boxes, chair, table, bed, sofa, save, sh3f, entry, png, gltf, rug_obj, area)
    cube = trimesh.creation.box().export(file_type="obj")
    return SimpleNamespace(cube=cube, **{maker.__name__: maker for maker in makers})


class Workshop:
    """A source folder, and the library made from it."""

    def __init__(self, folder):
        self.source, self.library = folder / "source", folder / "library"
        self.table = self.library / "assets.csv"
        self.source.mkdir()

    def add(self, **settings):
        return add([self.source], self.library, Settings(**settings))

    def assets(self):
        return {asset.name: asset for asset in open_libraries([self.library]).values()}

    def only(self, file, mesh, y_up=True):
        """The asset that one file gives."""
        save(mesh, self.source / file, y_up)
        assert not self.add().skipped
        (asset,) = self.assets().values()
        return asset

    def mesh(self, name):
        asset = self.assets()[name]
        return asset.mesh(asset.size)

    def picture(self, name):
        return Image.open(io.BytesIO((self.library / "materials" / name).read_bytes()))

    def contents(self, folder=None):
        folder = folder or self.library
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def rows(self):
        return list(csv.DictReader(io.StringIO(self.table.read_text("utf-8-sig"))))

    def edit(self, row=0, **cells):
        rows = self.rows()
        rows[row] |= cells
        with self.table.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, list(rows[row]))
            writer.writeheader()
            writer.writerows(rows)


@pytest.fixture
def shop(tmp_path):
    return Workshop(tmp_path)
