import json
import subprocess
import sys

import pytest
from PIL import Image

from roomsmith import check, read_rooms

GOOD = {"id": "a", "room_type": "bedroom", "floor": [[0, 0], [4, 0], [4, 3.5], [0, 3.5]], "mine": {"x": 1}}
CROSSED = GOOD | {"id": "b", "floor": [[0, 0], [4, 3], [4, 0], [0, 3]]}
ADRIFT = {"category": "dresser", "center": [3.9, 1, 0.4], "size": [0.8, 0.4, 0.8]}


def lines(path, *rooms):
    path.write_text("".join(f"{json.dumps(room)}\n" for room in rooms))
    return path


def test_a_bad_room_costs_only_itself(run_cli, tmp_path):
    source = lines(tmp_path / "in.jsonl", GOOD, CROSSED, GOOD | {"id": "c"})
    done = run_cli("furnish", source, "-o", tmp_path / "out.jsonl", "--count", 2, "--without", "rug")
    assert done.returncode == 2 and done.stderr.count("Error:") == 1 and "room 'b'" in done.stderr
    rooms = read_rooms(tmp_path / "out.jsonl")
    assert [room.id for room in rooms] == ["a", "a", "c", "c"] and rooms[0].objects != rooms[1].objects
    assert all(
        check(room).valid and check(room).complete and room.extra == {"mine": {"x": 1}} for room in rooms
    )


def test_a_bad_room_is_not_dropped_from_its_own_file(run_cli, tmp_path):
    source = lines(tmp_path / "in.jsonl", GOOD, CROSSED)
    before = source.read_bytes()
    assert run_cli("furnish", source, "-o", source).returncode == 2
    assert source.read_bytes() == before and list(tmp_path.iterdir()) == [source]


def test_a_plan_is_a_picture(run_cli, tmp_path):
    assert run_cli("furnish", lines(tmp_path / "in.json", GOOD), "-o", tmp_path / "plan.PNG").returncode == 0
    with Image.open(tmp_path / "plan.PNG") as plan:
        assert plan.size == (900, 900) and (0xC9, 0xB8, 0xE0) in {
            rgb for _, rgb in plan.getcolors(10**6)
        }  # the bed


@pytest.mark.parametrize(
    ("content", "out", "words"),
    [
        (None, "out.json", "in.json: cannot be read"),
        ('{"floor": [', "out.json", "in.json: broken JSON"),
        (json.dumps(CROSSED), "out.json", "crosses itself"),
        (json.dumps(GOOD | {"room_type": "bedrom"}), "out.json", "Did you mean 'bedroom'"),
        (json.dumps(GOOD), "in.json/out.json", "cannot be written"),
        (json.dumps(GOOD), "in.json/out.png", "cannot be written"),
        (json.dumps(GOOD), "out.svg", "unknown ending"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(run_cli, tmp_path, content, out, words):
    if content:
        (tmp_path / "in.json").write_text(content)
    done = run_cli("furnish", tmp_path / "in.json", "-o", tmp_path / out)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1 and words in done.stderr
    assert {path.name for path in tmp_path.iterdir()} <= {"in.json"}


@pytest.mark.parametrize(
    ("command", "options", "words"),
    [
        ("furnish", "--add desk --without rug", "--without is for a whole room"),
        ("furnish", "--add=", "names no category"),
        ("train layout", "--steps 1", "is the name of a room file"),
    ],
)
def test_options_that_cannot_be_meant_are_refused(run_cli, tmp_path, command, options, words):
    source = lines(tmp_path / "in.jsonl", GOOD)
    before = source.read_bytes()
    done = run_cli(*command.split(), source, "-o", source, *options.split())
    assert done.returncode == 2 and words in done.stderr and source.read_bytes() == before


def test_check_reports_and_fixes(run_cli, tmp_path):
    source = lines(tmp_path / "in.jsonl", GOOD, GOOD | {"id": "d", "objects": [ADRIFT]})
    done = run_cli("check", source, "--json")
    assert done.returncode == 1
    assert [(r["id"], r["valid"], r["complete"]) for r in json.loads(done.stdout)] == [
        ("a", True, False),
        ("d", False, False),
    ]
    assert "inside: dresser 0 reaches outside the floor" in run_cli("check", source).stdout
    assert run_cli("check", source, "--fix", "-o", source).returncode == 0
    assert [len(room.objects) for room in read_rooms(source)] == [0, 1]


def test_evaluate_prints_its_figures_with_their_settings(run_cli, tmp_path):
    done = run_cli("evaluate", "layout", lines(tmp_path / "in.jsonl", GOOD, CROSSED), "--seed", 3)
    assert done.returncode == 2 and "room 'b'" in done.stderr
    figures = json.loads(done.stdout)
    assert (figures["rooms"], figures["seed"], figures["generated"]["valid"]) == (1, 3, 1)


@pytest.mark.parametrize(
    "arguments", [["--help"], ["train", "--help"], ["evaluate", "--help"], ["check", "in.json"]]
)
def test_light_commands_load_neither_torch_nor_bpy(tmp_path, arguments):
    lines(tmp_path / "in.json", GOOD)
    command = [sys.executable, "-X", "importtime", "-m", "roomsmith", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "click" in loaded and not loaded & {"torch", "bpy"}
