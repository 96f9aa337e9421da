"""Answers a question about the ledger from a snapshot, without a turn and all that a turn has to load."""

from collections.abc import Callable

from assistant.conversation.outcome import Outcome
from assistant.ledger.rates import NoRate
from assistant.ledger.recurring import recurring_bills
from assistant.ledger.reminders import reminders
from assistant.store.change import View


def look_up(view: View, answer: Callable[[], Outcome]) -> str | None:
    """The reply, or None if it takes a turn: to post a bill or say a reminder that is due, or to ask for a rate."""
    today = view.today
    bills_due = any(bill.asked_on != today for bill in recurring_bills(view, due_by=today))
    if bills_due or any(reminder.said_on != today for reminder in reminders(view, today)):
        return None
    try:
        outcome = answer()
    except NoRate:
        return None
    return " ".join(filter(None, (outcome.reply, outcome.footnote)))
