"""Commands about a recurring bill that is already set up. `subject` is what the bill is called."""

from datetime import date
from decimal import Decimal

from assistant.commands.frozen import frozen
from assistant.commands.money import Paid, Share
from assistant.commands.rules import Follows


@frozen
class ChangeBill:
    """Give a recurring bill a new price, payer or parts from a day on. What is not given stays as it is."""

    subject: str
    day: date | None = None
    amount: Decimal | None = None
    currency: str | None = None
    payers: tuple[Paid, ...] = ()
    shares: tuple[Share, ...] = ()
    follows: Follows | None = None


@frozen
class PauseBill:
    """Skip a recurring bill from `start` (today) on: so many `times`, or up to `end`, or else until it is resumed."""

    subject: str = ""
    start: date | None = None
    end: date | None = None  # Inclusive.
    times: int | None = None


@frozen
class ResumeBill:
    """Post a paused or skipped recurring bill again, from a day on."""

    subject: str = ""
    day: date | None = None


@frozen
class PostBills:
    """Post every recurring bill that is due, however far the date has jumped."""


@frozen
class ReviewBills:
    """Raise the next thing that moves and changes have left open, in bills from a day on."""

    since: date


@frozen
class PayShare:
    """Record that someone paid what is unpaid of their share of the latest such bill, and nothing else."""

    sender: str
    subject: str
    receiver: str | None = None  # Whoever paid the bill.
    day: date | None = None
    start: date | None = None  # With `end`, the days in which the bill fell.
    end: date | None = None
