"""Real runs, with real Blender workers, that are disturbed in each of the ways that a night can bring."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import numpy as np
import psutil
import pytest
from PIL import Image
from pycocotools.coco import COCO

from roomsmith.core.errors import InputError
from roomsmith.dataset import processes
from roomsmith.dataset.run import Machine, Settings, make_dataset

SMALL = Settings(views=2, size=(64, 48), quality="draft", labels="exact", formats=("yolo",))
ONE = Machine("cpu", workers=1)
HUNG = 8  # seconds
posix = pytest.mark.skipif(os.name != "posix", reason="uses signals")


def finish(process):
    _, errors = process.communicate(timeout=600)
    assert "Traceback" not in errors
    return process.returncode, errors


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_masks_equal_the_id_images_and_every_listed_file_exists(undisturbed):
    coco = COCO(undisturbed / "annotations/instances.json")
    assert len(coco.imgs) == 12
    for image in coco.imgs.values():
        ids = np.asarray(Image.open(undisturbed / "instances" / image["file_name"]))
        rebuilt = sum(coco.annToMask(a) * a["instance_id"] for a in coco.imgToAnns[image["id"]])
        assert ids.any()
        assert np.array_equal(rebuilt, ids)
        for kind in "images", "semantic", "depth":
            assert Image.open(undisturbed / kind / image["file_name"]).size == (64, 48)


def test_killed_twice_it_ends_as_if_undisturbed(tmp_path, start, wait_for, undisturbed, labels_in):
    path, scratch = tmp_path / "방 데이터", tmp_path / "scratch"
    scratch.mkdir()
    environment = {k: v for k, v in os.environ.items() if k != "DISPLAY"} | {"TMPDIR": str(scratch)}
    first_image = None
    for hash_seed, room in enumerate((1, 3)):
        run = start(path, "--workers", 1, env=environment | {"PYTHONHASHSEED": str(hash_seed)})
        wait_for((path / f"frames/00000{room}_00.json").exists)
        (worker,) = run.children()
        assert not any("libtorch" in part.path for part in worker.memory_maps())
        run.kill()
        finish(run)
        wait_for(lambda worker=worker: is_gone(worker))
        first_image = first_image or (path / "images/000000_00.png").stat()
    (path / "images/.part-0123.png").write_bytes(b"half")
    assert finish(start(path, "--workers", 2, env=environment))[0] == 0
    assert labels_in(path) == labels_in(undisturbed)
    assert (path / "images/000000_00.png").stat().st_mtime_ns == first_image.st_mtime_ns
    assert not list(scratch.glob("roomsmith-*"))


def test_shards_in_one_folder_equal_one_run(tmp_path, start, undisturbed, labels_in):
    runs = [start(tmp_path, "--shard", f"{index}/3", "--workers", 1) for index in (2, 0, 1)]
    assert [finish(run)[0] for run in runs] == [0, 0, 0]
    assert labels_in(tmp_path) == labels_in(undisturbed)


@posix
def test_a_killed_and_a_hung_worker_cost_nothing(tmp_path, start, wait_for, undisturbed, labels_in):
    run = start(tmp_path, "--workers", 1, "--timeout", HUNG)
    wait_for(run.children)[0].kill()
    for room, blow in (1, signal.SIGKILL), (3, signal.SIGSTOP):
        wait_for((tmp_path / f"frames/00000{room}_00.json").exists)
        run.children()[0].send_signal(blow)
    status, errors = finish(run)
    assert status == 0
    assert f"gave no answer for {HUNG} s" in errors
    assert labels_in(tmp_path) == labels_in(undisturbed)


def test_a_room_that_always_crashes_is_listed_and_made_by_the_next_run(
    tmp_path, rooms, monkeypatch, undisturbed, labels_in
):
    shutil.copytree(undisturbed, tmp_path, dirs_exist_ok=True)
    for name in "depth/000002_01.png", "rooms/000004.json":
        (tmp_path / name).unlink()
    send = processes.Worker._send

    def send_or_crash(worker, **message):
        return worker._process.kill() if message.get("number") == 2 else send(worker, **message)

    with monkeypatch.context() as patch:
        patch.setattr(processes.Worker, "_send", send_or_crash)
        summary = make_dataset(tmp_path, SMALL, rooms, machine=ONE)
    (failure,) = summary.failures
    assert (summary.made, failure.number, failure.bad_input) == (1, 2, False)
    assert "failed 3 times" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not list(tmp_path.glob("[a-z]*/000002*"))
    assert make_dataset(tmp_path, SMALL, rooms, machine=ONE).total.failure_count == 0
    assert labels_in(tmp_path) == labels_in(undisturbed)


def test_a_run_is_extended_and_given_more_labels(
    tmp_path, rooms, monkeypatch, undisturbed, labels_in, tiny_weights
):
    monkeypatch.setattr(processes, "ROOMS_PER_PROCESS", 3)
    launch, launched = processes.Worker._launch, []
    monkeypatch.setattr(processes.Worker, "_launch", lambda worker: launched.append(launch(worker)))
    make_dataset(tmp_path, replace(SMALL, formats=()), rooms[:2], machine=ONE)
    with pytest.raises(InputError, match="other --rooms: room 0"):
        make_dataset(tmp_path, SMALL, rooms[::-1], machine=ONE)
    assert make_dataset(tmp_path, SMALL, rooms, machine=ONE).made == 4
    assert len(launched) == 3  # one for each run, and a fresh one after three rooms
    assert labels_in(tmp_path) == labels_in(undisturbed)
    assert (
        make_dataset(tmp_path, replace(SMALL, labels="both", weights=tiny_weights), rooms, machine=ONE).made
        == 0
    )
    assert len(COCO(tmp_path / "annotations/htc.json").imgs) == 12


@posix
def test_ctrl_c_ends_the_workers_and_leaves_whole_files(tmp_path, start, wait_for, run_cli):
    run = start(tmp_path, "--workers", 1, "--count", 500, start_new_session=True)
    wait_for((tmp_path / "frames/000001_00.json").exists)
    workers = run.children()
    os.killpg(run.pid, signal.SIGINT)
    assert finish(run)[0] == 1
    assert all(map(is_gone, workers))
    assert not list(tmp_path.rglob(".part-*"))
    assert run_cli("dataset", tmp_path, "--merge").returncode == 0
    assert json.loads((tmp_path / "annotations/instances.json").read_text())["annotations"]


@pytest.mark.slow
def test_a_full_disk_stops_the_run_and_the_same_command_ends_it(tmp_path, arguments, undisturbed, labels_in):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs a mount namespace")
    (tmp_path / "disk").mkdir()
    script = """
        mount -t tmpfs -o size=200k none disk || exit 77
        "$@" 2> errors; echo $? > status
        mount -t tmpfs -o remount,size=50m none disk && "$@" && cp -a disk/set set
    """
    command = [sys.executable, "-m", "roomsmith", "dataset", "disk/set", *arguments]
    result = subprocess.run(["unshare", "-rm", "sh", "-c", script, "sh", *command], cwd=tmp_path, timeout=600)
    if result.returncode == 77:
        pytest.skip("cannot mount a small disk")
    errors = (tmp_path / "errors").read_text()
    assert (tmp_path / "status").read_text().strip() != "0"
    assert "No space left on device" in errors
    assert "Traceback" not in errors
    assert labels_in(tmp_path / "set") == labels_in(undisturbed)
