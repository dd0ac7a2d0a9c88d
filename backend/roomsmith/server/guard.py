"""Who may call, and how much they may send. Every request passes here before any route sees it."""

import ipaddress
import secrets
from collections.abc import Collection
from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from fastapi.datastructures import Headers
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ..core.client import MAX_REQUEST, TOO_LARGE, is_loopback


class Guard:
    """`names` are the host names that callers may use besides loopback's. With any, every IP address is
    allowed too: a web page can only come to share our origin through a name that it controls."""

    def __init__(self, app: ASGIApp, token: str, names: Collection[str] = ()) -> None:
        self._app, self._token = app, token.encode()
        self._names = {name.lower() for name in names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope))
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if not secrets.compare_digest(token.strip().encode(), self._token) or scheme.lower() != "bearer":
            detail = "the token is missing or wrong. Use the one in the backend's connection file."
            return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
        host = headers.get("host", "")
        if not self._is_ours(host):
            detail = "the Host header does not name this backend. Use its IP address, or --allow-host."
            return JSONResponse({"detail": detail}, 403)
        if headers.get("origin") not in (None, f"http://{host}"):
            return JSONResponse({"detail": "web pages may not call the backend. Send no Origin header."}, 403)
        if int(headers.get("content-length", 0)) > MAX_REQUEST:
            return JSONResponse({"detail": TOO_LARGE}, 413)
        if headers.get("content-encoding", "identity").lower() != "identity":
            return JSONResponse({"detail": "the request is compressed. Send it as it is."}, 415)
        return None

    def _is_ours(self, host: str) -> bool:
        try:
            parts = urlsplit(f"//{host}")
            name = parts.hostname or ""
            if parts.netloc != host or parts.username is not None:
                return False
            return (
                is_loopback(name) or name in self._names or bool(self._names and ipaddress.ip_address(name))
            )
        except ValueError:
            return False


async def read_body(request: Request) -> bytes:
    """Counts as it reads, since a chunked request does not state its length."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST:
            raise HTTPException(413, TOO_LARGE)
    return bytes(body)
