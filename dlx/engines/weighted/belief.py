"""Guesses at which options are in a solution, by belief propagation. They only ever pick what to try first.

Each option tells each of its items the odds that its other items give it. An item gives an option odds of 1
over what the rest tell it. Exact on a tree, this is overconfident where options share several items, so an
item discounts only part of an option's own message (fractional belief propagation). The messages
outlast a restart: what one run has settled on makes a far better start than ignorance.
"""

from dlx.engines.weighted.arrays import NO_PLACE, Beliefs, BitLayout, Board
from dlx.engines.weighted.choosing import as_share
from dlx.engines.weighted.propagation import VISIT_COST, option_in
from dlx.native.jit import step
from dlx.native.words import lowest, without_lowest, wrapping_mul

_DISCOUNT = 0.86
_DAMPING = 0.8  # how far a message moves toward its new value
_NOISE = 0.15  # on each option's odds, so that the runs differ
_LEAST, _MOST = 1e-9, 1e4  # of a message
_OPTIONS_PER_TIP = 300
_SHARE = 2  # beliefs may take so many times the work of the search itself


@step
def _sum_messages(layout: BitLayout, board: Board, beliefs: Beliefs) -> int:
    """Start each item from what it needs, and add the messages of the options alive. Returns the work."""
    entries, work = layout.entries, 3 * layout.items
    for item in range(layout.items):
        room = max(board.room[item], 1)
        need = room - layout.slack[item]
        beliefs.total[item] = _LEAST if need > 0 else room
        beliefs.scale[item] = 1 / (need if need > 0 else room)
    for word in range(layout.words.option_words):
        members = board.alive[word]
        while members:
            option, members = option_in(layout, 64 * word + lowest(members)), without_lowest(members)
            for entry in range(entries.starts[option], entries.starts[option + 1]):
                beliefs.total[entries.item[entry]] += beliefs.message[entry]
            work += VISIT_COST + 5 * (entries.starts[option + 1] - entries.starts[option])
    return work + 8 * layout.words.option_words


@step
def _update(layout: BitLayout, beliefs: Beliefs, option: int, prior: float) -> float:
    """Renew the messages of an option, and return its odds."""
    entries, against = layout.entries, 1.0
    start, end = entries.starts[option], entries.starts[option + 1]
    for entry in range(start, end):
        item = entries.item[entry]
        against *= (beliefs.total[item] - _DISCOUNT * beliefs.message[entry]) * beliefs.scale[item]
    odds = prior / against
    for entry in range(start, end):
        item, old = entries.item[entry], beliefs.message[entry]
        new = odds * (beliefs.total[item] - _DISCOUNT * old) * beliefs.scale[item]
        new = new if new < _MOST else _MOST
        beliefs.message[entry] = old + _DAMPING * (new + _LEAST - old)
        beliefs.total[item] += beliefs.message[entry] - old
    return odds


@step
def _sweep(layout: BitLayout, board: Board, beliefs: Beliefs) -> None:
    """Update every option that is alive, and note the likeliest of each few hundred as a tip."""
    state, seen, most = beliefs.state, 0, 0.0
    work = _sum_messages(layout, board, beliefs)
    for word in range(layout.words.option_words):
        members = board.alive[word]
        while members:
            place, members = 64 * word + lowest(members), without_lowest(members)
            prior = 1 + _NOISE * as_share(wrapping_mul(place + 1, state.salt))
            odds = _update(layout, beliefs, option_in(layout, place), prior)
            if seen == 0 or odds > most:
                state.tips += seen == 0
                beliefs.tips[state.tips - 1], most = place, odds
            seen = seen + 1 if seen + 1 < _OPTIONS_PER_TIP else 0
    if state.tips > 1 and 0 < seen < _OPTIONS_PER_TIP // 2:
        state.tips -= 1  # the best of too few
    board.tops.work += work
    state.credit -= work + work // _SHARE  # it is about to be credited with that work too


@step
def likely_place(layout: BitLayout, board: Board, beliefs: Beliefs) -> int:
    """The next tip that is still alive. Some option must be."""
    state, place = beliefs.state, NO_PLACE
    while place == NO_PLACE or not board.alive[place >> 6] >> (place & 63) & 1:
        if not state.tips:
            _sweep(layout, board, beliefs)
        state.tips -= 1
        place = beliefs.tips[state.tips]
    return place
