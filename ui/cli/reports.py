"""Commands that read the ledger."""

from __future__ import annotations

import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from assistant.errors import QuipuError
from ui.cli import forms
from ui.cli.common import AsJson, note_unposted, open_session, print_json, print_table
from ui.cli.forms import Category, EntryId, From, Group, In, Person, Quotes, To

if TYPE_CHECKING:
    from datetime import date

    from assistant.ledger.rates import Rates
    from assistant.store.change import View

app = typer.Typer()

Subject = Annotated[str | None, typer.Argument(help="Words in the description.", show_default=False)]


@app.command()
def balances(group: Group = None, as_json: AsJson = False, into: In = None, rates: Quotes = None) -> None:
    """Everyone's net position. Positive is owed money."""
    from assistant.ledger import debts
    from assistant.ledger.reports import net_positions
    from assistant.money import show

    with open_session() as session:
        valuing, nets = session.read(
            lambda view: (used := _rates(view, into, rates, group), net_positions(view, group, used))
        )
        if not as_json:
            note_unposted(session)
    if as_json:
        print_json(debts.balances_json(nets))
    elif nets:
        rows = [
            (name, show(net, code), "is owed" if net > 0 else "owes")
            for code in nets
            for name, net in nets[code].items()
        ]
        print_table(rows, right=[1])
    else:
        print("Everyone is square.")
    _state(valuing, session.today(), as_json=as_json)


@app.command()
def plan(group: Group = None, as_json: AsJson = False, into: In = None, rates: Quotes = None) -> None:
    """Who pays whom, in the fewest transfers. It posts nothing."""
    from assistant.commands.reports import ShowPlan
    from assistant.conversation.handlers.reports import show_plan
    from assistant.ledger.reports import plans
    from assistant.money import plain

    if not as_json:
        return forms.ask(lambda _: ShowPlan(group, forms.shown_in(into, rates)), show_plan)
    with open_session() as session:
        valuing, found = session.read(lambda view: (used := _rates(view, into, rates, group), plans(view, group, used)))
    _state(valuing, session.today(), as_json=True)
    return print_json(
        {
            code: {
                "transfers": [
                    {"from": t.sender, "to": t.receiver, "amount": plain(t.amount_minor, code)}
                    | ({"also_for": partners} if (partners := [*t.with_sender, *t.with_receiver]) else {})
                    for t in each.transfers
                ],
                "fewest": each.fewest,
            }
            for code, each in found.items()
        }
    )


@app.command()
def statement(person: Person, other: Person = "me", as_json: AsJson = False) -> None:
    """List the entries behind a debt, by date, with a running balance. It starts from when the two were last square."""
    from assistant.conversation.replies.wording import agreeing, title, who
    from assistant.ledger.statements import statements
    from assistant.money import show

    with open_session() as session:
        found = session.read(lambda view: statements(view, person, other))
        if not as_json:
            note_unposted(session)
    if as_json:
        return print_json([each.to_json() for each in found])
    for each in found:
        money = partial(show, currency=each.currency)
        rows = [(e.day.isoformat(), title(e), money(added), money(after)) for e, added, after in each.running()]
        if each.cancelled_minor:
            rows.append(("", "debts that ran in a circle", money(-each.cancelled_minor), money(each.amount_minor)))
        total = f"{agreeing(each.debtor, 'owe', 'owes')} {who(each.creditor)}"
        # A script takes each line but the last for an entry.
        heading = [("date", "what", "amount", "balance")] if sys.stdout.isatty() else []
        print_table([*heading, *rows, ("", total, "", money(each.amount_minor))], right=[2, 3])
    return None if found else print("Nothing is owed.")


@app.command()
def explain(
    entry: EntryId,
    people: Annotated[list[str] | None, typer.Argument(help="Left out, everyone.", show_default=False)] = None,
    as_json: AsJson = False,
) -> None:
    """Say how the shares of an entry were worked out."""
    from assistant.commands.reports import Explain
    from assistant.conversation.handlers import statements
    from assistant.ledger.entries import full_entry_id

    forms.ask(
        lambda view: Explain(full_entry_id(view, entry), tuple(people or ())), statements.explain, as_json=as_json
    )


@app.command()
def entries(
    subject: Subject = None,
    category: Category = None,
    start: From = None,
    end: To = None,
    group: Group = None,
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only entries that this person is part of.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="The most to print.")] = 20,
    everything: Annotated[bool, typer.Option("--all", help="Include reversals and what they reversed.")] = False,
    as_json: AsJson = False,
) -> None:
    """List entries, the latest first."""
    from assistant.conversation.replies.wording import people, price, title
    from assistant.ledger.entries import select_entries
    from assistant.ledger.searching import conditions

    search = forms.search(subject, category, start, end, group, person)
    with open_session() as session:
        found = session.read(
            lambda view: select_entries(
                view, *conditions(view, search, in_force=not everything), limit=limit, order="latest day"
            )
        )
    if as_json:
        return print_json([entry.to_json() for entry in found])
    if not found:
        return print("No entry matches.")
    rows = [(e.id[:8], e.day, e.kind, title(e), price(e), people(e.paid), people(e.shares)) for e in found]
    return print_table([("id", "date", "kind", "what", "amount", "paid by", "for"), *rows], right=[4])


@app.command()
def spending(
    subject: Subject = None,
    by: Annotated[
        Literal["category", "person", "month", "group"], typer.Option(help="What each row is for.")
    ] = "category",
    category: Category = None,
    start: From = None,
    end: To = None,
    group: Group = None,
    person: Annotated[str, typer.Option(metavar="NAME", help='Whose share: a name, "me" or "everyone".')] = "me",
    as_json: AsJson = False,
    into: In = None,
    rates: Quotes = None,
) -> None:
    """Shares of spending, and what was paid out."""
    from assistant.ledger import reports
    from assistant.money import plain, show

    search, whose = (
        forms.search(subject, category, start, end, group),
        None if person == "everyone" or by == "person" else person,
    )
    with open_session() as session:
        valuing, found = session.read(
            lambda view: (
                used := _rates(view, into, rates, group),
                reports.valued(reports.spending(view, search, whose, by), used),
            )
        )
        if not as_json:
            note_unposted(session)
    _state(valuing, session.today(), as_json=as_json)
    if as_json:
        figures = ((s, plain(s.share_minor, s.currency), plain(s.paid_minor, s.currency)) for s in found)
        return print_json(
            [{by: s.key or None, "currency": s.currency, "share": share, "paid": paid} for s, share, paid in figures]
        )
    if not found:
        return print("No spending matches.")
    rows = [(s.key or "(none)", show(s.share_minor, s.currency), show(s.paid_minor, s.currency)) for s in found]
    return print_table([(by, "share", "paid"), *rows], right=[1, 2])


@app.command()
def insights(as_json: AsJson = False) -> None:
    """What stands out in the ledger and has not been mentioned yet."""
    from assistant.commands.reports import ShowList

    forms.run(lambda _: ShowList("insights"), as_json=as_json)


@app.command()
def check() -> None:
    """Verify the ledger's and the memory's invariants. Exit 0 when they hold."""
    from assistant.conversation.checking import all_faults
    from assistant.text import counted

    with open_session() as session:
        faults = all_faults(session)
    if faults:
        print("\n".join(faults))
        raise QuipuError(f"The check found {counted(len(faults), 'fault')}. The first: {faults[0]}")
    print("The ledger and the memory are sound.")


def _rates(view: View, into: str | None, quotes: list[str] | None, group: str | None) -> Rates | None:
    from assistant.ledger.rates import Rates

    return Rates(view, exchange, group) if (exchange := forms.shown_in(into, quotes)) else None


def _state(rates: Rates | None, today: date, *, as_json: bool) -> None:
    """Beside JSON, the rates go to standard error."""
    if rates and rates.used:
        from assistant.conversation.replies.rates import rates_in_words

        print(f"At {rates_in_words(rates.used.values(), today)}.", file=sys.stderr if as_json else sys.stdout)
