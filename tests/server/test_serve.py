import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from roomsmith.core.client import Client, RemoteBackend
from roomsmith.core.errors import InputError, RoomsmithError
from roomsmith.core.steps import finish


def test_an_attached_backend_ends_when_its_pipe_closes(serving):
    with serving("--attached", stdin=subprocess.PIPE) as served:
        served.process.stdin.close()
        assert served.process.wait(60) == 0


def test_idleness_frees_the_models_and_the_next_request_works(serving, floor, until):
    token = "a-token-of-the-user's-choice"
    options = ("--idle-minutes", "0.005", "--allow-host", "Render-Box")
    with serving(*options, env=os.environ | {"ROOMSMITH_TOKEN": token}) as served:
        assert served.token == token
        assert served.call("GET", "status", {"Host": "render-box:80"}).status_code == 200
        first = served.post("furnish", rooms=[floor])
        until(lambda: not served.status()["warm"])
        assert served.post("furnish", rooms=[floor]) == first
        served.process.terminate()
        assert sys.platform == "win32" or (served.process.wait(60) == 0 and not served.file.exists())


def test_bad_options_end_the_command(run_cli, tmp_path):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cases = {
            "--port": ["--port", taken.getsockname()[1]],
            "cannot be written": ["--connection-file", tmp_path / "file" / "connection.json"],
            "--host is empty": ["--host", ""],
            "no-library": ["--library", tmp_path / "no-library"],
        }
        for cause, options in cases.items():
            result = run_cli("serve", "--connection-file", tmp_path / "connection.json", *options)
            assert result.returncode == 2 and cause in result.stderr and "Traceback" not in result.stderr


def test_the_client_reaches_a_backend_by_address(backend, floor):
    answer = finish(Client(RemoteBackend(backend.url, backend.token)).post("check", {"rooms": [floor]}))
    assert answer["reports"][0]["valid"]
    with pytest.raises(InputError, match="token"):
        finish(Client(RemoteBackend(backend.url, "wrong")).status())
    with pytest.raises(InputError, match="address"):
        finish(Client(RemoteBackend("127.0.0.1:80:80", backend.token)).status())


def test_the_client_sends_nothing_that_is_too_large():
    with pytest.raises(InputError, match="64 MiB"):
        finish(Client(None).post("annotate", bytes(64 * 2**20 + 1)))


def test_a_request_under_way_does_not_keep_the_backend_from_ending(serving, floor, until):
    with serving() as served, ThreadPoolExecutor(1) as pool:
        pool.submit(served.call, "POST", "furnish", json={"rooms": [floor], "count": 100_000})
        until(lambda: served.status()["requests"] == 1)
        served.process.terminate()
        assert served.process.wait(120) == 0 or sys.platform == "win32"
        assert "Traceback" not in served.log.read_text()


def test_the_client_refuses_another_release(backend, monkeypatch):
    monkeypatch.setattr("roomsmith.core.client.API", 0)
    with pytest.raises(RoomsmithError, match="same release"):
        finish(Client(RemoteBackend(backend.url, backend.token)).status())


def test_the_client_yields_while_it_waits_and_names_a_dead_backend():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        steps = Client(RemoteBackend(url, "token")).status()
        assert [next(steps).text for _ in range(3)] == ["Calling the backend"] * 3
    with pytest.raises(RoomsmithError, match=f"no answer.*{url}"):
        finish(steps)
