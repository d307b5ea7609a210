"""Runs every speed benchmark, each in a process of its own: `python -m benchmarks DATA`."""

import subprocess
import sys

for name in ("engine", "solver", "methods", "files", "slack", "discord_bot", "schedules"):
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", sys.argv[1]], check=True)
