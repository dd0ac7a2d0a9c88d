import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests

from roomsmith.core.room_json import room_to_json


class Served:
    def __init__(self, process, file, log):
        self.process, self.file, self.log = process, file, log
        connection = json.loads(file.read_text())
        self.url, self.token = connection["url"], connection["token"]

    def call(self, method, route, headers=None, **options):
        with requests.Session() as session:
            session.trust_env = False
            headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
            return session.request(method, f"{self.url}/v1/{route}", headers=headers, timeout=300, **options)

    def post(self, route, **body):
        response = self.call("POST", route, json=body)
        assert response.status_code == 200, response.text
        return response.json()

    def status(self):
        return self.call("GET", "status").json()


@pytest.fixture(scope="session")
def until():
    def wait(condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    return wait


@pytest.fixture(scope="session")
def serving(tmp_path_factory, until):
    @contextmanager
    def serve(*options, **popen):
        folder = tmp_path_factory.mktemp("serve")
        file, log = folder / "connection.json", folder / "log"
        command = [sys.executable, "-m", "roomsmith", "serve", "--connection-file", file, *options]
        with (
            log.open("wb") as output,
            subprocess.Popen(command, stdout=output, stderr=output, **popen) as process,
        ):
            try:
                until(lambda: file.exists() or process.poll() is not None)
                assert file.exists(), log.read_text()
                yield Served(process, file, log)
            finally:
                process.kill()

    return serve


@pytest.fixture(scope="session")
def backend(serving, tmp_path_factory):
    from roomsmith.segment.weights import write_random_weights

    weights = tmp_path_factory.mktemp("weights") / "tiny.safetensors"
    write_random_weights(weights)
    audited = os.environ | {"PYTHONPATH": str(Path(__file__).parent / "audit")}
    with serving("--weights", weights, "--device", "cpu", env=audited) as served:
        yield served


@pytest.fixture(scope="session")
def floor(bedroom):
    return room_to_json(bedroom)


@pytest.fixture
def furnished(backend, floor):
    return backend.post("furnish", rooms=[floor], seed=1)["rooms"][0]
