"""`python -m bench [NAME ...]` prints the tables of docs/performance.md."""

import subprocess
import sys
from importlib import import_module

NAMES = (
    "start",
    "weight",
    "interaction",
    "explore",
    "programs",
    "reexecution",
    "playground",
    "inspect",
)

if not sys.argv[1:]:
    # A process of its own for each, because a child's peak memory counts its parent's.
    for name in NAMES:
        subprocess.run([sys.executable, "-m", "bench", name], check=True)
for name in sys.argv[1:]:
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name!r}. Choose from {', '.join(NAMES)}.")
    rows = import_module(f"bench.{name}").measure()
    for row in [(name.capitalize(), "Result", "Target"), ("---",) * 3, *rows]:
        print(f"| {' | '.join(row)} |")
    print(flush=True)
