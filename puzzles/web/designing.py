"""What a designer asks on the page: cards, open cells, sets, the hardest assembly, and a new puzzle."""

from itertools import islice
from math import prod

import dlx
from puzzles import Packing
from puzzles.checks import listed
from puzzles.files.spelling import digits
from puzzles.files.writing import entry_spelt_out
from puzzles.inventing.designing import invent
from puzzles.inventing.judging import Invention
from puzzles.inventing.request import Request
from puzzles.model import as_data
from puzzles.render.saving import booklet_file
from puzzles.web.jobs import Action, Job, Json
from puzzles.web.saving import file_answer, title_of
from puzzles.web.searching import shown
from puzzles.web.sources import packing_of

_MOST_SETS = 200
_MOST_CHOICES = 100_000


def challenges(job: Job) -> Json:
    """The `cards`; and if there are none, the `reason`."""
    packing = packing_of(job)
    if not (cards := packing.challenges(**job.settings)):
        return {"cards": [], "reason": _why_no_card(packing, job)}
    return {"cards": [{"placed": [*map(as_data, card.placed)], "grade": card.grade} for card in cards]}


def booklet(job: Job) -> Json:
    """Of the same cards."""
    packing = packing_of(job)
    if not (cards := packing.challenges(**job.settings)):
        raise dlx.InputError(_why_no_card(packing, job))
    return file_answer(booklet_file(packing.puzzle, cards, ".pdf", title_of(job, packing) or "Challenges"))


def _why_no_card(packing: Packing, job: Job) -> str:
    puzzle = packing.puzzle
    if (tiling := packing.solve(separable=False, **job.settings)) is None:
        reason = "there is no tiling" + " with the pieces that are laid" * bool(puzzle.placed)
    elif puzzle.can_be_taken_apart and packing.solve(separable=True, **job.settings) is None:
        reason = "no assembly can be put together by sliding"
    elif len(tiling.placements) == len(puzzle.placed):
        reason = "no piece is left to lay"
    else:
        reason = "a card has just one answer. In each tiling that was tried, even the last piece has a choice"
        reason += ", since cells may stay empty" * bool(puzzle.optional)
    return f"there is no card: {reason}"


def count_without_each(job: Job) -> Json:
    """For each choice of one cell from each of the `groups`."""
    packing, given = packing_of(job), listed(job.request.get("groups"), "a list of groups")
    groups = [listed(group, "a list of cells") for group in given]
    if (choices := prod(map(len, groups))) > _MOST_CHOICES:
        raise dlx.InputError(
            f"the groups give {choices:,} choices, over this page's limit of {_MOST_CHOICES:,}"
        )
    counts = packing.count_without_each(*groups, **job.settings)
    return {"counts": [{"cells": cells, "count": digits(count)} for cells, count in counts.items()]}


def count_by_set(job: Job) -> Json:
    """The sets with the fewest tilings up to symmetry, and the `total` number of sets."""
    packing = packing_of(job)
    counts = packing.count_by_set("symmetry", **job.settings)
    sets = [{"pieces": names, "count": digits(count)} for names, count in islice(counts.items(), _MOST_SETS)]
    return {"sets": sets, "total": len(counts)}


def highest_level(job: Job) -> Json:
    packing = packing_of(job)
    job.on_stop = lambda stop: shown(packing, stop.partial)
    return shown(packing, packing.highest_level(**job.settings))


def invention(job: Job) -> Json:
    """The `cells` of a `lattice`, cut into `cut` pieces and `holes`; on request for the `highestLevel`."""
    asked = job.request
    request = Request.read(
        {"cells": asked.get("cells")}, asked.get("lattice"), asked.get("cut"), asked.get("holes")
    )

    def describe(found: Invention) -> Json:
        puzzle = found.packing.puzzle
        job.so_far = {
            "name": puzzle.name,
            "pieces": list(map(entry_spelt_out, puzzle.pieces)),
            "holes": sorted(request.board.cell_set - puzzle.board.cell_set),
        }
        return job.so_far

    return describe(invent(request, asked.get("highestLevel", False), job.settings, describe))


ACTIONS: dict[str, Action] = {
    "challenges": challenges,
    "booklet-file": booklet,
    "count-without-each": count_without_each,
    "count-by-set": count_by_set,
    "highest-level": highest_level,
    "invent": invention,
}
