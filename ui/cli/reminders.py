"""Commands for reminders and budgets."""

from typing import Annotated, Literal

import typer

from ui.cli import forms
from ui.cli.common import AsJson, note_unposted, open_session, parse_day, print_json, print_table
from ui.cli.forms import Amount, Currency, Day, Group

app = typer.Typer()

Words = Annotated[str, typer.Argument(help="Words that pick it out.", show_default=False)]
All = Annotated[bool, typer.Option("--all", help="Every one that fits.")]


@app.command()
def remind(
    text: Annotated[str, typer.Argument(help="What to say, such as: call the plumber.")],
    day: Day = None,
    every: Annotated[Literal["day", "week", "month", "year"] | None, typer.Option(help="Repeat it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Set a reminder, said from its day until it is dismissed."""
    from assistant.commands.reminders import Remind

    forms.run(lambda view: Remind(text, parse_day(day) or view.today, every), as_json=as_json)


@app.command()
def reminders(
    due: Annotated[bool, typer.Option("--due", help="Only those whose day has come.")] = False, as_json: AsJson = False
) -> None:
    """List reminders, the soonest first."""
    from assistant.ledger import reminders as kept

    with open_session() as session:
        found = session.read(lambda view: kept.reminders(view, view.today if due else None))
    if as_json:
        return print_json([{"date": str(r.due_on), "text": r.told.text, "repeats": r.told.unit} for r in found])
    rows = [(r.due_on, r.told.text, f"by the {r.told.unit}" if r.told.unit else "") for r in found]
    return print_table(rows) if rows else print("Nothing is due." if due else "You have no reminders.")


@app.command()
def dismiss(
    words: Words = "",
    everything: All = False,
    for_good: Annotated[bool, typer.Option("--for-good", help="Even if it would come round again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Dismiss a reminder: with no words, the one that is due."""
    from assistant.commands.reminders import Dismiss

    forms.run(lambda _: Dismiss(words, everything, for_good), as_json=as_json)


@app.command()
def budget(
    amount: Amount,
    subject: Annotated[str, typer.Argument(help="Such as restaurants. Left out, everything.", show_default=False)] = "",
    per: Annotated[
        Literal["day", "week", "month", "quarter", "year", "total"] | None,
        typer.Option(help="The default is a month, or all of a trip."),
    ] = None,
    currency: Currency = None,
    group: Group = None,
    as_json: AsJson = False,
) -> None:
    """Be warned when your share of spending passes an amount."""
    from assistant.commands.reminders import Budget

    told = Budget(forms.number(amount), forms.code(currency), per, subject, group=group)
    forms.run(lambda _: told, as_json=as_json)


@app.command()
def budgets(as_json: AsJson = False) -> None:
    """How each budget stands."""
    from assistant.ledger import budgets as kept
    from assistant.money import plain, show

    with open_session() as session:
        found = session.read(
            lambda view: [kept.progress(view, each, view.today) for each in kept.budgets(view).values()]
        )
        if not as_json:
            note_unposted(session)
    if as_json:
        return print_json([each.to_json() for each in found])
    rows = [
        (
            kept.name_of(each.budget),
            *(show(n, each.currency) for n in (each.limit_minor, each.spent_minor, each.left_minor)),
            " ".join(f"not counting {plain(n, code)} {code}" for code, n in each.uncounted.items()),
        )
        for each in found
    ]
    return (
        print_table([("budget", "limit", "spent", "left", ""), *rows], right=[1, 2, 3])
        if rows
        else print("You have no budgets.")
    )


@app.command()
def unbudget(words: Words = "", everything: All = False, as_json: AsJson = False) -> None:
    """Drop a budget."""
    from assistant.commands.reminders import DropBudget

    forms.run(lambda _: DropBudget(words, everything), as_json=as_json)
