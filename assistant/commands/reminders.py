"""Commands that have Quipu speak up later: reminders, and budgets."""

from datetime import date
from decimal import Decimal
from typing import Literal

from assistant.commands.frozen import frozen

Unit = Literal["day", "week", "month", "year"]
BudgetUnit = Literal["day", "week", "month", "quarter", "year", "total"]


@frozen
class Remind:
    """Say this on or after a day, until it is dismissed. With a `unit`, it comes round again."""

    text: str
    day: date
    unit: Unit | None = None
    every: int = 1


@frozen
class ShowReminders:
    """Read back the reminders that are due by a day, or with None, all of them."""

    by: date | None = None


@frozen
class Dismiss:
    """Dismiss the reminder with these words, or with none, the one that is due."""

    about: str = ""
    everything: bool = False  # All that fit, instead of asking which.
    for_good: bool = False  # Even one that would come round again.
    place: int | None = None  # Instead of words: 2 for the second as they are listed, and -1 for the last.
    until: date | None = None  # It is only put off, to this day.


@frozen
class Budget:
    """Warn when the speaker's share passes `amount` in a calendar `unit`, or in total."""

    amount: Decimal
    currency: str | None = None
    unit: BudgetUnit | None = None  # Left out: as it was, or else a month, or all of a trip.
    subject: str = ""
    category: str | None = None
    group: str | None = None


@frozen
class ShowBudgets:
    """Say how the budgets on a subject stand, or with none, all of them."""

    subject: str = ""


@frozen
class DropBudget:
    """Stop watching the budget on a subject, or with none, the only one."""

    subject: str = ""
    everything: bool = False  # All that fit, instead of asking which.
