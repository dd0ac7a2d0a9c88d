import zlib

import numpy as np
import pytest
import trimesh

from roomsmith.furniture.assets import find_asset


@pytest.fixture
def sizes_of():
    """An asset's native size, a corner of its category's range and a size within it."""

    def sizes(asset):
        category, _, native = find_asset(asset)
        rng = np.random.default_rng(zlib.crc32(asset.encode()))
        corner = np.where(rng.random(3) < 0.5, category.smallest, category.largest)
        return (
            native,
            tuple(corner.tolist()),
            tuple(rng.uniform(category.smallest, category.largest).tolist()),
        )

    return sizes


@pytest.fixture
def distances():
    """How far rays go before they meet a model, by trimesh: infinity for those that miss."""

    def cast(model, origins, directions):
        directions = trimesh.unitize(np.broadcast_to(directions, np.shape(origins)))
        mesh = trimesh.Trimesh(model.vertices, model.triangles, process=False)
        points, rays, _ = mesh.ray.intersects_location(origins, directions)
        reach = np.full(len(origins), np.inf)
        np.minimum.at(reach, rays, np.linalg.norm(points.reshape(-1, 3) - origins[rays], axis=1))
        return reach

    return cast
