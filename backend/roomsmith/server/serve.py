"""The backend's process: where it listens, how callers find it, and when it ends."""

import asyncio
import json
import logging
import os
import secrets
import socket
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import uvicorn

from ..core import memory
from ..core.client import is_loopback
from ..core.errors import InputError, RoomsmithError
from ..core.private_files import write_private
from .app import Activity, make_app
from .models import Models

_SHORTEST_TOKEN = 16
_TIDY_SECONDS = 2
_log = logging.getLogger(__name__)


def serve(
    models: Models,
    connection_file: Path,
    *,
    host: str,
    port: int,
    names: Sequence[str],
    idle_seconds: float,
    attached: bool,
) -> None:
    """After `idle_seconds` (0 is never) the models are dropped. An `attached` backend ends then, which
    also frees what the GPU's driver holds, since its parent starts another when it needs one."""
    token, listener = _token(), _listen(host, port)
    if not is_loopback(host):
        names = [*names, host, socket.gethostname()]
        _log.warning("Other machines can reach this backend, and its traffic is not encrypted.")
    activity = Activity()
    config = uvicorn.Config(
        make_app(models, activity, token, names),
        log_level="warning",
        access_log=False,  # a caller might put the token into the address
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_keep_alive=600,
        timeout_graceful_shutdown=2,
    )
    url = _url(listener)
    connection = json.dumps({"url": url, "token": token})
    write_private(connection_file, connection)
    _log.info("Listening at %s. The token is in %s", url, connection_file)
    threading.Thread(target=_warm_up, args=(models,), daemon=True).start()

    async def run() -> None:
        watcher = asyncio.create_task(_keep_house(models, activity, idle_seconds, attached))
        try:
            await uvicorn.Server(config).serve([listener])
        finally:
            watcher.cancel()

    try:
        asyncio.run(run())
    finally:
        with suppress(OSError):
            if connection_file.read_text(encoding="utf-8") == connection:  # not a later backend's
                connection_file.unlink()


def _token() -> str:
    token = os.environ.get("ROOMSMITH_TOKEN") or secrets.token_urlsafe(32)
    if len(token) < _SHORTEST_TOKEN or not all("!" <= character <= "~" for character in token):
        raise InputError(
            f"ROOMSMITH_TOKEN needs at least {_SHORTEST_TOKEN} ASCII characters and no space. Set a longer "
            "one, or none."
        )
    return token


def _listen(host: str, port: int) -> socket.socket:
    if not host:  # as from a shell variable that is not set; the system would take it for 0.0.0.0
        raise InputError("--host is empty. Leave it out, or give 0.0.0.0 to let other machines in.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:  # TypeError: no host can have such a name
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot listen: {cause}. Choose another --host or --port.") from error
    # Inherited by each connection. Without it, every answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _warm_up(models: Models) -> None:
    try:
        models.furnisher()
        _log.info("The layout model is ready on %s.", models.device)
    except RoomsmithError as error:  # a request that needs the model gets this same message
        _log.error("Error: %s", error)


async def _keep_house(models: Models, activity: Activity, idle_seconds: float, attached: bool) -> None:
    tidied = released = None  # each is the end of the last request before it
    while True:
        await asyncio.sleep(min(idle_seconds / 4 or _TIDY_SECONDS, _TIDY_SECONDS))
        if idle_seconds and activity.idle_seconds >= idle_seconds and activity.last_end != released:
            _log.info("Idle: freeing the models' memory.")
            if attached:
                os._exit(0)
            tidied, released = None, activity.last_end
            await asyncio.to_thread(models.release)
        if activity.last_end != tidied:
            tidied = activity.last_end
            memory.give_back()
