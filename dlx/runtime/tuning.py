"""The constants that several modules share to steer a run. None changes an answer."""

from dataclasses import dataclass


@dataclass
class Tuning:
    """Work is in nominal nanoseconds."""

    slice: int = 1_000_000  # the work between two returns to Python
    warm_up: int = 10_000_000  # the least in which a method shows its worth
    long_turn: int = 50_000_000  # no turn is longer, so that a new forecast soon takes effect
    round_seconds: float = 0.05  # how long threads work before they meet, at most
    worth_threads: int = 3_000_000
    report_seconds: float = 0.2
    greeting_seconds: float = 10  # a compiling process that is silent for so long at its start is no Python

    # Clusters.
    connect_seconds: float = 5
    census_seconds: float = 2  # between two looks at the workers
    silence_seconds: float = 30  # a scheduler that does not answer for so long is lost

    # Checkpoints.
    first_save_seconds: float = 1.0
    save_seconds: float = 3.0
    note_seconds: float = 0.05
    saving_share: float = 0.04  # of the time, for noting the state, and again for saving it

    # The first try.
    first_try: int = 500_000
    dive_per_node: int = 2_000  # it goes on while nodes are so cheap and it has never had to back up

    # Steps that cannot check the limits run on another thread.
    long_step: int = 200_000_000
    huge_matrix: int = 1 << 20  # entries; then all of the set-up is such a step,
    set_up_per_entry: int = 500  # which lasts about so long

    # Planning a search.
    first_estimate: int = 500_000  # the work of a first estimate
    planning_share: float = 0.03  # of the search, for choosing the order and the item to hold
    most_planning: int = 300_000_000
    forecast_share: float = 0.01  # of the search, for estimating what is left
    discovery_per_entry: int = 3_000  # a search larger than this is worth looking for symmetries
    deep_search: int = 2_000  # levels; a listing or `solve` of more does not plan at all
    endless: float = 1e16  # trees larger than this are not told apart

    # Simplifying. Sizes are in options; a part is measured against the whole as it was before.
    tiny_part: int = 64  # such parts are all solved by one cached search
    decisive_part: float = 0.5  # if the largest part is smaller, the parts get most of the time; else none

    # Costs and guesses.
    first_core_per_item: int = 3  # the cheapest are first sought among so many options of low surplus
    patience: int = 100_000_000  # a guess gives up after so much work without a gain,
    patience_per_entry: int = 4_000  # and so much more

    # Verbs.
    few_to_list: int = 20_000  # options in all the solutions of a branch, for `sample` to list it
    rival_solutions: int = 50_000  # that an attempt may keep while another is the source of a listing
    negligible_bytes: int = 1 << 24  # of results, beside what Python itself takes; no limit counts them
    estimate_seconds: float = 2.0

    def patience_for(self, entries: int) -> int:
        return self.patience + self.patience_per_entry * entries


TUNING = Tuning()
