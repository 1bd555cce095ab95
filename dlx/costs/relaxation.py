"""The linear relaxation of the whole problem, which prices the items for all the attempts."""

import math

import numpy as np

from dlx.costs.incumbents import Incumbents
from dlx.costs.program import LinearProgram, Pricing, rough_prices
from dlx.costs.simplex import Simplex
from dlx.model.matrix import Array
from dlx.runtime import Metered, prices

_WIDE = 12  # with more columns than this for each row, most of them are never given to the solver
_BATCH = 2  # columns added in one round, for each row
_DEAR = 10  # a stand-in costs so many times as much as any option
_TOLERANCE = 1e-6


def relax(shared: Incumbents) -> Metered[None]:
    """Set the pricing and the bound, and offer the optimum if it is whole. It yields its work."""
    program = shared.program
    # An upper bound that a row implies would only take over that row's price.
    capped = program.by_column(
        (program.values >= program.high[program.rows]) & (program.low >= 0)[program.rows]
    )
    upper = np.where(capped > 0, math.inf, 1.0)
    optimum = None
    if program.column_count > _WIDE * program.row_count:
        optimum = yield from _sifted(program, upper)
    if optimum is None:
        simplex = Simplex(program, upper)
        yield from simplex.solve()
        optimum = simplex.solution()
        if program.refuted(simplex.ray(), np.zeros(len(upper)), np.ones(len(upper))):
            shared.raise_bound(math.inf)
    if optimum is not None:
        offer_if_whole(shared, optimum[0][: program.option_count], np.arange(program.option_count))
    pricing = Pricing(program, rough_prices(program) if optimum is None else optimum[1])
    shared.raise_bound(pricing.floor)
    shared.pricing = pricing


def offer_if_whole(shared: Incumbents, values: Array, numbers: Array) -> bool:
    """Returns whether the values are a solution."""
    whole = bool((np.abs(values - values.round()) < _TOLERANCE).all())
    return whole and shared.offer_unchecked(numbers[values > 0.5])


def _sifted(program: LinearProgram, upper: Array) -> Metered[tuple[Array, Array] | None]:
    """Solve with a few columns, add those that its prices make look best, and repeat until none is left.

    Dear stand-ins cover the required rows at first. None if the optimum still needs one.
    """
    required = np.flatnonzero(program.low > 0)
    count, dear = len(required), _DEAR * float(np.abs(program.costs).max()) + 1
    if not count:
        return None
    entries = np.arange(count + 1), required, np.ones(count), np.full(count, dear)
    simplex = Simplex(LinearProgram(*entries, program.low, program.high, 0), np.full(count, math.inf))
    batch, added = _BATCH * program.row_count, np.zeros(0, np.int64)
    _, reduced = program.priced(rough_prices(program))
    wanted = np.arange(program.column_count)
    while len(wanted):
        if len(wanted) > batch:
            wanted = np.sort(wanted[np.argpartition(reduced[wanted], batch)[:batch]])
        simplex.add(program.columns(wanted), upper[wanted])
        added = np.append(added, wanted)
        yield from simplex.solve()
        if (optimum := simplex.solution()) is None:
            return None
        _, reduced = program.priced(optimum[1])
        reduced[added] = 0
        wanted = np.flatnonzero(reduced < -_TOLERANCE)
        yield prices.NUMBER * len(program.rows)
    assert optimum is not None
    if optimum[0][:count].max() > _TOLERANCE:
        return None
    values = np.zeros(program.column_count)
    values[added] = optimum[0][count:]
    return values, optimum[1]
