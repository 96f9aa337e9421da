"""Bills that come round again, and when each is due."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import count, islice, takewhile

from dateutil.relativedelta import relativedelta

from assistant.commands.codec import decode, encode
from assistant.commands.frozen import frozen
from assistant.commands.household import KeptBill, Repeat
from assistant.errors import BadInput
from assistant.ledger.entries import NOT_REVERSED, Entry, select_entries
from assistant.limits import LAST_YEAR, check_day
from assistant.store.change import Change, View
from assistant.store.database import new_id

ORIGIN = "recurring:"
MAX_CAUGHT_UP = 400  # For one bill in one turn. The rest follow in the next.
MAX_PAYMENTS = 1_000
NEVER = date.max  # The next due date of a bill that is paused, or over.


@frozen
class RecurringBill:
    id: str
    repeat: Repeat
    times_due: int  # How many dates of its schedule are behind it.
    next_due: date
    asked_on: date | None = None  # Set while it is due and held back.

    @property
    def name(self) -> str:
        return self.repeat.expense.description or "the bill"

    @property
    def is_paused(self) -> bool:
        return self.next_due == NEVER and any(each.last == NEVER for each in self.repeat.breaks)

    def origin(self, day: date, again: int = 0) -> str:
        return f"{ORIGIN}{self.id}:{day}" + (f":{again}" if again else "")

    def dates(self) -> Iterator[date]:
        """Those still to be posted."""
        return (day for _, day in _dates(self.repeat, self.times_due))

    def ahead(self) -> Repeat:
        """The same bill as one that starts on its next date."""
        repeat = self.repeat
        monthly = repeat.unit in ("month", "year") and repeat.first_due.day > 28
        return replace(
            repeat,
            first_due=due_date(repeat, self.times_due) if self.next_due == NEVER else self.next_due,
            day_of_month=repeat.day_of_month or (repeat.first_due.day if monthly else None),
            payments=repeat.payments and repeat.payments - sum(1 for _ in _behind(self)),
        )


def due_date(repeat: Repeat, times: int) -> date:
    """Counted from the first, so that a short month does not move the rest: 31 January, 28 February, 31 March."""
    steps = times * repeat.every
    if repeat.unit in ("day", "week"):
        return repeat.first_due + timedelta(days=steps * (7 if repeat.unit == "week" else 1))
    return repeat.first_due + relativedelta(
        months=steps * (12 if repeat.unit == "year" else 1), day=repeat.day_of_month
    )


def recurring_bills(view: View, due_by: date = date.max) -> list[RecurringBill]:
    """Those that are running or paused, the soonest first."""
    return [bill for bill in _stored(view, "next_due <= ?", due_by) if bill.next_due != NEVER or bill.is_paused]


def schedule(change: Change, repeat: Repeat, replacing: Sequence[RecurringBill] = ()) -> RecurringBill:
    """It starts after the last date for which a bill that it replaces was posted."""
    _check(repeat)
    covered = max((due_date(old.repeat, old.times_due - 1) for old in replacing if old.times_due), default=date.min)
    times = next(times for times in count() if due_date(repeat, times) > covered)
    bill = _placed(RecurringBill(new_id(), repeat, times, NEVER))
    for old in replacing:
        stop(change, old)
    if bill.next_due == NEVER and not bill.is_paused:
        raise BadInput("That bill would end before it is first due.")
    return _insert(change, bill, "bill.scheduled")


def revise(change: Change, bill: RecurringBill, repeat: Repeat) -> RecurringBill:
    """With other terms, breaks or an end. Its dates stay where they are."""
    _check(repeat)
    return _save(change, replace(bill, repeat=repeat), "bill.changed")


def stop(change: Change, bill: RecurringBill) -> None:
    change.tx.run("DELETE FROM recurring_bills WHERE owner = ? AND id = ?", change.speaker.id, bill.id)
    change.log(change.speaker.id, "bill.stopped", bill.id)


def restore(change: Change, kept: KeptBill) -> RecurringBill:
    """Under its old id, so that what it has posted is still its own. One that was given a last day is still there."""
    _check(kept.repeat)
    if still_there := _stored(change, "id = ?", kept.id):
        return revise(change, still_there[0], replace(still_there[0].repeat, until=kept.repeat.until))
    return _insert(change, _placed(RecurringBill(kept.id, kept.repeat, kept.times_due, NEVER)), "bill.restored")


def dates_come(bill: RecurringBill, today: date) -> list[date]:
    return list(islice(takewhile(lambda day: day <= today, bill.dates()), MAX_CAUGHT_UP))


def move_past(change: Change, bill: RecurringBill, day: date) -> RecurringBill:
    """A bill that is over is kept, since undoing its last entry may bring it back."""
    times = next(times for times in count(bill.times_due) if due_date(bill.repeat, times) > day)
    return _save(change, replace(bill, times_due=times, asked_on=None), "bill.due")


def take_due_dates(change: Change, bill: RecurringBill) -> list[date]:
    """The dates that have come, moving the bill on past them."""
    if days := dates_come(bill, change.today):
        move_past(change, bill, days[-1])
    return days


def hold(change: Change, bill: RecurringBill) -> None:
    """It stays due, and is not asked about again today."""
    _save(change, replace(bill, asked_on=change.today), "bill.held")


def reopen_dates_ahead(change: Change, removed: Iterable[Entry]) -> None:
    """A date that has not come was posted by a wrong clock. Once its entry is removed, it falls due again."""
    early = [entry for entry in removed if entry.day > change.today and (entry.origin or "").startswith(ORIGIN)]
    for bill in _stored(change, "times_due > ?", 0) if early else ():
        if days := [entry.day for entry in early if (entry.origin or "").startswith(f"{ORIGIN}{bill.id}:")]:
            times = next(times for times in count() if due_date(bill.repeat, times) >= min(days))
            _save(change, replace(bill, times_due=min(times, bill.times_due)), "bill.reopened")


def posted_by(view: View, bill: RecurringBill, first: date, last: date, *, in_force: bool = True) -> list[Entry]:
    """The entries that it posted for these days, oldest first. One that has been corrected is no longer its own."""
    where = "e.day BETWEEN ? AND ? AND e.origin LIKE ?" + (f" AND {NOT_REVERSED}" if in_force else "")
    return select_entries(view, where, [first, last, f"{ORIGIN}{bill.id}:%"], order="latest day")[::-1]


def _dates(repeat: Repeat, start: int) -> Iterator[tuple[int, date]]:
    """The dates to post, each with its place in the schedule, from the place `start` on."""
    paused = min((each.first for each in repeat.breaks if each.last == NEVER), default=NEVER)
    last = min(repeat.until or NEVER, paused - timedelta(days=1), date(LAST_YEAR, 12, 31))
    places = ((times, due_date(repeat, times)) for times in count(0 if repeat.payments else start))
    wanted = (place for place in takewhile(lambda place: place[1] <= last, places) if _falls_on(repeat, place[1]))
    return (place for place in islice(wanted, repeat.payments) if place[0] >= start)


def _behind(bill: RecurringBill) -> Iterator[tuple[int, date]]:
    return takewhile(lambda place: place[0] < bill.times_due, _dates(bill.repeat, 0))


def _falls_on(repeat: Repeat, day: date) -> bool:
    in_month = not repeat.days_of_month or any(day == day + relativedelta(day=n) for n in repeat.days_of_month)
    in_week = not repeat.weekdays or day.weekday() in repeat.weekdays
    return in_month and in_week and not any(each.first <= day <= each.last for each in repeat.breaks)


def _check(repeat: Repeat) -> None:
    ends = (day for each in repeat.breaks for day in (each.first, each.last) if day != NEVER)
    for day in (repeat.first_due, *ends, *(each.day for each in repeat.changes if each.day)):
        check_day(day)
    days = (repeat.day_of_month or 1, *repeat.days_of_month)
    if not (1 <= repeat.every <= 366 and all(1 <= day <= 31 for day in days) and {*repeat.weekdays} <= {*range(7)}):
        raise BadInput("A bill repeats every 1 to 366 days, weeks, months or years, on day 1 to 31.")
    if repeat.payments is not None and not 1 <= repeat.payments <= MAX_PAYMENTS:
        raise BadInput(f"A bill can have 1 to {MAX_PAYMENTS:,} payments.")


def _placed(bill: RecurringBill) -> RecurringBill:
    return replace(bill, next_due=next(bill.dates(), NEVER))


def _insert(change: Change, bill: RecurringBill, event: str) -> RecurringBill:
    change.tx.run(
        "INSERT INTO recurring_bills (owner, ledger_id, id, command, times_due, next_due) VALUES (?, ?, ?, ?, ?, ?)",
        *change.speaker.owners,
        bill.id,
        json.dumps(encode(bill.repeat)),
        bill.times_due,
        bill.next_due,
    )
    change.log(change.speaker.id, event, bill.id)
    return bill


def _save(change: Change, bill: RecurringBill, event: str) -> RecurringBill:
    bill = _placed(bill)
    bill = replace(bill, asked_on=None) if bill.next_due > change.today else bill
    change.tx.run(
        "UPDATE recurring_bills SET command = ?, times_due = ?, next_due = ?, asked_on = ? WHERE owner = ? AND id = ?",
        json.dumps(encode(bill.repeat)),
        bill.times_due,
        bill.next_due,
        bill.asked_on,
        change.speaker.id,
        bill.id,
    )
    change.log(change.speaker.id, event, bill.id)
    return bill


def _stored(view: View, where: str, value: object) -> list[RecurringBill]:
    rows = view.tx.rows(
        f"""SELECT id, command, times_due, next_due, asked_on FROM recurring_bills
            WHERE owner = ? AND ledger_id = ? AND {where} ORDER BY next_due, command""",
        *view.speaker.owners,
        value,
    )
    return [
        RecurringBill(key, decode(json.loads(told)), times, date.fromisoformat(due), on and date.fromisoformat(on))
        for key, told, times, due, on in rows
    ]
