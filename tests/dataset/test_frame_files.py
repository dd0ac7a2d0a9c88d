import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import integers
from PIL import Image
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from roomsmith.dataset.classes import BUILT_IN, STRUCTURE, classes_of
from roomsmith.dataset.frame_files import Job, encode_frame
from roomsmith.dataset.settings import Settings


@pytest.fixture
def written(tmp_path, write_dataset, frame_of, room_with):
    def write(ids, categories, frame=None, **options):
        write_dataset(tmp_path, [(room_with(*categories), [frame_of(ids, **(frame or {}))])], **options)
        return COCO(tmp_path / "annotations/instances.json")

    return write


def picture(folder, kind):
    return np.asarray(Image.open(folder / kind / "000000_00.png"))


def test_boxes_cover_whole_pixels_and_sizes_are_height_first(written):
    ids = np.zeros((48, 64), int)
    ids[10:20, 30:35], ids[47, 63] = 1, 2
    coco = written(ids, ["sofa", "cup"])
    sofa, cup = coco.dataset["annotations"]
    assert (sofa["bbox"], sofa["area"], sofa["segmentation"]["size"]) == ([30, 10, 5, 10], 50, [48, 64])
    assert cup["bbox"] == [63, 47, 1, 1]
    assert (coco.imgs[1]["width"], coco.imgs[1]["height"]) == (64, 48)


def test_rle_runs_down_columns_from_zeros(written):
    coco = written(np.array([[1, 0, 1], [0, 0, 0]]), ["sofa"])
    expected = coco_mask.frPyObjects({"size": [2, 3], "counts": [0, 1, 3, 1, 1]}, 2, 3)
    assert coco.anns[1]["segmentation"]["counts"] == expected["counts"].decode()


def test_holes_stay_open_and_a_cut_object_is_one_annotation(written):
    ids = np.zeros((24, 40), int)
    ids[:10, :10], ids[3:7, 3:7] = 1, 0
    ids[14:20, 5:35], ids[12:22, 18:20] = 2, 3
    coco = written(ids, ["mirror", "sofa", "floor_lamp"])
    ring, sofa, _ = coco.dataset["annotations"]
    assert coco.annToMask(ring).sum() == 84
    assert sofa["iscrowd"] == 0
    assert np.array_equal(coco.annToMask(sofa), ids == 2)


def test_one_perfect_match_scores_one(written):
    ids = np.zeros((48, 64), int)
    ids[5:40, 5:50] = 1
    coco = written(ids, ["sofa"])
    (annotation,) = coco.dataset["annotations"]
    assert (annotation["id"], annotation["category_id"]) == (1, BUILT_IN["sofa"])
    evaluation = COCOeval(coco, coco.loadRes([annotation | {"score": 1.0}]), "segm")
    evaluation.evaluate(), evaluation.accumulate(), evaluation.summarize()
    assert evaluation.stats[0] == pytest.approx(1)


def test_hidden_objects_have_no_annotation_and_empty_frames_stay(
    tmp_path, write_dataset, frame_of, room_with
):
    empty, half = np.zeros((20, 30), int), np.zeros((20, 30), int)
    half[2:8, 4:9] = 2
    write_dataset(
        tmp_path, [(room_with("sofa", "chair"), [frame_of(empty), frame_of(half)])], formats=("yolo",)
    )
    coco = COCO(tmp_path / "annotations/instances.json")
    assert [image["file_name"] for image in coco.dataset["images"]] == ["000000_00.png", "000000_01.png"]
    assert [(a["image_id"], a["instance_id"], a["bbox"]) for a in coco.anns.values()] == [
        (2, 2, [4, 2, 5, 6])
    ]
    assert (tmp_path / "labels/000000_00.txt").read_text() == ""


def test_id_images_keep_sixteen_bits_and_semantic_ones_eight(written, tmp_path):
    ids = np.zeros((20, 30), int)
    ids[:5], ids[10:] = 1, 300
    written(ids, ["sofa"] * 299 + ["cup"])
    assert np.array_equal(picture(tmp_path, "instances"), ids)
    semantic = picture(tmp_path, "semantic")
    assert semantic.dtype == np.uint8
    assert semantic[[0, 7, 15], 0].tolist() == [BUILT_IN["sofa"], STRUCTURE["wall"], BUILT_IN["cup"]]


def test_depth_is_in_millimetres_and_unknown_beyond_its_range(written, tmp_path):
    depth = np.array([[3.0, 0.0, 65.535], [70.0, np.nan, 1.2346]], np.float32)
    written(np.zeros((2, 3), int), [], frame={"depth": depth})
    assert picture(tmp_path, "depth").tolist() == [[3000, 0, 65535], [0, 0, 1235]]


def test_normals_and_amodal_masks(written, tmp_path):
    ids, whole = np.zeros((20, 30), int), np.zeros((20, 30), bool)
    ids[:10, :5], whole[:10, :20] = 1, True
    normals = np.zeros((20, 30, 3), np.float32)
    normals[0, 0] = 0, 0, -1
    coco = written(ids, ["sofa"], frame={"normals": normals, "amodal": {0: whole}})
    assert coco.anns[1]["visible_share"] == 0.25
    assert np.array_equal(coco_mask.decode(coco.anns[1]["amodal_segmentation"]), whole)
    assert picture(tmp_path, "normals")[0, :2].tolist() == [[128, 128, 0], [0, 0, 0]]


def test_classes_and_least_area_choose_annotations_and_leave_id_images(written, tmp_path):
    ids = np.zeros((20, 30), int)
    ids[:5], ids[5:10], ids[19, :3] = 1, 2, 3
    coco = written(ids, ["armchair", "wardrobe", "cup"], classes=("coco",), min_area=4)
    assert [(a["instance_id"], a["category_id"]) for a in coco.anns.values()] == [(1, 62)]
    assert coco.cats[62]["name"] == "chair"
    assert np.array_equal(picture(tmp_path, "instances"), ids)
    assert picture(tmp_path, "semantic")[0, 0] == BUILT_IN["armchair"]


@given(ids=arrays(np.uint16, (7, 11), elements=integers(0, 4)))
def test_masks_rebuild_the_id_image(ids, frame_of, room_with):
    job = Job(0, room_with(*["chair"] * 4), Settings(), classes_of([]))
    record = json.loads(encode_frame(job, 0, frame_of(ids)).files["frames/000000_00.json"])
    rebuilt = sum(coco_mask.decode(o["segmentation"]) * o["instance_id"] for o in record["objects"])
    assert (rebuilt == ids).all()
