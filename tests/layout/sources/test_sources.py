"""The files here are written from descriptions of the formats, not taken from the data sets."""

import json
import math

import numpy as np
import pytest
import trimesh

from roomsmith.core.errors import InputError
from roomsmith.core.room import Opening
from roomsmith.core.room_files import write_rooms
from roomsmith.layout.check import check
from roomsmith.layout.sources import read_training_rooms

# An L in the source's (x, z), as two rectangles: 5 × 3 m, and 2 × 2 m further along +z at low x.
RECTANGLES = [(10, 15, 20, 23), (10, 12, 23, 25)]
OUTLINE = ((10, -25), (12, -25), (12, -23), (15, -23), (15, -20), (10, -20))
QUARTER_TURN = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]
# Label and bounds. The bed's origin is at its head, not at the centre of its box.
MODELS = {
    "bed": ("King-size Bed", [(-0.8, 0, 0), (0.8, 1, 2)]),
    "desk": ("Desk", [(-0.6, 0, -0.3), (0.6, 0.75, 0.3)]),
    "seat": ("Lounge Chair / Cafe Chair / Office Chair", [(-0.3, 0, -0.3), (0.3, 0.9, 0.3)]),
    "lamp": ("Pendant Lamp", [(-0.2, 0, -0.2), (0.2, 0.5, 0.2)]),
    "odd": ("Hammock", [(0, 0, 0), (1, 1, 1)]),
}


def level_triangles(height):
    quads = [[(x0, z0), (x1, z0), (x1, z1), (x0, z0), (x1, z1), (x0, z1)] for x0, x1, z0, z1 in RECTANGLES]
    return np.insert(np.reshape(quads, (-1, 2)).astype(float), 1, height, axis=1)


def mesh(uid, kind, points, faces=None):
    faces = np.arange(len(points)) if faces is None else faces
    return {
        "uid": uid,
        "type": kind,
        "xyz": [str(v) for v in points.ravel()],
        "faces": faces.ravel().tolist(),
    }


def gap(uid, kind, low, high):
    box = trimesh.creation.box(bounds=[low, high])
    return mesh(uid, kind, box.vertices, box.faces)


def child(ref, pos=(0, 0, 0), rot=(0, 0, 0, 1), scale=(1, 1, 1)):
    return {"ref": ref, "pos": pos, "rot": rot, "scale": scale}


@pytest.fixture
def future(tmp_path):
    for model, (_, bounds) in MODELS.items():
        (tmp_path / "future" / model).mkdir(parents=True)
        trimesh.creation.box(bounds=bounds).export(tmp_path / "future" / model / "raw_model.obj")
    info = [{"model_id": model, "category": label} for model, (label, _) in MODELS.items()]
    (tmp_path / "future" / "model_info.json").write_text(json.dumps(info))
    return tmp_path / "future"


@pytest.fixture
def house(tmp_path):
    children = [
        child("bed/1", (10, 0, 21.5), QUARTER_TURN, (-1, 1, 1.05)),
        child("desk/1", (14, 0, 20.3)),
        child("seat/1", (14, 0, 20.95), (0, 1, 0, 0)),
        child("seat/1", (10.4, 0, 24.5)),
        child("lamp/1", (12.5, 2.1, 21.5)),
        *map(child, ("odd/1", "gone/1", "invalid/1", "nothing", "floor", "ceiling")),
    ]
    rooms = [
        {"type": "MasterBedroom", "instanceid": "MasterBedroom-1", "children": children},
        {"type": "Balcony", "instanceid": "Balcony-2", "children": children},
        {"type": "Library", "instanceid": "MasterBedroom-1", "children": children[:2]},
    ]
    furniture = [{"uid": f"{model}/1", "jid": model, "valid": True} for model in (*MODELS, "gone")]
    meshes = [
        mesh("floor", "Floor", level_triangles(0)),
        mesh("ceiling", "Ceiling", level_triangles(2.8)),
        gap("door", "Door", (15, 0, 22), (15.24, 2.1, 22.9)),
        gap("left", "Window", (10.5, 0.9, 25), (11, 2.2, 25.12)),
        gap("right", "Window", (11, 0.9, 25), (11.6, 2.2, 25.12)),
        gap("next door", "Door", (15.3, 0, 19.76), (16.2, 2.1, 20)),
    ]
    content = {
        "furniture": [*furniture, {"uid": "invalid/1", "jid": "bed"}],
        "mesh": meshes,
        "scene": {"room": rooms},
    }
    (tmp_path / "front").mkdir()
    (tmp_path / "front" / "h1.json").write_text(json.dumps(content))
    return tmp_path / "front" / "h1.json"


def assert_is_the_bed(piece, x, y):
    assert piece.category == "double_bed"
    assert piece.center == pytest.approx((x, y, 0.5)) and piece.size == pytest.approx((1.6, 2.1, 1))
    # Turned by 90°, a model faces +X in both conventions.
    assert (math.sin(piece.yaw), -math.cos(piece.yaw)) == pytest.approx((1, 0), abs=1e-5)


def test_a_house_gives_its_rooms_unmirrored_with_doors_and_windows(house, future, caplog):
    room, floorless = read_training_rooms(house.parent, future)
    assert (room.id, room.room_type, room.height) == ("h1_MasterBedroom-1", "bedroom", 2.8)
    assert room.extra == {"group": "h1"} and room.floor == OUTLINE
    assert_is_the_bed(room.objects[0], 11.05, -21.5)
    assert [p.category for p in room.objects[1:]] == ["desk", "office_chair", "armchair", "ceiling_lamp"]
    assert room.openings == (
        Opening("window", (10.5, -25), (11.6, -25), 0.9, 2.2),
        Opening("door", (15, -22.9), (15, -22), top=2.1),
    )
    assert check(room).valid
    assert "h1.json: room 'h1_MasterBedroom-1_2': has no floor" in str(floorless)
    assert "unknown labels, 1 in all: Hammock (1)" in caplog.text
    assert "model is missing, 1 in all" in caplog.text and "Balcony (1)" in caplog.text


def test_a_house_needs_its_models_and_a_broken_one_costs_only_itself(house, future):
    with pytest.raises(InputError, match="--future"):
        list(read_training_rooms(house.parent))
    house.with_name("h0.json").write_text(house.read_text()[:500])
    broken, room, _ = read_training_rooms(house.parent, future)
    assert "h0.json: broken JSON" in str(broken) and room.id == "h1_MasterBedroom-1"


@pytest.fixture
def preprocessed(tmp_path):
    names = ["corner_side_table", "double_bed", "hammock", "pendant_lamp", "start", "end"]
    (tmp_path / "dataset_stats.txt").write_text(json.dumps({"class_labels": names}))
    (tmp_path / "h1_Bedroom-7").mkdir()
    np.savez(
        tmp_path / "h1_Bedroom-7" / "boxes.npz",
        scene_type="masterbedroom",
        class_labels=np.eye(6)[[1, 2, 3]],
        translations=[(-1.45, 0.5, -1), (0, 0.5, 0), (0, 2.5, -1)],
        sizes=[(0.8, 0.5, 1.05), (0.5, 0.5, 0.5), (0.2, 0.25, 0.2)],
        angles=[[math.pi / 2], [0], [0]],
        floor_plan_vertices=level_triangles(0),
        floor_plan_faces=np.arange(12).reshape(4, 3),
        floor_plan_centroid=(12.5, 0, 22.5),
    )
    return tmp_path


def test_atiss_folders_give_centred_rooms_with_full_sizes(preprocessed, caplog):
    (room,) = read_training_rooms(preprocessed)
    assert (room.id, room.extra["group"], room.room_type, room.height) == (
        "h1_Bedroom-7",
        "h1",
        "bedroom",
        2.75,
    )
    assert room.floor == tuple((x - 12.5, y + 22.5) for x, y in OUTLINE)
    assert_is_the_bed(room.objects[0], -1.45, 1)
    assert check(room).valid and "hammock (1)" in caplog.text


def test_atiss_files_are_never_unpickled_and_need_their_class_names(preprocessed):
    np.savez(preprocessed / "h1_Bedroom-7" / "boxes.npz", scene_type=np.array({}, dtype=object))
    (error,) = read_training_rooms(preprocessed)
    assert "boxes.npz: is not a room as ATISS stores it" in str(error)
    (preprocessed / "dataset_stats.txt").unlink()
    with pytest.raises(InputError, match=r"dataset_stats\.txt"):
        list(read_training_rooms(preprocessed))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("old", "new"), [('"faces": [0,', f'"faces": [{10**30},'), ("1.05", "1e308")])
def test_an_endless_number_in_a_house_costs_only_its_room(house, future, old, new):
    house.write_text(house.read_text().replace(old, new, 1))
    spoilt, _ = read_training_rooms(house, future)
    assert isinstance(spoilt, InputError) and "room 'h1_MasterBedroom-1'" in str(spoilt)


def test_an_atiss_file_with_words_for_numbers_is_named(preprocessed):
    file = preprocessed / "h1_Bedroom-7" / "boxes.npz"
    with np.load(file) as stored:
        arrays = dict(stored)
    np.savez(file, **arrays | {"floor_plan_centroid": ["a", "b", "c"]})
    (error,) = read_training_rooms(preprocessed)
    assert "boxes.npz: is not a room as ATISS stores it" in str(error)


def test_room_files_are_read_from_folders_and_bad_rooms_named(tmp_path, bedroom):
    write_rooms([bedroom], tmp_path / "a" / "one.json")
    (tmp_path / "b.jsonl").write_text('{"room_type": "office", "floor": [[0,0],[3,0],[0,3]]}\n{"id": "x"}\n')
    first, second, bad = read_training_rooms(tmp_path)
    assert (first, second.id) == (bedroom, "b.jsonl#1")
    assert "b.jsonl: line 2: room 'x'" in str(bad)
    with pytest.raises(InputError, match="no such file"):
        list(read_training_rooms(tmp_path / "absent"))
