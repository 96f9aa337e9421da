"""From a sheet whose columns are known to its transactions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from assistant.errors import BadInput
from assistant.exchange.cells import Numbers, currency_in, is_date, quoted
from assistant.exchange.history import Notes, reading_row
from assistant.exchange.statements.amounts import currency_named, currency_of, is_amount, printed_in
from assistant.exchange.statements.columns import MONEY, Role, is_day, unread_amounts
from assistant.exchange.statements.days import Days
from assistant.exchange.statements.sheets import Numbered, Sheet
from assistant.exchange.statements.signs import IN, OUT, Figure, money_out
from assistant.exchange.statements.statement import (
    MAX_TRANSACTIONS,
    Reader,
    Statement,
    account_in,
    reference_in,
    too_many,
    words_in,
)
from assistant.inbox.overlap import PASTED
from assistant.inbox.rows import Transaction
from assistant.inbox.vocabulary import means
from assistant.money import to_minor
from assistant.text import fold, listed

_PENDING = re.compile(r"^pending\b\W*", re.IGNORECASE)
_NOT_A_PERSON = re.compile(r"merchant|card|purchase|transfer|fee", re.IGNORECASE)


def read_sheet(sheet: Sheet, reader: Reader) -> Statement:
    _check_all_read(sheet)
    rows = list(_moving_money(sheet, reader.notes))
    if len(rows) > MAX_TRANSACTIONS:
        raise too_many()
    if not sheet.header and sheet.layout != PASTED:
        places = sheet.columns.places
        read_as = listed(f"column {places[role] + 1} as the {role}" for role in ("date", *MONEY) if role in places)
        reader.notes.add(f"It has no headings that Quipu knows, so it took {read_as}.")
    return Statement("the statement", sheet.layout, _Reading(sheet, rows, reader).transactions() if rows else [])


def _check_all_read(sheet: Sheet) -> None:
    if (at := unread_amounts([row for _, row in sheet.rows], sheet.columns)) is not None:
        title = f" ({quoted(sheet.header[at])})" if sheet.header and sheet.header[at] else ""
        raise BadInput(
            f"Some rows have their amount in column {at + 1}{title}, which could be money out or in. "
            "Put the amounts under one heading, Amount, or under two, Debit and Credit."
        )


def _moving_money(sheet: Sheet, notes: Notes) -> Iterator[Numbered]:
    """Leaves out balances, totals, remarks and whatever was declined. A transaction with a bad date stays, to fail."""
    cell = sheet.columns.cell
    dated = [number for number, row in sheet.rows if is_day(cell(row, "date"))]
    dated = dated or [number for number, row in sheet.rows if is_date(cell(row, "date"))]
    for number, row in sheet.rows:
        day, figures = cell(row, "date"), [cell(row, role) for role in MONEY]
        named = [cell(row, role) for role in ("party", "payee", "description", "kind")]
        labels = named if _is_dated(day) and any(named) else row
        is_sum = any(means(label, "rows", "balance") for label in labels) or (
            not _is_dated(day) and any(means(label, "rows", "total") for label in labels)
        )
        if not _is_dated(day) and not any(map(is_amount, figures)) and not re.match(r"\d+[-/.]\d", day):
            continue
        if is_sum:
            notes.about_row("Left out, as a balance or a total", number)
        elif means(cell(row, "kind"), "rows", "item"):
            notes.about_row("Left out, as an item of another row", number)
        elif not any(re.search(r"[^-–—\s0.,$€£+]", figure) for figure in [*figures, cell(row, "fee")]):
            notes.about_row("Left out, as its amount is empty or zero", number)
        elif means(cell(row, "status"), "status", "void"):
            notes.about_row("Left out, as declined or cancelled", number)
        elif not _is_dated(day) and any(means(each, "status", "pending") for each in (day, cell(row, "status"))):
            notes.about_row("Left out, as pending and not yet dated", number)
        elif _is_outside(number, dated) and _is_a_remark(day, labelled=any(_labels(sheet, row))):
            notes.about_row("Left out, as not a transaction", number)
        else:
            yield number, row


def _is_outside(number: int, dated: Sequence[int]) -> bool:
    return bool(dated) and not dated[0] <= number <= dated[-1]


def _is_a_remark(day: str, *, labelled: bool) -> bool:
    """A summary under the table may have one of its figures where the dates were."""
    if day[:1].isdigit():
        return not labelled and bool(re.fullmatch(r"[\d,]+\.\d\d|[\d.]+,\d\d", day))
    return bool(day) or not labelled


def _labels(sheet: Sheet, row: Sequence[str]) -> list[str]:
    return [sheet.columns.cell(row, role) for role in ("party", "payee", "payer", "description", "note")]


def _is_dated(cell: str) -> bool:
    return is_date(cell) or is_day(cell)


def _ends_in_its_sum(found: Sequence[Transaction]) -> bool:
    """With a date, "Total" may as well be a petrol station."""
    if len(found) < 3 or not means(found[-1].party, "rows", "total"):
        return False
    return found[-1].amount_minor == sum(each.amount_minor for each in found[:-1])


class _Reading:
    def __init__(self, sheet: Sheet, rows: list[Numbered], reader: Reader) -> None:
        self._sheet, self._rows, self._reader, self._cell = sheet, rows, reader, sheet.columns.cell
        figures = (self._cell(row, role) for _, row in rows for role in (*MONEY, "fee", "balance"))
        decimal = reader.choices.decimal or reader.remembered(sheet.layout).get("decimal")
        written = {printed_in(cell).number for cell in figures if cell}
        self._numbers = Numbers(
            written, sheet.delimiter, "point" if decimal == "point" else "comma" if decimal else None
        )
        places = sheet.columns.places
        headings = (currency_named(sheet.header[places[role]]) for role in MONEY if sheet.header and role in places)
        self._in_heading = next(filter(None, headings), None)
        told = reader.choices.currency or reader.remembered(sheet.layout).get("currency")
        with_fen = (re.search(r"[¥￥].*\.(?!00)\d\d$", self._cell(row, role)) for _, row in rows for role in MONEY)
        self._in_yuan = told == "CNY" or any(with_fen)
        # Such an amount is what arrived, so the fee is the sender's to add.
        self._after_fees = any("after fees" in fold(title) for title in sheet.header)
        self._usual_sign = {role: self._sign_of_most(role) for role in ("debit", "credit")}

    def transactions(self) -> list[Transaction]:
        named = [self._currency_named(number, row) for number, row in self._rows]
        assumed = self._assumed_currency(named)
        currencies = [each or assumed for each in named]
        figures = []
        for (number, row), currency in zip(self._rows, currencies, strict=True):
            with reading_row(number):
                figures.append(self._figure(row, currency))
        days = self._days({*filter(None, named)}, varied=len({each.party for each in figures}) > 2)
        amounts, found = money_out(figures, self._reader, self._sheet), []
        for (number, row), amount, currency in zip(self._rows, amounts, currencies, strict=True):
            with reading_row(number):
                if transaction := self._transaction(row, amount, currency, days):
                    found.append(transaction)
                else:
                    self._reader.notes.about_row("Left out, as no money moved", number)
        if _ends_in_its_sum(found):
            self._reader.notes.about_row("Left out, as a balance or a total", self._rows[-1][0])
            found.pop()
        return found

    def _currency_named(self, number: int, row: Sequence[str]) -> str | None:
        """The amount's own symbol or heading comes first, since the column may give the shop's currency."""
        printed = next(filter(None, (printed_in(self._cell(row, role)).currency for role in MONEY)), None)
        own, cell = printed or self._in_heading, self._cell(row, "currency")
        if cell.strip("$") and own in (None, "JPY"):  # The yuan has the yen's sign.
            with reading_row(number):
                return currency_of(cell) or currency_in(cell)
        return "CNY" if own == "JPY" and self._in_yuan else own

    def _assumed_currency(self, named: Sequence[str | None]) -> str:
        """For the rows that name none. A sheet may put the symbol on its first row alone."""
        reader, others = self._reader, set(named) - {None}
        dollars = any("$" in self._cell(row, role) for _, row in self._rows for role in MONEY)
        only = others.pop() if len(others) == 1 and named[0] and not dollars else None
        if told := reader.choices.currency or only:
            return told
        home = "USD" if dollars and reader.home_currency in ("EUR", "GBP") else reader.home_currency
        currency = reader.remembered(self._sheet.layout).get("currency", home)
        if None in named and not (dollars and currency == "USD"):
            reader.notes.add(f"It names no currency, and was read as {currency}. If not, use --undo, then --currency.")
        return currency

    def _days(self, currencies: set[str], *, varied: bool) -> Days:
        other = self._sheet.columns.other_date
        every_day = [day for _, row in self._sheet.rows if is_day(day := self._cell(row, "date"))]
        return Days(
            [self._cell(row, "date") for _, row in self._rows],
            [*every_day, *(row[other] for _, row in self._rows if other is not None)],
            self._reader,
            layout=self._sheet.layout,
            currencies=currencies,
            varied=varied,
        )

    def _number(self, row: Sequence[str], role: Role, currency: str) -> Decimal:
        cell = self._cell(row, role)
        return self._numbers.read(printed_in(cell).number or cell, currency) if cell.strip("-–— ") else Decimal(0)

    def _sign_of_most(self, role: Role) -> int:
        """A column of debits or of credits may be written all negative. One with the other sign is a reversal."""
        cells = [printed_in(self._cell(row, role)).number for _, row in self._rows]
        signs = Counter(bool(re.search(r"[-−–(]", cell)) for cell in cells if re.search("[1-9]", cell))
        return -1 if signs[True] > signs[False] else 1

    def _figure(self, row: Sequence[str], currency: str) -> Figure:
        columns, written = self._sheet.columns, printed_in(self._cell(row, "amount"))
        if "amount" in columns.places:
            amount = self._number(row, "amount", currency)
            side = written.side or _side_in("" if columns.direction is None else row[columns.direction])
        else:
            debit, credit = (self._number(row, role, currency) * self._usual_sign[role] for role in ("debit", "credit"))
            amount, side = abs(debit - credit), OUT if debit > credit else IN
        has_balance = is_amount(self._cell(row, "balance"))
        return Figure(
            amount=amount,
            side=side,
            balance=self._number(row, "balance", currency) if has_balance else None,
            plus=written.number.startswith("+"),
            kind=self._cell(row, "kind"),
            party=next(filter(None, _labels(self._sheet, row)), ""),
            category=self._cell(row, "category"),
        )

    def _transaction(self, row: Sequence[str], amount: Decimal, currency: str, days: Days) -> Transaction | None:
        columns = self._sheet.columns
        fee = abs(self._number(row, "fee", currency)) if amount >= 0 or not self._after_fees else 0
        if not (amount_minor := to_minor(amount + fee, currency)):
            return None
        party, description, note, kind = (
            words_in(self._cell(row, role)) for role in ("party", "description", "note", "kind")
        )
        other = self._other_side(row, amount, kind)
        name = party or other or description or note or kind or self._cell(row, "category")
        if name == description and note and means(name, "rows", "nameless"):
            name = note
        remarks = [each for each in dict.fromkeys([note, description]) if each and fold(each) != fold(name)]
        if columns.direction is not None and means(row[columns.direction], "direction", "exchange"):
            kind = f"neutral {kind}".strip()
        other_day = row[columns.other_date] if columns.other_date is not None else ""
        both_named = bool(self._cell(row, "payer") and self._cell(row, "payee") and not party)
        return Transaction(
            day=days.read(self._cell(row, "date")),
            other_day=days.read(other_day) if is_day(other_day) else None,
            currency=currency,
            amount_minor=amount_minor,
            party=_PENDING.sub("", name) or name,
            note="  ".join(remarks),
            kind=kind,
            category=words_in(self._cell(row, "category")),
            layout=self._sheet.layout,
            pending=means(self._cell(row, "status"), "status", "pending")
            or any(map(_PENDING.match, (name, self._cell(row, "date")))),
            between_people=both_named and bool(kind) and not description and not _NOT_A_PERSON.search(kind),
            account=account_in(self._cell(row, "account")),
            reference=reference_in(self._cell(row, "reference")),
        )

    def _other_side(self, row: Sequence[str], amount: Decimal, kind: str) -> str:
        """In a request for money, which wallets call a charge, the one whom it is from is the one who is paid."""
        payer, payee = words_in(self._cell(row, "payer")), words_in(self._cell(row, "payee"))
        if "payer" not in self._sheet.columns.places:
            return payee
        return payee if (amount > 0) != (fold(kind) == "charge") else payer


def _side_in(cell: str) -> int:
    if not cell or means(cell, "direction", "neither"):
        return 0
    return IN if means(cell, "direction", "in") else OUT
