"""What each column of a sheet means: by its heading where it has a known one, and else by what it holds."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise, permutations
from typing import Literal, get_args

from assistant.exchange.cells import is_date
from assistant.exchange.statements.amounts import currency_named, currency_of, is_amount, without_currency
from assistant.inbox.vocabulary import means, table
from assistant.text import fold

Role = Literal[
    "date",
    "amount",
    "debit",
    "credit",
    "fee",
    "balance",
    "currency",
    "party",
    "payee",
    "payer",
    "description",
    "note",
    "kind",
    "category",
    "status",
    "reference",
    "account",
]
Rows = Sequence[Sequence[str]]

MONEY: tuple[Role, ...] = ("amount", "debit", "credit")
_FIGURES = (*MONEY, "fee", "balance")
_WORDS: tuple[Role, ...] = ("party", "payee", "payer", "description")
_SAMPLE = 200
_MOST_FIGURES = 5


@dataclass(frozen=True)
class Columns:
    places: dict[Role, int]
    other_date: int | None = None
    direction: int | None = None  # It says debit or credit of each row.
    other_amounts: tuple[int, ...] = ()  # Where each currency has a column of its own.

    @property
    def money(self) -> set[int]:
        return {at for role, at in self.places.items() if role in MONEY} | set(self.other_amounts)

    def cell(self, row: Sequence[str], role: Role) -> str:
        return row[self.places[role]] if role in self.places else ""


def is_header(row: Sequence[str]) -> bool:
    money, dates = {place for role in MONEY for place in _named(row, role)}, set(_named(row, "date"))
    return bool(money and dates) and len(money | dates) > 1 and not any(is_day(cell) or is_amount(cell) for cell in row)


def is_doubled(header: Sequence[str]) -> bool:
    """Whether it heads tables that stand side by side."""
    keys = [_key(title) for title in header]
    firsts = (_named(header, role)[:1] for role in ("date", "amount", "description"))
    return all(first and keys.count(keys[first[0]]) > 1 for first in firsts)


def has_words(header: Sequence[str]) -> bool:
    return any(_named(header, role) for role in (*_WORDS, "note"))


def names_people(row: Sequence[str], after: Sequence[str]) -> bool:
    """Whether it has a column for each of several people, as another app's export does and a statement does not."""
    known = {place for role in get_args(Role) for place in _named(row, role)} | _having(row, "other")
    strangers = [place for place, title in enumerate(row) if title and place not in known]
    parts = [place for place in strangers if place < len(after) and re.search(r"\d[.,]\d\d$", after[place])]
    return len(parts) > 1 or (len(strangers) > 1 and "cost" in map(_key, row))


def is_day(cell: str) -> bool:
    """A spreadsheet's serial number is a date only under a heading that says so."""
    return not re.fullmatch(r"\d{5}([.,]\d+)?", cell) and len(cell) < 40 and (is_date(cell) or lacks_year(cell))


def lacks_year(cell: str) -> bool:
    short = re.fullmatch(
        r"\d\d?/\d\d?|\d\d?\.\d\d?\.|\d\d?(st|nd|rd|th)?[ -]?[^\W\d]{3,9}\.?|[^\W\d]{3,9}\.? \d\d?(st|nd|rd|th)?", cell
    )
    return bool(short) and is_date(with_year(cell, 2000))


def with_year(cell: str, year: int) -> str:
    return f"{cell.rstrip('.')}{'/' if '/' in cell else '.' if re.fullmatch('[0-9.]+', cell) else ' '}{year}"


def by_heading(header: Sequence[str], rows: Rows) -> Columns | None:
    cells, places = _filled(rows, len(header)), dict[Role, int]()
    remarks = {at for at, title in enumerate(header) if _key(title) in _names("remark", "called")}
    direction = _direction([[] if at in remarks else column for at, column in enumerate(cells)])
    dated = [row for row in rows[:_SAMPLE] if any(map(is_day, row))]
    for role in get_args(Role):
        free = [at for at in _named(header, role) if at not in places.values() and (at != direction or role == "kind")]
        fitting = [at for at in free if _fits(role, cells[at])]
        if role == "amount":
            fitting = [at for at in fitting if not any(_is_running_sum(dated, each, at) for each in fitting)]
        # A column that fits nothing is still the one, so that its first bad cell is reported.
        needed = free[:1] if role in ("date", "amount") else []
        if role in ("debit", "credit") and "amount" not in places:
            needed = [at for at in free if _key(header[at]) in _names(role, "called")]
        if chosen := [at for at in fitting if cells[at]] or fitting or needed:
            places[role] = chosen[0]
    if "date" not in places or places.keys().isdisjoint(MONEY):
        return None
    if "amount" in places and not ({"debit", "credit"} <= places.keys() and _cover(cells, places)):
        places = {role: at for role, at in places.items() if role not in ("debit", "credit")}
    elif "amount" in places:
        del places["amount"]
    if "amount" in places and (_is_net(header[places["amount"]]) or _fees_move_nothing(dated, places)):
        places.pop("fee", None)
    worded = any(cells[at] for role, at in places.items() if role in (*_WORDS, "note"))
    if not worded and (wordiest := _wordiest(cells, set(places.values()))) is not None:
        places["description"] = wordiest
    others = [at for at in _named(header, "date") if at != places["date"] and _mostly(is_day, cells[at])]
    by_currency = tuple(_currencies_alone(header)) if places.get("amount") in _currencies_alone(header) else ()
    return Columns(places, next(iter(others), None), direction, by_currency)


def by_content(rows: Rows) -> Columns | None:
    """For a sheet with no headings, or with headings in a language that is not known."""
    cells = _filled(rows, max(map(len, rows)))
    dates = [
        at for at, column in enumerate(cells) if _mostly(is_day, column) and 2 * len(column) >= len(rows[:_SAMPLE])
    ]
    figures = [at for at, column in enumerate(cells) if at not in dates and _is_money(column)]
    direction = _direction(cells)
    wordiest = _wordiest(cells, {*dates, *figures, direction})
    if not dates or not figures or wordiest is None:
        return None
    places: dict[Role, int] = {"date": dates[0], "description": wordiest}
    first, *rest = figures
    one_sign = len({"-" in cell for cell in cells[first]}) == 1
    dated = (row for row in rows if is_day(row[dates[0]]))
    if rest and one_sign and not any(_moves(row[first]) and _moves(row[rest[0]]) for row in dated):
        places |= {"debit": first, "credit": rest[0]}
    elif rest:
        # Of a balance before each row and one after it, the second.
        pairs = sorted(permutations(figures[:_MOST_FIGURES], 2), key=lambda pair: (pair[0], -pair[1]))
        places["amount"], places["balance"] = max(pairs, key=lambda pair: _steps_by(rows[:_SAMPLE], *pair))
    else:
        places["amount"] = first
    for at, column in enumerate(cells):
        if at != wordiest and _mostly(currency_of, column):
            places.setdefault("currency", at)
    return Columns(places, next(iter(dates[1:]), None), direction)


def unread_amounts(rows: Rows, columns: Columns) -> int | None:
    """A column with money in just those rows that have none in the columns that are read."""
    dated = [row for row in rows if is_day(columns.cell(row, "date"))]
    read, unread = list[Sequence[str]](), list[Sequence[str]]()
    for row in dated:
        (read if any(re.search(r"\d", row[at]) for at in columns.money) else unread).append(row)
    for at in sorted(set(range(len(unread[0]))) - set(columns.places.values())) if read and unread else ():
        if _is_money([row[at] for row in unread if _moves(row[at])]) and not any(_moves(row[at]) for row in read):
            return at
    return None


def _filled(rows: Rows, width: int) -> list[list[str]]:
    """Each column's cells that are not empty, in the first rows that have a date."""
    sample = [row for row in rows[:_SAMPLE] if any(map(is_day, row))] or rows[:_SAMPLE]
    return [[row[at] for row in sample if row[at]] for at in range(width)]


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)


def _fits(role: Role, cells: Sequence[str]) -> bool:
    if role == "date":
        return _mostly(lambda cell: is_date(cell) or is_day(cell), cells)
    if role in _FIGURES:
        return _mostly(is_amount, [cell for cell in cells if cell.strip("-–—")] or ["0"])
    if role == "currency":
        return _mostly(currency_of, cells)
    return role in ("reference", "account") or not _mostly(is_amount, cells)


def _cover(cells: list[list[str]], places: dict[Role, int]) -> bool:
    """Whether the debits and credits are the amounts over again, with the direction that those may lack."""
    debits, credits, amounts = (sum(map(_moves, cells[places[role]])) for role in ("debit", "credit", "amount"))
    return 2 * (debits + credits) > amounts


def _is_net(heading: str) -> bool:
    return bool(re.search("^net|total", _key(heading)))


def _fees_move_nothing(rows: Rows, places: dict[Role, int]) -> bool:
    """Whether the amounts alone account for the balance. The fee of a row at either end may be in no step of it."""
    charged = {"fee", "balance"} <= places.keys() and any(_moves(row[places["fee"]]) for row in rows[1:-1])
    return charged and _is_running_sum(rows, places["amount"], places["balance"])


def _is_running_sum(rows: Rows, amount: int, total: int) -> bool:
    differ = any(row[amount] != row[total] for row in rows)
    return differ and len(rows) > 2 and _steps_by(rows, amount, total) == len(rows) - 1


def _is_money(cells: Sequence[str]) -> bool:
    """Account and cheque numbers have neither a sign nor decimals."""
    written = (unicodedata.normalize("NFKC", cell) for cell in cells)
    return _mostly(is_amount, cells) and any(re.search(r"^[-+(]|[.,]\d{1,3}\b|[$€£¥]|E\+0", cell) for cell in written)


def _steps_by(rows: Rows, amount: int, balance: int) -> int:
    """How often one column changes by the other, as a balance does by each amount."""

    def cents(cell: str) -> int:
        return int(re.sub(r"\D", "", cell)[:18] or 0) * (-1 if "-" in cell else 1)

    return sum(
        abs(cents(one[balance]) - cents(other[balance])) in {abs(cents(one[amount])), abs(cents(other[amount]))} - {0}
        for one, other in pairwise(rows)
    )


def _moves(cell: str) -> bool:
    return bool(re.search("[1-9１-９]", cell))


def _direction(cells: list[list[str]]) -> int | None:
    def says_so(cell: str) -> bool:
        return any(means(cell, "direction", way) for way in ("out", "in", "exchange", "neither"))

    # A column of nothing but "C" is likelier to say that each row has cleared.
    found = (
        at for at, column in enumerate(cells) if set(column) - {"-", "C", "K", "H"} and all(map(says_so, set(column)))
    )
    return next(found, None)


def _wordiest(cells: list[list[str]], taken: set[int] | set[int | None]) -> int | None:
    letters = {at: sum(sum(map(str.isalpha, cell)) for cell in set(each)) for at, each in enumerate(cells)}
    return max((at for at in letters if at not in taken and letters[at]), key=letters.__getitem__, default=None)


def _named(header: Sequence[str], role: Role) -> list[int]:
    """The columns whose headings can mean this, the likeliest first."""
    ranks = _names(role, "called")
    called = [at for at, title in enumerate(header) if _key(title) in ranks]
    # Beside "Amount in EUR", a bare "Amount" is in the shop's currency.
    exact = sorted(called, key=lambda at: (ranks[_key(header[at])], not currency_named(header[at])))
    loose = _having(header, role) - _having(header, "other") - set(exact)
    if role in MONEY:
        debits, credits = _having(header, "debit"), _having(header, "credit")
        loose -= debits & credits
        if role == "amount":
            loose -= debits | credits | _having(header, "balance")
            return [*exact, *sorted(loose), *sorted(debits & credits), *_currencies_alone(header)]
    return exact + sorted(loose)


def _currencies_alone(header: Sequence[str]) -> list[int]:
    """As in "CAD$" and "USD$"."""
    return [at for at, title in enumerate(header) if len(title) < 8 and not _key(title) and currency_named(title)]


def _having(header: Sequence[str], role: str) -> set[int]:
    parts = _names(role, "has")
    return {at for at, title in enumerate(header) if len(title) < 50 and any(part in _key(title) for part in parts)}


@cache
def _names(role: str, how: str) -> dict[str, int]:
    names = table("columns")[role].get(how, "").split(",")
    return {key: rank for rank, name in reversed(list(enumerate(names))) if (key := _key(name))}


@lru_cache(maxsize=2048)
def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", fold(without_currency(heading[:80].replace("_", " "))))
