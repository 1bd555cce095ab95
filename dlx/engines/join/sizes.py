"""The sizes at which the join engine changes its method. None changes an answer."""

from dataclasses import dataclass


@dataclass
class Sizes:
    # The diagram.
    part: int = 1 << 16  # records; a layer of more is dealt into parts
    most_parts: int = 32
    prune_from: int = 1 << 25  # edges; from here on, the dead ones are dropped before the end

    # The tables.
    least_uses: float = 7  # a node gets a table if so many walks would pass through it
    batch: int = 1 << 18  # words of tables, matches or solutions that one step makes
    block: int = 1 << 22  # words
    most_terms: int = 1 << 30  # in all the tables; a head has 31 bits for their places
    modulus: int = (1 << 31) - 1  # the first and greatest

    # A walk.
    sifted: int = 1 << 10  # terms that it hands on at a time
    direct_slots: int = 1 << 22  # if the sets need more, they are hashed
    hashed_slots: int = 1 << 24
    longest_walk: int = 1 << 28

    # The join.
    paths_per_share: int = 1 << 19
    most_shares: int = 1 << 12
    job: int = 2_000_000  # nominal nanoseconds
    remote_job: int = 300_000_000
    jobs_at_once: int = 32  # for each thread


SIZES = Sizes()
