from datetime import date
from pathlib import Path

import pytest

from assistant.errors import BadInput
from assistant.exchange.history import Choices, Notes
from assistant.exchange.reading import read_file
from assistant.exchange.statements.statement import MAX_TRANSACTIONS, Reader
from assistant.money import plain

_SECTIONS = Path(__file__).with_name("layouts.txt").read_text(encoding="utf-8").split("\n== ")[1:]
LAYOUTS = {name: body.strip().split("\n=> ") for name, body in (each.split("\n", 1) for each in _SECTIONS)}
HEADER = "Date,Description,Amount\n"


@pytest.fixture
def read(tmp_path):
    def rows(text, encoding="utf-8", **choices):
        path = tmp_path / "statement"
        path.write_bytes(text.encode(encoding))
        reader = Reader(
            choices=Choices(**choices),
            remembered=lambda _: {},
            home_currency="USD",
            today=date(2026, 4, 1),
            notes=Notes(),
        )
        found = read_file(path, reader).transactions
        return [f"{t.day} {t.currency} {plain(t.amount_minor, t.currency)} {t.description}" for t in found]

    return rows


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_row_arrives_with_its_day_and_sign(read, name):
    text, *expected = LAYOUTS[name]
    assert read(text) == expected
    assert read(text.replace("\n", "\r\n"), "utf-16") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "01/02/2026,Pier Cafe,-4.00", r"Row 2: .* \(--dates dmy\)"),
        (HEADER + "2026-03-01,Alpha,4.00\n2026-03-02,Beta,-9.00", "--purchases positive or negative"),
        (HEADER + "2026-03-01,Alpha,-1.234", "Row 2: .*--decimal"),
        (HEADER + "2026-03-01,Alpha,-1.00\n2026-02-31,Beta,-2.00", "Row 3: '2026-02-31' is not a date"),
        (HEADER + "2026-03-01,Alpha,-1.00\n,Beta,-2.00\n2026-03-02,Gamma,-1.00", "Row 3: The date is missing"),
        (HEADER + "2026-03-01,Alpha,-1.00\n2026-03-01,Beta,lots\n2026-03-02,Gamma,-1.00", "Row 3: 'lots' is not an"),
        (HEADER + "2026-03-01,Alpha,1,234.50", "Row 2: '234.50' is past the last column"),
        ("Date,Description,Debit,Credit\n2026-03-01,Alpha,#REF!,\n2026-03-02,Beta,,1.00", "Row 2: '#REF!' is not"),
        ("Date,Item,Amount,Owed\n2026-03-01,Alpha,1.00,\n2026-03-02,Beta,,2.00", r"column 4 \('Owed'\)"),
        ("Date,Item,Cost,Date,Item,Cost\n2026-02-01,Alpha,1.00,2026-03-01,Beta,2.00", "side by side"),
        ("2026-03-01,Alpha,4\n2026-03-02,Beta,9", "head its columns"),
        ("!Type:Bank\nD03/21/2026\nT-12.40\n^", "a QIF file"),
        (HEADER, "no transactions"),
        (HEADER + "2026-03-01,Alpha,-1.00\n" * (MAX_TRANSACTIONS + 1), "limit of 20,000 rows"),
        ("<OFX><STMTTRN><TRNAMT>-1.00", "cut short"),
        ("<OFX><STMTTRN><TRNAMT>-1.00<NAME>Alpha</STMTTRN></OFX>", "Transaction 1: The date is missing"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_is_unclear_or_damaged_is_refused_with_its_cause(read, text, message):
    with pytest.raises(BadInput, match=message):
        read(text)


def test_a_choice_is_remembered_for_files_with_the_same_columns(statement):
    statement("01/02/2026,Alpha,4.00", "01/02/2026,Beta,-9.00", dates="dmy", purchases="positive", currency="gbp")
    again = statement("03/04/2026,Gamma,-1.00", "03/04/2026,Delta,2.00")
    assert again.waiting == 2
    assert "as you said" in again.notes[1]
    assert statement("2026-04-03,Gamma,-1.00", purchases="positive", currency="GBP").already_here == 1


def test_money_in_that_is_told_only_by_its_words_is_noted(statement):
    imported = statement("2026-03-01,Cat food,14.00", "2026-03-02,Cleaner wages,60.00", currency="USD")
    assert "1 row was taken for money in" in imported.notes[0]


def test_words_that_make_most_rows_money_in_are_noted(statement):
    imported = statement("2026-03-01,Jo,6.00", "2026-03-02,Al,6.00", "2026-03-03,ATM,-9.00", currency="USD")
    assert "taken to be the negative amounts" in imported.notes[0]
