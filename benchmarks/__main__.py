"""Run every benchmark, each in a process of its own."""

import subprocess
import sys

for name in "accuracy", "h13", "speed", "large", "sensors", "saw", "loop", "browser":
    print(f"\n# {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
