import json
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from roomsmith.core.errors import InputError
from roomsmith.core.library import open_libraries
from roomsmith.library.indexing import add


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_source_is_untouched_and_the_library_stands_alone(shop, make, tmp_path):
    make.save(make.chair(), shop.source / "방 데이터" / "chair.obj")
    before = contents(shop.source)
    shop.add()
    assert contents(shop.source) == before
    assert not any(str(tmp_path).encode() in content for content in contents(shop.library).values())
    shutil.rmtree(shop.source)
    (asset,) = open_libraries([shop.library.rename(tmp_path / "moved")]).values()
    assert asset.mesh(asset.size).size == pytest.approx((0.45, 0.5, 0.9))


def test_adding_again_reads_changes_and_keeps_corrections(shop, make):
    first = shop.only("table.glb", make.table())
    shop.edit(category="Work Bench", like="desk", price="12")
    make.save(make.table(2.0), shop.source / "table.glb")
    make.save(make.chair(), shop.source / "chair.glb")
    shop.add()
    table = shop.assets()["table"]
    assert (table.id, table.category, table.like, table.size[0]) == (first.id, "work_bench", "desk", 2.0)
    assert [row["price"] for row in shop.rows()] == ["12", ""]
    assert len(list(shop.library.glob("meshes/*"))) == 2


def test_adding_again_keeps_the_options_of_the_first_time(shop, make):
    make.save(make.chair().apply_scale(50), shop.source / "x1.obj")
    shop.add(category="throne", like="chair", units="cm", author="A. Maker", licence="CC BY")
    first = shop.assets()
    shop.add()
    assert shop.assets() == first
    shop.add(author="B. Maker")
    assert (shop.rows()[0]["author"], shop.rows()[0]["licence"]) == ("B. Maker", "CC BY")


def test_numbers_that_a_spreadsheet_respelt_are_no_corrections(shop, make):
    shop.only("table.glb", make.table())
    shop.edit(width="1,6", depth="0,90", height="0,75")
    assert shop.only("table.glb", make.table(2.0)).size == (2.0, 0.9, 0.75)


def test_a_lost_table_is_written_again(shop, make):
    asset = shop.only("chair.glb", make.chair())
    shop.table.unlink()
    with pytest.raises(InputError, match="library add"):
        shop.assets()
    shop.add()
    assert shop.assets() == {"chair": asset}


def test_what_has_no_category_waits_in_the_table(shop, make):
    make.save(make.chair(), shop.source / "x17.glb")
    assert [row["category"] for row in shop.add().rows] == [""]
    with pytest.raises(InputError, match="no asset has a category"):
        shop.assets()
    shop.edit(category="chair")
    assert shop.assets()["x17"].shape.surfaces


def test_namesakes_get_ids_of_their_own(shop, make):
    for folder in ("oak", "ash"):
        make.save(make.chair(), shop.source / folder / "chair.glb")
    shop.add()
    assert len(open_libraries([shop.library])) == 2


def test_sources_that_are_named_alike_keep_their_assets_and_a_moved_one_its_ids(shop, make, tmp_path):
    for name, color in ("red", (255, 0, 0, 255)), ("blue", (0, 0, 255, 255)):
        chair = make.chair()
        chair.visual.vertex_colors = color
        make.save(chair, shop.source / name / "export" / "chair.glb")
        add([shop.source / name / "export"], shop.library)
    ids = set(open_libraries([shop.library]))
    assert len(ids) == 2
    add([shop.source.rename(tmp_path / "moved") / "red" / "export"], shop.library)
    assert set(open_libraries([shop.library])) == ids


def test_a_folder_of_the_users_meshes_is_not_taken_for_a_library(shop, make):
    make.save(make.chair(), shop.source / "chair.glb")
    make.save(make.chair(), shop.library / "meshes" / "chair.glb")
    with pytest.raises(InputError, match="never written to"):
        add([shop.library / "meshes"], shop.library)
    with pytest.raises(InputError, match="holds other files"):
        shop.add()


def test_places_that_would_come_to_harm_are_refused(shop, make, tmp_path):
    make.save(make.chair(), shop.source / "chair.glb")
    with pytest.raises(InputError, match="never written to"):
        add([shop.source], shop.source / "library")
    with pytest.raises(InputError, match="holds other files"):
        add([shop.source], tmp_path)
    shop.add()
    with FileLock(shop.library / ".lock"), pytest.raises(InputError, match="another import"):
        shop.add()


def test_an_import_that_comes_to_nothing_leaves_nothing(shop):
    with pytest.raises(InputError, match="holds no model"):
        shop.add()
    (shop.source / "chair.glb").write_text("no")
    assert len(shop.add().skipped) == 1
    assert not shop.library.exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda index: index.update(format=2), "format 2.*Update Roomsmith"),
        (lambda index: index["assets"][0].update(mesh="../../x.npz"), "damaged"),
        (lambda index: index.pop("assets"), "damaged"),
    ],
)
def test_a_newer_or_damaged_index_is_refused(shop, make, change, message):
    shop.only("chair.glb", make.chair())
    index = json.loads((shop.library / "index.json").read_text())
    change(index)
    (shop.library / "index.json").write_text(json.dumps(index))
    with pytest.raises(InputError, match=message):
        shop.assets()


def test_a_library_of_format_1_opens():
    (asset,) = open_libraries([Path(__file__).with_name("format_1")]).values()
    assert (asset.category, asset.like, asset.size) == ("throne", "chair", (0.45, 0.5, 0.9))
    assert asset.shape_at(asset.size).surfaces[0].z == pytest.approx(0.46, abs=0.001)
    assert len(asset.mesh(asset.size).triangles) == 72


def test_the_command_reports_everything(shop, make, run_cli):
    make.save(make.chair().apply_scale(100), shop.source / "chair.obj")
    make.save(make.table(), shop.source / "x17.glb")
    (shop.source / "sofa.glb").write_text("no")
    result = run_cli("library", "add", shop.source, "--library", shop.library)
    assert result.returncode == 2 and "Traceback" not in result.stderr
    assert "Skipped source/sofa.glb: is not a glTF file" in result.stderr
    assert "read as centimetres" in result.stdout and "x17 (source/x17.glb): no word" in result.stdout
    listed = json.loads(run_cli("library", "list", shop.library, "--json").stdout)
    assert [(entry["name"], entry["category"]) for entry in listed] == [("chair", "chair"), ("x17", None)]
