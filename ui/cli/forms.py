"""Reading the ledger's commands from options, for scripts that would rather not use sentences."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from assistant.errors import BadInput
from ui.cli import completion
from ui.cli.common import open_assistant, open_session, parse_day, print_json

if TYPE_CHECKING:
    from assistant.commands import Command
    from assistant.commands.currencies import Exchange
    from assistant.commands.money import Days, Expense, Extra, Item, Rate, Share
    from assistant.commands.reports import Search
    from assistant.conversation.outcome import Outcome
    from assistant.store.change import View

Asked = TypeVar("Asked", bound="Command")

Description = Annotated[str, typer.Argument(help="What it is for, such as dinner.")]
Amount = Annotated[str, typer.Argument(help="A number such as 12.50.")]
Currency = Annotated[str | None, typer.Option(metavar="CODE", help="A code such as EUR.")]
Day = Annotated[str | None, typer.Option("--date", metavar="DATE", help="As 2026-03-18. The default is today.")]
From = Annotated[str | None, typer.Option("--from", metavar="DATE", help="The first day, as 2026-03-01.")]
To = Annotated[str | None, typer.Option("--to", metavar="DATE", help="The last day.")]
Group = Annotated[str | None, typer.Option(metavar="NAME", help="A group or trip.", autocompletion=completion.groups)]
Category = Annotated[str | None, typer.Option(metavar="NAME", help="A category, one of your own included.")]
Person = Annotated[str, typer.Argument(help='A name, or "me".', autocompletion=completion.people)]
EntryId = Annotated[str, typer.Argument(metavar="ID", help="An entry's id, or its first characters.")]
Yes = Annotated[bool, typer.Option("--yes", help="Record it even if it is a repeat, or over your limit.")]
With = Annotated[
    list[str] | None,
    typer.Option(
        "--with", metavar="NAME", help="Share it equally with you and this person.", autocompletion=completion.people
    ),
]
Shares = Annotated[
    list[str] | None,
    typer.Option(
        "--share",
        metavar="PART",
        help="Name every sharer: Sam, Sam=18, Sam=60% or Sam=2x.",
        autocompletion=completion.people,
    ),
]
Payers = Annotated[
    list[str] | None,
    typer.Option(
        "--paid-by", metavar="NAME", help="Sam, or Sam=30 for one of several payers.", autocompletion=completion.people
    ),
]
Convert = Annotated[
    str | None, typer.Option("--rate", metavar="RATE", help="Book it in another currency: USD=1.10 for each unit paid.")
]
Note = Annotated[str | None, typer.Option(metavar="WORDS", help="A note to keep with the entry.")]
In = Annotated[str | None, typer.Option("--in", metavar="CODE", help="Show every figure in this currency.")]
Quotes = Annotated[
    list[str] | None,
    typer.Option(
        "--rate", metavar="RATE", help="EUR=1.10 for one euro, or JPY=1/150. The default is the reference rate."
    ),
]


def complete_person(typed: str) -> list[str]:
    """Its name in version 0.1.0."""
    return completion.people(typed)


def run(build: Callable[[View], Command], *, as_json: bool, yes: bool = False) -> None:
    """Carry out one command as a turn. A question that it raises can be answered with `quipu say`."""
    from assistant.commands.context import CONFIRM, RATE
    from assistant.commands.dialogue import Confirm

    with open_assistant() as assistant:
        result = assistant.run(assistant.read(build))
        if yes and (question := assistant.question()) and question.kind in (CONFIRM, RATE):
            result = assistant.run(Confirm())
    if result.status == "declined":
        raise BadInput(result.reply)
    print_json(result.to_json()) if as_json else print(result.reply)


def ask(build: Callable[[View], Asked], answer: Callable[[Asked, View], Outcome], *, as_json: bool = False) -> None:
    """Like `run`, for a command that only reads. It is a turn only if it must be, as it must for a turn's JSON."""
    from assistant.conversation.lookups import look_up

    if not as_json:
        with open_session() as session:
            reply = session.read(lambda view: look_up(view, lambda: answer(build(view), view)))
        if reply is not None:
            return print(reply)
    return run(build, as_json=as_json)


def number(text: str) -> Decimal:
    if not re.fullmatch(r"-?(\d{1,30}|\d{1,3}(,\d{3}){1,9})(\.\d{1,12})?", text.strip()):
        raise BadInput(f"{text[:30]!r} is not a number such as 1234.50.")
    return Decimal(text.replace(",", ""))


def code(currency: str | None) -> str | None:
    from assistant.money import currency_code

    return currency and currency_code(currency)


def days(text: str | None) -> Days | None:
    from assistant.commands.money import Days

    first, last = (parse_day(end) for end in (text or "").partition("..")[::2])
    if text and not (first and last and first <= last):
        raise BadInput(f"{text[:40]!r} is not a period such as 2026-02-01..2026-02-28.")
    return Days(first, last) if first and last else None


def rate(text: str | None) -> Rate | None:
    from assistant.commands.money import Rate
    from assistant.money import currency_code

    currency, _, figure = (text or "").partition("=")
    return Rate(currency_code(currency), Fraction(number(figure))) if text else None


def exchange(into: str, rates: list[str] | None) -> Exchange:
    from assistant.commands.currencies import Exchange, Quote
    from assistant.money import currency_code

    quotes = []
    for text in rates or []:
        if not (found := re.fullmatch(r"(\w+)=([^/]+)(?:/(.*[1-9].*))?", text.strip())):
            raise BadInput(f"{text[:30]!r} is not a rate such as EUR=1.10 or JPY=1/150.")
        figure = Fraction(number(found[2])) / Fraction(number(found[3] or "1"))
        quotes.append(Quote(currency_code(found[1]), currency_code(into), figure))
    return Exchange(currency_code(into), tuple(quotes))


def shown_in(into: str | None, rates: list[str] | None) -> Exchange | None:
    if rates and not into:
        raise BadInput("A rate needs the currency to show figures in, as in: --in USD.")
    return exchange(into, rates) if into else None


def item(text: str) -> Item:
    from assistant.commands.money import Item

    priced, _, names = text.rpartition("=")
    description, _, price = priced.strip().rpartition(" ")
    if not (price and names):
        raise BadInput(f'{text[:30]!r} is not an item such as 12.50=Sam,me or "wine 30=Sam,me".')
    return Item(number(price), tuple(name.strip() for name in names.split(",")), description)


def extra(label: str, text: str) -> Extra:
    from assistant.commands.money import Extra

    return Extra(label, percent=number(text[:-1])) if text.endswith("%") else Extra(label, number(text))


def share(text: str) -> Share:
    from assistant.commands.money import Share

    name, _, part = text.partition("=")
    if part.endswith("%"):
        return Share(name, percent=Fraction(number(part[:-1])))
    if part.endswith("x"):
        return Share(name, weight=number(part[:-1]))
    return Share(name, exact=number(part) if part else None)


def with_people(
    expense: Expense, others: list[str] | None, shares: list[str] | None, payers: list[str] | None
) -> Expense:
    """What is not given stays as it is."""
    from assistant.commands.money import ME, Paid

    if others and shares:
        raise BadInput("Use --with for an equal split with you, or --share for every sharer, but not both.")
    named = [ME, *others] if others else shares or []
    parts = (payer.partition("=") for payer in payers or [])
    paid = tuple(Paid(name, number(part) if part else None) for name, _, part in parts)
    return replace(expense, shares=tuple(map(share, named)) or expense.shares, payers=paid or expense.payers)


def check_group(view: View, name: str | None) -> None:
    """A mistyped name should not start a new group."""
    from assistant.ledger.groups import group_id

    if name is not None:
        group_id(view, name)


def completed(view: View, command: Command) -> Command:
    """With the user's rules, current group and categories applied, as they would be to a sentence."""
    from assistant.conversation.context import gather
    from assistant.language.understanding import complete

    check_group(view, getattr(command, "group", None))
    return complete((command,), replace(gather(view, "cli"), question=None), "")[-1]


def search(
    subject: str | None,
    category: str | None,
    start: str | None,
    end: str | None,
    group: str | None,
    person: str | None = None,
) -> Search:
    from assistant.commands.reports import Search

    return Search(subject or "", category and category.casefold(), parse_day(start), parse_day(end), person, group)
