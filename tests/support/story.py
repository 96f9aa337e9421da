"""The first-run story, with a new process for each sentence."""

import csv

from tests.support.command_line import quipu_json, quipu_process

SENTENCES = [
    "Always split rent three ways with Sam and Priya",
    "Remember that Priya is allergic to peanuts",
    "I paid the landlord eighteen hundred dollars",
    "What is Priya allergic to?",
]


def live_the_story(turns, folder, **options):
    """`turns` holds the arguments to `quipu say` for each of the sentences."""
    options["cwd"] = folder
    rule, fact, rent, question = (quipu_json("say", *turn, **options) for turn in turns)
    assert [(turn["status"], turn["entries"]) for turn in (rule, fact, question)] == [("done", [])] * 3
    assert rent["entries"][0]["shares"] == {"me": "600.00", "Sam": "600.00", "Priya": "600.00"}
    assert "Sam and Priya each owe you $600.00" in rent["reply"]
    assert "procedural" in [memory["kind"] for memory in rent["recalled"]]
    assert "peanuts" in question["reply"]
    assert quipu_json("balances", **options) == {"USD": {"me": "1200.00", "Priya": "-600.00", "Sam": "-600.00"}}
    assert quipu_process("export", "ledger.csv", **options).returncode == 0
    _, row = csv.reader((folder / "ledger.csv").read_text(encoding="utf-8-sig").splitlines())
    assert "1800.00" in row
    assert quipu_process("check", **options).returncode == 0
