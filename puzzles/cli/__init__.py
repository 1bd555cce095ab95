"""The `dlx` command. Its process is set up here, because that must come before numpy is imported."""

import gc
import os

# OpenBLAS would start a busy thread for each core, and no command multiplies large matrices.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(200_000)  # more objects than the imports make, among which there is hardly any garbage

from puzzles.cli.entry import main as main  # noqa: E402
