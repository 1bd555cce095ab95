"""The number of guesses that a problem needs, against a plain recursion."""

import random

import dlx
from dlx.queries.guesses import guesses as guesses_in


def guesses(options, needed):
    if not needed:
        return 0
    ways = min(([each for each in options if item in each] for item in needed), key=len)
    rests = (
        ([each for each in options if not each & way], [k for k in needed if k not in way]) for way in ways
    )
    return max(len(ways) - 1, 0) + sum(guesses(*rest) for rest in rests)


def test_guesses():
    for seed in range(40):
        chance = random.Random(seed)
        options = [set(chance.sample(range(9), chance.randint(1, 3))) for _ in range(18)]
        assert guesses_in(dlx.Problem(options, range(9)).space) == guesses(options, range(9))
