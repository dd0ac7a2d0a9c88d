"""The command, and a client of `roomsmith serve` that goes from files to files."""

import http.client
import json
import sys
from contextlib import nullcontext, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

from . import REGION, Job


def command(line: str, job: Job) -> None:
    """In this process, so that a second call is warm. With no file to write, what it prints is kept."""
    from roomsmith.cli.main import main

    sys.argv = ["roomsmith", *(word.format(job=job) for word in line.split())]
    with (
        nullcontext(sys.stdout) if "{job.out}" in line else job.out.open("w") as output,
        redirect_stdout(output),
    ):
        try:
            main()
        except SystemExit as end:
            if end.code and (line.split()[0], end.code) != ("check", 1):  # which says that a room is invalid
                raise RuntimeError(f"{' '.join(sys.argv)} ended with status {end.code}") from None


@cache
def _server(log: Path) -> tuple[Any, http.client.HTTPConnection, str]:
    """The backend ends with this process."""
    from roomsmith.core.launcher import LocalBackend
    from roomsmith.core.steps import finish

    backend = LocalBackend(Path(sys.executable), log)
    url, token = finish(backend.address())
    return backend, http.client.HTTPConnection(url.removeprefix("http://")), token


def _post(route: str, body: bytes, job: Job) -> bytes:
    _, connection, token = _server(job.out.parents[1] / "backend.log")
    connection.request("POST", f"/v1/{route}", body, {"Authorization": f"Bearer {token}"})
    response = connection.getresponse()
    if response.status != 200:
        raise RuntimeError(f"/v1/{route} answered {response.status}: {response.read()!r}")
    return response.read()


def await_backend(job: Job) -> None:
    """It answers `check` while torch is still loading."""
    _post("furnish", b'{"rooms": []}', job)


def post_rooms(route: str, job: Job) -> None:
    body = {"rooms": [json.loads(line) for line in job.rooms.read_bytes().splitlines()], "seed": job.seed}
    body |= {"region": REGION} if route == "add" else {}
    job.out.write_bytes(_post(route, json.dumps(body).encode(), job))


def post_images(job: Job) -> None:
    answers = [json.loads(_post("annotate?overlay=true", image.read_bytes(), job)) for image in job.images]
    job.out.write_text(json.dumps({"annotations": [one for each in answers for one in each["annotations"]]}))
