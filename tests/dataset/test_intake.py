import json

import numpy as np
import pytest
from pycocotools.coco import COCO

from roomsmith.core.errors import InputError
from roomsmith.dataset import raw
from roomsmith.dataset.intake import add_frames
from roomsmith.dataset.settings import Settings

EXACT = Settings(labels="exact")


@pytest.fixture
def rendered(tmp_path, frame_of, room_with):
    def save(name, category, shape):
        raw.save_room(tmp_path / name, room_with(category))
        raw.save_frame(tmp_path / name, 0, frame_of(np.ones(shape, int), amodal={0: np.ones(shape, bool)}))
        return tmp_path / name

    return save


def test_scenes_are_appended_with_their_own_sizes_and_categories(tmp_path, rendered):
    add_frames(tmp_path / "set", [rendered("a", "sofa", (20, 30))], EXACT)
    add_frames(tmp_path / "set", [rendered("b", "piano", (21, 17))], EXACT, progress_file=tmp_path / "p.json")
    coco = COCO(tmp_path / "set/annotations/instances.json")
    assert [(image["file_name"], image["width"]) for image in coco.imgs.values()] == [
        ("000000_00.png", 30),
        ("000001_00.png", 17),
    ]
    assert [(coco.cats[a["category_id"]]["name"], a["visible_share"]) for a in coco.anns.values()] == [
        ("sofa", 1),
        ("piano", 1),
    ]
    assert json.loads((tmp_path / "p.json").read_text()) == {"done": 1, "total": 1, "seconds_left": 0}


def test_a_damaged_frame_is_named(tmp_path, rendered):
    source = rendered("a", "sofa", (20, 30))
    raw.frame_path(source, 0).write_bytes(raw.frame_path(source, 0).read_bytes()[:999])
    with pytest.raises(InputError, match=r"00\.npz: is damaged"):
        add_frames(tmp_path / "set", [source], EXACT)
