import json

import pytest

from roomsmith.core.errors import InputError
from roomsmith.segment.coco import open_coco


def test_a_file_as_tools_save_it_reads_as_the_clean_one(tmp_path, write_shapes):
    path = write_shapes(tmp_path) / "instances.json"
    clean = open_coco(tmp_path, "all").content
    content = json.loads(path.read_text(), parse_int=lambda text: f"{text}.0")
    content["categories"].append({"id": 0, "name": "Red"})
    path.unlink()
    (tmp_path / "Export.JSON").write_text(json.dumps(content, indent=1), encoding="utf-16", newline="\r\n")
    (tmp_path / "._Export.JSON").write_text("a Mac's notes")
    assert open_coco(tmp_path, "all").content == clean


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda c: c["annotations"][0].pop("segmentation"), "annotation 1 has no 'segmentation'"),
        (lambda c: c["annotations"][2].update(category_id=4), "annotation 3 .* no category with the id 4"),
        (lambda c: c["annotations"][0].update(segmentation=[]), "a box but no mask"),
        (lambda c: c["annotations"][1]["segmentation"].update(size=[120, 90]), "mask's size"),
        (lambda c: c["annotations"][1]["segmentation"].update(counts=[5, 99_999]), "annotation 2"),
        (lambda c: c["images"][1].update(file_name="gone.png"), "1 of its 4 images are missing.*gone.png"),
        (lambda c: c["images"][1].update(id=0), "used twice"),
        (lambda c: c.pop("categories"), "has no 'categories'"),
        (lambda c: c.update(format=2), "format 2 is newer than 1"),
        (lambda c: c["images"][0].update(width=20_000, height=20_000), "image 1 .* 100 megapixels"),
        (lambda c: c["images"][0].update(id=-1), "image 1 .* id is -1"),
        (lambda c: c["images"][0].update(file_name="x" * 5000), "1 of its 4 images are missing"),
        (lambda c: c["categories"][1].update(name=None), "category 2 .* name is empty"),
        (lambda c: c["images"][0].update(width="n/a"), "image 1 .* width is 'n/a'"),
        (lambda c: c["categories"][1].update(id=90), "category 2 .* used twice"),
        (lambda c: c["categories"][1].update(name="Blue"), "two of its categories are named"),
        (lambda c: c["annotations"][0].update(bbox=[1, 2, float("nan"), 4]), "annotation 1 .* bbox"),
        (lambda c: c["annotations"][0].update(segmentation=[[1, 1], [9, 1], [9, 9]]), "three points"),
        (lambda c: c["annotations"][0].update(segmentation=[1, 1, 9, 1, 9, 9]), "list of polygons"),
        (lambda c: c["annotations"][0].update(segmentation=[[0, 0, 99, 99] * 9000]), "over the limit"),
        (
            lambda c: [a.update(segmentation=[[0, 0, 0.9, 0, 0.9, 0.9]]) for a in c["annotations"]],
            "in pixels",
        ),
        (lambda c: c["annotations"][0].update(score=0.4), "a model's predictions"),
    ],
)
def test_faults_in_a_coco_file_are_named(tmp_path, write_shapes, damage, message):
    path = write_shapes(tmp_path) / "instances.json"
    content = json.loads(path.read_text())
    damage(content)
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match=message):
        open_coco(tmp_path, "all")
