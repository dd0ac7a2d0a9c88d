"""The routes."""

import asyncio
import json
import logging
import math
import time
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import Executor, ThreadPoolExecutor

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from .. import __version__
from ..core.client import API
from ..core.errors import InputError, RoomsmithError, unknown_name
from .guard import Guard, read_body
from .models import Models
from .work import Abandoned, Answer, Work

_ROUTES = (Work.furnish, Work.add, Work.check, Work.fix, Work.swap, Work.annotate)
_ROOM_THREADS = 16
_log = logging.getLogger(__name__)


class Activity:
    """Touched only on the event loop."""

    def __init__(self) -> None:
        self.requests = 0
        self.last_end = time.monotonic()

    @property
    def idle_seconds(self) -> float:
        return -math.inf if self.requests else time.monotonic() - self.last_end


def make_app(models: Models, activity: Activity, token: str, names: Collection[str] = ()) -> Guard:
    app = FastAPI(title="Roomsmith", version=__version__, openapi_url=None, redirect_slashes=False)

    @app.get("/v1/status")
    async def status() -> Response:
        state = {"device": models.device, "warm": models.warm, "requests": activity.requests}
        return JSONResponse({"version": __version__, "api": API} | state)

    @app.exception_handler(404)
    async def no_such_route(request: Request, _: Exception) -> Response:
        paths = ["/v1/status", *(f"/v1/{route.__name__}" for route in _ROUTES)]
        return JSONResponse({"detail": str(unknown_name("route", request.scope["path"][:80], paths))}, 404)

    # Threads that last, since torch's libraries leave buffers behind in each thread that has used them.
    # Images take turns: the network serves one at a time, and a decoded image may fill a gigabyte.
    rooms, images = ThreadPoolExecutor(_ROOM_THREADS), ThreadPoolExecutor(1)
    for route in _ROUTES:
        threads = images if route is Work.annotate else rooms
        app.post(f"/v1/{route.__name__}")(_endpoint(route, threads, models, activity))
    return Guard(app, token, names)


def _endpoint(
    route: Callable[[Work], Answer], threads: Executor, models: Models, activity: Activity
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            work = Work(models, await read_body(request), dict(request.query_params))
        except ClientDisconnect:
            return Response(status_code=400)
        watcher = asyncio.create_task(_notice_hang_up(request, work))
        activity.requests += 1
        try:
            status, text = await asyncio.wrap_future(threads.submit(_answer, route, work))
        except asyncio.CancelledError:
            work.abandoned.set()
            status, text = 503, json.dumps({"detail": "the backend is stopping. Ask again once it runs."})
        finally:
            watcher.cancel()
            activity.requests -= 1
            activity.last_end = time.monotonic()
        return Response(text, status, media_type="application/json")

    return endpoint


async def _notice_hang_up(request: Request, work: Work) -> None:
    await request.receive()  # after the body, the only message left is the disconnection
    work.abandoned.set()


def _answer(route: Callable[[Work], Answer], work: Work) -> tuple[int, str]:
    try:
        work.stop_if_abandoned()
        return 200, route(work)
    except Abandoned:
        status, detail = 400, "the request was cancelled."
    except MemoryError:
        status, detail = 413, "the request needs more memory than the backend has. Send less at a time."
    except RoomsmithError as error:
        status, detail = 400 if isinstance(error, InputError) else 500, str(error)
    except Exception as error:
        _log.exception("/v1/%s failed", route.__name__)
        status, detail = 500, f"an unexpected {type(error).__name__}, which is a fault of Roomsmith's."
    return status, json.dumps({"detail": detail})
