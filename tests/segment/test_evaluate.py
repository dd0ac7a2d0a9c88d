import json

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from roomsmith.segment.coco import open_coco
from roomsmith.segment.detections import Detection, decode_mask, encode_mask
from roomsmith.segment.evaluate import FIGURES, as_predictions, matching_ids, score


@pytest.fixture
def truth(tmp_path, write_shapes):
    return open_coco(write_shapes(tmp_path), "all").content


def test_exact_masks_score_100_against_themselves(truth):
    result = score(truth, [{**found, "score": 1.0} for found in truth["annotations"]])
    assert result["instances"] == 9
    assert result["mask"]["AP"] == result["box"]["AP"] == 100
    assert result["mask"]["by_class"] == {"red": 100, "green": 100, "blue": 100}
    assert result["mask"]["APl"] is None
    assert score(truth, [])["mask"]["AP"] == 0


@pytest.mark.parametrize(("kind", "iou_type"), [("mask", "segm"), ("box", "bbox")])
def test_scores_equal_pycocotools(truth, kind, iou_type):
    rng, predictions = np.random.default_rng(0), []
    for found in truth["annotations"] * 2:
        shift = int(rng.integers(5))
        mask = np.roll(decode_mask(found["segmentation"]), shift, axis=1)
        box = (found["bbox"][0] + shift, *found["bbox"][1:])
        moved = Detection("", found["category_id"], rng.random(), box, encode_mask(mask), int(mask.sum()))
        predictions.append(moved.to_coco(found["image_id"]))
    ours = score(truth, predictions)[kind]

    reference = COCO()
    reference.dataset = {**truth, "info": {}}
    reference.createIndex()
    job = COCOeval(reference, reference.loadRes(predictions), iou_type)
    job.evaluate()
    job.accumulate()
    job.summarize()
    assert 10 < ours["AP"] < 90
    assert [-100 if ours[name] is None else ours[name] for name in FIGURES] == pytest.approx(
        100 * job.stats[:6], abs=0.01
    )


def test_our_categories_are_scored_as_the_coco_classes_that_cover_them():
    truth = {"categories": [{"id": 62, "name": "chair"}, {"id": 67, "name": "Dining Table"}]}
    ids = matching_ids(["armchair", "stool", "dining_table", "rug"], truth)
    assert ids == {"armchair": 62, "stool": 62, "dining_table": 67}
    seen = [("armchair", 0.5, 0), ("stool", 0.25, 1), ("stool", 0.2, 50), ("rug", 0.1, 0)]
    detections = [Detection(name, 1, chance, (x, 0, 20, 20), {}, 400) for name, chance, x in seen]
    assert [found["score"] for found in as_predictions(detections, 1, ids)] == [0.75, 0.2]


def test_the_command_gives_scores_with_their_method(tmp_path, write_shapes, random_weights, run_cli):
    path = write_shapes(tmp_path) / "instances.json"
    refused = run_cli("evaluate", "segmenter", tmp_path, "--weights", random_weights)
    assert refused.returncode == 2 and "none of the classes" in refused.stderr
    path.write_text(path.read_text().replace("red", "sofa"), encoding="utf-16")
    result = json.loads(
        run_cli("evaluate", "segmenter", tmp_path, "--weights", random_weights, "--json").stdout
    )
    assert (result["images"], result["instances"], list(result["mask"]["by_class"])) == (4, 3, ["sofa"])
    assert (result["data"], result["weights"]) == (str(path), str(random_weights))
