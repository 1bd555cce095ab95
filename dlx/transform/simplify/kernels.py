"""Deductions that keep the set of solutions, after Knuth's DLX-PRE, and the trail that undoes them.

An option is *forced* where an item has no more than it needs. *Probing* a required item drops each option
that clashes with all of that item's options. A *trial* takes an option, and drops it if those deductions then
meet a contradiction. An item *binds* if it can still tell options apart.
"""

from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.transform.simplify.candidates import CONTRADICTION, PAUSED, SETTLED, Candidates

_UPDATE_COST, _LOOK_COST = 6, 2
_LONGEST_PROBE = 4_000_000  # it is quadratic where each option clears only one suspect


@step
def need(live: Candidates, item: int) -> int:
    return int(live.room[item] - live.slack[item])


@step
def _touch(live: Candidates, item: int) -> None:
    if not live.is_touched[item] and need(live, item) > 0:
        live.is_touched[item] = 1
        live.touched[live.tally.touched] = item
        live.tally.touched += 1


@step
def _note(live: Candidates, event: int) -> None:
    live.trail[live.tally.trail] = event
    live.tally.trail += 1


@step
def drop(live: Candidates, option: int) -> None:
    live.alive[option] = 0
    _note(live, option)
    for entry in range(live.starts[option], live.starts[option + 1]):
        item = live.item[entry]
        live.size[item] -= 1
        live.supply[item] -= live.amount[entry]
        here, last = live.place[entry], live.first[item] + live.size[item]
        other = live.cells[last]
        live.cells[here], live.place[other] = other, here
        live.cells[last], live.place[entry] = entry, last
        _touch(live, item)
    live.tally.work += _UPDATE_COST * (live.starts[option + 1] - live.starts[option])


@step
def take(live: Candidates, option: int) -> None:
    drop(live, option)
    _note(live, ~option)
    for entry in range(live.starts[option], live.starts[option + 1]):
        item, color = live.item[entry], live.color[entry]
        if live.room[item] == 0:  # it has this color already
            continue
        live.room[item] -= live.amount[entry]
        live.painter[item] = option
        if live.room[item] < live.largest[item]:
            for cell in range(live.first[item] + live.size[item] - 1, live.first[item] - 1, -1):
                other = live.cells[cell]
                if (color == 0 or live.color[other] != color) and live.amount[other] > live.room[item]:
                    drop(live, live.owner[other])


@step
def undo(live: Candidates, length: int) -> None:
    """Go back to when the trail had this length."""
    for k in range(live.tally.trail - 1, length - 1, -1):
        option = live.trail[k]
        if option >= 0:
            live.alive[option] = 1
            for entry in range(live.starts[option], live.starts[option + 1]):
                live.size[live.item[entry]] += 1
                live.supply[live.item[entry]] += live.amount[entry]
        else:
            option = ~option
            for entry in range(live.starts[option], live.starts[option + 1]):
                item = live.item[entry]
                if live.color[entry] == 0 or live.painter[item] == option:
                    live.room[item] += live.amount[entry]
                    live.painter[item] = -1
    live.tally.trail = length


@step
def binds(live: Candidates, item: int) -> bool:
    if need(live, item) > 0:
        return True
    if live.room[item] == 0 or live.supply[item] <= live.room[item]:
        return False
    color = live.color[live.cells[live.first[item]]]
    if color == 0:
        return True
    for cell in range(live.first[item] + 1, live.first[item] + live.size[item]):
        if live.color[live.cells[cell]] != color:
            return True
    return False


@step
def _clash(live: Candidates, entry: int, other: int) -> bool:
    """Whether two entries of one item exclude each other."""
    agree = live.color[entry] != 0 and live.color[entry] == live.color[other]
    return bool(not agree and live.amount[entry] + live.amount[other] > live.room[live.item[entry]])


@step
def _may_clash(live: Candidates, entry: int) -> bool:
    item = live.item[entry]
    return bool(0 < live.room[item] < live.amount[entry] + live.largest[item])


@step
def _stamp_items(live: Candidates, option: int) -> int:
    live.tally.stamp += 1
    for entry in range(live.starts[option], live.starts[option + 1]):
        live.item_stamp[live.item[entry]], live.item_entry[live.item[entry]] = live.tally.stamp, entry
    live.tally.work += _LOOK_COST * (live.starts[option + 1] - live.starts[option])
    return int(live.tally.stamp)


@step
def _first_suspects(live: Candidates, item: int) -> int:
    """Put in `scratch` the options outside the item that clash with its first. Returns their number."""
    first = live.first[item]
    opening, reach = live.owner[live.cells[first]], 0
    for entry in range(live.starts[opening], live.starts[opening + 1]):
        if live.item[entry] != item and _may_clash(live, entry):
            reach += live.size[live.item[entry]] - 1
    live.tally.work += _LOOK_COST * (live.starts[opening + 1] - live.starts[opening])
    if not 0 < reach <= live.tally.reach:
        return 0
    live.tally.stamp += 1
    stamp, suspects = live.tally.stamp, 0
    for cell in range(first, first + live.size[item]):
        live.option_stamp[live.owner[live.cells[cell]]] = stamp
    for entry in range(live.starts[opening], live.starts[opening + 1]):
        shared = live.item[entry]
        if shared != item and _may_clash(live, entry):
            for cell in range(live.first[shared], live.first[shared] + live.size[shared]):
                other = live.cells[cell]
                if live.option_stamp[live.owner[other]] != stamp and _clash(live, entry, other):
                    live.option_stamp[live.owner[other]] = stamp
                    live.scratch[suspects] = live.owner[other]
                    suspects += 1
    live.tally.work += _LOOK_COST * (reach + live.size[item])
    return suspects


@step
def _probe(live: Candidates, item: int) -> None:
    suspects, end = _first_suspects(live, item), live.tally.work + _LONGEST_PROBE
    for cell in range(live.first[item] + live.size[item] - 1, live.first[item] - 1, -1):
        if not suspects or live.tally.work > end:
            return
        stamp, kept, looks = _stamp_items(live, live.owner[live.cells[cell]]), 0, 0
        for k in range(suspects):
            option = live.scratch[k]
            for entry in range(live.starts[option], live.starts[option + 1]):
                shared = live.item[entry]
                looks += 1
                if live.item_stamp[shared] == stamp and _clash(live, entry, live.item_entry[shared]):
                    live.scratch[kept] = option
                    kept += 1
                    break
        live.tally.work += _LOOK_COST * (looks + 2 * suspects)
        suspects = kept
    for k in range(suspects):
        drop(live, live.scratch[k])


@step
def _next_probe(live: Candidates) -> int:
    item = live.probes[live.tally.probe_from]
    live.tally.probe_from = 0 if live.tally.probe_from == live.item_count else live.tally.probe_from + 1
    live.is_probed[item] = 0
    return int(item)


@step
def _next_touched(live: Candidates) -> int:
    live.tally.touched -= 1
    item = live.touched[live.tally.touched]
    live.is_touched[item] = 0
    return int(item)


@step
def _forget_pending(live: Candidates) -> None:
    while live.tally.touched:
        _next_touched(live)
    while live.tally.probe_from != live.tally.probe_to:
        _next_probe(live)


@step
def deduce(live: Candidates, limit: int) -> int:
    """Take forced options and probe, until nothing follows or the work reaches the limit."""
    tally = live.tally
    while tally.work < limit:
        if tally.touched:
            item = _next_touched(live)
            if need(live, item) <= 0:
                continue
            if live.supply[item] < need(live, item):
                _forget_pending(live)
                return CONTRADICTION
            if live.supply[item] == need(live, item) or live.size[item] == 1:
                take(live, live.owner[live.cells[live.first[item]]])
            elif live.size[item] <= tally.widest and not live.is_probed[item]:
                live.is_probed[item], live.probes[tally.probe_to] = 1, item
                tally.probe_to = 0 if tally.probe_to == live.item_count else tally.probe_to + 1
        elif tally.probe_from != tally.probe_to:
            item = _next_probe(live)
            if need(live, item) > 0 and live.size[item] <= tally.widest:
                _probe(live, item)
        else:
            return SETTLED
    return PAUSED


@step
def _is_implied(live: Candidates, item: int, kept: Array) -> bool:
    """Whether its options all hold a kept item with room for one, which then does this item's job too."""
    if need(live, item) > 1:
        return False
    option, rivals = live.owner[live.cells[live.first[item]]], 0
    for entry in range(live.starts[option], live.starts[option + 1]):
        other = live.item[entry]
        if other != item and kept[other] and live.room[other] == 1 and not live.colored[other]:
            alike = need(live, other) == 1 and live.size[other] == live.size[item]
            if alike or (need(live, item) <= 0 and live.size[other] >= live.size[item]):
                live.scratch[rivals] = other
                rivals += 1
    live.tally.work += _LOOK_COST * (live.starts[option + 1] - live.starts[option])
    for cell in range(live.first[item] + 1, live.first[item] + live.size[item]):
        if not rivals:
            break
        stamp, left = _stamp_items(live, live.owner[live.cells[cell]]), 0
        for k in range(rivals):
            live.scratch[left] = live.scratch[k]
            left += live.item_stamp[live.scratch[k]] == stamp
        rivals = left
    return rivals > 0


@kernel
def fill(candidates: Candidates) -> None:
    live = raw(candidates)
    for option in range(live.option_count):
        for entry in range(live.starts[option], live.starts[option + 1]):
            item = live.item[entry]
            live.owner[entry] = option
            if live.alive[option]:
                cell = live.first[item] + live.size[item]
                live.cells[cell], live.place[entry] = entry, cell
                live.size[item] += 1
                live.supply[item] += live.amount[entry]
                live.colored[item] |= live.color[entry] != 0
    for item in range(live.item_count - 1, -1, -1):
        _touch(live, item)
    live.tally.work += _UPDATE_COST * live.starts[live.option_count]


@kernel
def simplify(candidates: Candidates, on_trial: int, limit: int) -> int:
    """Deduce; or with an option `on_trial`, only tell whether taking it ends in a contradiction."""
    live = raw(candidates)
    length = live.tally.trail
    if on_trial >= 0:
        take(live, on_trial)
    outcome = deduce(live, limit)
    if on_trial >= 0:
        _forget_pending(live)
        undo(live, length)
        if outcome == CONTRADICTION:
            drop(live, on_trial)
    return outcome


@kernel
def strike_items(candidates: Candidates, marks: Array, begin: int, limit: int) -> int:
    """Unmark the items from `begin` on that restrict nothing of their own. Returns where to go on."""
    live, kept = raw((candidates, marks))
    item = begin
    while item < live.item_count and live.tally.work < limit:
        kept[item] = binds(live, item) and not _is_implied(live, item, kept)
        live.tally.work += _UPDATE_COST
        item += 1
    return item
