import csv
import re
from pathlib import Path

import numpy as np
import pytest

from roomsmith.core.categories import CATEGORIES, ROOM_TYPES
from roomsmith.core.library_mesh import Finish, Mesh
from roomsmith.layout.check import check
from roomsmith.layout.floors import random_floor
from roomsmith.library.catalogue import Catalogue
from roomsmith.library.classify import clue_for
from roomsmith.library.importers.found import Found
from roomsmith.library.indexing import add
from roomsmith.library.normalise import normalise

SWEET_HOME = Path("/usr/share/sweethome3d/furniture")


def category_of(name, size, folders=(), frame="stated", **facts):
    corners = np.array([(0, 0, 0), (size[0], 0, 0), (0, size[1], size[2])], dtype=float)
    found = Found(Mesh(corners, np.array([(0, 1, 2)]), np.zeros(1, int), (Finish(),)), name, frame, **facts)
    return normalise(found, clue_for(found, folders)).category


@pytest.mark.parametrize("category", CATEGORIES.values(), ids=CATEGORIES)
def test_a_file_or_folder_named_after_a_category_gets_it(category):
    size = np.add(category.smallest, category.largest) / 2
    assert category_of(f"{category.name}_01", size, frame="usual") == category.name
    assert category_of("a17", size * 100, (category.name, "models"), frame="unknown") == category.name


@pytest.mark.parametrize(
    ("name", "size", "facts", "expected"),
    [
        ("SM_DiningChair02_LOD0", (0.45, 0.5, 0.9), {}, "chair"),
        ("sofa_light_grey", (2, 0.9, 0.8), {}, "sofa"),
        ("Table lamp", (0.3, 0.3, 0.5), {}, "table_lamp"),
        ("Lamp", (0.4, 0.4, 1.6), {}, "floor_lamp"),
        ("Lamp", (0.4, 0.4, 0.5), {"elevation": 1.9}, "ceiling_lamp"),
        ("Table", (1.1, 0.6, 0.42), {}, "coffee_table"),
        ("Table", (1.6, 0.9, 0.75), {}, "dining_table"),
        ("Bed", (0.95, 2.0, 0.8), {}, "single_bed"),
        ("Chair with cushion", (0.45, 0.5, 0.9), {}, "chair"),
        ("Cabinet", (0.6, 0.6, 0.88), {"groups": ("Kitchen",)}, "counter"),
        ("Ektorp", (2, 0.9, 0.8), {"tags": ("Couch",)}, "sofa"),
        ("armchair_3", (0.8, 0.8, 0.9), {"folders": ("Chairs",)}, "armchair"),
        ("table_3", (0.5, 0.4, 0.5), {"folders": ("nightstands",)}, "nightstand"),
        ("Table fan", (0.3, 0.3, 0.5), {}, None),
        ("Toilet brush", (0.1, 0.1, 0.4), {}, None),
        ("Hood", (0.6, 0.5, 0.8), {"tags": ("Cooker",)}, None),
        ("Bench", (1.5, 0.45, 0.45), {"tags": ("Outdoor",)}, None),
        ("Wardrobe", (0.1, 0.05, 0.2), {}, None),
        ("thing_0042", (0.45, 0.5, 0.9), {}, None),
    ],
)
def test_words_and_size_decide_together(name, size, facts, expected):
    assert category_of(name, size, **facts) == expected


@pytest.mark.slow
@pytest.mark.skipif(not SWEET_HOME.is_dir(), reason="Debian's sweethome3d-furniture is not installed")
def test_debians_furniture_gets_the_listed_categories_and_makes_valid_rooms(tmp_path, data_dir):
    from roomsmith.layout.furnish import Furnisher

    files = {"Z": "BlendSwap-CC-0", "B": "BlendSwap-CC-BY", "K": "KatorLegaz", "S": "Scopia"}
    lists = re.findall(r"\*\*(\w+)\*\*((?: [ZBKS]\d+)+)", (data_dir / "furniture.md").read_text())
    listed = {f"furniture/{files[c[0]]}.sh3f#{c[1:]}": name for name, codes in lists for c in codes.split()}
    assert not add([SWEET_HOME], tmp_path / "library").skipped
    with (tmp_path / "library" / "assets.csv").open(encoding="utf-8-sig", newline="") as file:
        found = {row["source"]: row["category"] for row in csv.DictReader(file)}
    assert len(listed) == 264
    right = sum(found[source] == name for source, name in listed.items())
    floors = [(n, random_floor(np.random.default_rng(n), kind)) for n, kind in enumerate(ROOM_TYPES * 4)]
    rooms = list(Furnisher(device="cpu", catalogue=Catalogue.open([tmp_path / "library"])).furnish(floors))
    reports = list(map(check, rooms))
    theirs = [piece.asset.startswith("user/") for room in rooms for piece in room.objects]
    print(
        f"{len(found)} indexed, {right} of 264 as listed; of {len(rooms)} rooms "
        f"{sum(r.valid for r in reports)} valid, {sum(r.complete for r in reports)} complete; "
        f"{sum(theirs)} of {len(theirs)} pieces from the library"
    )
    assert right >= 200
    assert all(report.valid for report in reports)
    assert np.mean(theirs) > 0.5
