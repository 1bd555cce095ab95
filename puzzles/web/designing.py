"""What a designer asks on the page: cards, dates, sets of pieces, and the hardest assembly."""

from itertools import islice

from puzzles.checks import listed
from puzzles.files.spelling import digits
from puzzles.model import as_data
from puzzles.render.saving import booklet_file
from puzzles.web.jobs import Action, Job, Json
from puzzles.web.saving import file_answer, title_of
from puzzles.web.searching import shown
from puzzles.web.sources import packing_of

_MOST_SETS = 200


def challenges(job: Job) -> Json:
    packing = packing_of(job)
    cards = packing.challenges(**job.settings)
    return {"cards": [{"placed": [*map(as_data, card.placed)], "grade": card.grade} for card in cards]}


def booklet(job: Job) -> Json:
    """Of the same cards. It is None where there are none."""
    packing = packing_of(job)
    if not (cards := packing.challenges(**job.settings)):
        return {"base64": None}
    return file_answer(booklet_file(packing.puzzle, cards, ".pdf", title_of(job, packing) or "Challenges"))


def count_without_each(job: Job) -> Json:
    """For each choice of one cell from each of the `groups`."""
    packing, groups = packing_of(job), listed(job.request.get("groups"), "a list of groups")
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


ACTIONS: dict[str, Action] = {
    "challenges": challenges,
    "booklet-file": booklet,
    "count-without-each": count_without_each,
    "count-by-set": count_by_set,
    "highest-level": highest_level,
}
