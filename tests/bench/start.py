"""How long read-only commands take, against importing the libraries that they cannot do without.

    python -m tests.bench.start [ROUNDS [COMMAND...]]

Whole processes with bytecode cached, the least of several rounds, in processor time and by the clock.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from tests.support.read_only import READ_ONLY, furnish

FLOOR = ["-c", "import numpy, pydantic, typer, apsw"]
QUIPU = ["-c", "from ui.start import main; main()"]
# These look like the others, but load a model or record a turn.
APART = ["memory search roommates", "insights", "summary --json"]


def seconds(arguments, env):
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime, time.perf_counter()

    before = spent()
    subprocess.run([sys.executable, *arguments], env=env, check=True, capture_output=True)
    return [after - earlier for after, earlier in zip(spent(), before, strict=True)]


if __name__ == "__main__":
    rounds, commands = int(sys.argv[1]) if sys.argv[1:] else 5, sys.argv[2:] or READ_ONLY + APART
    with tempfile.TemporaryDirectory() as scratch:
        entry = furnish(home := Path(scratch, "home"))
        env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        # Without the second, numpy starts a thread for each core, and the floor would depend on how many there are.
        env |= {"QUIPU_HOME": str(home), "OPENBLAS_NUM_THREADS": "1"}
        env.setdefault("PYTHONPYCACHEPREFIX", str(Path(scratch, "bytecode")))
        taken = defaultdict(list)
        for _ in range(rounds + 1):  # One more than was asked for, since the first writes the bytecode.
            for place, line in enumerate(commands):
                if place % 6 == 0:  # Often enough to see the machine at its quietest.
                    taken["the floor"].append(seconds(FLOOR, env))
                taken[line].append(seconds([*QUIPU, *line.replace("ID", entry).split()], env))
    least = {name: [min(times) for times in zip(*runs, strict=True)] for name, runs in taken.items()}
    print(f"{'':26}{'processor':17}clock")
    for name, times in least.items():
        figures = (f"{took:.3f} s  {took / floor:.2f}x" for took, floor in zip(times, least["the floor"], strict=True))
        print(f"{name:26}{'   '.join(figures)}{'   (not read-only, or a model)' * (name in APART)}")
