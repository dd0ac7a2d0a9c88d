import json
from dataclasses import replace

import numpy as np
import psutil
import pytest
from pycocotools.coco import COCO

from roomsmith.dataset import merge
from roomsmith.dataset.classes import BUILT_IN
from roomsmith.dataset.folder import Folder, predictions_file
from roomsmith.dataset.predictions import agreement
from roomsmith.segment.detections import encode_mask


@pytest.fixture
def some_rooms(frame_of, room_with):
    ids = np.zeros((48, 64), int)
    ids[4:30, 4:30], ids[10:40, 35:60] = 1, 2
    image = np.random.default_rng(0).integers(0, 255, (48, 64, 3), dtype=np.uint8)
    return lambda count: [(room_with("sofa", "tv"), [frame_of(ids, image=image)] * 2)] * count


def test_train_and_val_divide_the_whole_by_room(tmp_path, write_dataset, some_rooms):
    write_dataset(tmp_path, some_rooms(8))
    whole, train, val = (COCO(tmp_path / f"annotations/{n}.json") for n in ("instances", "train", "val"))
    assert list(whole.anns) == list(range(1, 33))
    assert (train.anns | val.anns, train.imgs | val.imgs) == (whole.anns, whole.imgs)
    assert [{image["room"] for image in part.imgs.values()} for part in (train, val)] == [
        {0, 2, 3, 4, 5, 7},
        {1, 6},
    ]


def test_all_runs_list_the_same_categories(tmp_path, write_dataset, frame_of, room_with):
    for name in "stove", "double_bed":
        write_dataset(tmp_path / name, [(room_with(name), [frame_of(np.ones((20, 30), int))])])
    kitchen, bedroom = (COCO(path / "annotations/instances.json").cats for path in tmp_path.iterdir())
    assert kitchen == bedroom
    assert {category["name"]: index for index, category in kitchen.items()} == BUILT_IN


def test_bytes_written_grow_in_line_with_the_frames(tmp_path, write_dataset, some_rooms):
    if not psutil.LINUX:
        pytest.skip("only Linux counts the bytes that a process writes")

    def cost(count):
        before = psutil.Process().io_counters().write_chars
        write_dataset(tmp_path / str(count), some_rooms(count))
        after = psutil.Process().io_counters().write_chars
        return (after - before - (tmp_path / str(count) / "report.html").stat().st_size) / count

    assert cost(100) < 1.05 * cost(10)


def test_htc_masks_stand_apart_with_the_same_ids(tmp_path, write_dataset, some_rooms, tiny_weights):
    write_dataset(tmp_path / "exact", some_rooms(2))
    summary = write_dataset(tmp_path / "both", some_rooms(2), labels="both", weights=tiny_weights)
    exact, both = ((tmp_path / name / "annotations/instances.json") for name in ("exact", "both"))
    assert exact.read_bytes() == both.read_bytes()
    truth, predicted = COCO(both), COCO(tmp_path / "both/annotations/htc.json")
    assert (predicted.imgs, predicted.cats) == (truth.imgs, truth.cats)
    assert predicted.anns
    assert all(
        0 < a["score"] <= 1 and predicted.annToMask(a).sum() == a["area"] for a in predicted.anns.values()
    )
    assert summary.total.score["images"] == 4


def test_htc_alone_writes_no_exact_mask(tmp_path, write_dataset, some_rooms, tiny_weights):
    write_dataset(tmp_path, some_rooms(1), labels="htc", weights=tiny_weights)
    assert [path.name for path in (tmp_path / "annotations").iterdir()] == ["htc.json"]
    assert not (tmp_path / "instances").exists()
    assert "segmentation" not in (tmp_path / "frames/000000_00.json").read_text()


def test_perfect_predictions_score_100_also_on_a_sample(tmp_path, write_dataset, some_rooms, monkeypatch):
    write_dataset(tmp_path, some_rooms(6))
    folder, truth = Folder(tmp_path), COCO(tmp_path / "annotations/instances.json")
    manifest = folder.manifest()
    manifest["settings"]["labels"] = "both"
    folder.write("dataset.json", manifest)
    for receipt in folder.receipts(range(6)):
        frames = [
            {"agreement": 1.0, "annotations": [a | {"score": 0.9} for a in truth.imgToAnns[image_id]]}
            for image_id, _ in receipt.frames()
        ]
        folder.write(predictions_file(receipt.number), {"seconds": 0, "frames": frames})
    monkeypatch.setattr(merge, "SCORED_FRAMES", 6)
    merge.merge_dataset(tmp_path)
    score = json.loads((tmp_path / "annotations/htc_score.json").read_text())
    assert (score["images"], score["mask"]["AP"]) == (6, pytest.approx(100))
    assert score["settings"]["seed"] == 0


def test_agreement_counts_missed_and_spurious_masks():
    left, right = np.zeros((10, 20), bool), np.zeros((10, 20), bool)
    left[:, :10], right[:, 10:] = True, True
    a, b = ({"category_id": 1, "segmentation": encode_mask(mask), "score": 0.9} for mask in (left, right))
    assert agreement([a, b], [a, b]) == 1
    assert agreement([a, b], [a, b | {"score": 0.1}]) == pytest.approx(2 / 3, abs=1e-3)
    assert agreement([a], [a | {"category_id": 2}]) == 0
    assert agreement([], []) is None


def test_a_room_without_views_is_kept_with_its_warning(tmp_path, write_dataset, room_with):
    summary = write_dataset(tmp_path, [(replace(room_with("sofa"), warnings=("cramped",)), [])])
    assert (summary.total.rooms, summary.total.frames, summary.total.warnings) == (1, 0, [(0, "cramped")])
    assert COCO(tmp_path / "annotations/instances.json").imgs == {}
