"""Paying one person's share of one bill."""

from dataclasses import replace
from datetime import date, timedelta

from assistant.commands.bills import PayShare
from assistant.commands.money import Payment
from assistant.commands.reports import Search
from assistant.conversation.handlers.money import record_payment
from assistant.conversation.handlers.unpaid import dated_title, owed_on, recurring_named, such_bills, unpaid_of
from assistant.conversation.outcome import Outcome, Turn
from assistant.conversation.replies.wording import agreeing, whose
from assistant.errors import NotFound
from assistant.language.resolve.due import bill_on
from assistant.ledger.entries import NOT_REVERSED, EntryDraft, select_entries
from assistant.ledger.people import Roster
from assistant.ledger.recording import outline_expense
from assistant.ledger.recurring import NEVER
from assistant.ledger.unpaid import PAID_AHEAD, share_of
from assistant.money import to_decimal
from assistant.store.change import View
from assistant.text import sentence


def pay_share(command: PayShare, turn: Turn) -> Outcome:
    view, roster = turn.change, Roster(turn.change)
    sender, receiver = roster.usual_name(command.sender), command.receiver and roster.usual_name(command.receiver)
    bills = such_bills(view, Search(command.subject, start=command.start, end=command.end))
    theirs = [bill for bill in bills if any(pair[0] == sender for pair in owed_on(bill))]
    unpaid = [each for each in unpaid_of(view, theirs, sender) if receiver in (None, each.creditor)]
    bill: EntryDraft | None = max((each.bill for each in unpaid), key=lambda bill: (bill.day, bill.seq), default=None)
    owed = {(sender, each.creditor): each.amount_minor for each in unpaid if each.bill == bill}
    if not bill and (bill := _coming(command, turn, soon=bool(theirs))):
        owed = {pair: part for pair, part in owed_on(bill).items() if pair[0] == sender and receiver in (None, pair[1])}
        if _is_paid_ahead(view, bill, sender):
            return _already_paid(sender, bill, view.today)
    if not (bill and owed):
        if not theirs:
            raise NotFound(f"I have no bill for {command.subject} of which {agreeing(sender, 'owe', 'owes')} a part.")
        return _already_paid(sender, theirs[0], view.today)
    payment = Payment(sender, "", currency=bill.currency, day=command.day, group=bill.group)
    payment = replace(payment, description=share_of(bill.description, bill.day))
    paid = [
        record_payment(replace(payment, receiver=creditor, amount=to_decimal(part, bill.currency)), turn)
        for (_, creditor), part in owed.items()
    ]
    said = [f"That is {whose(sender)} part of {dated_title(bill, view.today)}:", *(each.reply for each in paid)]
    return Outcome(" ".join(said), entries=[entry for each in paid for entry in each.entries])


def _already_paid(sender: str, bill: EntryDraft, today: date) -> Outcome:
    return Outcome(
        sentence(f"{whose(sender)} part of {dated_title(bill, today)} is already paid, so I recorded nothing")
    )


def _coming(command: PayShare, turn: Turn, *, soon: bool) -> EntryDraft | None:
    """The recurring bill that is not posted yet. With `soon`, only if it nearly is, or if its days were named."""
    day = command.day or turn.change.today
    last = command.end or (day + PAID_AHEAD if soon else NEVER)
    for bill in recurring_named(turn.change, command.subject):
        if (due := next((each for each in bill.dates() if each >= (command.start or date.min)), None)) and due <= last:
            return outline_expense(turn.change, bill_on(bill.repeat, due, turn.context))
    return None


def _is_paid_ahead(view: View, bill: EntryDraft, sender: str) -> bool:
    earlier = f"e.kind = 'payment' AND e.day >= ? AND w.description = ? AND {NOT_REVERSED}"
    values = [bill.day - timedelta(days=300), share_of(bill.description, bill.day)]
    return any(sender in payment.paid for payment in select_entries(view, earlier, values))
