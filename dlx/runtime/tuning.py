"""Every constant that steers a run without changing its answer. Work is in nominal nanoseconds."""

from dataclasses import dataclass


@dataclass
class Tuning:
    slice: int = 1_000_000  # the work between two returns to Python
    round_seconds: float = 0.05  # how long threads work before they meet, at most
    worth_threads: int = 3_000_000
    report_seconds: float = 0.2

    # Clusters.
    connect_seconds: float = 5
    silence_seconds: float = 30  # a scheduler that does not answer for so long is lost

    # Checkpoints.
    first_save_seconds: float = 1.0
    save_seconds: float = 3.0
    note_seconds: float = 0.05
    saving_share: float = 0.04  # of the time, for noting the state, and again for saving it
    unsaved_work: float = 1e10  # past this, an attempt that a checkpoint cannot keep
    unsaved_handicap: float = 8  # must promise to be so many times quicker than one that it can

    # The first_try.
    first_try: int = 500_000
    first_try_if_narrowed: int = 3_000_000  # a matrix narrowed by `given` is as a rule one of many small ones
    dive_per_node: int = 2_000  # it goes on while nodes are so cheap and it has never had to back up

    # The race.
    rival_share: float = 0.15  # of the leader's time, for a rival that is level with it
    least_share: float = 0.06  # for all those that are far behind; it shrinks after the first second
    huge_matrix: int = 1 << 20  # entries; then the limits are watched from another thread during set-up,
    set_up_per_entry: int = 500
    long_step: int = 200_000_000  # as they are during any step that is known to be so long
    headway: float = 1000  # after 1/headway of its forecast, the favourite gets half of the time at least
    longest_turn: int = 50_000_000
    distrust: float = 4  # an attempt is taken to need so many times the amount by which it overran
    most_drift: float = 4  # and the factor by which its forecast has grown of late, up to this
    settling: int = 12_000_000  # forecasts made before this are too rough to show a trend
    rival_bytes: int = 1 << 28  # only the leader may grow past this, or past an eighth of the limit
    start_patience: float = 6  # of an attempt that has no forecast yet
    guess_patience: float = 48  # of a search whose tree could not be probed to the end
    worth_sweeping: int = 100_000_000  # to find that a sweep is hopeless takes some hundredths of a second
    worth_sweeping_per_entry: int = 8_000
    worth_compiling: int = 2_000_000_000
    head_start: int = 70_000_000  # in a count, attempts that can hope for less go before the speculative ones
    skepticism: float = 5  # a forecast that can be trusted multiplies their patience by this,
    short_race: int = 500_000_000  # and if it is below this, they are not even set up
    search_patience: float = 16  # when one solution will do; see Attempt.patience
    restart_patience: float = 12
    weighted_patience: float = 3  # these two are several times more on dense matrices
    sat_patience: float = 6
    weighted_warm_up: int = 4_000_000  # it learns for so much before it estimates its tree

    # Planning a search.
    first_estimate: int = 500_000  # the work of a first estimate
    planning_share: float = 0.03  # of the search, for choosing the order and the item to hold
    most_planning: int = 300_000_000
    gauge_share: float = 0.01  # of the search, for estimating what is left
    discovery_per_entry: int = 3_000  # a search larger than this is worth looking for symmetries
    unplanned_solve: int = 10_000_000  # `solve` searches for so much before it plans
    deep_search: int = 2_000  # levels; a listing or `solve` of more does not plan at all
    long_search: float = 1e11  # holding an item in a tree larger than this does not help to find a solution
    engine_spread: float = 1000  # one engine's search is seldom smaller than another's by more
    misled: float = 8  # a search so many times larger than its estimate discredits all probes
    endless: float = 1e16  # trees larger than this are not told apart

    # Simplifying. Sizes are in options; a part is measured against the whole as it was before.
    tiny_part: int = 64  # such parts are all solved by one cached search
    worthwhile_part: float = 0.8  # if the largest part is larger, too little is gained
    decisive_part: float = 0.5  # if it is smaller, the parts get most of the time

    # The cheapest solutions are first sought among so many options, those that the prices favour.
    first_core: int = 500
    first_core_per_item: int = 3

    # Verbs.
    few_to_list: int = 20_000  # options in all the solutions of a branch, for `sample` to list it
    rival_solutions: int = 50_000  # that an attempt may keep while another is the source of a listing
    estimate_seconds: float = 2.0


TUNING = Tuning()
