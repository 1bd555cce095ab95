"""The folders that tests read from."""

from pathlib import Path

SUPPORT = Path(__file__).parent
STORED_FILES = SUPPORT.parent / "stored"  # written by earlier releases
ROOT = SUPPORT.parents[1]
