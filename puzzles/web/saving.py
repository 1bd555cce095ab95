"""Files that the page offers to save. Each answer is the content in base64, and warnings for the user."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import dlx
from puzzles.checks import one_of, text
from puzzles.files import burrtools
from puzzles.tiling import HasPuzzle
from puzzles.web import offers
from puzzles.web.jobs import Action, Job, Json
from puzzles.web.sources import packing_of, tiling_of


def file_refusals(job: Job) -> Json:
    return offers.file_refusals(packing_of(job).puzzle, bool(job.request.get("tray")))


def burrtools_file(job: Job) -> Json:
    return file_answer(burrtools.dumps(packing_of(job).puzzle), job.warnings)


def pieces_file(job: Job) -> Json:
    """The pieces side by side, to print or to cut."""
    from puzzles import fabrication

    ending, tray = one_of(job.request.get("ending"), fabrication.ENDINGS), bool(job.request.get("tray"))
    return file_answer(*fabrication.pieces_file(packing_of(job).puzzle, ending, tray=tray, **_sizes(job)))


def solution_file(job: Job) -> Json:
    """The pieces as they lie in a tiling."""
    from puzzles import fabrication

    ending, tiling = one_of(job.request.get("ending"), fabrication.SOLID_ENDINGS), tiling_of(job)
    return file_answer(*fabrication.solution_file(tiling.puzzle, tiling.placements, ending, **_sizes(job)))


def steps_file(job: Job) -> Json:
    """A page that shows how a tiling comes apart."""
    from puzzles.render import Instructions, pages

    tiling = tiling_of(job)
    if (plan := tiling.disassembly(**job.settings)) is None:
        raise dlx.InputError("this tiling does not come apart by sliding, so there are no steps")
    instructions = Instructions(tiling.puzzle, tiling.placements, plan)
    return file_answer(pages.html([instructions], title_of(job, tiling), None).encode())


def title_of(job: Job, subject: HasPuzzle) -> str:
    return text(job.request.get("title") or subject.puzzle.name or "")


def _sizes(job: Job) -> dict[str, Any]:
    """Those that are given. `fabrication` checks them."""
    return {key: job.request[key] for key in ("cell", "clearance") if key in job.request}


def file_answer(content: bytes, warnings: Sequence[str] = ()) -> Json:
    return {"base64": b64encode(content).decode(), "warnings": warnings}


ACTIONS: dict[str, Action] = {
    "file-refusals": file_refusals,
    "burrtools-file": burrtools_file,
    "pieces-file": pieces_file,
    "solution-file": solution_file,
    "steps-file": steps_file,
}
