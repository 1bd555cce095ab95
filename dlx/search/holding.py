"""Using symmetry in a search: hold one item to one option of each orbit, and weigh that by the orbit's size."""

import numpy as np

from dlx.engines.residue import residue
from dlx.matrix import Array, Matrix, Task
from dlx.search.methods import Job
from dlx.symmetry import Group

_MOST_JOBS = 500


def items_to_hold(matrix: Matrix, task: Task, group: Group) -> list[int]:
    """The exact items that symmetries fix, those fixed by most and with the fewest options first."""
    left = residue(matrix, task) if len(group) > 1 else None
    if left is None:
        return []
    fixed_by = (group.items == np.arange(matrix.item_count)).sum(axis=0)
    items = np.flatnonzero(matrix.exact & (left.room == 1) & (fixed_by > 1))
    options = np.bincount(matrix.items, left.alive[matrix.owners], matrix.item_count)
    ranked: list[int] = items[np.lexsort((options[items], -fixed_by[items]))].tolist()
    return ranked


def held(matrix: Matrix, job: Job, group: Group, item: int, order: Array | None, again: bool) -> list[Job]:
    """Jobs whose weighted counts add up to that of the job.

    With an order, each orbit is represented by the option that a sweep meets first, where it prunes most.
    With `again`, an option that is itself symmetric has a further item held.
    """
    left = residue(matrix, job.task)
    assert left is not None
    options = matrix.options_of(item)
    options = options[left.alive[options]]
    group = group.fixing(item)
    if order is not None and options.size:
        entries, starts = matrix.entries_of(options)
        lateness = np.add.reduceat(np.argsort(order)[matrix.items[entries]], starts[:-1])
        options = options[np.argsort(lateness, kind="stable")]
    images = group.options[:, options]
    _, firsts, sizes = np.unique(images.min(axis=0), return_index=True, return_counts=True)
    jobs = []
    for first, size in sorted(zip(firsts.tolist(), sizes.tolist(), strict=True)):
        option = int(options[first])
        part = Job(job.task.narrowed(chosen=(option,)), job.weight * size)
        further: list[int] = []
        if again and size < len(group) and len(jobs) < _MOST_JOBS:
            rest = group.keeping(Task(chosen=(option,)))
            further = items_to_hold(matrix, part.task, rest)
        jobs += held(matrix, part, rest, further[0], order, again) if further else [part]
    return jobs
