"""What the commands share: opening the assistant, and printing."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.errors import BadInput
from assistant.text import listed, one_line
from ui.opening import open_assistant, open_session

if TYPE_CHECKING:
    from datetime import date

    from assistant.store.session import Session


__all__ = [
    "AsJson",
    "note_misnamed",
    "note_unposted",
    "open_assistant",
    "open_session",
    "parse_day",
    "print_json",
    "print_table",
]

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_KINDS_OF_FILE = ("csv", "journal", "html", "json", "pdf", "png", "xls", "xlsx", "ods", "docx")


def print_json(data: object) -> None:
    """One line, flushed. It is ASCII, so that it survives any encoding and any way of splitting lines."""
    print(json.dumps(data), flush=True)


def print_table(rows: Iterable[Sequence[object]], *, right: Sequence[int] = ()) -> None:
    """Plain aligned columns, with those in `right` aligned as figures."""
    from rich.cells import cell_len

    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        print("  ".join(gaps[n] + cell if n in right else cell + gaps[n] for n, cell in enumerate(row)).rstrip())


def note_unposted(session: Session) -> None:
    """Only a turn posts a bill that has fallen due, so figures that are read without one may be behind."""
    from assistant.ledger.recurring import recurring_bills

    if due := session.read(lambda view: [bill.name for bill in recurring_bills(view, due_by=view.today)]):
        print(one_line(f"Due, and not counted yet: {listed(due)}. Run `quipu bills post`."), file=sys.stderr)


def note_misnamed(destination: str, written: str) -> None:
    """A program that goes by the name would call the file damaged."""
    ending = destination.lower().rpartition(".")[2]
    if ending != written and ending in _KINDS_OF_FILE:
        print(f"Note: It is a .{written} file, though its name ends in .{ending}.", file=sys.stderr)


def parse_day(text: str | None) -> date | None:
    from datetime import date

    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise BadInput(f"{text!r} is not a date such as 2026-03-18.") from None
