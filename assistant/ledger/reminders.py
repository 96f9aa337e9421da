"""Reminders, which are each user's own."""

import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from itertools import count

from dateutil.relativedelta import relativedelta

from assistant.commands.codec import decode, encode
from assistant.commands.frozen import frozen
from assistant.commands.reminders import Remind
from assistant.errors import BadInput
from assistant.limits import MAX_NOTE_CHARS, check_day
from assistant.store.change import Change, View
from assistant.store.database import new_id
from assistant.text import fold, one_line

_STEPS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_MOST_BETWEEN = 366


@frozen
class Reminder:
    id: str
    told: Remind
    due_on: date
    said_on: date | None = None


def reminders(view: View, due_by: date | None = None) -> list[Reminder]:
    """The soonest first."""
    rows = view.tx.rows(
        "SELECT id, command, due_on, said_on FROM reminders WHERE owner = ? AND due_on <= ? ORDER BY due_on, command",
        view.speaker.id,
        due_by or date.max,
    )
    return [
        Reminder(key, decode(json.loads(command)), date.fromisoformat(due), said and date.fromisoformat(said))
        for key, command, due, said in rows
    ]


def add_reminder(change: Change, told: Remind) -> Reminder:
    """The same words for the same day are one reminder."""
    told = replace(told, text=one_line(told.text))
    check_day(told.day)
    if not 0 < len(told.text) <= MAX_NOTE_CHARS:
        raise BadInput(f"A reminder is 1 to {MAX_NOTE_CHARS} characters long.")
    if not 0 < told.every <= _MOST_BETWEEN:
        raise BadInput(f"A reminder comes round every 1 to {_MOST_BETWEEN} days, weeks, months or years.")
    for same in reminders(change, told.day):
        if (fold(same.told.text), same.due_on) == (fold(told.text), told.day):
            dismiss(change, same, for_good=True)
    made = Reminder(new_id(), told, told.day, change.today)
    change.tx.run(
        "INSERT INTO reminders (owner, id, command, due_on, said_on) VALUES (?, ?, ?, ?, ?)",
        change.speaker.id,
        made.id,
        json.dumps(encode(told)),
        made.due_on,
        made.said_on,
    )
    change.log(change.speaker.id, "reminder.set", made.id)
    return made


def mark_said(change: Change, said: Iterable[Reminder]) -> None:
    rows = [(change.today, change.speaker.id, reminder.id) for reminder in said]
    change.tx.many("UPDATE reminders SET said_on = ? WHERE owner = ? AND id = ?", rows)


def dismiss(change: Change, reminder: Reminder, *, for_good: bool = False) -> date | None:
    """Returns the day on which it comes round again, if it does."""
    told, key = reminder.told, (change.speaker.id, reminder.id)
    change.log(change.speaker.id, "reminder.dismissed", reminder.id)
    if for_good or not told.unit:
        change.tx.run("DELETE FROM reminders WHERE owner = ? AND id = ?", *key)
        return None
    # Counted from the first day, so that the 31st comes back after February.
    days = (told.day + _STEPS[told.unit] * (times * told.every) for times in count(1))
    again = next(day for day in days if day > max(change.today, reminder.due_on))
    change.tx.run("UPDATE reminders SET due_on = ? WHERE owner = ? AND id = ?", again, *key)
    return again
