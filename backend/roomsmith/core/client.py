"""Talks to the backend without blocking and without threads.

It uses `http.client`, whose socket can be polled, and which never goes through a proxy.
"""

import http.client
import ipaddress
import json
import selectors
import time
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Protocol
from urllib.parse import urlsplit

from .. import __version__
from .errors import InputError, RoomsmithError
from .steps import Progress, Steps

API = 1  # changes when a client and a backend of different releases can no longer work together
MAX_REQUEST = 64 * 2**20  # bytes
TOO_LARGE = (
    f"the request is over the limit of {MAX_REQUEST // 2**20} MiB. Send fewer rooms, or a smaller image."
)
CONNECT_SECONDS = 3
TRANSFER_SECONDS = 30
ANSWER_SECONDS = 900


class Backend(Protocol):
    def address(self) -> Steps[tuple[str, str]]:
        """The URL and the token."""

    def stop(self) -> None: ...

    def remedy(self) -> str:
        """What the user can do when it does not answer."""


@dataclass(frozen=True, slots=True, repr=False)
class RemoteBackend:
    """A `roomsmith serve` that the user runs."""

    url: str
    token: str

    @property
    def is_loopback(self) -> bool:
        return is_loopback(_connection(self.url).host)

    def address(self) -> Steps[tuple[str, str]]:
        if not (self.token and self.token.isascii() and self.token.isprintable()):
            raise InputError("The backend's token is missing or garbled. Copy it from its connection file.")
        yield from ()
        return self.url, self.token

    def stop(self) -> None:
        """It is not ours to stop."""

    def remedy(self) -> str:
        return f"Check that `roomsmith serve` is running at {self.url}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class _Lost(RoomsmithError):
    """The connection broke."""


class Client:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.last_status: dict[str, Any] = {}

    def status(self) -> Steps[dict[str, Any]]:
        connection, _, _ = yield from self._greet()
        connection.close()
        return self.last_status

    def post(self, route: str, body: dict[str, Any] | bytes, doing: str = "Working") -> Steps[dict[str, Any]]:
        """Cancelling hangs up, on which the backend drops the work."""
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        if len(content) > MAX_REQUEST:
            raise InputError(TOO_LARGE)
        connection, url, token = yield from self._greet()
        warm = self.last_status["warm"]
        with closing(connection):
            doing = doing if warm else "Loading the model"
            answer = yield from self._exchange(connection, url, token, route, content, doing)
            if not warm:  # by now it knows its device
                self.last_status = yield from self._exchange(connection, url, token, "status", None, doing)
        return answer

    def _greet(self) -> Steps[tuple[http.client.HTTPConnection, str, str]]:
        try:
            return (yield from self._ask_status())
        except _Lost:  # perhaps it was just leaving, after a long idle time
            return (yield from self._ask_status())

    def _ask_status(self) -> Steps[tuple[http.client.HTTPConnection, str, str]]:
        url, token = yield from self.backend.address()
        connection = _connection(url)
        try:
            status = yield from self._exchange(connection, url, token, "status", None, "Calling the backend")
            if status.get("api") != API:
                raise RoomsmithError(
                    f"The backend is Roomsmith {status.get('version')}, which {__version__} cannot work "
                    "with. Install the same release on both sides."
                )
        except BaseException:
            connection.close()
            raise
        self.last_status = status
        return connection, url, token

    def _exchange(
        self,
        connection: http.client.HTTPConnection,
        url: str,
        token: str,
        route: str,
        content: bytes | None,
        doing: str,
    ) -> Steps[dict[str, Any]]:
        deadline = time.monotonic() + (ANSWER_SECONDS if content else 4 * TRANSFER_SECONDS)
        path = f"{urlsplit(url).path.rstrip('/')}/v1/{route}"
        try:
            if connection.sock is None:
                connection.connect()
                connection.sock.settimeout(TRANSFER_SECONDS)  # type: ignore[attr-defined]
            connection.request(
                "GET" if content is None else "POST", path, content, {"Authorization": f"Bearer {token}"}
            )
            with selectors.DefaultSelector() as answer:  # `select` fails in a process with many open files
                answer.register(connection.sock, selectors.EVENT_READ)
                while not answer.select(0.002):
                    if time.monotonic() > deadline:
                        raise TimeoutError("timed out")
                    yield Progress(doing)
            response = connection.getresponse()
            text = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.backend.stop()
            cause = getattr(error, "strerror", None) or error
            raise _Lost(f"The backend gave no answer ({cause}). {self.backend.remedy()}") from error
        return self._answer(response.status, text)

    def _answer(self, status: int, text: bytes) -> dict[str, Any]:
        try:
            answer = json.loads(text)
        except ValueError:
            answer = None
        if not isinstance(answer, dict):
            raise RoomsmithError(f"The answer (HTTP {status}) is not Roomsmith's. {self.backend.remedy()}")
        if status >= 500:
            raise RoomsmithError(f"The backend failed: {answer.get('detail')} {self.backend.remedy()}")
        if status != 200:
            raise InputError(str(answer.get("detail")))
        return answer


def _connection(url: str) -> http.client.HTTPConnection:
    kinds = {"http": http.client.HTTPConnection, "https": http.client.HTTPSConnection}
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.scheme in kinds:
            return kinds[parts.scheme](parts.hostname, parts.port, timeout=CONNECT_SECONDS)
    except (ValueError, http.client.InvalidURL):
        pass
    raise InputError(f"{url!r} is not a backend's address. Write one such as http://127.0.0.1:8000.")
