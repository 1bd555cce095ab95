"""The sizes at which a sweep changes its method. None changes an answer."""

from dataclasses import dataclass


@dataclass
class Sizes:
    # In words of records.
    whole_layer: int = 1 << 16  # a layer up to this is not dealt into buckets
    bucket: int = 1 << 13  # an average one, which fits the cache of a core
    split_from: int = 1 << 25  # a layer of this, or of a quarter of the limit, is worked on part by part
    least_part: int = 1 << 17
    crowd_in_part: int = 1 << 20  # more steps go into one split while no more than this must share a part
    workspace: int = 1 << 20  # a bucket that outgrows this is split
    longest_tailored: int = 6  # one record; a longer one gets no kernel of its own

    # In states.
    prune_from: int = 2000  # below this, finding the tests costs more than they save
    tailor_from: int = 200_000  # from here on, a kernel of its own repays the compiling
    crowd_sample: int = 2048  # enough to judge the crowding by
    filter_from: int = 256  # a sampler keeps smaller layers whole

    crowds: int = 64  # the fewest that a layer falls into, to be split into parts
    most_ways: int = 62  # to cover one item, for its pruning test to fit a word
    sampler_bytes: int = 1 << 28  # of the layers that it keeps, or a quarter of the limit
    frequencies_bytes: int = 1 << 30  # likewise; the way back needs every layer whole
    worth_meeting: float = 0.3  # the share of the options that meeting in the middle must spare


SIZES = Sizes()
