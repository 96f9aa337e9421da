"""Kills `quipu chat` in the middle of its writing, again and again, and then counts what is in the ledger."""

import json
import random
import subprocess
import time
from collections import Counter
from dataclasses import dataclass

from tests.support.command_line import QUIPU, quipu_json, quipu_process

_AHEAD = 30  # Turns waiting in the pipe, so that the process is never idle when it is killed.


@dataclass
class Tally:
    acknowledged: int
    unacknowledged: int  # Committed, but killed before saying so. Their keys made the repeat harmless.
    lost: int
    doubled: int
    check_passed: bool


def kill_while_writing(rounds, seed=0):
    """Uses the database that the environment names. Turn N is for N dollars, and is sent again until answered."""
    chance, acknowledged, unacknowledged = random.Random(seed), {}, 0
    for _ in range(rounds):
        process = subprocess.Popen([QUIPU, "chat", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        first = len(acknowledged) + 1
        process.stdin.writelines(_line(n) for n in range(first, first + _AHEAD))
        process.stdin.flush()
        answers = [process.stdout.readline() for _ in range(3)]
        # The next turn will be much like the last, so the kill is aimed at its commit, or just past it.
        timings = json.loads(answers[-1])["timings_ms"]
        time.sleep((timings["total"] - timings.get("commit", 0) * chance.uniform(-0.2, 1)) / 1000)
        process.kill()
        with process:
            answers += process.stdout.readlines()  # `communicate` would skip what `readline` has buffered.
        turns = [json.loads(answer) for answer in answers if answer.endswith("\n")]
        unacknowledged += turns[0]["timings_ms"]["total"] == 0
        acknowledged |= {n: turn["entries"][0]["id"] for n, turn in enumerate(turns, first)}
    entries = quipu_json("entries", "--all", "--limit", 10_000)
    return Tally(
        acknowledged=len(acknowledged),
        unacknowledged=unacknowledged,
        lost=len(set(acknowledged.values()) - {entry["id"] for entry in entries}),
        doubled=sum(times - 1 for times in Counter(entry["amount"] for entry in entries).values()),
        check_passed=quipu_process("check").returncode == 0,
    )


def _line(number):
    return json.dumps({"text": f"I paid ${number}.00 for dinner with Sam", "key": f"turn {number}"}) + "\n"
