import http.client
import stat
import sys
from urllib.parse import urlsplit

import psutil
import pytest

ROUTES = (
    "status",
    "furnish",
    "add",
    "check",
    "fix",
    "swap",
    "annotate",
    "none",
    "../docs",
    "../openapi.json",
)


@pytest.mark.parametrize("route", ROUTES)
def test_no_route_answers_without_the_token(backend, route):
    wrong = (None, "", "Bearer", f"Bearer {backend.token[:-1]}", f"Basic {backend.token}", "Bearer \xe9")
    for method in ("GET", "POST", "OPTIONS"):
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


def test_a_chunked_request_is_counted(backend):
    assert backend.call("POST", "furnish", data=(b" " * 2**20 for _ in range(65))).status_code == 413


def test_it_listens_on_loopback_alone_and_keeps_its_token_private(backend):
    backend.call("GET", f"status?token={backend.token}")
    process = psutil.Process(backend.process.pid)
    listening = [c.laddr.ip for c in process.net_connections() if c.status == psutil.CONN_LISTEN]
    assert listening == ["127.0.0.1"]
    assert backend.token not in backend.log.read_text() + " ".join(process.cmdline())
    assert sys.platform == "win32" or stat.S_IMODE(backend.file.stat().st_mode) == 0o600


@pytest.mark.parametrize("field", ["model", "catalogue", "library", "weights", "output"])
def test_no_field_takes_a_path(backend, floor, tmp_path, field):
    response = backend.call("POST", "furnish", json={"rooms": [floor], field: str(tmp_path / "x")})
    assert response.status_code == 400 and field in response.json()["detail"]
