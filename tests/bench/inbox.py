"""What a statement of 10,000 rows costs beside one of 1,000: `python -m tests.bench.inbox`."""

import random
import resource
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from assistant.commands.money import ME, Share
from assistant.commands.rules import Rule, SplitLike, TeachRule
from assistant.conversation.assistant import Assistant
from assistant.conversation.reviewing import accept_sure
from assistant.conversation.suggestions import review
from assistant.errors import BadInput
from assistant.exchange.importing import import_file
from assistant.settings import load_settings

SHOPS = ("SAFEWAY #{}", "SQ *LANTERN COFFEE {}", "SHELL OIL {}", "TST* NOODLE HOUSE {}", "ZORBA {}", "UBER *TRIP {}")


def write(path, count):
    chance = random.Random(1)
    rows = (
        f"{date(2020, 1, 1) + timedelta(at // 5)},{chance.choice(SHOPS).format(chance.randint(100, 999))},"
        f"-{chance.randint(100, 9000) / 100:.2f}"
        for at in range(count)
    )
    path.write_text("\n".join(["Date,Description,Amount", *rows]))
    return path


def measure(count):
    with tempfile.TemporaryDirectory() as home, Assistant(load_settings(home=Path(home))) as quipu:
        split = SplitLike((Share(ME), Share("Sam")))
        quipu.run(TeachRule(Rule("Split groceries with Sam", split, "groceries", "groceries")))
        path, before = write(Path(home) / "card.csv", count), _peak_mb()
        steps = {
            "import": lambda: import_file(quipu, path),
            "again": lambda: import_file(quipu, path),
            "list": lambda: quipu.read(review),
            "accept": lambda: accept_sure(quipu),
        }
        for name, step in steps.items():
            began = time.process_time()
            try:
                step()
            except BadInput:
                print(f"{count:,} rows: refused in {time.process_time() - began:.2f} s")
                return
            print(f"{count:,} rows: {name} {time.process_time() - began:.2f} s, peak {_peak_mb() - before:+.0f} MB")


def _peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    if sys.argv[1:]:
        measure(int(sys.argv[1]))
    else:
        for size in (1_000, 10_000, 200_000):
            subprocess.run([sys.executable, "-m", "tests.bench.inbox", str(size)], check=True)
