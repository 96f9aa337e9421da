"""Which shares of which bills are still unpaid.

The ledger has no paid flags: a payment only lowers a debt. So this goes through the entries since two people were
last square, and puts each payment against the bills that it is most likely for.
"""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from assistant.commands.frozen import frozen
from assistant.ledger.entries import Entry
from assistant.ledger.statements import Statement, statements
from assistant.store.change import View
from assistant.text import stems

PAID_AHEAD = timedelta(days=10)  # A payment may be for a bill that falls due this soon after it.
_MOST_LINES = 2_000
_DATED = re.compile(r".+ for [A-Z][a-z]+ \d\d?")


@frozen
class Unpaid:
    bill: Entry
    debtor: str
    creditor: str
    amount_minor: int


def unpaid_shares(view: View, debtor: str, creditor: str) -> list[Unpaid]:
    """Oldest first. What the creditor owes in return is no payment, and takes nothing off."""
    return [
        Unpaid(bill, debtor, creditor, left)
        for statement in statements(view, debtor, creditor, latest=_MOST_LINES)
        for bill, left in _left_of_bills(statement, debtor)
        if left
    ]


def share_of(subject: str, day: date) -> str:
    """The description of a payment that is for one bill and no other."""
    return f"{subject or 'bill'} for {day:%B} {day.day}"


def _left_of_bills(statement: Statement, debtor: str) -> Iterator[tuple[Entry, int]]:
    sign = 1 if statement.debtor == debtor else -1
    lines = [(entry, sign * added) for entry, added in statement.lines]
    bills = [entry for entry, added in lines if entry.kind == "expense" and added > 0]
    left = {entry.line: added for entry, added in lines if entry.kind == "expense" and added > 0}
    for refund, added in lines:
        if refund.refund_of and refund.refund_of in left:
            left[refund.refund_of] = max(0, left[refund.refund_of] + added)
    for payment, amount in ((entry, -added) for entry, added in lines if entry.kind == "payment" and added < 0):
        for bill in _likeliest(payment, amount, [bill for bill in bills if left[bill.line]], left):
            part = min(left[bill.line], amount)
            left[bill.line] -= part
            amount -= part
    return ((bill, left[bill.line]) for bill in bills)


def _likeliest(payment: Entry, amount: int, bills: list[Entry], left: dict[str, int]) -> list[Entry]:
    """The bills that it names, else one of just its amount, else the oldest."""
    if _DATED.fullmatch(payment.description):
        return [bill for bill in bills if payment.description == share_of(bill.description, bill.day)]
    nearest = [bill for bill in reversed(bills) if bill.day <= payment.day]
    nearest += [bill for bill in bills if payment.day < bill.day <= payment.day + PAID_AHEAD]
    words = set(stems(payment.description))
    named = [bill for bill in nearest if bill.description and set(stems(bill.description)) <= words]
    return [*named, *(bill for bill in nearest if left[bill.line] == amount), *bills]
