"""Which of a statement's amounts are money out. Banks make purchases negative, and many cards make them positive."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from assistant.errors import BadInput
from assistant.exchange.statements.sheets import Sheet
from assistant.exchange.statements.statement import Reader
from assistant.inbox.merchants import likely_category, merchant_in
from assistant.inbox.vocabulary import means, pattern, speaks_of
from assistant.text import counted, fold

OUT, IN = 1, -1
_SAMPLE = 500
_CLEAR_MAJORITY = 3  # To one.


class Figure(NamedTuple):
    """One row's amount as it is written, with what may tell its direction."""

    amount: Decimal
    side: int  # OUT or IN if the row says so outright, and else 0.
    balance: Decimal | None
    plus: bool  # It is written with a plus sign.
    kind: str
    party: str
    category: str


def money_out(figures: Sequence[Figure], reader: Reader, sheet: Sheet) -> list[Decimal]:
    """Each amount, positive for money out."""
    sides = {each.side for each in figures}
    signed = any(each.amount < 0 for each in figures)
    if 0 not in sides and not (signed and len(sides) == 1 and any(each.amount > 0 for each in figures)):
        amounts = _by_side(figures)
        if not sheet.header and "debit" in sheet.columns.places and read_backwards(figures, amounts):
            reader.notes.add("Its shops are in the second of those columns, so that was taken for the debits.")
            return [-amount for amount in amounts]
        return amounts
    if not signed and not reader.choices.purchases:
        ways = _unsigned_ways(figures, sides, of_an_account={"currency", "balance"} <= sheet.columns.places.keys())
        if sides == {0} and IN in ways and not any(each.plus for each in figures):
            reader.notes.add(
                f"Its amounts have no signs, and {counted(ways.count(IN), 'row was', 'rows were')} taken for money in. "
                "If all are purchases, use --undo, then --purchases positive."
            )
        return [way * each.amount for way, each in zip(ways, figures, strict=True)]
    positive = _way_of_positive(figures, reader, sheet)
    return [positive * each.amount for each in figures]


def read_backwards(figures: Sequence[Figure], amounts: Sequence[Decimal]) -> bool:
    """Whether the rows' words and shops say that these amounts, taken as positive for money out, are not."""
    sample = zip(figures[:_SAMPLE], amounts, strict=False)
    votes = Counter(_sign(amount) * (_way_said(each) or _is_shop(each)) for each, amount in sample)
    return votes[IN] > 1 and _clear(votes) == IN


def _by_side(figures: Sequence[Figure]) -> list[Decimal]:
    """A debit with the other sign than most debits have is a reversal, such as a refund to a debit card."""
    lean = {side: sum(_sign(each.amount) for each in figures if each.side == side) for side in (OUT, IN)}
    usual = {side: 1 if (lean[side] or -lean[-side]) >= 0 else -1 for side in lean}
    return [each.side * usual[each.side] * each.amount for each in figures]


def _unsigned_ways(figures: Sequence[Figure], sides: set[int], *, of_an_account: bool) -> list[int]:
    """Where only credits are marked the rest are debits, and the other way round."""
    if marked := sides - {0}:
        rest = IN if marked == {OUT} else OUT
        return [each.side or rest for each in figures]
    if any(each.plus for each in figures):
        return [IN if each.plus else OUT for each in figures]
    moved = _balance_moves(figures)
    spent = [_way_said(each) for each in figures]
    # On a card the balance is what is owed, and rises with each purchase.
    against = sum(way * (spent[at] or _is_shop(figures[at])) for at, way in moved.items()) < 0
    ways = {at: -way if against else way for at, way in moved.items()}
    # An account's amounts have no signs if nothing was spent from it.
    seen = {ways.get(at) or spent[at] or _is_shop(each) for at, each in enumerate(figures)}
    if (ways or of_an_account) and OUT not in seen:
        return [IN] * len(figures)
    return [ways.get(at) or (IN if _is_plainly_in(each, bool(moved)) else OUT) for at, each in enumerate(figures)]


def _is_plainly_in(figure: Figure, from_a_bank: bool) -> bool:
    if means(figure.kind, "direction", "in") or speaks_of(figure.kind, "in"):
        return True
    return _way_said(figure) == IN and (
        from_a_bank or speaks_of(figure.party, "income") or speaks_of(figure.party, "plainly_in")
    )


def _way_of_positive(figures: Sequence[Figure], reader: Reader, sheet: Sheet) -> int:
    if told := reader.choices.purchases:
        return OUT if told == "positive" else IN
    sample = figures[:_SAMPLE]
    said = Counter(_sign(each.amount) * (each.side or _way_said(_unnamed(each))) for each in sample)
    shops = Counter(_sign(each.amount) * _is_shop(each) for each in sample if not _way_said(each))
    moved = Counter(way * _sign(figures[at].amount) for at, way in _balance_moves(figures).items())
    if way := _clear(said + said + said + shops) if said[OUT] + said[IN] else 0:
        mostly_in = way * sum(_sign(each.amount) for each in figures) < 0
        return _noted(way, reader) if mostly_in else way
    if remembered := reader.remembered(sheet.layout).get("purchases"):
        reader.notes.add(f"Purchases were taken to be {remembered}, as you said of this kind of file.")
        return OUT if remembered == "positive" else IN
    if any(each.plus for each in sample) or all(each.amount < 0 for each in figures):
        return IN
    most = Counter(_sign(each.amount) for each in figures)
    worded = Counter(_sign(each.amount) * _way_said(each) for each in sample)
    by_most_words = next((way for way in (OUT, IN) if 2 * worded[way] > len(sample)), 0)
    # A balance that rises with the positive amounts may be a card's, whose purchases those are.
    evidence = _clear(shops) if shops[OUT] + shops[IN] > 2 else 0
    way = by_most_words or evidence or _clear(moved) or _clear(shops) or _clear(most)
    way = way or (IN if most[-1] > most[1] else _clear(worded))
    # The cards that make purchases positive have none of these columns.
    places = sheet.columns.places.keys()
    way = way or (IN if {"payer", "payee"} <= places or {"currency", "reference"} <= places else 0)
    if not way:
        raise BadInput(
            "Its purchases could be the positive amounts or the negative. Give --purchases positive or negative."
        )
    return _noted(way, reader)


def _noted(way: int, reader: Reader) -> int:
    taken, other = ("positive", "negative") if way == OUT else ("negative", "positive")
    reader.notes.add(f"Purchases were taken to be the {taken} amounts. If not, use --undo, then --purchases {other}.")
    return way


def _unnamed(figure: Figure) -> Figure:
    """Without the words that may be only part of a name, since one such row would turn the whole file round."""
    return figure._replace(party=pattern("money", "in_names").sub("", fold(figure.party)))


def _way_said(figure: Figure) -> int:
    """By the row's own words. "Purchase return" is money in."""
    words = f"{figure.kind} {figure.party} {figure.category}"
    if means(figure.kind, "direction", "out") or means(figure.kind, "direction", "in"):
        return OUT if means(figure.kind, "direction", "out") else IN
    if means(figure.party, "rows", "either_way"):
        return 0
    return IN if speaks_of(words, "in") else OUT if speaks_of(words, "out") else 0


def _is_shop(figure: Figure) -> bool:
    return likely_category(merchant_in(figure.party), figure.category) is not None


def _balance_moves(figures: Sequence[Figure]) -> dict[int, int]:
    """OUT for each row whose amount the balance fell by, and IN if it rose. A file may have its newest row first."""
    known = [(at, each.balance) for at, each in enumerate(figures) if each.balance is not None]
    found: list[dict[int, int]] = []
    for rows in (known, known[::-1]):
        steps = ((at, after - before) for (_, before), (at, after) in pairwise(rows))
        found.append({at: -_sign(step) for at, step in steps if abs(step) == abs(figures[at].amount)})
    best = max(found, key=len)
    return best if 2 * len(best) >= len(known) - 1 else {}


def _clear(votes: Counter[int]) -> int:
    return next((way for way in (OUT, IN) if votes[way] and votes[way] >= _CLEAR_MAJORITY * votes[-way]), 0)


def _sign(amount: Decimal) -> int:
    return (amount > 0) - (amount < 0)
