"""The race, with made-up attempts whose work is known, and with real ones that mislead it."""

import logging
import math
import pickle

import pytest
from oracle import dominoes, queens

import dlx
import puzzles
from dlx.portfolio.race import Race
from dlx.protocol import Attempt, OutOfMemory, Question, Verb
from dlx.runtime.run import Run
from dlx.runtime.state import BurnsideTerm, RunState, Snapshot

MS = 1_000_000


class Runner(Attempt):
    """Needs so many steps of a millisecond, and says that it needs `claim(steps done)` more."""

    def __init__(self, name, steps, claim=None, set_up=0, fails_at=None, bytes_per_step=0):
        super().__init__(name, None, set_up * MS)
        self.length, self.claim = steps, claim or (lambda done: steps - done)
        self.done, self.fails_at, self.bytes_per_step = 0, fails_at, bytes_per_step

    def steps(self):
        self.work, self.next_cost = self.next_cost, 0
        while self.done < self.length:
            self.done, self.work = self.done + 1, self.work + MS
            if self.done == self.fails_at:
                raise OutOfMemory("too wide")
            yield

    @property
    def work_left(self):
        return self.claim(self.done) * MS if self.done else math.inf

    @property
    def bytes(self):
        return self.done * self.bytes_per_step


def raced(*runners):
    """The winner's name, and the milliseconds of all together."""
    with Run({"memory_limit": 1 << 30}) as run:
        race = Race(Question(Verb.FIRST, queens(1)._subproblem, run), runners)
        return race.finish().engine, race.work / MS


@pytest.mark.parametrize("rivals", [[1100], [2000, 5000], [10**9] * 3])
def test_honest_forecasts_waste_little(rivals):
    winner, total = raced(*(Runner("slow", steps) for steps in rivals), Runner("quick", 1000))
    assert winner == "quick" and total < 1150


def test_a_forecast_that_is_overrun_is_discredited():
    winner, total = raced(Runner("always nearly done", 10**9, lambda _: 2), Runner("honest", 2000))
    assert winner == "honest" and total < 1.5 * 2000


def test_an_attempt_that_seems_hopeless_is_not_starved():
    assert (
        raced(Runner("endless", 10**9, lambda _: 10**6), Runner("lucky", 30, lambda _: 10**12))[0] == "lucky"
    )


def test_patience_buys_a_share():
    lucky = Runner("lucky", 100, lambda _: 10**12)
    lucky.patience = 10
    winner, total = raced(Runner("steady", 5000), lucky)
    assert winner == "lucky" and total < 150


def test_a_long_run_makes_headway_while_others_try_their_luck():
    steady, lucky = Runner("steady", 10**6), Runner("lucky", 3000, lambda _: 10**12)
    lucky.patience = 10
    assert raced(steady, lucky)[0] == "lucky" and steady.done > lucky.done


def test_a_short_race_does_not_set_a_costly_rival_up():
    costly = Runner("costly", 1, set_up=50)
    assert raced(Runner("short", 40), costly)[0] == "short" and costly.work == 0


def test_running_out_of_memory_ends_only_that_attempt():
    assert raced(Runner("wide", 100, fails_at=50), Runner("slow", 3000))[0] == "slow"
    with pytest.raises(dlx.Stopped, match="too wide"):
        raced(Runner("wide", 100, fails_at=50))


def test_only_the_leader_may_take_much_memory():
    hungry = Runner("hungry", 10**6, bytes_per_step=1 << 22)
    assert raced(Runner("leader", 20_000), hungry)[0] == "leader"
    assert 0 < hungry.bytes < (1 << 30) / 4


def test_a_count_is_not_refused_because_the_sweep_lacks_memory():
    assert puzzles.Packing("8x8", "dominoes:any").count(memory_limit=1000) == 12988816


@pytest.mark.parametrize("verb", ["count", "solve", "solutions", "sample", "estimate"])
def test_every_verb_tells_of_its_race(verb, caplog, small_steps):
    with caplog.at_level(logging.DEBUG, "dlx"):
        answer = getattr(queens(8), verb)(*[1] * (verb == "sample"))
        assert list(answer) if verb == "solutions" else answer
    assert any("and won" in message for message in caplog.messages)


@pytest.mark.parametrize("rival_solutions", [3, 200, 10**6])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_listing_has_each_solution_once_whoever_wins(rival_solutions, threads, small_steps, tune):
    tune(rival_solutions=rival_solutions, start_patience=0.001, rival_share=1)
    for problem in dominoes(4, 7), queens(8), puzzles.Packing("3x20", "pentominoes").problem:
        assert sorted(problem.solutions(threads=threads)) == sorted(problem.solutions(engine="bits"))


def test_a_sweep_finds_what_a_search_cannot():
    """A search lays rows of dominoes in every way before it learns that the far end has no room."""
    cells = [(r, c) for r in range(60) for c in range(4)]
    options = [[(r, c), other] for r, c in cells for other in [(r + 1, c), (r, c + 1)] if other in cells]
    options += [[(0, 0), "x"], [(59, 1), "y"]]  # two cells of one color
    problem = dlx.Problem(options)
    assert problem.solve(time_limit=60) is None
    assert list(problem.solutions(time_limit=60)) == problem.sample(1, time_limit=60) == []


def test_solutions_repeat_on_one_thread():
    box = puzzles.Packing("5x12", "pentominoes").problem
    assert list(box.solutions()) == list(box.solutions())
    assert box.solve() == box.solve() and box.sample(3, seed=1) == box.sample(3, seed=1)


@pytest.mark.parametrize("engine", ["auto", "scan", "frontier"])
def test_seeds_give_different_solutions(engine):
    problem = dominoes(8, 8).given([0])
    solutions = [problem.solve(seed=seed, engine=engine) for seed in range(-10, 10)]
    assert len(set(solutions)) >= 19 and solutions[3] == problem.solve(seed=-7, engine=engine)
    for solution in solutions:
        problem.check(solution)


def test_a_burnside_sum_that_does_not_divide_is_an_error():
    state = RunState(
        (BurnsideTerm(1, [1, 0], Snapshot("bits", 2)), BurnsideTerm(1, None, Snapshot("bits", 5)))
    )
    with pytest.raises(RuntimeError, match="internal error"):
        assert state.answer


def test_an_estimate_still_unpacks_into_six():
    solutions, *_, engine = guess = dlx.Estimate(1, 1, 1, 0.0, 2.0, "bits", at_least=True)
    assert (solutions, engine, len(guess)) == (1, "bits", 6)
    assert guess._replace(seconds=3.0).at_least and pickle.loads(pickle.dumps(guess)).at_least
    assert not dlx.Estimate(*guess).at_least


def test_a_sweep_that_is_still_growing_gives_a_lower_bound(tune):
    tune(estimate_seconds=0.5)
    assert puzzles.Packing("16x16", "tetrominoes:any").estimate(engine="frontier").at_least
