"""Every command that only reads, and a small household that gives each of them something to read."""

from datetime import timedelta
from shlex import split

from typer.testing import CliRunner

from assistant import Assistant, load_settings
from ui.cli import cli

# ID stands for an entry's.
OF_THE_LEDGER = [
    "balances",
    "entries",
    "spending",
    "statement Sam",
    "plan",
    "plan --json",
    "summary",
    "compare 2025 2026",
    "average",
    "turn",
    "rate",
    "couple",
    "reminders",
    "budgets",
    "payto",
    "share",
    "export -",
    "household",
    "events",
    "status",
    "config",
    "paths",
    "--help",
]
OF_MEMORY_TOO = [
    "people",
    "groups",
    "bills",
    "bills unpaid",
    "explain ID",
    "why ID",
    "inbox --json",
    "memory list",
    "memory history roommates",
    "memory conflicts",
    "memory stats",
    "approvals",
    "mcp token",
    "mcp config",
    "check",
]
READ_ONLY = OF_THE_LEDGER + OF_MEMORY_TOO


def furnish(home):
    """Returns the id of an entry that a rule shaped."""
    with Assistant(load_settings(home=home, large_models=False)) as quipu:
        today = quipu.today()
        quipu.turn("Sam and Priya are my roommates")
        quipu.turn("Always split groceries with my roommates")
        [entry] = quipu.turn("I paid 90 for groceries").entries
    (home / "card.csv").write_text(f"Date,Description,Amount\n{today},WHOLE FOODS MARKET,-42.10\n", encoding="utf-8")
    for line in (
        "add dinner 60 --with Sam",
        "bills add rent 1500 --with Sam --with Priya",
        "groups start Lisbon Sam",
        "budget 400 groceries",
        f"remind 'call the plumber' --date {today + timedelta(days=7)}",
        f"import '{home / 'card.csv'}' --purchases negative",
    ):
        ran = CliRunner().invoke(cli, split(line), env={"QUIPU_HOME": str(home)}, catch_exceptions=False)
        assert ran.exit_code == 0, ran.output
    return entry.id
