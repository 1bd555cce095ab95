import gc
import io
import math
import random
import threading
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from frontier_cases import (
    DOMINO,
    PENTOMINOES,
    TETROMINOES,
    box,
    brute_force,
    is_solution,
    matrix_of,
    random_options,
    tiling,
)
from scipy.stats import chisquare

from dlx.engines.frontier import layout
from dlx.engines.frontier.frequencies import FrequencySweep
from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.memory import Memory, TooWide
from dlx.engines.frontier.sampler import Sampler
from dlx.engines.frontier.sizes import SIZES
from dlx.engines.frontier.stepper import Stepper
from dlx.engines.frontier.sweep import Sweep
from dlx.engines.frontier.tracks import History
from dlx.errors import InputError

ROOM = 1 << 30


def finished(run):
    for _ in run.steps():
        pass
    return run


def count(matrix, symmetries=(), threads=1):
    return finished(Sweep(matrix, symmetries, threads=threads, memory_limit=ROOM)).count


def stored(snapshot):
    file = io.BytesIO()
    np.savez(file, **snapshot)
    file.seek(0)
    return dict(np.load(file, allow_pickle=False))


@pytest.fixture(params=["as shipped", "all layers big", "wide states"])
def regime(request, monkeypatch, tune):
    """Small problems made to take the paths of large ones."""
    tune(SIZES, worth_meeting=0)
    if request.param != "as shipped":
        tune(SIZES, whole_layer=6, bucket=24, workspace=64, crowd_sample=16, filter_from=2)
        tune(SIZES, split_from=0, least_part=4, crowds=1)
        tune(SIZES, most_ways=3, sampler_bytes=100, frequencies_bytes=100)
        monkeypatch.setattr(Stepper, "_effort", lambda stepper, size: 10_000 * stepper.prunes)
    if request.param == "wide states":
        packed = layout.field_offsets

        def scattered(widths, first, last):
            fields = packed(np.minimum(widths, 1), first, last)
            return fields * 16 + 16 - widths  # some of them end at the sign bit

        monkeypatch.setattr(layout, "field_offsets", scattered)


def symmetric_options(rng):
    """A random matrix, and its group: the items reversed, or turned round by a third."""
    items = np.arange(rng.choice([6, 9]) if (turned := rng.random() < 0.3) else rng.randint(4, 9))
    group = [np.roll(items, k * len(items) // 3) for k in range(3)] if turned else [items, items[::-1]]
    options, bounds = random_options(rng, len(items), rng.randint(2, 10 // len(group)), reach=2)
    if rng.random() < 0.7:
        options = [[(item, 0, rng.choice([1, 1, 1, amount])) for item, _, amount in own] for own in options]
        options += [[(item, 0, 1)] for item in rng.sample(items.tolist(), 2)]
        bounds = [rng.choice([(1, 1), (1, 1), (1, 1), (2, 2), (0, 99)]) for _ in bounds]
    options = [[(int(image[item]), *rest) for item, *rest in own] for image in group for own in options]
    return options, [bounds[item] for item in np.min(group, axis=0)], group


def test_random_matrices_agree_with_brute_force(regime):
    rng, solvable = random.Random(1), 0
    for _ in range(250):
        options, bounds = random_options(rng, rng.randint(1, 7), rng.randint(0, 11))
        expected = len(brute_force(options, bounds))
        assert count(matrix_of(options, bounds), threads=rng.choice([1, 3])) == expected, (options, bounds)
        solvable += expected > 1
    assert solvable > 50


def test_meeting_in_the_middle_agrees_with_brute_force(regime):
    rng, met = random.Random(2), 0
    for _ in range(120):
        options, bounds, group = symmetric_options(rng)
        sweep = Sweep(matrix_of(options, bounds, group[0]), group, memory_limit=ROOM)
        meets = [len(sweep.snapshot().get("mirror", ())) for _ in sweep.steps()]
        assert sweep.count == len(brute_force(options, bounds)), (options, bounds)
        met += any(meets) and sweep.count > 0
    assert met > 15


@pytest.mark.parametrize("crowds", [1, 10**6], ids=["each part meets itself", "two layers meet"])
def test_layers_that_are_let_go_part_by_part(regime, crowds, tune):
    tune(SIZES, crowds=crowds)
    rng = random.Random(3)
    cases = [symmetric_options(rng) for _ in range(60)]
    cases = [(matrix_of(*case[:2], case[2][0]), case[2], len(brute_force(*case[:2]))) for case in cases]
    cases += [
        (*tiling(box(6, 6), DOMINO)[::2], 6728),
        (*tiling(box(4, 5), TETROMINOES)[::2], 454),
    ]  # OEIS A230031
    for matrix, group, expected in cases:
        sweep = Sweep(matrix, group, threads=rng.choice([1, 3]), memory_limit=ROOM)
        sweep.consumes = True
        assert finished(sweep).count == expected


def test_a_sweep_that_lets_go_needs_less_memory(tune):
    tune(SIZES, least_part=1 << 12, whole_layer=1 << 12)
    matrix, _, group = tiling(box(10, 10), TETROMINOES)
    keeping, consuming = (Sweep(matrix, group, memory_limit=18 << 20) for _ in range(2))
    consuming.consumes = True
    with pytest.raises(TooWide):
        finished(keeping)
    assert finished(consuming).count == 72713560548906621  # OEIS A263425


@pytest.mark.parametrize(
    ("sides", "pieces", "copies", "expected"),
    [
        ((6, 6), DOMINO, None, 6728),  # OEIS A004003
        ((4, 4), TETROMINOES, None, 117),  # OEIS A230031
        ((5, 10), ["####/.#.."], 10, 10),  # SageMath, tiling.py
        ((2, 2, 3), DOMINO, 6, 32),  # OEIS A006253
    ],
)
def test_every_snapshot_can_be_finished(regime, sides, pieces, copies, expected):
    matrix, _, symmetries = tiling(box(*sides), pieces, copies, random.Random(3))
    for group in (), symmetries:
        sweep = Sweep(matrix, group, memory_limit=ROOM)
        snapshots = [sweep.snapshot() for _ in sweep.steps()]
        assert sweep.count == expected
        for snapshot in snapshots[:: 1 + len(snapshots) // 8] + snapshots[-1:]:
            resumed = Sweep(matrix, threads=2, memory_limit=ROOM)
            resumed.restore(stored(snapshot))
            assert finished(resumed).count == expected


@pytest.mark.parametrize(
    ("sides", "pieces", "copies", "expected"),
    [
        ((8, 8), TETROMINOES, None, 19077209438),  # OEIS A263425
        ((12, 12), DOMINO, None, 53060477521960000),  # OEIS A004003
        ((20, 20), DOMINO, None, 1269984011256235834242602753102293934298576249856),
        ((6, 10), PENTOMINOES, None, 7845888732),  # OEIS A233427
        ((5, 8), TETROMINOES, 2, 3106),
        ((3, 20), PENTOMINOES, 1, 8),
    ],
)
def test_published_counts_from_shuffled_matrices(sides, pieces, copies, expected, tune):
    tune(SIZES, longest_tailored=0)
    matrix, _, symmetries = tiling(box(*sides), pieces, copies, random.Random(4))
    assert count(matrix) == count(matrix, symmetries, threads=2) == expected


def test_a_kernel_tailored_to_long_records_counts_the_same(tune):
    tune(SIZES, tailor_from=0, longest_tailored=3)
    assert count(tiling(box(100, 2), DOMINO)[0]) == 573147844013817084101


def test_counts_of_many_limbs(regime):
    matrix, _, symmetries = tiling(box(2, 500), DOMINO)
    previous, fibonacci = 1, 1
    for _ in range(499):
        previous, fibonacci = fibonacci, previous + fibonacci
    assert count(matrix) == count(matrix, symmetries) == fibonacci


def test_counts_that_pass_a_power_of_two_exactly():
    # Each of these options may be taken or not, while the last item keeps two states apart.
    for free in 62, 63, 64, 65, 127, 128, 129:
        options = [[0, free + 1], [0], *([item] for item in range(1, free + 1)), [free + 1]]
        bounds = [(1, 1), *[(0, 1)] * free, (1, 1)]
        assert count(matrix_of(options, bounds, np.arange(free + 2))) == 2 << free


def test_counters_count_subsets():
    assert count(matrix_of([[0]] * 300, [(140, 150)])) == sum(math.comb(300, k) for k in range(140, 151))
    assert count(matrix_of([[0]] * 300, [(2, 1 << 62)])) == 2**300 - 301


def test_independent_parts_are_multiplied():
    rng = random.Random(5)
    sizes = [rng.randint(1, 4) for _ in range(5000)]
    options = [[2 * part, 2 * part + 1] for part, size in enumerate(sizes) for _ in range(size)]
    rng.shuffle(options)
    assert count(matrix_of(options, [(1, 1)] * 10_000)) == math.prod(sizes)


def test_states_of_several_words():
    # Every option spans the whole matrix, so all 200 items are open at once.
    rng = random.Random(6)
    groups = [rng.sample(range(200), 200) for _ in range(7)]
    options = [items[first : first + 50] for items in groups for first in range(0, 200, 50)]
    sweep = Sweep(matrix_of(options, [(1, 1)] * 200), memory_limit=ROOM)
    widest = max(sweep.snapshot().get("offsets", np.zeros(1)).max() for _ in sweep.steps())
    assert sweep.count == 7
    assert widest > 128


def test_an_item_with_more_options_than_a_step_holds(tune):
    tune(SIZES, workspace=64)  # so that buckets are split too
    options = [[0, (2, color, 1)] for color in range(1, 5001)] + [
        [1, (2, color, 1)] for color in (7, 8, 4999)
    ]
    options += [[3, (4, color, 1)] for color in (1, 2, 3)] + [[5, (4, 1, 1), (2, 8, 1)], [5, (4, 2, 1)]]
    assert count(matrix_of(options, [(1, 1), (1, 1), (0, 1), (1, 1), (0, 1), (1, 1)])) == 4


def test_pruning_spares_work(tune):
    matrix = tiling(box(8, 8), TETROMINOES)[0]
    pruned = finished(Sweep(matrix, memory_limit=ROOM))
    tune(SIZES, prune_from=1 << 60)
    whole = finished(Sweep(matrix, memory_limit=ROOM))
    assert pruned.count == whole.count
    assert pruned.nodes < 0.75 * whole.nodes


def test_a_mirror_along_the_sweep_is_not_met_by():
    matrix, _, group = tiling(box(12, 6), TETROMINOES)
    first_row = set(range(6))
    along = [mirror for mirror in group if set(mirror[:6].tolist()) == first_row]
    plain, mirrored = (finished(Sweep(matrix, own, memory_limit=ROOM)) for own in ((), along))
    assert len(along) == 2
    assert (mirrored.count, mirrored.nodes) == (plain.count, plain.nodes)


def test_the_forecast_repeats_and_comes_early():
    matrix = tiling(box(24, 9), TETROMINOES)[0]
    histories = []
    for threads in 1, 2:
        sweep = Sweep(matrix, threads=threads, memory_limit=ROOM)
        histories.append(list(dict.fromkeys((sweep.nodes, sweep.projected) for _ in sweep.steps())))
        assert sweep.fraction == 1
    assert histories[0] == histories[1]
    nodes, final = histories[0][-1]
    early = next(projected for so_far, projected in histories[0] if so_far > nodes / 20)
    assert final / 3 < early < final * 3


def test_a_hopeless_sweep_shows_itself_cheaply():
    sweep = Sweep(tiling(box(3, 4, 5), PENTOMINOES, 1)[0], memory_limit=ROOM)
    for _ in sweep.steps():
        if sweep.projected > 10e9:
            break
    assert sweep.count is None
    assert sweep.nodes < 3_000_000


@pytest.mark.parametrize("threads", [1, 2])
def test_the_memory_limit_is_kept(threads):
    matrix, limit = tiling(box(12, 12), TETROMINOES)[0], 24 << 20
    finished(Sweep(tiling(box(9, 8), TETROMINOES)[0], memory_limit=ROOM))  # compiling takes memory too
    tracemalloc.start()
    try:
        with pytest.raises(TooWide) as error:
            finished(Sweep(matrix, threads=threads, memory_limit=limit))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < limit + (4 << 20)
    assert error.value.needed > limit


def test_closing_ends_the_threads_and_keeps_only_the_last_layer():
    sweep = Sweep(tiling(box(12, 12), TETROMINOES)[0], threads=3, memory_limit=ROOM)
    steps, before = sweep.steps(), threading.active_count()
    next(None for _ in steps if threading.active_count() > before)
    steps.close()
    gc.collect()
    assert threading.active_count() == before
    kept = [array for array in sweep.snapshot().values() if array.ndim == 2]
    assert sweep._memory.used == sum(array.nbytes for array in kept)


def test_a_damaged_or_foreign_snapshot_is_refused():
    matrix = tiling(box(6, 6), DOMINO)[0]
    sweep = Sweep(matrix, memory_limit=ROOM)
    snapshot = next(stored(sweep.snapshot()) for _ in sweep.steps() if sweep.nodes)
    damaged = [{**snapshot, key: snapshot[key] - 1000} for key in ("options", "starts", "offsets", "turns")]
    damaged += [{**snapshot, "reaching_0": snapshot["reaching_0"][:, :1]}, {"options": snapshot["options"]}]
    for own, arrays in [*((matrix, arrays) for arrays in damaged), (tiling(box(4, 6), DOMINO)[0], snapshot)]:
        with pytest.raises(InputError, match="damaged"):
            Sweep(own, memory_limit=ROOM).restore(arrays)


@pytest.mark.parametrize("dense", [False, True])
def test_a_history_keeps_evenly_spaced_layers_within_its_room(dense):
    def layer_at(step):
        return Layer(step, 1, [np.zeros((10, 2), np.int64)])

    layers = [layer_at(0)]
    history = History(layers, Memory(ROOM), 20 * layers[0].bytes, dense=dense)
    for step in range(1, 1001):
        history.add(layer_at(step))
        assert len(layers) <= 22
        assert (layers[0].step, layers[-1].step) == (0, step)
    assert max(np.diff([layer.step for layer in layers])) <= 3 * 1000 / 20
    assert (history.next_stop(5000) < 1200) == dense


def test_layers_that_are_needed_again_are_never_let_go(regime):
    rng, solvable = random.Random(8), 0
    for _ in range(40):
        options, bounds = random_options(rng, rng.randint(3, 7), rng.randint(5, 11))
        uses = Counter(option for solution in brute_force(options, bounds) for option in solution)
        sweep = FrequencySweep(matrix_of(options, bounds), threads=1, memory_limit=ROOM)
        sweep.consumes = True
        assert finished(sweep).frequencies == [uses[option] for option in range(len(options))]
        solvable += bool(uses)
    assert solvable > 10


def draw(matrix, size, seed, threads=1, memory_limit=ROOM):
    run = Sampler(matrix, size, random.Random(seed), threads=threads, memory_limit=memory_limit)
    return [tuple(solution.tolist()) for solution in finished(run).solutions]


def test_samples_of_random_matrices_are_uniform(regime):
    rng, statistics = random.Random(7), []
    for seed in range(50):
        options, bounds = random_options(rng, rng.randint(2, 6), rng.randint(0, 9))
        solutions = brute_force(options, bounds)
        drawn = Counter(draw(matrix_of(options, bounds), 30 * len(solutions) + 1, seed))
        assert set(drawn) == set(solutions)
        if len(solutions) > 1:
            statistics.append(chisquare(list(drawn.values())).pvalue)
    assert len(statistics) > 10
    assert min(statistics) > 1e-4
    assert 0.25 < np.mean(statistics) < 0.75


def test_samples_of_tilings_are_uniform(regime):
    drawn = Counter(draw(tiling(box(4, 4), TETROMINOES)[0], 117 * 60, 8))
    assert len(drawn) == 117
    assert chisquare(list(drawn.values())).pvalue > 1e-3


def test_samples_weigh_counts_of_many_limbs_exactly():
    # A strip starts with an upright domino in F(n) of its F(n + 1) tilings.
    matrix = tiling(box(150, 2), DOMINO)[0]
    upright = next(
        k for k in range(matrix.option_count) if matrix.items[2 * k : 2 * k + 2].tolist() == [0, 1]
    )
    share = np.mean([upright in solution for solution in draw(matrix, 2000, 9)])
    assert share == pytest.approx(2 / (1 + math.sqrt(5)), abs=0.04)


def test_samples_of_a_big_frontier_need_few_layers_and_repeat():
    matrix = tiling(box(16, 9), TETROMINOES)[0]
    options = np.split(matrix.items, matrix.starts[1:-1])
    samples = draw(matrix, 5, 10, memory_limit=24 << 20)  # all the layers come to over 100 MB
    assert len(set(samples)) == 5
    assert all(is_solution(options, [(1, 1)] * 144, solution) for solution in samples)
    assert draw(matrix, 3, 11) == draw(matrix, 3, 11, threads=2)
