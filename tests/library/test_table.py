import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomsmith.core.errors import InputError
from roomsmith.core.library import fingerprint, open_libraries
from roomsmith.core.library_table import COLUMNS, read_table, table_bytes


@pytest.fixture
def chair(shop, make):
    return shop.only("chair.glb", make.chair())


def resaved(rows, delimiter=",", above="", encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **dialect).writerows(rows)
    return (above + text.getvalue()).encode(encoding)


SPREADSHEETS = {
    "semicolons and decimal commas": lambda rows: resaved(
        [[c.replace(".", ",") if c[:1].isdigit() else c for c in row] for row in rows], ";", "sep=;\n"
    ),
    "unicode text": lambda rows: resaved(rows, "\t", encoding="utf-16"),
    "a title and empty rows": lambda rows: resaved(
        [rows[0], [""] * 13, [], *rows[1:]], above="My assets,,\n\n"
    ),
    "columns moved and capitalised": lambda rows: resaved(
        [[c.title() for c in rows[0][::-1]], *(row[::-1] for row in rows[1:])], quoting=csv.QUOTE_ALL
    ),
    "padding and empty columns": lambda rows: resaved([[f" {c} " for c in row] + ["", ""] for row in rows]),
}


@pytest.mark.parametrize("save", SPREADSHEETS.values(), ids=SPREADSHEETS)
def test_the_table_survives_a_spreadsheet(shop, chair, save):
    shop.table.write_bytes(save([list(COLUMNS), list(shop.rows()[0].values())]))
    assert shop.assets() == {"chair": chair}


def test_an_id_is_known_in_capitals_and_offered_when_cut_short(shop, chair):
    shop.edit(id=chair.id.upper())
    assert shop.assets() == {"chair": chair}
    shop.edit(id=chair.id[:-2])
    with pytest.raises(InputError, match=f"Did you mean '{chair.id}'"):
        shop.assets()


def test_a_category_is_the_same_however_its_accent_is_stored(shop, chair):
    shop.edit(category="cafe\u0301 chair", like="chair")
    assert shop.assets()["chair"].category == "caf\u00e9_chair"


@given(text=st.text("=+-@'\",;a <é", max_size=8).map(str.strip))
def test_text_comes_back_as_it_was_and_is_never_a_formula(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(table_bytes([{"id": "user/a", "author": text}]))
    assert read_table(path)[2]["author"] == text
    cells = list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))[1]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


@pytest.mark.parametrize(
    ("cells", "size"),
    [
        ({"height": "1"}, (0.45, 0.5, 1.0)),
        ({"width": "90 cm", "depth": "", "height": ""}, (0.9, 1.0, 1.8)),
        ({"front": "left"}, (0.5, 0.45, 0.9)),
        ({"front": "left", "width": "0.5", "depth": "0.45"}, (0.5, 0.45, 0.9)),
        ({"front": "left", "height": "1"}, (0.5, 0.45, 1.0)),
        ({"front": "left", "height": ""}, (0.5, 0.45, 0.9)),
        ({"front": "left", "width": "0.5", "depth": "0.45", "height": "1"}, (0.5, 0.45, 1.0)),
        ({"front": "top", "up": "back"}, (0.45, 0.9, 0.5)),
    ],
)
def test_corrected_sizes_and_sides(shop, chair, cells, size):
    before = fingerprint(open_libraries([shop.library]))
    shop.edit(**cells)
    asset = shop.assets()["chair"]
    assert asset.size == size and asset.mesh(size).size == pytest.approx(size)
    assert fingerprint(open_libraries([shop.library])) != before


@pytest.mark.parametrize(("front", "axis", "sign"), [("back", 1, -1), ("left", 0, -1), ("right", 0, 1)])
def test_mesh_and_surfaces_turn_together(shop, chair, front, axis, sign):
    shop.edit(front=front)
    asset = shop.assets()["chair"]
    points, seat = asset.mesh(asset.size).vertices, asset.shape_at(asset.size).surfaces[0]
    assert (sign * points[points[:, 2] > 0.8, axis] > 0.2).all()
    assert max(sign * seat[axis], sign * seat[axis + 2]) < 0.21 and seat.z == pytest.approx(0.46, abs=0.001)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"category": "chiar"}, "Did you mean 'chair'"),
        ({"category": "throne", "like": "armchar"}, "Did you mean 'armchair'"),
        ({"like": "sofa"}, "chair is built in"),
        ({"category": "../x", "like": "chair"}, "cannot name a category"),
        ({"category": "door", "like": "chair"}, "cannot name a category"),
        ({"width": "45"}, "Sizes are in metres"),
        ({"width": "-1"}, "not a plain length"),
        ({"width": "nan"}, "not a plain length"),
        ({"width": "2,100 mm"}, "not a plain length"),
        ({"width": "01.Jun"}, "not a plain length"),
        ({"front": "top"}, "neighbouring sides"),
        ({"front": "lft"}, "Did you mean 'left'"),
        ({"id": "user/other"}, "no asset 'user/other'"),
    ],
)
def test_a_bad_cell_is_named_with_its_row(shop, chair, cells, message):
    shop.edit(**cells)
    with pytest.raises(InputError, match=rf"assets.csv, row 2: .*{message}"):
        shop.assets()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace("width", "widht").encode(), "Rename 'widht'"),
        (lambda text: text.replace("top", "tôp").encode("cp1252"), "CSV UTF-8"),
        (lambda text: (text + text.splitlines()[1]).encode(), "earlier row"),
        (lambda text: text.replace("0.45", "0,45").encode(), "more cells than the header"),
        (lambda text: b"", "no header"),
    ],
)
def test_a_damaged_table_is_refused(shop, chair, change, message):
    shop.table.write_bytes(change(shop.table.read_text("utf-8-sig")))
    with pytest.raises(InputError, match=message):
        shop.assets()
