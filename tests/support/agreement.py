"""A packing's counts and lists, held against those of the brute-force geometry."""

import tiling_oracle as oracle


def assert_agrees(packing, case, placed=frozenset()):
    expected = oracle.tilings(case, placed)
    found = [oracle.plain(tiling.placements) for tiling in packing.solutions()]
    assert len(found) == packing.count() == len(expected)
    assert set(found) == expected
    for up_to in ("rotation", "symmetry"):
        classes = oracle.classes(case, up_to, placed)
        class_of = {tiling: members for members in classes for tiling in members}
        met = [class_of[oracle.plain(tiling.placements)] for tiling in packing.solutions(up_to=up_to)]
        assert packing.count(up_to=up_to) == len(met) == len(set(met)) == len(classes), up_to
