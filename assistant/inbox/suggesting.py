"""What to do with each waiting row, going by the ledger, the rules and what was done with its merchant before."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from assistant.commands.context import Context
from assistant.commands.money import ME, Expense, Paid, Payment, Share
from assistant.commands.questions import Request
from assistant.commands.rules import AskAbove, SplitLike
from assistant.english.categories import category_of
from assistant.inbox.merchants import likely_category, merchant_key
from assistant.inbox.precedents import Precedents, Purchase
from assistant.inbox.rows import Decision, InboxRow
from assistant.inbox.vocabulary import speaks_of
from assistant.language.home import is_home_cost, residents
from assistant.language.resolve.request import resolve
from assistant.language.rules import applies
from assistant.language.who import known_names
from assistant.money import plain, show_decimal, to_decimal
from assistant.store.change import View
from assistant.text import fold, listed

_TITLES = {"mr", "mrs", "ms", "miss", "dr"}
_LONGEST_NAME = 4  # In words.


@dataclass(frozen=True, slots=True)
class Suggestion:
    row: InboxRow
    decision: Decision | None  # The best guess, if there is one.
    reason: str
    sure: bool = True
    command: Expense | Payment | None = None
    entry_id: str | None = None  # What it is recorded as already.
    purchase: Purchase | None = None  # What it refunds.
    by_rule: bool = False

    @property
    def word(self) -> str:
        return self.decision if self.decision and self.sure else "unsure"

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.row.id,
            "date": self.row.day.isoformat(),
            "description": self.row.description,
            "currency": self.row.currency,
            "amount": plain(self.row.amount_minor, self.row.currency),
            "suggestion": self.word,
        }


def suggest(view: View, rows: Sequence[InboxRow], context: Context) -> list[Suggestion]:
    """`rows` are oldest first, so that a purchase comes before its refund."""
    if not rows:
        return []
    adviser = Adviser(context, Precedents(view, rows))
    purchases = {row.id: adviser.about(row) for row in rows if row.amount_minor > 0}
    return [purchases.get(row.id) or adviser.about(row) for row in rows]


def expense_for(row: InboxRow, context: Context, shares: tuple[Share, ...] = ()) -> Expense | str:
    """The row as the resolver completes it, or else the resolver's question."""
    aliased = category_of(row.description, context.rules) != category_of(row.description) or row.between_people
    expense = Expense(
        description=row.description,
        amount=_amount(row),
        currency=row.currency,
        day=row.day,
        payers=(Paid(ME),),
        shares=shares,
        category=None if aliased else likely_category(row.merchant, row.category),
    )
    # A statement's rows are of any day, and so no part of the trip that is going on now.
    *_, completed = resolve(Request("", given=(expense,)), replace(context, current_group=None))
    return completed if isinstance(completed, Expense) else str(getattr(completed, "text", ""))


def payment_for(row: InboxRow, person: str) -> Payment:
    sender, receiver = (ME, person) if row.amount_minor > 0 else (person, ME)
    note = row.note if row.between_people else ""
    return Payment(sender, receiver, _amount(row), currency=row.currency, day=row.day, description=note)


def as_expense(row: InboxRow, expense: Expense, reason: str, *, sure: bool = True) -> Suggestion:
    others = [share.person for share in expense.shares if share.person != ME]
    said = f"with {listed(others)}, {reason}" if others else reason
    return Suggestion(row, "shared" if others else "mine", said.strip(", "), sure, expense)


def _amount(row: InboxRow) -> Decimal:
    return to_decimal(abs(row.amount_minor), row.currency)


class Adviser:
    def __init__(self, context: Context, precedents: Precedents) -> None:
        self._context, self._precedents = context, precedents
        self._names = known_names(context)
        splits = [(known, known.rule.action) for known in context.rules if isinstance(known.rule.action, SplitLike)]
        self._splits = {known.id: known.rule for known, _ in splits}
        self._ruled_merchants = {merchant_key(rule.subject) for rule in self._splits.values()}
        self._sharers = {*residents(context), *(share.person for _, split in splits for share in split.shares)}

    def about(self, row: InboxRow) -> Suggestion:
        if row.pending:
            return Suggestion(row, "skip", "still pending: it comes again once it has settled")
        person = self._person_in(row)
        if twin := self._precedents.recorded_as(row, person):
            entry, alike = twin
            return Suggestion(row, "recorded", f"as “{entry.description}” on {entry.day}", alike, entry_id=entry.id)
        if person and person != ME:
            return self._payment(row, person)
        if person == ME or (speaks_of(row.words, "own") and not (row.between_people or row.merchant.category)):
            return Suggestion(row, "skip", "between your own accounts")
        if row.merchant.key not in self._ruled_merchants and self._precedents.was_skipped(row):
            return Suggestion(row, "skip", "as last time")
        if row.amount_minor < 0:
            return self._money_in(row)
        found = self._within_limits(self._money_out(row))
        self._precedents.expect(row, sure=found.sure)
        return found

    def _person_in(self, row: InboxRow) -> str | None:
        """Somebody known whose name the row's party is. Sam's Club is not Sam, nor is Bill Smith Motors Bill."""
        words = [word for word in re.findall(r"[\w']+", fold(row.merchant.name)) if word not in _TITLES]
        if not words or row.merchant.category:
            return None
        if whole := self._names.get(" ".join(words)):
            return whole
        sent = row.between_people or speaks_of(row.words, "transfer")
        if len(words) > _LONGEST_NAME or not (sent or (row.amount_minor < 0 and len(words) == 2)):
            return None
        if two := self._names.get(" ".join(words[:2])):
            return two
        first = self._names.get(words[0])
        # Sam Jones is not the Sam Smith who is known, and the user's first name is many people's.
        return first if first and first != ME and (" " not in first or len(words) == 1) else None

    def _payment(self, row: InboxRow, person: str) -> Suggestion:
        payment = payment_for(row, person)
        owing = {(debt.debtor, debt.creditor, debt.currency) for debt in self._context.debts}
        owed = (payment.sender, payment.receiver, row.currency) in owing
        way = f"to {person}" if row.amount_minor > 0 else f"from {person}"
        if owed or (row.amount_minor < 0 and person in self._sharers):
            return Suggestion(row, "payment", way, command=payment)
        return Suggestion(row, "payment", f"{way}, though nothing is owed", sure=False, command=payment)

    def _money_in(self, row: InboxRow) -> Suggestion:
        if purchase := self._precedents.refunded_by(row):
            return Suggestion(row, "refund", f"of the purchase on {purchase.day}", purchase.sure, purchase=purchase)
        if speaks_of(f"{row.words} {row.category}", "income"):
            return Suggestion(row, "skip", "income")
        refund = speaks_of(row.words, "refund")
        return Suggestion(row, "skip", "a refund of nothing that is recorded" if refund else "money in", sure=False)

    def _money_out(self, row: InboxRow) -> Suggestion:
        expense = expense_for(row, self._context)
        if isinstance(expense, Expense) and (
            rules := [self._splits[i] for i in expense.shaped_by if i in self._splits]
        ):
            subject = rules[0].subject or rules[0].category or "everything"
            return replace(as_expense(row, expense, f"by your rule for {subject}"), by_rule=True)
        if usual := self._precedents.usual_shares(row):
            shares, always = usual
            if isinstance(again := expense_for(row, self._context, shares), Expense):
                return as_expense(row, again, "as before" if always else "as last time, but not always", sure=always)
        if isinstance(expense, str):
            return Suggestion(row, None, expense, sure=False)
        if not expense.category or row.between_people or speaks_of(row.words, "cash"):
            return as_expense(row, expense, "not seen before", sure=False)
        if is_home_cost(expense.category) and self._names.keys() - set(map(fold, self._context.own_names)):
            return as_expense(row, expense, f"{expense.category} may be shared", sure=False)
        return as_expense(row, expense, f"no rule shares {expense.category}")

    def _within_limits(self, found: Suggestion) -> Suggestion:
        """What the user has asked to be asked about is not accepted with the rest."""
        for known in self._context.rules if isinstance(found.command, Expense) and found.sure else ():
            limit, row = known.rule.action, found.row
            if not isinstance(limit, AskAbove) or (limit.currency or self._context.currency) != row.currency:
                continue
            assert isinstance(found.command, Expense)
            if _amount(row) > limit.amount and applies(known.rule, found.command, self._context.today):
                over = f"over your {show_decimal(limit.amount, row.currency)} limit"
                return replace(found, sure=False, reason=f"{found.reason}, {over}")
        return found
