"""From an expense or a refund as it was told, to the entry that records it."""

import json
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from assistant.commands.codec import decode, encode
from assistant.commands.money import FORGIVEN, ME, Expense, Paid, Payment, Rate, Refund, Share
from assistant.errors import BadInput
from assistant.ledger.bills import Bill, checked_rate, work_out
from assistant.ledger.entries import NOT_REVERSED, Entry, EntryDraft, select_entries
from assistant.ledger.groups import open_group
from assistant.ledger.people import Roster
from assistant.ledger.splits import DRIFT_SCALE, divide, rounded
from assistant.limits import MAX_NAME_CHARS
from assistant.money import currency_code, nearest, show, to_decimal, to_minor
from assistant.store.change import Change, View
from assistant.text import fold, one_line


def draft_expense(change: Change, expense: Expense, *, like: Entry | None = None) -> EntryDraft:
    """`like` is the entry being corrected, whose leftover units stay where they were if they can."""
    roster = Roster(change)
    expense = _as_recorded(change, expense, roster)
    bill = work_out(expense, change.settings.currency)
    return EntryDraft(
        kind="expense",
        day=expense.day or change.today,
        description=expense.description,
        currency=bill.currency,
        paid=rounded(bill.paid),
        shares=like.shares if like and _still_fair(like, bill) else _fair_shares(change, roster, bill),
        category=expense.category,
        group=expense.group if like and like.group == expense.group else open_group(change, expense.group),
        original=bill.original,
        command_json=json.dumps(encode(replace(expense, note=""))),
        note=one_line(expense.note),
    )


def outline_expense(view: View, expense: Expense) -> EntryDraft:
    """Its words, total and people, without the writes that `draft_expense` makes to share leftover units fairly."""
    expense = _as_recorded(view, expense, Roster(view))
    bill = work_out(expense, view.settings.currency)
    return EntryDraft(
        kind="expense",
        day=expense.day or view.today,
        description=expense.description,
        currency=bill.currency,
        paid=rounded(bill.paid),
        shares=rounded(bill.shares),
        category=expense.category,
        original=bill.original,
    )


def _as_recorded(view: View, expense: Expense, roster: Roster) -> Expense:
    return replace(
        _with_usual_names(expense, roster),
        description=one_line(expense.description),
        merchant=one_line(expense.merchant)[:MAX_NAME_CHARS],
        currency=currency_code(expense.currency or view.settings.currency),
        day=expense.day or view.today,
        rate=checked_rate(expense.rate),
    )


def draft_refund(view: View, refund: Refund, expense: Entry) -> EntryDraft:
    """Shared in proportion to what is left of each part, so that refunding everything ends at exactly zero."""
    if expense.kind != "expense":
        raise BadInput("Only an expense can be refunded.")
    paid, shares = dict(expense.paid), dict(expense.shares)
    for earlier in refunds_of(view, expense):
        for left, returned in ((paid, earlier.paid), (shares, earlier.shares)):
            for person, part in returned.items():
                left[person] = max(0, left.get(person, 0) - part)
    left_minor = sum(paid.values())
    amount = (
        nearest(left_minor * refund.portion) if refund.amount is None else _refunded(refund, refund.amount, expense)
    )
    if not 0 < amount <= left_minor:
        raise BadInput(
            f"A refund on {expense.description or 'that'} can be at most {show(left_minor, expense.currency)}."
        )
    return EntryDraft(
        kind="refund",
        day=refund.day or view.today,
        description=expense.description,
        currency=expense.currency,
        paid=divide(amount, paid),
        shares=divide(amount, shares),
        category=expense.category,
        group=expense.group,
        refund_of=expense.line,
        command_json=json.dumps({"merchant": expense.merchant}) if expense.merchant else None,
    )


def refunds_of(view: View, expense: Entry) -> list[Entry]:
    return select_entries(view, f"e.refund_of = ? AND {NOT_REVERSED}", [expense.line], order="oldest")


def as_command(entry: Entry) -> Expense | Payment | Refund:
    """What would post this entry again. A correction starts from it."""
    if entry.kind == "refund":
        return Refund(
            entry.refund_of or "",
            to_decimal(entry.amount_minor, entry.currency),
            currency=entry.currency,
            day=entry.day,
        )
    if entry.command_json and (said := _retold(entry.command_json, tuple(entry.paid), tuple(entry.shares))):
        return replace(said, description=entry.description, note=entry.note)
    currency, total = entry.original or (entry.currency, entry.amount_minor)
    amount = to_decimal(total, currency)
    booked = to_decimal(entry.amount_minor, entry.currency)
    rate = Rate(entry.currency, Fraction(booked) / Fraction(amount)) if entry.original else None
    if entry.kind == "payment":
        (sender, *senders), (receiver, *receivers) = entry.paid, entry.shares
        return Payment(
            sender,
            receiver,
            amount,
            currency=currency,
            day=entry.day,
            description=entry.description,
            forgiven=FORGIVEN in entry.description,
            rate=rate,
            group=entry.group,
            also_for=(*senders, *receivers),
            note=entry.note,
        )
    paid, shares = (
        {name: to_decimal(part, currency) for name, part in divide(total, side).items()}
        for side in (entry.paid, entry.shares)
    )
    equal = max(entry.shares.values()) - min(entry.shares.values()) <= 1
    return Expense(
        description=entry.description,
        amount=amount,
        currency=currency,
        day=entry.day,
        payers=tuple(Paid(name, part if len(paid) > 1 else None) for name, part in paid.items()),
        shares=tuple(Share(name, None if equal else part) for name, part in shares.items()),
        rate=rate,
        category=entry.category,
        group=entry.group,
        note=entry.note,
        merchant=entry.merchant,
    )


@lru_cache(maxsize=256)  # Every turn reads the same latest entries.
def _retold(command_json: str, paid: tuple[str, ...], shares: tuple[str, ...]) -> Expense | None:
    """With today's names: it may have been told by another member, or before a rename. Postings keep their order."""
    said: Expense = decode(json.loads(command_json))
    payers = dict.fromkeys(payer.person for payer in said.payers)
    sharers = dict.fromkeys(
        [*(share.person for share in said.shares), *(p for item in said.items for p in item.people)]
    )
    for guest in said.guests:
        sharers.pop(guest, None)
    if (len(payers), len(sharers)) != (len(paid), len(shares)):
        return None
    names = dict(zip([*payers, *sharers], [*paid, *shares], strict=True))
    return _renamed(said, lambda name: names.get(name, name))


def _with_usual_names(expense: Expense, roster: Roster) -> Expense:
    spellings: dict[str, str] = {}
    shares = expense.shares or (() if expense.items else (Share(ME),))
    expense = replace(expense, payers=expense.payers or (Paid(ME),), shares=shares)
    return _renamed(expense, lambda name: spellings.setdefault(fold(name), roster.usual_name(name)))


def _renamed(expense: Expense, name_for: Callable[[str], str]) -> Expense:
    return replace(
        expense,
        payers=tuple(replace(payer, person=name_for(payer.person)) for payer in expense.payers),
        # Someone named twice, once by a nickname, still has one share.
        shares=tuple(dict.fromkeys(replace(share, person=name_for(share.person)) for share in expense.shares)),
        items=tuple(replace(item, people=tuple(map(name_for, item.people))) for item in expense.items),
        guests=tuple(map(name_for, expense.guests)),
    )


def _still_fair(before: Entry, bill: Bill) -> bool:
    if (before.currency, before.amount_minor, set(before.shares)) != (
        bill.currency,
        bill.total_minor,
        set(bill.shares),
    ):
        return False
    return all(abs(before.shares[person] - part) < 1 for person, part in bill.shares.items())


def _fair_shares(change: Change, roster: Roster, bill: Bill) -> dict[str, int]:
    shares = rounded(bill.shares, roster.drift)
    change.tx.many(
        "UPDATE people SET drift = drift + ? WHERE owner = ? AND id = ?",
        [
            (nearest((shares[person] - exact) * DRIFT_SCALE), change.speaker.ledger, roster.ensure(change, person))
            for person, exact in bill.shares.items()
            if shares[person] != exact
        ],
    )
    return shares


def _refunded(refund: Refund, amount: Decimal, expense: Entry) -> int:
    currency = currency_code(refund.currency or expense.currency)
    if currency == expense.currency:
        return to_minor(amount, currency)
    if expense.original and expense.original[0] == currency:
        return nearest(Fraction(to_minor(amount, currency) * expense.amount_minor, expense.original[1]))
    raise BadInput(f"That was paid in {expense.currency}, so I need the refund in {expense.currency} too.")
