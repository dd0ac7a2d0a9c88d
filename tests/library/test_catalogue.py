import json
import math
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomsmith.core.assets import Shape
from roomsmith.core.categories import CATEGORIES
from roomsmith.core.errors import InputError
from roomsmith.core.listings import STRETCH, Listing
from roomsmith.core.room import Piece
from roomsmith.furniture.assets import asset_ids, native_size
from roomsmith.library.catalogue import Catalogue

DRAWS = np.linspace(0, 1, 50, endpoint=False).tolist()
sizes = st.tuples(*[st.floats(0.01, 5)] * 3)


def listing(name, size, category="sofa", like="sofa"):
    return Listing(f"user/{name}", category, like, size, Shape())


@given(category=st.sampled_from(list(CATEGORIES)), size=sizes, draw=st.floats(0, 1, exclude_max=True))
def test_built_in_assets_take_the_wanted_size_within_their_range(category, size, draw):
    catalogue, limits = Catalogue(), CATEGORIES[category]
    fit = catalogue.retrieve(category, size, draw)
    assert fit.asset in catalogue.assets_of(category) and fit.category == category
    assert fit.size == pytest.approx(np.clip(size, limits.smallest, limits.largest), abs=0.00051)
    assert catalogue.refit(fit.asset, size) == fit and catalogue.shape(fit.asset, fit.size) == fit.shape


def test_the_nearest_size_wins_and_near_ties_share():
    widths = {"small": 1.3, "a": 2.0, "b": 2.04, "twin": 2.0, "large": 2.8}
    catalogue = Catalogue(listing(name, (width, 0.9, 0.8)) for name, width in widths.items())

    def drawn(width):
        return {catalogue.retrieve("sofa", (width, 0.9, 0.8), draw).asset for draw in DRAWS}

    assert drawn(1.4) == {"user/small"} and drawn(4) == {"user/large"}
    assert drawn(2.0) == {"user/a", "user/b", "user/twin"}


def test_every_built_in_asset_can_be_drawn():
    for category in CATEGORIES:
        for asset in asset_ids(category):
            assert any(Catalogue().retrieve(category, native_size(asset), d).asset == asset for d in DRAWS)


def test_among_thousands_the_first_choice_is_all_but_the_nearest():
    rng = np.random.default_rng(0)
    points = rng.uniform(0.3, 2, (3000, 3))
    catalogue = Catalogue(listing(number, tuple(size)) for number, size in enumerate(points.tolist()))
    for size in rng.uniform(0.3, 2, (50, 3)):
        distances = np.linalg.norm(np.log((points + 0.1) / (size + 0.1)), axis=1)
        chosen = int(catalogue.retrieve("sofa", tuple(size), 0).asset.removeprefix("user/"))
        assert distances[chosen] < distances.min() + 0.06


@given(size=sizes)
def test_a_users_mesh_is_scaled_only_a_little_and_round_stays_round(size):
    catalogue = Catalogue([listing("a", (2, 0.9, 0.8)), listing("b", (1, 1, 0.75), "desk", "desk")])
    assert catalogue.retrieve("sofa", size, 0).size == pytest.approx((2, 0.9, 0.8), rel=STRETCH + 0.001)
    width, depth, _ = catalogue.retrieve("desk", size, 0).size
    assert width == depth


def test_an_own_category_keeps_its_label_and_shares_the_place_of_another():
    catalogue = Catalogue([listing("a", (0.3, 0.3, 0.4), "espresso_machine", "microwave")])
    assert catalogue.labels == {"espresso_machine": "microwave"}
    for label, expected in [(None, 25), ("espresso_machine", 50), ("microwave", 0)]:
        fits = [catalogue.retrieve("microwave", (0.5, 0.35, 0.3), draw, label) for draw in DRAWS]
        assert sum(fit.category == "espresso_machine" for fit in fits) == expected


def test_categories_filled_from_elsewhere_are_named():
    pieces = [
        Piece(category, (0, 0, 0), (1, 1, 1), asset=asset)
        for category, asset in [("sofa", "user/a"), ("tv", asset_ids("tv")[0]), ("rug", asset_ids("rug")[0])]
    ]
    (warning,) = Catalogue([listing("a", (2, 0.9, 0.8))]).warnings(pieces)
    assert warning.endswith(": rug, tv")
    assert Catalogue().warnings(pieces) == []


def test_a_catalogue_travels_as_json_and_needs_no_mesh(shop, make):
    shop.only("table.glb", make.table())
    shutil.rmtree(shop.library / "meshes")
    opened = Catalogue.open([shop.library])
    sent = Catalogue.from_json(json.loads(json.dumps(opened.to_json())))
    fit = sent.retrieve("dining_table", (1.5, 0.9, 0.76), 0.3)
    assert fit == opened.retrieve("dining_table", (1.5, 0.9, 0.76), 0.3) and fit.shape.solids


@pytest.mark.parametrize(
    "change",
    [
        {"size": [1, 1, math.nan]},
        {"size": [1, 1]},
        {"like": "throne"},
        {"like": []},
        {"id": "builtin/sofa/00"},
        {"surfaces": [[0, 0, 9, 9, 1]]},
        {"solids": None},
    ],
)
def test_a_malformed_catalogue_is_refused(change):
    data = Catalogue([listing("a", (2, 0.9, 0.8))]).to_json()
    data["assets"][0] |= change
    with pytest.raises(InputError, match="asset 0"):
        Catalogue.from_json(data)


def test_retrieval_loads_no_heavy_package():
    code = (
        "import sys, roomsmith.library.catalogue; assert not {'trimesh', 'torch', 'bpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
