import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from pycocotools.coco import COCO

from roomsmith.core.errors import InputError
from roomsmith.dataset import locks
from roomsmith.dataset.folder import Folder
from roomsmith.dataset.merge import merge_dataset
from roomsmith.dataset.settings import Settings, Shard
from roomsmith.dataset.writer import Writer

RECORD = Settings().to_json("generated", None)


@pytest.fixture
def one_room(frame_of, room_with):
    return [(room_with("sofa"), [frame_of(np.ones((20, 30), int))])]


@pytest.mark.parametrize("name", ["notes.txt", "dataset.json", "images/cat.png"])
def test_a_folder_with_other_files_is_left_alone(tmp_path, write_dataset, one_room, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"format": 1}')
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(InputError, match="holds other files"):
        write_dataset(tmp_path, one_room)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "format 2 is newer"), ({"settings": 1}, "'settings' was altered")],
)
def test_a_newer_or_altered_manifest_is_refused(tmp_path, write_dataset, one_room, change, message):
    write_dataset(tmp_path, one_room)
    manifest = tmp_path / "dataset.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(InputError, match=message):
        merge_dataset(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"size": (320, 240)}, "--size was 640x480 and is now 320x240"),
        ({"seed": 1, "views": 2}, "--seed was 0 and is now 1; --views was 4"),
        ({"wanted": {"tv": 2}}, "--with was not set and is now tv:2"),
        ({"min_area": 9}, "--min-area"),
        ({"formats": ()}, "--format was coco,yolo and is now coco"),
        ({"labels": "htc", "formats": ()}, "--labels was exact"),
    ],
)
def test_changed_settings_are_refused_by_name(tmp_path, write_dataset, one_room, change, message):
    write_dataset(tmp_path, one_room, formats=("yolo",))
    with pytest.raises(InputError, match=message):
        write_dataset(tmp_path, one_room, **({"formats": ("yolo",)} | change))


def test_only_shards_of_one_count_share_a_folder(tmp_path):
    def join(index, count):
        return locks.join(Folder(tmp_path), Shard(index, count), RECORD, [], "0.0")

    with join(0, 2), join(1, 2):
        for shard in (0, 2), (0, 1), (2, 3):
            with pytest.raises(InputError, match="another run is writing"), join(*shard):
                pass
    with join(0, 1):
        pass


def test_categories_met_later_come_after_the_earlier_ones(tmp_path):
    for own in ["zither"], ["accordion"]:
        with locks.join(Folder(tmp_path), Shard(), RECORD, own, "0.0") as classes:
            pass
    assert list(classes.names.values())[-2:] == ["zither", "accordion"]


def test_every_version_that_added_to_a_folder_is_on_record(tmp_path):
    for blender in "4.2", "5.0", "4.2", "5.0":
        with locks.join(Folder(tmp_path), Shard(), RECORD, [], blender):
            pass
    manifest = Folder(tmp_path).manifest()
    assert [entry["blender_version"] for entry in (manifest, *manifest["continued_with"])] == ["4.2", "5.0"]


def test_newer_shipped_weights_annotate_the_earlier_frames_again(
    tmp_path, write_dataset, one_room, tiny_weights, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr("roomsmith.segment.weights.SHIPPED_WEIGHTS", tiny_weights)
        write_dataset(tmp_path, one_room, labels="both")
    earlier, writer = Folder(tmp_path).predictions(0), Writer(tmp_path, Settings(), "given", "cpu")
    with writer.joined(Shard(), [], "0.0"):
        writer.catch_up([0])
        later = Folder(tmp_path).predictions(0)
        writer.catch_up([0])
    assert earlier["weights"] != later["weights"]
    assert Folder(tmp_path).predictions(0) == later


def test_a_merge_refuses_settings_that_it_would_ignore(tmp_path, write_dataset, one_room, run_cli):
    write_dataset(tmp_path, one_room, views=2)
    assert run_cli("dataset", tmp_path, "--merge", "--views", 2, "--count", 9).returncode == 0
    result = run_cli("dataset", tmp_path, "--merge", "--format", "yolo")
    assert (result.returncode, "--format was coco and is now coco,yolo" in result.stderr) == (2, True)


def test_a_room_with_a_missing_or_short_file_is_not_whole(tmp_path, write_dataset, one_room):
    write_dataset(tmp_path, one_room * 3)
    (tmp_path / "depth/000000_00.png").unlink()
    (tmp_path / "frames/000001_00.json").write_bytes(b"")
    folder = Folder(tmp_path)
    assert [folder.is_whole(receipt) for receipt in folder.receipts(range(3))] == [False, False, True]
    with pytest.raises(InputError, match=r"000001_00\.json: is missing or damaged"):
        merge_dataset(tmp_path)
    assert len(COCO(tmp_path / "annotations/instances.json").imgs) == 3


def test_a_stored_folder_of_format_1_still_opens(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "format_1.zip", tmp_path)
    stored = {path: path.read_bytes() for path in (tmp_path / "annotations").glob("[itv]*.json")}
    assert merge_dataset(tmp_path).frames == 2
    assert len(stored) == 3
    assert {path: path.read_bytes() for path in stored} == stored
    settings = Settings(views=1, size=(64, 48), quality="draft", labels="exact", formats=("yolo",))
    classes, _ = Folder(tmp_path).classes_for(settings.to_json("given", None), [])
    assert "piano" in classes.annotated
