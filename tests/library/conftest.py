import csv
import io
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest
import trimesh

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


@pytest.fixture(scope="session")
def make():
    """Small models and files."""
    return SimpleNamespace(boxes=boxes, chair=chair, table=table, bed=bed, sofa=sofa, save=save, sh3f=sh3f)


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
