"""Putting a statement's rows in the inbox: all of them or none, and none of them twice."""

from dataclasses import dataclass, replace

from assistant.errors import BadInput
from assistant.exchange.history import Choices, Notes
from assistant.exchange.statements.ofx import is_ofx, read_ofx
from assistant.exchange.statements.sheets import find_sheets
from assistant.exchange.statements.statement import Reader, Statement
from assistant.exchange.statements.tabular import read_sheet
from assistant.inbox.overlap import overlap
from assistant.inbox.rows import InboxRow, add_rows, remember_choices, remembered_choices, remove_rows
from assistant.store.change import Change, View
from assistant.store.session import Session

_REMEMBERED = ("dates", "decimal", "purchases", "currency")


@dataclass(frozen=True)
class Received:
    waiting: int
    already_here: int


def reader_for(session: Session, choices: Choices, notes: Notes, user: str | None = None) -> Reader:
    return Reader(
        choices=choices,
        remembered=lambda layout: session.read(lambda view: remembered_choices(view, layout), user=user),
        home_currency=session.settings.currency,
        today=session.clock().astimezone(session.settings.zone).date(),
        notes=notes,
    )


def read_statement(text: str, reader: Reader) -> Statement | None:
    """None if the text is no statement. Raises BadInput if it is one that cannot be read."""
    if is_ofx(text):
        statement = read_ofx(text, reader)
    elif parts := [read_sheet(sheet, reader) for sheet in find_sheets(text)]:
        statement = replace(parts[0], transactions=[each for part in parts for each in part.transactions])
    else:
        return None
    if not statement.transactions:
        raise BadInput("It is a statement with no transactions in it.")
    return statement


def read_pasted(text: str, reader: Reader) -> Statement | None:
    """A list with no dates is of today, if every line of it ends in an amount."""
    lines = [line for line in text.splitlines() if line.strip()]
    statement = read_statement(text, reader)
    if not statement and (sheets := find_sheets(f"{reader.today}\n{text}")) and len(sheets[0].rows) == len(lines):
        statement = read_sheet(sheets[0], reader)
        reader.notes.add("The lines have no dates, so they are today's.")
    return replace(statement, source="what was pasted") if statement and statement.transactions else None


def would_receive(view: View, statement: Statement) -> Received:
    found = overlap(view, statement.transactions)
    return Received(len(found.new), len(found.known))


def rows_here(view: View, statement: Statement) -> list[InboxRow]:
    return overlap(view, statement.transactions).known


def withdraw(change: Change, statement: Statement) -> list[InboxRow]:
    """Returns all its rows that were here. Those that have been decided stay."""
    rows = rows_here(change, statement)
    remove_rows(change, [row for row in rows if not row.decision])
    return rows


def receive(change: Change, statement: Statement, choices: Choices) -> Received:
    found = overlap(change, statement.transactions)
    remove_rows(change, found.settled)
    add_rows(change, found.new)
    told = {name: choice for name in _REMEMBERED if (choice := getattr(choices, name))}
    remember_choices(change, statement.layout, told)
    return Received(len(found.new), len(found.known))
