"""Questions about the ledger that the command line answers without a turn."""

import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from shlex import split

import pytest
from typer.testing import CliRunner

from assistant.commands.household import Move, NamePeople, Repeat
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


@pytest.fixture
def _rent_due(quipu, clock, _dinner):
    clock.now = datetime.now(UTC) - timedelta(days=2)
    rent = Expense("rent", Decimal(100), shares=(Share(ME), Share("Sam")))
    quipu.run(Repeat(rent, quipu.today() + timedelta(days=1), "month"))


@pytest.mark.usefixtures("_rent_due")
def test_a_bill_that_is_due_is_posted_first():
    assert run("plan").endswith("Sam pays you $80.00.")


@pytest.mark.usefixtures("_rent_due")
def test_figures_that_leave_out_a_due_bill_say_so_beside_the_result():
    note = "Due, and not counted yet: rent. Run `quipu bills post`.\n"
    for line in ("balances", "statement Sam", "spending", "budgets", "share Sam"):
        ran = CliRunner().invoke(cli, split(line), catch_exceptions=False)
        assert (ran.exit_code, ran.stderr) == (0, note)
    assert json.loads(run("balances --json")) == {"USD": {"me": "30.00", "Sam": "-30.00"}}
    run("bills post")
    assert run("balances").split() == ["me", "$80.00", "is", "owed", "Sam", "-$80.00", "owes"]


def test_a_move_whose_day_has_come_is_announced_once(quipu, clock):
    clock.now = datetime.now(UTC) - timedelta(days=2)
    quipu.run(NamePeople("roommates", ("Sam", "Priya")))
    quipu.run(Move(leaving=("Sam",), day=quipu.today() + timedelta(days=1)))
    assert "Final statement for Sam" in run("plan")
    assert run("plan") == "Sam pays you $30.00."
