import http.client
import pickle
import stat
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from fastapi.datastructures import Headers

from roomsmith.server.guard import Guard

ROUTES = (
    "status",
    "furnish",
    "add",
    "check",
    "fix",
    "swap",
    "annotate",
    "none",
    "..",
    "../docs",
    "../redoc",
    "../openapi.json",
)


@pytest.mark.parametrize("route", ROUTES)
def test_no_route_answers_without_the_token(backend, route):
    wrong = (None, "", "Bearer", f"Bearer {backend.token[:-1]}", f"Basic {backend.token}", "Bearer \xe9")
    for method in ("GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"):
        statuses = {backend.call(method, route, {"Authorization": value}).status_code for value in wrong}
        assert statuses == {401}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Host": "rebound.example@127.0.0.1"},
        {"Host": "192.0.2.7"},
        {"Host": "["},
        {"Origin": "http://page.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(backend, headers):
    assert backend.call("GET", "status", headers).status_code == 403


def test_a_tunnel_may_change_the_port(backend):
    assert backend.call("GET", "status", {"Host": "localhost:9"}).status_code == 200


def test_a_request_that_announces_too_much_is_refused_unread(backend):
    connection = http.client.HTTPConnection(urlsplit(backend.url).netloc, timeout=60)
    headers = {"Authorization": f"Bearer {backend.token}", "Content-Length": str(64 * 2**20 + 1)}
    connection.request("POST", "/v1/furnish", headers=headers)
    response = connection.getresponse()
    assert response.status == 413 and b"64 MiB" in response.read()
    connection.close()


def test_the_token_is_judged_by_a_comparison_of_constant_time(monkeypatch):
    headers = Headers({"Authorization": "Bearer wrong", "Host": "localhost"})
    assert Guard(None, "right")._refusal(headers).status_code == 401
    monkeypatch.setattr("secrets.compare_digest", lambda *_: True)
    assert Guard(None, "right")._refusal(headers) is None


def listening(served):
    connections = psutil.Process(served.process.pid).net_connections()
    return [connection.laddr.ip for connection in connections if connection.status == psutil.CONN_LISTEN]


def test_it_listens_on_loopback_alone_and_keeps_its_token_private(backend):
    backend.call("GET", f"status?token={backend.token}")
    backend.call("POST", backend.token, {"Upgrade": "websocket", "Connection": "Upgrade"}, data=backend.token)
    assert listening(backend) == ["127.0.0.1"]
    command = psutil.Process(backend.process.pid).cmdline()
    assert backend.token not in backend.log.read_text() + " ".join(command)
    assert sys.platform == "win32" or stat.S_IMODE(backend.file.stat().st_mode) == 0o600


def test_other_machines_are_let_in_only_when_asked_for(serving):
    with serving("--host", "0.0.0.0") as served:
        assert listening(served) == ["0.0.0.0"] and "Other machines can reach" in served.log.read_text()
        assert served.url.startswith("http://127.0.0.1:")
        assert served.call("GET", "status", {"Authorization": None}).status_code == 401
        assert served.call("GET", "status", {"Host": "rebound.example"}).status_code == 403


@pytest.mark.parametrize("field", ["model", "catalogue", "library", "weights", "output"])
def test_no_field_takes_a_path(backend, floor, tmp_path, field):
    response = backend.call("POST", "furnish", json={"rooms": [floor], field: str(tmp_path / "x")})
    assert response.status_code == 400 and field in response.json()["detail"]


def test_no_text_is_taken_for_a_path_and_nothing_is_unpickled(backend, floor, tmp_path):
    path = str(tmp_path / "off-limits")
    plant = {"category": "plant", "center": [3.6, 3.1, 0.5], "size": [0.4, 0.4, 1]}
    asset = {"id": f"user/../..{path}", "category": "plant", "like": "plant", "size": plant["size"]}
    catalogue = {"format": 1, "assets": [asset | {"surfaces": [], "solids": [], "file": path}]}
    pieces = [plant | {"asset": name} for name in (path, asset["id"], f"builtin/../..{path}")]
    body = {"rooms": [floor | {"id": path, "objects": [piece]} for piece in pieces], "catalogue": catalogue}
    backend.post("furnish", fullness=0, **body)
    backend.post("swap", objects=[[0]] * 3, **body)
    for field in ("style", "model", "type", "units"):
        assert backend.call("POST", "furnish", json=body | {field: path}).status_code == 400
    for route in ("furnish", "annotate", f"annotate?weights={path}"):
        for data in (path.encode(), pickle.dumps(tmp_path)):
            assert backend.call("POST", route, data=data).status_code == 400
    log = backend.log.read_text()
    assert "Auditing" in log and "AUDIT" not in log
