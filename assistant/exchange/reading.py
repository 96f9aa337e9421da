"""Telling from its content what kind of export a file is."""

from collections.abc import Sequence
from pathlib import Path

from assistant.errors import BadInput
from assistant.exchange.files import decoded, read_bytes
from assistant.exchange.formats import cospend, ihatemoney, quipu_csv, settle_up, spliit, splitwise, tricount
from assistant.exchange.history import Choices, History, Notes
from assistant.exchange.records import json_in
from assistant.exchange.statements import columns
from assistant.exchange.statements.ofx import is_ofx
from assistant.exchange.statements.receiving import read_statement
from assistant.exchange.statements.statement import Reader, Statement
from assistant.exchange.tables import find_table

_UNKNOWN = (
    "It is not an export that Quipu knows: Spliit's JSON, IHateMoney's bills, "
    "or the CSV of Quipu, Splitwise, Cospend, Settle Up or Tricount."
)


def read_history(path: Path, choices: Choices, home_currency: str, notes: Notes) -> History:
    if history := _history_in(_text_of(path, choices, notes), choices, home_currency, notes):
        return history
    raise BadInput(_UNKNOWN)


def read_file(path: Path, reader: Reader) -> History | Statement:
    """An app's export, or failing that a statement."""
    text = _text_of(path, reader.choices, reader.notes)
    history = None if is_ofx(text) else _history_in(text, reader.choices, reader.home_currency, reader.notes)
    if found := history or read_statement(text, reader):
        return found
    raise BadInput(
        f"{_UNKNOWN} Nor is it a statement, with a date and an amount in each row. "
        "If it is a sheet, head its columns Date, Description and Amount."
    )


def _text_of(path: Path, choices: Choices, notes: Notes) -> str:
    text, guess = decoded(read_bytes(path), choices.encoding)
    if not text.strip():
        raise BadInput("It is empty.")
    if guess:
        notes.add(f"The file is not UTF-8, and was read as {guess}. If names look wrong, use --undo, then --encoding.")
    return text


def _history_in(text: str, choices: Choices, home_currency: str, notes: Notes) -> History | None:
    if (document := json_in(text)) is not None:
        if spliit.is_spliit(document):
            return spliit.read_spliit(document, choices, home_currency, notes)
        if ihatemoney.is_ihatemoney(document):
            return ihatemoney.read_json(document, choices, home_currency, notes)
        raise BadInput(_UNKNOWN)
    if sections := cospend.sections_in(text):
        return cospend.read_cospend(sections, choices, home_currency, notes)
    table = find_table(text, _is_header)
    if not table:
        return None
    if quipu_csv.is_header(table.header):
        return quipu_csv.read_csv(table, choices, notes)
    if ihatemoney.is_header(table.header):
        return ihatemoney.read_table(table, choices, home_currency, notes)
    if settle_up.is_header(table.header):
        return settle_up.read_settle_up(table, choices, notes)
    if tricount.is_header(table.header):
        return tricount.read_tricount(table, choices, notes)
    if spliit.is_csv_header(table.header):
        raise BadInput("It is Spliit's CSV, whose shares can be out of date. In Spliit, export to JSON instead.")
    return splitwise.read_splitwise(table, choices, notes)


def _is_header(row: Sequence[str], after: Sequence[str]) -> bool:
    by_name = any(app.is_header(row) for app in (quipu_csv, ihatemoney, settle_up, tricount)) or spliit.is_csv_header(
        row
    )
    is_statement = columns.is_header(row) and not columns.names_people(row, after)
    return by_name or (splitwise.is_header(row, after) and not is_statement)
