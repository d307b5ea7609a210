"""Measurements of speed and quality. Each module says how to run it."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the `matome` command does
