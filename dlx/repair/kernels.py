"""The inner loop of the local search.

A step takes a random broken item, and adds or removes the one of its options that does most for the weighted
sum of all excesses and lacks. If that makes the sum no smaller, the item gains weight (Morris's breakout).
"""

from dlx.native.jit import kernel, raw, step
from dlx.native.words import high_product, next_random
from dlx.repair.arrays import Selection

_WORST = 1 << 62


@step
def _fault(selection: Selection, item: int, total: int) -> int:
    return int(max(selection.low[item] - total, total - selection.high[item], 0))


@step
def _harm(selection: Selection, option: int, change: int) -> int:
    harm = 0
    for entry in range(selection.starts[option], selection.starts[option + 1]):
        item = selection.items[entry]
        total = selection.totals[item]
        harm += selection.weights[item] * (
            _fault(selection, item, total + change) - _fault(selection, item, total)
        )
    return harm


@step
def _flip(selection: Selection, option: int, change: int, broken: int) -> int:
    """Returns how many items are broken then."""
    selection.is_chosen[option] += change
    for entry in range(selection.starts[option], selection.starts[option + 1]):
        item = selection.items[entry]
        selection.totals[item] += change
        place, fault = selection.places[item], _fault(selection, item, selection.totals[item])
        if fault and place < 0:
            selection.broken[broken], selection.places[item] = item, broken
            broken += 1
        elif not fault and place >= 0:
            broken -= 1
            last = selection.broken[broken]
            selection.broken[place], selection.places[last] = last, place
            selection.places[item] = -1
    return broken


@kernel
def repair(
    selection: Selection, broken: int, steps: int, chance: int, budget: int
) -> tuple[int, int, int, int]:
    """Go on until nothing is broken or the budget is spent. Returns the three counters, and the work."""
    selection, work = raw(selection), 0
    while broken and work < budget:
        steps, work = steps + 1, work + 1
        chance = next_random(chance)
        item = selection.broken[high_product(chance, broken)]
        lacks = selection.totals[item] < selection.low[item]
        change, best, least, oldest = 1 if lacks else -1, -1, _WORST, 0
        for place in range(selection.column_starts[item], selection.column_starts[item + 1]):
            option = selection.options[place]
            since = selection.flipped_at[option]
            work += 1
            if (selection.is_chosen[option] == 0) == lacks:
                harm = _harm(selection, option, change)
                work += selection.starts[option + 1] - selection.starts[option]
                if harm < least or (harm == least and since < oldest):
                    best, least, oldest = option, harm, since
        if least >= 0:
            selection.weights[item] += 1
        if best >= 0 and least <= 0:
            selection.flipped_at[best] = steps
            broken = _flip(selection, best, change, broken)
    return broken, steps, chance, work
