"""Commands that sum up and compare spending."""

import calendar
import re
from datetime import date
from typing import Annotated, Literal

import typer

from assistant.errors import BadInput
from ui.cli import forms
from ui.cli.common import AsJson
from ui.cli.forms import Category, From, Group, In, Quotes, To

app = typer.Typer()

Subject = Annotated[str | None, typer.Option("--on", metavar="WORDS", help="Only entries with these words.")]
Whose = Annotated[str, typer.Option(metavar="NAME", help='Whose share: a name, "me" or "everyone".')]


@app.command()
def summary(
    period: Annotated[
        str | None, typer.Argument(help="As 2026-03 or 2026. Left out, this month or the whole group.")
    ] = None,
    group: Group = None,
    into: In = None,
    rates: Quotes = None,
    as_json: AsJson = False,
) -> None:
    """Sum up a month, a year or a trip."""
    from assistant.commands.reports import Search, ShowSummary
    from assistant.conversation.handlers import summaries

    def wanted(today: date) -> Search:
        start, end = _days(period or f"{today:%Y-%m}") if period or not group else (None, None)
        return Search(start=start, end=end, group=group)

    forms.ask(
        lambda view: ShowSummary(wanted(view.today), forms.shown_in(into, rates)),
        summaries.show_summary,
        as_json=as_json,
    )


@app.command()
def compare(
    periods: Annotated[list[str], typer.Argument(metavar="PERIOD...", help="Two or more, as 2026-03 or 2026.")],
    subject: Subject = None,
    category: Category = None,
    person: Whose = "me",
    into: In = None,
    rates: Quotes = None,
    as_json: AsJson = False,
) -> None:
    """Compare spending between months or years."""
    from assistant.commands.reports import Compare
    from assistant.conversation.handlers import summaries

    searches = tuple(forms.search(subject, category, str(a), str(b), None) for a, b in map(_days, periods))
    forms.ask(
        lambda _: Compare(searches, _whose(person), forms.shown_in(into, rates)), summaries.compare, as_json=as_json
    )


@app.command()
def average(
    per: Annotated[Literal["day", "week", "month", "year", "expense"], typer.Option(help="What it is for.")] = "month",
    subject: Subject = None,
    category: Category = None,
    start: From = None,
    end: To = None,
    group: Group = None,
    person: Whose = "me",
    into: In = None,
    rates: Quotes = None,
    as_json: AsJson = False,
) -> None:
    """Average spending."""
    from assistant.commands.reports import ShowAverage
    from assistant.conversation.handlers import summaries

    search, unit = forms.search(subject, category, start, end, group), None if per == "expense" else per
    forms.ask(
        lambda _: ShowAverage(search, _whose(person), unit, forms.shown_in(into, rates)),
        summaries.show_average,
        as_json=as_json,
    )


@app.command()
def turn(
    others: Annotated[list[str] | None, typer.Argument(metavar="NAME...", help="Between you and these people.")] = None,
    subject: Subject = None,
    category: Category = None,
    group: Group = None,
    as_json: AsJson = False,
) -> None:
    """Whose turn it is to pay."""
    from assistant.commands.money import ME
    from assistant.commands.reports import ShowTurn
    from assistant.conversation.handlers import summaries

    search = forms.search(subject, category, None, None, group)
    forms.ask(lambda _: ShowTurn(search, (ME, *others) if others else ()), summaries.show_turn, as_json=as_json)


def _whose(person: str) -> str | None:
    return None if person == "everyone" else person


def _days(period: str) -> tuple[date, date]:
    if not (found := re.fullmatch(r"([12]\d{3})(?:-(0?[1-9]|1[0-2]))?", period)):
        raise BadInput(f"{period[:30]!r} is not a month such as 2026-03, or a year.")
    year, first, last = int(found[1]), int(found[2] or 1), int(found[2] or 12)
    return date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1])
