import json
import math
from dataclasses import replace

import pytest
import trimesh
from pycocotools.coco import COCO

from roomsmith import check
from roomsmith.cli.dataset import raise_for_failures
from roomsmith.core.errors import InputError, RoomsmithError
from roomsmith.core.library import open_libraries
from roomsmith.core.room import Piece
from roomsmith.core.room_files import read_rooms, write_rooms
from roomsmith.core.room_json import room_to_json
from roomsmith.dataset.folder import Failure
from roomsmith.dataset.writer import Summary

SMALL = ("--views", 1, "--size", "64x48", "--quality", "draft", "--workers", 1)
CROSSED = {"id": "bow", "room_type": "office", "floor": [[0, 0], [4, 4], [4, 0], [0, 3]]}


def test_generated_floors_give_the_whole_folder(tmp_path, run_cli):
    steering = ("--type", "Dining Room", "--without", "rug", "--camera", "ceiling", "--normals", "--amodal")
    result = run_cli("dataset", tmp_path, "--count", 1, *SMALL, *steering, "--intrinsics", "50,51,31.5,23.5")
    assert result.returncode == 0, result.stderr
    assert "Cycles on" in result.stderr
    assert "HTC on" in result.stderr
    assert str(tmp_path / "report.html") in result.stdout
    files = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("[!.]*/*")}
    assert files == {
        *(f"{kind}/000000_00.png" for kind in ("images", "instances", "semantic", "depth", "normals")),
        *(f"annotations/{name}.json" for name in ("instances", "train", "val", "htc", "htc_score")),
        "frames/000000_00.json",
        "rooms/000000.json",
    }
    assert (tmp_path / "CREDITS.md").exists()
    assert read_rooms(tmp_path / "rooms/000000.json")[0].room_type == "dining_room"
    frame = json.loads((tmp_path / "frames/000000_00.json").read_text())
    assert frame["K"] == [[50, 0, 31.5], [0, 51, 23.5], [0, 0, 1]]
    annotations = COCO(tmp_path / "annotations/instances.json").anns.values()
    assert annotations
    assert all(0 < annotation["visible_share"] <= 1 for annotation in annotations)


def test_untidy_floors_in_a_file_from_powershell_are_furnished_and_rendered(tmp_path, run_cli):
    def room(floor, a, b):
        return {"room_type": "Living Room", "floor": floor, "openings": [{"kind": "door", "a": a, "b": b}]}

    ring = [[2.4 * math.cos(n * math.tau / 2000), 2.4 * math.sin(n * math.tau / 2000)] for n in range(2000)]
    slivered = [
        [0, 0],
        [0, 4],
        [5, 4],
        [5, 4],
        [5, 0],
        [2.0001, 0],
        [2.0001, -0.5],
        [2, -0.5],
        [2, 0],
        [0, 0],
    ]
    *far, a, b = [
        [str(x + 512_345.678), y + 5_432_109.876, 31.5] for x, y in [*slivered, [1.2, -0.06], [0.3, -0.06]]
    ]
    entries = [room(ring, ring[0], ring[120]), room(far, a, b)]
    source = tmp_path / "Étage 2.JSONL"
    source.write_text("\r\n\r\n".join(map(json.dumps, entries)), encoding="utf-16", newline="")
    result = run_cli("dataset", tmp_path / "set", "--rooms", source, "--labels", "exact", *SMALL)
    assert result.returncode == 0, result.stderr
    reports = [check(read_rooms(path)[0]) for path in (tmp_path / "set/rooms").iterdir()]
    assert [(report.violations, report.missing) for report in reports] == [([], [])] * 2
    coco = COCO(tmp_path / "set/annotations/instances.json")
    assert [len(coco.imgToAnns[image]) >= 3 for image in coco.imgs] == [True, True]


def test_bad_and_cramped_rooms_cost_only_themselves(tmp_path, run_cli, bedroom):
    def holding(category, center, size):
        return {"objects": [{"category": category, "center": center, "size": size}]}

    stool = holding("stool", [2, 2, 0.25], [0.4, 0.4, 0.5])
    unknown = room_to_json(bedroom) | {"objects": [stool["objects"][0] | {"asset": "user/lost"}]}
    closet = {"room_type": "bedroom", "floor": [[0, 0], [1.2, 0], [1.2, 1.2], [0, 1.2]]}
    entries = [CROSSED, unknown, closet | holding("wardrobe", [0.6, 0.8, 1.15], [1.2, 0.8, 2.3])]
    lines = ['{"floor": ', *map(json.dumps, [*entries, room_to_json(bedroom) | stool])]
    (tmp_path / "rooms.jsonl").write_text("\n".join(lines))
    rooms = ("--rooms", tmp_path / "rooms.jsonl", "--as-is", "--labels", "exact")
    result = run_cli("dataset", tmp_path / "set", *rooms, *SMALL)
    assert result.returncode == 2
    for words in "rooms left out: 3", "rooms.jsonl: line 1", "'bow'", "user/lost":
        assert words in result.stderr
    assert "0 of 1 views" in read_rooms(tmp_path / "set/rooms/000003.json")[0].warnings[0]
    assert [path.name for path in (tmp_path / "set/images").iterdir()] == ["000004_00.png"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--size 640", "is not WxH"),
        ("--size 20000x20000", "100 megapixels"),
        ("--views 101", "1 to 100"),
        ("--count 1000001", "at most 1,000,000"),
        ("--shard 4/4", "count from 0"),
        (f"--seed {2**48}", "smaller --seed"),
        ("--type bedrom", "Did you mean 'bedroom'"),
        ("--with sofaa", "Did you mean 'sofa'"),
        ("--classes chair,sofaa", "Did you mean 'sofa'"),
        ("--style nonesuch", "unknown style"),
        ("--rooms missing.json", "missing.json: cannot be read"),
        ("--rooms crossed.json", "crossed.json: room 'bow'"),
        ("--weights missing.safetensors", "cannot be read"),
        ("--labels htc --format yolo", "Use --labels both"),
        ("--merge", "holds no dataset"),
        ("--rooms empty.json --as-is --labels exact --device cuda:7", "cpu"),
        ("--rooms empty.json --as-is --labels exact --blender nowhere", "nowhere: cannot be started"),
    ],
)
def test_bad_input_gets_one_message_and_no_folder(tmp_path, run_cli, bedroom, arguments, message):
    (tmp_path / "crossed.json").write_text(json.dumps(CROSSED))
    (tmp_path / "empty.json").write_text(json.dumps(room_to_json(bedroom)))
    result = run_cli("dataset", "set", *arguments.split(), cwd=tmp_path)
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1
    assert message in result.stderr
    assert not (tmp_path / "set").exists()


def test_a_lost_room_is_not_called_bad_input():
    failures = [Failure(0, "crossed", bad_input=True), Failure(1, "crashed", bad_input=False)]
    with pytest.raises(RoomsmithError, match="1: crashed") as raised:
        raise_for_failures(Summary(failures=failures))
    assert not isinstance(raised.value, InputError)


def test_a_file_in_place_of_the_folder_is_refused(tmp_path, run_cli):
    (tmp_path / "taken").write_text("mine")
    result = run_cli("dataset", tmp_path / "taken")
    assert (result.returncode, (tmp_path / "taken").read_text()) == (2, "mine")
    assert "Name another folder" in result.stderr


def test_a_library_brings_its_category_and_credit_and_may_not_change(tmp_path, run_cli, bedroom):
    trimesh.creation.box((1.2, 1.1, 0.5)).export(tmp_path / "upright.glb")
    library = ("--library", tmp_path / "library")
    about = (
        "--category",
        "piano",
        "--like",
        "cabinet",
        "--author",
        "<b>Makers</b>",
        "--licence",
        "CC BY 4.0",
    )
    assert run_cli("library", "add", tmp_path / "upright.glb", *library, *about).returncode == 0
    (asset,) = open_libraries(library[1:]).values()
    piano = Piece("piano", (2, 3.2, asset.size[2] / 2), asset.size, asset=asset.id, like="cabinet")
    write_rooms([replace(bedroom, objects=(piano,))], tmp_path / "room.json")
    command = ("dataset", tmp_path / "set", "--rooms", tmp_path / "room.json", "--as-is", "--labels", "exact")
    assert run_cli(*command, *SMALL, *library).returncode == 0
    coco = COCO(tmp_path / "set/annotations/instances.json")
    assert [coco.cats[annotation["category_id"]]["name"] for annotation in coco.anns.values()] == ["piano"]
    assert "&#60;b&#62;Makers&#60;/b&#62; | CC BY 4.0" in (tmp_path / "set/CREDITS.md").read_text()
    assert str(tmp_path) not in (tmp_path / "set/dataset.json").read_text()
    table = tmp_path / "library/assets.csv"
    table.write_bytes(table.read_bytes().replace(b"CC BY 4.0", b"CC BY-SA 4.0"))
    assert "(0 new)" in run_cli(*command, *SMALL, *library).stdout
    assert "CC BY-SA 4.0" in (tmp_path / "set/CREDITS.md").read_text()
    assert "--library was" in run_cli(*command, *SMALL).stderr
