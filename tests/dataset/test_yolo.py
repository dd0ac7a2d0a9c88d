import numpy as np
import supervision
import yaml
from hypothesis import given
from hypothesis.extra.numpy import arrays

from roomsmith.dataset.yolo import polygon_of


def read_back(path):
    dataset = supervision.DetectionDataset.from_yolo(
        str(path / "images"), str(path / "labels"), str(path / "data.yaml"), force_masks=True
    )
    return dataset.classes, [dataset.annotations[image] for image in sorted(dataset.image_paths)]


def iou(a, b):
    return (a & b).sum() / (a | b).sum()


def test_an_outside_reader_gets_holes_parts_and_thin_things_back(
    tmp_path, write_dataset, frame_of, room_with
):
    ids = np.zeros((90, 160), int)
    rows, columns = np.indices(ids.shape)
    ids[np.abs(np.hypot(rows - 25, columns - 25) - 15) < 6] = 1
    ids[60:85, 10:150], ids[5:90, 80:83] = 2, 3
    ids[10, 100:140], ids[0, 159] = 4, 5
    names = ["mirror", "sofa", "floor_lamp", "book", "cup"]
    write_dataset(tmp_path, [(room_with(*names), [frame_of(ids)])], formats=("yolo",))
    classes, (found,) = read_back(tmp_path)
    assert [classes[number] for number in found.class_id] == names
    assert min(iou(mask, ids == index) for index, mask in enumerate(found.mask, 1)) > 0.99


def test_a_far_speck_is_not_worth_its_bridge():
    mask = np.zeros((20, 60), bool)
    mask[2:12, 2:12], mask[5, 55] = True, True
    assert polygon_of(mask)[:, 0].max() == 11


@given(arrays(bool, (9, 13)).filter(np.any))
def test_every_corner_is_a_pixel_of_the_mask(mask):
    x, y = polygon_of(mask).T
    assert len(x) >= 3
    assert mask[y, x].all()


def test_names_stay_text_and_the_lists_split_by_room(tmp_path, write_dataset, frame_of, room_with):
    names = ["no", "a: b\ndownload: x", "=1+1", "<script>", "../x", "방 🛋"]
    frames = [frame_of(np.arange(20 * 30).reshape(20, 30) // 100 + 1)] * 2
    write_dataset(tmp_path, [(room_with(*names), frames)] * 2, formats=("yolo",))
    data = yaml.safe_load((tmp_path / "data.yaml").read_bytes())
    assert sorted(data) == ["names", "nc", "train", "val"]
    assert data["names"][-6:] == sorted(names)
    assert (tmp_path / data["train"]).read_text().split() == [
        "./images/000000_00.png",
        "./images/000000_01.png",
    ]
    assert (tmp_path / data["val"]).read_text().split() == [
        "./images/000001_00.png",
        "./images/000001_01.png",
    ]


def test_every_listed_image_has_its_labels(tmp_path, write_dataset, frame_of, room_with):
    rooms = [(room_with("sofa"), [frame_of(np.ones((20, 30), int))])] * 3
    write_dataset(tmp_path, rooms)
    write_dataset(tmp_path, rooms[:1], formats=("yolo",))
    assert len(list(tmp_path.glob("labels/*.txt"))) == 3
