from pathlib import Path

import numpy as np
import pytest

from roomsmith.core.categories import CATEGORIES
from roomsmith.core.errors import InputError
from roomsmith.furniture.assets import asset_ids, find_asset, native_size, nearest_asset, shape_of
from roomsmith.furniture.build import build_model
from roomsmith.furniture.designs import DESIGNS

BEDS = ("double_bed", "single_bed")
PADDED = ("armchair", "sofa", "corner_sofa")
TABLES = ("desk", "dressing_table", "coffee_table", "side_table", "console_table", "dining_table")
CHESTS = ("nightstand", "wardrobe", "dresser", "tv_stand", "bookshelf", "cabinet", "counter")
MAIN = (*BEDS, *PADDED, *TABLES, *CHESTS, "office_chair", "chair", "stool")
SUPPORTS = (
    *BEDS,
    *PADDED,
    *TABLES,
    *CHESTS,
    "bench",
    "refrigerator",
    "dishwasher",
    "washing_machine",
    "wall_shelf",
)
TUCKED = ("dining_table", "desk", "dressing_table", "chair", "office_chair", "stool", "corner_sofa")


def test_every_category_has_several_designs_of_native_sizes_in_its_range():
    for name, category in CATEGORIES.items():
        draws = [design.draw for design in DESIGNS[name]]
        assert len({repr((getattr(d, "func", d), getattr(d, "args", ()))) for d in draws}) >= (
            4 if name in MAIN else 2
        ), name
        sizes = np.array([native_size(asset) for asset in asset_ids(name)])
        assert (sizes >= category.smallest).all() and (sizes <= category.largest).all(), name


@pytest.mark.parametrize("category", [*SUPPORTS, "washbasin", "bathtub"])
def test_things_would_rest_on_the_mesh(category, sizes_of, distances):
    rng = np.random.default_rng(0)
    for number, asset in list(enumerate(asset_ids(category)))[::2]:
        size = sizes_of(asset)[number % 3]
        surfaces = shape_of(asset, size).surfaces
        assert surfaces or category not in SUPPORTS
        model = build_model(asset, size, f"random/{number}")
        for x0, y0, x1, y1, z in surfaces:
            corners = [(x, y) for x in (x0 + 0.002, x1 - 0.002) for y in (y0 + 0.002, y1 - 0.002)]
            places = np.concatenate([corners, rng.uniform((x0, y0), (x1, y1), (16, 2))])
            gaps = distances(model, np.pad(places, ((0, 0), (0, 1)), constant_values=3), (0, 0, -1)) - (3 - z)
            assert gaps.min() > -0.01, (asset, size)
            # Cushions dip where they meet, and boards have joints.
            assert np.median(gaps) < (0.01 if category in PADDED else 0.005), (asset, size)
            assert category in PADDED or np.sort(gaps)[-3] < 0.01, (asset, size)


@pytest.mark.parametrize("category", TUCKED)
def test_solids_hold_the_whole_mesh(category, sizes_of):
    for number, asset in enumerate(asset_ids(category)):
        for size in (*sizes_of(asset), tuple(1.5 * np.array(CATEGORIES[category].largest))):
            solids = np.array(shape_of(asset, size).solids)
            model = build_model(asset, size, f"random/{number}")
            points = np.concatenate([model.vertices, model.vertices[model.triangles].mean(axis=1)])[:, None]
            outside = np.maximum(solids[:, :3] - points, points - solids[:, 3:]).max(axis=2).min(axis=1)
            assert outside.max() < 0.004, (asset, size, points[outside.argmax()])


@pytest.mark.parametrize("category", ["desk", "dressing_table"])
def test_a_seat_fits_under_every_desk(category, sizes_of):
    for asset in asset_ids(category):
        for size in sizes_of(asset):
            low = [solid for solid in shape_of(asset, size).solids if solid.z0 < 0.52 and solid.y0 < 0]
            assert max(min(b.x0 - a.x1 for b in low if b.x0 > a.x1) for a in low if a.x0 < -size[0] / 4) > 0.4


def test_a_pillow_rests_on_the_mattress_and_not_on_the_headboard():
    for asset in asset_ids("double_bed"):
        assert [surface.z for surface in shape_of(asset, (1.6, 2.05, 1.1)).surfaces] == [0.55]


def test_corner_sofas_come_left_and_right():
    sides = {shape_of(asset, (2.6, 1.6, 0.85)).solids[1].x0 > 0 for asset in asset_ids("corner_sofa")}
    assert sides == {True, False}


def test_the_nearest_asset_suits_the_proportions():
    assert find_asset(nearest_asset("dining_table", (1.1, 1.1, 0.75))).design.square
    assert native_size(nearest_asset("cabinet", (0.8, 0.4, 2.0)))[2] > 1.7


def test_an_unknown_category_is_named():
    with pytest.raises(InputError, match="Did you mean 'sofa'"):
        asset_ids("sofas")


def test_stored_ids_keep_their_designs():
    """Room files name assets by number, so new designs may only be added at the end of a category."""
    for line in (Path(__file__).parent / "designs.txt").read_text().splitlines():
        asset, name = line.split()
        draw = find_asset(asset).design.draw
        assert getattr(draw, "func", draw).__name__ == name, asset
