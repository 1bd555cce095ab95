"""The search for any cut with one assembly: a random walk that prefers fewer flaws, then fewer assemblies."""

from dlx.native import Kernel
from puzzles.geometry import Cells
from puzzles.inventing.arrays import HOLE, Knife
from puzzles.inventing.cuts import every_cut, first_cut
from puzzles.inventing.judging import Candidate
from puzzles.inventing.notebook import Notebook

_change = Kernel("puzzles.inventing.changes", "change")

_ROUGHENING_STEPS = 30  # before any count: ragged pieces fit in fewer ways, and hide the solution better
_MOST_ASSEMBLIES = 2000  # cuts with more all rank alike
_TEMPERATURE = 0.4  # a cut with r times the assemblies is taken with probability r ** (-1 / this)
_PATIENCE = 3  # a walk ends after so many steps for each cell, if none was an improvement


def find_puzzle(notebook: Notebook) -> None:
    """Go on until the notebook has a puzzle. Raises InputError if it turns out that there is none."""
    request, has_listed = notebook.request, False
    if notebook.cuts:
        _walk(notebook, Candidate(request, notebook.cuts[0]))
    while notebook.best is None:
        notebook.pause([])
        cut = first_cut(request, notebook.random)
        if cut is not None and not (start := Candidate(request, cut)).is_locked:
            _walk(notebook, _roughened(notebook, start))
        if notebook.best is None and not has_listed:
            has_listed = True
            _try_all(notebook)


def _changed(notebook: Notebook, candidate: Candidate, most_changes: int) -> Candidate:
    notebook.pause([candidate.cut])
    notebook.run.nodes += 1
    knife = Knife.of(candidate.cut, notebook.random.getrandbits(63))
    _change(notebook.request.layout, knife, notebook.random.randint(1, most_changes))
    return Candidate(notebook.request, knife.trial)


def _roughened(notebook: Notebook, present: Candidate) -> Candidate:
    most_changes = 2 + len(present.cut) // _ROUGHENING_STEPS
    for _ in range(_ROUGHENING_STEPS):
        trial = _changed(notebook, present, most_changes)
        if trial.flaws <= present.flaws:
            present = trial
    return present


def _walk(notebook: Notebook, start: Candidate) -> None:
    """Metropolis's rule. The bound for a step is drawn first, so that its count can stop there."""
    present = trial = start
    rank = lowest = start.flaws, _MOST_ASSEMBLIES
    idle_steps = 0
    while idle_steps < _PATIENCE * len(start.cut):
        tolerated = int(rank[1] * (1 - notebook.random.random()) ** -_TEMPERATURE)
        limit = min(tolerated + 1, _MOST_ASSEMBLIES)
        assemblies = _MOST_ASSEMBLIES if trial.flaws else trial.assemblies(limit, notebook.run.threads)
        if assemblies == 1 and notebook.offer(trial):
            return
        if (trial.flaws, assemblies) <= (rank[0], tolerated):
            present, rank = trial, (trial.flaws, max(assemblies, 1))
        idle_steps = 0 if rank < lowest else idle_steps + 1
        lowest = min(lowest, rank)
        trial = _changed(notebook, present, 2)


def _try_all(notebook: Notebook) -> None:
    """Settle the matter, if the board has few enough cuts."""
    request = notebook.request
    if (cuts := every_cut(request)) is None:
        return
    notebook.random.shuffle(cuts)
    tried: set[tuple[frozenset[Cells], bytes]] = set()  # the pieces, and where the holes are
    for cut in cuts:
        notebook.pause([])
        candidate = Candidate(request, cut)
        puzzle = candidate.forms, (cut == HOLE).tobytes()
        if not candidate.flaws and puzzle not in tried:
            tried.add(puzzle)
            if notebook.offer(candidate):
                return
    if tried:
        raise request.refusal("every cut was tried, and different pieces always fit in more than one way")
    apart = " that come apart" if request.lattice.slides else ""
    raise request.refusal(f"no cut has different, connected pieces of size {request.least} or more{apart}")
