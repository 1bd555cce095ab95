"""The routes: a fixed list of files, and `POST /api/ACTION` with a JSON object.

An answer is lines of JSON: {"progress": ...} while the work goes on, then one of {"result": ...},
{"stopped": ...} and {"error": ...}. Closing the connection cancels the work. So does `stop` with the `job`
that a report names, after which the answer still comes, with the best `solution` so far if there is one.
A report has `soFar` whenever the action has a new result to show meanwhile.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from importlib import resources
from pathlib import PurePath

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from puzzles import render
from puzzles.web import designing, editing, judging, pieces, saving, searching, showing
from puzzles.web.guard import Guard
from puzzles.web.jobs import Action, Busy, Job, Jobs, Json

Endpoint = Callable[[Request], Awaitable[Response]]

_MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_LINES = "application/x-ndjson"
_SEARCHES = searching.ACTIONS | judging.ACTIONS | saving.ACTIONS | designing.ACTIONS | showing.ACTIONS
_BEAT = 0.2  # seconds between reports of progress


def application(jobs: Jobs) -> Starlette:
    files = [file for file in (resources.files("puzzles.web") / "static").iterdir() if file.is_file()]
    routes = [
        Route("/" + file.name.removesuffix("index.html"), _constant(file.read_bytes(), media))
        for file in files
        if (media := _MEDIA.get(PurePath(file.name).suffix))
    ]
    routes.append(Route("/viewer.js", _constant(render.viewer_script().encode(), _MEDIA[".js"])))
    at_once = {"stop": partial(_stop, jobs), "warm-up": partial(_warm_up, jobs)}
    routes += [
        Route(f"/api/{name}", _acting(jobs, action, name in _SEARCHES), methods=["POST"])
        for name, action in (editing.ACTIONS | pieces.ACTIONS | at_once | _SEARCHES).items()
    ]
    return Starlette(
        routes=routes, middleware=[Middleware(Guard)], exception_handlers={HTTPException: _refuse}
    )


def _stop(jobs: Jobs, job: Job) -> Json:
    for other in jobs.unfinished.copy():
        if other.token == job.request.get("job"):
            other.cancel.set()
    return {}


def _warm_up(jobs: Jobs, _: Job) -> Json:
    if (job := jobs.warm_up) is None or job.answer.done():
        return {"done": True}
    return {"done": False, "compiling": job.clock.is_paused, **(job.progress or {})}


def _constant(content: bytes, media: str) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        return Response(content, media_type=media)

    return endpoint


def _acting(jobs: Jobs, action: Action, is_search: bool) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        try:
            job = jobs.start(action, await _read_json(request, jobs.limits.request_bytes), is_search)
        except Busy:
            raise HTTPException(429, "too many searches are under way; cancel one, or wait") from None
        answer = asyncio.wrap_future(job.answer)
        await asyncio.wait([answer], timeout=_BEAT)
        if not answer.done():
            return _Following(jobs, job, answer)
        status, body = answer.result()
        return Response(_line(body), status, media_type=_LINES)

    return endpoint


class _Following(StreamingResponse):
    """The progress of a job, then its answer. However the response ends, the job ends with it."""

    def __init__(self, jobs: Jobs, job: Job, answer: asyncio.Future[tuple[int, Json]]) -> None:
        super().__init__(self._lines(), media_type=_LINES)
        self._jobs, self._job, self._answer = jobs, job, answer

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._jobs.stop(self._job)

    async def _lines(self) -> AsyncIterator[str]:
        job, sent = self._job, None
        while not self._answer.done():
            report = {"progress": job.progress, "job": job.token, "compiling": job.clock.is_paused}
            if job.so_far is not sent:
                sent = report["soFar"] = job.so_far
            yield _line(report)
            await asyncio.wait([self._answer], timeout=_BEAT)
        yield _line(self._answer.result()[1])


async def _read_json(request: Request, most_bytes: int) -> Json:
    # No form on another site can send this type, and no script there without asking first.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "the request must be application/json")
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most_bytes:
                raise HTTPException(413, f"the request is over the limit of {most_bytes:,} bytes")
        value = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        value = None
    if not isinstance(value, dict):
        raise HTTPException(400, "the request is not a JSON object")
    return value


async def _refuse(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return Response(_line({"error": error.detail}), error.status_code, error.headers, _LINES)


def _line(body: Json) -> str:
    return json.dumps(body) + "\n"
