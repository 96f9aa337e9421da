"""How often memory answers, on the blocks kept out of the judge's training: `python -m tests.bench.answers`."""

import argparse
import random
import shutil
import time
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from assistant.commands.memory import Recall, Remember
from assistant.conversation.assistant import Assistant
from assistant.memory.semantic import write_facts
from assistant.providers.judge import TrainedJudge
from assistant.providers.minilm import MiniLM
from assistant.settings import load_settings
from assistant.store.vectors import Vectors
from tests.training.judge_examples import read_blocks

NOON = datetime(2026, 3, 18, 12, tzinfo=UTC)
EMBEDDER = MiniLM()


class Timed:
    """Adds up the wall time that a judge takes."""

    def __init__(self, judge):
        self.judge, self.seconds = judge, 0.0

    def weigh(self, question, statements, *, download):
        started = time.perf_counter()
        verdict = self.judge.weigh(question, statements, download=download)
        self.seconds += time.perf_counter() - started
        return verdict


def fill(home, statements):
    """Told a month earlier, and without the judge, so that all of them stand."""
    vectors = Vectors(EMBEDDER)
    with Assistant(load_settings(home=home, large_models=False), embedder=EMBEDDER, clock=lambda: NOON) as quipu:
        for text in statements:
            quipu.change(partial(write_facts, text=text), at=NOON - timedelta(days=30), vectors=vectors)


@contextmanager
def copy_of(home):
    with TemporaryDirectory() as scratch:
        shutil.copytree(home, scratch, dirs_exist_ok=True)
        with Assistant(load_settings(home=Path(scratch)), embedder=EMBEDDER, clock=lambda: NOON) as quipu:
            quipu.judge = Timed(quipu.judge)
            yield quipu


def verdicts(quipu, block, seconds):
    """As in check-facts, an answer may bring one other statement with it, such as an earlier version."""
    told = [set(quipu.run(Remember(text), words=text).used) for text in block.statements]
    for number, (question, answers) in enumerate(block.questions):
        quipu.judge.seconds = 0.0
        result = quipu.run(Recall(question), words=question, channel=f"question {number}")
        seconds.append(quipu.judge.seconds)
        right = any(n and told[n - 1].intersection(result.used) for n in answers)
        right = right and len(result.used) <= len(answers) + 1
        yield ("answered" if right else "false") if result.status == "done" else "quoted" if right else "declined"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--among", type=int, default=0, help="how many other blocks' statements the user has told")
    parser.add_argument("--blocks", type=int, help="how many of the held-out blocks to use, for a quick run")
    options, blocks = parser.parse_args(), read_blocks(composed=0)
    others = sorted({text for block in blocks if not block.held_out for text in block.statements})
    held_out, count, seconds = [block for block in blocks if block.held_out], Counter(), []
    held_out = random.Random(0).sample(held_out, options.blocks or len(held_out))
    TrainedJudge().weigh("", ["Loading the model is not part of a question's time"], download=True)
    with TemporaryDirectory() as home:
        fill(Path(home), random.Random(0).sample(others, options.among))
        for block in held_out:
            with copy_of(home) as quipu:
                count.update(verdicts(quipu, block, seconds))
    answerable = sum(answers != (0,) for block in held_out for _, answers in block.questions)
    found = count["answered"] + count["quoted"]
    print(f"of {answerable} answerable, {count['answered'] / answerable:.0%} answered, {found / answerable:.0%} found")
    print(f"of all {count.total()}, {count['false'] / count.total():.1%} false")
    median, slow, slowest = (1000 * each for each in np.percentile(seconds, [50, 95, 100]))
    print(f"the judge adds {median:.0f} ms (median), {slow:.0f} ms (95th percentile), {slowest:.0f} ms at most")


if __name__ == "__main__":
    main()
