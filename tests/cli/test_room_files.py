"""What `furnish` and `check` do to files: nothing is lost, and what is past a limit is refused early."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from PIL import Image

from roomsmith import read_rooms
from roomsmith.cli.main import main

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, signals and limits")

GOOD = {"id": "a", "room_type": "office", "floor": [[0, 0], [3, 0], [3, 2.5], [0, 2.5]]}
CHAIR = {"category": "chair", "center": [1, 1, 0.45], "size": [0.45, 0.5, 0.9]}
UNSTYLED = GOOD | {"id": "b", "style": "scandinavain"}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """In this process, where torch is loaded once, and in a folder whose `in.jsonl` holds the rooms."""

    def run(line, *rooms):
        (tmp_path / "in.jsonl").write_text("".join(f"{json.dumps(room)}\n" for room in rooms))
        monkeypatch.setattr(sys, "argv", ["roomsmith", *line.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    return run


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("out", ["in.jsonl", "./sub/../in.jsonl", "link.jsonl"])
def test_a_file_is_furnished_in_place_unless_a_room_would_be_lost(run, tmp_path, out):
    (tmp_path / "sub").mkdir()
    (tmp_path / "link.jsonl").symlink_to("in.jsonl")
    assert run(f"furnish in.jsonl -o {out}", GOOD, GOOD)[0] == 0
    assert [bool(room.objects) for room in read_rooms("in.jsonl")] == [True, True]
    status, _, said = run(f"furnish in.jsonl -o {out}", GOOD, UNSTYLED)
    assert status == 2 and "left as it was" in said and len(read_rooms("in.jsonl")) == 2


@pytest.mark.parametrize("line", ["furnish in.jsonl -o link.png", "train layout in.jsonl -o link.png"])
def test_the_input_is_never_replaced_by_another_kind_of_file(run, tmp_path, line):
    (tmp_path / "link.png").symlink_to("in.jsonl")
    assert run(line, GOOD)[0] == 2 and read_rooms("in.jsonl")[0].id == "a"


def test_with_no_good_room_an_earlier_output_stays(run, tmp_path):
    (tmp_path / "out.json").write_text("old")
    status, _, said = run("furnish in.jsonl -o out.json", UNSTYLED)
    assert status == 2 and said.count("Error") == 1 and (tmp_path / "out.json").read_text() == "old"


def test_adding_a_piece_passes_over_a_bad_room_but_not_a_bad_category(run):
    assert run("furnish in.jsonl -o out.json --add plant", UNSTYLED, GOOD)[0] == 2
    assert [room.id for room in read_rooms("out.json")] == ["a"]
    assert run("furnish in.jsonl -o out.json --add plnat", GOOD, GOOD)[2].count("Did you mean 'plant'") == 1


def test_a_wrong_type_is_named_once(run):
    assert (
        run("check in.jsonl --type ofice", GOOD, GOOD)[2]
        == "Error: unknown room type 'ofice'. Did you mean 'office'?\n"
    )


@pytest.mark.parametrize("line", ["furnish in.jsonl -o -", "check in.jsonl --fix -o /dev/stdout"])
def test_rooms_can_be_printed(run, tmp_path, line):
    status, printed, _ = run(line, GOOD, GOOD | {"id": 7})
    assert status == 0 and [json.loads(line)["id"] for line in printed.splitlines()] == ["a", 7]
    assert names(tmp_path) == ["in.jsonl"]


def test_a_pipe_is_written_to_and_not_replaced(run, tmp_path):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert run("furnish in.jsonl -o pipe", GOOD)[0] == 0
    assert json.loads(os.read(reader, 10**6))["objects"] and (tmp_path / "pipe").is_fifo()
    os.close(reader)


def test_a_warning_says_which_nameless_room_it_is_about(run):
    nameless = GOOD | {"id": None}
    assert "Warning: room 2: " in run("furnish in.jsonl -o out.json", nameless, nameless | {"doors": []})[2]


def test_users_text_names_no_file_and_reaches_no_terminal(run, tmp_path):
    ids = ["../x", "<script>", "=1+1", "a\x1b[2J\n\0\ud800b", "방" * 10**5]
    far = CHAIR | {"category": "x\n" * 10**5, "center": [1e9, 1, 0.45]}
    rooms = [GOOD | {"id": name, "objects": [far, far | {"center": [1, 1, 0.45]}]} for name in ids]
    status, _, said = run("furnish in.jsonl -o plans.png", *rooms)
    assert status == 0 and names(tmp_path) == ["in.jsonl", "plans.png"] and len(said) < 5_000
    assert Image.open("plans.png").size == (1920, 1280)
    assert "\x1b" not in said + run("check in.jsonl", *rooms)[1]
    assert run("furnish in.jsonl -o out.json", *rooms)[0] == 0
    assert [room.id for room in read_rooms("out.json")] == ids


def test_a_scene_has_its_rooms_number_and_a_bad_one_costs_only_itself(run, tmp_path):
    pytest.importorskip("bpy")
    unknown = GOOD | {"objects": [CHAIR | {"asset": "builtin/chair/999"}]}
    status, _, said = run(
        "furnish in.jsonl -o r.glb --fullness 0", {}, unknown, GOOD | {"id": "../x\0\ud800"}
    )
    assert status == 2 and said.count("Error") == 2 and names(tmp_path) == ["in.jsonl", "r_0002.glb"]


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_leaves_the_old_file_and_no_draft(tmp_path, sent):
    (tmp_path / "in.json").write_text(json.dumps([GOOD] * 20_000))
    (tmp_path / "out.json").write_text("old")
    command = [sys.executable, "-m", "roomsmith", "furnish", "in.json", "-o", "out.json"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not any(draft.stat().st_size for draft in tmp_path.glob(".part-*")):
            time.sleep(0.05)
        process.send_signal(sent)
        assert "Traceback" not in process.communicate()[1] and process.returncode != 0
    assert names(tmp_path) == ["in.json", "out.json"] and (tmp_path / "out.json").read_text() == "old"


def with_text(key, text):
    return json.dumps(GOOD | {key: "?"}).replace('"?"', text)


PAST_A_LIMIT = {
    "10,001 entries, over the limit of 10,000": lambda: with_text("floor", str([[0, 0]] * 10_001)),
    "10,000 outline points": lambda: with_text("floor", "[" + "[0,0]," * 5_000_000 + "[0,0]]"),
    "over the limit of 2,000 m²": lambda: with_text("floor", "[[0,0],[50,0],[50,41],[0,41]]"),
    "2,001 entries, over the limit of 2,000": lambda: with_text("objects", json.dumps([CHAIR] * 2_001)),
    "nested too deeply": lambda: with_text("mine", "[" * 100_000),
    "endless number": lambda: with_text("height", "9" * 100_000),
    "Write a finite number": lambda: with_text("height", "1e999"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("words", PAST_A_LIMIT)
def test_a_room_past_a_limit_is_refused_under_a_memory_cap(tmp_path, run_cli, words):
    import resource

    def cap():  # torch could not even be loaded in this
        resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)

    (tmp_path / "in.json").write_text(PAST_A_LIMIT[words]())
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = run_cli("furnish", "in.json", "-o", "out.json", cwd=tmp_path, preexec_fn=cap, env=environment)
    assert done.returncode == 2 and words in done.stderr and len(done.stderr.splitlines()) == 1
    assert names(tmp_path) == ["in.json"]
