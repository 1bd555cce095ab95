"""Keeping other web sites out.

Any page that the user visits can send requests to 127.0.0.1, and by pointing its own name there can even
read the answers. The first shows in the Origin header and the second in Host.
"""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from puzzles.showing.page import digest_of

_LOCAL = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")  # any port, so that an SSH tunnel works
_POLICY = [
    "default-src 'self'",
    # A trace is shown in a frame, which is bound by this policy too.
    f"script-src 'self' {digest_of('trace.js')}",
    f"style-src 'self' {digest_of('trace.css')}",
    "base-uri 'none'",
    "frame-ancestors 'none'",
]
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """Middleware that lets through only the requests of our own page."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = _objection(Headers(scope=scope))
        app = JSONResponse({"error": objection}, 403) if objection else self._app
        await app(scope, receive, send_with_headers)


def _objection(headers: Headers) -> str | None:
    host = headers.get("host", "").lower()
    if not _LOCAL.fullmatch(host):
        return "this server answers only to the names 127.0.0.1 and localhost"
    if any(origin != f"http://{host}" for origin in headers.getlist("origin")):
        return "this server answers only to its own page"
    return None
