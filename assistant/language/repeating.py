"""Turns that set up a bill that comes round again."""

from dataclasses import replace
from datetime import date
from typing import Literal, cast

from dateutil.relativedelta import relativedelta

from assistant.commands import Command
from assistant.commands.household import Repeat
from assistant.commands.money import Expense
from assistant.language.doubts import Doubt
from assistant.language.entries import read_entries
from assistant.language.lexicon import table
from assistant.language.patterns import Finding
from assistant.language.reading import Said


def read_repeating(said: Said) -> tuple[Command, ...] | None:
    """Without a due day or a word such as "recurring", "rent is 1800 a month" is just a fact."""
    if not said.of_kind("number"):
        return None
    findings = {finding.role: finding for finding in said.afresh().book("repeating").claim()}
    rhythm, due = findings.get("rhythm"), findings.get("due")
    if not rhythm or not (due or "set_up" in findings or "day" in rhythm.slots) or said.says("cues", "has_paid"):
        return None
    rest = said.part([mark for mark in said.marks if not mark.role])
    commands = read_entries(rest, supposing=True)
    if not commands or len(commands) > 1 or not isinstance(expense := commands[0], Expense):
        return None
    unit, every = table("dates")["rhythms"][rhythm.slots["unit"][0].word.removesuffix("s")]
    every *= int(count.value) if (count := rhythm.value("count")) else 2 if "other" in rhythm.slots else 1
    today = said.context.today
    first, day = _first_due(due or rhythm, today, findings.get("starting"))
    until = findings["until"].value("date").upcoming(today).end if "until" in findings else None
    return (
        Repeat(
            replace(expense, day=None), first, cast(Literal["day", "week", "month", "year"], unit), every, day, until
        ),
    )


def _first_due(finding: Finding, today: date, starting: Finding | None) -> tuple[date, int | None]:
    start = starting.value("date").upcoming(today).start if starting else today
    mark = finding.one("day")
    if mark is None:
        if starting is None:
            raise Doubt("When is it next due?", "due")
        return start, None
    if mark.kind == "date" and not any(map(str.isdigit, mark.word)) and mark.word.split()[0] != "the":
        return mark.value.upcoming(start).start, None
    if mark.kind == "date" and mark.value.again == relativedelta(years=1):
        return mark.value.upcoming(start).start, None
    day = mark.value.start.day if mark.kind == "date" else mark.value if mark.kind == "ordinal" else 31
    first = start + relativedelta(day=day)
    return (first if first >= start else start + relativedelta(months=1, day=day)), min(day, 31)
