"""What is searched. The names here are all that it takes to use a space, or to make a new kind of one."""

from dlx.analysis.symmetry import conjugacy_classes
from dlx.model.matrix import Array, Task
from dlx.protocol import Request, SpaceAttempt, Verb
from dlx.spaces.contest import Contender, Contest, Searchable, Way
from dlx.spaces.matrix import MatrixSpace
from dlx.spaces.space import Filter, Predicate, Solution, Space, Symmetries
from dlx.spaces.stated import StatedSpace

__all__ = [
    "Array",
    "Contender",
    "Contest",
    "Filter",
    "MatrixSpace",
    "Predicate",
    "Request",
    "Searchable",
    "Solution",
    "Space",
    "SpaceAttempt",
    "StatedSpace",
    "Symmetries",
    "Task",
    "Verb",
    "Way",
    "conjugacy_classes",
]
