"""Kills a PostgreSQL primary under load and promotes its standby, many times. Run: python -m tests.bench.failover"""

import os
import statistics
import sys
import tempfile

from assistant.providers.minilm import MiniLM
from tests.support.failover import fail_over

KILLS, CLIENTS = 10, 6


def main():
    embedder, outcomes = MiniLM(), []
    with tempfile.TemporaryDirectory() as home:
        os.environ["QUIPU_HOME"] = home
        for _ in range(KILLS):
            outcomes.append(fail_over(embedder, clients=CLIENTS, turns_each_side=15))
            print(outcomes[-1], flush=True)
    acknowledged, lost, doubled = (
        sum(getattr(o, name) for o in outcomes) for name in ("acknowledged", "lost", "doubled")
    )
    pauses = [outcome.pause_s for outcome in outcomes]
    print(f"{KILLS} kills, {CLIENTS} clients: {acknowledged:,} turns acknowledged, {lost} lost, {doubled} doubled.")
    print(f"Writing resumed after {statistics.median(pauses):.1f} s (median), {max(pauses):.1f} s at worst.")
    sys.exit(bool(lost or doubled or not all(outcome.balanced for outcome in outcomes)))


if __name__ == "__main__":
    main()
