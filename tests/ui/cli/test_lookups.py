"""Questions about the ledger that the command line answers without a turn."""

import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from shlex import split

import pytest
from typer.testing import CliRunner

from assistant.commands.household import Repeat
from assistant.commands.money import ME, Expense, Share
from assistant.commands.reminders import Remind
from ui.cli import cli


def run(line):
    return CliRunner().invoke(cli, split(line), catch_exceptions=False).output.strip()


@pytest.fixture(autouse=True)
def _dinner(engine):
    run("add dinner 60 --with Sam")


def test_it_says_what_a_turn_would_and_writes_nothing(quipu):
    run("add taxi 20 --with Sam --currency EUR")
    lines = ["summary --in USD --rate EUR=1.10", "average", "turn", "compare 2025 2026"]
    by_a_turn = [json.loads(run(f"{line} --json"))["reply"] for line in lines]
    before = quipu.read(lambda view: view.version())
    assert [run(line) for line in lines] == by_a_turn
    assert [run(line) for line in ("people", "bills")] == ["I know Sam.", "There are no recurring bills."]
    assert quipu.read(lambda view: view.version()) == before


def test_a_reminder_that_is_due_is_said_once(quipu, clock):
    clock.now = datetime.now(UTC) - timedelta(days=2)
    quipu.run(Remind("call the plumber", quipu.today() + timedelta(days=1)))
    assert "call the plumber" in run("plan")
    assert run("plan") == "Sam pays you $30.00."


def test_a_bill_that_is_due_is_posted_first(quipu, clock):
    clock.now = datetime.now(UTC) - timedelta(days=2)
    rent = Expense("rent", Decimal(100), shares=(Share(ME), Share("Sam")))
    quipu.run(Repeat(rent, quipu.today() + timedelta(days=1), "month"))
    assert run("plan").endswith("Sam pays you $80.00.")
