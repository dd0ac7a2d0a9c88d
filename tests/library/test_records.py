from roomsmith.core.library import open_libraries
from roomsmith.library.indexing import Settings, add


def test_adding_again_keeps_the_options_of_the_first_time(shop, make):
    make.save(make.chair().apply_scale(50), shop.source / "x1.obj")
    shop.add(category="throne", like="chair", units="cm", author="A. Maker", licence="CC BY")
    first = shop.assets()
    shop.add()
    assert shop.assets() == first
    shop.add(author="B. Maker")
    assert (shop.rows()[0]["author"], shop.rows()[0]["licence"]) == ("B. Maker", "CC BY")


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


def test_a_moved_source_keeps_its_ids_options_and_corrections(shop, make, tmp_path):
    for folder, category in (("a", "throne"), ("b", "pew")):
        make.save(make.chair().apply_scale(50), shop.source / folder / "x1.obj")
        add([shop.source / folder], shop.library, Settings(category, "chair", "cm", author="A. Maker"))
    shop.edit(licence="CC BY")
    before = [row | {"source": ""} for row in shop.rows()]
    add([shop.source.rename(tmp_path / "moved")], shop.library)
    assert [row | {"source": ""} for row in shop.rows()] == before and len(before) == 2
    assert [row["source"] for row in shop.rows()] == ["moved/a/x1.obj", "moved/b/x1.obj"]


def test_names_and_authors_stay_text(shop, make, tmp_path):
    make.save(make.chair(), shop.source / "=1+1 <script>\x1b[2J chair.glb")
    shop.add(author="@x;=2+2", licence="../x")
    (asset,) = shop.assets().values()
    assert (asset.name, asset.author, asset.licence) == ("=1+1 <script> [2J chair", "@x;=2+2", "../x")
    assert asset.id.startswith("user/1-1-script-2j-chair-")
    assert all(f"\"'{start}" in shop.table.read_text("utf-8") for start in ("=1+1", "@x;"))
