"""Puts a recurring bill into sentences."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice

from assistant.commands.context import Context
from assistant.commands.membership import Undecided
from assistant.commands.money import Expense, Share
from assistant.conversation.household import household_context
from assistant.conversation.replies.wording import a_few, day_name, people, rhythm
from assistant.errors import BadInput
from assistant.language.circles import terms_on
from assistant.language.resolve.due import bill_on
from assistant.language.rules import describe_shares
from assistant.ledger.bills import work_out
from assistant.ledger.recurring import MAX_PAYMENTS, NEVER, RecurringBill, recurring_bills
from assistant.money import show
from assistant.store.change import View
from assistant.text import counted, sentence

_MOST_CHANGES = 3


def dates(days: list[date], today: date) -> str:
    return a_few([day_name(day, today) for day in days])


def bills_in_words(view: View) -> str:
    context = household_context(view)
    return " ".join(bill_in_words(bill, context) for bill in recurring_bills(view)) or "There are no recurring bills."


def bill_in_words(bill: RecurringBill, context: Context) -> str:
    """Its terms on its next date, and then on each date from which they will differ."""
    today, repeat = context.today, bill.repeat
    price, sharing = terms(bill, today if bill.next_due == NEVER else bill.next_due, context)
    left = bill.ahead().payments
    end = f" until {day_name(repeat.until, today)}" if repeat.until else ""
    end += f" with {counted(left, 'payment')} to go" if left else ""
    said = [sentence(f"{bill.name}, {price} {rhythm(repeat)}{end}, {sharing}, {when_due(bill, today)}")]
    before = (price, sharing)
    for day in islice(turning_points(bill, context), _MOST_CHANGES):
        if (now := terms(bill, day, context)) != before:
            said.append(
                f"From {day_name(day, today)}: {', '.join(a for a, b in zip(now, before, strict=True) if a != b)}."
            )
        before = now
    return " ".join(said)


def when_due(bill: RecurringBill, today: date) -> str:
    if bill.next_due == NEVER:
        return "paused" if bill.is_paused else "with no more to post"
    if bill.asked_on:
        return f"held back since {day_name(bill.next_due, today)}"
    return f"next due {day_name(bill.next_due, today)}"


def terms(bill: RecurringBill, day: date, context: Context) -> tuple[str, str]:
    """Its price, and who pays and shares it."""
    try:
        return _terms(bill_on(bill.repeat, day, context), context.currency)
    except BadInput as trouble:
        open_part = "payer" if isinstance(trouble, Undecided) and trouble.paying else "parts"
        expense = terms_on(bill.repeat, day)[0]
        unsplit = replace(expense, shares=(), items=(), payers=()) if expense.amount else expense
        return _terms(unsplit, context.currency)[0], f"with its {open_part} undecided"


def turning_points(bill: RecurringBill, context: Context) -> Iterator[date]:
    """The first date to post after each change, move or end of a rule that lies ahead."""
    stays = [stay for circles in (context.labels, context.groups) for circle in circles for stay in circle.members]
    days = {day for stay in stays for day in (stay.joined, stay.left)} | {each.day for each in bill.repeat.changes}
    days |= {known.rule.until + timedelta(days=1) for known in context.rules if known.rule.until}
    ahead = sorted(day for day in days if day and day > bill.next_due)
    for due in islice(bill.dates(), MAX_PAYMENTS if ahead else 0):
        if ahead and due >= ahead[0]:
            ahead = [day for day in ahead if day > due]
            yield due
        if not ahead:
            return


def _terms(expense: Expense, home_currency: str) -> tuple[str, str]:
    worked = work_out(expense, home_currency)
    sharing = f"paid by {people(worked.paid)}"
    if any(share != Share(share.person) for share in expense.shares):
        sharing += f", split {describe_shares(expense.shares, expense.currency or home_currency)}"
    elif worked.shares.keys() != worked.paid.keys() or len(worked.paid) > 1:
        sharing += f", for {people(worked.shares)}"
    return show(worked.total_minor, worked.currency), sharing
