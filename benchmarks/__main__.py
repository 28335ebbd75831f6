"""Run every benchmark, each in a process of its own."""

import subprocess
import sys

NAMES = "accuracy h13 speed large sensors saw loop browser everywhere limits team crashes"

for name in NAMES.split():
    print(f"\n# {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
