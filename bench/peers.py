"""Other solvers, each from the same plain lists. They are imported late, since that may compile them."""

from collections.abc import Iterator
from typing import Any

from problems import Bare

import dlx

_SOLVED = 10  # miniexact's return code


def xcover_solutions(bare: Bare) -> Iterator[Any]:
    from xcover import covers

    colored = any(isinstance(entry, dlx.Colored) for entry in bare.options[0])
    options = bare.options
    if colored:
        options = [
            [f"{e.item}:{e.color}" if isinstance(e, dlx.Colored) else e for e in option] for option in options
        ]
    solutions: Iterator[Any] = covers(
        options, primary=bare.primary, secondary=bare.secondary, colored=colored
    )
    return solutions


def xcover(bare: Bare) -> int:
    return sum(1 for _ in xcover_solutions(bare))


def miniexact(bare: Bare) -> int:
    from miniexact import miniexacts_c, miniexacts_m, miniexacts_x

    colored = any(isinstance(entry, dlx.Colored) for entry in bare.options[0])
    solver = miniexacts_m() if bare.bounds else miniexacts_c() if colored else miniexacts_x()
    ids = {item: solver.primary(item, *bare.bounds.get(item, ())) for item in bare.primary}
    ids |= {item: solver.secondary(item) for item in bare.secondary}
    for option in bare.options:
        if colored:
            for entry in option:
                solver.add(*((entry.item, entry.color) if isinstance(entry, dlx.Colored) else (ids[entry],)))
            solver.add(0)
        else:
            solver.add([ids[item] for item in option])
    count = 0
    while solver.solve() == _SOLVED:
        count += 1
    return count


def cp_sat_solution(bare: Bare) -> list[int]:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    chosen = [model.new_bool_var("") for _ in bare.options]
    users: dict[str, list[Any]] = {item: [] for item in bare.primary}
    for variable, option in zip(chosen, bare.options, strict=True):
        for item in option:
            users[item].append(variable)
    for variables in users.values():
        model.add_exactly_one(variables)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.solve(model)
    return [number for number, variable in enumerate(chosen) if solver.value(variable)]
