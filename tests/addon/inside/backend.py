import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import bpy
import numpy as np
import pytest

BARE = {"walls": False, "flooring": False, "lights": False, "fullness": 0}
ops = bpy.ops.roomsmith
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

SECOND_BLENDER = """
import sys, bpy
bpy.ops.preferences.addon_enable(module={module!r})
bpy.ops.roomsmith.add_floor()
bpy.ops.roomsmith.check()
print("backend", sys.modules[{module!r}].state.client().backend.pid, flush=True)
sys.stdin.read()
"""


def ends_within(pid, seconds):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.05)
    return False


def test_proxies_never_see_the_backend_and_the_stop_button_ends_it(scene, addon, monkeypatch):
    ops.stop_backend()
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        scene.floor()
        ops.generate_room(**BARE)
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    assert scene.pieces("_bed") and addon.state.backend_device() and not bpy.app.online_access
    pid = addon.state.client().backend.pid
    ops.stop_backend()
    assert ends_within(pid, 5) and addon.state.backend_device() is None


def test_a_second_blender_has_its_own_backend_which_dies_with_it(scene, addon):
    command = [sys.executable, "-c", SECOND_BLENDER.format(module=addon.__name__)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as second:
        scene.floor()
        ops.check()
        pid = next(int(line.split()[1]) for line in second.stdout if line.startswith("backend"))
        assert pid != addon.state.client().backend.pid and not ends_within(pid, 0.1)
        second.kill()
        assert ends_within(pid, 5)


def test_a_backend_that_dies_mid_request_is_named_and_replaced(scene, addon, monkeypatch):
    scene.floor()
    ops.check()
    client, before = addon.state.client(), scene.blocks()
    pid, request = client.backend.pid, sys.modules["http.client"].HTTPConnection.request

    def dying(connection, method, *rest):
        if method == "POST":
            os.kill(pid, signal.SIGSTOP)
        request(connection, method, *rest)
        if method == "POST":
            os.kill(pid, signal.SIGKILL)

    with monkeypatch.context() as patch:
        patch.setattr("http.client.HTTPConnection.request", dying)
        with pytest.raises(RuntimeError, match=r"no answer.*backend\.log"):
            ops.generate_room(**BARE)
    assert scene.blocks() == before
    ops.check()
    assert client.backend.pid not in (None, pid)


def test_an_idle_backend_ends_and_the_next_request_works(scene, addon, preferences):
    preferences.idle_minutes = 0.03
    scene.floor()
    ops.check()
    assert ends_within(addon.state.client().backend.pid, 60)
    assert ops.check() == {"FINISHED"}
    preferences.idle_minutes = 10


def test_a_missing_or_broken_backend_says_what_to_do(scene, preferences, monkeypatch, tmp_path):
    scene.floor()
    preferences.folder = str(tmp_path / "environment")
    (broken := tmp_path / "python").write_text("#!/bin/sh\necho No module named roomsmith\nexit 1\n")
    broken.chmod(0o700)
    cases = {"": "not set up", tmp_path / "none": "cannot be used", broken: "No module named.*backend.log"}
    for python, cause in cases.items():
        monkeypatch.setenv("ROOMSMITH_PYTHON", str(python))
        with pytest.raises(RuntimeError, match=cause):
            ops.generate_room()
    with pytest.raises(RuntimeError, match="Allow Online Access"):
        ops.set_up()
    assert len(bpy.data.objects) == 1 and not (tmp_path / "environment").exists()


def test_a_backend_of_the_users_own_is_reached_by_address(scene, preferences, tmp_path):
    file = tmp_path / "connection.json"
    command = [
        os.environ["ROOMSMITH_PYTHON"],
        "-m",
        "roomsmith",
        "serve",
        "--attached",
        "--connection-file",
        file,
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as server:
        while not file.exists() and server.poll() is None:
            time.sleep(0.05)
        connection = json.loads(file.read_text())
        preferences.place, preferences.url, preferences.token = (
            "REMOTE",
            connection["url"],
            connection["token"],
        )
        scene.floor()
        assert ops.check() == {"FINISHED"}
    with pytest.raises(RuntimeError, match="roomsmith serve"):
        ops.check()
    bpy.ops.wm.save_userpref()
    saved = Path(bpy.utils.user_resource("CONFIG"), "userpref.blend").read_bytes()
    assert connection["url"].encode() in saved and connection["token"].encode() not in saved
    preferences.place = "LOCAL"


def test_a_column_stays_empty_in_a_hundred_seeds(scene, addon):
    from roomsmith.blender.editor.focus import targets_of
    from roomsmith.core.room_json import room_to_json
    from roomsmith.core.steps import finish

    points = [(0, 0), (5, 0), (5, 4), (0, 4), (2, 1), (3, 1), (3, 2), (2, 2)]
    floor = scene.mesh("Plan", points, [(n, (n + 1) % 4, (n + 1) % 4 + 4, n + 4) for n in range(4)])
    (target,), _ = targets_of([floor])
    body = {"rooms": [room_to_json(target.survey([]).room)], "count": 100}
    rooms = finish(addon.state.client().post("furnish", body))["rooms"]
    column = [complex(x / 100, y / 100) for x in range(202, 300, 4) for y in range(102, 200, 4)]
    assert len(rooms) == 100 and all(room["objects"] for room in rooms)
    for piece in (piece for room in rooms for piece in room["objects"]):
        local = (np.array(column) - complex(*piece["center"][:2])) * np.exp(-1j * piece["yaw"])
        assert not ((abs(local.real) < piece["size"][0] / 2) & (abs(local.imag) < piece["size"][1] / 2)).any()
