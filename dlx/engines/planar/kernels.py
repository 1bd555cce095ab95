"""Gaussian elimination of a skew matrix modulo a prime, two rows at a time, and the way back."""

from dlx.engines.planar import arrays
from dlx.engines.planar.arrays import Block, Modulus, Pivots, SkewMatrix
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.words import high_product, wrapping_mul


@step
def _reduced(value: int, prime: int) -> int:
    """For a value from -prime to below prime."""
    return value + (prime & value >> 63)


@step
def _plus(first: int, second: int, prime: int) -> int:
    return _reduced(first + second - prime, prime)


@step
def _times(first: int, second: int, modulus: Modulus) -> int:
    multiple = wrapping_mul(wrapping_mul(first, modulus.inverse), second)
    return _reduced(high_product(first, second) - high_product(multiple, modulus.prime), modulus.prime)


@step
def _reciprocal(value: int, modulus: Modulus) -> int:
    result, exponent = value, modulus.prime - 3
    while exponent:
        if exponent & 1:
            result = _times(result, value, modulus)
        value, exponent = _times(value, value, modulus), exponent >> 1
    return result


@step
def _take_row(block: Block, base: int, slot: int, row: int, prime: int) -> None:
    """Move a slot's row to `rows`, from the block whose cells start at `base`."""
    for other in range(block.slots):
        across, down = base + slot * block.slots + other, base + other * block.slots + slot
        block.rows[row + other] = _reduced(block.cells[across] - block.cells[down], prime)
        block.cells[across] = block.cells[down] = 0


@step
def _pivot(block: Block, base: int, first: int, second: int, modulus: Modulus) -> tuple[int, int]:
    """Leave the Schur complement of the two rows that were taken, whose slots these are.

    The first row ends up divided by the pivot. Returns the pivot's reciprocal, and the work.
    """
    slots, rows, cells = block.slots, block.rows, block.cells
    scale = _reciprocal(rows[second], modulus)
    rows[second] = rows[slots + first] = 0
    filled = work = 0
    for column in range(slots):
        block.columns[filled] = column
        filled += rows[slots + column] != 0
    for slot in range(slots):
        if rows[slot]:
            rows[slot] = _times(rows[slot], scale, modulus)
            factor, start = modulus.prime - rows[slot], base + slot * slots
            for index in range(filled):
                column = block.columns[index]
                product = _times(factor, rows[slots + column], modulus)
                cells[start + column] = _plus(cells[start + column], product, modulus.prime)
            work += filled
    return scale, work + arrays.PER_SLOT * slots + arrays.PER_PIVOT


@step
def _seat(vertex: int, pivots: Pivots, slots: int) -> bool:
    """See that a vertex has a slot. False if none is free."""
    if pivots.slot[vertex] != arrays.NONE:
        return True
    for slot in range(slots):
        if not pivots.occupied[slot]:
            pivots.slot[vertex], pivots.entered[vertex] = slot, pivots.tally[arrays.PAIRS]
            pivots.occupied[slot] = 1
            return True
    return False


@step
def _assemble(
    matrix: SkewMatrix, vertex: int, block: Block, row: int, pivots: Pivots, modulus: Modulus
) -> bool:
    """Take a vertex out, with its row: what the pivots so far made of it, plus its edges. False if full."""
    if not _seat(vertex, pivots, block.slots):
        return False
    _take_row(block, 0, pivots.slot[vertex], row, modulus.prime)
    pivots.gone[vertex] = 1
    for edge in range(matrix.starts[vertex], matrix.starts[vertex + 1]):
        other, entry = matrix.others[edge], matrix.entries[edge]
        if not pivots.gone[other]:
            if not _seat(other, pivots, block.slots):
                return False
            value, at = _times(abs(entry), modulus.square, modulus), row + pivots.slot[other]
            value = value if entry > 0 else modulus.prime - value
            block.rows[at] = _plus(block.rows[at], value, modulus.prime)
    return True


@step
def _partner(vertex: int, size: int, block: Block, pivots: Pivots) -> tuple[int, bool]:
    """The first vertex whose entry in the row is not zero, or NONE; and whether an odd number lie between."""
    odd = False
    for other in range(vertex + 1, size):
        if not pivots.gone[other]:
            if pivots.slot[other] != arrays.NONE and block.rows[pivots.slot[other]]:
                return other, odd
            odd = not odd
    return arrays.NONE, odd


@kernel
def eliminate(
    skew: SkewMatrix, front: Block, course: Pivots, modulus: Modulus, factors: Array, budget: int
) -> int:
    """Go on with the Pfaffian: pair the first vertex with a partner, and pivot on their entry.

    The block holds what the pivots have added to the vertices that are left. Unless `factors` is empty, it
    gets for each pair the pivot's reciprocal, the first row times that, and the second row.
    """
    matrix, block, pivots, kept = raw(skew), raw(front), raw(course), raw(factors)
    tally, slots = pivots.tally, block.slots
    until = tally[arrays.WORK] + budget
    while 2 * tally[arrays.PAIRS] < matrix.size:
        if tally[arrays.WORK] >= until:
            return arrays.PAUSED
        while pivots.gone[tally[arrays.VERTEX]]:
            tally[arrays.VERTEX] += 1
        vertex, pair = tally[arrays.VERTEX], tally[arrays.PAIRS]
        if not _assemble(matrix, vertex, block, 0, pivots, modulus):
            return arrays.FULL
        partner, odd = _partner(vertex, matrix.size, block, pivots)
        if partner == arrays.NONE:
            tally[arrays.PRODUCT] = 0
            return arrays.FINISHED
        if not _assemble(matrix, partner, block, slots, pivots, modulus):
            return arrays.FULL
        first, second = pivots.slot[vertex], pivots.slot[partner]
        pivot = modulus.prime - block.rows[second] if odd else block.rows[second]
        scale, work = _pivot(block, 0, first, second, modulus)
        pivots.occupied[first] = pivots.occupied[second] = 0
        pivots.pairs[2 * pair], pivots.pairs[2 * pair + 1] = vertex, partner
        tally[arrays.PRODUCT], tally[arrays.PAIRS] = _times(tally[arrays.PRODUCT], pivot, modulus), pair + 1
        tally[arrays.WORK] += work
        if len(factors):
            kept[pair * (2 * slots + 1)] = scale
            for index in range(2 * slots):
                kept[pair * (2 * slots + 1) + 1 + index] = block.rows[index]
    return arrays.FINISHED


@step
def _modulus(moduli: Array, lane: int) -> Modulus:
    return Modulus(moduli[3 * lane], moduli[3 * lane + 1], moduli[3 * lane + 2])


@step
def _row_times_block(factors: Array, at: int, block: Block, base: int, row: int, modulus: Modulus) -> int:
    """Put in `rows` the product of the vector at `at` and the block. Returns the work."""
    slots, rows, work = block.slots, block.rows, 0
    for column in range(slots):
        rows[row + column] = 0
    for slot in range(slots):
        factor = factors[at + slot]
        if factor:
            work += slots
            for column in range(slots):
                entry = block.cells[base + slot * slots + column] - block.cells[base + column * slots + slot]
                if entry:
                    product = _times(factor, _reduced(entry, modulus.prime), modulus)
                    rows[row + column] = _plus(rows[row + column], product, modulus.prime)
    return work


@kernel
def put_back(
    inverse: Block, moduli: Array, factors: Array, lanes: int, pair: int, first: int, second: int
) -> int:
    """Add a pair's rows to a block of the inverse matrix, for each of so many primes. Returns the work.

    These are Takahashi's equations: the rows follow from the pair's factors and the block as it is.
    """
    block, primes, kept = raw(inverse), raw(moduli), raw(factors)
    slots, rows, work = block.slots, block.rows, 0
    for lane in range(lanes):
        modulus, base = _modulus(primes, lane), lane * slots * slots
        prime, at = modulus.prime, lane * (len(factors) // (len(moduli) // 3)) + pair * (2 * slots + 1)
        _take_row(block, base, first, 0, prime)  # only to clear what the slots held before
        _take_row(block, base, second, 0, prime)
        work += _row_times_block(kept, at + 1 + slots, block, base, 0, modulus) + 2 * arrays.PER_SLOT * slots
        work += _row_times_block(kept, at + 1, block, base, slots, modulus)
        between = kept[at]
        for slot in range(slots):
            entry = block.cells[base + first * slots + slot] = _times(rows[slot], kept[at], modulus)
            block.cells[base + slot * slots + second] = rows[slots + slot]
            between = _plus(between, _times(entry, kept[at + 1 + slot], modulus), prime)
        block.cells[base + second * slots + first] = between
    return work


@kernel
def strike_out(inverse: Block, moduli: Array, lanes: int, first: int, second: int) -> int:
    """Make the blocks those of the graph without two vertices. Returns the work, or 0 at a zero pivot."""
    block, primes, work = raw(inverse), raw(moduli), 0
    for lane in range(lanes):
        modulus, base = _modulus(primes, lane), lane * block.slots * block.slots
        _take_row(block, base, first, 0, modulus.prime)
        _take_row(block, base, second, block.slots, modulus.prime)
        if not block.rows[second]:
            return 0
        work += _pivot(block, base, first, second, modulus)[1]
    return work
