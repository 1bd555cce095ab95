"""What every search shares: settings, progress, threads, checkpoints and clusters."""

from dlx.memory import OutOfMemory, too_large
from dlx.runtime.failures import LayerLost, Refusal
from dlx.runtime.run import Run
from dlx.runtime.settings import UpTo
from dlx.runtime.state import BurnsideTerm, QuestionState, Shares, Snapshot, StreamedRows, Tally, WeightedTask
from dlx.runtime.threads import Metered, Steps, ThreadGroup, finished, run_all
from dlx.runtime.tuning import TUNING
