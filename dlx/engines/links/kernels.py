"""Knuth's dancing links: Algorithms X, C and M in one, with a lower bound for costs.

Every entry is a node in the circular list of its item; the head of item i is node `heads + i`.
Invariant: the list of an uncovered item holds exactly its options that are alive, and `size` counts them.
A node taken out keeps its own links, so undoing the steps in reverse order puts everything back.
"""

from dlx.engines.links.arrays import LinkArrays, Prices
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.search.kernel_steps import passed_over, report_node, report_solution, report_work
from dlx.search.path import DONE, NOTHING, Path

_LOOKS_PER_BRANCH = 256  # on a huge matrix, looking on for a better item costs more than it saves
_LINK_COST = 5  # in nominal nanoseconds, of following or updating one


@kernel
def link(arrays: LinkArrays, options: Array) -> None:
    links, count = raw(arrays), len(options)
    for item in range(links.root):
        head = links.heads + item
        links.up[head] = links.down[head] = head
        links.size[item] = 0
    for k in range(count):
        option = raw(options)[k]
        for node in range(links.starts[option], links.starts[option + 1]):
            head = links.heads + links.item[node]
            links.up[node], links.down[node] = links.up[head], head
            _relink(links, node)


@step
def _unlink(links: LinkArrays, node: int) -> None:
    up, down = links.up[node], links.down[node]
    links.down[up], links.up[down] = down, up
    links.size[links.item[node]] -= 1


@step
def _relink(links: LinkArrays, node: int) -> None:
    links.down[links.up[node]] = links.up[links.down[node]] = node
    links.size[links.item[node]] += 1


@step
def _hide(links: LinkArrays, node: int) -> int:
    """Take the node's option out of its other lists. Returns the number of updates."""
    option = links.owner[node]
    first, last = links.starts[option], links.starts[option + 1] - 1
    for other in range(first, last):
        _unlink(links, other + (other >= node))  # steps over the node without a branch to mispredict
    return int(last - first + 1)


@step
def _unhide(links: LinkArrays, node: int) -> None:
    option = links.owner[node]
    for other in range(links.starts[option], links.starts[option + 1] - 1):
        _relink(links, other + (other >= node))


@step
def _cover(links: LinkArrays, item: int, color: int) -> int:
    """Hide the item's options, except those of the given color (Knuth's `purify`)."""
    links.after[links.before[item]], links.before[links.after[item]] = links.after[item], links.before[item]
    updates = 0
    node = links.down[links.heads + item]
    while node < links.heads:
        if color == 0 or links.color[node] != color:
            updates += _hide(links, node)
        node = links.down[node]
    return updates


@step
def _uncover(links: LinkArrays, item: int, color: int) -> None:
    node = links.up[links.heads + item]
    while node < links.heads:
        if color == 0 or links.color[node] != color:
            _unhide(links, node)
        node = links.up[node]
    links.after[links.before[item]] = links.before[links.after[item]] = item


@step
def _commit(links: LinkArrays, option: int, covered: int) -> int:
    """Take up room in the option's items, but for the one already `covered`, and cover those now full."""
    updates = 0
    for node in range(links.starts[option], links.starts[option + 1]):
        item = links.item[node]
        if item != covered:
            links.room[item] -= links.amount[node]
            if links.room[item] == 0:  # later uses of a color go below 0
                updates += _cover(links, item, links.color[node])
    return updates


@step
def _uncommit(links: LinkArrays, option: int, covered: int) -> None:
    for node in range(links.starts[option + 1] - 1, links.starts[option] - 1, -1):
        item = links.item[node]
        if item != covered:
            if links.room[item] == 0:
                _uncover(links, item, links.color[node])
            links.room[item] += links.amount[node]


@step
def _fits(links: LinkArrays, option: int) -> bool:
    fits = True
    for node in range(links.starts[option], links.starts[option + 1]):
        fits &= links.amount[node] == 1 or links.amount[node] <= links.room[links.item[node]]
    return fits


@step
def _options_needed(links: LinkArrays, item: int) -> int:
    """The fewest further options that can bring the item to its lower bound."""
    need = max(links.room[item] - links.slack[item], 0)
    if links.largest[item] > 1:
        need = -(-need // links.largest[item])
    return int(need)


@step
def _choose(links: LinkArrays) -> tuple[int, int, int]:
    """The item with the fewest branches (`root` at a solution), their number, and the items looked at."""
    best, fewest, looked = links.root, 1 << 40, 0
    item = links.after[links.root]
    while item != links.root and looked < fewest * _LOOKS_PER_BRANCH:
        need = _options_needed(links, item)
        branches = links.size[item] + 1 - need
        if branches < fewest and (need or links.size[item]):
            best, fewest = item, branches
        looked += 1
        item = links.after[item]
    return best, 0 if best == links.root else max(fewest, 0), looked


@step
def _still_to_pay(links: LinkArrays, prices: Prices) -> float:
    """Each item must pay for its cheapest option, and one option pays for at most `widest` items."""
    total = dearest = 0.0
    item = links.after[links.root]
    while item != links.root:
        need = _options_needed(links, item)
        if need > 0 and links.size[item]:
            least = need * prices.cost[links.owner[links.down[links.heads + item]]]
            total, dearest = total + least, max(dearest, least)
        item = links.after[item]
    return max(dearest, total / prices.widest)


@step
def _open(links: LinkArrays, item: int, level: int) -> int:
    """Get ready to branch. An item that one option fills is covered here, once for all its branches."""
    links.node[level] = links.heads + item
    links.retired_from[level + 1] = links.retired_from[level]
    links.covered[level] = item if links.room[item] == 1 and links.largest[item] == 1 else -1
    return _cover(links, item, 0) if links.covered[level] >= 0 else 0


@step
def _next_option(links: LinkArrays, level: int) -> int:
    node = links.node[level] = links.down[links.node[level]]
    if node >= links.heads:
        return NOTHING
    if links.covered[level] < 0:  # keep it out of the later branches (Knuth's `tweak`)
        _hide(links, node)
        _unlink(links, node)
        links.retired[links.retired_from[level + 1]] = node
        links.retired_from[level + 1] += 1
    return int(links.owner[node])


@step
def _close(links: LinkArrays, level: int) -> None:
    if links.covered[level] >= 0:
        _uncover(links, links.covered[level], 0)
    for k in range(links.retired_from[level + 1] - 1, links.retired_from[level] - 1, -1):
        _relink(links, links.retired[k])
        _unhide(links, links.retired[k])


@step
def _next_branch(links: LinkArrays, path: Path, level: int, opened: bool) -> int:
    """Back up to the deepest level that has a branch left, and put that on the path. Returns the level."""
    while True:
        while path.left[level]:
            path.left[level] -= 1
            option = path.option[level] = _next_option(links, level)
            fits = option == NOTHING or _fits(links, option)
            if fits and not (path.meter.probing and passed_over(path, level)):
                return level
        if opened:
            _close(links, level)
        level, opened = level - 1, True
        if level == DONE:
            return DONE
        if path.option[level] != NOTHING:
            _uncommit(links, path.option[level], links.covered[level])


@kernel
def search(link_arrays: LinkArrays, price_arrays: Prices, path_arrays: Path, budget: int) -> None:
    links, prices, path = raw((link_arrays, price_arrays, path_arrays))
    meter = path.meter
    level, meter.limit = meter.level, meter.work + budget
    while meter.work < meter.limit:
        item, branches, looked = _choose(links)
        if prices.widest and prices.spent[level] + _still_to_pay(links, prices) > prices.ceiling[0]:
            branches = 0
        elif item == links.root:
            report_solution(path, level)
        path.item[level], path.left[level] = item, branches
        updates = _open(links, item, level) if branches else 0
        report_node(path, level, (1 + looked + updates) * _LINK_COST)

        level = _next_branch(links, path, level, branches > 0)
        if level == DONE:
            break
        option = path.option[level]
        if prices.widest:
            prices.spent[level + 1] = prices.spent[level] + (
                0.0 if option == NOTHING else prices.cost[option]
            )
        if option != NOTHING:
            report_work(path, level + 1, _commit(links, option, links.covered[level]) * _LINK_COST)
        level += 1
    meter.level = level
