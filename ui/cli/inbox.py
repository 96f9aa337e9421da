"""The rows of statements that wait for review."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.errors import BadInput
from assistant.text import counted, one_line, unlisted
from ui.cli.common import AsJson, open_session, print_json, print_table

if TYPE_CHECKING:
    from assistant.inbox.deciding import Decided
    from assistant.inbox.suggesting import Suggestion
    from assistant.store.session import Session

app = typer.Typer()
inbox = typer.Typer(invoke_without_command=True)
app.add_typer(inbox, name="inbox")

Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="The first characters of each row's id.")]
Once = Annotated[bool, typer.Option("--once", help="Learn nothing from it about the merchant.")]


@inbox.callback()
def waiting(context: typer.Context, as_json: AsJson = False) -> None:
    """Review the rows of imported statements."""
    if context.invoked_subcommand:
        return
    from assistant.conversation.suggestions import review
    from assistant.money import show

    with open_session() as session:
        found = session.read(review)
    if as_json:
        print_json([each.to_json() for each in found])
        return
    print_table(
        (
            (row.id[:8], row.day, row.description[:40], show(row.amount_minor, row.currency), each.word, each.reason)
            for each in found
            for row in [each.row]
        ),
        right=[3],
    )
    sure = sum(each.sure for each in found)
    how = f" `quipu inbox accept --all` clears {sure:,}." if sure else ""
    print(f"{counted(len(found), 'row is', 'rows are')} waiting.{how}" if found else "The inbox is empty.")


@inbox.command()
def accept(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="These rows, even if unsure.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every row but the unsure.")] = False,
    as_json: AsJson = False,
) -> None:
    """Do what is suggested, in one transaction."""
    from assistant.conversation import reviewing

    if every == bool(ids):
        raise BadInput("Name the rows to accept, or pass --all.")
    if ids:
        _decide(ids, reviewing.accept, as_json)
        return
    with open_session() as session:
        _report(session, reviewing.accept_sure(session), as_json)


@inbox.command()
def share(
    ids: Ids,
    people: Annotated[list[str], typer.Option("--with", metavar="NAME", help="Who shares it with you. Repeat it.")],
    once: Once = False,
    as_json: AsJson = False,
) -> None:
    """Split rows equally. One row teaches a rule for its merchant."""
    from assistant.conversation.reviewing import split

    names = unlisted(",".join(people))
    _decide(ids, lambda session, batch: split(session, batch, names, once=once), as_json)


@inbox.command()
def mine(ids: Ids, once: Once = False, as_json: AsJson = False) -> None:
    """Record rows as yours alone. One row teaches a rule for its merchant."""
    from assistant.conversation.reviewing import split

    _decide(ids, lambda session, batch: split(session, batch, (), once=once), as_json)


@inbox.command()
def payment(
    ids: Ids,
    person: Annotated[str, typer.Option("--with", metavar="NAME", help="Who paid you, or whom you paid.")],
    as_json: AsJson = False,
) -> None:
    """Record rows as payments between you and somebody."""
    from assistant.conversation.reviewing import pay

    _decide(ids, lambda session, batch: pay(session, batch, person), as_json)


@inbox.command()
def skip(ids: Ids, once: Once = False, as_json: AsJson = False) -> None:
    """Clear rows without recording them."""
    from assistant.conversation import reviewing

    _decide(ids, lambda session, batch: reviewing.skip(session, batch, once=once), as_json)


@inbox.command()
def undo() -> None:
    """Take back the last batch, whatever has been recorded since."""
    from assistant.conversation import reviewing

    with open_session() as session:
        print(reviewing.undo(session))


def _decide(ids: list[str], how: Callable[[Session, list[Suggestion]], Decided], as_json: bool) -> None:
    from assistant.conversation.reviewing import named
    from assistant.conversation.suggestions import review

    with open_session() as session:
        _report(session, how(session, named(session.read(review), ids)), as_json)


def _report(session: Session, decided: Decided, as_json: bool) -> None:
    from assistant.conversation.reviewing import summary
    from assistant.inbox.rows import waiting_count

    left = session.read(waiting_count)
    if as_json:
        print_json({"cleared": len(decided.batch), "waiting": left, "entries": [e.to_json() for e in decided.entries]})
    else:
        print(one_line(summary(decided) + (f" {counted(left, 'row is', 'rows are')} still waiting." if left else "")))
