import errno
import itertools
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from roomsmith.core.errors import InputError, RoomsmithError
from roomsmith.library.indexing import add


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


@pytest.fixture
def changed(shop, make):
    """What a library holds, whose table has been edited and whose source has changed since."""
    shop.only("table.glb", make.table())
    shop.edit(author="Me")
    make.save(make.table(2.0), shop.source / "table.glb")
    make.save(make.chair(), shop.source / "chair.glb")
    return shop.contents()


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
@pytest.mark.parametrize("failing", range(4), ids=["first mesh", "second mesh", "index", "table"])
def test_ctrl_c_or_a_full_disk_leaves_the_library_as_it_was(shop, changed, monkeypatch, fault, failing):
    write, writes = Path.write_bytes, itertools.count()

    def write_some(path, data):
        if next(writes) == failing:
            write(path, data[:20])
            raise fault
        write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_some)
    with pytest.raises((KeyboardInterrupt, RoomsmithError)):
        shop.add()
    assert shop.contents() == changed


def test_a_table_that_a_spreadsheet_holds_open_loses_no_change(shop, changed, monkeypatch):
    def replace(draft, target, replace=Path.replace):
        if target.name == "assets.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, target)

    with monkeypatch.context() as patch, pytest.raises(InputError, match="Close it"):
        patch.setattr(Path, "replace", replace)
        shop.add()
    assert shop.contents() == changed
    shop.add()
    assert (shop.assets()["table"].size[0], shop.assets()["table"].author) == (2.0, "Me")


@pytest.mark.parametrize("before", ["assets.csv", "index.json"])
def test_a_killed_import_is_finished_by_the_next(shop, changed, before):
    code = f"""if True:
        import os, sys
        from roomsmith.cli.main import main
        sys.addaudithook(lambda name, args: name == "os.rename" and "{before}" in args[1] and os._exit(9))
        main()"""
    command = [sys.executable, "-c", code, "library", "add", shop.source, "--out", shop.library]
    assert subprocess.run(command).returncode == 9
    if before == "assets.csv":
        assert shop.contents().items() >= changed.items()
    shop.add()
    assert {name: (asset.size[0], asset.author) for name, asset in shop.assets().items()} == {
        "table": (2.0, "Me"),
        "chair": (0.45, ""),
    }
    assert len(shop.contents()) == 5  # two meshes, the index, the table and the lock


def test_a_newer_library_is_not_written_to(shop, changed):
    (shop.library / "index.json").write_text('{"format": 2}')
    before = shop.contents()
    with pytest.raises(InputError, match="format 2"):
        shop.add()
    assert shop.contents() == before


def test_cells_under_no_heading_or_a_repeated_one_are_kept(shop, changed):
    header, row = shop.table.read_text("utf-8").splitlines()
    shop.table.write_text(f"{header},price,price,,\n{row},1,2,ask Zoë,\n", "utf-8")
    shop.add()
    assert list(shop.rows()[0].values())[13:] == ["1", "2", "ask Zoë"]
