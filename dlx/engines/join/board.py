"""A matrix as a board: cells, which a sweep soon leaves behind, and pieces, which stay open throughout.

Every cell is covered exactly once, and every piece is used exactly so often. Options of its own, the
*fillers*, make up for the items that have leeway.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.engines.join.arrays import MOST_OPTIONS, SET_BITS, WINDOW, Fields, Options
from dlx.model.digest import digest
from dlx.model.matrix import Array, Matrix, owners_of, starts_of


class Unsuited(Exception):
    """The matrix does not fit the engine's words."""


@dataclass(frozen=True, eq=False)
class Board:
    options: Options
    fields: Fields
    gains: Array  # for each option, a term: its pieces, and how many solutions one with it stands for
    numbers: Array  # for each option, its number in the matrix; -1 for a filler
    due: Array  # for each cell and the end, the keyed fields that no later option adds to
    sets: int  # how many there can be
    held: int | None  # the item that has one option of each orbit
    depth: int  # no solution has more options, fillers aside

    @property
    def cells(self) -> int:
        return len(self.due) - 1

    @property
    def longest_path(self) -> int:
        return min(self.cells, self.depth + int((self.numbers < 0).sum()))

    def holds(self, pieces: int, others: int) -> bool:
        """Whether a set has at least as many of each piece as another."""
        return not (pieces ^ others ^ pieces - others) & self.fields.carries

    @cached_property
    def name(self) -> str:
        return digest(self.options.starts, self.options.states, self.gains, self.fields)


def board_of(matrix: Matrix, order: Array, hubs: Array, group: Group, narrow: int | None = None) -> Board:
    """Only one solution may remain of those that the `group` makes alike, with a weight.

    The group's options are numbered in any way. No item may be starved or have misfits. The `narrow`
    piece, if there is one, has options only in a part of the board.
    """
    is_idle = (matrix.low == 0) & (matrix.high >= matrix.supply)
    is_piece = ~is_idle & (hubs | (matrix.high > 1))
    pieces, cells = np.flatnonzero(is_piece), order[(~is_idle & ~is_piece)[order]]
    places = np.full(matrix.item_count, -1)
    places[cells] = np.arange(len(cells))
    draft = _Draft(matrix, places)
    is_keyed = _of_odd_size(matrix, pieces, draft.sizes) | (pieces == narrow)
    if (held := _to_hold(matrix, pieces, group)) is not None:
        draft.hold(matrix.options_of(held), group.fixing(held))
        is_keyed |= pieces == held
    pieces, keyed = np.append(pieces[is_keyed], pieces[~is_keyed]), int(is_keyed.sum())

    most = np.minimum(np.minimum(matrix.high, matrix.supply), matrix.depth * matrix.largest_amounts)
    most = np.maximum(most, matrix.low)[pieces]
    bounds = starts_of(np.array([count.bit_length() for count in most.tolist()], np.int64))
    if bounds[-1] > SET_BITS:
        raise Unsuited(f"its long-lived items need more than {SET_BITS} bits")
    units = np.zeros(matrix.item_count, np.int64)
    units[pieces] = 1 << bounds[:-1]
    np.add.at(draft.sets, matrix.owners, units[matrix.items] * matrix.amounts)
    for cell in np.flatnonzero(matrix.low[cells] == 0).tolist():
        draft.add_filler(cell, 0)
    for unit, leeway in zip(units[pieces].tolist(), (most - matrix.low[pieces]).tolist(), strict=True):
        if leeway:
            draft.add_choice([unit * unused for unused in range(min(leeway, MOST_OPTIONS) + 1)])

    if not len(cells):
        draft.add_choice([0])

    # The keyed fields are the same for all the sets of a node. So is the area, which may tell one more.
    implied = min(keyed + draft.tells_area(units[pieces], most), len(pieces))
    full, masks = int(most @ units[pieces]), np.diff(1 << bounds)
    carries = int((1 << bounds[1:]).sum())
    fields = Fields(full, int(masks.sum()) - full, carries, int(masks[:keyed].sum()), int(bounds[implied]))
    return draft.board(fields, masks[:keyed].tolist(), int(np.prod(most + 1)), held, matrix.depth)


def _of_odd_size(matrix: Matrix, pieces: Array, sizes: Array) -> Array:
    """The pieces that alone have their size. The area nearly tells how often such a piece is used."""
    own = np.array([sizes[matrix.options_of(piece)].max() for piece in pieces.tolist()], np.int64)
    return np.asarray(np.bincount(own)[own] == 1)


def _to_hold(matrix: Matrix, pieces: Array, group: Group) -> int | None:
    """Of the single pieces that the most symmetries keep, the one with the fewest options."""
    singles = pieces[matrix.exact[pieces]]
    keepers = (group.items[:, singles] == singles).sum(axis=0)
    if keepers.max(initial=1) == 1:
        return None
    return int(singles[np.lexsort((matrix.degrees[singles], -keepers))[0]])


class _Draft:
    """The options of the matrix by their cells and sets, and the fillers so far."""

    def __init__(self, matrix: Matrix, places: Array) -> None:
        on_board = places[matrix.items] >= 0
        self._owners, self._places = matrix.owners[on_board], places[matrix.items[on_board]]
        self._cells = int(places.max(initial=-1)) + 1
        self.sets = np.zeros(matrix.option_count, np.int64)
        self._weights = np.ones(matrix.option_count, np.int64)
        self.sizes = np.bincount(self._owners, minlength=matrix.option_count)
        self._fillers: list[tuple[int, int]] = []  # a cell and a set

        # An option without a cell gets an optional one.
        homeless = np.flatnonzero(self.sizes == 0)
        homes = self._cells + np.arange(len(homeless))
        self._owners, self._places = np.append(self._owners, homeless), np.append(self._places, homes)
        self._cells += len(homes)
        self._fillers += [(home, 0) for home in homes.tolist()]

    def hold(self, options: Array, group: Group) -> None:
        """Keep the earliest option of each orbit, with the size of the orbit as its weight."""
        lateness = np.bincount(self._owners, self._places, len(self._weights))
        options = options[np.argsort(lateness[options], kind="stable")]
        orbits = group.options[:, options].min(axis=0)
        _, firsts, sizes = np.unique(orbits, return_index=True, return_counts=True)
        self._weights[options] = 0
        self._weights[options[firsts]] = sizes

    def tells_area(self, units: Array, counts: Array) -> bool:
        """Whether each option is one piece, each piece has one size, and all together just fill the cells."""
        if self._fillers or not np.isin(self.sets, units).all():
            return False
        piece_of, areas = np.searchsorted(units, self.sets), np.zeros(len(units), np.int64)
        areas[piece_of] = self.sizes
        return bool((areas[piece_of] == self.sizes).all() and areas @ counts == self._cells)

    def add_filler(self, cell: int, pieces: int) -> None:
        self._fillers.append((cell, pieces))

    def add_choice(self, sets: list[int]) -> None:
        """A new last cell, which takes one of these sets."""
        self._fillers += [(self._cells, pieces) for pieces in sets]
        self._cells += 1

    def board(self, fields: Fields, keyed: list[int], set_count: int, held: int | None, depth: int) -> Board:
        stated, fillers = len(self.sets), np.array(self._fillers, np.int64).reshape(-1, 2)
        if stated + len(fillers) > MOST_OPTIONS:
            raise Unsuited(f"it takes at most {MOST_OPTIONS} options")
        owners = np.append(self._owners, stated + np.arange(len(fillers)))
        places, sets = np.append(self._places, fillers[:, 0]), np.append(self.sets, fillers[:, 1])
        weights = np.append(self._weights, np.ones(len(fillers), np.int64))
        leads = np.full(len(sets), self._cells)
        np.minimum.at(leads, owners, places)
        offsets = places - leads[owners]
        if offsets.max(initial=0) >= WINDOW:
            raise Unsuited(f"an option spans more than {WINDOW} items of the sweep")

        states = np.column_stack([np.zeros_like(sets), sets])
        words, bits = np.divmod(offsets, 64)
        np.bitwise_or.at(states, (owners, words), 1 << bits + SET_BITS * words)
        kept = np.flatnonzero(weights)
        kept = kept[np.argsort(leads[kept], kind="stable")]
        starts = starts_of(np.bincount(leads[kept], minlength=self._cells))
        due = np.zeros(self._cells + 1, np.int64)
        for mask in keyed:
            due[owners_of(starts)[sets[kept] & mask != 0].max(initial=-1) + 1 :] |= mask
        sizes = np.bincount(owners)
        options = Options(starts, states[kept].ravel(), _near(owners, places, self._cells), _sums(sizes))
        gains = weights[kept] << SET_BITS | sets[kept]
        return Board(options, fields, gains, np.where(kept < stated, kept, -1), due, set_count, held, depth)


def _sums(sizes: Array) -> int:
    """A bit for each number below 64 that is a sum of the sizes above 1."""
    sums = 1
    for size in np.flatnonzero(np.bincount(sizes[sizes > 1])).tolist():
        for _ in range(64 // size):
            sums |= sums << size
    return sums & (1 << 63) - 1


def _near(owners: Array, places: Array, cells: int) -> Array:
    """Few pairs of neighbours by which every option is connected: in each, a tree of the strongest ties.

    A cell is *loose* if a region that holds it may have any size: it is an option by itself, or has a
    neighbour that is too far away for a word.
    """
    places = places[np.lexsort((places, owners))]
    sizes, degrees = np.bincount(owners), np.bincount(places, minlength=cells)
    firsts = starts_of(sizes)[:-1]
    tables = [
        places[firsts[sizes == size] + np.arange(size)[:, None]]
        for size in np.flatnonzero(np.bincount(sizes)).tolist()
    ]  # each has a column for every option of one size
    together = np.zeros(cells * WINDOW)
    for table in tables:
        for row in range(len(table) - 1):
            together += np.bincount(_pair(table[row], table[row + 1 :]).ravel(), minlength=len(together))
    first, gap = np.divmod(np.arange(len(together)), WINDOW)
    strengths = together / np.maximum(degrees[first] + degrees[(first + gap) % max(cells, 1)] - together, 1)

    are_neighbours = np.zeros(cells * WINDOW, bool)
    for table in tables:
        are_neighbours[_strongest_trees(table, strengths)] = True
    first, gap = np.divmod(np.flatnonzero(are_neighbours), WINDOW)
    near, is_far = np.zeros(cells, np.int64), gap >= 64
    np.bitwise_or.at(near, first[~is_far], 1 << gap[~is_far])
    near[np.concatenate([places[firsts[sizes == 1]], first[is_far], (first + gap)[is_far]])] |= 1
    return near


def _pair(cells: Array, others: Array) -> Array:
    """A number for each pair of cells that share an option."""
    return np.asarray(np.minimum(cells, others) * WINDOW + np.abs(cells - others))


def _strongest_trees(table: Array, strengths: Array) -> Array:
    """The pairs that Prim's algorithm takes, in all the columns at once."""
    columns, newest = np.arange(table.shape[1]), np.zeros(table.shape[1], np.int64)
    outside, best = np.ones(table.shape, bool), np.zeros(table.shape, np.int64)
    taken = np.zeros((len(table) - 1, table.shape[1]), np.int64)
    for pairs in taken:
        outside[newest, columns] = False
        offered = _pair(table[newest, columns], table)
        best = np.where(strengths[offered] > strengths[best], offered, best)
        newest = (strengths[best] * outside).argmax(axis=0)
        pairs[:] = best[newest, columns]
    return taken
