"""Sharing the time among several attempts at one job.

An `Attempt` reports facts about itself, an `Account` records what it has cost, `policy` decides whose turn
it is, and the `Scheduler` gives the turns.
"""

from dlx.scheduling.attempt import Attempt, Kind, Stage
from dlx.scheduling.policy import Job
from dlx.scheduling.retrying import Retrying
from dlx.scheduling.scheduler import Scheduler

__all__ = ["Attempt", "Job", "Kind", "Retrying", "Scheduler", "Stage"]
