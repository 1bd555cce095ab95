"""A real server of the web page, on a free port of 127.0.0.1."""

import threading
from contextlib import contextmanager

# It has far too many tilings to count, so its count is always still running when a test cancels it.
ENDLESS = b'board = "15x15"\npieces = ["hexominoes", "monominoes:15"]\n'


@contextmanager
def serving(**limits):
    """The address of a running server, and its jobs."""
    from puzzles.web.jobs import Jobs, Quotas
    from puzzles.web.server import Server, listen

    jobs = Jobs(Quotas(**limits))
    server = Server(jobs)
    with listen(0) as listener:
        address = "http://{}:{}".format(*listener.getsockname())
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield address, jobs
        finally:
            jobs.cancel_all()
            server.should_exit = True
            thread.join()
