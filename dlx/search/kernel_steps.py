"""The steps by which every depth-first kernel keeps its path."""

from dlx.native.jit import step
from dlx.search.path import NOTHING, Path


@step
def report_work(path: Path, level: int, work: int) -> None:
    path.meter.work += work
    if path.meter.probing:
        path.meter.weighted_work += path.weight[level] * work


@step
def report_node(path: Path, level: int, work: int) -> None:
    """Only an option chosen counts as a node: the root does not, nor a branch that takes nothing."""
    path.meter.nodes += level > 0 and path.option[level - 1] != NOTHING
    report_work(path, level, work)


@step
def report_solution(path: Path, level: int) -> None:
    meter = path.meter
    meter.found += 1
    if meter.probing:
        meter.weighted_found += path.weight[level]
    if not meter.listing:
        return
    row = meter.rows * path.levels
    for k in range(path.levels):
        path.buffer[row + k] = path.option[k] if k < level else NOTHING
    meter.rows += 1
    if meter.rows == path.capacity:
        meter.limit = 0


@step
def passed_over(path: Path, level: int) -> bool:
    """Whether a probe leaves out the next child of this level.

    A child lighter than the usual weight on its level survives by chance, and is then given that weight.
    That keeps the sums unbiased, as in Knuth's estimator, and the sample equally large on every level.
    The chances add up to a survivor in turn, not each by its own throw, so that no level dies out by luck.
    """
    meter = path.meter
    weight = path.weight[level]
    path.reached[level + 1] += weight
    usual = path.reached[level + 1] / meter.population if level < meter.whole_from else 0.0
    path.weight[level + 1] = max(weight, usual)
    path.credit[level] += weight / path.weight[level + 1]
    survives = path.credit[level] >= 1
    path.credit[level] -= survives
    return not survives
