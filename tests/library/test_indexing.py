import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from roomsmith.core.errors import InputError
from roomsmith.core.library import open_libraries


def test_the_source_is_untouched_and_the_library_stands_alone(shop, make, tmp_path):
    make.save(make.chair(), shop.source / "방 데이터" / "chair.obj")
    before = shop.contents(shop.source)
    shop.add()
    assert shop.contents(shop.source) == before
    assert not any(str(tmp_path).encode() in content for content in shop.contents(shop.library).values())
    shutil.rmtree(shop.source)
    (asset,) = open_libraries([shop.library.rename(tmp_path / "moved")]).values()
    assert asset.mesh(asset.size).size == pytest.approx((0.45, 0.5, 0.9))


def test_what_has_no_category_waits_in_the_table(shop, make):
    make.save(make.chair(), shop.source / "x17.glb")
    assert [row["category"] for row in shop.add().rows] == [""]
    with pytest.raises(InputError, match="no asset has a category"):
        shop.assets()
    shop.edit(category="chair")
    assert shop.assets()["x17"].shape.surfaces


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


@pytest.mark.parametrize(
    "change",
    [
        {"slots": np.array([None], dtype=object)},
        {"slots": np.ones(72, np.int32)},
        {"uvs": np.zeros((5, 3, 2), np.float32)},
        {"triangles": np.zeros((72, 4), np.int32)},
        {"vertices": np.full((48, 3), np.nan, np.float32)},
    ],
    ids=["pickled", "slots", "uvs", "triangles", "vertices"],
)
def test_a_damaged_mesh_never_reaches_blender(shop, make, change):
    asset = shop.only("chair.glb", make.chair())
    with np.load(asset.mesh_file) as stored:
        arrays = dict(stored)
    np.savez(asset.mesh_file, **arrays | change)
    with pytest.raises(InputError, match="missing or damaged"):
        asset.mesh(asset.size)
    shop.add()
    assert len(shop.mesh("chair").triangles) == 72
