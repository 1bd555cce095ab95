"""Symmetry in a search: hold an item to one option of each orbit, weighted by the orbit's size."""

import numpy as np

from dlx import limits
from dlx.analysis.symmetry import Group
from dlx.model.matrix import Array, Matrix, Task
from dlx.runtime import WeightedTask
from dlx.transform.restrict import residue


def items_to_hold(matrix: Matrix, task: Task, group: Group) -> list[int]:
    """A few exact items worth holding: those with the fewest orbits, and those that gain the most."""
    left = residue(matrix, task) if len(group) > 1 else None
    if left is None:
        return []
    fixes = group.items == np.arange(matrix.item_count)
    options = np.bincount(matrix.items, left.alive[matrix.owners], matrix.item_count)
    orbits = options.astype(float)  # by Burnside's lemma
    for items, images in zip(fixes[1:], group.options[1:], strict=True):
        limits.check()
        if (still := np.flatnonzero(left.alive & (images == np.arange(len(images))))).size:
            orbits += items * np.bincount(matrix.items[matrix.entries_of(still)[0]], minlength=len(items))
    orbits /= fixes.sum(axis=0)
    useful = np.flatnonzero(matrix.exact & (left.room == 1) & (options > orbits))
    gain = options[useful] / orbits[useful]
    fewest = useful[np.argsort(orbits[useful] / gain, kind="stable")]
    richest = useful[np.lexsort((orbits[useful], -gain.round(1)))]
    return list(dict.fromkeys([*fewest[:3].tolist(), *richest[:1].tolist()]))


def held(
    matrix: Matrix, whole: WeightedTask, group: Group, item: int, order: Array | None, again: bool
) -> list[WeightedTask]:
    """Tasks whose weighted counts add up to that of the whole.

    With an order, each orbit is represented by the option that a sweep meets first, where it prunes most.
    With `again`, an option that is itself symmetric has a second item held.
    """
    left = residue(matrix, whole.task)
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
    parts = []
    for first, size in sorted(zip(firsts.tolist(), sizes.tolist(), strict=True)):
        limits.check()
        option = int(options[first])
        part = WeightedTask(whole.task.narrowed(chosen=(option,)), whole.weight * size)
        further: list[int] = []
        if again and size < len(group):
            rest = group.keeping(Task(chosen=(option,)))
            further = items_to_hold(matrix, part.task, rest)
        parts += held(matrix, part, rest, further[0], order, again=False) if further else [part]
    return parts
