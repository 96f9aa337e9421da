"""Answers a question about the ledger from a snapshot, without a turn and all that a turn has to load."""

from collections.abc import Callable

from assistant.conversation.outcome import Outcome
from assistant.ledger.rates import NoRate
from assistant.ledger.recurring import recurring_bills
from assistant.ledger.reminders import reminders
from assistant.memory.labels import outdated_labels
from assistant.store.change import View


def anything_due(view: View) -> bool:
    """Whether a turn would begin by posting a bill or announcing a move."""
    waiting = (bill for bill in recurring_bills(view, due_by=view.today) if bill.asked_on != view.today)
    return any(waiting) or bool(outdated_labels(view))


def look_up(view: View, answer: Callable[[], Outcome]) -> str | None:
    """The reply, or None if it takes a turn: for a bill, a move or a reminder that is due, or to ask for a rate."""
    if anything_due(view) or any(reminder.said_on != view.today for reminder in reminders(view, view.today)):
        return None
    try:
        outcome = answer()
    except NoRate:
        return None
    return " ".join(filter(None, (outcome.reply, outcome.footnote)))
