"""Commands for recurring bills."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ui.cli import completion, forms
from ui.cli.common import AsJson, open_assistant, parse_day
from ui.cli.forms import (
    Amount,
    Category,
    Currency,
    Day,
    Description,
    From,
    Payers,
    Person,
    Shares,
    To,
    With,
    code,
    number,
    run,
)

if TYPE_CHECKING:
    from assistant.commands import Command
    from assistant.store.change import View

app, bills = typer.Typer(), typer.Typer()
app.add_typer(bills, name="bills", invoke_without_command=True)

Since = Annotated[str | None, typer.Option("--from", metavar="DATE", help="The first day. The default is today.")]


@bills.callback()
def list_bills(context: typer.Context) -> None:
    """List or change recurring bills, and see who has paid."""
    from assistant.commands.reports import ShowList
    from assistant.conversation.outcome import Outcome
    from assistant.conversation.replies.bills import bills_in_words

    if context.invoked_subcommand is None:
        forms.ask(lambda _: ShowList("bills"), lambda _, view: Outcome(bills_in_words(view)))


@bills.command()
def add(
    description: Description,
    amount: Amount,
    first: Annotated[str | None, typer.Option(metavar="DATE", help="The first due date. The default is today.")] = None,
    unit: Annotated[Literal["day", "week", "month", "year"], typer.Option(help="What --every counts.")] = "month",
    every: Annotated[int, typer.Option(metavar="N", help="How many units apart.")] = 1,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="The last day on which it can be due.")] = None,
    others: With = None,
    shares: Shares = None,
    payers: Payers = None,
    currency: Currency = None,
    category: Category = None,
    as_json: AsJson = False,
    payments: Annotated[int | None, typer.Option(metavar="N", help="How many payments in all.")] = None,
) -> None:
    """Post a bill on each due date."""
    from assistant.commands.household import Repeat
    from assistant.commands.money import Expense

    expense = Expense(description, number(amount), currency=code(currency), category=category and category.casefold())
    expense = forms.with_people(expense, others, shares, payers)

    def build(view: View) -> Command:
        repeat = Repeat(expense, parse_day(first) or view.today, unit, every, until=parse_day(until), payments=payments)
        return forms.completed(view, repeat)

    run(build, as_json=as_json)


@bills.command()
def change(
    description: Description,
    amount: Annotated[str | None, typer.Option("--amount", metavar="AMOUNT", help="The new price.")] = None,
    start: Since = None,
    others: With = None,
    shares: Shares = None,
    payers: Payers = None,
    currency: Currency = None,
    as_json: AsJson = False,
) -> None:
    """Give a bill a new price, payer or parts from a date."""
    from assistant.commands.bills import ChangeBill
    from assistant.commands.money import Expense

    people = forms.with_people(Expense(), others, shares, payers)
    price = None if amount is None else number(amount)
    command = ChangeBill(description, parse_day(start), price, code(currency), people.payers, people.shares)
    run(lambda _: command, as_json=as_json)


@bills.command()
def skip(
    description: Description,
    times: Annotated[int, typer.Option(metavar="N", help="How many payments.")] = 1,
    start: Since = None,
) -> None:
    """Skip the next payment, or several."""
    from assistant.commands.bills import PauseBill

    run(lambda _: PauseBill(description, parse_day(start), times=times), as_json=False)


@bills.command()
def pause(description: Description, start: Since = None, end: To = None) -> None:
    """Post nothing up to a day, or until the bill is resumed."""
    from assistant.commands.bills import PauseBill

    run(lambda _: PauseBill(description, parse_day(start), parse_day(end)), as_json=False)


@bills.command()
def resume(description: Description, start: Since = None) -> None:
    """Post a paused or skipped bill again."""
    from assistant.commands.bills import ResumeBill

    run(lambda _: ResumeBill(description, parse_day(start)), as_json=False)


@bills.command()
def stop(
    description: str,
    after: Annotated[str | None, typer.Option(metavar="DATE", help="The last day on which it can be due.")] = None,
) -> None:
    """Stop a recurring bill. What it has posted up to that day stays."""
    from assistant.commands.household import StopRepeating

    run(lambda _: StopRepeating(description, after=parse_day(after)), as_json=False)


@bills.command()
def unpaid(
    description: Annotated[str, typer.Argument(help="Left out, every recurring bill.", show_default=False)] = "",
    person: Annotated[str | None, typer.Option(metavar="NAME", autocompletion=completion.people)] = None,
    start: From = None,
    end: To = None,
) -> None:
    """Say who has not paid their share of a bill, recurring or not."""
    from assistant.commands.reports import ShowUnpaid
    from assistant.conversation.handlers.unpaid import show_unpaid

    forms.ask(lambda _: ShowUnpaid(forms.search(description, None, start, end, None, person)), show_unpaid)


@bills.command()
def paid(description: Description, person: Person, day: Day = None, as_json: AsJson = False) -> None:
    """Record that someone paid their share of the latest such bill."""
    from assistant.commands.bills import PayShare

    run(lambda _: PayShare(person, description, day=parse_day(day)), as_json=as_json)


@bills.command()
def post(
    yes: Annotated[
        bool, typer.Option("--yes", help="Post them even if the date has jumped by most of a year.")
    ] = False,
) -> None:
    """Post the bills that have fallen due, as any turn would."""
    from assistant.commands.bills import PostBills
    from assistant.ledger.recurring import recurring_bills
    from assistant.text import listed

    with open_assistant() as assistant:
        result = assistant.run(PostBills()) if yes else assistant.catch_up()
        held = assistant.read(lambda view: [bill.name for bill in recurring_bills(view) if bill.asked_on])
    waiting = f"Held back for an answer: {listed(held)}. See `quipu bills`." if held else "No bill is due."
    print(result.reply if result else waiting)
