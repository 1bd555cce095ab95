"""Listening on this machine only, until Ctrl-C."""

import errno
import socket
import threading
import webbrowser
from collections.abc import Callable
from types import FrameType

import uvicorn

from dlx import InputError
from puzzles.precompiling import compile_all
from puzzles.web.app import application
from puzzles.web.jobs import Job, Jobs, Json

HOST = "127.0.0.1"
USUAL_PORT = 8421
_MOST_CONNECTIONS = 100


class Server(uvicorn.Server):
    """Cancels the searches as it stops, since it waits for every answer that is under way."""

    def __init__(self, jobs: Jobs) -> None:
        config = uvicorn.Config(
            application(jobs),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)
        self._jobs = jobs

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._jobs.cancel_all()
        super().handle_exit(sig, frame)


def listen(port: int | None) -> socket.socket:
    """None is the usual port. It never moves to another, since a browser keeps its puzzles for each port."""
    port = USUAL_PORT if port is None else port
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        if error.errno == errno.EADDRINUSE:
            cause = f"it is in use. If `dlx serve` is running already, its page is at http://{HOST}:{port}/"
        raise InputError(
            f"cannot listen on {HOST}:{port}: {cause}\n"
            "You can choose another --port, but the puzzles that you made on this one will not show there."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or every answer waits 40 ms for an ACK
    return listener


def run(port: int | None, open_browser: bool, announce: Callable[[str], None]) -> None:
    with listen(port) as listener:
        server = Server(jobs := Jobs())
        jobs.begin_warm_up(_compile_kernels)
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        announce(address)
        if open_browser:  # which blocks for as long as a browser in the terminal is open
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        try:
            server.run([listener])
        finally:
            jobs.cancel_all()


def _compile_kernels(job: Job) -> Json:
    compile_all(job.settings["progress"], in_background=True)
    return {}
