import os
import subprocess
import sys

import numpy as np
import pytest

from roomsmith.core.categories import CATEGORIES
from roomsmith.core.errors import InputError
from roomsmith.furniture.assets import asset_ids, find_asset, native_size
from roomsmith.furniture.build import build_model
from roomsmith.furniture.styles import STYLES


def assert_sound(model, size):
    width, depth, height = size
    assert model.vertices.min(axis=0) == pytest.approx((-width / 2, -depth / 2, 0), abs=1e-3)
    assert model.vertices.max(axis=0) == pytest.approx((width / 2, depth / 2, height), abs=1e-3)
    assert np.isfinite(model.uvs).all()
    assert len(model.uvs) == len(model.vertices)
    assert len(model.slots) == len(model.triangles)
    assert 0 <= model.triangles.min() <= model.triangles.max() < len(model.vertices)
    assert set(model.slots.tolist()) == set(range(len(model.materials)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("category", CATEGORIES)
def test_every_asset_fills_its_box_at_any_size_in_range(category, sizes_of):
    for number, asset in enumerate(asset_ids(category)):
        for size in sizes_of(asset):
            model = build_model(asset, size, f"{STYLES[number % len(STYLES)]}/{number}")
            assert_sound(model, size)
            assert len(model.triangles) < 35_000


@pytest.mark.parametrize("size", [(0.001, 0.001, 0.001), (40, 0.01, 3), (0.05, 12, 0.4)])
def test_absurd_sizes_still_fit(size):
    for category in CATEGORIES:
        assert_sound(build_model(asset_ids(category)[-1], size, None), size)


def test_a_piece_is_rebuilt_and_not_stretched():
    def leg_width(width):
        vertices = build_model("builtin/dining_table/16", (width, 0.9, 0.75), None).vertices
        return np.ptp(vertices[(vertices[:, 2] < 0.1) & (vertices[:, 0] > 0), 0])

    assert leg_width(2.6) == pytest.approx(leg_width(1.0), abs=1e-4)


def test_processes_agree():
    script = (
        "import hashlib\n"
        "from roomsmith.core.categories import CATEGORIES\n"
        "from roomsmith.furniture import assets, build, textures\n"
        "digest = hashlib.sha256()\n"
        "for category in CATEGORIES:\n"
        "    asset = assets.asset_ids(category)[1]\n"
        "    model = build.build_model(asset, assets.native_size(asset), 'random/5')\n"
        "    digest.update(model.vertices.tobytes() + model.uvs.tobytes() + repr(model.materials).encode())\n"
        "    for key in filter(None, (material.texture for material in model.materials)):\n"
        "        digest.update(textures.pixels(key).tobytes())\n"
        "print(digest.hexdigest())"
    )
    digests = {
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    }
    assert len(digests) == 1


@pytest.mark.parametrize("category", ["floor_lamp", "table_lamp", "ceiling_lamp"])
def test_light_gets_out_of_every_lamp(category, distances):
    directions = np.random.default_rng(0).normal(size=(150, 3))
    for asset in asset_ids(category):
        model = build_model(asset, native_size(asset), "modern/1")
        assert model.bulbs
        assert any(material.glow for material in model.materials)
        for bulb in model.bulbs:
            escapes = np.isinf(distances(model, np.tile(bulb.position, (150, 1)), directions))
            assert escapes.mean() > 0.08, asset


def test_curtains_leave_most_of_the_window_open(distances):
    for asset in asset_ids("curtain"):
        width, _, height = size = native_size(asset)
        origins = np.random.default_rng(0).uniform((-width / 2, -1, 0), (width / 2, -1, height), (100, 3))
        assert np.isinf(distances(build_model(asset, size, None), origins, (0, 1, 0))).mean() > 0.4, asset


def test_kitchen_units_share_their_worktop_and_fronts():
    models = [
        build_model(asset_ids(category)[0], CATEGORIES[category].largest, "farmhouse/3")
        for category in ("counter", "kitchen_sink", "dishwasher")
    ]
    shared = set.intersection(*(set(model.materials) for model in models))
    heights = [
        {round(float(m.vertices[m.triangles[m.slots == m.materials.index(one)], 2].max()), 3) for m in models}
        for one in shared
    ]
    assert {0.9} in heights


def test_an_unknown_asset_is_named():
    with pytest.raises(InputError, match="builtin/sofa/99"):
        find_asset("builtin/sofa/99")
