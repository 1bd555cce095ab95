"""How a question is entered in the checkpoint."""

from collections.abc import Callable, Sequence

from dlx.driver.driver import Driver
from dlx.runtime import BurnsideTerm
from dlx.spaces import Space, Symmetries


def begin(
    run: Driver, asked: Callable[[], str], space: Space, symmetries: Symmetries, terms: Sequence[BurnsideTerm]
) -> None:
    """Afterwards `run.checkpointer.state` has the terms as far as any earlier run has got with them."""

    def identity() -> tuple[str, str]:
        question = asked()
        if space.filter is not None:
            question += f", {space.filter.name}, {'listed' if space.classes else 'all, and tested'}"
        return space.fingerprint(), f"{question} {symmetries.name}".rstrip()

    run.checkpointer.begin(terms, identity, run)
